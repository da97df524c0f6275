// Decides four rows of a soup's tile under a rule for which it matters where the neighbours are.

// The square in reading order.
alias Inputs = array<Row, 9>;

fn fates(odd: bool, above: u32, rows: Row, below: u32) -> Row {
    let north = Row(above, rows.xyz);
    let south = Row(rows.yzw, below);
    let one = Row(1u);
    return fate(odd, Inputs(north << one, north, north >> one, rows << one, rows, rows >> one, south << one, south, south >> one));
}
