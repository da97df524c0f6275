//! A topology as Golly writes it after a rule's colon: a letter, a width and a height, as in `T30+5,20`.

use std::str::FromStr;

use super::{Edges, Seam, Topology};
use crate::error::{Error, Result, invalid};
use crate::grid::Rect;

const LETTERS: [(char, Edges); 5] = [
    ('T', Edges::Wrap),
    ('P', Edges::Dead),
    ('K', Edges::KleinBottle),
    ('C', Edges::CrossSurface),
    ('S', Edges::Sphere),
];

/// A width or a height as it is written, such as `30*+1`.
#[derive(Clone, Copy, Default)]
struct Side {
    /// This is 0 if the side is endless.
    length: u64,
    has_star: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Result<Self> {
        let (length, rest) = text.split_at(text.find(['*', '+', '-']).unwrap_or(text.len()));
        let shift = rest.strip_prefix('*').unwrap_or(rest);
        let refusal = |_| invalid!("'{text}' is not a grid size");
        Ok(Self {
            length: if text.is_empty() { 0 } else { length.parse().map_err(refusal)? },
            has_star: rest.starts_with('*'),
            shift: if shift.is_empty() { 0 } else { shift.parse().map_err(refusal)? },
        })
    }
}

impl FromStr for Topology {
    type Err = Error;

    fn from_str(suffix: &str) -> Result<Self> {
        let text = suffix.replace(char::is_whitespace, "").to_ascii_uppercase();
        if text.is_empty() {
            return Ok(Self::OPEN);
        }
        let found = LETTERS.into_iter().find_map(|(letter, edges)| Some((edges, text.strip_prefix(letter)?)));
        let (edges, sizes) = found.ok_or_else(|| invalid!("':{suffix}' is not a grid such as ':T30,20'"))?;
        parse_sizes(edges, sizes).map_err(|cause| invalid!("in ':{suffix}', {cause}"))
    }
}

fn parse_sizes(edges: Edges, sizes: &str) -> Result<Topology> {
    let (width, height) = sizes.split_once(',').unwrap_or((sizes, ""));
    let width = Side::parse(width)?;
    let height =
        if height.is_empty() { Side { length: width.length, ..Side::default() } } else { Side::parse(height)? };
    with_sides(edges, width, height)
}

fn with_sides(edges: Edges, width: Side, height: Side) -> Result<Topology> {
    let is_horizontal = width.has_star || (edges == Edges::Wrap && width.shift != 0);
    let (along, other) = if is_horizontal { (width, height) } else { (height, width) };
    if other.has_star || (along.has_star && edges != Edges::KleinBottle) {
        return Err(invalid!("a star can only mark one side of a Klein bottle"));
    }
    if other.shift != 0 || (along.shift != 0 && !matches!(edges, Edges::Wrap | Edges::KleinBottle)) {
        return Err(invalid!("only one side of a torus, or the starred side of a Klein bottle, can have a shift"));
    }
    if width.length == 0 || height.length == 0 {
        if along.shift != 0 || !matches!(edges, Edges::Wrap | Edges::Dead) {
            return Err(invalid!("only T and P without a shift can have an endless side"));
        }
        return endless(edges, [width.length, height.length]);
    }

    let plain = Topology::new(width.length, height.length, edges)?;
    let shift = along.shift % along.length as i64;
    let seam = match edges {
        // Any other shift of a reversed edge is the same as none, or as a shift by one.
        Edges::KleinBottle => Seam { is_horizontal, shift: (shift != 0 && along.length.is_multiple_of(2)).into() },
        _ if shift == 0 => Seam::PLAIN,
        _ => Seam { is_horizontal, shift },
    };
    Ok(Topology { seam, ..plain })
}

/// Makes the sides of length 0 endless.
fn endless(edges: Edges, sides: [u64; 2]) -> Result<Topology> {
    if sides == [0, 0] {
        return Ok(Topology::OPEN);
    }
    let bounded = Topology::new(sides[0].max(1), sides[1].max(1), edges)?;
    let [width, height] = sides.map(|side| if side == 0 { Rect::EVERYTHING.width() } else { side as i64 });
    Ok(Topology { extent: Rect::centred(width, height), ..bounded })
}

#[doc(hidden)]
impl Topology {
    /// Returns a grid with these sides, of which `None` is endless. If the edges are the same, it keeps its seam.
    pub fn changed_to(&self, sides: [Option<u64>; 2], edges: Edges) -> Result<Self> {
        if edges == Edges::Open || sides.contains(&Some(0)) {
            return Self::new(sides[0].unwrap_or(1), sides[1].unwrap_or(1), edges);
        }
        let [mut width, mut height] = sides.map(|side| Side { length: side.unwrap_or(0), ..Side::default() });
        if edges == self.edges {
            let along = if self.seam.is_horizontal { &mut width } else { &mut height };
            along.has_star = edges == Edges::KleinBottle;
            along.shift = self.seam.shift;
        }
        with_sides(edges, width, height)
    }

    /// Returns what Golly appends to a rule for this grid, colon included.
    pub fn suffix(&self) -> String {
        let Some((letter, _)) = LETTERS.into_iter().find(|&(_, edges)| edges == self.edges) else {
            return String::new();
        };
        let [width, height] = self.sides().map(Option::unwrap_or_default);
        let star = if self.edges == Edges::KleinBottle { "*" } else { "" };
        let shift = if self.seam.shift == 0 { String::new() } else { format!("{:+}", self.seam.shift) };
        match self.edges {
            Edges::Sphere => format!(":{letter}{width}"),
            _ if self.seam.is_horizontal => format!(":{letter}{width}{star}{shift},{height}"),
            _ => format!(":{letter}{width},{height}{star}{shift}"),
        }
    }
}
