// The other side of the ping-pong pair, for kernels that write cells.

// import shared/tiles

@group(2) @binding(PIECE) var target_PIECE: texture_storage_2d<rgba32uint, write>; // unroll PIECE

fn store(place: u32, y: i32, row: Row) {
    if is_in_piece(place, PIECE) { textureStore(target_PIECE, texel_of(place, y), row); } // unroll PIECE
}
