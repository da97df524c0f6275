// Runs the small soups of a search until they seem to have settled, and hands back their cells.
//
// A workgroup takes one soup after another. It keeps the soup in tiles of 24×24 cells on the open
// plane, which it finds through a hash table. In a pass, each thread steps one of the tiles that
// are awake by four generations. Stepping is exact, so a soup may be handed back at any time: the
// host takes the census, and goes on stepping if it has to.

// import search/soup_sums | search/soup_cells

const WORKGROUP_SIZE = 32u;
// A workgroup stops after this many soups, and a soup after this many generations.
const SOUPS_PER_WORKGROUP = 1024u;
const MAX_GENERATION = 16384u;

const SIDE = 24u;
const PASS = 4u;
// A tile is stored in parts of four rows.
const PARTS = 6u;
const SLOTS = 2048u;
// With more tiles than this, the hash table would be slow.
const MAX_TILES = 1536u;
const MAX_JOBS = 512u;
const NO_SOUP = 0xffffffffu;

// These are four rows of cells. The lowest bit of each is its leftmost cell.
alias Row = vec4u;
alias Cells = array<Row, PARTS>;
// A tile with a halo of four cells all round.
alias Window = array<Row, 8>;

// A tile on its way in or out.
struct Record {
    key: u32,
    rows: array<u32, SIDE>,
}

// What became of a soup. Its tiles are a run of records.
struct Report {
    generation: u32,
    first_record: u32,
    records: u32,
    // Unless all threads vouch for the soup, the host starts it afresh.
    witnesses: atomic<u32>,
}

struct Batch {
    soups: u32,
    records_per_soup: u32,
    soups_taken: atomic<u32>,
    records_used: atomic<u32>,
}

@group(0) @binding(0) var<storage, read_write> batch: Batch;
@group(0) @binding(1) var<storage, read> soups: array<Record>;
// Each workgroup has every slot twice, on two sides, and steps from one side to the other.
@group(0) @binding(2) var<storage, read_write> tiles: array<Cells>;
@group(0) @binding(3) var<storage, read_write> reports: array<Report>;
@group(0) @binding(4) var<storage, read_write> ash: array<Record>;

// A key has a tile's column in its low half and its row in the high half. No key is 0.
var<workgroup> keys: array<atomic<u32>, SLOTS>;
var<workgroup> tile_count: atomic<u32>;
// These slots are stepped in the next pass, and each has a bit in `is_listed`.
var<workgroup> jobs: array<u32, MAX_JOBS>;
var<workgroup> job_count: atomic<u32>;
var<workgroup> is_listed: array<atomic<u32>, SLOTS / 32u>;
// Each job leaves its slot here, and above that a bit for each of the nine tiles that it wakes.
var<workgroup> wakings: array<u32, MAX_JOBS>;
// Only the changes of the population matter, so it starts at any value.
var<workgroup> population: atomic<u32>;
var<workgroup> announcement: u32;

var<private> thread: u32;
var<private> first_tile: u32;

// Gives every thread the first one's value. This is also a barrier.
fn announced(value: u32) -> u32 {
    if thread == 0u {
        announcement = value;
    }
    return workgroupUniformLoad(&announcement);
}

fn tile_at(slot: u32, side: u32) -> u32 {
    return first_tile + 2u * slot + side;
}

// The directions are the nine tiles around and at a tile, in reading order.
fn key_towards(key: u32, direction: u32) -> u32 {
    return key + (direction % 3u - 1u) + ((direction / 3u - 1u) << 16u);
}

fn first_slot_for(key: u32) -> u32 {
    return (key * 0x9e3779b1u) / (0xffffffffu / SLOTS + 1u);
}

// Gives the slot of a tile. An absent tile gets the slot after the last, which stays empty.
fn find(key: u32) -> u32 {
    var slot = first_slot_for(key);
    var held = atomicLoad(&keys[slot]);
    while held != key && held != 0u {
        slot = (slot + 1u) % SLOTS;
        held = atomicLoad(&keys[slot]);
    }
    return select(SLOTS, slot, held == key);
}

