//! This folder holds the instruction sets, a file for each, and all of the crate's `unsafe`.
//!
//! A value of `Avx512`, `Avx2` or `Neon` is proof that the processor has those instructions:
//! only [`Isa::available`] makes one. The intrinsics used here touch no memory, so that proof is
//! all that they need.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod machine_code;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::ops::Range;

use lifescope_core::rule::Basis;
pub(super) use machine_code::MachineCode;
pub(super) use portable::Portable;

use super::lanes::VectorCode;
use super::row::Row;

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128,
    /// A page leaves this out, since a second copy of every kernel would only add to its download.
    #[cfg(not(target_feature = "simd128"))]
    Portable,
}

impl Isa {
    /// Lists the instruction sets that this processor has, fastest first.
    pub fn available() -> Vec<Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Self::Simd128),
            #[cfg(not(target_feature = "simd128"))]
            Some(Self::Portable),
        ];
        detected.into_iter().flatten().collect()
    }

    /// Returns the gates that take one instruction each.
    pub(super) fn basis(self) -> Basis {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Basis::ThreeInput,
            _ => Basis::TwoInput,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "NEON",
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => "WebAssembly SIMD",
            #[cfg(not(target_feature = "simd128"))]
            Self::Portable => "portable",
        }
    }

    /// Runs the version of `code` that was compiled for this instruction set.
    pub(super) fn run<T: VectorCode>(self, code: T) -> T::Output {
        match self {
            // SAFETY: `lanes` proves that the processor has all that the callee enables.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(lanes) => unsafe { avx512::with_avx512(lanes, code) },
            // SAFETY: `lanes` proves that the processor has all that the callee enables.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(lanes) => unsafe { avx2::with_avx2(lanes, code) },
            #[cfg(target_arch = "aarch64")]
            Self::Neon(lanes) => code.run(lanes),
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => code.run(simd128::Simd128),
            #[cfg(not(target_feature = "simd128"))]
            Self::Portable => code.run(Portable),
        }
    }
}

/// Asks for a row to be brought into the second-level cache.
#[inline(always)]
pub(super) fn prefetch(_row: &Row) {
    // SAFETY: a prefetch has no effect that a program can observe, and x86-64 always has it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(_row).cast());
    }
}

/// Asks for large pages at these addresses, which are far quicker to fault in, and to read at random.
pub(crate) fn advise_large_pages(_addresses: Range<usize>) {
    #[cfg(target_os = "linux")]
    if _addresses.len() >= 4 << 20 {
        use rustix::mm::{Advice, madvise};
        let start = _addresses.start - _addresses.start % rustix::param::page_size();
        // SAFETY: this advice changes no memory's contents, wherever it points, and may be refused without harm.
        _ = unsafe { madvise(std::ptr::without_provenance_mut(start), _addresses.end - start, Advice::LinuxHugepage) };
    }
}
