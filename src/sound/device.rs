//! Sound on Windows and macOS, whose audio interfaces are part of the system.

use super::RATE;

pub(super) struct Output {
    _device: tinyaudio::OutputDevice,
}

impl Output {
    pub fn open(fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        let parameters =
            tinyaudio::OutputDeviceParameters { sample_rate: RATE, channels_count: 1, channel_sample_count: RATE / 25 };
        tinyaudio::run_output_device(parameters, fill).ok().map(|device| Self { _device: device })
    }
}
