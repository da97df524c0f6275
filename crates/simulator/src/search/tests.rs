use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use lifescope_core::error::Error;
use lifescope_core::grid::{Cells, Point, Rect, Seed, SmallBitmaps, SoupSymmetry, Topology};
use lifescope_core::platform::threads::block_on;
use lifescope_core::rule::Rule;
use lifescope_core::warning::WarningKind;
use lifescope_engine::Universe;
use lifescope_engine::cpu::{CpuOptions, Isa, SmallKernel, SmallPlane};
use lifescope_formats::Pattern;
use lifescope_graphics::gpu::Gpu;
use lifescope_testing::{all_cells, gpu, gpu_backend};

use super::worker::Worker;
use super::*;
use crate::census::Motion;

fn spec(root: &str, symmetry: &str, rule: &str) -> SearchSpec {
    SearchSpec { root: root.into(), symmetry: symmetry.parse().unwrap(), rule: rule.parse().unwrap() }
}

fn haul_on(backend: &Backend, spec: &SearchSpec, soups: Range<u64>) -> Haul {
    let outcome = search(Haul::new(spec.clone()), soups, backend, &mut |_| Ok(())).unwrap();
    assert_eq!((outcome.ending, outcome.warnings), (Ok(()), vec![]));
    let mut haul = outcome.haul;
    haul.time = Duration::ZERO;
    haul
}

fn life_haul(root: &str, soups: Range<u64>) -> Haul {
    haul_on(&Backend::cpu(), &spec(root, "C1", "Life"), soups)
}

fn counts(haul: &Haul) -> Vec<(&str, u64)> {
    haul.objects().into_iter().map(|(apgcode, find)| (apgcode, find.count)).collect()
}

fn soup(text: &str, symmetry: SoupSymmetry) -> Cells {
    Seed { text: text.into(), symmetry }.soup().to_bits().into()
}

#[test]
fn seeds_give_catagolues_soups() {
    for (seed, top_row, population) in
        [("l_xsQF3KKe8cgm3386587", ".o.oo.ooo..ooo.o", 128), ("n_GcpqZ62YqD3310086454", "o.ooo..o....o.oo", 138)]
    {
        let cells = soup(seed, SoupSymmetry::NONE);
        let row = (0..16).map(|x| if cells.contains(Point::new(x, 0)) { 'o' } else { '.' });
        assert_eq!((String::from_iter(row).as_str(), cells.population()), (top_row, population));
    }
    // These are the populations of apgsearch's soups for the same seed.
    let populations = SoupSymmetry::ALL.map(|symmetry| soup("abc1", symmetry).population());
    assert_eq!(
        populations,
        [136, 271, 272, 272, 513, 544, 260, 272, 136, 501, 520, 544, 513, 544, 497, 544, 136, 136, 136, 136]
    );
}

#[test]
fn published_soups_give_their_ash_and_lifespan() {
    let methuselah = life_haul("l_xsQF3KKe8cgm", 3_386_587..3_386_588);
    let expected = [135, 102, 57, 28, 18, 15, 6, 5, 2, 2, 1, 1, 1];
    assert_eq!(Vec::from_iter(counts(&methuselah).iter().map(|&(_, count)| count)), expected);
    assert_eq!(methuselah.longest_lived()[0].generations, 29_300);
    let shuttle = life_haul("n_GcpqZ62YqD", 3_310_086_454..3_310_086_455);
    assert_eq!(counts(&shuttle), [("xp2_7", 1), ("xp46_033y133zzzckgsxsgkczz0cc", 1), ("xs6_696", 1)]);

    let first = life_haul("lifescope_", 0..1);
    assert_eq!(counts(&first), [("xp2_7", 13), ("xs4_33", 2), ("xq4_153", 1), ("xs5_253", 1)]);
    assert_eq!(first.longest_lived()[0].generations, 346);
    assert_eq!(counts(&life_haul("lifescope_", 1..2)), [("xs4_33", 5), ("xq4_153", 4), ("xs6_356", 2)]);
}

