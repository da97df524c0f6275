// Each turn of step.wgsl loads its own rows, which takes the fewest registers.

fn start_loading(tile: Tile, y: i32) {}

fn load_plane_with_halo(tile: Tile, places: vec3u, plane: u32) -> Row {
    let beside = halo(tile, load(in_plane(places.x, plane), 0), load(in_plane(places.z, plane), 0));
    return load(in_plane(places.y, plane), 0) | beside;
}

fn load_with_halo(tile: Tile, places: vec3u) -> Planes {
    var planes = Planes();
    planes[PLANE] = load_plane_with_halo(tile, places, PLANE); // unroll PLANE
    return planes;
}

// Rows y and y + 1, with their halos filled in.
fn next_pair(tile: Tile, y: i32) -> Pair {
    let places = places_of_row(tile, y);
    let upper = into_pipeline(load_with_halo(tile, places));
    let lower = into_pipeline(load_with_halo(tile, places_below(tile, y, places)));
    return Pair(upper, lower);
}
