// Sums for line_sums.wgsl in which two rows share the gates on the cells that they have in common.

// Adds a row to two others, given as their XOR and their AND.
fn add(row: Row, either: Row, both: Row) -> Sum {
    return Sum(row ^ either, (row & either) | both);
}

// From four consecutive rows, which cells of the middle two are born or survive.
fn fates(odd: bool, first: Row, second: Row, third: Row, fourth: Row) -> Fates {
    let either = second ^ third;
    let both = second & third;
    return Fates(fate_of_row(odd, second, add(first, either, both)), fate_of_row(odd, third, add(fourth, either, both)));
}
