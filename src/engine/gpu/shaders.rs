//! Puts together the source of each kernel, and mirrors the structs that they read.

use std::fmt::Write;

use bytemuck::{Pod, Zeroable};

use super::Variant;
use crate::engine::Layer;
use crate::gpu::Wgsl;
use crate::rule::{AND, AND_NOT, AND_OR, Circuit, OR, OR3, Rule, XOR};

const TILES: &str = include_str!("../../../shaders/tiles.wgsl");
const TARGETS: &str = include_str!("../../../shaders/targets.wgsl");
const OTHERS: &str = include_str!("../../../shaders/others.wgsl");
const JOBS: &str = include_str!("../../../shaders/jobs.wgsl");
const STEP: &str = include_str!("../../../shaders/step.wgsl");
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StepKind {
    pub depth: u32,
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
    Read(Layer),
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

    pub fn source(self, variant: Variant, pieces: usize, circuit: &Circuit) -> String {
        let source = match self {
            Self::Step(kind) => Wgsl::new(&[TILES, TARGETS, JOBS, STEP, &fate(circuit)])
                .set("DEPTH", kind.depth)
                .set("WORKGROUP_SIZE", variant.workgroup_size())
                .set("SKIP_WARM_UP", !variant.software)
                .set("WALLS", kind.walls)
                .set("IRREGULAR", kind.irregular)
                .set("SEAM_ROTATION", kind.seam_rotation)
                .unroll("STAGE", kind.depth as usize),
            Self::Compare => Wgsl::new(&[TILES, OTHERS, JOBS, COMPARE]),
            Self::Fill | Self::Paint | Self::Copy => Wgsl::new(&[TILES, TARGETS, EDIT]),
            Self::Census => Wgsl::new(&[TILES, OTHERS, SURVEY]),
            Self::Read(layer) | Self::Sample(layer) => {
                Wgsl::new(&[TILES, OTHERS, SURVEY]).set("ACTIVITY", layer == Layer::Activity)
            }
        };
        let source = source.set("HALO_BITS", format!("{}u", variant.halo_bits())).set("PIECES", format!("{pieces}u"));
        source.unroll("PIECE", pieces).finish()
    }
}

/// The complete step kernel that a discrete card gets for a torus or the open plane.
pub(crate) fn discrete_shader(rule: &Rule) -> String {
    let variant = Variant::DISCRETE;
    let kernel = Kernel::Step(StepKind { depth: variant.depth, walls: false, irregular: false, seam_rotation: 0 });
    kernel.source(variant, 1, &Circuit::compile(rule, variant.basis))
}

/// The circuit as a WGSL function.
fn fate(circuit: &Circuit) -> String {
    const INPUTS: [&str; 7] = ["a_low", "a_high", "b_low", "b_high", "outer_low", "outer_high", "centre"];
    let mut code = format!("fn fate({}: Row) -> Row {{\n", INPUTS.join(": Row, "));
    let mut gates = 0;
    let output = circuit.apply(INPUTS.map(String::from), |table, inputs| {
        gates += 1;
        _ = writeln!(code, "    let gate_{gates} = {};", expression(table, &inputs));
        format!("gate_{gates}")
    });
    format!("{code}    return {output};\n}}\n")
}

/// A gate in WGSL's operators. Cards that have every three-input gate fuse it into one again.
fn expression(table: u8, [a, b, c]: &[String; 3]) -> String {
    let of_two = |table: u8| {
        let forms = [
            (0, "Row()".to_owned()),
            (0xf0, a.clone()),
            (0xcc, b.clone()),
            (AND, format!("({a} & {b})")),
            (OR, format!("({a} | {b})")),
            (XOR, format!("({a} ^ {b})")),
            (AND_NOT, format!("({a} & ~{b})")),
            (0x0c, format!("({b} & ~{a})")),
        ];
        let (inverted, table) = if table & 1 == 1 { ("~", !table) } else { ("", table) };
        let (_, form) = forms.into_iter().find(|&(known, _)| known == table).expect("these are all even tables");
        format!("{inverted}{form}")
    };
    // The gate with c dead, and what c being alive changes.
    let (base, change) = (3 * (table & 0x55), 3 * ((table ^ table >> 1) & 0x55));
    match change {
        _ if table == AND_OR => format!("({a} & {b}) | {c}"),
        _ if table == OR3 => format!("{a} | {b} | {c}"),
        0 => of_two(base),
        0xff => format!("{} ^ {c}", of_two(base)),
        _ => format!("{} ^ ({} & {c})", of_two(base), of_two(change)),
    }
}
