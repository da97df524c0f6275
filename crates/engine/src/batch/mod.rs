//! Steps many grids of one size together.
//!
//! The grids go in **groups**, which a stepper takes as bits and keeps until their last generation. This file shares
//! the groups out among the threads, and writes what is asked for.

pub(crate) mod bits;
mod universes;

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Mutex;

use bits::Planes;
use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Edges, Topology};
use lifescope_core::platform::threads::lock;
use lifescope_core::rule::{Effort, Rule, SquareRule};
use universes::Universes;

use crate::cpu::{Isa, LargeGrid, SideBySide, pack, unpack};
use crate::gpu::GridsInWorkgroups;
use crate::{Backend, EngineKind, StepRequest};

/// With more cell updates than this, the best circuits are worth finding first.
const LONG_WORK: f64 = 2e11;

/// What is the same for all grids of a batch, and their rules.
#[derive(Clone, Copy)]
pub struct Grids<'a> {
    /// It is a plain torus, or has dead edges.
    pub topology: Topology,
    /// There is one for all grids, or one for each.
    pub rules: &'a [Rule],
    /// The grids are in this generation, which matters if a background flashes.
    pub generation: u64,
}

impl Grids<'_> {
    pub(crate) fn width(&self) -> usize {
        self.topology.extent().width() as usize
    }

    pub(crate) fn height(&self) -> usize {
        self.topology.extent().height() as usize
    }

    pub(crate) fn cells(&self) -> usize {
        self.width() * self.height()
    }

    pub(crate) fn wraps(&self) -> bool {
        self.topology.edges() == Edges::Wrap
    }

    pub(crate) fn rule_of(&self, grid: usize) -> &Rule {
        &self.rules[grid % self.rules.len()]
    }

    /// Tells whether each grid has a Life-like rule of its own.
    pub(crate) fn has_life_like_rules(&self) -> bool {
        self.rules.len() > 1 && self.rules.iter().all(|rule| rule.as_square().is_some_and(SquareRule::is_life_like))
    }
}

/// A **frame** is all grids in one generation. The first is so many generations on, and the others follow at intervals.
#[derive(Clone, Copy)]
pub struct Frames {
    pub first: u64,
    pub interval: u64,
    pub count: usize,
}

impl Frames {
    /// Returns the generations from the start to a frame.
    fn generations_to(self, frame: usize) -> u64 {
        self.first + frame as u64 * self.interval
    }

    pub fn generations(self) -> u64 {
        self.generations_to(self.count - 1)
    }
}

/// This has one frame after another.
pub enum BatchOutput<'a> {
    Cells(&'a mut [u8]),
    Populations(&'a mut [u64]),
}

impl BatchOutput<'_> {
    /// Takes the part for so many grids off its front.
    fn split_off(&mut self, count: usize, grids: &Grids) -> Self {
        const ENOUGH: &str = "the output has room for every frame";
        match self {
            Self::Cells(cells) => Self::Cells(cells.split_off_mut(..count * grids.cells()).expect(ENOUGH)),
            Self::Populations(populations) => Self::Populations(populations.split_off_mut(..count).expect(ENOUGH)),
        }
    }
}

/// Holds one group of grids at a time, and steps it.
pub(crate) trait GroupStepper: Send {
    /// Returns the most grids in a group.
    fn capacity(&self) -> usize;

    /// Takes the grids with these numbers, which come one after another.
    fn load(&mut self, numbers: Range<usize>, cells: &Planes) -> Result<()>;

    /// Steps for a moment, and returns how many of the `generations` that was.
    fn advance(&mut self, generations: u64) -> Result<u64>;

    /// Adds its cells to `cells`, which are dead.
    fn read(&mut self, cells: &mut Planes) -> Result<()>;
}

struct Group<'a> {
    numbers: Range<usize>,
    /// This is where its part of each frame goes.
    outputs: Vec<BatchOutput<'a>>,
    frames_done: usize,
    generations_done: u64,
}

/// What all threads share.
struct Work<'a> {
    grids: Grids<'a>,
    cells: &'a [u8],
    frames: Frames,
    isa: Isa,
    /// This is the next grid to take, and the part of each frame from that grid on.
    rest: Mutex<(usize, Vec<BatchOutput<'a>>)>,
}

struct Worker<'a> {
    stepper: Box<dyn GroupStepper + 'a>,
    planes: Planes,
    group: Option<Group<'a>>,
    /// This counts the generations of each grid, and each frame as one more.
    done: f64,
}

