//! The instruction sets, and all of the crate's `unsafe`.
//!
//! A value of [`Avx512`], [`Avx2`] or [`Neon`] is proof that the processor has those instructions:
//! only [`Isa::available`] makes one. The intrinsics used here touch no memory, so that proof is
//! all that they need.

#![allow(unsafe_code)]

use bytemuck::Pod;

use super::row::Row;
use crate::rule::{AND, AND_NOT, Basis, Logic, OR, XOR};

/// Vectors of 64-bit words, `PARTS` of which make a [`Row`].
pub(super) trait Lanes<const PARTS: usize>: Logic {
    /// Shifts every word down by one bit.
    fn next_bit(&mut self, words: Self::Wire) -> Self::Wire;

    /// With `low` and `high` end to end, the vectors that start one and two words in.
    fn slide(&mut self, low: Self::Wire, high: Self::Wire) -> [Self::Wire; 2];
}

/// Two-input gates on whole rows. Loops that use these and not `Row`'s operators stay loops over
/// rows: the compiler would otherwise vectorise across rows, with slow gathers.
pub(super) trait RowLogic<const PARTS: usize>: Lanes<PARTS, Wire: Pod> + Copy {
    #[inline(always)]
    fn combine<const TABLE: i32>(mut self, a: Row, b: Row) -> Row {
        let (mut a, b): ([Self::Wire; PARTS], [Self::Wire; PARTS]) = (bytemuck::cast(a), bytemuck::cast(b));
        for (a, b) in a.iter_mut().zip(b) {
            *a = self.gate::<TABLE>(*a, b, b);
        }
        bytemuck::cast(a)
    }

    #[inline(always)]
    fn both(self, a: Row, b: Row) -> Row {
        self.combine::<{ AND as i32 }>(a, b)
    }

    #[inline(always)]
    fn either(self, a: Row, b: Row) -> Row {
        self.combine::<{ OR as i32 }>(a, b)
    }

    #[inline(always)]
    fn difference(self, a: Row, b: Row) -> Row {
        self.combine::<{ XOR as i32 }>(a, b)
    }
}

impl<L: Lanes<PARTS, Wire: Pod> + Copy, const PARTS: usize> RowLogic<PARTS> for L {}

/// Code to be compiled once for each instruction set. `run` must be `#[inline(always)]`.
pub(super) trait VectorCode {
    type Output;

    fn run<L: RowLogic<PARTS>, const PARTS: usize>(self, lanes: L) -> Self::Output;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(arm::Neon),
    Portable,
}

impl Isa {
    /// What this processor can run, fastest first.
    pub fn available() -> Vec<Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            arm::Neon::detect().map(Self::Neon),
            Some(Self::Portable),
        ];
        detected.into_iter().flatten().collect()
    }

    /// The gates that it has instructions for.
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
            Self::Portable => "portable",
        }
    }

    pub(super) fn run<T: VectorCode>(self, code: T) -> T::Output {
        match self {
            // SAFETY: `lanes` proves that the processor has the features that the callee enables.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(lanes) => unsafe { x86::with_avx512(lanes, code) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(lanes) => unsafe { x86::with_avx2(lanes, code) },
            #[cfg(target_arch = "aarch64")]
            Self::Neon(lanes) => code.run(lanes),
            Self::Portable => code.run(Portable),
        }
    }
}

/// Plain words, which the compiler vectorises as far as the target's baseline allows.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Logic for Portable {
    type Wire = Row;

    fn basis(&self) -> Basis {
        Basis::TwoInput
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(&mut self, a: Row, b: Row, _: Row) -> Row {
        match TABLE as u8 {
            AND => a & b,
            OR => a | b,
            XOR => a ^ b,
            AND_NOT => a & !b,
            _ => unreachable!("not a two-input gate"),
        }
    }
}

impl Lanes<1> for Portable {
    #[inline(always)]
    fn next_bit(&mut self, words: Row) -> Row {
        words.starting_at::<8>()
    }

