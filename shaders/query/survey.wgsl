// Kernels that look at cells: reading them out, counting them, and sampling them for a picture.

// import shared/tiles
// import shared/others
// import shared/plain

// Whether to look at the cells that differ between the two sides, and not at the live ones.
const ACTIVITY = false;

// Only `sample` uses these.
struct Params {
    size: vec2i,
    // A sample is 2^level cells wide: at least 8, and capped at 1024, which exceeds a tile.
    level: u32,
}

struct Item {
    place: u32,
    // The sample that the tile's corner lies in, and how many cells into it.
    sample_x: i32,
    sample_y: i32,
    phase_x: i32,
    phase_y: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> items: array<Item>;
// One buffer, which each entry point sees in its own way.
@group(0) @binding(2) var<storage, read_write> bitmaps: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> censuses: array<Census>;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;

// Starts as zeros, so left and top are kept as their distances from the far side.
struct Census {
    population: atomic<u32>,
    left_inverted: atomic<u32>,
    top_inverted: atomic<u32>,
    right: atomic<u32>,
    bottom: atomic<u32>,
}

fn look(place: u32, y: i32) -> Row {
    if ACTIVITY {
        return changed_cells(place, y);
    }
    return occupied_cells(place, y);
}

@compute @workgroup_size(8, 8)
fn read_out(@builtin(global_invocation_id) id: vec3u) {
    let index = tile_index(id);
    if index >= arrayLength(&items) {
        return;
    }
    for (var y = i32(id.y) * BAND_HEIGHT; y < i32(id.y + 1u) * BAND_HEIGHT; y++) {
        bitmaps[i32(index) * TILE_HEIGHT + y] = to_plain(look(items[index].place, y));
    }
}

fn greatest(values: vec4u) -> u32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

@compute @workgroup_size(8, 8)
fn census(@builtin(global_invocation_id) id: vec3u) {
    let index = tile_index(id);
    if index >= arrayLength(&items) {
        return;
    }
    let place = items[index].place;
    let top = id.y * u32(BAND_HEIGHT);
    var population = vec4u();
    var columns = Row();
    var rows = 0u;
    for (var y = 0u; y < u32(BAND_HEIGHT); y++) {
        let row = look(place, i32(top + y));
        population += countOneBits(row);
        columns |= row;
        rows |= u32(!is_empty(row)) << y;
    }
    if rows == 0u {
        return;
    }
    let used = columns != Row();
    let firsts = 4u * (firstTrailingBit(columns) - HALO_BITS) + vec4u(0u, 1u, 2u, 3u);
    let lasts = 4u * (firstLeadingBit(columns) - HALO_BITS) + vec4u(0u, 1u, 2u, 3u);
    atomicAdd(&censuses[index].population, total(population));
    atomicMax(&censuses[index].left_inverted, greatest(select(vec4u(), ~firsts, used)));
    atomicMax(&censuses[index].top_inverted, ~(top + firstTrailingBit(rows)));
    atomicMax(&censuses[index].right, greatest(select(vec4u(), lasts + 1u, used)));
    atomicMax(&censuses[index].bottom, top + firstLeadingBit(rows) + 1u);
}

// The live cells in each 8×8 square of a band. Square n is byte n / 4 of component n % 4.
fn count_squares(place: u32, top: i32) -> vec4u {
    var squares = vec4u();
    for (var y = top; y < top + BAND_HEIGHT; y++) {
        let row = look(place, y) >> Row(HALO_BITS);
        let pairs = row - ((row >> Row(1u)) & Row(0x55555555u));
        let even = vec2u(total(pairs & Row(0x33333333u)), total((pairs >> Row(2u)) & Row(0x33333333u)));
        squares += vec4u(even, even >> vec2u(4u)) & vec4u(0x0f0f0f0fu);
    }
    return squares;
}

@compute @workgroup_size(8, 8)
fn sample(@builtin(global_invocation_id) id: vec3u) {
    if tile_index(id) >= arrayLength(&items) {
        return;
    }
    let item = items[tile_index(id)];
    let top = i32(id.y) * BAND_HEIGHT;
    let y = item.sample_y + ((item.phase_y + top) >> params.level);
    if y < 0 || y >= params.size.y {
        return;
    }
    var squares = count_squares(item.place, top);
    var left = 0;
    // One trip per sample, so that the costly atomic is done no more often than that.
    while left < TILE_WIDTH {
        let column = (item.phase_x + left) >> params.level;
        let end = min(((column + 1) << params.level) - item.phase_x, TILE_WIDTH);
        var count = 0u;
        for (; left < end; left += 8) {
            count += squares.x & 0xffu;
            squares = vec4u(squares.yzw, squares.x >> 8u);
        }
        let x = item.sample_x + column;
        if count > 0u && x >= 0 && x < params.size.x {
            atomicAdd(&counts[y * params.size.x + x], count);
        }
    }
}
