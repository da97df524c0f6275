// Decides cells under a rule that counts neighbours, from the sums of columns of three.

// import step/shared_sums | step/separate_sums

alias Inputs = array<Row, 7>;

// A count from 0 to 3 for each cell.
struct Sum {
    low: Row,
    high: Row,
}

// For each component, the neighbouring column that it does not share with its partner: 0 and 1
// are partners, as are 2 and 3. Only the columns beyond the ends of the texel need a shift.
fn outer_columns(row: Row) -> Row {
    return Row(row.w << 1u, row.z, row.y, row.x >> 1u);
}

// `sum` is that of each cell with those above and below it. Partners pass `fate` the same two
// columns, so the compiler computes the gates on those once.
fn fate_of_row(odd: bool, cells: Row, sum: Sum) -> Row {
    let outer = Sum(outer_columns(sum.low), outer_columns(sum.high));
    return fate(odd, Inputs(sum.low.xxzz, sum.high.xxzz, sum.low.yyww, sum.high.yyww, outer.low, outer.high, cells));
}
