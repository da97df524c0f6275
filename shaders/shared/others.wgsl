// The other side of the ping-pong pair, for kernels that only read.

// import shared/tiles

@group(2) @binding(PIECE) var other_PIECE: texture_2d<u32>; // unroll PIECE

fn load_other(place: u32, y: i32) -> Row {
    var row = Row();
    if is_in_piece(place, PIECE) { row = textureLoad(other_PIECE, texel_of(place, y), 0); } // unroll PIECE
    return row;
}

// The cells of a row that are in any state but 0.
fn occupied_cells(place: u32, y: i32) -> Row {
    var cells = Row();
    cells |= load(in_plane(place, PLANE), y); // unroll PLANE
    return cells;
}

// Those whose state is not the same on both sides.
fn changed_cells(place: u32, y: i32) -> Row {
    var cells = Row();
    cells |= load(in_plane(place, PLANE), y) ^ load_other(in_plane(place, PLANE), y); // unroll PLANE
    return cells;
}
