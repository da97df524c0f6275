//! The game's sounds, synthesised. Where nothing can play them, there is silence and no error.

#[cfg(not(target_family = "wasm"))]
#[cfg_attr(not(target_os = "linux"), path = "device.rs")]
#[cfg_attr(target_os = "linux", path = "piped.rs")]
mod output;
#[cfg_attr(not(target_family = "wasm"), path = "mixed.rs")]
#[cfg_attr(target_family = "wasm", path = "web_audio.rs")]
mod speaker;
mod synthesis;

pub use speaker::Speaker;
pub use synthesis::Sound;

/// The sound is mono, with this many samples a second.
const RATE: usize = 22_050;
