//! Puts together the source of each kernel.

use lifescope_core::grid::Topology;
use lifescope_core::rule::{Direction, Effort, Rule};
use lifescope_shaders::Wgsl;

use super::Variant;
use super::kernel_rule::{KernelRule, Method};
use super::step_shaders::StepKind;
use crate::Layer;
use crate::tiled::{Lattice, Reading};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kernel {
    Step(StepKind),
    /// These three take the place of a step kernel under a rule that needs running sums.
    Gather,
    RunAlong(Direction),
    Decide {
        is_odd: bool,
    },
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
            Self::Gather => "gather",
            Self::RunAlong(_) => "run_along",
            Self::Decide { .. } => "decide",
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

    /// Lists the kernels of a pass, in order.
    pub fn of_a_pass(rule: &KernelRule, kind: StepKind) -> Vec<Self> {
        let Method::RunningSums(sums, _) = &rule.method else { return vec![Self::Step(kind)] };
        let mut kernels = vec![Self::Gather];
        kernels.extend(sums.directions.iter().copied().map(Self::RunAlong));
        kernels.push(Self::Decide { is_odd: kind.starts_odd });
        kernels
    }

    pub fn writes_cells(self) -> bool {
        matches!(self, Self::Step(_) | Self::Decide { .. } | Self::Fill | Self::Paint | Self::Copy)
    }

    pub fn source(self, variant: Variant, pieces: usize, rule: &KernelRule) -> String {
        let planes = if matches!(self, Self::Read(Reading::Plane(_))) { 1 } else { rule.planes };
        let laid_out = |source: Wgsl| {
            source
                .set("HALO_BITS", format!("{}u", variant.halo_bits()))
                .set("PIECES", format!("{pieces}u"))
                .set("PLANES", format!("{planes}u"))
                .unroll("PIECE", pieces)
        };
        let source = match self {
            Self::Step(kind) => kind.source(variant, rule),
            Self::Gather => StepKind::default().source(variant, rule),
            Self::RunAlong(Direction { dx, dy }) => {
                StepKind::default().source(variant, rule).set("DIRECTION", format!("vec2i({dx}, {dy})"))
            }
            Self::Decide { is_odd } => StepKind { starts_odd: is_odd, ..StepKind::default() }.source(variant, rule),
            Self::Compare => Wgsl::load("query/compare", &[]),
            Self::Population => Wgsl::load("query/population", &[]),
            // An edit goes over one plane at a time, so it has no planes to unroll.
            Self::Fill | Self::Paint | Self::Copy => return laid_out(Wgsl::load("edit/edit", &[])).finish(),
            Self::Census | Self::Read(Reading::Plane(_)) => Wgsl::load("query/survey", &[]),
            Self::Read(Reading::Layer(layer)) | Self::Sample(layer) => {
                Wgsl::load("query/survey", &[]).set("ACTIVITY", layer == Layer::Activity)
            }
            Self::Digest => Wgsl::load("query/digest", &[]),
        };
        laid_out(source).unroll("PLANE", planes).finish()
    }
}

/// The complete step kernel that a card gets for the open plane, or a torus whose sides are multiples of 4.
pub fn step_shader(variant: Variant, rule: &Rule) -> String {
    let rule = KernelRule::new(rule, variant.basis, Effort::Thorough);
    let variant = rule.with_room(variant);
    let lattice = Lattice::new(Topology::OPEN, variant.tile_width());
    let kind = StepKind::new(variant, &lattice, rule.stride(variant), false);
    Kernel::Step(kind).source(variant, 1, &rule)
}
