// Shares the jobs out for a kernel in which each thread walks down a strip of one tile. The file that
// imports this has `step_strip`, which takes the tile, the strip's first row and the one after its last.
//
// The threads of a workgroup take the same rows of consecutive jobs, so they read adjacent texels.

// import shared/tiles
// import shared/jobs

const WORKGROUP_SIZE = 64;

struct Params {
    // The distance from the last tile's corner to the first one's, where a torus is joined.
    seam: vec2i,
    // Where the universe begins in its first tile and ends in its last.
    first_cell: vec2i,
    end_cell: vec2i,
    first_job: u32,
    end_job: u32,
    rows_per_thread: i32,
    laps: i32,
}

@group(0) @binding(0) var<uniform> params: Params;

@compute @workgroup_size(WORKGROUP_SIZE)
fn step(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let job = params.first_job + group_index(group) * u32(WORKGROUP_SIZE) + thread;
    if job >= params.end_job {
        return;
    }
    let first_row = jobs[job].first_row + i32(group.x) * params.rows_per_thread;
    let wanted = vec2i(first_row, min(first_row + params.rows_per_thread, jobs[job].end_row));
    if wanted.x < wanted.y {
        step_strip(tile_of(job), wanted);
    }
}
