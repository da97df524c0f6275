//! The small soups of a search, each of which is made from the hash of a text, as Catagolue's are.

use std::array::from_fn;
use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::{Point, Rect, SmallBitmaps};
use crate::error::{Error, Result, invalid};

const SIDE: usize = 16;

/// A hash fills one square, of which a symmetric soup has several images. Bit x of a row is its cell x.
type HashBlock = [u16; SIDE];

/// How the square is made symmetric about its diagonal, if it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Diagonal {
    Unchanged,
    Transposed,
    /// The cells above the diagonal are mirrored in it.
    FromAbove,
    FromBelow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    One(Diagonal),
    /// The bits of the hash fill a rectangle with this many rows.
    Oblong(usize),
    /// The square and its reflection above it. Each overlap is the number of lines that two images share.
    Reflected {
        overlap: usize,
    },
    /// The square, and above it to the left the same turned by half.
    Turned {
        overlap: [usize; 2],
    },
    /// Those two images of one square, and in the other two corners the reflections of a second.
    Four {
        squares: [Diagonal; 2],
        overlap: [usize; 2],
    },
}

/// One of Catagolue's symmetries, such as `C1` or `D8_4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoupSymmetry {
    name: &'static str,
    layout: Layout,
}

impl SoupSymmetry {
    /// No symmetry, which Catagolue calls C1.
    pub const NONE: Self = Self::ALL[0];

    /// Every symmetry that a search can have.
    pub const ALL: [Self; 20] = {
        use Diagonal::{FromAbove, FromBelow, Transposed, Unchanged};
        use Layout::{Four, Oblong, One, Reflected, Turned};
        const fn named(name: &'static str, layout: Layout) -> SoupSymmetry {
            SoupSymmetry { name, layout }
        }
        [
            named("C1", One(Unchanged)),
            named("C2_1", Turned { overlap: [1, 1] }),
            named("C2_2", Turned { overlap: [0, 1] }),
            named("C2_4", Turned { overlap: [0, 0] }),
            named("C4_1", Four { squares: [Unchanged, Transposed], overlap: [1, 1] }),
            named("C4_4", Four { squares: [Unchanged, Transposed], overlap: [0, 0] }),
            named("D2_+1", Reflected { overlap: 1 }),
            named("D2_+2", Reflected { overlap: 0 }),
            named("D2_x", One(FromAbove)),
            named("D4_+1", Four { squares: [Unchanged, Unchanged], overlap: [1, 1] }),
            named("D4_+2", Four { squares: [Unchanged, Unchanged], overlap: [0, 1] }),
            named("D4_+4", Four { squares: [Unchanged, Unchanged], overlap: [0, 0] }),
            named("D4_x1", Four { squares: [FromAbove, FromBelow], overlap: [1, 1] }),
            named("D4_x4", Four { squares: [FromAbove, FromBelow], overlap: [0, 0] }),
            named("D8_1", Four { squares: [FromAbove, FromAbove], overlap: [1, 1] }),
            named("D8_4", Four { squares: [FromAbove, FromAbove], overlap: [0, 0] }),
            named("8x32", Oblong(8)),
            named("4x64", Oblong(4)),
            named("2x128", Oblong(2)),
            named("1x256", Oblong(1)),
        ]
    };
}

#[doc(hidden)]
impl SoupSymmetry {
    /// Returns an area that holds any of its soups.
    pub fn area(self) -> Rect {
        let side = SIDE as i64;
        match self.layout {
            Layout::One(_) => Rect::new(0, 0, side, side),
            Layout::Oblong(height) => Rect::new(0, 0, side * side / height as i64, height as i64),
            Layout::Reflected { .. } => Rect::new(0, 0, side, 2 * side),
            Layout::Turned { .. } | Layout::Four { .. } => Rect::new(0, 0, 2 * side, 2 * side),
        }
    }

    /// Replaces `soup` by that of `seed`. Its top-left corner is the origin.
    pub fn make_soup(self, seed: &str, soup: &mut SmallBitmaps) {
        self.draw_hash(Sha256::digest(seed).into(), seed, soup);
    }

