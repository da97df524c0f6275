//! The cells of a batch as bits, one after another, and how they are made from bytes and back.

/// These are the bits of the states, in a list for each plane. Cell n is bit `n % 64` of word `n / 64`.
pub(crate) type Planes = Vec<Vec<u64>>;

/// Makes room for so many dead cells. A spare word at the end lets any two words be read together.
pub(crate) fn clear(planes: &mut Planes, cells: usize) {
    for plane in planes {
        plane.clear();
        plane.resize(cells.div_ceil(64) + 1, 0);
    }
}

/// Adds `count` bits of `source` to those of `target`. Both have a spare word after the bits that are meant.
#[inline(always)]
pub(crate) fn copy_bits(source: &[u64], from: usize, target: &mut [u64], to: usize, count: usize) {
    let mut done = 0;
    while done < count {
        let bits = word_at(source, from + done, count - done);
        let rotated = bits.rotate_left(to as u32 % 64);
        let in_first_word = u64::MAX << (to % 64);
        let pair = &mut target[(to + done) / 64..][..2];
        pair[0] |= rotated & in_first_word;
        pair[1] |= rotated & !in_first_word;
        done += 64;
    }
}

/// Returns the next `count` bits from this one on, or 64 of them if there are more.
#[inline(always)]
pub(crate) fn word_at(bits: &[u64], first: usize, count: usize) -> u64 {
    // AMD's processors rotate one word much faster than they shift two.
    let pair = &bits[first / 64..][..2];
    let in_first_word = u64::MAX << (first % 64);
    let word = pair[0] & in_first_word | pair[1] & !in_first_word;
    word.rotate_right(first as u32 % 64) & u64::MAX >> (64 - count.min(64))
}

/// Counts those of `count` cells that are not dead.
pub(crate) fn population(planes: &Planes, first: usize, count: usize) -> u64 {
    let word = |done: usize| planes.iter().fold(0, |cells, plane| cells | word_at(plane, first + done, count - done));
    (0..count).step_by(64).map(|done| u64::from(word(done).count_ones())).sum()
}
