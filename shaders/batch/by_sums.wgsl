// Decides the cells of a batch under a rule that counts neighbours.

// import batch/sums

alias Inputs = array<Row, 7>;

fn fates(odd: bool, alive: Square, rule: i32) -> Row {
    let sums = line_sums(alive);
    return fate(odd, Inputs(sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], alive[4]));
}