    /// Does the same for the hash of a seed that begins with `root`.
    pub fn draw_hash(self, hash: [u8; 32], root: &str, soup: &mut SmallBitmaps) {
        // The highest bit of each byte is its leftmost cell.
        let bytes = hash.map(u8::reverse_bits);
        let mut square: HashBlock = from_fn(|y| u16::from_le_bytes([bytes[2 * y], bytes[2 * y + 1]]));
        // Catagolue has this one turned, unless its root is one of a certain old client's.
        if self.name == "C2_2" && !root.starts_with("l_") {
            square = Diagonal::Transposed.applied_to(square);
        }
        soup.clear();
        let mut rows = [0; 2 * SIDE];
        let mut place = |square: HashBlock, image: Image, overlap: [usize; 2]| image.draw(square, overlap, &mut rows);
        match self.layout {
            Layout::Oblong(height) => return fill_oblong(&bytes, height, soup),
            Layout::One(diagonal) => return soup.push(Point::default(), &diagonal.applied_to(square).map(u64::from)),
            Layout::Reflected { overlap } => {
                place(square, Image::LOWER_RIGHT, [SIDE, overlap]);
                place(square, Image::UPPER_RIGHT, [SIDE, overlap]);
            }
            Layout::Turned { overlap } => {
                place(square, Image::LOWER_RIGHT, overlap);
                place(square, Image::UPPER_LEFT, overlap);
            }
            Layout::Four { squares: [first, second], overlap } => {
                place(first.applied_to(square), Image::LOWER_RIGHT, overlap);
                place(first.applied_to(square), Image::UPPER_LEFT, overlap);
                place(second.applied_to(square), Image::UPPER_RIGHT, overlap);
                place(second.applied_to(square), Image::LOWER_LEFT, overlap);
            }
        }
        soup.push(Point::default(), &rows);
    }
}

impl Diagonal {
    fn applied_to(self, square: HashBlock) -> HashBlock {
        let column = |x: usize| (0..SIDE).fold(0, |column, y| column | (square[y] >> x & 1) << y);
        from_fn(|y| {
            let from_the_diagonal_on = u16::MAX << y;
            match self {
                Self::Unchanged => square[y],
                Self::Transposed => column(y),
                Self::FromAbove => square[y] & from_the_diagonal_on | column(y) & !from_the_diagonal_on,
                Self::FromBelow => column(y) & from_the_diagonal_on | square[y] & !from_the_diagonal_on,
            }
        })
    }
}

/// A corner of a symmetric soup. The square is reflected to get from the lower right one to any other.
struct Image {
    is_left: bool,
    is_upper: bool,
}

impl Image {
    const LOWER_RIGHT: Self = Self { is_left: false, is_upper: false };
    const UPPER_RIGHT: Self = Self { is_left: false, is_upper: true };
    const LOWER_LEFT: Self = Self { is_left: true, is_upper: false };
    const UPPER_LEFT: Self = Self { is_left: true, is_upper: true };

    fn draw(&self, square: HashBlock, [shared_columns, shared_rows]: [usize; 2], rows: &mut [u64]) {
        for (y, row) in square.into_iter().enumerate() {
            let y = if self.is_upper { SIDE - 1 - y } else { SIDE - shared_rows + y };
            rows[y] |= if self.is_left { row.reverse_bits().into() } else { u64::from(row) << (SIDE - shared_columns) };
        }
    }
}

fn fill_oblong(bytes: &[u8], height: usize, soup: &mut SmallBitmaps) {
    for (y, row) in (0..).zip(bytes.chunks(bytes.len() / height)) {
        for (x, part) in (0..).step_by(64).zip(row.chunks(8)) {
            let word = part.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
            soup.push(Point::new(x, y), &[word]);
        }
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|symmetry| symmetry.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names = Self::ALL.map(|symmetry| symmetry.name).join(", ");
            invalid!("there is no symmetry '{}'; choose one of {names}", name.escape_debug())
        })
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name)
    }
}

/// A seed names one soup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed {
    pub text: String,
    pub symmetry: SoupSymmetry,
}

impl Seed {
    pub fn soup(&self) -> SmallBitmaps {
        let mut soup = SmallBitmaps::default();
        self.symmetry.make_soup(&self.text, &mut soup);
        soup
    }
}
