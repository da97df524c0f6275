//! Puts together the source of each kernel, and mirrors the structs that they read.

use bytemuck::{Pod, Zeroable};

use super::{Variant, circuits};
use crate::engine::Layer;
use crate::engine::tiled::Reading;
use crate::gpu::Wgsl;
use crate::rule::{Inputs, Program, Rule};

const TILES: &str = include_str!("../../../shaders/tiles.wgsl");
const TARGETS: &str = include_str!("../../../shaders/targets.wgsl");
const OTHERS: &str = include_str!("../../../shaders/others.wgsl");
const JOBS: &str = include_str!("../../../shaders/jobs.wgsl");
const STEP: &str = include_str!("../../../shaders/step.wgsl");
const LINE_SUMS: &str = include_str!("../../../shaders/line_sums.wgsl");
const NINE_CELLS: &str = include_str!("../../../shaders/nine_cells.wgsl");
const COMPARE: &str = include_str!("../../../shaders/compare.wgsl");
const EDIT: &str = include_str!("../../../shaders/edit.wgsl");
const SURVEY: &str = include_str!("../../../shaders/survey.wgsl");

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct JobRecord {
    pub around: [[u32; 3]; 3],
    pub first_row: i32,
    pub end_row: i32,
    pub rim: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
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

/// What distinguishes one step kernel from another for the same rule and variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct StepKind {
    pub depth: u32,
    pub starts_odd: bool,
    pub walls: bool,
    pub irregular: bool,
    pub seam_rotation: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Step(StepKind),
    Compare,
    Fill,
    Paint,
    Copy,
    Read(Reading),
    Census,
    Sample(Layer),
}

impl Kernel {
    pub fn entry_point(self) -> &'static str {
        match self {
            Self::Step(_) => "step",
            Self::Compare => "compare",
            Self::Fill => "fill",
            Self::Paint => "paint",
            Self::Copy => "copy",
            Self::Read(_) => "read_out",
            Self::Census => "census",
            Self::Sample(_) => "sample",
        }
    }

    pub fn writes_cells(self) -> bool {
        matches!(self, Self::Step(_) | Self::Fill | Self::Paint | Self::Copy)
    }

    pub fn source(self, variant: Variant, pieces: usize, program: &Program) -> String {
        let fates = if program.inputs == Inputs::Cells { NINE_CELLS } else { LINE_SUMS };
        let planes = if matches!(self, Self::Read(Reading::Plane(_))) { 1 } else { program.planes };
        let source = match self {
            Self::Step(kind) => Wgsl::new(&[TILES, TARGETS, JOBS, STEP, fates, &circuits::functions(program)])
                .set("DEPTH", kind.depth)
                .set("WORKGROUP_SIZE", variant.workgroup_size())
                .set("SKIP_WARM_UP", !variant.software)
                .set("STARTS_ODD", kind.starts_odd)
                .set("WALLS", kind.walls)
                .set("IRREGULAR", kind.irregular)
                .set("SEAM_ROTATION", kind.seam_rotation)
                .unroll("STAGE", kind.depth as usize),
            Self::Compare => Wgsl::new(&[TILES, OTHERS, JOBS, COMPARE]),
            Self::Fill | Self::Paint | Self::Copy => Wgsl::new(&[TILES, TARGETS, EDIT]),
            Self::Census | Self::Read(Reading::Plane(_)) => Wgsl::new(&[TILES, OTHERS, SURVEY]),
            Self::Read(Reading::Layer(layer)) | Self::Sample(layer) => {
                Wgsl::new(&[TILES, OTHERS, SURVEY]).set("ACTIVITY", layer == Layer::Activity)
            }
        };
        let source = source.set("HALO_BITS", format!("{}u", variant.halo_bits())).set("PIECES", format!("{pieces}u"));
        source.set("PLANES", format!("{planes}u")).unroll("PLANE", planes).unroll("PIECE", pieces).finish()
    }
}

/// The complete step kernel that a discrete card gets for a torus or the open plane.
pub(crate) fn discrete_shader(rule: &Rule) -> String {
    let variant = Variant::DISCRETE;
    let program = Program::compile(rule, variant.basis);
    Kernel::Step(StepKind { depth: variant.depth_for(&program), ..StepKind::default() }).source(variant, 1, &program)
}
