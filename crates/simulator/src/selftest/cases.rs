//! The list of cases. Each that needs a new step kernel costs about half a second on a card.

use lifescope_core::grid::Topology;
use lifescope_core::platform::clock::Clock;
use lifescope_core::rule::Rule;
use lifescope_engine::Backend;
use lifescope_engine::gpu::{Variant, Vendor};
use lifescope_formats::split_off_grid;

use super::comparison::{Checked, SideBySide};
use super::exercises::{
    batches, edits, every_state, few_steps, pictures, populations, sleeping, soups, uneven_steps, whole_passes,
};

/// The reference is too slow for a larger grid, so the CPU engine alone checks those.
const MAX_REFERENCE_CELLS: u128 = 1 << 19;

const RANDOM_MAP: &str = "MAPI7Hb93kLz0aWp1xRt5UvwEq7Hb93kLz0aWp1xRt5UvwZm4Yc8Nd2Fg6Js0Kl3Po7Qr1Tu5Vx9Ay2Bz4Ce6Dh8g";

type Exercise = fn(&mut SideBySide) -> Checked;

/// What is done, under which rule and on which grid, with the kernel that the adapter normally gets.
const ON_THE_USUAL_KERNEL: &[(&str, Exercise, &str)] = &[
    ("the open plane", uneven_steps, "B3/S23"),
    ("a torus", uneven_steps, "B3/S23:T228,520"),
    ("dead edges", whole_passes, "B3/S23:P230,520"),
    ("dead edges with odd sides", uneven_steps, "B3/S23:P113,515"),
    ("a seam off by one", whole_passes, "B3/S23:T225,513"),
    ("a seam off by two", whole_passes, "B3/S23:T226,30"),
    ("a seam off by three", whole_passes, "B3/S23:T111,511"),
    ("one cell", whole_passes, "B1357/S02468:T1,1"),
    ("one column", whole_passes, "B1357/S02468:T1,600"),
    ("one row", whole_passes, "B1357/S02468:T600,1"),
    ("a torus within the halo", whole_passes, "B1357/S02468:T5,3"),
    ("a wide strip", whole_passes, "B3/S23:T100000,20"),
    ("a tall strip", whole_passes, "B3/S23:T20,100000"),
    ("a large torus", whole_passes, "B3/S23:T8192,8192"),
    ("a Life-like rule", whole_passes, "B3678/S34678:T228,40"),
    ("a flashing background", uneven_steps, "B013/S25:T228,40"),
    ("a live background", whole_passes, "B0123478/S01234678:P130,40"),
    ("a hexagonal rule", whole_passes, "B2/S34H:T228,40"),
    ("a von Neumann rule", whole_passes, "B2/S013V"),
    ("an isotropic rule", whole_passes, "B3/S2-i34q:T228,40"),
    ("a Wolfram rule", whole_passes, "W30"),
    ("3 states", whole_passes, "/2/3"),
    ("4 states", uneven_steps, "345/2/4:P130,40"),
    ("8 states", whole_passes, "345/2/8:T228,40"),
    ("9 states", whole_passes, "345/2/9:P130,40"),
    ("21 states", uneven_steps, "2/13/21:T227,41"),
    ("256 states", uneven_steps, "3456/2/256:T228,40"),
    ("a table with corners", every_state, "WireWorld:T227,41"),
    ("a table without corners", every_state, "Langtons-Ant"),
    ("a table with many states", every_state, "LifeSuper:P130,40"),
    ("a table without a tree", every_state, "Echo:T130,40"),
    ("a square range", few_steps, "R5,C0,M1,S34..58,B34..45,NM"),
    ("the widest square in a halo", few_steps, "R16,C5,S350-450,B380-420:T201,40"),
    ("a flashing range", few_steps, "R2,C2,S3-9,B0-6:P130,40"),
    ("a square beyond the halo", few_steps, "R17,C3,S400-500,B430-470:T130,40"),
    ("a diamond", few_steps, "R6,C0,M1,S25..40,B28..34,NN"),
    ("a circle", few_steps, "R7,C4,M0,S55..75,B60..70,NC:P130,40"),
    ("triangles", few_steps, "R2,C2,S9-15,B12-15,NL:T130,40"),
    ("a Klein bottle", few_steps, "B3/S23:K130*+1,40"),
    ("a cylinder", whole_passes, "B3/S23:T300,0"),
    ("sleeping", sleeping, "B3/S23"),
    ("sleeping on a torus", sleeping, "B3/S23:T4000,4000"),
    ("edits", edits, "B3/S23"),
    ("pictures", pictures, "B3/S23"),
    ("populations", populations, "B3/S23"),
    ("a batch", batches, "B3/S23:T64,64"),
    ("a batch", batches, "B3/S2-i34q:P33,7"),
    ("a batch", batches, "LifeHistory:T3,5"),
    ("History", every_state, "LifeHistory:T130,40"),
    ("the soups of a search", soups, "B3/S23"),
    ("the soups of a search", soups, "B3/S2-i34q"),
    ("the soups of a search", soups, "B0123478/S01234678"),
];

