// The two bits of the sum of three cells.

fn low_bit(a: Row, b: Row, c: Row) -> Row {
    return a ^ b ^ c;
}

fn high_bit(a: Row, b: Row, c: Row) -> Row {
    return a ^ ((a ^ b) & (a ^ c));
}

// Gives the low and the high bit of the sum of each of a square's three lines.
fn line_sums(square: Square) -> array<Row, 6> {
    return array<Row, 6>(
        low_bit(square[0], square[1], square[2]), high_bit(square[0], square[1], square[2]),
        low_bit(square[3], square[4], square[5]), high_bit(square[3], square[4], square[5]),
        low_bit(square[6], square[7], square[8]), high_bit(square[6], square[7], square[8]),
    );
}