    #[inline(always)]
    fn slide(&mut self, Row([_, b, c, d, e, f, g, h]): Row, Row([i, j, ..]): Row) -> [Row; 2] {
        [Row([b, c, d, e, f, g, h, i]), Row([c, d, e, f, g, h, i, j])]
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

#[cfg(target_arch = "x86_64")]
pub(super) use x86::MachineCode;

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::MaybeUninit;
    use std::ops::Range;

    use super::super::assembler::{Assembly, WORKSPACE_ROWS};
    use super::super::kernel::{Plane, ROWS_PER_TURN, SCRATCH_ROWS};
    use super::*;

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Avx512(());

    impl Avx512 {
        pub(super) fn detect() -> Option<Self> {
            is_x86_feature_detected!("avx512f").then_some(Self(()))
        }
    }

    #[target_feature(enable = "avx512f")]
    pub(super) fn with_avx512<T: VectorCode>(lanes: Avx512, code: T) -> T::Output {
        code.run(lanes)
    }

    impl Logic for Avx512 {
        type Wire = __m512i;

        fn basis(&self) -> Basis {
            Basis::ThreeInput
        }

        #[inline(always)]
        fn gate<const TABLE: i32>(&mut self, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
            // SAFETY: `self` proves AVX-512F.
            unsafe { _mm512_ternarylogic_epi64::<TABLE>(a, b, c) }
        }
    }

    impl Lanes<1> for Avx512 {
        #[inline(always)]
        fn next_bit(&mut self, words: __m512i) -> __m512i {
            // SAFETY: `self` proves AVX-512F.
            unsafe { _mm512_srli_epi64::<1>(words) }
        }

        #[inline(always)]
        fn slide(&mut self, low: __m512i, high: __m512i) -> [__m512i; 2] {
            // SAFETY: `self` proves AVX-512F.
            unsafe { [_mm512_alignr_epi64::<1>(high, low), _mm512_alignr_epi64::<2>(high, low)] }
        }
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Avx2(());

    impl Avx2 {
        pub(super) fn detect() -> Option<Self> {
            is_x86_feature_detected!("avx2").then_some(Self(()))
        }
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn with_avx2<T: VectorCode>(lanes: Avx2, code: T) -> T::Output {
        code.run(lanes)
    }

    impl Logic for Avx2 {
        type Wire = __m256i;

        fn basis(&self) -> Basis {
            Basis::TwoInput
        }

        #[inline(always)]
        fn gate<const TABLE: i32>(&mut self, a: __m256i, b: __m256i, _: __m256i) -> __m256i {
            // SAFETY: `self` proves AVX2.
            unsafe {
                match TABLE as u8 {
                    AND => _mm256_and_si256(a, b),
                    OR => _mm256_or_si256(a, b),
                    XOR => _mm256_xor_si256(a, b),
                    AND_NOT => _mm256_andnot_si256(b, a),
                    _ => unreachable!("not a two-input gate"),
                }
            }
        }
    }

    impl Lanes<2> for Avx2 {
        #[inline(always)]
        fn next_bit(&mut self, words: __m256i) -> __m256i {
            // SAFETY: `self` proves AVX2.
            unsafe { _mm256_srli_epi64::<1>(words) }
        }

        #[inline(always)]
        fn slide(&mut self, low: __m256i, high: __m256i) -> [__m256i; 2] {
            // SAFETY: `self` proves AVX2.
            unsafe {
                let two_in = _mm256_permute2x128_si256::<0x21>(low, high);
                [_mm256_alignr_epi8::<8>(two_in, low), two_in]
            }
        }
    }

    /// A kernel assembled at run time, in memory that is executable and no longer writable.
    pub(in super::super) struct MachineCode {
        memory: memmap2::Mmap,
        planes: usize,
        held_rows: usize,
    }

    impl MachineCode {
        /// `None` if the system does not allow executable memory.
        pub fn load(assembly: Assembly) -> Option<Self> {
            let mut memory = memmap2::MmapMut::map_anon(assembly.bytes().len()).ok()?;
            memory.copy_from_slice(assembly.bytes());
            Some(Self { memory: memory.make_exec().ok()?, planes: assembly.planes(), held_rows: assembly.held_rows() })
        }

        #[inline(always)]
        pub fn run(&self, planes: &mut [Plane], rows: Range<usize>) {
            type Function = unsafe extern "sysv64" fn(start: *mut Row, end: *mut Row, workspace: *mut Row);
            assert!(!rows.is_empty() && rows.len().is_multiple_of(ROWS_PER_TURN));
            assert!(planes.len() == self.planes && rows.end <= SCRATCH_ROWS);
            let mut workspace = [MaybeUninit::<Row>::uninit(); WORKSPACE_ROWS];
            workspace[..self.held_rows].fill(MaybeUninit::new(Row::EMPTY));
            let first = planes.as_flattened_mut().as_mut_ptr();
            // SAFETY: only the assembler makes an `Assembly`, from an `Isa` that proves its
            // instructions. It is a function of this type that touches whole turns of `rows` in
            // each plane, and the workspace, where it reads only the held rows and what it has
            // written itself. `rows` lie within a plane.
            unsafe {
                let function = std::mem::transmute::<*const u8, Function>(self.memory.as_ptr());
                function(first.add(rows.start), first.add(rows.end), workspace.as_mut_ptr().cast());
            }
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use super::*;

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Neon(());

    impl Neon {
        pub(super) fn detect() -> Option<Self> {
            std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
        }
    }

    impl Logic for Neon {
        type Wire = uint64x2_t;

        fn basis(&self) -> Basis {
            Basis::TwoInput
        }

        #[inline(always)]
        fn gate<const TABLE: i32>(&mut self, a: uint64x2_t, b: uint64x2_t, _: uint64x2_t) -> uint64x2_t {
            // SAFETY: `self` proves NEON.
            unsafe {
                match TABLE as u8 {
                    AND => vandq_u64(a, b),
                    OR => vorrq_u64(a, b),
                    XOR => veorq_u64(a, b),
                    AND_NOT => vbicq_u64(a, b),
                    _ => unreachable!("not a two-input gate"),
                }
            }
        }
    }

    impl Lanes<4> for Neon {
        #[inline(always)]
        fn next_bit(&mut self, words: uint64x2_t) -> uint64x2_t {
            // SAFETY: `self` proves NEON.
            unsafe { vshrq_n_u64::<1>(words) }
        }

        #[inline(always)]
        fn slide(&mut self, low: uint64x2_t, high: uint64x2_t) -> [uint64x2_t; 2] {
            // SAFETY: `self` proves NEON.
            [unsafe { vextq_u64::<1>(low, high) }, high]
        }
    }
}
