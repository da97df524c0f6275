// Steps DEPTH generations in one dispatch.
//
// A thread walks down part of a tile, two rows at a time. The generations form a pipeline in
// registers: each stage remembers the last two rows that it was given, and passes on two that are
// a generation older and one row higher. Cells go wrong from the rim of the halo inward, one a
// generation, and never reach the tile. There is no shared memory, barrier or subgroup operation.
//
// It is followed by line_sums.wgsl or nine_cells.wgsl, for `fates`, and by the rule's circuits:
// `is_alive` finds the cells in state 1, `fate` those that are born or survive, and `aged` gives
// the next states.

const DEPTH = 6;
const STAGE = 0;
const WORKGROUP_SIZE = 64;
// Whether the first turns are unrolled without the stages that no real row has reached yet. With
// the long strips of a software adapter that would gain little, and take long to compile.
const SKIP_WARM_UP = true;
// Whether the first stage steps an odd generation, for a rule under which those differ.
const STARTS_ODD = false;
// Whether the edges are dead.
const WALLS = false;
// The width of the last tile of a torus, modulo 4: how its components line up with the first's.
const SEAM_ROTATION = 0;
// For a grid that the halo goes around more than once, or whose end tiles overlap at the seam.
const IRREGULAR = false;

struct Params {
    // The distance from the last tile's corner to the first one's, where a torus is joined.
    seam: vec2i,
    // Where the universe begins in its first tile and ends in its last.
    first_cell: vec2i,
    end_cell: vec2i,
    first_job: u32,
    end_job: u32,
    rows_per_thread: i32,
    laps: i32,
}

@group(0) @binding(0) var<uniform> params: Params;

// One row, as each bit of its states.
alias States = array<Row, PLANES>;
// Two rows, the upper one first.
alias Pair = array<States, 2>;
// Which cells of a pair are born or survive.
alias Fates = array<Row, 2>;

// What a stage keeps of the pair that it was given last.
struct Kept {
    upper_alive: Row,
    lower: States,
}

alias Held = array<Kept, DEPTH>;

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
    // The same with constant rotations, which leaves only the shifts when SEAM_ROTATION is 0.
    let bits = vec2u(tile.distances >> vec2u(2u));
    let west_carry = select(vec4u(), vec4u(SEAM_ROTATION + vec4i(0, 1, 2, 3)) / 4u, tile.rim.x);
    let east_carry = select(vec4u(), vec4u(SEAM_ROTATION + vec4i(3, 2, 1, 0)) / 4u, tile.rim.z);
    let from_west = select(west, rotated(west, SEAM_ROTATION), tile.rim.x) >> (bits.x + west_carry);
    let from_east = select(east, rotated(east, -SEAM_ROTATION), tile.rim.z) << (bits.y + east_carry);
    return from_west | from_east;
}

fn load_plane(tile: Tile, places: vec3u, plane: u32) -> Row {
    let beside = halo(tile, load(in_plane(places.x, plane), 0), load(in_plane(places.z, plane), 0));
    return load(in_plane(places.y, plane), 0) | beside;
}

// Row y of the tile with its halo filled in. y may lie in the tile above or below.
fn load_with_halo(tile: Tile, y: i32) -> States {
    var places = select(select(tile.level, tile.below, y >= tile.rows.y), tile.above, y < tile.rows.x);
    if IRREGULAR && tile.rim.y && tile.rim.w {
        let laps = (y - tile.rows.x + DEPTH * params.seam.y) / params.seam.y - DEPTH;
        places -= rows_down((laps - sign(laps)) * params.seam.y);
    }
    places += rows_down(y);
    var states = States();
    states[PLANE] = load_plane(tile, places, PLANE); // unroll PLANE
    return states;
}

fn store_inside(tile: Tile, y: i32, states: States) {
    store(in_plane(tile.level.y, PLANE), y, states[PLANE] & tile.columns); // unroll PLANE
}

// Kills what was born beyond a dead edge. The pair begins at row y.
fn within_walls(tile: Tile, y: i32, rows: Fates) -> Fates {
    let inside = vec2u(vec2i(y, y + 1) - tile.open_rows.x) < vec2u(u32(tile.open_rows.y - tile.open_rows.x));
    let masks = select(vec2u(), vec2u(~0u), inside);
    return Fates(rows[0] & tile.open_columns & Row(masks.x), rows[1] & tile.open_columns & Row(masks.y));
}

// One stage of the pipeline, on the turn that loaded rows y and y + 1. An idle one only takes note.
fn run_stage(tile: Tile, stage: i32, idle: bool, y: i32, held: ptr<function, Held>, rows: Pair) -> Pair {
    let kept = (*held)[stage];
    let upper_alive = is_alive(rows[0]);
    (*held)[stage] = Kept(upper_alive, rows[1]);
    if idle {
        return rows;
    }
    let odd = STARTS_ODD != (stage % 2 == 1);
    var lives = fates(odd, kept.upper_alive, is_alive(kept.lower), upper_alive, is_alive(rows[1]));
    if WALLS {
        lives = within_walls(tile, y - stage - 1, lives);
    }
    return Pair(aged(kept.lower, lives[0]), aged(rows[0], lives[1]));
}

// Feeds the pipeline the next two rows, and stores the two that come out if they are wanted.
fn take_turn(tile: Tile, wanted: vec2i, turn: i32, warming_up: bool, held: ptr<function, Held>) {
    let y = wanted.x - DEPTH + 2 * turn;
    var rows = Pair(load_with_halo(tile, y), load_with_halo(tile, y + 1));
    rows = run_stage(tile, STAGE, warming_up && turn <= STAGE, y, held, rows); // unroll STAGE

    let is_filled = !warming_up && (SKIP_WARM_UP || turn >= DEPTH);
    if is_filled && y - DEPTH < wanted.y {
        store_inside(tile, y - DEPTH, rows[0]);
    }
    if is_filled && y - DEPTH + 1 < wanted.y {
        store_inside(tile, y - DEPTH + 1, rows[1]);
    }
}

// The threads of a workgroup take the same part of consecutive jobs, so they read adjacent texels.
@compute @workgroup_size(WORKGROUP_SIZE)
fn step(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let job = params.first_job + group.y * u32(WORKGROUP_SIZE) + thread;
    if job >= params.end_job {
        return;
    }
    let first_row = jobs[job].first_row + i32(group.x) * params.rows_per_thread;
    let wanted = vec2i(first_row, min(first_row + params.rows_per_thread, jobs[job].end_row));
    if wanted.x >= wanted.y {
        return;
    }
    let tile = tile_of(job);
    let turns = DEPTH + (wanted.y - wanted.x + 1) / 2;
    var held: Held;
    if SKIP_WARM_UP {
        take_turn(tile, wanted, STAGE, true, &held); // unroll STAGE
    }
    // With two turns a trip, the rows that a stage holds seldom need copying between registers.
    for (var turn = select(0, DEPTH, SKIP_WARM_UP); turn < turns; turn += 2) {
        take_turn(tile, wanted, turn, false, &held);
        take_turn(tile, wanted, turn + 1, false, &held);
    }
}
