use lifescope_core::rule::Rule;
use lifescope_testing::{rust_layout, wgsl_layout};

use super::layout::PLACE_BYTES;
use super::*;

pub fn shader_for(variant: Variant, rule: &str) -> String {
    let rule: Rule = rule.parse().unwrap();
    let search = SoupSearch {
        rule: rule.as_square().unwrap(),
        effort: Effort::Quick,
        root: "",
        symmetry: SoupSymmetry::NONE,
        links_corners: rule != Rule::LIFE,
    };
    kernels::shader(variant, &search, SoupCapacity { places: 32768, tiles: 1 << 20, records: 8192 })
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
