//! Puts a function into executable memory.

use crate::cpu::row::Row;

#[cfg(target_arch = "x86_64")]
pub(super) type Function = unsafe extern "sysv64" fn(start: *mut Row, end: *mut Row, workspace: *mut Row);
#[cfg(not(target_arch = "x86_64"))]
pub(super) type Function = unsafe extern "C" fn(start: *mut Row, end: *mut Row, workspace: *mut Row);

/// The memory is no longer writable.
pub(super) struct LoadedCode(memmap2::Mmap);

impl LoadedCode {
    /// Returns `None` if the system does not allow executable memory.
    pub fn new(code: &[u8]) -> Option<Self> {
        let mut writable = memmap2::MmapMut::map_anon(code.len()).ok()?;
        writable.copy_from_slice(code);
        let memory = writable.make_exec().ok()?;
        // ARM's cache of instructions does not notice writes.
        // SAFETY: the range is that of a live mapping.
        #[cfg(target_arch = "aarch64")]
        unsafe { clear_cache::clear_cache(memory.as_ptr_range().start, memory.as_ptr_range().end) }.then_some(())?;
        Some(Self(memory))
    }

    /// Returns what a pointer to the function holds.
    #[inline(always)]
    pub fn address(&self) -> *const u8 {
        self.0.as_ptr()
    }
}