// Lists a tile as a job, and creates it if it is absent. If there is no room, this pass is the last.
fn wake(key: u32) {
    var slot = first_slot_for(key);
    loop {
        let held = atomicLoad(&keys[slot]);
        if held == key {
            break;
        }
        if held != 0u {
            slot = (slot + 1u) % SLOTS;
        } else if atomicLoad(&tile_count) > MAX_TILES {
            return;
        } else if atomicCompareExchangeWeak(&keys[slot], 0u, key).exchanged {
            atomicAdd(&tile_count, 1u);
            tiles[tile_at(slot, 0u)] = Cells();
            tiles[tile_at(slot, 1u)] = Cells();
        }
    }
    let bit = 1u << (slot % 32u);
    if (atomicOr(&is_listed[slot / 32u], bit) & bit) == 0u {
        list(slot);
    }
}

fn list(slot: u32) {
    let index = atomicAdd(&job_count, 1u);
    if index < MAX_JOBS {
        jobs[index] = slot;
    }
}

fn any_of(rows: Row) -> u32 {
    return rows.x | rows.y | rows.z | rows.w;
}

fn sum_of(counts: Row) -> u32 {
    return counts.x + counts.y + counts.z + counts.w;
}

// Joins four rows of the middle one of three tiles with the cells to their left and right.
fn with_side_halos(three: vec3u, part: u32) -> Row {
    return (tiles[three.x][part] >> Row(SIDE - PASS)) | (tiles[three.y][part] << Row(PASS))
        | (tiles[three.z][part] << Row(SIDE + PASS));
}

fn three_tiles(middle_key: u32, side: u32) -> vec3u {
    return vec3u(tile_at(find(middle_key - 1u), side), tile_at(find(middle_key), side), tile_at(find(middle_key + 1u), side));
}

// The parts of a window and of a tile, and the generations of a pass, are unrolled.
const BAND = 0u;
const PART = 0u;
const AGE = 0u;

// Steps a window one generation. A line of wrong cells creeps in from each edge.
fn stepped(odd: bool, cells: Window) -> Window {
    var next: Window;
    next[BAND] = fates(odd, cells[max(BAND, 1u) - 1u].w, cells[BAND], cells[min(BAND + 1u, 7u)].x); // unroll BAND
    return next;
}

// Gives a bit for each of three tiles side by side that sees any of these columns of the middle one.
fn seen_across(columns: u32) -> u32 {
    let west = select(0u, 1u, (columns & ((1u << PASS) - 1u)) != 0u);
    let east = select(0u, 4u, (columns >> (SIDE - PASS)) != 0u);
    return west | select(0u, 2u, columns != 0u) | east;
}

// Steps a tile to the other side, and gives a bit for each of the nine tiles that sees a change.
fn step_tile(slot: u32, side: u32) -> u32 {
    let key = atomicLoad(&keys[slot]);
    let level = three_tiles(key, side);
    var window: Window;
    window[0] = with_side_halos(three_tiles(key - 0x10000u, side), PARTS - 1u);
    window[PART + 1u] = with_side_halos(level, PART); // unroll PART
    window[PARTS + 1u] = with_side_halos(three_tiles(key + 0x10000u, side), 0u);
    window = stepped(AGE % 2u == 1u, window); // unroll AGE

    let before = tiles[level.y];
    var after: Cells;
    after[PART] = (window[PART + 1u] >> Row(PASS)) & Row((1u << SIDE) - 1u); // unroll PART
    tiles[tile_at(slot, 1u - side)] = after;

    var growth = Row();
    growth += countOneBits(after[PART]) - countOneBits(before[PART]); // unroll PART
    atomicAdd(&population, sum_of(growth));
    var changed = Row();
    changed |= after[PART] ^ before[PART]; // unroll PART
    let north = seen_across(any_of(after[0] ^ before[0]));
    let south = seen_across(any_of(after[PARTS - 1u] ^ before[PARTS - 1u]));
    return north | (seen_across(any_of(changed)) << 3u) | (south << 6u);
}

// Steps this many jobs, and lists the next ones. A tile that has not changed is the same on both sides, and may sleep.
fn step_pass(count: u32, side: u32) {
    for (var job = thread; job < count; job += WORKGROUP_SIZE) {
        let slot = jobs[job];
        atomicStore(&is_listed[slot / 32u], 0u);
        wakings[job] = slot | (step_tile(slot, side) << 16u);
    }
    atomicStore(&job_count, 0u);
    workgroupBarrier();
    for (var job = thread; job < count; job += WORKGROUP_SIZE) {
        let key = atomicLoad(&keys[wakings[job] & 0xffffu]);
        for (var directions = wakings[job] >> 16u; directions != 0u; directions &= directions - 1u) {
            wake(key_towards(key, firstTrailingBit(directions)));
        }
    }
    storageBarrier();
    workgroupBarrier();
}

