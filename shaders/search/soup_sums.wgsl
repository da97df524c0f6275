// Decides four rows of a soup's tile under a rule that counts neighbours.

alias Inputs = array<Row, 7>;

// These two give the bits of the sum of each cell with those to its left and right.
fn low_bit(rows: Row) -> Row {
    return (rows << Row(1u)) ^ rows ^ (rows >> Row(1u));
}

fn high_bit(rows: Row) -> Row {
    return rows ^ ((rows ^ (rows << Row(1u))) & (rows ^ (rows >> Row(1u))));
}

// Rows 0 and 1 have two of their three lines in common, as do rows 2 and 3, and the compiler computes
// the gates on those once. It does the same for the sums of the rows above and below.
fn fates(odd: bool, above: u32, rows: Row, below: u32) -> Row {
    let outer = Row(above, rows.z, rows.y, below);
    let low = low_bit(rows);
    let high = high_bit(rows);
    return fate(odd, Inputs(low.xxzz, high.xxzz, low.yyww, high.yyww, low_bit(outer), high_bit(outer), rows));
}
