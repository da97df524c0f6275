// Separates the cells of a settled soup into clusters, exactly as the host's census does, and looks up their shapes.
//
// The envelope is every cell that lives in any generation. A cluster is a linked part of it.

// import search/passes

// Whether cells are linked across the whole diagonal of a neighbourhood. Others are, up to a distance of two.
const LINKS_CORNERS = false;

const MAX_CLUSTERS = 256u;

// These are the numbers of the shapes that the workgroup has found. None is counted unless all are known.
var<workgroup> found_shapes: array<u32, MAX_CLUSTERS>;
var<workgroup> found_count: atomic<u32>;
var<workgroup> doubts: atomic<u32>;

fn envelope_of(start: Window) -> Window {
    var cells = start;
    var envelope = start;
    for (var age = 0; age < PASS - 1; age++) {
        cells = stepped(age % 2 == 1, cells);
        envelope[BAND] |= cells[BAND]; // unroll BAND
    }
    return envelope;
}

// The soup is not stepped again, so its other side is free for the envelope.
fn store_envelope(tile: vec2i) {
    tiles[find(tile, 1u - side)] = without_halo(envelope_of(window_around(tile, side)));
}

fn widened(rows: Row) -> Row {
    return rows | (rows << Row(1u)) | (rows >> Row(1u));
}

// Gives the cells that are linked to those in lines that are `near` (up to one away) and `far` (two away).
fn linked_to(near: Row, far: Row) -> Row {
    return widened(widened(near) | select(far, widened(far), LINKS_CORNERS));
}

// The host has put each shape in the first free entry from its hash on. At least half of the entries are free.
fn note_shape(shape: Shape) {
    var hash = 0u;
    for (var word = 0; word < 8; word++) {
        hash = (hash ^ (hash >> 15u) ^ shape[word]) * 0x9e3779b1u;
    }
    var entry = (hash >> 16u) % (2u * MAX_SHAPES);
    while known_shapes[entry].number != 0u && !is_same_shape(known_shapes[entry].shape, shape) {
        entry = (entry + 1u) % (2u * MAX_SHAPES);
    }
    let index = atomicAdd(&found_count, 1u);
    if known_shapes[entry].number == 0u || index >= MAX_CLUSTERS {
        atomicAdd(&doubts, 1u);
    } else {
        found_shapes[index] = known_shapes[entry].number;
    }
}

// Gives the part of `envelope` that is linked to a cell. The first and the last band are left out.
fn flooded(envelope: Window, cell: vec2i) -> Window {
    var cluster: Window;
    cluster[cell.y / 4] = mask_of(Area(cell, cell + 1), vec2i(0, cell.y & ~3));
    loop {
        var grown_by = Row();
        for (var band = 1; band < 7; band++) {
            let above = cluster[band - 1];
            let rows = cluster[band];
            let below = cluster[band + 1];
            let near = rows | Row(above.w, rows.xyz) | Row(rows.yzw, below.x);
            let far = Row(above.zw, rows.xy) | Row(rows.zw, below.xy);
            cluster[band] = linked_to(near, far) & envelope[band];
            grown_by |= cluster[band] ^ rows;
        }
        if any_of(grown_by) == 0u {
            break;
        }
    }
    return cluster;
}

// Notes the cluster of a cell of the envelope, if that is its first cell in reading order.
fn note_cluster_from(cell: vec2i) {
    let corner = vec2i(cell.x - 16, ((cell.y - 2) & ~3) - 4);
    let start = cell - corner;
    var envelope: Window;
    for (var band = 1; band < 7; band++) {
        envelope[band] = rows_at(corner + vec2i(0, 4 * band), 1u - side);
    }
    var cluster = flooded(envelope, start);
    let reach = bounds_of(cluster);
    if reach.start.y < start.y || (cluster[start.y / 4][start.y % 4] & bit_span(0, start.x)) != 0u {
        return;
    }
    for (var band = reach.start.y / 4; 4 * band < reach.end.y; band++) {
        cluster[band] &= rows_at(corner + vec2i(0, 4 * band), side);
    }
    let bounds = bounds_of(cluster);
    let is_seen_whole = reach.start.x >= 2 && reach.end.x <= 30 && reach.end.y <= 26;
    if is_seen_whole && fits_a_shape(bounds) {
        note_shape(shape_of(cluster, bounds));
    } else {
        atomicAdd(&doubts, 1u);
    }
}

// Notes the clusters whose first cell is in a tile. Such a cell is linked to none before it.
fn note_clusters_in(tile: vec2i) {
    let corner = tile * SIDE - vec2i(PASS, 0);
    var above = rows_at(corner - vec2i(0, 4), 1u - side);
    for (var y = 0; y < SIDE; y += 4) {
        let rows = rows_at(corner + vec2i(0, y), 1u - side);
        let has_earlier = linked_to(Row(above.w, rows.xyz), Row(above.zw, rows.xy)) | (rows << Row(1u)) | (rows << Row(2u));
        var firsts = rows & ~has_earlier & Row(ALL_COLUMNS << u32(PASS));
        while any_of(firsts) != 0u && atomicLoad(&doubts) == 0u {
            let line = firstTrailingBit(any_of(min(firsts, Row(1u)) << Row(0u, 1u, 2u, 3u)));
            note_cluster_from(corner + vec2i(i32(firstTrailingBit(firsts[line])), y + i32(line)));
            firsts = select(firsts, firsts & (firsts - 1u), Row(0u, 1u, 2u, 3u) == Row(line));
        }
        above = rows;
    }
}

// Notes the clusters of a flight, which may be several spaceships side by side.
fn note_clusters_of(shape: Shape) {
    // In the middle of a window, they have room to move.
    var cells: Window;
    for (var band = 0; band < SHAPE_SIDE / 4; band++) {
        let lines = Row(shape[2 * band], shape[2 * band] >> 16u, shape[2 * band + 1], shape[2 * band + 1] >> 16u);
        cells[band + 2] = (lines & Row(0xffffu)) << Row(8u);
    }
    let envelope = envelope_of(cells);
    for (var rest = bounds_of(cells); !is_empty(rest); rest = bounds_of(cells)) {
        let y = rest.start.y;
        var cluster = flooded(envelope, vec2i(i32(firstTrailingBit(cells[y / 4][y % 4])), y));
        cluster[BAND] &= cells[BAND]; // unroll BAND
        cells[BAND] ^= cluster[BAND]; // unroll BAND
        note_shape(shape_of(cluster, bounds_of(cluster)));
    }
}
