// The list of tiles that are awake.

// import shared/tiles

struct Job {
    // The places of the 3×3 tiles around this one, row by row. Absent tiles are a shared empty one.
    around: array<u32, 9>,
    first_row: i32,
    end_row: i32,
    // The edges of the universe that the tile lies on.
    rim: u32,
}

const WEST = 1u;
const NORTH = 2u;
const EAST = 4u;
const SOUTH = 8u;

@group(0) @binding(1) var<storage, read> jobs: array<Job>;
