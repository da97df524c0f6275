// Finds, makes, reads and changes the tiles of the thread's place. Cells are counted from the directory's corner.

// import search/areas

// The parts of a window and of a tile, and the generations of a pass, are unrolled.
const BAND = 0u;
const PART = 0u;
const AGE = 0u;

const ALL_COLUMNS = (1u << u32(SIDE)) - 1u;

fn directory_index(tile: vec2i) -> i32 {
    return tile.y * DIRECTORY_SIDE + tile.x;
}

// Gives the index in `tiles` of one side of a tile.
fn find(tile: vec2i, of_side: u32) -> u32 {
    return 2u * places[place].directory[directory_index(tile)] + of_side;
}

fn cell_extent() -> Area {
    return Area(places[place].extent.start * SIDE, places[place].extent.end * SIDE);
}

// Makes those of some tiles in a row that are absent. It fails at the rim, and if the pool is empty.
fn provide(y: i32, columns: u32) -> bool {
    for (var absent = columns & ~places[place].present[y]; absent != 0u; absent &= absent - 1u) {
        let tile = vec2i(i32(firstTrailingBit(absent)), y);
        if any(tile == vec2i(0)) || any(tile == vec2i(DIRECTORY_SIDE - 1)) {
            return false;
        }
        // No dispatch both takes slots and frees them.
        let free_count = atomicSub(&status.free_count, 1);
        if free_count <= 0 {
            atomicAdd(&status.free_count, 1);
            return false;
        }
        places[place].directory[directory_index(tile)] = lists.free_slots[free_count - 1];
        places[place].present[y] |= 1u << u32(tile.x);
        let extent = places[place].extent;
        places[place].extent = Area(min(extent.start, tile), max(extent.end, tile + 1));
    }
    return true;
}

// Makes and wakes every tile that a change in `area` can affect. It fails if there is no room for them.
fn wake(area: Area) -> bool {
    let reached = grown(area, PASS);
    if any(reached.start < vec2i(0)) || any(reached.end > vec2i(DIRECTORY_SIDE * SIDE)) {
        return false;
    }
    let first = reached.start / SIDE;
    let last = (reached.end - 1) / SIDE;
    let columns = bit_span(first.x, last.x + 1);
    for (var y = first.y; y <= last.y; y++) {
        if !provide(y, columns) {
            return false;
        }
        atomicOr(&places[place].awake[y], columns);
    }
    return true;
}

// Makes some of the 16 cells from `start` on alive or dead. Their tiles must have been woken.
fn paint(start: vec2i, cells: u32, is_alive: bool) {
    let inside = start % SIDE;
    var own = (cells << u32(inside.x)) & ALL_COLUMNS;
    for (var next = 0; next < 2; next++) {
        if own != 0u {
            let tile = find(start / SIDE + vec2i(next, 0), side);
            let line = tiles[tile][inside.y / 4][inside.y % 4];
            tiles[tile][inside.y / 4][inside.y % 4] = select(line & ~own, line | own, is_alive);
        }
        own = cells >> u32(SIDE - inside.x);
    }
}

// Gives the 32×4 cells from `corner` on. That lies within the directory, and its line is a multiple of four.
fn rows_at(corner: vec2i, of_side: u32) -> Row {
    let tile = corner / SIDE;
    let inside = corner % SIDE;
    let next = min(tile.x + vec2i(1, 2), vec2i(DIRECTORY_SIDE - 1));
    let first = tiles[find(tile, of_side)][inside.y / 4];
    let second = tiles[find(vec2i(next.x, tile.y), of_side)][inside.y / 4];
    var rows = (first >> Row(u32(inside.x))) | (second << Row(u32(SIDE - inside.x)));
    if 2 * SIDE - inside.x < 32 {
        rows |= tiles[find(vec2i(next.y, tile.y), of_side)][inside.y / 4] << Row(u32(2 * SIDE - inside.x));
    }
    return rows;
}

fn three_tiles(middle: vec2i, of_side: u32) -> vec3u {
    return vec3u(find(middle - vec2i(1, 0), of_side), find(middle, of_side), find(middle + vec2i(1, 0), of_side));
}

// Joins four lines of the middle one of three tiles with the cells to their left and right.
fn with_side_halos(three: vec3u, part: u32) -> Row {
    return (tiles[three.x][part] >> Row(u32(SIDE - PASS))) | (tiles[three.y][part] << Row(u32(PASS)))
        | (tiles[three.z][part] << Row(u32(SIDE + PASS)));
}

// Gives a tile with its halo.
fn window_around(tile: vec2i, of_side: u32) -> Window {
    let level = three_tiles(tile, of_side);
    var window: Window;
    window[0] = with_side_halos(three_tiles(tile - vec2i(0, 1), of_side), u32(PARTS - 1));
    window[PART + 1u] = with_side_halos(level, PART); // unroll PART
    window[PARTS + 1] = with_side_halos(three_tiles(tile + vec2i(0, 1), of_side), 0u);
    return window;
}

fn without_halo(window: Window) -> Cells {
    var cells: Cells;
    cells[PART] = (window[PART + 1u] >> Row(u32(PASS))) & Row(ALL_COLUMNS); // unroll PART
    return cells;
}
