// Finds the rows of a tile, and puts the cells of its neighbours in the halo.

// import shared/tiles
// import shared/planes
// import shared/jobs

// Whether the edges are dead.
const WALLS = false;
// The width of the last tile of a torus, modulo 4: how its components line up with the first's.
const SEAM_ROTATION = 0;
// For a grid that the halo goes around more than once, or whose end tiles overlap at the seam.
const IRREGULAR = false;
// Whether both rows of every pair lie in the same row of tiles.
const PAIRS_STAY_TOGETHER = false;

// No kernel looks further above a tile than this, even if the grid is one row high.
const MOST_LAPS = 32;

// All that a thread needs to know of its tile, worked out before the loop.
struct Tile {
    // The places of the western, own and eastern tile in three rows of tiles. Those above and
    // below are moved so that this tile's row numbers apply to them.
    above: vec3u,
    level: vec3u,
    below: vec3u,
    // The rows and the cells that belong to the universe.
    rows: vec2i,
    columns: Row,
    // Whether the tile lies on the western, northern, eastern and southern edge.
    rim: vec4<bool>,
    // The cells from the western neighbour's corner to this one's, and on to the eastern one's.
    distances: vec2i,
    // The rows and the cells, halo included, that are not beyond a dead edge.
    open_rows: vec2i,
    open_columns: Row,
}

fn tile_of(job: u32) -> Tile {
    let around = jobs[job].around;
    let rim = (vec4u(jobs[job].rim) & vec4u(WEST, NORTH, EAST, SOUTH)) != vec4u();
    let edges = vec4i(params.first_cell, params.end_cell);
    let own = select(vec4i(0, 0, TILE_WIDTH, TILE_HEIGHT), edges, rim);
    let open = select(vec4i(-1000, -1000, 1000, 1000), edges, rim);
    let distances = select(vec2i(TILE_WIDTH, TILE_HEIGHT).xyxy, params.seam.xyxy, rim);
    return Tile(
        vec3u(around[0], around[1], around[2]) + rows_down(distances.y),
        vec3u(around[3], around[4], around[5]),
        vec3u(around[6], around[7], around[8]) - rows_down(distances.w),
        own.yw,
        cells_between(own.x, own.z),
        rim,
        select(distances.xz, vec2i(TILE_WIDTH), WALLS),
        open.yw,
        cells_between(open.x, open.z),
    );
}

// Where row y is stored for the western, own and eastern tile. It may lie above or below the tile.
fn places_of_row(tile: Tile, y: i32) -> vec3u {
    var places = select(select(tile.level, tile.below, y >= tile.rows.y), tile.above, y < tile.rows.x);
    if IRREGULAR && tile.rim.y && tile.rim.w {
        let laps = (y - tile.rows.x + MOST_LAPS * params.seam.y) / params.seam.y - MOST_LAPS;
        places -= rows_down((laps - sign(laps)) * params.seam.y);
    }
    return places + rows_down(y);
}

// The same for the row below row y, which is at `places`.
fn places_below(tile: Tile, y: i32, places: vec3u) -> vec3u {
    if PAIRS_STAY_TOGETHER {
        return places + rows_down(1);
    }
    return places_of_row(tile, y + 1);
}

// Component n of the result is component n + count, modulo 4.
fn rotated(row: Row, count: i32) -> Row {
    let once = select(row, row.yzwx, (count & 1) != 0);
    return select(once, once.zwxy, (count & 2) != 0);
}

// Cell x of the result is cell x + offset of `row`, for any offset.
fn shifted(row: Row, offset: i32) -> Row {
    let bits = (offset + vec4i(0, 1, 2, 3)) >> vec4u(2u);
    return (rotated(row, offset) >> vec4u(max(bits, vec4i()))) << vec4u(max(-bits, vec4i()));
}

// The cells of the two neighbours, moved to where they lie beside the tile.
fn halo(tile: Tile, west: Row, east: Row) -> Row {
    if IRREGULAR {
        var cells = Row();
        for (var lap = 1; lap <= params.laps; lap++) {
            cells |= shifted(west, lap * tile.distances.x) | shifted(east, -lap * tile.distances.y);
        }
        return cells;
    }
    // Constant rotations do the same, and leave only the shifts when SEAM_ROTATION is 0.
    let bits = vec2u(tile.distances >> vec2u(2u));
    let west_carry = select(vec4u(), vec4u(SEAM_ROTATION + vec4i(0, 1, 2, 3)) / 4u, tile.rim.x);
    let east_carry = select(vec4u(), vec4u(SEAM_ROTATION + vec4i(3, 2, 1, 0)) / 4u, tile.rim.z);
    let from_west = select(west, rotated(west, SEAM_ROTATION), tile.rim.x) >> (bits.x + west_carry);
    let from_east = select(east, rotated(east, -SEAM_ROTATION), tile.rim.z) << (bits.y + east_carry);
    return from_west | from_east;
}

fn load_plane_with_halo(tile: Tile, places: vec3u, plane: u32) -> Row {
    let beside = halo(tile, load(in_plane(places.x, plane), 0), load(in_plane(places.z, plane), 0));
    return load(in_plane(places.y, plane), 0) | beside;
}

fn load_with_halo(tile: Tile, places: vec3u) -> Planes {
    var planes = Planes();
    planes[PLANE] = load_plane_with_halo(tile, places, PLANE); // unroll PLANE
    return planes;
}
