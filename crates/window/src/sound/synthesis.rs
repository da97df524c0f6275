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

#[derive(Default)]
pub(super) struct Mixer {
    /// Each sound has one voice, which holds its samples still to come.
    playing: [std::vec::IntoIter<f32>; 2],
}

impl Mixer {
    /// A waka is never cut short, so that steady eating goes "waka-waka".
    pub fn start(&mut self, sound: Sound) {
        let voice = &mut self.playing[sound as usize];
        if sound == Sound::Crash || voice.len() == 0 {
            *voice = sound.samples().into_iter();
        }
    }

    pub fn fill(&mut self, samples: &mut [f32]) {
        samples.fill_with(|| self.playing.iter_mut().filter_map(Iterator::next).sum());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_waka_falls_and_rises_and_a_crash_fades_and_neither_clips() {
        let crossings = |samples: &[f32]| samples.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
        let waka = Sound::Waka.samples();
        let pitches = Vec::from_iter(waka.chunks(waka.len() / 5).map(crossings));
        assert!(pitches[0] > pitches[1] && pitches[1] > pitches[2] && pitches[2] < pitches[4], "{pitches:?}");

        let (mut mixer, mut second) = (Mixer::default(), vec![1.0; RATE]);
        [Sound::Waka, Sound::Crash].into_iter().for_each(|sound| mixer.start(sound));
        mixer.fill(&mut second);
        let peaks = Vec::from_iter(
            second.chunks(RATE / 3).map(|part| part.iter().fold(0.0, |peak, sample| sample.abs().max(peak))),
        );
        assert!((0.3..1.0).contains(&peaks[0]) && (0.01..0.2).contains(&peaks[1]) && peaks[2] == 0.0, "{peaks:?}");
    }
}