#[test]
fn many_soups_give_apgsearchs_counts() {
    let haul = life_haul("lifescope_", 0..1000);
    assert_eq!((haul.total(), haul.objects().len()), (21_276, 25));
    // apgsearch has 1906 gliders and 966 boats. It takes a boat of soup 432, which lies beside a blinker, for a glider.
    let commonest = Vec::from_iter(counts(&haul)[..7].iter().map(|&(_, count)| count));
    assert_eq!(commonest, [6523, 6126, 3501, 1905, 996, 967, 662]);

    let haul = life_haul("lifescope_", 0..1500);
    let first_with =
        |prefix: &str| haul.objects().into_iter().find(|(code, _)| code.starts_with(prefix)).unwrap().1.first_soup();
    assert_eq!(["xq4_6frc", "xq4_27dee6", "xp3_co9nas"].map(first_with), [105, 1325, 1499]);
}

#[test]
fn switch_engines_get_catagolues_codes() {
    for (soup, code) in [
        (251_823, "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"),
        (564_838, "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"),
    ] {
        let haul = life_haul("other_", soup..soup + 1);
        assert!(counts(&haul).contains(&(code, 1)) && haul.longest_lived().is_empty());
    }
}

#[test]
fn the_plane_of_a_search_is_exact_with_any_instructions() {
    for (rule, generations) in [("Life", 1600), ("B3/S2-i34q", 400), ("B0134/S0356", 80), ("B2/S", 80)] {
        let rule: Rule = rule.parse().unwrap();
        for isa in Isa::available() {
            let kernel = SmallKernel::new(isa, rule.as_square().unwrap(), Effort::Quick);
            let mut plane = SmallPlane::new(&kernel);
            for (number, symmetry) in SoupSymmetry::ALL.into_iter().enumerate() {
                let seed = Seed { text: format!("{}{number}", isa.name()), symmetry };
                plane.load(&seed.soup(), 0);
                plane.advance_to(generations);
                let mut cells = SmallBitmaps::default();
                plane.copy_to(&mut cells);
                let mut witness = Universe::new(&Backend::cpu(), Topology::OPEN, &rule).unwrap();
                witness.insert(&soup(&seed.text, symmetry)).unwrap();
                witness.advance(generations).unwrap();
                assert!(all_cells(&mut witness) == cells.to_bits().into(), "{seed:?} under {rule}");
                assert_eq!(u128::from(plane.population()), witness.census().unwrap().population);
            }
        }
    }
}

#[test]
fn the_result_is_the_same_on_any_engine_and_however_it_is_split() {
    for spec in [spec("same", "C1", "Life"), spec("same", "D2_+1", "B3/S2-i34q")] {
        let whole = haul_on(&Backend::cpu().with_threads(NonZeroUsize::MIN), &spec, 0..40);
        let options = CpuOptions { threads: NonZeroUsize::new(3).unwrap(), isa: Isa::Portable };
        let mut parts = haul_on(&Backend::cpu().with_cpu_options(options), &spec, 3..20);
        parts.merge(&haul_on(&Backend::hashlife(), &spec, 20..40)).unwrap();
        parts.merge(&haul_on(&Backend::reference(), &spec, 0..3)).unwrap();
        assert_eq!(parts, whole);
        assert!(parts.merge(&whole).unwrap_err().to_string().contains("0 to 39 would be counted twice"));
    }
}

#[test]
fn spaceships_in_the_small_plane_land_when_anything_comes_near() {
    let ships = ["xq4_153", "xq4_6frc", "xq4_27deee6", "xs4_33", "xp2_7"].map(|code| Pattern::parse(code).unwrap());
    let kernel = SmallKernel::new(Isa::available()[0], Rule::LIFE.as_square().unwrap(), Effort::Quick);
    let mut plane = SmallPlane::new(&kernel);
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut witness = Universe::new(&Backend::hashlife(), Topology::OPEN, &Rule::LIFE).unwrap();
        // They lie around a corner that four chunks share.
        for Point { x, y } in Rect::new(0, 0, 4, 4).points() {
            let [across, down] = [(); 2].map(|()| if random.bool() { 1 } else { -1 });
            let corner = Point::new(70 + 45 * x + random.i64(0..20), 70 + 45 * y + random.i64(0..20));
            let cells = random.choice(&ships).unwrap().cells().iter();
            witness
                .insert(&cells.map(|cell| Point::new(corner.x + across * cell.x, corner.y + down * cell.y)).collect())
                .unwrap();
        }
        let mut cells = SmallBitmaps::of_bits(all_cells(&mut witness).positions());
        plane.load(&cells, 0);
        plane.advance_to(4400);
        witness.advance(4400).unwrap();
        plane.copy_to(&mut cells);
        assert!(all_cells(&mut witness) == cells.to_bits().into(), "seed {seed}");
    }
}

