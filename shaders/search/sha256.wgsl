// One block of SHA-256, as FIPS 180-4 defines it.

alias HashState = array<u32, 8>;
alias HashBlock = array<u32, 16>;

fn rotated(word: u32, distance: u32) -> u32 {
    return (word >> distance) | (word << (32u - distance));
}

fn with_block(state: HashState, block: HashBlock) -> HashState {
    var round_constants = array<u32, 64>(
        0x428a2f98u, 0x71374491u, 0xb5c0fbcfu, 0xe9b5dba5u, 0x3956c25bu, 0x59f111f1u, 0x923f82a4u, 0xab1c5ed5u,
        0xd807aa98u, 0x12835b01u, 0x243185beu, 0x550c7dc3u, 0x72be5d74u, 0x80deb1feu, 0x9bdc06a7u, 0xc19bf174u,
        0xe49b69c1u, 0xefbe4786u, 0x0fc19dc6u, 0x240ca1ccu, 0x2de92c6fu, 0x4a7484aau, 0x5cb0a9dcu, 0x76f988dau,
        0x983e5152u, 0xa831c66du, 0xb00327c8u, 0xbf597fc7u, 0xc6e00bf3u, 0xd5a79147u, 0x06ca6351u, 0x14292967u,
        0x27b70a85u, 0x2e1b2138u, 0x4d2c6dfcu, 0x53380d13u, 0x650a7354u, 0x766a0abbu, 0x81c2c92eu, 0x92722c85u,
        0xa2bfe8a1u, 0xa81a664bu, 0xc24b8b70u, 0xc76c51a3u, 0xd192e819u, 0xd6990624u, 0xf40e3585u, 0x106aa070u,
        0x19a4c116u, 0x1e376c08u, 0x2748774cu, 0x34b0bcb5u, 0x391c0cb3u, 0x4ed8aa4au, 0x5b9cca4fu, 0x682e6ff3u,
        0x748f82eeu, 0x78a5636fu, 0x84c87814u, 0x8cc70208u, 0x90befffau, 0xa4506cebu, 0xbef9a3f7u, 0xc67178f2u,
    );
    // Only the last sixteen words of the schedule are kept.
    var schedule = block;
    var abcd = vec4u(state[0], state[1], state[2], state[3]);
    var efgh = vec4u(state[4], state[5], state[6], state[7]);
    for (var round = 0u; round < 64u; round++) {
        if round >= 16u {
            let early = schedule[(round + 1u) % 16u];
            let late = schedule[(round + 14u) % 16u];
            schedule[round % 16u] += schedule[(round + 9u) % 16u]
                + (rotated(early, 7u) ^ rotated(early, 18u) ^ (early >> 3u))
                + (rotated(late, 17u) ^ rotated(late, 19u) ^ (late >> 10u));
        }
        let choice = (efgh.x & efgh.y) ^ (~efgh.x & efgh.z);
        let majority = (abcd.x & abcd.y) ^ (abcd.x & abcd.z) ^ (abcd.y & abcd.z);
        let first = efgh.w + (rotated(efgh.x, 6u) ^ rotated(efgh.x, 11u) ^ rotated(efgh.x, 25u)) + choice
            + round_constants[round] + schedule[round % 16u];
        let second = (rotated(abcd.x, 2u) ^ rotated(abcd.x, 13u) ^ rotated(abcd.x, 22u)) + majority;
        efgh = vec4u(abcd.w + first, efgh.xyz);
        abcd = vec4u(first + second, abcd.xyz);
    }
    var next = state;
    for (var word = 0; word < 4; word++) {
        next[word] += abcd[word];
        next[word + 4] += efgh[word];
    }
    return next;
}
