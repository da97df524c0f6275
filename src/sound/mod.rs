//! The game's sounds, synthesised. Where nothing can play them, there is silence and no error.
//!
//! Imports nothing of the crate.

#[cfg_attr(not(target_os = "linux"), path = "device.rs")]
#[cfg_attr(target_os = "linux", path = "piped.rs")]
mod output;
mod synthesis;

use std::sync::{Arc, Mutex, PoisonError};

use output::Output;
use synthesis::Mixer;
pub(crate) use synthesis::Sound;

/// The sound is mono, with this many samples a second.
const RATE: usize = 22_050;

/// Dropping the speaker lets go of the audio device.
pub(crate) struct Speaker {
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
