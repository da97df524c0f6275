//! The constants and the structs of `shaders/search/state.wgsl`, which explains them.

use bytemuck::{Pod, Zeroable};

pub(super) const WORKGROUP_SIZE: u32 = 64;
pub(super) const BATCHES: usize = 16;
pub(super) const MAX_SHAPES: usize = 16384;
pub(super) const SIDE: usize = 24;
pub(super) const PASS: usize = 4;
pub(super) const DIRECTORY_SIDE: i64 = 32;

pub(super) const PLACE_BYTES: u64 = 7104;
pub(super) const TILE_BYTES: u64 = 2 * size_of::<[u32; SIDE]>() as u64;

pub(super) type Shape = [u32; 8];

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Batch {
    pub first_ticket: u32,
    pub soups: u32,
    pub hash_state: [u32; 8],
    pub blocks: u32,
    pub last_digit: u32,
    pub message: [u32; 32],
}

/// The stencil follows this.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Orders {
    pub soup_area: [i32; 4],
    pub job_budget: u32,
    pub end_ticket: u32,
    pub notable_lifespan: u32,
    pub first_record: u32,
    pub batches: [Batch; BATCHES],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Status {
    pub jobs_listed: u32,
    pub first_job: u32,
    pub next_first_job: u32,
    pub threads_stepping: u32,
    pub records_wanted: u32,
    pub records_written: u32,
    pub next_ticket: u32,
    pub free_count: u32,
    pub ended_count: u32,
    pub vacant_count: u32,
    pub has_cut_a_loop: u32,
    pub finished: [u32; BATCHES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct KnownShape {
    pub shape: Shape,
    pub number: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    pub batch: u32,
    pub soup: u32,
    pub generation: u32,
    pub left: i32,
    pub top: i32,
    pub lines: [u32; SIDE],
}
