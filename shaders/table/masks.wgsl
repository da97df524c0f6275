// Looks cells up among a rule's transitions, for a table that has no tree.
//
// For each input and each state, a mask has a bit for every transition that allows it. The lowest
// bit that is in all of a cell's masks is the transition that decides.

// Each cell that is asked for: how far it is to the right and below, and its number.
const INPUT = vec3i(0, 0, 0);
const INPUTS = 1u;
const STATES = 2u;
// A group is 128 bits of a mask.
const GROUPS = 1u;
// Mesa's software adapters end a thread's loops after 65,535 turns, so a turn may need several groups.
const GROUPS_PER_TURN = 1u;
const GROUP_IN_TURN = 0u;
const NONE = 0xffffffffu;

// The masks, by input and then by state. A byte for the new state of each transition follows.
@group(0) @binding(3) var<storage, read> masks: array<vec4u>;

// For each input, where the masks of four cells begin.
alias Starts = array<vec4u, INPUTS>;

fn first_match(starts: Starts, cell: u32, group: u32) -> u32 {
    var matching = vec4u(NONE);
    matching &= masks[starts[INPUT.z][cell] + group]; // unroll INPUT
    let numbers = vec4u(128u * group) + vec4u(0u, 32u, 64u, 96u) + firstTrailingBit(matching);
    let found = select(numbers, vec4u(NONE), matching == vec4u());
    return min(min(found.x, found.y), min(found.z, found.w));
}

fn first_matches(starts: Starts, wanted_group: u32) -> vec4u {
    let group = min(wanted_group, GROUPS - 1u);
    return vec4u(
        first_match(starts, 0u, group),
        first_match(starts, 1u, group),
        first_match(starts, 2u, group),
        first_match(starts, 3u, group),
    );
}

fn output_of(transition: u32) -> u32 {
    let word = masks[INPUTS * STATES * GROUPS + transition / 16u][transition / 4u % 4u];
    return extractBits(word, 8u * (transition % 4u), 8u);
}

// The next states of the four cells at these bits of their components.
fn next_states(rows: Rows, bits: vec4u) -> vec4u {
    var starts = Starts();
    starts[INPUT.z] = (u32(INPUT.z) * STATES + states_at(rows[1 + INPUT.y], INPUT.x, bits)) * GROUPS; // unroll INPUT
    var found = vec4u(NONE);
    for (var group = 0u; group < GROUPS && any(found == vec4u(NONE)); group += GROUPS_PER_TURN) {
        found = min(found, first_matches(starts, group + GROUP_IN_TURN)); // unroll GROUP_IN_TURN
    }
    return vec4u(output_of(found.x), output_of(found.y), output_of(found.z), output_of(found.w));
}
