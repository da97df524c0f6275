// The last dispatch of every compute pass. The host checks the count, and so knows that the pass ran.

@group(0) @binding(0) var<storage, read_write> passes_finished: u32;

@compute @workgroup_size(1)
fn count_pass() {
    passes_finished += 1u;
}
