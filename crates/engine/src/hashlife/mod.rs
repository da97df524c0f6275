//! HashLife: the universe is a tree in which equal squares are one node, and each node remembers its future.
//!
//! Only [`BlockStepper`] knows the rule. Everything here works for any rule under which a change spreads by
//! one cell a generation and empty space stays empty.

mod activity;
mod descent;
mod helpers;
mod room;
mod step_size;
mod stepping;
mod successor;

use std::time::Duration;

use helpers::Helpers;
use lifescope_core::error::{Error, ProgressFn, Result, invalid};
use lifescope_core::grid::tree::{Blend, FineForest, Forest, Keep, Tree};
use lifescope_core::grid::{Cells, Frame, Picture, Point, Rect, Soup, Strip, Topology};
use lifescope_core::memory::MemoryBudget;
use lifescope_core::platform::clock::Clock;
use lifescope_core::rule::{Effort, Rule, SquareRule};
use room::Room;
use step_size::StepSize;
use stepping::Step;

use super::cpu::{BlockStepper, CpuOptions, Isa, advise_large_pages};
use super::expansion::{bytes_as_tiles, check_expandable, check_has_digest};
use super::{Census, Counters, Engine, Ink, Layer, Pending, StepRequest, TIME_ON_PLAIN_CIRCUITS, ready};

/// A soup is made in squares of this side, each of which takes 2 MiB.
const SOUP_SIDE: i64 = 4096;

pub(super) struct HashLifeOptions {
    pub cpu: CpuOptions,
    pub memory: MemoryBudget,
    pub effort: Effort,
    pub clock: Clock,
}

pub(super) struct HashLife {
    tree: Tree,
    /// Under a rule table, the steps are taken in this forest, and their results are copied back.
    fine: Option<(FineForest, Room)>,
    counters: Counters,

    isa: Isa,
    stepper: BlockStepper,
    /// Whether the rule steps even and odd generations differently.
    alternates: bool,
    time_under_rule: Duration,

    step: Option<Step>,
    step_size: StepSize,
    room: Room,
    helpers: Helpers,
    clock: Clock,
}

impl HashLife {
    /// Fails, and says why, unless it can run this rule on this topology.
    pub(crate) fn check_runs(topology: Topology, rule: &Rule) -> Result<()> {
        if topology != Topology::OPEN {
            return Err(invalid!(
                "HashLife runs only on the open plane, and not on a {topology}: a square's future there depends on \
                 where the edges are. Choose open edges, or another engine."
            ));
        }
        if rule.as_range().is_some() {
            return Err(invalid!(
                "HashLife runs no Larger than Life rule, such as {rule}: it needs a change to spread by only one \
                 cell a generation. Choose another engine."
            ));
        }
        Ok(())
    }

    pub fn new(topology: Topology, rule: &Rule, options: HashLifeOptions) -> Result<Self> {
        Self::check_runs(topology, rule)?;
        let HashLifeOptions { cpu, memory, effort, clock } = options;
        // A forest fills whatever it is given. Counting and saving its cells need an eighth.
        let eighth = memory.limit() / 8;
        let reservation_of = |eighths: u64| {
            let mut reservation = memory.reservation().at_most(eighths * eighth);
            reservation.leave(eighth);
            reservation
        };
        let room_of = |eighths: u64| Room::new(eighths * eighth, !memory.is_default());
        let is_table = rule.as_circuits().is_none();
        Ok(Self {
            tree: Tree::new(Forest::with_advice(rule.planes(), reservation_of(7), advise_large_pages)),
            fine: is_table.then(|| (FineForest::new(reservation_of(4), advise_large_pages), room_of(4))),
            counters: Counters::default(),
            isa: cpu.isa,
            stepper: BlockStepper::new(cpu.isa, rule, effort),
            alternates: rule.alternates(),
            time_under_rule: Duration::ZERO,
            step: None,
            step_size: StepSize::new(),
            room: room_of(if is_table { 3 } else { 7 }),
            helpers: Helpers::new(cpu.threads.get() - 1),
            clock,
        })
    }

