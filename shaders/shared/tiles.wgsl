// How cells are stored. Every compute shader of the GPU engine imports this file.
//
// A tile is a column of 512 texels, and a texel is one row of it. Cell x sits in component x % 4,
// at bit HALO_BITS + x / 4, so most sideways neighbours are the same bit of another component.
// HALO_BITS at each end of a component are stored dead, and take the neighbours' cells in a step.

const HALO_BITS = 2u;
const PAYLOAD_BITS = 32u - 2u * HALO_BITS;
const TILE_WIDTH = 4 * i32(PAYLOAD_BITS);
const TILE_HEIGHT = 512;
const BAND_HEIGHT = 8;

// A state is held in binary. Each of its bits has a column of its own, 64 texels after the last.
const PLANES = 1u;
const PLANE = 0u;

// One texture holds 2 GiB at most, so a large universe is spread over several.
const PIECES = 1u;
const PIECE = 0u;

alias Row = vec4u;

@group(1) @binding(PIECE) var source_PIECE: texture_2d<u32>; // unroll PIECE

// A place is a tile's top texel, x in bits 0-12 and y in bits 18-31, with its piece in between.
fn texel_of(place: u32, y: i32) -> vec2i {
    return vec2i(i32(place & 0x1fffu), i32(place >> 18u) + y);
}

fn in_plane(place: u32, plane: u32) -> u32 {
    return place + 64u * plane;
}

// What to add to a place to move it down.
fn rows_down(rows: i32) -> u32 {
    return u32(rows) << 18u;
}

fn is_in_piece(place: u32, piece: u32) -> bool {
    return PIECES == 1u || extractBits(place, 13u, 5u) == piece;
}

fn load(place: u32, y: i32) -> Row {
    var row = Row();
    if is_in_piece(place, PIECE) { row = textureLoad(source_PIECE, texel_of(place, y), 0); } // unroll PIECE
    return row;
}

// The cells from `start` on, which may be in the halo or beyond it.
fn cells_from(start: i32) -> Row {
    let bit = ((start + vec4i(3, 2, 1, 0)) >> vec4u(2u)) + i32(HALO_BITS);
    return select(Row(~0u) << vec4u(clamp(bit, vec4i(0), vec4i(31))), Row(), bit > vec4i(31));
}

fn cells_between(start: i32, end: i32) -> Row {
    return cells_from(start) & ~cells_from(end);
}

fn is_empty(row: Row) -> bool {
    return (row.x | row.y | row.z | row.w) == 0u;
}

fn total(values: vec4u) -> u32 {
    return values.x + values.y + values.z + values.w;
}

// The kernels that do not step give a thread one band of one tile: x and z count tiles, y bands.
fn tile_index(id: vec3u) -> u32 {
    return id.x + (id.z << 18u);
}

// Those that step are at most 2^15 workgroups high, and go on in further layers.
fn group_index(group: vec3u) -> u32 {
    return group.y + (group.z << 15u);
}
