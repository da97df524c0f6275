// After a pass, finds which bands of each job changed and which hold live cells.

// import shared/tiles
// import shared/others
// import shared/jobs

struct Outcome {
    changed: array<atomic<u32>, 2>,
    occupied: array<atomic<u32>, 2>,
}

@group(0) @binding(2) var<storage, read_write> outcomes: array<Outcome>;

@compute @workgroup_size(8, 8)
fn compare(@builtin(global_invocation_id) id: vec3u) {
    let job = tile_index(id);
    if job >= arrayLength(&outcomes) {
        return;
    }
    let place = jobs[job].around[4];
    let top = i32(id.y) * BAND_HEIGHT;
    let end = min(top + BAND_HEIGHT, jobs[job].end_row);
    var changed = false;
    var occupied = false;
    // A busy band is decided by its first row, so a soup pays almost nothing for this kernel.
    for (var y = max(top, jobs[job].first_row); y < end && !changed; y++) {
        let cells = occupied_cells(place, y);
        changed = !is_empty(changed_cells(place, y));
        occupied = occupied || changed || !is_empty(cells);
    }
    if changed {
        atomicOr(&outcomes[job].changed[id.y / 32u], 1u << (id.y % 32u));
    }
    if occupied {
        atomicOr(&outcomes[job].occupied[id.y / 32u], 1u << (id.y % 32u));
    }
}
