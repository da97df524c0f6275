use std::num::NonZeroUsize;

use lifescope_core::grid::{Cells, Point, Seed, SoupSymmetry, Topology};
use lifescope_core::rule::Rule;
use lifescope_engine::Universe;
use lifescope_engine::cpu::{CpuOptions, Isa, SmallPlane};
use lifescope_testing::all_cells;

use super::*;

fn spec(root: &str, symmetry: &str, rule: &str) -> SearchSpec {
    SearchSpec { root: root.into(), symmetry: symmetry.parse().unwrap(), rule: rule.parse().unwrap() }
}

fn haul_on(backend: &Backend, spec: &SearchSpec, soups: Range<u64>) -> Haul {
    let outcome = search(spec, soups, backend, &mut |_| Ok(())).unwrap();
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
        |prefix: &str| haul.objects().into_iter().find(|(code, _)| code.starts_with(prefix)).unwrap().1.first_soup;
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
                while plane.generation() < generations {
                    plane.advance_toward(generations);
                }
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
#[ignore = "needs a graphics adapter"]
fn the_gpu_gives_the_result_of_the_cpu() {
    let gpu = Backend::gpu(None).unwrap();
    for (symmetry, soups) in [("C1", 600), ("D8_4", 30), ("1x256", 30)] {
        let spec = spec("gpu", symmetry, "Life");
        assert_eq!(haul_on(&gpu, &spec, 7..soups), haul_on(&Backend::cpu(), &spec, 7..soups));
    }
}

#[test]
fn a_search_that_is_called_off_has_its_first_soups() {
    let spec = spec("stop", "C1", "Life");
    let outcome = search(&spec, 5..u64::MAX, &Backend::cpu(), &mut |_| Err(Error::Cancelled)).unwrap();
    assert_eq!(outcome.ending, Err(Error::Cancelled));
    assert_eq!(counts(&outcome.haul), counts(&haul_on(&Backend::cpu(), &spec, 5..5 + outcome.haul.soups())));
}

#[test]
fn soups_that_explode_are_counted_apart() {
    let haul = haul_on(&Backend::cpu(), &spec("boom", "C1", "B1/S1"), 4..6);
    assert_eq!((haul.total(), haul.unsettled), (0, Some(Find { count: 2, first_soup: 4 })));
}
