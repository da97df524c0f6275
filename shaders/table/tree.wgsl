// Looks cells up in a rule's decision tree.

// Each cell that the tree asks for, in order, by how far it is to the right and below.
const INPUT = vec2i(0, 0);
const ROOT = 0u;

// A node has an entry for each state: where the next node begins, or after the last input, the next state.
@group(0) @binding(3) var<storage, read> tree: array<u32>;

fn entries_at(indices: vec4u) -> vec4u {
    return vec4u(tree[indices.x], tree[indices.y], tree[indices.z], tree[indices.w]);
}

// The next states of the four cells at these bits of their components.
fn next_states(rows: Rows, bits: vec4u) -> vec4u {
    var entries = vec4u(ROOT);
    entries = entries_at(entries + states_at(rows[1 + INPUT.y], INPUT.x, bits)); // unroll INPUT
    return entries;
}
