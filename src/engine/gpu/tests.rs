use super::*;
use crate::rule::{Basis, Program};
use crate::testing::{rust_layout, wgsl_layout};

#[test]
fn every_kernel_validates_and_lays_its_structs_out_as_rust_does() {
    let step = rust_layout!(StepParams: seam, first_cell, end_cell, first_job, end_job, rows_per_thread, laps);
    let job = rust_layout!(JobRecord: around, first_row, end_row, rim);
    let edit = [
        ("Params", rust_layout!(EditParams: seed, chance, ink)),
        ("Item", rust_layout!(EditItem: place, x, y, left, top, right, bottom)),
    ];
    let survey = [
        ("Params", rust_layout!(SurveyParams: size, level)),
        ("Item", rust_layout!(SurveyItem: place, sample_x, sample_y, phase_x, phase_y)),
    ];
    for (variant, pieces, rule) in [
        (Variant::SOFTWARE, 1, "B0368/S245"),
        (Variant::DISCRETE, 3, "345/2/4"),
        (Variant { basis: Basis::ThreeInput, ..Variant::DISCRETE }, 1, "12/2-a/9"),
    ] {
        let program = Program::compile(&rule.parse().unwrap(), variant.basis);
        let check = |kernel: Kernel, structs: &[(&str, Vec<usize>)]| {
            let source = kernel.source(variant, pieces, &program);
            structs
                .iter()
                .for_each(|(name, layout)| assert_eq!(&wgsl_layout(&source, name), layout, "{kernel:?} {name}"));
        };
        for bits in 0..32 {
            let depth = if bits & 4 == 0 { 1 } else { variant.depth };
            let kind = StepKind {
                depth,
                starts_odd: bits % 3 == 0,
                walls: bits & 1 != 0,
                irregular: bits & 2 != 0,
                seam_rotation: bits >> 3,
            };
            check(Kernel::Step(kind), &[("Params", step.clone()), ("Job", job.clone())]);
        }
        check(Kernel::Compare, &[("Job", job.clone())]);
        [Kernel::Fill, Kernel::Paint, Kernel::Copy].into_iter().for_each(|kernel| check(kernel, &edit));
        [Kernel::Census, Kernel::Read(Reading::Plane(1)), Kernel::Sample(Layer::Activity)]
            .into_iter()
            .for_each(|kernel| check(kernel, &survey));
    }
}

#[test]
fn calibration_keeps_only_clear_gains() {
    let rate = |variant: Variant| Ok(if variant.depth == 12 { 2.0 } else { 1.0 } + 1e-7 * f64::from(variant.threads));
    assert_eq!(calibration::climb(Variant::DISCRETE, rate), Ok(Variant { depth: 12, ..Variant::DISCRETE }));
}
