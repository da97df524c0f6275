use super::circuits::KernelRule;
use super::records::StepParams;
use super::shaders::StepKind;
use super::*;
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
        (Variant::for_card(Vendor::Amd), 3, "345/2/4"),
        (Variant::for_card(Vendor::Nvidia), 1, "12/2-a/9"),
        (Variant::for_card(Vendor::Nvidia), 2, "23/3/3"),
    ] {
        let rule = KernelRule::new(&rule.parse().unwrap(), variant.basis);
        let check = |kernel: Kernel, structs: &[(&str, Vec<usize>)]| {
            let source = kernel.source(variant, pieces, &rule);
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
                pairs_stay_together: bits % 5 == 0,
            };
            check(Kernel::Step(kind), &[("Params", step.clone()), ("Job", job.clone())]);
        }
        check(Kernel::Compare, &[("Job", job.clone())]);
        check(Kernel::Population, &[("Job", job.clone())]);
        check(Kernel::Digest, &[("Item", rust_layout!(DigestItem: x, y, offset, place, east_place))]);
        [Kernel::Fill, Kernel::Paint, Kernel::Copy].into_iter().for_each(|kernel| check(kernel, &edit));
        [Kernel::Census, Kernel::Read(Reading::Plane(1)), Kernel::Sample(Layer::Activity)]
            .into_iter()
            .for_each(|kernel| check(kernel, &survey));
    }
}

#[test]
fn a_card_gets_the_rows_per_thread_that_were_best_on_an_h100() {
    let variant = Variant::for_card(Vendor::Nvidia);
    let rows_at = |side: u64| variant.rows_per_thread(side * side.div_ceil(variant.tile_width() as u64));
    assert_eq!([64, 4096, 16384, 32768, 65536, 262_144].map(rows_at), [16, 16, 32, 64, 256, 256]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_tuned_variant_is_kept_for_its_own_adapter_and_a_damaged_file_is_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let file = TuningFile::at(folder.path().join("new/tuning.json"));
    let info = crate::testing::gpu().info.clone();
    let tuned = Variant { threads: 12345, ..Variant::default_for(&info) };
    assert_eq!(file.variant_for(&info), None);
    file.store(&info, tuned).unwrap();
    assert_eq!(file.variant_for(&info), Some(tuned));
    assert_eq!(file.variant_for(&wgpu::AdapterInfo { driver_info: "newer".into(), ..info.clone() }), None);
    file.store(&info, Variant { depth: 7, ..tuned }).unwrap();
    assert_eq!(file.variant_for(&info), None);
    std::fs::write(file.path(), "{").unwrap();
    assert_eq!(file.variant_for(&info), None);
}
