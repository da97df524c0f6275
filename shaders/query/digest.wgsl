// Adds up the digest of each tile. It must stay equal to crates/core/src/grid/digest.rs.
//
// The digest hashes words of 64 cells that begin at multiples of 64, wherever the tiles lie. WGSL
// has no 64-bit integers, so a `Word` is a low half and a high half.

// import shared/tiles
// import shared/others
// import shared/plain

alias Word = vec2u;

struct Item {
    // The position of the first word that this tile accounts for.
    x: Word,
    y: Word,
    // How far that word begins to the right of the tile's corner. It may be negative.
    offset: i32,
    place: u32,
    // The last word may reach into this tile.
    east_place: u32,
}

struct Digest {
    low: atomic<u32>,
    high: atomic<u32>,
}

@group(0) @binding(1) var<storage, read> items: array<Item>;
@group(0) @binding(2) var<storage, read_write> digests: array<Digest>;

fn add(a: Word, b: Word) -> Word {
    let low = a.x + b.x;
    return Word(low, a.y + b.y + u32(low < a.x));
}

// The upper half of a 64-bit product.
fn multiply_high(a: u32, b: u32) -> u32 {
    let lower = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
    let upper = (a & 0xffffu) * (b >> 16u) + (lower & 0xffffu);
    return (a >> 16u) * (b >> 16u) + (lower >> 16u) + (upper >> 16u);
}

fn multiply(a: Word, b: Word) -> Word {
    return Word(a.x * b.x, multiply_high(a.x, b.x) + a.x * b.y + a.y * b.x);
}

// `value ^ (value >> bits)`, for fewer than 32 bits.
fn xor_shifted(value: Word, bits: u32) -> Word {
    return value ^ Word((value.x >> bits) | (value.y << (32u - bits)), value.y >> bits);
}

fn mix_word(value: Word) -> Word {
    let once = multiply(xor_shifted(value, 30u), Word(0x1ce4e5b9u, 0xbf58476du));
    let twice = multiply(xor_shifted(once, 27u), Word(0x133111ebu, 0x94d049bbu));
    return xor_shifted(twice, 31u);
}

// The 32 cells of a plain row from `start` on. Those outside the row are dead.
fn half_word_at(plain: vec4u, start: i32) -> u32 {
    let offsets = start - vec4i(0, 32, 64, 96);
    let down = vec4u(clamp(offsets, vec4i(0), vec4i(31)));
    let up = vec4u(clamp(-offsets, vec4i(0), vec4i(31)));
    let parts = select(vec4u(), (plain >> down) << up, abs(offsets) < vec4i(32));
    return parts.x | parts.y | parts.z | parts.w;
}

fn word_at(plain: vec4u, start: i32) -> Word {
    return Word(half_word_at(plain, start), half_word_at(plain, start + 32));
}

// Mask 0 holds the cells in any state but 0. For those, the other masks are the bits of `state ^ 1`.
fn load_mask(place: u32, y: i32, mask: u32) -> Row {
    if mask == 0u {
        return occupied_cells(place, y);
    }
    if mask == 1u {
        return occupied_cells(place, y) & ~load(place, y);
    }
    return load(in_plane(place, mask - 1u), y);
}

fn hash_row(item: Item, y: i32, mask: u32) -> Word {
    let own = to_plain(load_mask(item.place, y, mask));
    let east = to_plain(load_mask(item.east_place, y, mask));
    let row_key = mix_word(~add(item.y, Word(u32(y), 0u)));
    var sum = Word();
    var x = item.x;
    for (var offset = item.offset; offset < TILE_WIDTH; offset += 64) {
        let word = word_at(own, offset) | word_at(east, offset - TILE_WIDTH);
        if (word.x | word.y) != 0u {
            sum = add(sum, mix_word(mix_word(row_key ^ x) ^ mix_word(word)));
        }
        x = add(x, Word(64u, 0u));
    }
    return sum;
}

@compute @workgroup_size(8, 8)
fn digest(@builtin(global_invocation_id) id: vec3u) {
    let index = tile_index(id);
    if index >= arrayLength(&items) {
        return;
    }
    let item = items[index];
    // With two states, all masks but the first are empty.
    let masks = select(PLANES + 1u, 1u, PLANES == 1u);
    var sum = Word();
    for (var mask = 0u; mask < masks; mask++) {
        let weight = Word(2u * mask + 1u, 0u);
        for (var y = i32(id.y) * BAND_HEIGHT; y < i32(id.y + 1u) * BAND_HEIGHT; y++) {
            sum = add(sum, multiply(hash_row(item, y, mask), weight));
        }
    }
    let low_before = atomicAdd(&digests[index].low, sum.x);
    let carry = u32(low_before + sum.x < low_before);
    atomicAdd(&digests[index].high, sum.y + carry);
}
