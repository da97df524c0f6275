//! An engine together with its rule, topology and generation: what callers work with.
//!
//! The engines wait by `await`. This is the blocking front over them.

mod border;
mod moving;
mod stepping;

use lifescope_core::error::{Error, ProgressFn, Result, invalid};
use lifescope_core::grid::{Cells, Frame, Picture, Point, Rect, Soup, Topology};
use lifescope_core::platform::clock::Clock;
use lifescope_core::platform::threads::block_on;
use lifescope_core::rule::Rule;

use super::hashlife::HashLife;
use super::switching::Switching;
use super::{
    AnyEngine, Backend, Census, Counters, Engine, EngineKind, Ink, Layer, Pending, Sample, ready, with_engine,
};

/// Cells that evolve under a rule, on whichever engine a [`Backend`] names.
///
/// Every call returns when its work is finished.
pub struct Universe {
    engine: AnyEngine,
    backend: Backend,
    topology: Topology,
    rule: Rule,
    /// Up to this generation, no cell can have left the plane.
    inside_until: u64,
    switching: Switching,
}

impl Universe {
    /// An empty universe at generation 0. Fails if a bounded grid cannot fit in memory, or the engine does not run it.
    pub fn new(backend: &Backend, topology: Topology, rule: &Rule) -> Result<Self> {
        check_rule_suits_grid(rule, topology)?;
        let is_beyond_hashlife =
            backend.kind() == EngineKind::HashLife && HashLife::check_runs(topology, rule).is_err();
        let backend = backend.swapped().filter(|_| is_beyond_hashlife).unwrap_or_else(|| backend.clone());
        let engine = block_on(backend.build(topology, rule))?;
        Ok(Self { engine, backend, topology, rule: rule.clone(), inside_until: u64::MAX, switching: Switching::new() })
    }

