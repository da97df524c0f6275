// Kernels that change cells. Each reads one side and writes the other; `copy` then goes back.

// import shared/tiles
// import shared/targets
// import shared/plain

struct Params {
    seed: vec2u,
    // The chance of life in a soup, in units of 2^-24.
    chance: u32,
    // All ones to paint live cells, zero to paint dead ones.
    ink: u32,
}

struct Item {
    place: u32,
    // The tile's corner, counted from the soup's.
    x: i32,
    y: i32,
    // The soup's part of the tile.
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> items: array<Item>;
// For `paint`, each item's 512 rows in plain order.
@group(0) @binding(2) var<storage, read_write> bitmaps: array<vec4u>;

// `scramble` and `soup_cells` must stay equal to `mix` and `toss` in crates/core/src/grid/soup.rs.
fn scramble(input: u32) -> u32 {
    var value = (input ^ (input >> 16u)) * 0x7feb352du;
    value = (value ^ (value >> 15u)) * 0x846ca68bu;
    return value ^ (value >> 16u);
}

fn soup_cells(column: i32, row: i32) -> u32 {
    if params.chance >> 24u != 0u {
        return ~0u;
    }
    let row_key = scramble(scramble(u32(row) ^ scramble(params.seed.x ^ 0x9e3779b9u)) + params.seed.y);
    let key = scramble(row_key ^ (u32(column) * 0x85ebca6bu));
    var cells = 0u;
    for (var digit = countTrailingZeros(params.chance); digit < 24u; digit++) {
        let rotated = (row_key << digit) | (row_key >> ((32u - digit) % 32u));
        let coins = scramble(key + rotated + digit);
        cells = select(cells & coins, cells | coins, ((params.chance >> digit) & 1u) == 1u);
    }
    return cells;
}

// The 128 cells of a soup from (x, y) rightward.
fn soup_row(x: i32, y: i32) -> Row {
    let column = x >> 5u;
    let words = vec4u(soup_cells(column, y), soup_cells(column + 1, y), soup_cells(column + 2, y), soup_cells(column + 3, y));
    let following = vec4u(words.yzw, soup_cells(column + 4, y));
    let offset = vec4u(u32(x & 31));
    return from_plain((words >> offset) | ((following << vec4u(1u)) << (31u - offset)));
}

@compute @workgroup_size(8, 8)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    if tile_index(id) >= arrayLength(&items) {
        return;
    }
    let item = items[tile_index(id)];
    let columns = cells_between(item.left, item.right);
    for (var y = i32(id.y) * BAND_HEIGHT; y < i32(id.y + 1u) * BAND_HEIGHT; y++) {
        let inside = select(Row(), columns, y >= item.top && y < item.bottom);
        store(item.place, y, (load(item.place, y) & ~inside) | (soup_row(item.x, item.y + y) & inside));
    }
}

@compute @workgroup_size(8, 8)
fn paint(@builtin(global_invocation_id) id: vec3u) {
    let index = tile_index(id);
    if index >= arrayLength(&items) {
        return;
    }
    let place = items[index].place;
    for (var y = i32(id.y) * BAND_HEIGHT; y < i32(id.y + 1u) * BAND_HEIGHT; y++) {
        let cells = from_plain(bitmaps[i32(index) * TILE_HEIGHT + y]);
        store(place, y, (load(place, y) & ~cells) | (cells & Row(params.ink)));
    }
}

@compute @workgroup_size(8, 8)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    if tile_index(id) >= arrayLength(&items) {
        return;
    }
    let place = items[tile_index(id)].place;
    for (var y = i32(id.y) * BAND_HEIGHT; y < i32(id.y + 1u) * BAND_HEIGHT; y++) {
        store(place, y, load(place, y));
    }
}
