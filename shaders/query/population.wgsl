// Counts the live cells in the tiles of all jobs, between two passes.

// import shared/tiles
// import shared/others
// import shared/jobs

// The host adds these up. With so many, none overflows and few threads queue for the same one.
const COUNTERS = 256u;

@group(0) @binding(2) var<storage, read_write> counters: array<atomic<u32>, COUNTERS>;

@compute @workgroup_size(8, 8)
fn population(@builtin(global_invocation_id) id: vec3u) {
    let job = tile_index(id);
    if job >= arrayLength(&jobs) {
        return;
    }
    let place = jobs[job].around[4];
    var counts = vec4u();
    for (var y = i32(id.y) * BAND_HEIGHT; y < i32(id.y + 1u) * BAND_HEIGHT; y++) {
        counts += countOneBits(occupied_cells(place, y));
    }
    if total(counts) > 0u {
        atomicAdd(&counters[job % COUNTERS], total(counts));
    }
}
