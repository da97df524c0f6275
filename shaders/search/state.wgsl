// The buffers of a search.

// The host chooses these by the adapter and its memory.
const PLACES = 1024u;
const TILES = 49152u;
const RECORDS = 8192u;

const WORKGROUP_SIZE = 64u;
const BATCHES = 16u;
const MAX_SHAPES = 16384u;
const MAX_FLIGHTS = 48u;

// A tile is this many cells wide and high, and is stored in parts of four lines.
const SIDE = 24;
const PARTS = 6;
const PASS = 4;
// A soup has room for this many tiles each way. Those on the rim stay absent, so that every other has neighbours.
const DIRECTORY_SIDE = 32;

// These are four lines of cells. The lowest bit of each is its leftmost cell.
alias Row = vec4u;
alias Cells = array<Row, PARTS>;
// These are 32×32 cells, such as a tile with a halo of four cells all round.
alias Window = array<Row, 8>;
// Up to 16×16 cells that touch the top and the left edge. A word has two lines.
alias Shape = array<u32, 8>;

// The end is not included.
struct Area {
    start: vec2i,
    end: vec2i,
}

// A spaceship that has been taken out of the tiles. It moves by `shift` in each pass.
struct Flight {
    area: Area,
    shift: vec2i,
    shape: Shape,
}

// A place is in one of these stages.
const VACANT = 0u;
const RUNNING = 1u;
const SETTLED = 2u;
const GIVEN_UP = 3u;

struct Place {
    stage: u32,
    batch: u32,
    // This counts from the batch's first soup.
    soup: u32,
    generation: u32,
    // No tile has been stepped since this generation.
    busy_until: u32,
    // This includes the spaceships in flight.
    population: atomic<u32>,
    // These are the populations at the last two reviews, and how many reviews in a row have found a repeat.
    earlier_populations: vec2u,
    repeats: u32,
    reviewed_generation: u32,
    // All its tiles lie in here. It is counted in tiles.
    extent: Area,
    flight_count: u32,
    // So many more flights wait for the review.
    spotted: atomic<u32>,
    // These have a word for each row of the directory, and a bit for each tile.
    awake: array<atomic<u32>, DIRECTORY_SIDE>,
    present: array<u32, DIRECTORY_SIDE>,
    flights: array<Flight, MAX_FLIGHTS>,
    // This has the slot of each tile. An absent tile has slot 0, which stays empty.
    directory: array<u32, DIRECTORY_SIDE * DIRECTORY_SIDE>,
}

// Soups with consecutive numbers, whose objects are counted together.
struct Batch {
    // Each soup that is started takes the next ticket.
    first_ticket: u32,
    soups: u32,
    // The host has hashed the first seed up to the block in which its number begins.
    hash_state: array<u32, 8>,
    // These are the one or two blocks that are left, and the place of the number's last digit among their bytes.
    blocks: u32,
    last_digit: u32,
    message: array<u32, 32>,
}

// What the host asks for.
struct Orders {
    // A new soup lies in here.
    soup_area: Area,
    // No further pass begins once this many tiles have been stepped.
    job_budget: u32,
    end_ticket: u32,
    // A soup that has been busy until this generation may be among the longest-lived.
    notable_lifespan: u32,
    // The outbox has three parts, which take turns.
    first_record: u32,
    batches: array<Batch, BATCHES>,
    // Each entry says that a bit of the hash makes a cell live. Its bytes are the bit, the column and the line.
    stencil: array<u32>,
}

// What the host reads after each submission.
struct Status {
    // The host sets these to 0 before each submission.
    jobs_listed: atomic<u32>,
    // The jobs of this pass, and those of the next, are counted from here.
    first_job: u32,
    next_first_job: u32,
    threads_stepping: u32,
    records_wanted: atomic<u32>,
    records_written: atomic<u32>,

    // These go on from one submission to the next.
    next_ticket: atomic<u32>,
    free_count: atomic<i32>,
    ended_count: atomic<u32>,
    vacant_count: atomic<u32>,
    has_cut_a_loop: atomic<u32>,
    // So many soups of each batch have been counted or handed back.
    finished: array<atomic<u32>, BATCHES>,
}

struct Lists {
    // A job is a place and the index of a tile in its directory.
    jobs: array<u32, TILES>,
    free_slots: array<u32, TILES>,
    ended_places: array<u32, PLACES>,
    vacant_places: array<u32, PLACES>,
}

// An entry of a hash table. The shapes are numbered from 1, and 0 marks an empty entry.
struct KnownShape {
    shape: Shape,
    number: u32,
}

// A tile or a spaceship of a soup that is handed back. The records of one soup follow each other.
struct Record {
    batch: u32,
    soup: u32,
    generation: u32,
    left: i32,
    top: i32,
    lines: array<u32, SIDE>,
}

@group(0) @binding(0) var<storage, read> orders: Orders;
@group(0) @binding(1) var<storage, read> known_shapes: array<KnownShape>;
@group(0) @binding(2) var<storage, read_write> status: Status;
@group(0) @binding(3) var<storage, read_write> lists: Lists;
@group(0) @binding(4) var<storage, read_write> places: array<Place>;
// Each slot has two sides, and a pass steps from one to the other. A tile that is asleep is the same on both.
@group(0) @binding(5) var<storage, read_write> tiles: array<Cells>;
// Each batch has a count for each shape.
@group(0) @binding(6) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> outbox: array<Record>;

// This is the place that the thread works on, and the side that has its present generation.
var<private> place: u32;
var<private> side: u32;

fn enter(index: u32) {
    place = index;
    side = places[place].generation / u32(PASS) % 2u;
}
