// Steps one generation under a rule table.
//
// A thread walks down part of a tile. A few gates find the cells that may change, and only those
// are looked up in the rule, four at a time. A later file has `next_states`, which does that.

// import shared/strips
// import shared/halo
// import table/tree | table/masks


const HAS_CORNERS = false;
// Whether an empty cell can ever change.
const HAS_BIRTHS = true;
// A cell stays as it is among these states. Each block of them has a first state, and a number of free bits.
const QUIET = vec2u(0u, 0u);

// A row, and those above and below it.
alias Rows = array<Planes, 3>;

// The cells that are in no quiet state.
fn stirred(planes: Planes) -> Row {
    var quiet = Row();
    quiet |= in_states(planes, QUIET.x, QUIET.y); // unroll QUIET
    return ~quiet;
}

fn may_change(rows: Rows) -> Row {
    let level = stirred(rows[1]);
    let upright = stirred(rows[0]) | level | stirred(rows[2]);
    let across = select(level, upright, HAS_CORNERS);
    let changeable = select(~in_states(rows[1], 0u, 0u), Row(~0u), HAS_BIRTHS);
    return (upright | shifted(across, 1) | shifted(across, -1)) & changeable;
}

// The states `dx` to the right of four cells, which are at these bits of their components.
fn states_at(planes: Planes, dx: i32, bits: vec4u) -> vec4u {
    var states = vec4u();
    states |= ((shifted(planes[PLANE], dx) >> bits) & vec4u(1u)) << vec4u(PLANE); // unroll PLANE
    return states;
}

fn next_row(rows: Rows, columns: Row) -> Planes {
    var next = rows[1];
    var left = may_change(rows) & columns;
    while !is_empty(left) {
        // Each component takes its first cell. One that has none left looks any cell up, to no effect.
        let cells = left & (Row() - left);
        let bits = firstTrailingBit(left) & vec4u(31u);
        let states = next_states(rows, bits);
        next[PLANE] ^= (next[PLANE] ^ ((states >> vec4u(PLANE)) << bits)) & cells; // unroll PLANE
        left ^= cells;
    }
    return next;
}

fn step_strip(tile: Tile, wanted: vec2i) {
    var above = load_with_halo(tile, places_of_row(tile, wanted.x - 1));
    var level = load_with_halo(tile, places_of_row(tile, wanted.x));
    for (var y = wanted.x; y < wanted.y; y++) {
        let below = load_with_halo(tile, places_of_row(tile, y + 1));
        store_planes(tile.level.y, y, next_row(Rows(above, level, below), tile.columns), tile.columns);
        above = level;
        level = below;
    }
}
