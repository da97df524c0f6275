//! Puts together the source of the kernels that step, for each family of rules.

use lifescope_core::grid::Edges;
use lifescope_core::rule::{Basis, Counts, Inputs, Lookup, LookupMethod, Sums};
use lifescope_shaders::Wgsl;

use super::Variant;
use super::circuits::{Circuits, PIPELINE_STATES};
use super::kernel_rule::{KernelRule, Lists, Method, Span};
use crate::tiled::Lattice;

/// A thread searches a table's masks for 32 cells in turn, and Mesa's software adapters allow it 65,535 turns in all.
const MAX_TURNS_PER_CELL: usize = 2000;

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

    pub fn source(self, variant: Variant, rule: &KernelRule) -> Wgsl {
        match &rule.method {
            Method::Circuits(circuits) => self.with_circuits(variant, rule, circuits),
            Method::Table(table) => self.with_table(variant, &table.lookup),
            Method::SquareSums { range, sums } => self.with_square_sums(variant, *range, sums),
            Method::RunningSums(sums, lists) => self.with_running_sums(sums, lists),
        }
    }

    /// Begins a kernel whose threads walk down strips.
    fn over_strips(self, variant: Variant, source: Wgsl) -> Wgsl {
        source
            .set("WORKGROUP_SIZE", variant.workgroup_size)
            .set("WALLS", self.walls)
            .set("IRREGULAR", self.irregular)
            .set("SEAM_ROTATION", self.seam_rotation)
            .set("PAIRS_STAY_TOGETHER", self.pairs_stay_together)
    }

    fn with_circuits(self, variant: Variant, rule: &KernelRule, circuits: &Circuits) -> Wgsl {
        let has_many_states = rule.states > PIPELINE_STATES;
        let loading = if variant.loads_ahead_with(rule.planes) { "step/load_ahead" } else { "step/load_in_turn" };
        let states = if has_many_states { "step/many_states" } else { "step/few_states" };
        let fates = if circuits.program().inputs == Inputs::Cells { "step/nine_cells" } else { "step/line_sums" };
        let sums = if variant.basis == Basis::ThreeInput { "step/separate_sums" } else { "step/shared_sums" };
        let mut source = self.over_strips(variant, circuits.load("step/step", &[loading, states, fates, sums]));
        if has_many_states {
            source = source.set("STATES", format!("{}u", rule.states));
        }
        source
            .set("DEPTH", self.depth)
            .set("UNROLL_WARM_UP", variant.unrolls_warm_up)
            .set("STARTS_ODD", self.starts_odd)
            .unroll("STAGE", self.depth as usize)
    }

    fn with_table(self, variant: Variant, lookup: &Lookup) -> Wgsl {
        let inputs = lookup.inputs().iter();
        let source = match lookup.method() {
            LookupMethod::Tree(tree) => self
                .over_strips(variant, Wgsl::load("table/table", &["table/tree"]))
                .set("ROOT", format!("{}u", tree.root))
                .unroll_over("INPUT", inputs.map(|(dx, dy)| format!("vec2i({dx}, {dy})"))),
            LookupMethod::Masks(masks) => {
                let groups = masks.words_per_mask() / 4;
                let groups_per_turn = if variant.software { groups.div_ceil(MAX_TURNS_PER_CELL) } else { 1 };
                self.over_strips(variant, Wgsl::load("table/table", &["table/masks"]))
                    .set("INPUTS", format!("{}u", inputs.len()))
                    .set("STATES", format!("{}u", lookup.states()))
                    .set("GROUPS", format!("{groups}u"))
                    .set("GROUPS_PER_TURN", format!("{groups_per_turn}u"))
                    .unroll_over("GROUP_IN_TURN", (0..groups_per_turn).map(|group| format!("{group}u")))
                    .unroll_over(
                        "INPUT",
                        inputs.enumerate().map(|(number, (dx, dy))| format!("vec3i({dx}, {dy}, {number})")),
                    )
            }
        };
        let quiet = lookup.quiet_states().iter().map(|block| format!("vec2u({}u, {}u)", block.first, block.free_bits));
        source
            .set("HAS_CORNERS", lookup.has_corners())
            .set("HAS_BIRTHS", lookup.has_births())
            .unroll_over("QUIET", quiet)
    }

    fn with_square_sums(self, variant: Variant, range: u32, sums: &Sums) -> Wgsl {
        let side_bits = (2 * range + 1).ilog2() as usize + 1;
        let fate = sums.fate(self.starts_odd.into());
        let borders = |counts: &Counts| sums.borders(counts).into_iter().map(|border| format!("{border}u"));
        self.over_strips(variant, Wgsl::load("range/square_sums", &[]))
            .set("STATES", format!("{}u", sums.states))
            .set("RANGE", range)
            .set("SIDE_BITS", format!("{side_bits}u"))
            .set("SUM_BITS", format!("{}u", sums.bits()))
            .unroll("DIGIT", side_bits)
            .unroll("DOUBLING", side_bits - 1)
            .unroll("PLACE", sums.bits() as usize)
            .unroll_over("BIRTH_BORDER", borders(&fate.births))
            .unroll_over("SURVIVAL_BORDER", borders(&fate.survivals))
    }

    fn with_running_sums(self, sums: &Sums, lists: &Lists) -> Wgsl {
        let spelled = |[start, end]: Span| format!("vec2u({start}u, {end}u)");
        Wgsl::load("range/running_sums", &[])
            .set("STATES", format!("{}u", sums.states))
            .set("EVEN_TAPS", spelled(lists.taps[0]))
            .set("ODD_TAPS", spelled(lists.taps[1]))
            .set("BIRTHS", spelled(lists.births[usize::from(self.starts_odd)]))
            .set("SURVIVALS", spelled(lists.survivals[usize::from(self.starts_odd)]))
    }
}
