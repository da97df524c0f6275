//! The neighbourhoods of Larger than Life, and the letters that name them.

use crate::rule::Parsed;

/// Beyond this range, the Gaussian's sums pass Golly's limit, and a spelled-out neighbourhood has too many cells to add up.
const MAX_WEIGHTED_RANGE: i64 = 50;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Square,
    Diamond,
    Circle,
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagon,
    Asterisk,
    Tripod,
    Gaussian,
    Triangles,
    /// The rule says which cells count.
    Custom(Spelled),
    /// The rule says how often each cell counts, and perhaps each state.
    Weighted {
        cells: Spelled,
        states: Option<Vec<u8>>,
    },
}

/// A neighbourhood that the rule spells out cell by cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Spelled {
    /// This is all that follows the letter. A last `H` or `L` means that the cells are hexagons or triangles.
    text: String,
    /// The weights are in reading order.
    weights: Vec<i8>,
}

const PLAIN_SHAPES: [(char, Shape, &str); 15] = [
    ('M', Shape::Square, "a square"),
    ('N', Shape::Diamond, "a diamond"),
    ('C', Shape::Circle, "a circle"),
    ('2', Shape::Euclidean, "a tight circle"),
    ('B', Shape::Checkerboard, "the other colour of a checkerboard"),
    ('D', Shape::AlignedCheckerboard, "its own colour of a checkerboard"),
    ('+', Shape::Cross, "a cross"),
    ('X', Shape::Saltire, "a diagonal cross"),
    ('*', Shape::Star, "a star"),
    ('#', Shape::Hash, "a hash sign"),
    ('H', Shape::Hexagon, "a hexagon"),
    ('A', Shape::Asterisk, "an asterisk"),
    ('3', Shape::Tripod, "a tripod"),
    ('G', Shape::Gaussian, "near cells count more"),
    ('L', Shape::Triangles, "among triangles"),
];

impl Shape {
    /// Reads the upper-case text that follows `N`.
    pub fn parse(text: &str, range: i64, states: u16) -> Parsed<Self> {
        if text.starts_with(['G', '@', 'W']) && range > MAX_WEIGHTED_RANGE {
            return Err(format!("with this neighbourhood the range is at most {MAX_WEIGHTED_RANGE}"));
        }
        let cells = (2 * range as usize + 1).pow(2);
        if let Some(text) = text.strip_prefix('@') {
            return parse_custom(text, cells);
        }
        if let Some(text) = text.strip_prefix('W') {
            return parse_weighted(text, cells, states);
        }
        let plain = PLAIN_SHAPES.into_iter().find(|(letter, ..)| text.chars().eq([*letter]));
        let (_, shape, _) = plain.ok_or("N must be followed by one of M N C 2 B D + X * # H A 3 G L @ W")?;
        Ok(shape)
    }

    /// Returns what follows `N`.
    pub fn spelling(&self) -> String {
        match self {
            Self::Custom(cells) => format!("@{}", cells.text),
            Self::Weighted { cells, .. } => format!("W{}", cells.text),
            _ => String::from_iter(self.entry().map(|(letter, ..)| letter)),
        }
    }

    pub fn name(&self) -> &'static str {
        self.entry().map_or("as the rule spells out", |(.., name)| name)
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self, Self::Hexagon | Self::Asterisk | Self::Tripod) || self.ends_with('H')
    }

    pub fn is_triangular(&self) -> bool {
        *self == Self::Triangles || self.ends_with('L')
    }

    pub fn state_weights(&self) -> Option<&[u8]> {
        if let Self::Weighted { states, .. } = self { states.as_deref() } else { None }
    }

    /// Returns how often the cell at this offset counts, which is 0 if it is no neighbour.
    pub fn weight(&self, range: i64, dx: i64, dy: i64) -> i64 {
        let across = dx.abs();
        let down = dy.abs();
        if down > range || (across > range && *self != Self::Triangles) {
            return 0;
        }
        let is_neighbour = match self {
            Self::Square => true,
            Self::Diamond => across + down <= range,
            Self::Circle => dx * dx + dy * dy <= range * range + range,
            Self::Euclidean => dx * dx + dy * dy <= range * range,
            Self::Checkerboard => (across + down) % 2 == 1,
            Self::AlignedCheckerboard => (across + down) % 2 == 0,
            Self::Cross => dx == 0 || dy == 0,
            Self::Saltire => across == down,
            Self::Star => dx == 0 || dy == 0 || across == down,
            Self::Hash => across == 1 || down == 1,
            Self::Hexagon => (dx - dy).abs() <= range,
            Self::Asterisk => dx == 0 || dy == 0 || dx == dy,
            Self::Tripod => (dx == 0 && dy < 0) || (dy == 0 && dx < 0) || (dx == dy && dx >= 0),
            // The two widest rows are the cell's own and the one above.
            Self::Triangles => across <= 2 * range - down + i64::from(dy < 0),
            Self::Gaussian => return (range + 1 - across) * (range + 1 - down),
            Self::Custom(cells) | Self::Weighted { cells, .. } => {
                let index = (dy + range) * (2 * range + 1) + dx + range;
                return cells.weights[index as usize].into();
            }
        };
        is_neighbour.into()
    }

    fn entry(&self) -> Option<(char, Self, &'static str)> {
        PLAIN_SHAPES.into_iter().find(|(_, shape, _)| shape == self)
    }

    fn ends_with(&self, letter: char) -> bool {
        matches!(self, Self::Custom(cells) | Self::Weighted { cells, .. } if cells.text.ends_with(letter))
    }
}

/// The digits hold a bit for each cell but the centre.
fn parse_custom(text: &str, cells: usize) -> Parsed<Shape> {
    let digits = hex_digits(without_tiling(text))?;
    if 4 * digits.len() != cells - 1 {
        return Err(format!("at this range N@ needs {} hexadecimal digits", (cells - 1) / 4));
    }
    let mut weights = Vec::from_iter(digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit & 1) as i8)));
    weights.insert(cells / 2, 0);
    Ok(Shape::Custom(Spelled { text: text.to_owned(), weights }))
}

/// Each cell has one digit or two, whose top bit is the sign. After a comma, each state may have one.
fn parse_weighted(text: &str, cells: usize, states: u16) -> Parsed<Shape> {
    let mut lists = without_tiling(text).splitn(2, ',').map(hex_digits);
    let digits = lists.next().transpose()?.unwrap_or_default();
    let state_weights = lists.next().transpose()?;
    let signed = |value: u8, sign: u8| if value < sign { value as i8 } else { -((value - sign) as i8) };
    let weights = if digits.len() == cells {
        digits.iter().map(|&digit| signed(digit, 0x8)).collect()
    } else if digits.len() == 2 * cells {
        digits.chunks(2).map(|pair| signed(pair[0] << 4 | pair[1], 0x80)).collect()
    } else {
        return Err(format!("at this range NW needs {cells} or {} hexadecimal digits", 2 * cells));
    };
    if state_weights.as_ref().is_some_and(|weights| weights.len() != usize::from(states)) {
        return Err(format!("it must give a weight for each of its {states} states"));
    }
    Ok(Shape::Weighted { cells: Spelled { text: text.to_owned(), weights }, states: state_weights })
}

fn without_tiling(text: &str) -> &str {
    text.strip_suffix(['H', 'L']).unwrap_or(text)
}

fn hex_digits(text: &str) -> Parsed<Vec<u8>> {
    let digit = |symbol: char| symbol.to_digit(16).ok_or_else(|| format!("{symbol:?} is not a hexadecimal digit"));
    text.chars().map(|symbol| Ok(digit(symbol)? as u8)).collect()
}
