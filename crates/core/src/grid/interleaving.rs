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
fn transpose_bytes(words: [u64; 8]) -> [u64; 8] {
    let mut bytes: [u8; 64] = bytemuck::cast(words.map(u64::to_le));
    // Three perfect shuffles, each of which the compiler turns into a few vector instructions.
    for _ in 0..3 {
        let before = bytes;
        for index in 0..32 {
            bytes[2 * index] = before[index];
            bytes[2 * index + 1] = before[32 + index];
        }
    }
    bytemuck::cast::<_, [u64; 8]>(bytes).map(u64::from_le)
}