pub(super) struct Case {
    subject: String,
    exercise: Exercise,
    /// The rule, with its grid if it has one.
    rule: String,
    backend: Backend,
}

impl Case {
    pub fn name(&self) -> String {
        format!("{} ({})", self.subject, self.rule.replace(RANDOM_MAP, "MAP…"))
    }

    pub fn run(&self) -> Checked {
        let (name, topology) = split_off_grid(&self.rule)?;
        let rule = if name == "Echo" { Rule::from_file_text(include_str!("Echo.rule"))? } else { name.parse()? };
        let topology = topology.unwrap_or(Topology::OPEN);
        let mut witnesses = vec![Backend::cpu()];
        if topology.grid().is_none_or(|grid| grid.area() <= MAX_REFERENCE_CELLS) {
            witnesses.push(Backend::reference());
        }
        (self.exercise)(&mut SideBySide::new(&self.backend, &witnesses, topology, &rule)?)
    }
}

/// `usual` is the GPU engine as the user gets it.
pub(super) fn all(usual: &Backend) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |subject: &str, exercise: Exercise, rule: &str, backend: &Backend| {
        cases.push(Case { subject: subject.into(), exercise, rule: rule.into(), backend: backend.clone() });
    };
    for &(subject, exercise, rule) in ON_THE_USUAL_KERNEL {
        add(subject, exercise, rule, usual);
    }
    add("a random table", whole_passes, &format!("{RANDOM_MAP}:T228,40"), usual);

    let with = |variant: Variant| usual.clone().with_variant(variant);
    let nvidia = Variant::for_card(Vendor::Nvidia);
    let usual_variant = usual.device().map_or(nvidia, |gpu| Variant::default_for(&gpu.info));
    for (name, variant) in [
        ("NVIDIA's kernel", nvidia),
        ("AMD's kernel", Variant::for_card(Vendor::Amd)),
        ("the kernel of other cards", Variant::for_card(Vendor::Other)),
        ("the kernel of software adapters", Variant::SOFTWARE),
        ("the deep kernel", Variant { depth: 12, ..nvidia }),
        ("the short kernel", Variant { unrolls_warm_up: false, ..nvidia }),
    ] {
        add(name, whole_passes, "B3/S23:T228,520", &with(variant));
        add(name, whole_passes, "B3/S23:P113,515", &with(variant));
    }
    add("NVIDIA's kernel", whole_passes, "B1357/S02468:T5,3", &with(nvidia));
    add("NVIDIA's kernel", whole_passes, "345/2/4:T227,41", &with(nvidia));
    add("NVIDIA's gates for a search", soups, "B3/S23", &with(Variant { basis: nvidia.basis, ..usual_variant }));
    add("256 rows a thread", whole_passes, "B3/S23:T228,520", &with(Variant { threads: 1, ..nvidia }));
    // When work seems to take no time, rounds grow to their longest.
    add("long rounds", sleeping, "B3/S23", &with(nvidia).with_clock(Clock::stopped()));
    cases
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    /// The tests of the command line run every case on Vulkan.
    #[test]
    #[ignore = "needs an OpenGL adapter"]
    fn the_cases_pass_on_opengl() {
        let opengl = Backend::gpu(Some("[Gl,")).unwrap();
        // Mesa's software OpenGL takes minutes over each kernel of a search.
        for case in all(&opengl).iter().filter(|case| !case.subject.contains("search")) {
            assert_eq!(case.run().err().map(|failure| failure.message), None, "{}", case.name());
        }
    }
}
