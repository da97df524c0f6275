// Life's fate as NVIDIA cards get it. It is the circuit `with_three_inputs` of conway.rs.
//
// These cards do any function of three inputs in one instruction, but WGSL cannot ask for it. The
// driver fuses operators greedily, so equal formulas differ: on an H100 a sum of products took four
// times the instructions of this spelling, which is within 7% of the ideal. Time any change on a card.

fn fate(odd: bool, inputs: Inputs) -> Row {
    let a_low = inputs[0];
    let a_high = inputs[1];
    let b_low = inputs[2];
    let b_high = inputs[3];
    let outer_low = inputs[4];
    let outer_high = inputs[5];
    let centre = inputs[6];

    // Two adjacent cells share these three gates.
    let first = b_high ^ ((b_high ^ a_high) & (b_high ^ ~a_low));
    let second = a_low ^ ((a_low ^ first) & (a_low ^ b_low));
    let third = a_high ^ (b_high ^ (first & (a_high | b_high)));

    // Life needs a total of 3, or of 4 with a live centre.
    let even = outer_low ^ (b_low ^ ~a_low);
    let fourth = first ^ ((first ^ second) & (first ^ ~even));
    let neither_three_nor_four = outer_high ^ (fourth ^ (~third | (outer_high & fourth)));
    return ~neither_three_nor_four & (centre | ~even);
}
