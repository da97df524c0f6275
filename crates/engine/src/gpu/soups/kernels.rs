//! Makes the buffers of a search, compiles its kernels, and records their rounds.

use lifescope_core::error::{Error, Result};
use lifescope_core::rule::Inputs;
use lifescope_graphics::gpu::{Gpu, Owned};
use lifescope_shaders::Wgsl;
use wgpu::{BindGroup, Buffer, BufferUsages, ComputePass, ComputePipeline};

use super::layout::{
    BATCHES, KnownShape, MAX_SHAPES, Orders, PASS, PLACE_BYTES, Record, SIDE, Status, TILE_BYTES, WORKGROUP_SIZE,
};
use super::{SoupSearch, shapes};
use crate::gpu::Variant;
use crate::gpu::circuits::Circuits;

/// Two rounds are the 120 generations that the review compares populations over.
const PASSES_IN_A_ROUND: usize = 15;

/// The outbox has this many parts: one is written, one waits for its status, and one is read.
pub(super) const OUTBOXES: u32 = 3;

/// How much a search has room for on the card.
#[derive(Clone, Copy, Debug)]
pub struct SoupCapacity {
    /// So many soups run at once. This is a multiple of 256.
    pub places: u32,
    pub tiles: u32,
    /// So many tiles and spaceships can be handed back in a submission. It is enough for the largest soup.
    pub records: u32,
}

impl SoupCapacity {
    const FEWEST_PLACES: u32 = 4 * WORKGROUP_SIZE;

    /// Returns what fills the adapter with `soups`, as far as that fits its limits and so many bytes.
    pub fn fitting(gpu: &Gpu, variant: Variant, soups: u64, room: u64) -> Self {
        let limits = gpu.device.limits();
        let largest_buffer = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        // A soup has about seven tiles awake.
        let wanted = if variant.software { Self::FEWEST_PLACES } else { variant.threads / 2 };
        let mut capacity = Self::for_places(soups.min(wanted.into()).next_power_of_two().min(1 << 16) as u32);
        while capacity.bytes() > room || u64::from(capacity.tiles) * TILE_BYTES > largest_buffer {
            let Some(half) = capacity.halved() else { break };
            capacity = half;
        }
        capacity
    }

    /// Life's soups have about 20 tiles on average, and new ones start only while half of the tiles are free.
    fn for_places(places: u32) -> Self {
        let places = places.max(Self::FEWEST_PLACES);
        Self { places, tiles: 48 * places, records: (2 * places).max(8192) }
    }

    fn halved(self) -> Option<Self> {
        (self.places > Self::FEWEST_PLACES).then(|| Self::for_places(self.places / 2))
    }

    pub(super) fn bytes(self) -> u64 {
        let outbox = u64::from(OUTBOXES * self.records) * size_of::<Record>() as u64;
        u64::from(self.places) * PLACE_BYTES + u64::from(self.tiles) * TILE_BYTES + outbox
    }
}

pub(super) struct Buffers {
    pub capacity: SoupCapacity,
    pub orders: Buffer,
    pub known_shapes: Buffer,
    pub status: Buffer,
    lists: Buffer,
    places: Owned<Buffer>,
    tiles: Owned<Buffer>,
    pub counts: Buffer,
    pub outbox: Buffer,
}

impl Buffers {
    /// Takes less than the `capacity` if the adapter has no memory for that.
    pub async fn allocate(gpu: &Gpu, mut capacity: SoupCapacity, stencil: &[u32]) -> Result<Self> {
        let buffers = loop {
            if let Some(buffers) = gpu.try_allocate(|| Self::zeroed(gpu, capacity, stencil.len())).await {
                break buffers;
            }
            let no_memory = || Error::Gpu(format!("{} has no memory for a search", gpu.info.name));
            capacity = capacity.halved().ok_or_else(no_memory)?;
        };
        // Slot 0 is never free.
        let free_slots = Vec::from_iter(1..capacity.tiles);
        let status = Status { free_count: free_slots.len() as u32, ..Status::default() };
        let after_the_jobs = u64::from(capacity.tiles) * size_of::<u32>() as u64;
        gpu.queue.write_buffer(&buffers.lists, after_the_jobs, bytemuck::cast_slice(&free_slots));
        gpu.queue.write_buffer(&buffers.status, 0, bytemuck::bytes_of(&status));
        gpu.queue.write_buffer(&buffers.orders, size_of::<Orders>() as u64, bytemuck::cast_slice(stencil));
        Ok(buffers)
    }

