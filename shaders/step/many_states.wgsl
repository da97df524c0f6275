// Under a rule with nine or more states, the pipeline of step.wgsl runs the same rule with eight.
//
// A dying cell affects nothing until it is dead, and a pass is at most six generations. So a cell
// with six generations of dying left, or more, enters the pipeline in state 2, and one with fewer
// in the state that has as many left out of eight. A cell that is still dying after the pass has
// DEPTH added to its stored state. For any other cell, what the pipeline gives is the true state.

const STATES = 9u;

alias States = array<Row, 3>;

// A sum for each cell, and whether it overflowed the planes.
struct Total {
    planes: Planes,
    carry: Row,
}

fn add_bit(total: ptr<function, Total>, plane: u32, amount: u32) {
    let bit = all_if_set(amount, plane);
    let cells = (*total).planes[plane];
    let carry = (*total).carry;
    (*total).planes[plane] = cells ^ bit ^ carry;
    (*total).carry = (cells & carry) | (bit & (cells | carry));
}

// `amount` is always a constant, which leaves the compiler two gates a plane.
fn plus(planes: Planes, amount: u32) -> Total {
    var total = Total(planes, Row());
    add_bit(&total, PLANE, amount); // unroll PLANE
    return total;
}

// The carry is set for the cells whose state is at least `amount`.
fn minus(planes: Planes, amount: u32) -> Total {
    return plus(planes, (1u << PLANES) - amount);
}

// The cells in state 2 or above.
fn is_dying(planes: Planes) -> Row {
    var cells = Row();
    if PLANE > 0u { cells |= planes[PLANE]; } // unroll PLANE
    return cells;
}

fn into_pipeline(planes: Planes) -> States {
    let dying = is_dying(planes);
    let out_of_eight = minus(planes, STATES - 8u);
    let bits = out_of_eight.planes;
    let nearly_dead = dying & out_of_eight.carry & (bits[1] | bits[2]);
    return States(
        (nearly_dead & bits[0]) | (planes[0] & ~dying),
        dying & (bits[1] | ~nearly_dead),
        nearly_dead & bits[2],
    );
}

// `states` is what the pipeline made of row y of the tile at `place`.
fn out_of_pipeline(place: u32, y: i32, states: States) -> Planes {
    let before = load_planes(place, y);
    let still_dying = is_dying(before) & ~minus(before, STATES - u32(DEPTH)).carry;
    var planes = plus(before, u32(DEPTH)).planes;
    planes[PLANE] &= still_dying; // unroll PLANE
    planes[0] |= states[0] & ~still_dying;
    planes[1] |= states[1] & ~still_dying;
    planes[2] |= states[2] & ~still_dying;
    return planes;
}
