//! Sound on Windows and macOS, whose audio interfaces are part of the system.

use std::num::NonZero;
use std::time::Duration;

use rodio::{ChannelCount, DeviceSinkBuilder, MixerDeviceSink, SampleRate, Source};

use super::RATE;

/// This many samples are made at a time.
const CHUNK: usize = RATE / 100;

pub(super) struct Output {
    _sink: MixerDeviceSink,
}

impl Output {
    pub fn open(mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Self> {
        let mut sink = DeviceSinkBuilder::open_default_sink().ok()?;
        sink.log_on_drop(false);
        let chunks = std::iter::repeat_with(move || {
            let mut chunk = [0.0; CHUNK];
            fill(&mut chunk);
            chunk
        });
        sink.mixer().add(EndlessSamples(chunks.flatten()));
        Some(Self { _sink: sink })
    }
}

/// Tells rodio what kind of samples these are, so that it can convert them for the device.
struct EndlessSamples<I>(I);

impl<I: Iterator<Item = f32>> Iterator for EndlessSamples<I> {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.0.next()
    }
}

impl<I: Iterator<Item = f32>> Source for EndlessSamples<I> {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { NonZero::new(1).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { NonZero::new(RATE as u32).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
