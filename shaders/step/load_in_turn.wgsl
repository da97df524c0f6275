// Each turn of step.wgsl loads its own rows, which takes the fewest registers.

fn start_loading(tile: Tile, y: i32) {}

// Rows y and y + 1, with their halos filled in.
fn next_pair(tile: Tile, y: i32) -> Pair {
    let places = places_of_row(tile, y);
    let upper = into_pipeline(load_with_halo(tile, places));
    let lower = into_pipeline(load_with_halo(tile, places_below(tile, y, places)));
    return Pair(upper, lower);
}