#[test]
fn a_search_goes_on_through_the_gaps_of_a_haul() {
    let spec = spec("gaps", "C1", "Life");
    let mut haul = haul_on(&Backend::cpu(), &spec, 10..50);
    haul.merge(&haul_on(&Backend::cpu(), &spec, 70..120)).unwrap();
    assert_eq!(haul.missing(0..100), [0..10, 50..70]);
    let mut whole = search(haul, 0..100, &Backend::cpu(), &mut |_| Ok(())).unwrap().haul;
    whole.time = Duration::ZERO;
    assert_eq!(whole, haul_on(&Backend::cpu(), &spec, 0..120));
    assert!(whole.objects()[0].1.soups().len() == 10 && whole.objects()[0].1.soups().is_sorted());
}

#[test]
fn a_code_tells_how_its_object_moves() {
    let motion = |apgcode: &str, rule: &str| {
        let Motion { period, dx, dy, speed } = Motion::of(apgcode, &Stepper::new(&rule.parse().unwrap()).unwrap());
        (period, dx.zip(dy).map(|(dx, dy)| (dx.abs(), dy.abs())), speed)
    };
    assert_eq!(motion("xs4_33", "Life"), (Some(1), Some((0, 0)), None));
    assert_eq!(motion("xp15_4r4z4r4", "Life"), (Some(15), Some((0, 0)), None));
    assert_eq!(motion("xq4_153", "Life"), (Some(4), Some((1, 1)), Some("c/4".into())));
    assert_eq!(motion("xq4_6frc", "Life"), (Some(4), Some((0, 2)), Some("c/2".into())));
    assert_eq!(motion("xq5_27", "B3/S2-i34q").2, Some("c/5".into()));
    assert_eq!(motion("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "Life"), (Some(144), None, None));
    assert_eq!(motion("xq99999999999_153", "Life"), (Some(99_999_999_999), None, None));
}

/// No other thread takes soups from it. Its clock makes it seem quick, since a slow one cuts its rounds short.
fn gpu_alone() -> Backend {
    gpu_backend().with_threads(NonZeroUsize::MIN).with_clock(lifescope_testing::ticking_clock(Duration::from_micros(1)))
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_gpu_gives_the_result_of_the_cpu() {
    // The second rule links cells across corners, the third has a flashing background, and the fourth explodes.
    for (symmetry, rule, first, soups) in [
        ("C1", "Life", 900, 500),
        ("D8_4", "Life", 300, 150),
        ("1x256", "Life", 300, 400),
        ("C1", "B2n3/S23-q", 300, 200),
        ("C1", "B01245/S0125", 900, 300),
        ("C1", "B1/S1", 0, 3),
    ] {
        let spec = spec("gpu", symmetry, rule);
        let start = haul_on(&Backend::cpu(), &spec, 0..first);
        let mut outcome = search(start, 0..first + soups, &gpu_alone(), &mut |_| Ok(())).unwrap();
        outcome.haul.time = Duration::ZERO;
        assert_eq!((outcome.haul, outcome.warnings), (haul_on(&Backend::cpu(), &spec, 0..first + soups), vec![]));
        let work = outcome.gpu.unwrap();
        assert!(work.soups() == soups && (first == 0 || work.handed_back() < soups), "{spec:?}: {work:?}");
    }
}

/// Checks the counts of a card that is told all shapes beforehand. Returns the soups handed back, and the tile steps.
fn count_with_all_shapes(root: &str, batches: [Range<u64>; 2]) -> (Vec<u64>, u64) {
    let spec = spec(root, "C1", "Life");
    let (backend, stepper) = (gpu_alone(), Stepper::new(&spec.rule).unwrap());
    let kernel = SmallKernel::new(Isa::available()[0], spec.square_rule().unwrap(), Effort::Quick);
    let mut worker = Worker::new(&spec, &backend, &stepper, &kernel);
    batches.iter().for_each(|soups| worker.search(soups.clone(), &mut || Ok(())).unwrap());
    let expected = worker.take_tally(u64::MAX);

    let mut runner =
        block_on(backend.soup_runner(spec.for_gpu(&stepper, Effort::Quick).unwrap(), 600)).unwrap().unwrap();
    let mut shapes = worker.take_new_shapes();
    shapes.retain(|shape| runner.add_shape(shape.bitmap()));
    runner.set_notable_lifespan(u64::MAX);
    batches.into_iter().for_each(|soups| runner.add_batch(soups));
    let (mut finished, mut handed_back) = (Vec::new(), Vec::new());
    while finished.len() < 2 {
        let results = block_on(runner.run()).unwrap();
        finished.extend(results.finished);
        handed_back.extend(results.handed_back);
    }
    worker.finish(&handed_back, &mut || Ok(())).unwrap();
    let mut found = worker.take_tally(u64::MAX);
    for (&count, shape) in finished.iter().flat_map(|batch| batch.counts.iter().zip(&shapes)) {
        shape.apgcodes.iter().for_each(|apgcode| found.add_objects(apgcode, count.into(), &[]));
    }
    for (apgcode, find) in &expected.objects {
        assert_eq!(found.objects[apgcode].count, find.count, "{apgcode}");
    }
    (Vec::from_iter(handed_back.iter().map(|soup| soup.soup)), runner.totals().tile_steps)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_glider_that_two_tiles_spot_is_counted_once() {
    // In the last soup, one tile sees a glider alone, and the next sees it together with another.
    let (handed_back, _) = count_with_all_shapes("selftest_", [840..852, 852..853]);
    assert!(!handed_back.contains(&852));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_card_that_knows_all_shapes_hands_back_few_soups_and_steps_few_tiles() {
    // These have a lightweight spaceship, a boat beside a blinker, a middleweight spaceship and a pulsar.
    let (handed_back, tile_steps) = count_with_all_shapes("lifescope_", [100..500, 1300..1500]);
    assert!(handed_back.len() <= 9 && handed_back.contains(&1499), "{handed_back:?}");
    assert!([105, 432, 1325].iter().all(|soup| !handed_back.contains(soup)), "{handed_back:?}");
    assert!(tile_steps < 600 * 1300, "{tile_steps}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_cpu_goes_on_if_the_kernels_are_refused_or_the_card_is_lost() {
    let spec = spec("lost", "C1", "Life");
    let adapter = &gpu().adapter;
    let too_few_buffers = wgpu::Limits { max_storage_buffers_per_shader_stage: 4, ..adapter.limits() };
    for (limits, soups_before_the_loss) in [(too_few_buffers, 0), (adapter.limits(), 1), (adapter.limits(), 150)] {
        let device = Arc::new(Gpu::with_limits(adapter, limits).unwrap());
        let backend =
            Backend::on_gpu(device.clone(), Variant::default_for(&device.info)).with_threads(NonZeroUsize::MIN);
        let mut lose = |so_far: &SearchOutcome| {
            if so_far.gpu.is_some_and(|work| work.soups() >= soups_before_the_loss) {
                device.device.destroy();
            }
            Ok(())
        };
        let mut outcome = search(Haul::new(spec.clone()), 0..5000, &backend, &mut lose).unwrap();
        outcome.haul.time = Duration::ZERO;
        assert_eq!(Vec::from_iter(outcome.warnings.iter().map(|warning| warning.kind)), [WarningKind::GpuReplaced]);
        assert_eq!(outcome.haul, haul_on(&Backend::cpu(), &spec, 0..5000));
    }
}

#[test]
fn a_search_that_is_called_off_has_its_first_soups() {
    let spec = spec("stop", "C1", "Life");
    let outcome =
        search(Haul::new(spec.clone()), 5..u64::MAX, &Backend::cpu(), &mut |_| Err(Error::Cancelled)).unwrap();
    assert_eq!(outcome.ending, Err(Error::Cancelled));
    assert_eq!(counts(&outcome.haul), counts(&haul_on(&Backend::cpu(), &spec, 5..5 + outcome.haul.soups())));
}

#[test]
fn a_search_is_called_off_in_the_middle_of_a_soup() {
    let backend = Backend::cpu().with_threads(NonZeroUsize::MIN).with_clock(lifescope_testing::racing_clock());
    let outcome =
        search(Haul::new(spec("boom", "C1", "B1/S1")), 0..1, &backend, &mut |_| Err(Error::Cancelled)).unwrap();
    assert_eq!((outcome.ending, outcome.haul.soups()), (Err(Error::Cancelled), 0));
}

#[test]
fn soups_that_explode_are_counted_apart() {
    let haul = haul_on(&Backend::cpu(), &spec("boom", "C1", "B1/S1"), 4..6);
    assert_eq!((haul.total(), haul.unsettled().map(|find| (find.count, find.soups()))), (0, Some((2, &[4, 5][..]))));
}
