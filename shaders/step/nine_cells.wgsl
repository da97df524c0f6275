// Decides cells under a rule for which it matters where the neighbours are.

// The square in reading order.
alias Inputs = array<Row, 9>;

fn west(row: Row) -> Row {
    return Row(row.w << 1u, row.xyz);
}

fn east(row: Row) -> Row {
    return Row(row.yzw, row.x >> 1u);
}

fn fate_of_row(odd: bool, above: Row, cells: Row, below: Row) -> Row {
    return fate(odd, Inputs(west(above), above, east(above), west(cells), cells, east(cells), west(below), below, east(below)));
}

// From four consecutive rows, which cells of the middle two are born or survive.
fn fates(odd: bool, first: Row, second: Row, third: Row, fourth: Row) -> Fates {
    return Fates(fate_of_row(odd, first, second, third), fate_of_row(odd, second, third, fourth));
}
