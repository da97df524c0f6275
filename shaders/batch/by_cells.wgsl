// Decides the cells of a batch under a rule for which it matters where the neighbours are.

alias Inputs = array<Row, 9>;

fn fates(odd: bool, alive: Square, rule: i32) -> Row {
    return fate(odd, alive);
}
