use lifescope_testing::{rust_layout, wgsl_layout};

use super::records::{PartRecord, StepParams};
use super::step_shaders::StepKind;
use super::*;

/// Every kernel, with every value of each of its switches.
pub(crate) fn every_kernel_source() -> Vec<String> {
    let nvidia = Variant::for_card(Vendor::Nvidia);
    let variants = [
        Variant::SOFTWARE,
        nvidia,
        Variant::for_card(Vendor::Amd),
        Variant::for_card(Vendor::Other),
        Variant { unrolls_warm_up: false, ..nvidia },
    ];
    let mut sources = Vec::new();
    // The switches of the step kernel count upward, and so meet the variants and rules in ever new ways.
    let mut switches = 0..;
    for rule in ["B3/S23", "B013/S25", "B2-a/S12", "345/2/4", "LifeHistory", "2/13/8", "2/13/21", "2/2a/256"] {
        for (variant, pieces) in variants.into_iter().zip([1, 1, 3, 1, 2]) {
            let rule = KernelRule::new(&rule.parse().unwrap(), variant.basis, Effort::Quick);
            let mut kernels = Vec::new();
            for (depth, bits) in [rule.stride(variant), 1].into_iter().zip(&mut switches) {
                kernels.push(Kernel::Step(StepKind {
                    depth,
                    starts_odd: bits % 3 == 0,
                    walls: bits & 2 != 0,
                    irregular: bits & 4 != 0,
                    seam_rotation: bits >> 3 & 3,
                    pairs_stay_together: bits % 7 < 3,
                }));
            }
            if [2, 21].contains(&rule.states) && variant.unrolls_warm_up == (pieces == 3) {
                kernels.extend(std::iter::successors(Some(Kernel::Compare), kernel_after));
            }
            sources.extend(kernels.into_iter().map(|kernel| kernel.source(variant, pieces, &rule)));
        }
    }
    for (rule, variant) in ["B3/S23", "B3/S23", "B013/S25", "B2-a/S12"].into_iter().zip(variants) {
        sources.push(super::soups::tests::shader_for(variant, rule));
    }
    for rules in [&["Life"][..], &["B2-a/S12"], &["LifeHistory"], &["345/2/4"], &["Life", "HighLife"]] {
        let rules = Vec::from_iter(rules.iter().map(|rule| rule.parse::<Rule>().unwrap()));
        let grids = crate::Grids { topology: lifescope_testing::torus(70, 9), rules: &rules, generation: 0 };
        sources.extend([super::batch::batch_shader(&grids, nvidia.basis, Effort::Quick).unwrap()]);
    }
    let others =
        ["WireWorld", "JvN29", "Bosco", "R16,C9,S,B300-340", "R2,C2,S3-9,B0-6", "R3,C2,S3-9,B0-6,NN", "R20,C3,S1,B1"];
    for (index, rule) in
        others.map(|rule| rule.parse().unwrap()).into_iter().chain([lifescope_testing::intricate_table()]).enumerate()
    {
        let rule = KernelRule::new(&rule, nvidia.basis, Effort::Quick);
        let kind = StepKind {
            depth: 1,
            starts_odd: index % 2 == 0,
            walls: index % 3 == 0,
            irregular: index == 1,
            ..StepKind::default()
        };
        let source = |kernel: Kernel| kernel.source(rule.with_room(nvidia), 1 + index % 2, &rule);
        sources.extend(Kernel::of_a_pass(&rule, kind).into_iter().map(source));
    }
    sources
}

/// The match does not compile until a new kernel has its place in the chain.
fn kernel_after(kernel: &Kernel) -> Option<Kernel> {
    Some(match kernel {
        Kernel::Compare => Kernel::Population,
        Kernel::Population => Kernel::Fill,
        Kernel::Fill => Kernel::Paint,
        Kernel::Paint => Kernel::Copy,
        Kernel::Copy => Kernel::Read(Reading::Plane(0)),
        Kernel::Read(Reading::Plane(_)) => Kernel::Read(Reading::Layer(Layer::Cells)),
        Kernel::Read(Reading::Layer(Layer::Cells)) => Kernel::Read(Reading::Layer(Layer::Activity)),
        Kernel::Read(Reading::Layer(Layer::Activity)) => Kernel::Census,
        Kernel::Census => Kernel::Sample(Layer::Cells),
        Kernel::Sample(Layer::Cells) => Kernel::Sample(Layer::Activity),
        Kernel::Sample(Layer::Activity) => Kernel::Digest,
        Kernel::Digest | Kernel::Step(_) | Kernel::Gather | Kernel::RunAlong(_) | Kernel::Decide { .. } => return None,
    })
}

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
        let rule = KernelRule::new(&rule.parse().unwrap(), variant.basis, Effort::Quick);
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
fn the_parts_of_sheets_are_laid_out_as_rust_does() {
    let rule = KernelRule::new(&"R3,C2,S3-9,B6,NN".parse().unwrap(), Variant::SOFTWARE.basis, Effort::Quick);
    let layout = wgsl_layout(&Kernel::Gather.source(Variant::SOFTWARE, 1, &rule), "Part");
    assert_eq!(layout, rust_layout!(PartRecord: place, left, top, right, bottom, corner, sheet_width, parity));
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
    let info = lifescope_testing::gpu().info.clone();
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

#[test]
fn a_tuning_file_of_version_1_opens() {
    let file = TuningFile::at(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/tuning-1.json").into());
    let info = wgpu::AdapterInfo {
        name: "llvmpipe (LLVM 15.0.6, 256 bits)".into(),
        driver: "llvmpipe".into(),
        driver_info: "Mesa 22.3.6 (LLVM 15.0.6)".into(),
        ..wgpu::AdapterInfo::new(wgpu::DeviceType::Cpu, wgpu::Backend::Vulkan)
    };
    assert_eq!(file.variant_for(&info), Some(Variant::SOFTWARE));
}
