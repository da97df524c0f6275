//! Deals 512 cells out over eight words, as the CPU's kernel wants them: cell x becomes bit x / 8 of word x % 8.

/// `words` hold 64 consecutive cells each.
#[inline]
pub fn interleave(words: [u64; 8]) -> [u64; 8] {
    transpose_bytes(transpose_each(words))
}

#[inline]
pub fn deinterleave(words: [u64; 8]) -> [u64; 8] {
    transpose_each(transpose_bytes(words))
}

/// This is a loop because `map` is not always inlined, and then not vectorised.
#[inline(always)]
fn transpose_each(mut words: [u64; 8]) -> [u64; 8] {
    for word in &mut words {
        *word = transpose_bits(*word);
    }
    words
}

/// Transposes a word as 8×8 bits.
#[inline(always)]
fn transpose_bits(mut word: u64) -> u64 {
    for (distance, mask) in [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)] {
        let swapped = (word ^ word >> distance) & mask;
        word ^= swapped | swapped << distance;
    }
    word
}

/// Transposes eight words as 8×8 bytes.
#[inline(always)]
fn transpose_bytes(mut words: [u64; 8]) -> [u64; 8] {
    for (distance, mask) in [(1, 0x00ff_00ff_00ff_00ff), (2, 0x0000_ffff_0000_ffff), (4, 0x0000_0000_ffff_ffff)] {
        for low in (0..8).filter(|index| index & distance == 0) {
            let swapped = (words[low] >> (8 * distance) ^ words[low + distance]) & mask;
            words[low] ^= swapped << (8 * distance);
            words[low + distance] ^= swapped;
        }
    }
    words
}
