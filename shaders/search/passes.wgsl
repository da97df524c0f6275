// The two kernels of a pass, which steps every running soup by four generations.

// import search/flights
// import search/soup_sums | search/soup_cells

// The host has its own limits, which a soup must not reach here unseen.
const MAX_GENERATION = 32000u;
const MAX_POPULATION = 32768u;

const TILES_PER_PLACE = u32(DIRECTORY_SIDE * DIRECTORY_SIDE);

fn job_count() -> u32 {
    return atomicLoad(&status.jobs_listed) - status.first_job;
}

// Enters the place of a job, and gives its tile.
fn begin_job(index: u32) -> vec2i {
    let job = lists.jobs[index];
    enter(job / TILES_PER_PLACE);
    let tile = i32(job % TILES_PER_PLACE);
    return vec2i(tile % DIRECTORY_SIDE, tile / DIRECTORY_SIDE);
}

// Makes a job of each tile that is awake. It fails, and lists none, if there is no room for one.
fn list_jobs() -> bool {
    let rows = grown(places[place].extent, 1);
    var count = 0u;
    for (var y = rows.start.y; y < rows.end.y; y++) {
        let awake = atomicLoad(&places[place].awake[y]);
        if !provide(y, awake) {
            return false;
        }
        count += countOneBits(awake);
    }
    if count == 0u {
        return true;
    }
    // The jobs of a soup follow each other, so that the threads which read the same tiles run together.
    var job = atomicAdd(&status.jobs_listed, count) - status.next_first_job;
    for (var y = rows.start.y; y < rows.end.y; y++) {
        for (var awake = atomicExchange(&places[place].awake[y], 0u); awake != 0u; awake &= awake - 1u) {
            lists.jobs[job] = place * TILES_PER_PLACE + u32(y * DIRECTORY_SIDE) + firstTrailingBit(awake);
            job++;
        }
    }
    places[place].busy_until = places[place].generation + u32(PASS);
    return true;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn plan_pass(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x == 0u {
        status.first_job = status.next_first_job;
    }
    enter(thread.x);
    if places[place].stage != RUNNING || status.next_first_job >= orders.job_budget {
        return;
    }
    let is_too_large = places[place].generation >= MAX_GENERATION || atomicLoad(&places[place].population) > MAX_POPULATION;
    if is_too_large || !land_flights_in_danger() || !list_jobs() {
        places[place].stage = GIVEN_UP;
        return;
    }
    for (var index = 0u; index < places[place].flight_count; index++) {
        let flight = &places[place].flights[index];
        (*flight).area = moved((*flight).area, (*flight).shift);
    }
    places[place].generation += u32(PASS);
}

// Steps a window one generation. A line of wrong cells creeps in from each edge.
fn stepped(odd: bool, cells: Window) -> Window {
    var next: Window;
    next[BAND] = fates(odd, cells[max(BAND, 1u) - 1u].w, cells[BAND], cells[min(BAND + 1u, 7u)].x); // unroll BAND
    return next;
}

// Wakes those of three tiles side by side that see any of these columns of the middle one.
fn wake_across(middle: vec2i, columns: u32) {
    if columns != 0u {
        let west = select(0u, 1u, (columns & bit_span(0, PASS)) != 0u);
        let east = select(0u, 4u, (columns >> u32(SIDE - PASS)) != 0u);
        atomicOr(&places[place].awake[middle.y], (west | 2u | east) << u32(middle.x - 1));
    }
}

// The plan has moved the place on to the next generation, so this writes the present side.
fn step_tile(tile: vec2i) {
    var window = window_around(tile, 1u - side);
    let before = without_halo(window);
    window = stepped(AGE % 2u == 1u, window); // unroll AGE
    let after = without_halo(window);
    tiles[find(tile, side)] = after;

    var growth = Row();
    growth += countOneBits(after[PART]) - countOneBits(before[PART]); // unroll PART
    atomicAdd(&places[place].population, growth.x + growth.y + growth.z + growth.w);
    var changed = Row();
    changed |= after[PART] ^ before[PART]; // unroll PART
    wake_across(tile - vec2i(0, 1), any_of(after[0] ^ before[0]));
    wake_across(tile, any_of(changed));
    wake_across(tile + vec2i(0, 1), any_of(after[PARTS - 1] ^ before[PARTS - 1]));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn step_tiles(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let count = job_count();
    if thread.x == 0u {
        status.next_first_job = status.first_job + count;
        status.threads_stepping += (count + WORKGROUP_SIZE - 1u) / WORKGROUP_SIZE * WORKGROUP_SIZE;
    }
    for (var job = thread.x; job < count; job += workgroups.x * WORKGROUP_SIZE) {
        step_tile(begin_job(job));
    }
}
