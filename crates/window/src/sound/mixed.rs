//! Sound on a desktop, where we mix the sounds into one stream.

use std::sync::{Arc, Mutex, PoisonError};

use super::output::Output;
use super::synthesis::{Mixer, Sound};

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
