// Steps DEPTH generations in one dispatch.
//
// A thread walks down part of a tile, two rows at a time. The generations form a pipeline in
// registers: each stage remembers the last two rows that it was given, and passes on two that are
// a generation older and one row higher. Cells go wrong from the rim of the halo inward, one a
// generation, and never reach the tile. There is no shared memory, barrier or subgroup operation.
//
// Where an import offers a choice, the host makes it. Dead branches would take as long to compile as
// live ones. The choices give `start_loading` and `next_pair`; `States`, `into_pipeline` and
// `out_of_pipeline`; `fates`; and `walls_in` and `cells_near`. The host adds the rule's circuits: `is_alive`
// finds the live cells, `fate` those that are born or survive, and `aged` gives the next states.

// import shared/strips
// import shared/halo
// import step/load_in_turn | step/load_ahead
// import step/few_states | step/many_states
// import step/nine_cells | step/line_sums
// import step/no_history | step/history

const DEPTH = 6;
const STAGE = 0;
// Whether the first turns are unrolled without the stages that no real row has reached yet. That
// saves work on short strips, and takes four times as long to compile.
const UNROLL_WARM_UP = true;
// Whether the first stage steps an odd generation, for a rule under which those differ.
const STARTS_ODD = false;

// Two rows, the upper one first.
alias Pair = array<States, 2>;
// Which cells of a pair are born or survive.
alias Fates = array<Row, 2>;

// What a stage keeps of the pair that it was given last.
struct Kept {
    upper_alive: Row,
    upper_walls: Row,
    lower: States,
}

alias Held = array<Kept, DEPTH>;

fn store_inside(tile: Tile, y: i32, states: States) {
    store_planes(tile.level.y, y, out_of_pipeline(tile.level.y, y, states), tile.columns);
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
    (*held)[stage] = Kept(upper_alive, walls_in(rows[0]), rows[1]);
    if idle {
        return rows;
    }
    let odd = STARTS_ODD != (stage % 2 == 1);
    var lives = fates(odd, kept.upper_alive, is_alive(kept.lower), upper_alive, is_alive(rows[1]));
    if WALLS {
        lives = within_walls(tile, y - stage - 1, lives);
    }
    let upper_near_walls = cells_near(kept.upper_walls, walls_in(kept.lower), walls_in(rows[0]));
    let lower_near_walls = cells_near(walls_in(kept.lower), walls_in(rows[0]), walls_in(rows[1]));
    return Pair(aged(kept.lower, lives[0], upper_near_walls), aged(rows[0], lives[1], lower_near_walls));
}

// Feeds the pipeline the next two rows, and stores the two that come out if they are wanted.
fn take_turn(tile: Tile, wanted: vec2i, turn: i32, warming_up: bool, held: ptr<function, Held>) {
    let y = wanted.x - DEPTH + 2 * turn;
    var rows = next_pair(tile, y);
    rows = run_stage(tile, STAGE, warming_up && turn <= STAGE, y, held, rows); // unroll STAGE

    let is_filled = !warming_up && (UNROLL_WARM_UP || turn >= DEPTH);
    if is_filled && y - DEPTH < wanted.y {
        store_inside(tile, y - DEPTH, rows[0]);
    }
    if is_filled && y - DEPTH + 1 < wanted.y {
        store_inside(tile, y - DEPTH + 1, rows[1]);
    }
}

fn step_strip(tile: Tile, wanted: vec2i) {
    let turns = DEPTH + (wanted.y - wanted.x + 1) / 2;
    var held: Held;
    start_loading(tile, wanted.x - DEPTH);
    if UNROLL_WARM_UP {
        take_turn(tile, wanted, STAGE, true, &held); // unroll STAGE
    }
    // With two turns a trip, the rows that a stage holds seldom need copying between registers.
    for (var turn = select(0, DEPTH, UNROLL_WARM_UP); turn < turns; turn += 2) {
        take_turn(tile, wanted, turn, false, &held);
        take_turn(tile, wanted, turn + 1, false, &held);
    }
}
