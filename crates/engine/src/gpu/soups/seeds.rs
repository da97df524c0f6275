//! Prepares seeds and symmetries so that the card can make the soups itself.

use std::ops::Range;

use lifescope_core::grid::{SmallBitmaps, SoupSymmetry, set_bits};
use sha2::block_api::compress256;

use super::layout::Batch;

const BLOCK_BYTES: usize = 64;
const FIRST_HASH_STATE: [u32; 8] =
    [0x6a09_e667, 0xbb67_ae85, 0x3c6e_f372, 0xa54f_f53a, 0x510e_527f, 0x9b05_688c, 0x1f83_d9ab, 0x5be0_cd19];

/// Returns how many soups from `first` on can make one batch, since their numbers have equally many digits.
pub fn longest_batch_from(first: u64) -> u64 {
    const MOST_SOUPS: u64 = 1 << 22;
    let next_power = 10u64.checked_pow(first.checked_ilog10().unwrap_or(0) + 1).unwrap_or(u64::MAX);
    (next_power - first).min(MOST_SOUPS)
}

/// Pads the first seed as SHA-256 does, and hashes the blocks that all the seeds have in common.
pub(super) fn batch_of(root: &str, soups: &Range<u64>, first_ticket: u32) -> Batch {
    let mut message = format!("{root}{}", soups.start).into_bytes();
    let length = message.len();
    message.push(0x80);
    message.resize((length + 1 + size_of::<u64>()).next_multiple_of(BLOCK_BYTES) - size_of::<u64>(), 0);
    message.extend((8 * length as u64).to_be_bytes());

    let (common, own) = message.split_at(root.len() / BLOCK_BYTES * BLOCK_BYTES);
    let mut batch = Batch {
        first_ticket,
        soups: (soups.end - soups.start) as u32,
        hash_state: FIRST_HASH_STATE,
        blocks: (own.len() / BLOCK_BYTES) as u32,
        last_digit: (length - 1 - common.len()) as u32,
        message: [0; 32],
    };
    compress256(&mut batch.hash_state, common.as_chunks().0);
    for (word, &bytes) in batch.message.iter_mut().zip(own.as_chunks().0) {
        *word = u32::from_be_bytes(bytes);
    }
    batch
}

/// Lists the cells that each bit of a hash makes live, as the shader wants them.
pub(super) fn stencil_of(symmetry: SoupSymmetry, root: &str) -> Vec<u32> {
    let mut stencil = Vec::new();
    let mut soup = SmallBitmaps::default();
    for bit in 0..256 {
        let mut hash = [0; 32];
        hash[bit / 8] = 0x80 >> (bit % 8);
        symmetry.draw_hash(hash, root, &mut soup);
        for bitmap in soup.bitmaps() {
            for (y, &line) in (bitmap.corner.y..).zip(bitmap.words) {
                stencil.extend(set_bits(line).map(|x| bit as u32 | ((bitmap.corner.x + x) << 8 | y << 16) as u32));
            }
        }
    }
    stencil
}
