//! The structs that the kernels read, laid out as in WGSL.

use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct JobRecord {
    pub around: [[u32; 3]; 3],
    pub first_row: i32,
    pub end_row: i32,
    pub rim: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct StepParams {
    pub seam: [i32; 2],
    pub first_cell: [i32; 2],
    pub end_cell: [i32; 2],
    pub first_job: u32,
    pub end_job: u32,
    pub rows_per_thread: u32,
    pub laps: i32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PartRecord {
    pub place: u32,
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
    pub corner: i32,
    pub sheet_width: i32,
    pub parity: i32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct EditParams {
    pub seed: [u32; 2],
    pub chance: u32,
    pub ink: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct EditItem {
    pub place: u32,
    pub x: i32,
    pub y: i32,
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SurveyParams {
    pub size: [i32; 2],
    pub level: u32,
    pub padding: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SurveyItem {
    pub place: u32,
    pub sample_x: i32,
    pub sample_y: i32,
    pub phase_x: i32,
    pub phase_y: i32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DigestItem {
    pub x: i64,
    pub y: i64,
    pub offset: i32,
    pub place: u32,
    pub east_place: u32,
    pub padding: u32,
}
