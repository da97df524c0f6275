//! Runs the soups of a search on a GPU, and counts the shapes that they leave. `shaders/search/soups.wgsl` says how.
//!
//! The host adds **batches** of soups, and the shapes that it has names for. Soups end in any order. So the card counts
//! each batch apart, and the counts come back only when all of its soups have ended.

mod kernels;
mod layout;
mod pace;
mod results;
mod seeds;
mod shapes;
#[cfg(test)]
pub(super) mod tests;

use std::collections::VecDeque;
use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use kernels::{Buffers, Kernels, OUTBOXES};
pub use kernels::{SoupCapacity, search_shader};
use layout::{BATCHES, Batch, KnownShape, MAX_SHAPES, Orders, Record, Status};
use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{Bitmap, SoupSymmetry};
use lifescope_core::memory::Reservation;
use lifescope_core::platform::clock::Clock;
use lifescope_core::rule::{Effort, SquareRule};
use lifescope_graphics::gpu::{CheckedQueue, Gpu};
use pace::Pace;
pub use results::{FinishedBatch, HandedBack, SoupResults, SoupTotals};
use results::{ORIGIN, Ready};
pub use seeds::longest_batch_from;
use shapes::ShapeTable;

use super::Variant;
use crate::Pending;

/// The card runs one submission while the host reads the one before.
const SUBMISSIONS_IN_FLIGHT: usize = 2;

/// What the card needs to know of a search.
#[derive(Clone, Copy)]
pub struct SoupSearch<'a> {
    /// It has two states.
    pub rule: &'a SquareRule,
    pub effort: Effort,
    pub root: &'a str,
    pub symmetry: SoupSymmetry,
    /// Whether the census links cells across the whole diagonal of a neighbourhood.
    pub links_corners: bool,
}

struct Submission {
    /// This gives the status, and then what was `ready`.
    bytes: Pending<Vec<u8>>,
    ready: Ready,
    first_record: u32,
    pace: Pace,
    time: Duration,
}

pub struct SoupRunner {
    gpu: Arc<Gpu>,
    clock: Clock,
    queue: CheckedQueue,
    buffers: Buffers,
    kernels: Kernels,
    _memory: Reservation,
    root: String,
    shapes: ShapeTable,
    orders: Orders,
    /// These are the soups of each batch that is not finished.
    batches: [Option<Range<u64>>; BATCHES],
    /// A batch is finished when the status counts so many. The counts are never reset, and wrap around.
    finish_lines: [u32; BATCHES],
    /// These have been added since the last submission. Each has its index.
    new_batches: Vec<usize>,
    new_shapes: Vec<(usize, KnownShape)>,
    in_flight: VecDeque<Submission>,
    pace: Pace,
    status: Status,
    status_time: Duration,
    /// So many soups have started in the last submission.
    recently_started: u32,
    totals: SoupTotals,
}

impl SoupRunner {
    /// Fails if the adapter has too little memory, or cannot compile the kernels.
    pub async fn new(
        gpu: Arc<Gpu>,
        variant: Variant,
        search: SoupSearch<'_>,
        capacity: SoupCapacity,
        mut memory: Reservation,
        clock: Clock,
    ) -> Result<Self> {
        let buffers = Buffers::allocate(&gpu, capacity, &seeds::stencil_of(search.symmetry, search.root)).await?;
        memory.set(buffers.capacity.bytes());
        let compile = || Ok((Kernels::compile(&gpu, variant, &search, &buffers), CheckedQueue::new(gpu.clone())));
        let (kernels, queue) = gpu.guard(compile)?;
        gpu.check()?;
        let area = search.symmetry.area().moved(ORIGIN, ORIGIN);
        let soup_area = [area.left, area.top, area.right, area.bottom].map(|side| side as i32);
        Ok(Self {
            gpu,
            clock,
            queue,
            buffers,
            kernels,
            _memory: memory,
            root: search.root.into(),
            shapes: ShapeTable::new(),
            orders: Orders { soup_area, ..Orders::default() },
            batches: Default::default(),
            finish_lines: [0; BATCHES],
            new_batches: Vec::new(),
            new_shapes: Vec::new(),
            in_flight: VecDeque::new(),
            pace: Pace::FIRST,
            status: Status::default(),
            status_time: Duration::ZERO,
            recently_started: 0,
            totals: SoupTotals::default(),
        })
    }

    pub fn totals(&self) -> SoupTotals {
        self.totals
    }

    /// Tells whether there is room for another batch, and the card may soon run out of soups.
    pub fn wants_a_batch(&self) -> bool {
        let waiting = self.orders.end_ticket.wrapping_sub(self.status.next_ticket);
        let enough = self.buffers.capacity.places + 2 * SUBMISSIONS_IN_FLIGHT as u32 * self.recently_started;
        waiting < enough && self.batches.contains(&None)
    }

    /// It must want one. There are some soups, and no more than [`longest_batch_from`] allows.
    pub fn add_batch(&mut self, soups: Range<u64>) {
        let index = self.batches.iter().position(Option::is_none).expect("there is room for a batch");
        let batch = seeds::batch_of(&self.root, &soups, self.orders.end_ticket);
        self.orders.batches[index] = batch;
        self.orders.end_ticket = self.orders.end_ticket.wrapping_add(batch.soups);
        self.finish_lines[index] = self.finish_lines[index].wrapping_add(batch.soups);
        self.batches[index] = Some(soups);
        self.new_batches.push(index);
    }

