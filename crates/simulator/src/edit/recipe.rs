//! What the user can do to cells. An edit is a recipe, so it can be made again with the same result.

use std::sync::Arc;

use lifescope_core::error::{Error, Result, invalid};
use lifescope_core::grid::{Bits, CellData, Cells, Clip, PasteMode, Point, Rect, Soup, Symmetry, Topology};
use lifescope_core::text::grouped;
use lifescope_engine::{Ink, Universe};

use super::excerpt::{beat_of, stepped_alone};
use super::{Brush, Stamp};

/// The most cells that one edit works on: a square 46,340 on a side.
const MAX_CELLS: u128 = 1 << 31;

/// Drawing in state 0 erases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Stroke {
        brush: Brush,
        from: Point,
        to: Point,
        state: u8,
    },
    /// Gives the brush's cells the state, or erases them if the one at its centre has it already.
    Toggle {
        brush: Brush,
        at: Point,
        state: u8,
    },
    Spray {
        brush: Brush,
        from: Point,
        to: Point,
        state: u8,
        seed: u64,
    },
    /// The outline between two opposite corners.
    Rectangle {
        brush: Brush,
        from: Point,
        to: Point,
        state: u8,
    },
    Stamp(Stamp),
    /// Adds cells where they lie.
    Insert(Arc<Cells>),
    /// Adds some cells, and kills others.
    Set {
        live: Arc<Cells>,
        dead: Arc<Cells>,
    },
    /// Puts these cells, which lie within the area, in place of those that are there.
    Overwrite(Rect, Arc<Cells>),
    Clear(Rect),
    Invert(Rect),
    Fill(Soup, Symmetry),
    Move {
        area: Rect,
        to: Point,
    },
    /// Steps the cells of an area as if they were alone. They may grow out of it.
    StepWithin(Rect),
    /// Steps all other cells as if the area were empty, and leaves the area as it is.
    StepOutside(Rect),
}

impl Edit {
    /// Returns the memory that its cells take.
    pub(crate) fn bytes(&self) -> u64 {
        match self {
            Self::Stamp(stamp) => stamp.stencil.contents.bytes(),
            Self::Insert(cells) | Self::Overwrite(_, cells) => cells.bytes(),
            Self::Set { live, dead } => live.bytes() + dead.bytes(),
            _ => 0,
        }
    }

    /// Tells whether it can only take cells away.
    pub fn erases(&self) -> bool {
        match self {
            Self::Stroke { state, .. } | Self::Spray { state, .. } | Self::Rectangle { state, .. } => *state == 0,
            other => matches!(other, Self::Clear(_)),
        }
    }

    /// If it fails, nothing has changed.
    pub(crate) fn apply(&self, universe: &mut Universe) -> Result<()> {
        match *self {
            Self::Stroke { brush, from, to, state } => {
                draw(universe, &[from, to], state, |from, to| brush.stroke(from, to))
            }
            Self::Toggle { brush, at, state } => {
                let state = if universe.read(Rect::spanning(at, at))?.state(at) == state { 0 } else { state };
                Self::Stroke { brush, from: at, to: at, state }.apply(universe)
            }
            Self::Spray { brush, from, to, state, seed } => {
                draw(universe, &[from, to], state, |from, to| brush.spray(from, to, seed))
            }
            Self::Rectangle { brush, from, to, state } => {
                draw(universe, &Rect::path_around(from, to), state, |from, to| brush.stroke(from, to))
            }
            Self::Stamp(ref stamp) => stamp.apply(universe),
            Self::Insert(ref cells) => universe.insert(cells),
            Self::Set { ref live, ref dead } => {
                dead.bounds().map_or(Ok(()), |bounds| universe.topology().check_fits(bounds))?;
                universe.add(&Cells::clone(live).into(), &mut |_| Ok(()))?;
                universe.paint(dead, Ink::Dead)
            }
            Self::Overwrite(area, ref cells) => {
                let old = universe.read(area)?;
                universe.replace(area, old.into(), Cells::clone(cells).into())
            }
            Self::Clear(area) => clear(universe, area),
            Self::Invert(area) => {
                check_size(area.area())?;
                let mut all = Bits::default();
                all.insert_area(area);
                replace(
                    universe,
                    area,
                    |old| Ok(Cells::from(all.without(old.clone().into_cells()?.positions())).into()),
                )
            }
            Self::Fill(soup, symmetry) => {
                let area = soup.area();
                check_size(area.area())?;
                let clip = Clip::new(&soup.cells_within(area), area).symmetrised(symmetry);
                replace(universe, area, |_| Ok(clip.cells.moved(area.left, area.top).into()))
            }
            Self::Move { area, to } => replace(universe, area, |old| old.moved(area.corner(), to)),
            Self::StepWithin(area) => {
                let old = read_selection(universe, area)?;
                let new = stepped_alone(&old, universe)?;
                universe.replace(area, old, new)
            }
            Self::StepOutside(area) => step_outside(universe, area),
        }
    }
}

