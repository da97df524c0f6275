// The two kernels that look at the running soups after the last pass of a round.

// import search/passes

// A soup whose tiles are awake is given up once its population has repeated at so many reviews in a row.
const CONVINCING_REPEATS = 6u;

// Notes a flight if the last pass has only moved some cells in and around this tile, and nothing is near them.
fn spot_ship(tile: vec2i) {
    var before = window_around(tile, 1u - side);
    var after = window_around(tile, side);
    var changed: Window;
    changed[BAND] = before[BAND] ^ after[BAND]; // unroll BAND
    let suspect = bounds_of(changed);
    // Several windows may have the same spaceship. It belongs to the tile that has its middle.
    let middle = (suspect.start + suspect.end) / 2;
    if !fits_a_shape(suspect) || any(middle < vec2i(PASS)) || any(middle >= vec2i(PASS + SIDE)) {
        return;
    }
    before[BAND] &= mask_of(suspect, vec2i(0, 4 * i32(BAND))); // unroll BAND
    after[BAND] &= mask_of(suspect, vec2i(0, 4 * i32(BAND))); // unroll BAND
    let earlier = bounds_of(before);
    let later = bounds_of(after);
    let shift = later.start - earlier.start;
    if is_empty(later) || all(shift == vec2i(0)) || any(later.end - earlier.end != shift) {
        return;
    }
    let shape = shape_of(after, later);
    let corner = tile * SIDE - PASS;
    let area = moved(suspect, corner);
    if is_same_shape(shape, shape_of(before, earlier)) && is_clear(area, area, 0u) && is_clear(area, area, 1u) {
        let index = places[place].flight_count + atomicAdd(&places[place].spotted, 1u);
        if index < MAX_FLIGHTS {
            places[place].flights[index] = Flight(moved(later, corner), shift, shape);
        }
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn spot_ships(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    // The review fills these lists anew.
    if thread.x == 0u {
        atomicStore(&status.ended_count, 0u);
        atomicStore(&status.vacant_count, 0u);
    }
    let count = job_count();
    for (var job = thread.x; job < count; job += workgroups.x * WORKGROUP_SIZE) {
        spot_ship(begin_job(job));
    }
}

// Takes each spotted spaceship out of the tiles, unless it may meet another flight. That also keeps it from flying
// twice, if one tile has spotted it alone and another together with its neighbour.
fn let_ships_take_off() {
    let first = places[place].flight_count;
    let end = min(first + atomicExchange(&places[place].spotted, 0u), MAX_FLIGHTS);
    for (var index = first; index < end; index++) {
        let flight = places[place].flights[index];
        var is_safe = true;
        for (var other = 0u; other < places[place].flight_count; other++) {
            is_safe = is_safe && !may_meet(flight, places[place].flights[other]);
        }
        if is_safe && paint_ship(flight, false) {
            places[place].flights[places[place].flight_count] = flight;
            places[place].flight_count++;
        }
    }
}

// Gives the stage that a running soup is in now.
fn judged_stage() -> u32 {
    if places[place].busy_until < places[place].generation {
        places[place].repeats = 0u;
        return select(RUNNING, SETTLED, have_all_flights_left());
    }
    // Two rounds are 120 generations, which nearly every period in a soup divides.
    let population = atomicLoad(&places[place].population);
    let earlier = places[place].earlier_populations;
    places[place].earlier_populations = vec2u(population, earlier.x);
    places[place].repeats = select(0u, places[place].repeats + 1u, population == earlier.y);
    return select(RUNNING, GIVEN_UP, places[place].repeats >= CONVINCING_REPEATS);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn review(@builtin(global_invocation_id) thread: vec3u) {
    enter(thread.x);
    // A round that comes after the budget is spent has stepped nothing.
    if places[place].stage == RUNNING && places[place].generation > places[place].reviewed_generation {
        places[place].reviewed_generation = places[place].generation;
        let_ships_take_off();
        places[place].stage = judged_stage();
    }
    if places[place].stage == VACANT {
        lists.vacant_places[atomicAdd(&status.vacant_count, 1u)] = place;
    } else if places[place].stage != RUNNING {
        lists.ended_places[atomicAdd(&status.ended_count, 1u)] = place;
    }
}