    /// A forest never shrinks. So while the cells would fit in tiles too, it leaves room for them to go there.
    pub(crate) fn leave_room_for_tiles(&mut self) {
        let limit = self.tree.forest.budget().limit();
        let tiles = (2.0 * bytes_as_tiles(&self.tree)) as u64;
        let left = limit / 8 + if tiles <= limit / 2 { tiles } else { 0 };
        self.tree.forest.leave(left);
        if let Some((fine, _)) = &mut self.fine {
            fine.forest.leave(left);
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(crate) fn tree_mut(&mut self) -> &mut Tree {
        &mut self.tree
    }
}

impl Engine for HashLife {
    fn counters(&self) -> &Counters {
        &self.counters
    }

    fn counters_mut(&mut self) -> &mut Counters {
        &mut self.counters
    }

    fn set_rule(&mut self, rule: &SquareRule) {
        self.stepper = BlockStepper::new(self.isa, &rule.clone().into(), Effort::Quick);
        self.fine = None;
        self.alternates = rule.alternates();
        self.time_under_rule = Duration::ZERO;
        self.step_size = StepSize::new();
        self.tree.forest.forget_memos();
    }

    async fn advance(&mut self, request: StepRequest) -> Result<()> {
        if self.time_under_rule >= TIME_ON_PLAIN_CIRCUITS && self.stepper.improve() {
            self.counters.improvements += 1;
        }
        let started = self.clock.now();
        let stepped = self.step_toward(request);
        self.time_under_rule += self.clock.since(started);
        stepped
    }

    async fn paint(&mut self, cells: &Cells, ink: Ink) -> Result<()> {
        self.tree.blend_cells(cells, if ink == Ink::Live { Blend::Add } else { Blend::Remove })
    }

    async fn fill(&mut self, soup: &Soup, on_progress: ProgressFn<'_>) -> Result<()> {
        let area = soup.area();
        if soup.chance() == 0 {
            return self.tree.crop(area, Keep::Outside);
        }
        // No two leaves of a soup are alike, unless it is nearly empty or nearly full.
        if area.area() / 8 > self.room.limit.into() {
            let mebibytes = self.room.limit >> 20;
            return Err(Error::TooLarge(format!(
                "{}x{} cells are too many for {mebibytes} MiB",
                area.width(),
                area.height()
            )));
        }
        self.tree.crop(area, Keep::Outside)?;
        let squares = area.in_units_of(SOUP_SIDE, SOUP_SIDE);
        for (index, Point { x, y }) in squares.points().enumerate() {
            on_progress(index as f64 / squares.area() as f64)?;
            let square = Rect::new(x * SOUP_SIDE, y * SOUP_SIDE, SOUP_SIDE, SOUP_SIDE);
            self.tree.blend_cells(&soup.cells_within(square), Blend::Add)?;
        }
        Ok(())
    }

    async fn read(&mut self, area: Rect) -> Result<Cells> {
        if check_expandable(&self.tree).is_err() {
            self.tree.with_only(area, check_expandable)??;
        }
        Ok(self.tree.cells_within(area))
    }

    fn strips(&self) -> Result<Vec<Strip>> {
        check_expandable(&self.tree)?;
        Ok(self.tree.strips())
    }

    fn packed_size(&self) -> u64 {
        self.tree.bytes_as_cells()
    }

    fn census(&mut self) -> Pending<Census> {
        ready(Census::new(self.tree.summary().population, self.tree.bounds()))
    }

    async fn digest(&mut self) -> Result<u64> {
        check_has_digest(&self.tree)?;
        Ok(self.tree.digest())
    }

    async fn picture(&mut self, frame: Frame, layer: Layer) -> Result<Pending<Picture>> {
        Ok(ready(match layer {
            Layer::Cells => self.tree.picture(frame),
            Layer::Activity => self.with_activity(|tree| Ok(tree.picture(frame)))?,
        }))
    }

    async fn next_activity(&mut self, after: Option<Point>) -> Result<Option<Rect>> {
        self.with_activity(|tree| activity::next_square(tree, after))
    }
}
