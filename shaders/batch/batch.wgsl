// Steps the small grids of a batch. A workgroup keeps a few in its own memory for all generations of a dispatch.
//
// A grid is stored plane by plane and line by line. A line is whole words, and the lowest bit is its leftmost cell.
// The choices give `fates` and `walls_in`. The host adds the rule's circuits, as for step.wgsl.

// import batch/by_sums | batch/by_cells | batch/own_rules
// import step/no_history | step/history

const WIDTH = 64;
const HEIGHT = 64;
const WRAPS = true;
const PLANES = 1;
// So many grids share a workgroup.
const GRIDS = 4;
const WORKGROUP_SIZE = 64;

const STATE_BIT = 0;
const CELL = 0;
const LINE = 0;

const WORDS = (WIDTH + 31) / 32;
const LAST_BIT = u32((WIDTH - 1) % 32);
const PLANE_WORDS = HEIGHT * WORDS;
const SIDE_WORDS = GRIDS * PLANES * PLANE_WORDS;
// A thread steps one word of four lines at a time.
const BANDS = (HEIGHT + 3) / 4;

// These are four lines of cells.
alias Row = vec4u;
alias States = array<Row, PLANES>;
// This is one thing about each cell of the 3×3 square, in reading order.
alias Square = array<Row, 9>;

struct Params {
    generations: u32,
    // This is 1 if the first generation is odd.
    parity: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
// This has the grids of all workgroups, and then any rules that they have of their own.
@group(0) @binding(1) var<storage, read_write> stored: array<u32>;

// A generation steps from one side to the other.
var<workgroup> sides: array<u32, 2 * SIDE_WORDS>;

// Gives the west neighbours of a word's cells, those cells, and their east neighbours. The line may be beyond an edge.
fn three_words(plane_start: i32, y: i32, word: i32) -> vec3u {
    let line = plane_start + (y + HEIGHT) % HEIGHT * WORDS;
    let cells = sides[line + word];
    let is_first = word == 0;
    let is_last = word == WORDS - 1;
    let before = sides[line + select(word - 1, WORDS - 1, is_first)] >> select(31u, LAST_BIT, is_first);
    let after = sides[line + select(word + 1, 0, is_last)] & 1u;
    let west = (cells << 1u) | select(before, 0u, is_first && !WRAPS);
    let east = (cells >> 1u) | (select(after, 0u, is_last && !WRAPS) << select(31u, LAST_BIT, is_last));
    return select(vec3u(), vec3u(west, cells, east), WRAPS || (y >= 0 && y < HEIGHT));
}

// Gives one plane of the squares around a word of four lines.
fn square_at(plane_start: i32, top: i32, word: i32) -> Square {
    var lines: array<vec3u, 6>;
    lines[LINE] = three_words(plane_start, top - 1 + LINE, word); // unroll LINE
    var square: Square;
    square[CELL] = Row(lines[CELL / 3][CELL % 3], lines[CELL / 3 + 1][CELL % 3], lines[CELL / 3 + 2][CELL % 3], lines[CELL / 3 + 3][CELL % 3]); // unroll CELL
    return square;
}

fn states_at(planes: array<Square, PLANES>, cell: i32) -> States {
    var states: States;
    states[STATE_BIT] = planes[STATE_BIT][cell]; // unroll STATE_BIT
    return states;
}

fn store_lines(plane_start: i32, top: i32, word: i32, lines: Row) {
    let kept = lines & Row(select(~0u, ~0u >> (31u - LAST_BIT), word == WORDS - 1));
    let first = plane_start + top * WORDS + word;
    sides[first] = kept.x;
    if top + 1 < HEIGHT { sides[first + WORDS] = kept.y; }
    if top + 2 < HEIGHT { sides[first + 2 * WORDS] = kept.z; }
    if top + 3 < HEIGHT { sides[first + 3 * WORDS] = kept.w; }
}

// `rules` is where the rules of the workgroup's grids begin, if they have their own.
fn step_item(item: i32, side: i32, odd: bool, rules: i32) {
    let word = item % WORDS;
    let top = item / WORDS % BANDS * 4;
    let grid = item / (WORDS * BANDS);
    let start = grid * PLANES * PLANE_WORDS;
    var planes: array<Square, PLANES>;
    planes[STATE_BIT] = square_at(side * SIDE_WORDS + start + STATE_BIT * PLANE_WORDS, top, word); // unroll STATE_BIT
    var alive: Square;
    alive[CELL] = is_alive(states_at(planes, CELL)); // unroll CELL
    var near_walls = Row();
    near_walls |= select(Row(), walls_in(states_at(planes, CELL)), ((NEIGHBOURS >> u32(CELL)) & 1u) == 1u); // unroll CELL
    let next = aged(states_at(planes, 4), fates(odd, alive, rules + 2 * grid), near_walls);
    store_lines((1 - side) * SIDE_WORDS + start + STATE_BIT * PLANE_WORDS, top, word, next[STATE_BIT]); // unroll STATE_BIT
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn step_grids(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
) {
    let own = i32(workgroup.x) * SIDE_WORDS;
    let rules = i32(workgroups.x) * SIDE_WORDS + 2 * GRIDS * i32(workgroup.x);
    for (var index = i32(thread); index < SIDE_WORDS; index += WORKGROUP_SIZE) {
        sides[index] = stored[own + index];
    }
    workgroupBarrier();
    for (var age = 0u; age < params.generations; age++) {
        for (var item = i32(thread); item < GRIDS * BANDS * WORDS; item += WORKGROUP_SIZE) {
            step_item(item, i32(age % 2u), (age + params.parity) % 2u == 1u, rules);
        }
        workgroupBarrier();
    }
    for (var index = i32(thread); index < SIDE_WORDS; index += WORKGROUP_SIZE) {
        stored[own + index] = sides[i32(params.generations % 2u) * SIDE_WORDS + index];
    }
}
