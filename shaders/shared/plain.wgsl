// Converts rows from and to plain order, in which cell x is bit x % 32 of component x / 32.

// import shared/tiles

// Bits 0, 4, 8... of the four words, packed into one.
fn every_fourth_bit(words: vec4u) -> u32 {
    var bits = words & vec4u(0x11111111u);
    bits = (bits | (bits >> vec4u(3u))) & vec4u(0x03030303u);
    bits = (bits | (bits >> vec4u(6u))) & vec4u(0x000f000fu);
    bits = (bits | (bits >> vec4u(12u))) & vec4u(0xffu);
    return bits.x | (bits.y << 8u) | (bits.z << 16u) | (bits.w << 24u);
}

fn from_plain(words: vec4u) -> Row {
    let row = Row(
        every_fourth_bit(words),
        every_fourth_bit(words >> vec4u(1u)),
        every_fourth_bit(words >> vec4u(2u)),
        every_fourth_bit(words >> vec4u(3u)),
    );
    return row << Row(HALO_BITS);
}

// The four bytes of a word, each spread over bits 0, 4, 8... of a word of its own.
fn to_every_fourth_bit(word: u32) -> vec4u {
    var bits = (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
    bits = (bits | (bits << vec4u(12u))) & vec4u(0x000f000fu);
    bits = (bits | (bits << vec4u(6u))) & vec4u(0x03030303u);
    return (bits | (bits << vec4u(3u))) & vec4u(0x11111111u);
}

fn to_plain(row: Row) -> vec4u {
    let cells = row >> Row(HALO_BITS);
    return to_every_fourth_bit(cells.x)
        | (to_every_fourth_bit(cells.y) << vec4u(1u))
        | (to_every_fourth_bit(cells.z) << vec4u(2u))
        | (to_every_fourth_bit(cells.w) << vec4u(3u));
}
