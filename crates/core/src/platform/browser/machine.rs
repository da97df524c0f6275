//! What the browser has to offer. It does not name the processor, and tells of the memory only roughly.

use std::ops::{Deref, DerefMut};
use std::sync::LazyLock;
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use wasm_bindgen::prelude::*;

/// WebAssembly addresses this much memory, and a computer that does not say is taken to have as much.
const MAX_GIBIBYTES: f64 = 4.0;
/// iOS does not say, and ends a tab that takes more than this.
const PHONE_GIBIBYTES: f64 = 1.4;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = deviceMemory)]
    static DEVICE_GIBIBYTES: Option<f64>;
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = maxTouchPoints)]
    static FINGERS: u32;
    #[wasm_bindgen(thread_local_v2, js_namespace = navigator, js_name = platform)]
    static PLATFORM: String;
}

pub fn processor_name() -> &'static str {
    "this browser"
}

/// A page that runs out of memory is ended. So this leaves plenty for the browser, and for memory that has been freed
/// and cannot be given back.
pub fn available_memory() -> u64 {
    let guess = if FINGERS.with(|&count| count > 0) { PHONE_GIBIBYTES } else { MAX_GIBIBYTES };
    let gibibytes = DEVICE_GIBIBYTES.with(|told| told.unwrap_or(guess).min(MAX_GIBIBYTES));
    (gibibytes / 3.0 * f64::from(1 << 30)) as u64
}

/// Tells whether the keyboard has Cmd where others have Ctrl.
pub fn is_from_apple() -> bool {
    PLATFORM.with(|name| name.starts_with("Mac") || name.starts_with("iP"))
}

/// A browser does not tell the processor time of a thread.
pub fn thread_time() -> Option<Duration> {
    None
}

/// Returns a number that no other open page is likely to have.
pub fn instance_number() -> u32 {
    static NUMBER: LazyLock<u32> = LazyLock::new(|| fastrand::u32(..));
    *NUMBER
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// A slab is zeroed memory that is aligned for any vector.
pub struct Slab(Box<[CacheLine]>);

/// Gives `None` if there is not enough memory. `bytes` must be a multiple of 64.
pub fn new_slab(bytes: usize) -> Option<Slab> {
    bytemuck::try_zeroed_slice_box(bytes / size_of::<CacheLine>()).ok().map(Slab)
}

impl Deref for Slab {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Slab {
    fn deref_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