    /// Has the card count this shape from now on, and returns whether it is the next in a batch's counts. It is not if
    /// the card knows it already, or has no room for it.
    pub fn add_shape(&mut self, cells: Bitmap) -> bool {
        self.shapes.add(cells).map(|entry| self.new_shapes.push(entry)).is_some()
    }

    /// Has the card hand back every soup that is busy until this generation or later.
    pub fn set_notable_lifespan(&mut self, generation: u64) {
        self.orders.notable_lifespan = generation.try_into().unwrap_or(u32::MAX);
    }

    /// Lets the card work for about a [slice](crate::StepRequest::SLICE), and keeps it busy for the next.
    pub async fn run(&mut self) -> Result<SoupResults> {
        while self.in_flight.len() < SUBMISSIONS_IN_FLIGHT {
            self.submit(Ready::default())?;
        }
        let submission = self.in_flight.pop_front().expect("there are submissions");
        let bytes = submission.bytes.await?;
        let (status, rest) = bytes.split_at(size_of::<Status>());
        let status: Status = bytemuck::pod_read_unaligned(status);
        if status.has_cut_a_loop != 0 {
            return Err(Error::Gpu(format!("{} has cut a loop of the search short", self.gpu.info.name)));
        }
        let began = submission.time.max(self.status_time);
        self.status_time = self.clock.now();
        self.pace = submission.pace.after(status.jobs_listed, self.status_time.saturating_sub(began));
        self.note(status);
        let ready = self.take_ready(submission.first_record);
        self.submit(ready)?;

        let results = submission.ready.decode(rest);
        self.totals.bytes_read += bytes.len() as u64;
        self.totals.handed_back += results.handed_back.len() as u64;
        Ok(results)
    }

    fn note(&mut self, status: Status) {
        let newly_finished = status.finished.iter().zip(self.status.finished).map(|(now, then)| now.wrapping_sub(then));
        self.totals.soups += newly_finished.map(u64::from).sum::<u64>();
        self.totals.tile_steps += u64::from(status.jobs_listed);
        self.totals.threads += u64::from(status.threads_stepping);
        self.recently_started = status.next_ticket.wrapping_sub(self.status.next_ticket);
        self.status = status;
    }

    /// Makes room for other batches in the place of those that are finished.
    fn take_ready(&mut self, first_record: u32) -> Ready {
        let mut ready = Ready {
            records: first_record..first_record + self.status.records_written,
            first_soups: self.batches.each_ref().map(|soups| soups.as_ref().map_or(0, |soups| soups.start)),
            batches: Vec::new(),
            shapes: self.shapes.count(),
        };
        for (index, soups) in self.batches.iter_mut().enumerate() {
            if let Some(soups) = soups.take_if(|_| self.status.finished[index] == self.finish_lines[index]) {
                self.orders.batches[index] = Batch::default();
                ready.batches.push((index, soups));
            }
        }
        ready
    }

    fn upload_additions(&mut self) {
        let queue = &self.gpu.queue;
        for (index, entry) in self.new_shapes.drain(..) {
            let offset = (index * size_of::<KnownShape>()) as u64;
            queue.write_buffer(&self.buffers.known_shapes, offset, bytemuck::bytes_of(&entry));
        }
        // The counts of any further shapes have never been used.
        let shapes = self.shapes.count();
        for index in self.new_batches.drain(..).filter(|_| shapes > 0) {
            queue.write_buffer(
                &self.buffers.counts,
                counts_of(index, shapes).start,
                &vec![0; shapes * size_of::<u32>()],
            );
        }
    }

    fn submit(&mut self, ready: Ready) -> Result<()> {
        self.upload_additions();
        let Self { gpu, queue, buffers, kernels, orders, pace, .. } = self;
        let SoupCapacity { tiles, records, .. } = buffers.capacity;
        orders.first_record = (orders.first_record + records) % (OUTBOXES * records);
        // One pass may step all tiles anyway.
        orders.job_budget = pace.job_budget.max(tiles);

        const RESET_BYTES: usize = offset_of!(Status, next_ticket);
        let record_bytes = |index: u32| u64::from(index) * size_of::<Record>() as u64;
        let outbox = (&buffers.outbox, record_bytes(ready.records.start)..record_bytes(ready.records.end));
        let counts = ready.batches.iter().map(|&(index, _)| (&buffers.counts, counts_of(index, ready.shapes)));
        let parts = [outbox].into_iter().chain(counts).filter(|(_, bytes)| !bytes.is_empty());
        let mut results = vec![buffers.status.slice(..)];
        results.extend(parts.map(|(buffer, bytes)| buffer.slice(bytes)));
        let receipt = gpu.guard(|| {
            gpu.queue.write_buffer(&buffers.orders, 0, bytemuck::bytes_of(orders));
            gpu.queue.write_buffer(&buffers.status, 0, &[0; RESET_BYTES]);
            Ok(queue.submit(|commands| kernels.record_rounds(commands, pace.rounds), &results, <[u8]>::to_vec))
        })?;
        self.in_flight.push_back(Submission {
            bytes: Box::pin(receipt.collect()),
            ready,
            first_record: self.orders.first_record,
            pace: self.pace,
            time: self.clock.now(),
        });
        Ok(())
    }
}

/// Returns the bytes that have a batch's counts of the first shapes.
fn counts_of(batch: usize, shapes: usize) -> Range<u64> {
    let byte = |index: usize| (index * size_of::<u32>()) as u64;
    byte(batch * MAX_SHAPES)..byte(batch * MAX_SHAPES + shapes)
}
