// A workgroup takes a soup that has ended. It counts the soup's shapes or hands its cells back, and vacates the place.

// import search/clusters

// There is a thread for each row of the directory.
const CENSUS_THREADS = u32(DIRECTORY_SIDE);

// The first thread gives one of these verdicts, or else the index of the soup's first record.
const COUNT = 0xffffffffu;
const WAIT = 0xfffffffeu;

var<workgroup> verdict: u32;
var<workgroup> occupied_tiles: atomic<u32>;
var<workgroup> records_filled: atomic<u32>;

var<private> census_thread: u32;
var<private> census_extent: Area;

fn extent_size() -> u32 {
    let size = max(census_extent.end - census_extent.start, vec2i(0));
    return u32(size.x * size.y);
}

// The tiles of the extent are numbered in reading order.
fn nth_tile(index: u32) -> vec2i {
    let width = census_extent.end.x - census_extent.start.x;
    return census_extent.start + vec2i(i32(index) % width, i32(index) / width);
}

fn is_present(tile: vec2i) -> bool {
    return find(tile, 0u) != 0u;
}

fn has_cells(tile: vec2i) -> bool {
    var cells = Row();
    cells |= tiles[find(tile, side)][PART]; // unroll PART
    return any_of(cells) != 0u;
}

fn survey_tiles(needs_envelope: bool) {
    for (var index = census_thread; index < extent_size(); index += CENSUS_THREADS) {
        let tile = nth_tile(index);
        atomicAdd(&occupied_tiles, u32(has_cells(tile)));
        if needs_envelope && is_present(tile) {
            store_envelope(tile);
        }
    }
}

fn note_all_shapes() {
    for (var index = census_thread; index < extent_size(); index += CENSUS_THREADS) {
        if is_present(nth_tile(index)) {
            note_clusters_in(nth_tile(index));
        }
    }
    for (var index = census_thread; index < places[place].flight_count; index += CENSUS_THREADS) {
        note_clusters_of(places[place].flights[index].shape);
    }
}

// The first record of a soup is empty, so that there is one even if all cells have died.
fn reserve_records() -> u32 {
    places[place].stage = GIVEN_UP;
    let count = 1u + atomicLoad(&occupied_tiles) + places[place].flight_count;
    if atomicLoad(&status.records_wanted) >= RECORDS {
        return WAIT;
    }
    let first = atomicAdd(&status.records_wanted, count);
    if first + count > RECORDS {
        return WAIT;
    }
    atomicMax(&status.records_written, first + count);
    return orders.first_record + first;
}

// Fills in the next record but for its lines, and gives its index.
fn begin_record(first: u32, corner: vec2i) -> u32 {
    let index = first + atomicAdd(&records_filled, 1u);
    let owner = &places[place];
    outbox[index] = Record((*owner).batch, (*owner).soup, (*owner).generation, corner.x, corner.y, array<u32, SIDE>());
    return index;
}

fn hand_back(first: u32) {
    if census_thread == 0u {
        begin_record(first, vec2i(0));
    }
    for (var index = census_thread; index < extent_size(); index += CENSUS_THREADS) {
        let tile = nth_tile(index);
        if has_cells(tile) {
            let record = begin_record(first, tile * SIDE);
            for (var y = 0; y < SIDE; y++) {
                outbox[record].lines[y] = tiles[find(tile, side)][y / 4][y % 4];
            }
        }
    }
    for (var index = census_thread; index < places[place].flight_count; index += CENSUS_THREADS) {
        let record = begin_record(first, places[place].flights[index].area.start);
        for (var y = 0; y < SHAPE_SIDE; y++) {
            outbox[record].lines[y] = line_of(places[place].flights[index].shape, y);
        }
    }
}

fn count_shapes() {
    for (var index = census_thread; index < atomicLoad(&found_count); index += CENSUS_THREADS) {
        atomicAdd(&counts[places[place].batch * MAX_SHAPES + found_shapes[index] - 1u], 1u);
    }
}

// Each thread frees the tiles that it has handed back itself. A free slot is empty.
fn vacate() {
    for (var index = census_thread; index < extent_size(); index += CENSUS_THREADS) {
        let entry = directory_index(nth_tile(index));
        let slot = places[place].directory[entry];
        if slot != 0u {
            tiles[2u * slot] = Cells();
            tiles[2u * slot + 1u] = Cells();
            places[place].directory[entry] = 0u;
            lists.free_slots[atomicAdd(&status.free_count, 1)] = slot;
        }
    }
    atomicStore(&places[place].awake[census_thread], 0u);
    places[place].present[census_thread] = 0u;
    if census_thread == 0u {
        places[place].stage = VACANT;
        lists.vacant_places[atomicAdd(&status.vacant_count, 1u)] = place;
        atomicAdd(&status.finished[places[place].batch], 1u);
    }
}

// Some drivers end every loop early once a thread has gone round loops 65,535 times in all.
fn check_that_loops_work() {
    var rounds = 0u;
    for (var bits = orders.job_budget | 3u; bits != 0u; bits &= bits - 1u) {
        rounds++;
    }
    if rounds != countOneBits(orders.job_budget | 3u) {
        atomicStore(&status.has_cut_a_loop, 1u);
    }
}

// A soup for which no workgroup is left is listed again in the next round.
@compute @workgroup_size(CENSUS_THREADS)
fn take_census(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) workgroup: vec3u) {
    census_thread = thread;
    // A workgroup with no soup does not leave early, since some compilers refuse a barrier after that.
    let has_a_soup = workgroup.x < atomicLoad(&status.ended_count);
    var may_be_counted = false;
    if has_a_soup {
        enter(lists.ended_places[workgroup.x]);
        census_extent = places[place].extent;
        may_be_counted = places[place].stage == SETTLED && places[place].busy_until < orders.notable_lifespan;
        survey_tiles(may_be_counted);
    }
    storageBarrier();
    if may_be_counted {
        note_all_shapes();
    }
    storageBarrier();
    workgroupBarrier();
    if has_a_soup && thread == 0u {
        verdict = COUNT;
        if !may_be_counted || atomicLoad(&doubts) != 0u {
            verdict = reserve_records();
        }
    }
    workgroupBarrier();
    if has_a_soup && verdict != WAIT {
        if verdict == COUNT {
            count_shapes();
        } else {
            hand_back(verdict);
        }
        vacate();
    }
    check_that_loops_work();
}
