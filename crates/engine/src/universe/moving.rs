//! Moves cells into a universe, out of it, and between engines, as blocks or as a tree.

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::tree::{Keep, Tree};
use lifescope_core::grid::{CellData, Cells, Rect, StateMap, Strip, Topology};
use lifescope_core::rule::Rule;

use super::Universe;
use crate::expansion::{SMALL_BYTES, are_wasteful_as_tiles, bytes_as_tiles, check_expandable, check_fits_tiles};
use crate::{AnyEngine, Backend, Counters, Engine, EngineKind, Ink, with_engine};

const READING_A_STRIP: &str = "reading a strip of whole rows";

impl Universe {
    /// The cells as HashLife holds them, if it does.
    pub fn tree(&self) -> Option<&Tree> {
        if let AnyEngine::HashLife(engine) = &self.engine { Some(engine.tree()) } else { None }
    }

    fn tree_mut(&mut self) -> Option<&mut Tree> {
        if let AnyEngine::HashLife(engine) = &mut self.engine { Some(engine.tree_mut()) } else { None }
    }

    /// Brings `contents` to life, as [`insert`](Self::insert) does. On `auto`, what would waste memory as tiles
    /// first moves the universe to HashLife.
    pub fn add(&mut self, contents: &CellData, on_progress: ProgressFn) -> Result<()> {
        self.prepare_for(contents, on_progress)?;
        match contents {
            CellData::Blocks(cells) => self.insert(cells),
            CellData::Tree(tree) => self.add_tree(tree, None, on_progress),
        }
    }

    /// The cells within `area`. They come as a tree if HashLife has them and they are many.
    pub fn contents_within(&mut self, area: Rect) -> Result<CellData> {
        match self.tree_mut() {
            Some(tree) => tree.with_only(area, CellData::of_tree)?,
            None => {
                let bytes = area.area().saturating_mul(self.rule.planes() as u128) / 8;
                self.backend.memory().buffer_of(bytes.min(self.packed_size().into()) as u64, "a copy of the cells")?;
                Ok(self.read(area)?.into())
            }
        }
    }

    /// Takes `old` out of `area`, where it is all that lives, and puts in `new`, there or elsewhere. If `new`
    /// is refused, nothing has changed.
    pub fn replace(&mut self, area: Rect, old: CellData, new: CellData) -> Result<()> {
        let on_progress: ProgressFn = &mut |_| Ok(());
        self.prepare_for(&new, on_progress)?;
        match (new, old) {
            (CellData::Tree(new), _) if self.tree().is_some() => self.add_tree(&new, Some(area), on_progress),
            (new, old) => {
                let new = new.into_cells()?;
                // Only adding can be refused, so it comes first.
                self.insert(&new)?;
                match self.tree_mut() {
                    Some(tree) if matches!(old, CellData::Tree(_)) => {
                        tree.crop(area, Keep::Outside)?;
                        self.insert(&new)
                    }
                    _ => self.paint(&old.into_cells()?.positions().without(new.positions()).into(), Ink::Dead),
                }
            }
        }
    }

    /// Kills every cell within `area`.
    pub fn clear(&mut self, area: Rect) -> Result<()> {
        match self.tree_mut() {
            Some(tree) => tree.crop(area, Keep::Outside),
            None => {
                let cells = self.read(area)?;
                self.paint(&cells, Ink::Dead)
            }
        }
    }

    /// Makes HashLife hold `tree` in this generation. It keeps the futures that it has worked out.
    pub(crate) fn rewind_to(&mut self, tree: &Tree, generation: u64) -> Result<()> {
        self.add_tree(tree, Some(Tree::AREA), &mut |_| Ok(()))?;
        self.set_generation(generation);
        Ok(())
    }

    /// All live cells from top to bottom, a strip of whole rows at a time, so that a huge grid is
    /// never held twice. It fails if they are a tree that is too large to expand.
    pub fn strips(&mut self) -> Result<impl ExactSizeIterator<Item = Result<Cells>>> {
        self.read_in_turn(self.strip_areas()?)
    }

    /// Does the same in no order, and so needs less memory if the rows are very long.
    pub fn pieces(&mut self) -> Result<impl ExactSizeIterator<Item = Result<Cells>>> {
        self.read_in_turn(with_engine!(&self.engine, engine => engine.pieces())?)
    }

    pub fn strip_areas(&self) -> Result<Vec<Strip>> {
        with_engine!(&self.engine, engine => engine.strips())
    }

    fn read_in_turn(&mut self, strips: Vec<Strip>) -> Result<impl ExactSizeIterator<Item = Result<Cells>>> {
        let mut buffer = self.backend.memory().buffer();
        Ok(strips.into_iter().map(move |strip| {
            buffer.resize_for(strip.bytes, READING_A_STRIP)?;
            self.read(strip.area)
        }))
    }

    /// About the bytes that all cells take as blocks.
    pub fn packed_size(&self) -> u64 {
        with_engine!(&self.engine, engine => engine.packed_size())
    }

