// Decides the cells of a batch in which each grid has its own Life-like rule.
//
// A rule is a word for even and one for odd generations. Each half of a word has a bit for each number of live cells
// in the whole square. The low half is for a dead centre, and the high half for a live one.

// import batch/sums

// The host adds Life's circuits, of which `fate` goes unused.
alias Inputs = array<Row, 7>;

fn chosen(choice: Row, if_unset: Row, if_set: Row) -> Row {
    return if_unset ^ (choice & (if_unset ^ if_set));
}

fn all_if_odd(bits: u32) -> Row {
    return Row(0u - (bits & 1u));
}

// Gives the fates of cells that have `count` or one more in their square.
fn fates_at(rule: u32, count: u32, ones: Row, centre: Row) -> Row {
    let bits = rule >> count;
    let even = chosen(centre, all_if_odd(bits), all_if_odd(bits >> 16u));
    return chosen(ones, even, chosen(centre, all_if_odd(bits >> 1u), all_if_odd(bits >> 17u)));
}

fn fates(odd: bool, alive: Square, rule_index: i32) -> Row {
    let rule = stored[rule_index + i32(odd)];
    let sums = line_sums(alive);
    let ones = low_bit(sums[0], sums[2], sums[4]);
    let carry = high_bit(sums[0], sums[2], sums[4]);
    let low_twos = low_bit(sums[1], sums[3], sums[5]);
    let low_fours = high_bit(sums[1], sums[3], sums[5]);
    let twos = carry ^ low_twos;
    let fours = low_fours ^ (carry & low_twos);
    let eights = low_fours & carry & low_twos;

    let centre = alive[4];
    let below_four = chosen(twos, fates_at(rule, 0u, ones, centre), fates_at(rule, 2u, ones, centre));
    let from_four = chosen(twos, fates_at(rule, 4u, ones, centre), fates_at(rule, 6u, ones, centre));
    return chosen(eights, chosen(fours, below_four, from_four), fates_at(rule, 8u, ones, centre));
}