impl Stamp {
    fn apply(&self, universe: &mut Universe) -> Result<()> {
        let pasted = self.stencil.contents.moved(Point::default(), self.at)?;
        if let Some(covered) = self.cells_covered_across_a_seam(universe.topology()) {
            return self.apply_across_a_seam(universe, &pasted.into_cells()?, covered);
        }
        match self.mode {
            // These two need not look at the cells, and so work on trees of any size.
            PasteMode::Or => universe.add(&pasted, &mut |_| Ok(())),
            PasteMode::Copy => replace(universe, self.area(), |_| Ok(pasted)),
            mode => replace(universe, self.area(), |old| {
                Ok(mode.blend(&old.clone().into_cells()?, &pasted.into_cells()?).into())
            }),
        }
    }

    /// Returns `None` unless it sticks out of a grid that is large enough for it, and only over edges that are joined.
    fn cells_covered_across_a_seam(&self, topology: Topology) -> Option<Cells> {
        const MOST_CELLS: u128 = 1 << 24;
        let area = self.area();
        if topology.extent().encloses(area) || area.area() > MOST_CELLS {
            return None;
        }
        let covered: Cells = area.points().map(|cell| topology.wrapped(cell)).collect::<Option<_>>()?;
        (u128::from(covered.population()) == area.area()).then_some(covered)
    }

    fn apply_across_a_seam(&self, universe: &mut Universe, pasted: &Cells, covered: Cells) -> Result<()> {
        let topology = universe.topology();
        let pasted =
            Cells::from_iter(pasted.iter().filter_map(|cell| Some((topology.wrapped(cell)?, pasted.state(cell)))));
        let mut old = Cells::new();
        for block in covered.positions().bitmaps().filter_map(|block| block.bounds()) {
            old.absorb(universe.read(block)?);
        }
        let old = old.without(&old.positions().without(covered.positions()));
        let live = self.mode.blend(&old, &pasted);
        let dead = old.positions().without(live.positions()).into();
        Edit::Set { live: Arc::new(live), dead: Arc::new(dead) }.apply(universe)
    }
}

fn check_size(cells: u128) -> Result<()> {
    if cells > MAX_CELLS {
        return Err(Error::TooLarge(format!("that is more than {} cells: select fewer", grouped(MAX_CELLS as u64))));
    }
    Ok(())
}

/// A tree can be worked on at any size.
fn check_selection(universe: &Universe, area: Rect) -> Result<()> {
    if universe.tree().is_some() { Ok(()) } else { check_size(area.area().min(8 * u128::from(universe.packed_size()))) }
}

/// The cells of a selection, unless they are too many to hold.
pub(crate) fn read_selection(universe: &mut Universe, area: Rect) -> Result<CellData> {
    check_selection(universe, area)?;
    universe.contents_within(area)
}

/// A large area is cleared a strip at a time, so that its cells are never all held.
fn clear(universe: &mut Universe, area: Rect) -> Result<()> {
    if check_selection(universe, area).is_ok() {
        return universe.clear(area);
    }
    for part in universe.strip_areas()?.iter().filter_map(|strip| strip.area.intersection(area)) {
        universe.clear(part)?;
    }
    Ok(())
}

/// Takes the cells out of `area`, and puts in what `change` makes of them, there or elsewhere.
fn replace(universe: &mut Universe, area: Rect, change: impl FnOnce(&CellData) -> Result<CellData>) -> Result<()> {
    let old = read_selection(universe, area)?;
    let new = change(&old)?;
    universe.replace(area, old, new)
}

/// Neither kind of partial step counts as a generation.
fn step_outside(universe: &mut Universe, area: Rect) -> Result<()> {
    let on_progress = &mut |_| Ok(());
    let kept = read_selection(universe, area)?;
    let mut stepped = universe.copied(on_progress)?;
    stepped.clear(area)?;
    stepped.advance(beat_of(universe))?;
    replace(&mut stepped, area, |_| Ok(kept))?;
    // An engine that has stepped has plans that go by the generation, so a fresh one takes the cells.
    let mut result = stepped.copied(on_progress)?;
    result.set_generation(universe.generation());
    *universe = result;
    Ok(())
}

/// Paints what `segment` gives for each leg of `path`, as far as it lies in the universe.
fn draw(universe: &mut Universe, path: &[Point], state: u8, segment: impl Fn(Point, Point) -> Cells) -> Result<()> {
    let mut cells = Cells::new();
    for leg in path.windows(2) {
        if leg[0].x.abs_diff(leg[1].x).max(leg[0].y.abs_diff(leg[1].y)) > Brush::MAX_STROKE {
            return Err(invalid!("that stroke is more than {} cells long: zoom in to paint", Brush::MAX_STROKE));
        }
        cells.absorb(segment(leg[0], leg[1]));
    }
    let cells = cells.cropped(universe.topology().extent());
    if state == 0 { universe.paint(&cells, Ink::Dead) } else { universe.insert(&cells.in_state(state)) }
}
