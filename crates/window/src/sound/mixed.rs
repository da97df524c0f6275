//! Sound on a desktop, where we mix the sounds into one stream.

use std::sync::{Arc, Mutex, PoisonError};

use super::output::Output;
use super::synthesis::Sound;

/// Dropping the speaker lets go of the audio device.
pub struct Speaker {
    mixer: Arc<Mutex<Mixer>>,
    _output: Option<Output>,
}

impl Speaker {
    pub fn open() -> Self {
        let mixer = Arc::new(Mutex::new(Mixer::default()));
        let shared = mixer.clone();
        let fill = move |samples: &mut [f32]| shared.lock().unwrap_or_else(PoisonError::into_inner).fill(samples);
        Self { mixer, _output: Output::open(fill) }
    }

    pub fn play(&self, sound: Sound) {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner).start(sound);
    }
}

#[derive(Default)]
struct Mixer {
    /// Each sound has one voice, which holds its samples still to come.
    playing: [std::vec::IntoIter<f32>; 2],
}

impl Mixer {
    /// A waka is never cut short, so that steady eating goes "waka-waka".
    fn start(&mut self, sound: Sound) {
        let voice = &mut self.playing[sound as usize];
        if sound == Sound::Crash || voice.len() == 0 {
            *voice = sound.samples().into_iter();
        }
    }

    fn fill(&mut self, samples: &mut [f32]) {
        samples.fill_with(|| self.playing.iter_mut().filter_map(Iterator::next).sum());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sound::RATE;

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
