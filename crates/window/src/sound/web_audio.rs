//! Sound in a browser, which mixes the sounds by itself.

use wasm_bindgen::prelude::*;

use super::RATE;
use super::synthesis::Sound;

#[wasm_bindgen(raw_module = "./sound.js")]
extern "C" {
    fn play(samples: &[f32], rate: usize);
    fn silence();
}

/// Dropping the speaker lets go of the audio device.
pub struct Speaker;

impl Speaker {
    pub fn open() -> Self {
        Self
    }

    pub fn play(&self, sound: Sound) {
        play(&sound.samples(), RATE);
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        silence();
    }
}
