//! The waveforms, and the mixing of those that are playing.

use std::f32::consts::PI;

use super::RATE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sound {
    Waka,
    Crash,
}

impl Sound {
    pub(super) fn samples(self) -> Vec<f32> {
        match self {
            Self::Waka => waka(),
            Self::Crash => crash(),
        }
    }
}

/// Gives the time of each sample in a sound of this length, running from 0 to 1.
fn sample_times(seconds: f32) -> impl Iterator<Item = f32> {
    let count = (seconds * RATE as f32) as usize;
    (0..count).map(move |index| index as f32 / count as f32)
}

/// Makes a triangle wave that slides down for "wa" and back up for "ka".
fn waka() -> Vec<f32> {
    const SECONDS: f32 = 0.26;
    const VOLUME: f32 = 0.3;
    const LOWEST_HERTZ: f32 = 170.0;
    const SLIDE_HERTZ: f32 = 380.0;
    let mut samples = Vec::new();
    let mut phase = 0.0;
    for time in sample_times(SECONDS) {
        let hertz = LOWEST_HERTZ + SLIDE_HERTZ * (2.0 * time - 1.0).abs();
        phase = (phase + hertz / RATE as f32) % 1.0;
        let triangle = 4.0 * (phase - 0.5).abs() - 1.0;
        let envelope = (2.0 * PI * time).sin().abs().sqrt();
        samples.push(VOLUME * triangle * envelope);
    }
    samples
}

/// Makes noise that grows duller as it fades.
fn crash() -> Vec<f32> {
    const SECONDS: f32 = 0.6;
    const VOLUME: f32 = 0.7;
    let mut samples = Vec::new();
    let mut random = fastrand::Rng::with_seed(1);
    let mut rumble = 0.0;
    for time in sample_times(SECONDS) {
        let noise = 2.0 * random.f32() - 1.0;
        // The rumble follows the noise ever more slowly, which filters out the high notes.
        let brightness = 0.5 - 0.47 * time;
        rumble += (noise - rumble) * brightness;
        let envelope = (1.0 - time).powi(2);
        samples.push(VOLUME * rumble * envelope);
    }
    samples
}
