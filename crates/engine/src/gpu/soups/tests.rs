use lifescope_core::grid::Seed;
use lifescope_core::memory::MemoryBudget;
use lifescope_core::rule::Rule;
use lifescope_testing::{rust_layout, wgsl_layout};
use pollster::block_on;

use super::layout::PLACE_BYTES;
use super::*;
use crate::cpu::{Isa, SmallKernel, SmallPlane};

fn search_of<'a>(rule: &'a Rule, root: &'a str, symmetry: SoupSymmetry) -> SoupSearch<'a> {
    SoupSearch {
        rule: rule.as_square().unwrap(),
        effort: Effort::Quick,
        root,
        symmetry,
        links_corners: *rule != Rule::LIFE,
    }
}

pub fn shader_for(variant: Variant, rule: &str) -> String {
    search_shader(variant, &search_of(&rule.parse().unwrap(), "", SoupSymmetry::NONE))
}

/// Runs soups with no shapes known, so that all come back, and checks their cells. Returns their generations.
fn check_cells(search: SoupSearch, capacity: SoupCapacity, soups: Range<u64>) -> Vec<u64> {
    let gpu = lifescope_testing::gpu();
    let variant = Variant::default_for(&gpu.info);
    let memory = MemoryBudget::default().reservation();
    let mut runner = block_on(SoupRunner::new(gpu, variant, search, capacity, memory, Clock::system())).unwrap();
    runner.add_batch(soups.clone());
    let mut handed_back = Vec::new();
    loop {
        let results = block_on(runner.run()).unwrap();
        handed_back.extend(results.handed_back);
        if !results.finished.is_empty() {
            break;
        }
    }
    handed_back.sort_by_key(|soup| soup.soup);
    assert!(handed_back.iter().map(|soup| soup.soup).eq(soups));

    let kernel = SmallKernel::new(Isa::available()[0], search.rule, Effort::Quick);
    let mut plane = SmallPlane::new(&kernel);
    for HandedBack { soup, generation, cells } in handed_back.iter().filter(|soup| soup.generation > 0) {
        let seed = Seed { text: format!("{}{soup}", search.root), symmetry: search.symmetry };
        let mut expected = seed.soup();
        plane.load(&expected, 0);
        plane.advance_to(*generation);
        plane.copy_to(&mut expected);
        assert!(cells.to_bits() == expected.to_bits(), "{seed:?} in generation {generation}");
    }
    handed_back.iter().map(|soup| soup.generation).collect()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_card_makes_the_soups_of_any_seed_and_symmetry() {
    // Soups soon freeze under this rule, and keep all their cells.
    let rule: Rule = "B5678/S012345678".parse().unwrap();
    let capacity = SoupCapacity { places: 256, tiles: 4096, records: 2048 };
    // The number ends before, across and after the ends of the hash's first two blocks.
    let lengths = [0, 2, 45, 46, 47, 53, 54, 55, 56, 58, 62, 63, 64, 65, 110, 118, 119, 127, 128, 1000];
    let firsts = [0, 95_998, u64::MAX - 10, 1_999_999_998].into_iter().cycle();
    for ((symmetry, length), first) in SoupSymmetry::ALL.into_iter().zip(lengths).zip(firsts) {
        let root = String::from_iter("l_root".chars().cycle().take(length));
        let generations = check_cells(search_of(&rule, &root, symmetry), capacity, first..first + 6);
        assert!(!generations.contains(&0));
    }
    check_cells(search_of(&rule, "é", "C2_2".parse().unwrap()), capacity, 0..3);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn with_too_few_tiles_and_a_small_outbox_no_soup_is_lost_or_wrong() {
    let capacity = SoupCapacity { places: 256, tiles: 120, records: 170 };
    let generations = check_cells(search_of(&Rule::LIFE, "tiny_", "C2_4".parse().unwrap()), capacity, 100..160);
    assert!(generations.iter().any(|&generation| generation > 200), "{generations:?}");
    let too_wide = search_of(&Rule::LIFE, "tiny_", "1x256".parse().unwrap());
    assert_eq!(check_cells(too_wide, SoupCapacity { tiles: 10, ..capacity }, 0..3), [0; 3]);
}

#[test]
fn the_structs_are_laid_out_as_in_rust() {
    let source = shader_for(Variant::SOFTWARE, "Life");
    let layout = |name: &str| wgsl_layout(&source, name);
    assert_eq!(layout("Batch"), rust_layout!(Batch: first_ticket, soups, hash_state, blocks, last_digit, message));
    let orders = rust_layout!(Orders: soup_area, job_budget, end_ticket, notable_lifespan, first_record, batches);
    assert_eq!(layout("Orders")[..orders.len()], orders);
    let status = rust_layout!(Status: jobs_listed, first_job, next_first_job, threads_stepping, records_wanted, records_written,
        next_ticket, free_count, ended_count, vacant_count, has_cut_a_loop, finished);
    assert_eq!(layout("Status"), status);
    assert_eq!(layout("KnownShape"), rust_layout!(KnownShape: shape, number));
    assert_eq!(layout("Record"), rust_layout!(Record: batch, soup, generation, left, top, lines));
    assert_eq!(layout("Place").last(), Some(&(PLACE_BYTES as usize)));
}

#[test]
fn a_batch_ends_where_the_numbers_get_longer() {
    assert_eq!([0, 9, 10, 999_990, 10_000_000, u64::MAX - 3].map(longest_batch_from), [10, 1, 90, 10, 1 << 22, 3]);
}
