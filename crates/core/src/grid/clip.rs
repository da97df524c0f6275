//! Turns, and the symmetries that they give to a rectangle of cells.

use super::{Bits, Cells, Mirror, Rect};

/// A way to turn or flip cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// A quarter turn to the right.
    Clockwise,
    /// A quarter turn to the left.
    Anticlockwise,
    /// Left and right change places.
    LeftRight,
    /// Top and bottom change places.
    UpDown,
}

#[doc(hidden)]
impl Turn {
    /// Lists the mirrors that make this turn, one after the other.
    pub fn mirrors(self) -> &'static [Mirror] {
        match self {
            Self::LeftRight => &[Mirror::LeftRight],
            Self::UpDown => &[Mirror::UpDown],
            Self::Clockwise => &[Mirror::Diagonal, Mirror::LeftRight],
            Self::Anticlockwise => &[Mirror::Diagonal, Mirror::UpDown],
        }
    }

    /// Returns where `area` lies after being turned about its middle.
    pub fn area_after(self, area: Rect) -> Rect {
        let width = area.width();
        let height = area.height();
        match self {
            Self::LeftRight | Self::UpDown => area,
            _ => Rect::new(area.left + (width - height) / 2, area.top + (height - width) / 2, height, width),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    /// The cells' positions count from the clip's top-left corner.
    pub cells: Cells,
    pub width: i64,
    pub height: i64,
}

impl Clip {
    /// Makes a clip of `cells`, which must lie within `area`.
    pub fn new(cells: &Cells, area: Rect) -> Self {
        Self { cells: cells.moved(-area.left, -area.top), width: area.width(), height: area.height() }
    }

    pub(super) fn turned(&self, turn: Turn) -> Self {
        let [first, rest @ ..] = turn.mirrors() else { return self.clone() };
        rest.iter().fold(self.mirrored(*first), |clip, &mirror| clip.mirrored(mirror))
    }

    fn mirrored(&self, mirror: Mirror) -> Self {
        let area = mirror.image_of(Rect::new(0, 0, self.width, self.height));
        Self::new(&self.cells.mirrored(mirror), area)
    }

    /// Repeats one part all over, which keeps the density. The clip must be square if `symmetry` needs it.
    pub fn symmetrised(self, symmetry: Symmetry) -> Self {
        let Self { width, height, .. } = self;
        let half_width = (width + 1) / 2;
        let half_height = (height + 1) / 2;
        match symmetry {
            Symmetry::None => self,
            Symmetry::Mirror => {
                let left_half = Rect::new(0, 0, half_width, height);
                self.repeated([left_half], 1, |clip| clip.turned(Turn::LeftRight))
            }
            Symmetry::TwoMirrors => {
                let top_half = Rect::new(0, 0, width, half_height);
                let mirrored = self.symmetrised(Symmetry::Mirror);
                mirrored.repeated([top_half], 1, |clip| clip.turned(Turn::UpDown))
            }
            Symmetry::HalfTurn => {
                let top_half = Rect::new(0, 0, width, height / 2);
                let half_of_middle_row = Rect::new(0, height / 2, half_width, height % 2);
                let half_turn = |clip: &Self| clip.turned(Turn::LeftRight).turned(Turn::UpDown);
                self.repeated([top_half, half_of_middle_row], 1, half_turn)
            }
            Symmetry::QuarterTurn => {
                let quarter = Rect::new(0, 0, half_width, width / 2);
                let middle_cell = Rect::new(width / 2, width / 2, width % 2, 1);
                self.repeated([quarter, middle_cell], 3, |clip| clip.turned(Turn::Clockwise))
            }
            Symmetry::Eightfold => {
                let triangle = (0..half_height).map(|y| Rect::new(0, y, y + 1, 1));
                let quarter = self.repeated(triangle, 1, |clip| clip.mirrored(Mirror::Diagonal));
                quarter.symmetrised(Symmetry::TwoMirrors)
            }
        }
    }

    /// Keeps the cells in `parts`, and adds their images under `image` applied up to `count` times.
    fn repeated(self, parts: impl IntoIterator<Item = Rect>, count: usize, image: impl Fn(&Self) -> Self) -> Self {
        let mut mask = Bits::default();
        for part in parts {
            mask.insert_area(part);
        }
        let within_mask = |plane: &Bits| {
            let outside = plane.without(&mask);
            plane.without(&outside)
        };
        let mut latest = Self { cells: self.cells.mapped(within_mask), ..self };
        let mut whole = latest.clone();
        for _ in 0..count {
            latest = image(&latest);
            whole.cells.absorb(latest.cells.clone());
        }
        whole
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    #[default]
    None,
    Mirror,
    TwoMirrors,
    HalfTurn,
    QuarterTurn,
    Eightfold,
}

impl Symmetry {
    /// Returns the middle part of `area` that can have this symmetry.
    pub fn area_within(self, area: Rect) -> Rect {
        let needs_square = matches!(self, Self::QuarterTurn | Self::Eightfold);
        if !needs_square {
            return area;
        }
        let side = area.width().min(area.height());
        let left = area.left + (area.width() - side) / 2;
        let top = area.top + (area.height() - side) / 2;
        Rect::new(left, top, side, side)
    }
}
