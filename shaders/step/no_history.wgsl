// Only a History rule has cells that are walls.

const NEIGHBOURS = 0u;

fn walls_in(states: States) -> Row {
    return Row();
}

fn cells_near(above: Row, level: Row, below: Row) -> Row {
    return Row();
}