    /// The shape of the universe.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The rule in force.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Changes the rule from the next generation on. Cells in a state that it lacks are dead at once.
    /// From a History or Super rule to a plain one, the odd states stay alive.
    pub fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.set_rule_with_progress(rule, &mut |_| Ok(()))
    }

    /// The generation that the cells are in.
    pub fn generation(&self) -> u64 {
        self.counters().generation
    }

    /// Brings `cells` to life. Fails, changing nothing, if any lies outside a bounded grid or
    /// is in a state that the rule lacks.
    pub fn insert(&mut self, cells: &Cells) -> Result<()> {
        self.paint(cells, Ink::Live)
    }

    /// Overwrites the soup's area with random cells.
    pub fn fill(&mut self, soup: &Soup) -> Result<()> {
        self.fill_with_progress(soup, &mut |_| Ok(()))
    }

    /// The live cells within `area`.
    pub fn read(&mut self, area: Rect) -> Result<Cells> {
        match area.intersection(self.topology.extent()) {
            Some(area) => with_engine!(&mut self.engine, engine => block_on(engine.read(area))),
            None => Ok(Cells::new()),
        }
    }

    /// The population and its bounds, counted where the cells are.
    pub fn census(&mut self) -> Result<Census> {
        block_on(self.ask_for_census())
    }

    /// A hash of the positions and states of the live cells, the same on every engine. Not cryptographic.
    ///
    /// On HashLife it fails with [`Error::TooLarge`] for more cells than the other engines could hold.
    pub fn digest(&mut self) -> Result<u64> {
        with_engine!(&mut self.engine, engine => block_on(engine.digest()))
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// The clock that the engine goes by.
    pub fn clock(&self) -> Clock {
        self.backend.clock().clone()
    }

    /// The rule and the grid as Golly writes them, such as `B3/S23:T30,20`.
    pub fn rule_and_grid(&self) -> String {
        format!("{}{}", self.rule, self.topology.suffix())
    }

    pub fn set_rule_with_progress(&mut self, rule: &Rule, on_progress: ProgressFn) -> Result<()> {
        let keeps_the_cells = rule.planes() == self.rule.planes() && rule.states() >= self.rule.states();
        if let Some(square_rule) = rule.as_square().filter(|_| keeps_the_cells && self.rule.as_square().is_some()) {
            with_engine!(&mut self.engine, engine => engine.set_rule(square_rule));
            self.rule = rule.clone();
        } else {
            let new_states = self.rule.states_under(rule);
            *self = self.translated(&self.backend.clone(), rule, new_states.as_ref(), on_progress)?;
        }
        Ok(())
    }

    /// There must be no work in flight.
    pub fn set_generation(&mut self, generation: u64) {
        // The bounds are looked at again before the next step.
        if self.topology.grid().is_none() {
            self.inside_until = 0;
        }
        self.counters_mut().arrive_at(generation);
    }

    /// The earliest generation in which the cells would mean the same: 1 if the background flashes and is lit.
    pub fn phase(&self) -> u64 {
        self.generation() % 2 * u64::from(self.rule.alternates())
    }

    /// The cell updates really computed so far.
    pub fn updates(&self) -> u128 {
        self.counters().updates
    }

    /// Counts the updates of `other` in place of its own, for when it has been restored from a checkpoint of that one.
    pub fn inherit_updates(&mut self, other: &Self) {
        self.counters_mut().updates = other.updates();
    }

    pub fn stride(&self) -> u64 {
        with_engine!(&self.engine, engine => engine.stride())
    }

    pub fn has_work_in_flight(&self) -> bool {
        self.counters().confirmed < self.generation()
    }

    /// The populations that have arrived since the last call, in order.
    pub fn take_samples(&mut self) -> Vec<Sample> {
        std::mem::take(&mut self.counters_mut().samples)
    }

    pub fn counters(&self) -> &Counters {
        with_engine!(&self.engine, engine => engine.counters())
    }

    fn counters_mut(&mut self) -> &mut Counters {
        with_engine!(&mut self.engine, engine => engine.counters_mut())
    }

    pub fn paint(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        self.topology.check_fits(bounds)?;
        if ink == Ink::Live && !cells.fits_states(self.rule.states()) {
            return Err(self.lacks_states());
        }
        self.move_to_tiles_if_needed(cells.block_count())?;
        self.note_cells_within(bounds);
        with_engine!(&mut self.engine, engine => block_on(engine.paint(cells, ink)))
    }

    pub fn fill_with_progress(&mut self, soup: &Soup, on_progress: ProgressFn) -> Result<()> {
        self.topology.check_fits(soup.area())?;
        // Only tiles can be filled.
        self.move_to_tiles_if_needed(usize::MAX)?;
        self.note_cells_within(soup.area());
        with_engine!(&mut self.engine, engine => block_on(engine.fill(soup, on_progress)))
    }

    pub fn expect(&mut self, area: Rect) -> Result<()> {
        with_engine!(&mut self.engine, engine => block_on(engine.expect(area)))
    }

    pub fn next_activity(&mut self, after: Option<Point>) -> Result<Option<Rect>> {
        with_engine!(&mut self.engine, engine => block_on(engine.next_activity(after)))
    }

    pub fn ask_for_census(&mut self) -> Pending<Census> {
        with_engine!(&mut self.engine, engine => engine.census())
    }

    pub fn ask_for_picture(&mut self, frame: Frame, layer: Layer) -> Result<Pending<Picture>> {
        if layer == Layer::Cells && frame.level == 0 && self.rule.states() > 2 {
            return Ok(ready(Picture::of_states(frame, &self.read(frame.cells())?)));
        }
        with_engine!(&mut self.engine, engine => block_on(engine.picture(frame, layer)))
    }

    /// Asks for the activity that glows in a zoomed-out picture. That is only for looks, so there is none if the
    /// engine refuses, or if looking ahead in a large tree might take long.
    pub fn ask_for_glow(&mut self, frame: Frame) -> Option<Pending<Picture>> {
        const MAX_TREE_BYTES: u64 = 128 << 20;
        if frame.level == 0 || self.tree().is_some_and(|tree| tree.forest.bytes() > MAX_TREE_BYTES) {
            return None;
        }
        self.ask_for_picture(frame, Layer::Activity).ok()
    }

    pub fn picture(&mut self, frame: Frame, layer: Layer) -> Result<Picture> {
        block_on(self.ask_for_picture(frame, layer)?)
    }

    fn lacks_states(&self) -> Error {
        invalid!("some of the cells are in a state that the rule {} does not have", self.rule)
    }
}

/// Refuses the grids that Golly has no Larger than Life on, since no file could say what was meant.
fn check_rule_suits_grid(rule: &Rule, topology: Topology) -> Result<()> {
    if rule.as_range().is_none() || topology == Topology::OPEN {
        return Ok(());
    }
    let least = rule.least_side();
    let is_large_enough = topology.size().is_some_and(|size| size.iter().all(|&side| side >= least));
    if topology.is_twisted() || !is_large_enough {
        return Err(invalid!(
            "the rule {rule} cannot run on a {topology}: it needs the open plane, or a plain torus or a grid with dead \
             edges of at least {least}x{least}"
        ));
    }
    Ok(())
}
