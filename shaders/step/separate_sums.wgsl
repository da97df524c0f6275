// Sums for line_sums.wgsl on cards that do any function of three inputs in one instruction.

// Adds three rows in two gates of three inputs. life_nvidia.wgsl says why the spelling matters.
fn add(a: Row, b: Row, c: Row) -> Sum {
    let parity = ~a ^ (~b ^ c);
    let majority = a ^ ((a ^ b) & (a ^ c));
    return Sum(parity, majority);
}

// From four consecutive rows, which cells of the middle two are born or survive.
fn fates(odd: bool, first: Row, second: Row, third: Row, fourth: Row) -> Fates {
    // The rows go in opposite orders so that the two sums share no term, which would become an
    // instruction of its own.
    let upper = fate_of_row(odd, second, add(first, second, third));
    let lower = fate_of_row(odd, third, add(fourth, third, second));
    return Fates(upper, lower);
}