// Puts a soup on side 0, with everything around it awake.
fn load(soup: u32) {
    for (var slot = thread; slot < SLOTS; slot += WORKGROUP_SIZE) {
        atomicStore(&keys[slot], 0u);
        atomicStore(&is_listed[slot / 32u], 0u);
    }
    atomicStore(&tile_count, 0u);
    atomicStore(&job_count, 0u);
    workgroupBarrier();
    let first = soup * batch.records_per_soup;
    for (var index = thread; index < 9u * batch.records_per_soup; index += WORKGROUP_SIZE) {
        wake(key_towards(soups[first + index / 9u].key, index % 9u));
    }
    storageBarrier();
    workgroupBarrier();
    for (var index = thread; index < PARTS * batch.records_per_soup; index += WORKGROUP_SIZE) {
        let record = &soups[first + index / PARTS];
        let y = 4u * (index % PARTS);
        let rows = Row((*record).rows[y], (*record).rows[y + 1u], (*record).rows[y + 2u], (*record).rows[y + 3u]);
        tiles[tile_at(find((*record).key), 0u)][index % PARTS] = rows;
    }
    storageBarrier();
}

// Steps the soup, and gives the generation reached.
fn run() -> u32 {
    var generation = 0u;
    var last_population = 0u;
    var quiet_since = 0u;
    loop {
        let now = atomicLoad(&population);
        quiet_since = select(generation, quiet_since, now == last_population);
        last_population = now;
        // An older soup is larger, so its gliders take longer to hit something.
        let is_quiet = generation - quiet_since > 128u + generation / 4u;
        let count = atomicLoad(&job_count);
        let is_full = count > MAX_JOBS || atomicLoad(&tile_count) > MAX_TILES;
        let count_or_none = announced(select(count, 0u, is_quiet || is_full || generation >= MAX_GENERATION));
        if count_or_none == 0u {
            break;
        }
        step_pass(count_or_none, generation / PASS % 2u);
        generation += PASS;
    }
    return generation;
}

// Some drivers end every loop early once a thread has gone round loops 65,535 times in all.
fn loops_still_work() -> bool {
    var rounds = 0u;
    for (var bits = batch.soups | 3u; bits != 0u; bits &= bits - 1u) {
        rounds++;
    }
    return rounds == countOneBits(batch.soups | 3u);
}

// Writes out the tiles that have cells, if there is room for them.
fn hand_back(soup: u32, generation: u32) {
    let side = generation / PASS % 2u;
    atomicStore(&job_count, 0u);
    workgroupBarrier();
    for (var slot = thread; slot < SLOTS; slot += WORKGROUP_SIZE) {
        if atomicLoad(&keys[slot]) != 0u {
            var cells = Row();
            cells |= tiles[tile_at(slot, side)][PART]; // unroll PART
            if any_of(cells) != 0u {
                list(slot);
            }
        }
    }
    workgroupBarrier();
    let count = atomicLoad(&job_count);
    var reserved = 0u;
    if thread == 0u {
        reserved = atomicAdd(&batch.records_used, count);
        reports[soup].generation = generation;
        reports[soup].first_record = reserved;
        reports[soup].records = count;
    }
    let first = announced(reserved);
    if count <= MAX_JOBS && first + count <= arrayLength(&ash) {
        for (var index = thread; index < count * SIDE; index += WORKGROUP_SIZE) {
            let slot = jobs[index / SIDE];
            let y = index % SIDE;
            ash[first + index / SIDE].rows[y] = tiles[tile_at(slot, side)][y / 4u][y % 4u];
            if y == 0u {
                ash[first + index / SIDE].key = atomicLoad(&keys[slot]);
            }
        }
        if loops_still_work() {
            atomicAdd(&reports[soup].witnesses, 1u);
        }
    }
    storageBarrier();
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn run_soups(@builtin(local_invocation_index) local: u32, @builtin(workgroup_id) workgroup: vec3u) {
    thread = local;
    first_tile = workgroup.x * 2u * (SLOTS + 1u);
    for (var turn = 0u; turn < SOUPS_PER_WORKGROUP; turn++) {
        var taken = 0u;
        if thread == 0u {
            let next = atomicAdd(&batch.soups_taken, 1u);
            taken = select(NO_SOUP, next, next < batch.soups);
        }
        let soup = announced(taken);
        if soup == NO_SOUP {
            break;
        }
        load(soup);
        hand_back(soup, run());
    }
}
