//! The waveforms, and the mixing of those that are playing.

use std::f32::consts::PI;

use super::RATE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sound {
    Waka,
    Crash,
}

impl Sound {
    fn samples(self) -> Vec<f32> {
        let over = |seconds: f32| {
            let count = (seconds * RATE as f32) as usize;
            (0..count).map(move |index| index as f32 / count as f32)
        };
        let (mut phase, mut rumble, mut noise) = (0.0, 0.0, fastrand::Rng::with_seed(1));
        // A triangle wave that slides down for "wa" and back up for "ka".
        let waka = |time: f32| {
            phase = (phase + (170.0 + 380.0 * (2.0 * time - 1.0).abs()) / RATE as f32) % 1.0;
            0.3 * (4.0 * (phase - 0.5).abs() - 1.0) * (2.0 * PI * time).sin().abs().sqrt()
        };
        // Noise that grows duller as it fades.
        let crash = |time: f32| {
            rumble += (2.0 * noise.f32() - 1.0 - rumble) * (0.5 - 0.47 * time);
            0.7 * rumble * (1.0 - time).powi(2)
        };
        if self == Self::Waka { over(0.26).map(waka).collect() } else { over(0.6).map(crash).collect() }
    }
}

#[derive(Default)]
pub(super) struct Mixer {
    /// By sound, the samples still to come.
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
