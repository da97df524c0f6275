// Decides cells under a rule that counts neighbours, from the sums of columns of three.

// Whether the card does any function of three inputs in one instruction.
const THREE_INPUT_GATES = false;

alias Inputs = array<Row, 7>;

// A count from 0 to 3 for each cell.
struct Sum {
    low: Row,
    high: Row,
}

// Adds a row to two others, given as their XOR and their AND.
fn add(row: Row, either: Row, both: Row) -> Sum {
    return Sum(row ^ either, (row & either) | both);
}

// Adds three rows in two gates of three inputs. life_nvidia.wgsl says why the spelling matters.
fn add_in_two_gates(a: Row, b: Row, c: Row) -> Sum {
    let parity = ~a ^ (~b ^ c);
    let majority = a ^ ((a ^ b) & (a ^ c));
    return Sum(parity, majority);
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

// From four consecutive rows, which cells of the middle two are born or survive.
fn fates(odd: bool, first: Row, second: Row, third: Row, fourth: Row) -> Fates {
    if THREE_INPUT_GATES {
        // The rows go in opposite orders so that the two sums share no term, which would become an
        // instruction of its own.
        let upper = fate_of_row(odd, second, add_in_two_gates(first, second, third));
        let lower = fate_of_row(odd, third, add_in_two_gates(fourth, third, second));
        return Fates(upper, lower);
    }
    let either = second ^ third;
    let both = second & third;
    return Fates(fate_of_row(odd, second, add(first, either, both)), fate_of_row(odd, third, add(fourth, either, both)));
}
