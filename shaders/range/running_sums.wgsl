// Steps one generation under any Larger than Life rule, in three kernels.
//
// `gather` copies areas of cells to sheets of numbers, with a margin. `run_along` turns those into
// running sums, once for each direction of the neighbourhood's edges. `decide` then needs only
// the taps: the running sums at the neighbourhood's corners. Overflow cancels out.

// import shared/tiles
// import shared/targets
// import shared/planes
// import range/ageing

// A running sum adds to each cell the one that lies this far back.
const DIRECTION = vec2i(1, 0);

// `rule` begins with the value of each state. These say where its other lists begin and end.
// A tap is how far to the right, how far below, and a weight. Among triangles, the cells whose
// x + y is odd have their own.
const EVEN_TAPS = vec2u(0u, 0u);
const ODD_TAPS = vec2u(0u, 0u);
// An interval of sums is its first and its last.
const BIRTHS = vec2u(0u, 0u);
const SURVIVALS = vec2u(0u, 0u);

// A part of a tile and where it lies on a sheet, or for `run_along` a whole sheet.
struct Part {
    place: u32,
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
    // The index in `sheets` that the tile's corner would have.
    corner: i32,
    sheet_width: i32,
    // Whether x + y is odd at the tile's corner, counted from the grid's.
    parity: i32,
}

@group(0) @binding(1) var<storage, read> parts: array<Part>;
@group(0) @binding(2) var<storage, read_write> sheets: array<i32>;
@group(0) @binding(3) var<storage, read> rule: array<i32>;

// The cells of the workgroup's row that are born or survive.
var<workgroup> lives: array<atomic<u32>, 4>;

fn part_of(group: vec3u) -> Part {
    if group_index(group) >= arrayLength(&parts) {
        return Part();
    }
    return parts[group_index(group)];
}

fn index_of(part: Part, cell: vec2i) -> i32 {
    return part.corner + cell.y * part.sheet_width + cell.x;
}

fn state_of(planes: Planes, x: u32) -> u32 {
    var state = 0u;
    state |= extractBits(planes[PLANE][x % 4u], HALO_BITS + x / 4u, 1u) << PLANE; // unroll PLANE
    return state;
}

// A workgroup takes one row of a part, and a thread one cell.
@compute @workgroup_size(128)
fn gather(@builtin(local_invocation_index) x: u32, @builtin(workgroup_id) group: vec3u) {
    let part = part_of(group);
    let cell = vec2i(i32(x), part.top + i32(group.x));
    if cell.x >= part.left && cell.x < part.right && cell.y < part.bottom {
        sheets[index_of(part, cell)] = rule[state_of(load_planes(part.place, cell.y), x)];
    }
}

// A thread takes one line across a sheet. A slanting line that leaves by one side comes back by
// the other, which does no harm: what a line brings into an area cancels out as well.
@compute @workgroup_size(128)
fn run_along(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let sheet = part_of(group);
    let line = i32(group.x * 128u + thread);
    var cell = select(vec2i(line, 0), vec2i(0, line), DIRECTION.y == 0);
    var total = 0;
    while cell.x < sheet.right && cell.y < sheet.bottom {
        total += sheets[index_of(sheet, cell)];
        sheets[index_of(sheet, cell)] = total;
        cell += DIRECTION;
        if DIRECTION.y != 0 {
            cell.x = select(select(cell.x, 0, cell.x == sheet.right), sheet.right - 1, cell.x < 0);
        }
    }
}

fn sum_at(part: Part, cell: vec2i) -> i32 {
    let taps = select(EVEN_TAPS, ODD_TAPS, (part.parity + cell.x + cell.y) % 2 == 1);
    var sum = 0;
    for (var tap = taps.x; tap < taps.y; tap += 3u) {
        sum += sheets[index_of(part, cell + vec2i(rule[tap], rule[tap + 1u]))] * rule[tap + 2u];
    }
    return sum;
}

fn is_within(sum: i32, intervals: vec2u) -> bool {
    for (var interval = intervals.x; interval < intervals.y; interval += 2u) {
        if sum <= rule[interval + 1u] {
            return sum >= rule[interval];
        }
    }
    return false;
}

// A workgroup takes one row of a part. A thread decides one cell, and the first then writes the row.
@compute @workgroup_size(128)
fn decide(@builtin(local_invocation_index) x: u32, @builtin(workgroup_id) group: vec3u) {
    let part = part_of(group);
    let cell = vec2i(i32(x), part.top + i32(group.x));
    // A browser refuses a barrier that follows an early return, so a workgroup below the part goes through it idly.
    let has_row = cell.y < part.bottom;
    let planes = load_planes(part.place, select(0, cell.y, has_row));
    if has_row && cell.x >= part.left && cell.x < part.right {
        if is_within(sum_at(part, cell), select(BIRTHS, SURVIVALS, state_of(planes, x) == 1u)) {
            atomicOr(&lives[x % 4u], 1u << (HALO_BITS + x / 4u));
        }
    }
    workgroupBarrier();
    if has_row && x == 0u {
        let row = Row(atomicLoad(&lives[0]), atomicLoad(&lives[1]), atomicLoad(&lives[2]), atomicLoad(&lives[3]));
        store_planes(part.place, cell.y, aged(planes, row), cells_between(part.left, part.right));
    }
}
