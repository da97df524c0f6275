//! Puts together the source of each kernel.

use super::Variant;
use super::circuits::KernelRule;
use crate::engine::Layer;
use crate::engine::tiled::{Lattice, Reading};
use crate::gpu::Wgsl;
use crate::grid::{Edges, Topology};
use crate::rule::{Basis, Effort, Inputs, Rule};

const TILES: &str = include_str!("../../../shaders/tiles.wgsl");
const TARGETS: &str = include_str!("../../../shaders/targets.wgsl");
const OTHERS: &str = include_str!("../../../shaders/others.wgsl");
const PLAIN: &str = include_str!("../../../shaders/plain.wgsl");
const JOBS: &str = include_str!("../../../shaders/jobs.wgsl");
const STEP: &str = include_str!("../../../shaders/step.wgsl");
const HALO: &str = include_str!("../../../shaders/halo.wgsl");
const LOAD_IN_TURN: &str = include_str!("../../../shaders/load_in_turn.wgsl");
const LOAD_AHEAD: &str = include_str!("../../../shaders/load_ahead.wgsl");
const SHARED_SUMS: &str = include_str!("../../../shaders/shared_sums.wgsl");
const SEPARATE_SUMS: &str = include_str!("../../../shaders/separate_sums.wgsl");
const FEW_STATES: &str = include_str!("../../../shaders/few_states.wgsl");
const MANY_STATES: &str = include_str!("../../../shaders/many_states.wgsl");
const LINE_SUMS: &str = include_str!("../../../shaders/line_sums.wgsl");
const NINE_CELLS: &str = include_str!("../../../shaders/nine_cells.wgsl");
const COMPARE: &str = include_str!("../../../shaders/compare.wgsl");
const POPULATION: &str = include_str!("../../../shaders/population.wgsl");
const EDIT: &str = include_str!("../../../shaders/edit.wgsl");
const SURVEY: &str = include_str!("../../../shaders/survey.wgsl");
const DIGEST: &str = include_str!("../../../shaders/digest.wgsl");

/// What distinguishes one step kernel from another for the same rule and variant. Each field is a
/// constant of `step.wgsl` or `halo.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct StepKind {
    pub depth: u32,
    pub starts_odd: bool,
    pub walls: bool,
    pub irregular: bool,
    pub seam_rotation: i64,
    pub pairs_stay_together: bool,
}

impl StepKind {
    /// For a pass of `depth` from an even generation. `at_rim` is whether any job lies on an edge.
    pub fn new(variant: Variant, lattice: &Lattice, depth: u32, at_rim: bool) -> Self {
        let extent = lattice.extent;
        let seam = lattice.seam().x;
        let wraps = lattice.edges == Edges::Wrap;
        // The loop may read three rows past the halo, and two more if it loads ahead.
        let is_tiny = extent.width().min(extent.height()) < i64::from(variant.depth) + 6;
        let irregular = is_tiny || (wraps && seam < 0);
        let all_even = [extent.top, extent.bottom, depth.into()].iter().all(|value| value % 2 == 0);
        Self {
            depth,
            starts_odd: false,
            walls: lattice.edges == Edges::Dead || (!wraps && at_rim),
            irregular,
            seam_rotation: if wraps { seam & 3 } else { 0 },
            // A software adapter would gain less than it takes to compile one more kernel.
            pairs_stay_together: all_even && !irregular && !variant.software,
        }
    }

    fn source(self, variant: Variant, rule: &KernelRule) -> Wgsl {
        let loading = if variant.loads_ahead_with(rule.planes) { LOAD_AHEAD } else { LOAD_IN_TURN };
        let states = if rule.has_many_states() { MANY_STATES } else { FEW_STATES };
        let fates = match (rule.program().inputs, variant.basis) {
            (Inputs::Cells, _) => NINE_CELLS.to_owned(),
            (Inputs::LineSums, Basis::ThreeInput) => [LINE_SUMS, SEPARATE_SUMS].join("\n"),
            (Inputs::LineSums, _) => [LINE_SUMS, SHARED_SUMS].join("\n"),
        };
        let mut source = Wgsl::new(&[TILES, TARGETS, JOBS, STEP, HALO, loading, states, &fates, &rule.functions()]);
        if rule.has_many_states() {
            source = source.set("STATES", format!("{}u", rule.states));
        }
        source
            .set("DEPTH", self.depth)
            .set("WORKGROUP_SIZE", variant.workgroup_size)
            .set("UNROLL_WARM_UP", variant.unrolls_warm_up)
            .set("STARTS_ODD", self.starts_odd)
            .set("WALLS", self.walls)
            .set("IRREGULAR", self.irregular)
            .set("SEAM_ROTATION", self.seam_rotation)
            .set("PAIRS_STAY_TOGETHER", self.pairs_stay_together)
            .unroll("STAGE", self.depth as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Step(StepKind),
    Compare,
    Population,
    Fill,
    Paint,
    Copy,
    Read(Reading),
    Census,
    Sample(Layer),
    Digest,
}

impl Kernel {
    pub fn entry_point(self) -> &'static str {
        match self {
            Self::Step(_) => "step",
            Self::Compare => "compare",
            Self::Population => "population",
            Self::Fill => "fill",
            Self::Paint => "paint",
            Self::Copy => "copy",
            Self::Read(_) => "read_out",
            Self::Census => "census",
            Self::Sample(_) => "sample",
            Self::Digest => "digest",
        }
    }

    pub fn writes_cells(self) -> bool {
        matches!(self, Self::Step(_) | Self::Fill | Self::Paint | Self::Copy)
    }

    pub fn source(self, variant: Variant, pieces: usize, rule: &KernelRule) -> String {
        let planes = if matches!(self, Self::Read(Reading::Plane(_))) { 1 } else { rule.planes };
        let source = match self {
            Self::Step(kind) => kind.source(variant, rule),
            Self::Compare => Wgsl::new(&[TILES, OTHERS, JOBS, COMPARE]),
            Self::Population => Wgsl::new(&[TILES, OTHERS, JOBS, POPULATION]),
            Self::Fill | Self::Paint | Self::Copy => Wgsl::new(&[TILES, TARGETS, PLAIN, EDIT]),
            Self::Census | Self::Read(Reading::Plane(_)) => Wgsl::new(&[TILES, OTHERS, PLAIN, SURVEY]),
            Self::Read(Reading::Layer(layer)) | Self::Sample(layer) => {
                Wgsl::new(&[TILES, OTHERS, PLAIN, SURVEY]).set("ACTIVITY", layer == Layer::Activity)
            }
            Self::Digest => Wgsl::new(&[TILES, OTHERS, PLAIN, DIGEST]),
        };
        source
            .set("HALO_BITS", format!("{}u", variant.halo_bits()))
            .set("PIECES", format!("{pieces}u"))
            .set("PLANES", format!("{planes}u"))
            .unroll("PLANE", planes)
            .unroll("PIECE", pieces)
            .finish()
    }
}

/// The complete step kernel that a card gets for the open plane, or a torus whose sides are multiples of 4.
pub(crate) fn step_shader(variant: Variant, rule: &Rule) -> String {
    let rule = KernelRule::new(rule, variant.basis, Effort::Thorough);
    let lattice = Lattice::new(Topology::OPEN, variant.tile_width());
    let kind = StepKind::new(variant, &lattice, variant.depth_for(rule.program()), false);
    Kernel::Step(kind).source(variant, 1, &rule)
}
