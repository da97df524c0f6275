// Steps one generation under a Larger than Life rule that counts a square no wider than the halo.
//
// A thread walks down part of a tile, with a binary counter for each column of cells: one row
// enters the square and one leaves. The columns are added across in stretches that double in
// length. Every number is held as one row for each of its bits, so a gate serves 32 cells, and
// all stays in registers.

// import shared/strips
// import shared/halo
// import range/ageing

const RANGE = 5;
const SIDE = 2 * RANGE + 1;
// SIDE has this many binary digits, and DOUBLING counts those after the first.
const SIDE_BITS = 4u;
const DIGIT = 0u;
const DOUBLING = 0u;
// The sum of a whole square has this many.
const SUM_BITS = 7u;
const PLACE = 0u;

// The outcome for a cell changes at each of these sums. Below the first, the cell does not live.
const BIRTH_BORDER = 34u;
const SURVIVAL_BORDER = 34u;

// A number for each cell of a row, lowest bit first.
alias Numbers = array<Row, SUM_BITS>;

fn alive_in_row(tile: Tile, y: i32) -> Row {
    return is_alive(load_with_halo(tile, places_of_row(tile, y)));
}

// A counter's bit flips if all lower bits were 1 when it counts up, or 0 when it counts down.
fn count(columns: ptr<function, Numbers>, entering: Row, leaving: Row) {
    let before = *columns;
    var flips = entering ^ leaving;
    (*columns)[DIGIT] ^= flips; flips &= before[DIGIT] ^ leaving; // unroll DIGIT
}

// Gives one bit of a sum, and passes the carry on.
fn add_bits(a: Row, b: Row, carry: ptr<function, Row>) -> Row {
    let carried = *carry;
    *carry = (a & b) | (carried & (a | b));
    return a ^ b ^ carried;
}

// Adds to each cell's number in `near` that of the cell `distance` to its right in `far`.
fn add_from_right(near: Numbers, far: Numbers, distance: i32) -> Numbers {
    var sums = Numbers();
    var carry = Row();
    sums[PLACE] = add_bits(near[PLACE], shifted(far[PLACE], distance), &carry); // unroll PLACE
    return sums;
}

// Appends one more binary digit of SIDE to the length of the stretches that `sums` cover.
fn lengthened(sums: Numbers, columns: Numbers, doubling: u32) -> Numbers {
    let length = SIDE >> (SIDE_BITS - 2u - doubling);
    let doubled = add_from_right(sums, sums, length / 2);
    if length % 2 == 0 {
        return doubled;
    }
    return add_from_right(doubled, columns, length - 1);
}

fn at_least(sums: Numbers, border: u32) -> Row {
    var cells = Row(~0u);
    cells = select(sums[PLACE] | cells, sums[PLACE] & cells, ((border >> PLACE) & 1u) == 1u); // unroll PLACE
    return cells;
}

// The cells that are born or survive.
fn fates(columns: Numbers, alive: Row) -> Row {
    var sums = columns;
    sums = lengthened(sums, columns, DOUBLING); // unroll DOUBLING
    var is_born = Row();
    is_born ^= at_least(sums, BIRTH_BORDER); // unroll BIRTH_BORDER
    var survives = Row();
    survives ^= at_least(sums, SURVIVAL_BORDER); // unroll SURVIVAL_BORDER
    // Each sum is at the left side of its square.
    return (shifted(survives, -RANGE) & alive) | (shifted(is_born, -RANGE) & ~alive);
}

fn step_strip(tile: Tile, wanted: vec2i) {
    var columns = Numbers();
    for (var y = wanted.x - RANGE; y < wanted.x + RANGE; y++) {
        count(&columns, alive_in_row(tile, y), Row());
    }
    var leaving = Row();
    for (var y = wanted.x; y < wanted.y; y++) {
        count(&columns, alive_in_row(tile, y + RANGE), leaving);
        leaving = alive_in_row(tile, y - RANGE);
        let planes = load_planes(tile.level.y, y);
        store_planes(tile.level.y, y, aged(planes, fates(columns, is_alive(planes))), tile.columns);
    }
}