    fn zeroed(gpu: &Gpu, capacity: SoupCapacity, stencil_length: usize) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let [places, tiles, records] = [capacity.places, capacity.tiles, capacity.records].map(|count| count as usize);
        Self {
            capacity,
            orders: gpu.zeroed::<u8>(size_of::<Orders>() + stencil_length * size_of::<u32>(), usage),
            known_shapes: gpu.zeroed::<KnownShape>(shapes::ENTRIES, usage),
            status: gpu.zeroed::<Status>(1, usage),
            lists: gpu.zeroed::<u32>(2 * tiles + 2 * places, usage),
            places: Owned(gpu.zeroed::<u8>(places * PLACE_BYTES as usize, usage)),
            tiles: Owned(gpu.zeroed::<u8>(tiles * TILE_BYTES as usize, usage)),
            counts: gpu.zeroed::<u32>(BATCHES * MAX_SHAPES, usage),
            outbox: gpu.zeroed::<Record>(OUTBOXES as usize * records, usage),
        }
    }

    fn in_binding_order(&self) -> [&Buffer; 8] {
        let Self { orders, known_shapes, status, lists, places, tiles, counts, outbox, .. } = self;
        [orders, known_shapes, status, lists, places, tiles, counts, outbox]
    }
}

/// A kernel, and the workgroups that it is dispatched with.
type Dispatch = (ComputePipeline, u32);

pub(super) struct Kernels {
    arguments: BindGroup,
    pass: [Dispatch; 2],
    end_of_round: [Dispatch; 4],
}

impl Kernels {
    pub fn compile(gpu: &Gpu, variant: Variant, search: &SoupSearch, buffers: &Buffers) -> Self {
        const READ_ONLY_BINDINGS: u32 = 2;
        let entry = |binding: u32| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: binding < READ_ONLY_BINDINGS },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let bindings = buffers.in_binding_order().map(Buffer::as_entire_binding);
        let entries = Vec::from_iter((0..bindings.len() as u32).map(entry));
        let group =
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&group)],
            ..Default::default()
        });
        let source = shader(variant, search, buffers.capacity);
        let kernel =
            |name: &'static str, workgroups: u32| (gpu.pipeline(source.clone(), name, Some(&layout)), workgroups);
        let places = buffers.capacity.places;
        let each_place = places / WORKGROUP_SIZE;
        // A thread takes several jobs if it must. To a software adapter, an idle thread costs as much as a busy one.
        let each_job = if variant.software { each_place } else { 8 * each_place };
        Self {
            arguments: gpu.bind(&group, bindings),
            pass: [kernel("plan_pass", each_place), kernel("step_tiles", each_job)],
            end_of_round: [
                kernel("spot_ships", each_job),
                kernel("review", each_place),
                // Less than a tenth of Life's soups end in a round.
                kernel("take_census", places / 4),
                kernel("start_soups", each_place / 4),
            ],
        }
    }

    pub fn record_rounds(&self, commands: &mut ComputePass, rounds: u32) {
        commands.set_bind_group(0, &self.arguments, &[]);
        for _ in 0..rounds {
            for (kernel, workgroups) in
                std::iter::repeat_n(&self.pass, PASSES_IN_A_ROUND).flatten().chain(&self.end_of_round)
            {
                commands.set_pipeline(kernel);
                commands.dispatch_workgroups(*workgroups, 1, 1);
            }
        }
    }
}

/// Returns the WGSL with which a card runs a long search.
pub fn search_shader(variant: Variant, search: &SoupSearch) -> String {
    shader(variant, search, SoupCapacity::for_places(variant.threads / 2))
}

fn shader(variant: Variant, search: &SoupSearch, capacity: SoupCapacity) -> String {
    let circuits = Circuits::new(search.rule.into(), variant.basis, search.effort);
    let fates = if circuits.program().inputs == Inputs::Cells { "search/soup_cells" } else { "search/soup_sums" };
    let numbers = |count: usize| (0..count).map(|number| format!("{number}u"));
    Wgsl::load("search/soups", &[fates])
        .with(&circuits.fate())
        .set("PLACES", format!("{}u", capacity.places))
        .set("TILES", format!("{}u", capacity.tiles))
        .set("RECORDS", format!("{}u", capacity.records))
        .set("LINKS_CORNERS", search.links_corners)
        .unroll_over("BAND", numbers(SIDE / PASS + 2))
        .unroll_over("PART", numbers(SIDE / PASS))
        .unroll_over("AGE", numbers(PASS))
        .finish()
}
