//! A rectangle of cells taken out of a universe, which can be turned and flipped.

use super::{Bits, Cells, Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Clockwise,
    Anticlockwise,
    LeftRight,
    UpDown,
}

impl Turn {
    /// Where `area` lies after being turned about its middle.
    pub fn area_after(self, area: Rect) -> Rect {
        let (width, height) = (area.width(), area.height());
        match self {
            Self::LeftRight | Self::UpDown => area,
            _ => Rect::new(area.left + (width - height) / 2, area.top + (height - width) / 2, height, width),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Clip {
    /// Counted from the top-left corner.
    pub cells: Cells,
    pub width: i64,
    pub height: i64,
}

impl Clip {
    /// `cells` lie within `area`.
    pub fn new(cells: &Cells, area: Rect) -> Self {
        Self { cells: cells.moved(-area.left, -area.top), width: area.width(), height: area.height() }
    }

    /// With no margin. `None` if there are no cells.
    pub fn around(cells: &Cells) -> Option<Self> {
        cells.bounds().map(|bounds| Self::new(cells, bounds))
    }

    pub fn area_at(&self, corner: Point) -> Rect {
        Rect::new(corner.x, corner.y, self.width, self.height)
    }

    pub fn turned(&self, turn: Turn) -> Self {
        let Self { cells, width, height } = self;
        match turn {
            Turn::LeftRight => {
                Self { cells: cells.mapped(|plane| plane.mirrored_left_right().moved(*width, 0)), ..*self }
            }
            Turn::UpDown => Self { cells: cells.mapped(|plane| plane.mirrored_up_down().moved(0, *height)), ..*self },
            Turn::Clockwise => self.transposed().turned(Turn::LeftRight),
            Turn::Anticlockwise => self.transposed().turned(Turn::UpDown),
        }
    }

    fn transposed(&self) -> Self {
        Self { cells: self.cells.mapped(Bits::transposed), width: self.height, height: self.width }
    }

    /// Has one part repeat all over, which keeps the density. The clip is square if `symmetry` needs it.
    pub fn symmetrised(self, symmetry: Symmetry) -> Self {
        let (width, height) = (self.width, self.height);
        let (half_width, half_height) = ((width + 1) / 2, (height + 1) / 2);
        let part = |left: i64, top: i64, width: i64, height: i64| Rect::new(left, top, width, height);
        let turned = |turn: Turn| move |clip: &Self| clip.turned(turn);
        match symmetry {
            Symmetry::None => self,
            Symmetry::Mirror => self.repeated([part(0, 0, half_width, height)], 1, turned(Turn::LeftRight)),
            Symmetry::TwoMirrors => {
                self.symmetrised(Symmetry::Mirror).repeated([part(0, 0, width, half_height)], 1, turned(Turn::UpDown))
            }
            Symmetry::HalfTurn => {
                let parts = [part(0, 0, width, height / 2), part(0, height / 2, half_width, height % 2)];
                self.repeated(parts, 1, |clip| clip.turned(Turn::LeftRight).turned(Turn::UpDown))
            }
            Symmetry::QuarterTurn => {
                let parts = [part(0, 0, half_width, width / 2), part(width / 2, width / 2, width % 2, 1)];
                self.repeated(parts, 3, turned(Turn::Clockwise))
            }
            Symmetry::Eightfold => {
                let triangle = (0..half_height).map(|y| part(0, y, y + 1, 1));
                self.repeated(triangle, 1, Self::transposed).symmetrised(Symmetry::TwoMirrors)
            }
        }
    }

    /// The cells in `parts`, and their images under `image` applied up to `count` times.
    fn repeated(self, parts: impl IntoIterator<Item = Rect>, count: usize, image: impl Fn(&Self) -> Self) -> Self {
        let mut mask = Bits::default();
        parts.into_iter().for_each(|part| mask.insert_area(part));
        let mut latest = Self { cells: self.cells.mapped(|plane| plane.without(&plane.without(&mask))), ..self };
        let mut whole = latest.clone();
        for _ in 0..count {
            latest = image(&latest);
            whole.cells.absorb(latest.cells.clone());
        }
        whole
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Symmetry {
    #[default]
    None,
    Mirror,
    TwoMirrors,
    HalfTurn,
    QuarterTurn,
    Eightfold,
}

impl Symmetry {
    /// The middle part of `area` that can have this symmetry.
    pub fn area_within(self, area: Rect) -> Rect {
        let side = area.width().min(area.height());
        let square =
            Rect::new(area.left + (area.width() - side) / 2, area.top + (area.height() - side) / 2, side, side);
        if matches!(self, Self::QuarterTurn | Self::Eightfold) { square } else { area }
    }
}