/// Steps the grids in `cells`, which has a byte for each cell, and fills in `output`. The states must suit the rules.
pub fn step_batch<'a>(
    backend: &Backend,
    grids: Grids<'a>,
    cells: &'a [u8],
    frames: Frames,
    mut output: BatchOutput<'a>,
    on_progress: ProgressFn,
) -> Result<()> {
    let count = cells.len() / grids.cells();
    let effort =
        if cells.len() as f64 * frames.generations() as f64 > LONG_WORK { Effort::Thorough } else { Effort::Quick };
    let planes = grids.rules.iter().map(Rule::planes).max().unwrap_or(1);
    let worker_with = |stepper| Worker { stepper, planes: vec![Vec::new(); planes], group: None, done: 0.0 };
    let mut workers = Vec::from_iter(steppers(backend, grids, count, frames, effort)?.into_iter().map(worker_with));
    let outputs = (0..frames.count).map(|_| output.split_off(count, &grids)).collect();
    let work = Work { grids, cells, frames, isa: backend.cpu_options().isa, rest: Mutex::new((0, outputs)) };

    let threads = backend.threads()?;
    let total = count as f64 * (frames.generations() as f64 + frames.count as f64);
    loop {
        let deadline = backend.clock().now() + StepRequest::SLICE;
        let work_for_a_slice = |worker: &mut Worker<'a>| -> Result<bool> {
            while worker.take_a_step(&work)? {
                if backend.clock().now() >= deadline {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        let mut are_all_done = true;
        for is_done in threads.map(workers.iter_mut(), work_for_a_slice) {
            are_all_done &= is_done?;
        }
        if are_all_done {
            return Ok(());
        }
        on_progress(workers.iter().map(|worker| worker.done).sum::<f64>() / total)?;
    }
}

/// Chooses how to step `count` grids, and returns a stepper for each thread that is to work.
fn steppers<'a>(
    backend: &Backend,
    grids: Grids<'a>,
    count: usize,
    frames: Frames,
    effort: Effort,
) -> Result<Vec<Box<dyn GroupStepper + 'a>>> {
    let threads = backend.cpu_options().threads.get();
    if let Some(stepper) = GridsInWorkgroups::new(backend, grids, effort)? {
        return Ok(vec![Box::new(stepper)]);
    }
    let is_on_the_cpu = backend.kind() == EngineKind::Cpu;
    if is_on_the_cpu && let Some(stepper) = SideBySide::new(backend.cpu_options().isa, grids, effort) {
        let wanted = threads.min(count.div_ceil(stepper.capacity()));
        return Ok(std::iter::repeat_n(stepper, wanted).map(|stepper| Box::new(stepper) as _).collect());
    }
    if is_on_the_cpu && let Some(stepper) = LargeGrid::new(backend.cpu_options().isa, grids, frames) {
        return Ok(std::iter::repeat_n(stepper, threads.min(count)).map(|stepper| Box::new(stepper) as _).collect());
    }
    // The threads take a grid each, unless there are too few grids for that.
    if backend.device().is_some() || count < threads {
        return Ok(vec![Box::new(Universes::new(backend.clone(), grids))]);
    }
    let single = backend.clone().with_threads(NonZeroUsize::MIN);
    Ok((0..threads).map(|_| Box::new(Universes::new(single.clone(), grids)) as _).collect())
}

impl<'a> Work<'a> {
    fn take_group(&self, capacity: usize) -> Option<Group<'a>> {
        let (next, outputs) = &mut *lock(&self.rest);
        let numbers = *next..(*next + capacity).min(self.cells.len() / self.grids.cells());
        *next = numbers.end;
        let outputs = outputs.iter_mut().map(|frame| frame.split_off(numbers.len(), &self.grids)).collect();
        (!numbers.is_empty()).then_some(Group { numbers, outputs, frames_done: 0, generations_done: 0 })
    }
}

impl<'a> Worker<'a> {
    /// Does a little work, and returns whether there was any.
    fn take_a_step(&mut self, work: &Work<'a>) -> Result<bool> {
        let size = work.grids.cells();
        let Some(group) = self.group.as_mut().filter(|group| group.frames_done < work.frames.count) else {
            self.group = work.take_group(self.stepper.capacity());
            let Some(Group { numbers, .. }) = &self.group else { return Ok(false) };
            pack(work.isa, &work.cells[numbers.start * size..numbers.end * size], &mut self.planes);
            return self.stepper.load(numbers.clone(), &self.planes).map(|()| true);
        };
        let remaining = work.frames.generations_to(group.frames_done) - group.generations_done;
        if remaining > 0 {
            let stepped = self.stepper.advance(remaining)?;
            group.generations_done += stepped;
            self.done += stepped as f64 * group.numbers.len() as f64;
            return Ok(true);
        }
        bits::clear(&mut self.planes, group.numbers.len() * size);
        self.stepper.read(&mut self.planes)?;
        match &mut group.outputs[group.frames_done] {
            BatchOutput::Cells(cells) => unpack(work.isa, &self.planes, cells),
            BatchOutput::Populations(populations) => {
                for (grid, population) in populations.iter_mut().enumerate() {
                    *population = bits::population(&self.planes, grid * size, size);
                }
            }
        }
        group.frames_done += 1;
        self.done += group.numbers.len() as f64;
        Ok(true)
    }
}
