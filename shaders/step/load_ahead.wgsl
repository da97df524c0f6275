// Each turn of step.wgsl asks for the rows of the next, so that they arrive while it computes.

// One row of a tile and of its two neighbours, as they are stored.
struct Texels {
    own: Planes,
    west: Planes,
    east: Planes,
}

var<private> ahead: array<Texels, 2>;

fn load_texels(places: vec3u) -> Texels {
    return Texels(load_planes(places.y, 0), load_planes(places.x, 0), load_planes(places.z, 0));
}

fn join_halo(tile: Tile, texels: Texels) -> Planes {
    var planes = texels.own;
    planes[PLANE] |= halo(tile, texels.west[PLANE], texels.east[PLANE]); // unroll PLANE
    return planes;
}

// Asks for rows y and y + 1.
fn start_loading(tile: Tile, y: i32) {
    let places = places_of_row(tile, y);
    ahead[0] = load_texels(places);
    ahead[1] = load_texels(places_below(tile, y, places));
}

// Rows y and y + 1, with their halos filled in.
fn next_pair(tile: Tile, y: i32) -> Pair {
    let pair = Pair(into_pipeline(join_halo(tile, ahead[0])), into_pipeline(join_halo(tile, ahead[1])));
    start_loading(tile, y + 2);
    return pair;
}
