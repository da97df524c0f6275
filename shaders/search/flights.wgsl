// Spaceships that are moved without being stepped. No two flights ever come near each other.

// import search/tiles

// Cells that are further apart than this cannot affect each other during a pass, even at the speed of light.
const CLEARANCE = 2 * PASS;

// Tells whether no cell lives within the clearance of `area`, apart from those in `ignored`. The area fits a shape.
fn is_clear(area: Area, ignored: Area, of_side: u32) -> bool {
    let near = intersection(grown(area, CLEARANCE), cell_extent());
    if is_empty(near) {
        return true;
    }
    var found = Row();
    for (var y = near.start.y & ~3; y < near.end.y; y += 4) {
        let corner = vec2i(near.start.x, y);
        found |= rows_at(corner, of_side) & mask_of(near, corner) & ~mask_of(ignored, corner);
    }
    return any_of(found) == 0u;
}

// Puts a spaceship into the tiles, or takes it out. It fails, and changes no cell, if there is no room for the tiles.
fn paint_ship(flight: Flight, is_alive: bool) -> bool {
    if !wake(flight.area) {
        return false;
    }
    for (var line = 0; line < flight.area.end.y - flight.area.start.y; line++) {
        paint(flight.area.start + vec2i(0, line), line_of(flight.shape, line), is_alive);
    }
    return true;
}

// Puts back each spaceship that a cell has come near. It fails if there is no room for one.
fn land_flights_in_danger() -> bool {
    for (var index = i32(places[place].flight_count) - 1; index >= 0; index--) {
        if !is_clear(places[place].flights[index].area, Area(), side) {
            if !paint_ship(places[place].flights[index], true) {
                return false;
            }
            places[place].flight_count--;
            places[place].flights[index] = places[place].flights[places[place].flight_count];
        }
    }
    return true;
}

// Tells whether the two are within their clearance, or ever may be.
fn may_meet(a: Flight, b: Flight) -> bool {
    let velocity = a.shift - b.shift;
    let near = grown(a.area, CLEARANCE);
    // On each axis, the two overlap while `a` has moved by more than the first distance and less than the second.
    let touching = b.area.start - near.end;
    let past = b.area.end - near.start;
    var first_pass = 0;
    var last_pass = 0x7fffffff;
    for (var axis = 0; axis < 2; axis++) {
        if velocity[axis] != 0 {
            let passes = vec2i(touching[axis], past[axis]) / velocity[axis];
            first_pass = max(first_pass, min(passes.x, passes.y));
            last_pass = min(last_pass, max(passes.x, passes.y));
        } else if touching[axis] >= 0 || past[axis] <= 0 {
            return false;
        }
    }
    return first_pass <= last_pass;
}

// Tells whether every flight is past all tiles, and not coming back.
fn have_all_flights_left() -> bool {
    let near = grown(cell_extent(), CLEARANCE);
    for (var index = 0u; index < places[place].flight_count; index++) {
        let area = places[place].flights[index].area;
        let shift = places[place].flights[index].shift;
        let is_beyond = (area.start >= near.end) & (shift >= vec2i(0));
        let is_before = (area.end <= near.start) & (shift <= vec2i(0));
        if !any(is_beyond) && !any(is_before) {
            return false;
        }
    }
    return true;
}
