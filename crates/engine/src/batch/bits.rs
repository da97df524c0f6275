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

/// Says where the lines of a rectangle of bits begin.
#[derive(Clone, Copy)]
pub(crate) struct Lines {
    pub first: usize,
    /// This is how many bits it is from one line to the next.
    pub pitch: usize,
}

/// Adds a rectangle of the bits of `source` to those of `target`. The source has a spare word after the bits that are meant.
#[inline(always)]
pub(crate) fn copy_lines(source: &[u64], from: Lines, target: &mut [u64], to: Lines, width: usize, height: usize) {
    // Going down a strip one word wide, the masks need to be worked out only once.
    for left in (0..width).step_by(64) {
        let count = (width - left).min(64);
        for y in 0..height {
            let bits = word_at(source, from.first + left + y * from.pitch, count);
            add_word(target, to.first + left + y * to.pitch, bits, count);
        }
    }
}

#[inline(always)]
pub(crate) fn copy_bits(source: &[u64], from: usize, target: &mut [u64], to: usize, count: usize) {
    let one_line = |first| Lines { first, pitch: 0 };
    copy_lines(source, one_line(from), target, one_line(to), count, 1);
}

#[inline(always)]
fn add_word(target: &mut [u64], first: usize, bits: u64, count: usize) {
    let (word, shift) = (first / 64, first % 64);
    target[word] |= bits << shift;
    // Without this test both words are written as one vector, and the next read, which overlaps it, stalls.
    if shift + count > 64 {
        target[word + 1] |= bits >> (64 - shift);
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
