// Under a History rule, a cell that is a wall kills its live neighbours. The host adds `is_wall`.

// This has a bit for each cell of the square, in reading order, whose being a wall matters.
const NEIGHBOURS = 511u;

fn walls_in(states: States) -> Row {
    return is_wall(states);
}

// Gives the walls that one column of the square has.
fn walls_in_column(x: u32, above: Row, level: Row, below: Row) -> Row {
    let column = NEIGHBOURS >> x;
    return select(Row(), above, (column & 1u) != 0u) | select(Row(), level, (column & 8u) != 0u)
        | select(Row(), below, (column & 64u) != 0u);
}

// From the walls of three rows, gives the cells of the middle one that are near any.
fn cells_near(above: Row, level: Row, below: Row) -> Row {
    let west = walls_in_column(0u, above, level, below);
    let east = walls_in_column(2u, above, level, below);
    return Row(west.w << 1u, west.xyz) | walls_in_column(1u, above, level, below) | Row(east.yzw, east.x >> 1u);
}
