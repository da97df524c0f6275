// Rectangles, and the shapes of the cells in a window.

// import search/state

const SHAPE_SIDE = 16;

fn grown(area: Area, margin: i32) -> Area {
    return Area(area.start - margin, area.end + margin);
}

fn moved(area: Area, offset: vec2i) -> Area {
    return Area(area.start + offset, area.end + offset);
}

fn intersection(a: Area, b: Area) -> Area {
    return Area(max(a.start, b.start), min(a.end, b.end));
}

fn is_empty(area: Area) -> bool {
    return any(area.end <= area.start);
}

fn fits_a_shape(area: Area) -> bool {
    return !is_empty(area) && all(area.end - area.start <= vec2i(SHAPE_SIDE));
}

// Sets the bits from `start` up to `end`, as far as they lie in a word.
fn bit_span(start: i32, end: i32) -> u32 {
    let from_start = select(0xffffffffu << u32(max(start, 0)), 0u, start >= 32);
    let from_end = select(0xffffffffu << u32(max(end, 0)), 0u, end >= 32);
    return from_start & ~from_end;
}

// Gives the cells of `area` among the 32×4 that begin at `corner`.
fn mask_of(area: Area, corner: vec2i) -> Row {
    let lines = corner.y + vec4i(0, 1, 2, 3);
    let columns = Row(bit_span(area.start.x - corner.x, area.end.x - corner.x));
    return select(Row(), select(Row(), columns, lines < vec4i(area.end.y)), lines >= vec4i(area.start.y));
}

fn any_of(rows: Row) -> u32 {
    return rows.x | rows.y | rows.z | rows.w;
}

// Gives the smallest area around the cells, which is empty if there are none.
fn bounds_of(cells: Window) -> Area {
    var columns = 0u;
    var lines = 0u;
    for (var band = 0u; band < 8u; band++) {
        columns |= any_of(cells[band]);
        lines |= any_of(min(cells[band], Row(1u)) << Row(0u, 1u, 2u, 3u)) << (4u * band);
    }
    let bits = vec2u(columns, lines);
    return Area(vec2i(countTrailingZeros(bits)), 32 - vec2i(countLeadingZeros(bits)));
}

// The bounds are those of the cells, and fit a shape.
fn shape_of(cells: Window, bounds: Area) -> Shape {
    var shape: Shape;
    for (var y = bounds.start.y; y < bounds.end.y; y++) {
        let line = u32(y - bounds.start.y);
        shape[line / 2u] |= (cells[y / 4][y % 4] >> u32(bounds.start.x)) << (16u * (line % 2u));
    }
    return shape;
}

fn line_of(shape: Shape, line: i32) -> u32 {
    return (shape[line / 2] >> (16u * u32(line % 2))) & 0xffffu;
}

fn is_same_shape(a: Shape, b: Shape) -> bool {
    var different = 0u;
    for (var word = 0; word < 8; word++) {
        different |= a[word] ^ b[word];
    }
    return different == 0u;
}
