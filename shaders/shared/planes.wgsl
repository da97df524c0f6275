// Whole states, for the kernels that step.

// import shared/tiles
// import shared/targets

// One row, as each bit of its states.
alias Planes = array<Row, PLANES>;

fn load_planes(place: u32, y: i32) -> Planes {
    var planes = Planes();
    planes[PLANE] = load(in_plane(place, PLANE), y); // unroll PLANE
    return planes;
}

// The cells outside `columns` are stored dead.
fn store_planes(place: u32, y: i32, planes: Planes, columns: Row) {
    store(in_plane(place, PLANE), y, planes[PLANE] & columns); // unroll PLANE
}

// All cells if this bit of `number` is set, and otherwise none.
fn all_if_set(number: u32, bit: u32) -> Row {
    return Row(select(0u, ~0u, ((number >> bit) & 1u) == 1u));
}

// The cells whose state is `state`, apart from its lowest `free_bits`.
fn in_states(planes: Planes, state: u32, free_bits: u32) -> Row {
    var others = Row();
    if PLANE >= free_bits { others |= planes[PLANE] ^ all_if_set(state, PLANE); } // unroll PLANE
    return ~others;
}
