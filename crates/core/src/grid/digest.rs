//! The hash of a set of cells, which is a sum and so can be computed in parts.
//!
//! Cells are seen as masks. Mask 0 holds the cells in any state but 0, and for those the further
//! masks are the bits of `state ^ 1`. Each word of 64 cells in each mask adds a term.
//!
//! `shaders/query/digest.wgsl` computes the same on the GPU. Users compare digests between releases, so
//! neither may change.

use super::Point;

/// Returns what the 64 cells from `start` rightward add to the digest. `start.x` is a multiple of 64.
#[inline]
pub fn digest_term(mask: usize, start: Point, word: u64) -> u64 {
    if word == 0 {
        return 0;
    }
    let position = mix(mix(!start.y as u64) ^ start.x as u64);
    let weight = 2 * mask as u64 + 1;
    mix(position ^ mix(word)).wrapping_mul(weight)
}

/// This is the finaliser of SplitMix64.
#[inline]
fn mix(mut value: u64) -> u64 {
    value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