    pub fn copied(&mut self, on_progress: ProgressFn) -> Result<Self> {
        self.transferred(&self.backend.clone(), self.topology, on_progress)
    }

    /// The same cells, as far as they fit, on another engine or in another shape.
    pub fn transferred(&mut self, backend: &Backend, topology: Topology, on_progress: ProgressFn) -> Result<Self> {
        self.copied_into(Self::new(backend, topology, &self.rule)?, None, on_progress)
    }

    /// The same cells on `backend` under another rule, in their `new_states`.
    pub fn translated(
        &mut self,
        backend: &Backend,
        rule: &Rule,
        new_states: Option<&StateMap>,
        on_progress: ProgressFn,
    ) -> Result<Self> {
        self.copied_into(Self::new(backend, self.topology, rule)?, new_states, on_progress)
    }

    fn copied_into(&mut self, mut other: Self, new_states: Option<&StateMap>, on_progress: ProgressFn) -> Result<Self> {
        self.finish()?;
        *other.counters_mut() = Counters { underway: 0.0, ..self.counters().clone() };
        let extent = other.topology.extent();
        if let Some(tree) = self.tree_mut() {
            tree.with_only(extent, |tree| {
                let translated = new_states
                    .map(|new| tree.copied_into(tree.forest.budget().reservation(), Some(new)))
                    .transpose()?;
                let tree = translated.as_ref().unwrap_or(tree);
                other.move_to_hashlife_if(|| bytes_as_tiles(tree) > SMALL_BYTES, on_progress)?;
                other.add_tree(tree, None, on_progress)
            })??;
            return Ok(other);
        }
        let pieces = with_engine!(&self.engine, engine => engine.pieces())?;
        for (index, piece) in pieces.iter().enumerate() {
            on_progress(index as f64 / pieces.len() as f64)?;
            if let Some(area) = piece.area.intersection(extent) {
                let cells = self.read(area)?;
                other.insert(&new_states.map(|new| cells.with_states(new)).unwrap_or(cells))?;
            }
        }
        Ok(other)
    }

    /// Moves a universe on `auto` to its other engine.
    pub fn switch_engine(&mut self, on_progress: ProgressFn) -> Result<()> {
        if let Some(other) = self.backend.swapped() {
            let copy = self.transferred(&other.pinned(), self.topology, on_progress)?;
            self.adopt_engine_of(copy, &other);
        }
        Ok(())
    }

    /// Moves a small pattern to tiles if it has outgrown its engine, or would with so many more blocks of cells.
    pub(super) fn move_to_tiles_if_needed(&mut self, more_blocks: usize) -> Result<()> {
        if let AnyEngine::Small(engine) = &mut self.engine
            && !engine.suits(more_blocks)
        {
            let tiles = self.backend.clone().with_tiles_only();
            self.engine = self.transferred(&tiles, self.topology, &mut |_| Ok(()))?.engine;
        }
        Ok(())
    }

    pub(super) fn adopt_engine_of(&mut self, copy: Self, backend: &Backend) {
        self.engine = copy.engine;
        self.backend = backend.clone();
    }

    fn prepare_for(&mut self, contents: &CellData, on_progress: ProgressFn) -> Result<()> {
        let is_wasteful_as_tiles = || match contents {
            CellData::Blocks(cells) => are_wasteful_as_tiles(cells),
            CellData::Tree(tree) => bytes_as_tiles(tree) > SMALL_BYTES,
        };
        self.move_to_hashlife_if(is_wasteful_as_tiles, on_progress)
    }

    fn move_to_hashlife_if(&mut self, is_wanted: impl Fn() -> bool, on_progress: ProgressFn) -> Result<()> {
        if self.may_switch() && self.tree().is_none() && is_wanted() { self.switch_engine(on_progress) } else { Ok(()) }
    }

    /// On HashLife, the cells within `replaced` go.
    fn add_tree(&mut self, added: &Tree, replaced: Option<Rect>, on_progress: ProgressFn) -> Result<()> {
        if !added.fits_states(self.rule.states()) {
            return Err(self.lacks_states());
        }
        if let Some(bounds) = added.bounds() {
            self.topology.check_fits(bounds)?;
            self.note_cells_within(bounds);
        }
        if let Some(tree) = self.tree_mut() {
            return tree.overlay(replaced, added);
        }
        check_expandable(added)?;
        if self.backend.kind() != EngineKind::Reference {
            check_fits_tiles(added, self.backend.memory_for_cells().room())?;
        }
        let strips = added.strips();
        let mut buffer = self.backend.memory().buffer();
        for (index, strip) in strips.iter().enumerate() {
            on_progress(index as f64 / strips.len() as f64)?;
            buffer.resize_for(strip.bytes, READING_A_STRIP)?;
            self.insert(&added.cells_within(strip.area))?;
        }
        Ok(())
    }
}
