// Under a Larger than Life rule, a cell that fails to survive passes through all further states.

// import shared/planes

const STATES = 2u;

fn is_alive(planes: Planes) -> Row {
    return in_states(planes, 1u, 0u);
}

// Adds one to the state of each cell that is born, fails to survive or is dying.
fn aged(planes: Planes, lives: Row) -> Planes {
    var carry = ~in_states(planes, 0u, 1u) | (planes[0] ^ lives);
    var next = Planes();
    next[PLANE] = planes[PLANE] ^ carry; carry &= planes[PLANE]; // unroll PLANE
    let has_ended = in_states(next, STATES, 0u);
    next[PLANE] &= ~has_ended; // unroll PLANE
    return next;
}
