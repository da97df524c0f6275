// Makes the next soups in the vacant places.

// import search/tiles
// import search/sha256

const DIGIT_0 = 0x30u;

// Gives the hash of a soup's seed. All numbers of a batch have equally many digits.
fn hash_of(batch: u32, soup: u32) -> HashState {
    var message = orders.batches[batch].message;
    var carry = soup;
    for (var byte = orders.batches[batch].last_digit; carry != 0u; byte--) {
        let shift = 24u - 8u * (byte % 4u);
        let digit = ((message[byte / 4u] >> shift) & 0xffu) - DIGIT_0;
        carry += digit;
        message[byte / 4u] += (carry % 10u - digit) << shift;
        carry /= 10u;
    }
    var state = orders.batches[batch].hash_state;
    for (var index = 0u; index < orders.batches[batch].blocks; index++) {
        var block: HashBlock;
        for (var word = 0u; word < 16u; word++) {
            block[word] = message[16u * index + word];
        }
        state = with_block(state, block);
    }
    return state;
}

// Gives the population, in which a cell that two bits make counts twice. The bits of the hash count from its highest.
fn draw_soup(hash: HashState) -> u32 {
    var population = 0u;
    for (var index = 0u; index < arrayLength(&orders.stencil); index++) {
        let entry = (vec3u(orders.stencil[index]) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu);
        if (hash[entry.x / 32u] << (entry.x % 32u)) >= 0x80000000u {
            paint(orders.soup_area.start + vec2i(entry.yz), 1u, true);
            population++;
        }
    }
    return population;
}

// Some batch has the ticket.
fn batch_of(ticket: u32) -> u32 {
    var batch = 0u;
    while batch < BATCHES - 1u && ticket - orders.batches[batch].first_ticket >= orders.batches[batch].soups {
        batch++;
    }
    return batch;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn start_soups(@builtin(global_invocation_id) thread: vec3u) {
    // The soups that are running need room to grow.
    if thread.x >= atomicLoad(&status.vacant_count) || atomicLoad(&status.free_count) < i32(TILES / 2u) {
        return;
    }
    // Tickets wrap around.
    let ticket = atomicAdd(&status.next_ticket, 1u);
    if bitcast<i32>(orders.end_ticket - ticket) <= 0 {
        atomicSub(&status.next_ticket, 1u);
        return;
    }
    let batch = batch_of(ticket);
    let soup = ticket - orders.batches[batch].first_ticket;
    let index = lists.vacant_places[thread.x];
    places[index].batch = batch;
    places[index].soup = soup;
    places[index].generation = 0u;
    places[index].reviewed_generation = 0u;
    places[index].repeats = 0u;
    places[index].flight_count = 0u;
    places[index].extent = Area(vec2i(DIRECTORY_SIDE), vec2i(0));
    enter(index);
    // The host makes a soup anew if it is handed back in generation 0.
    places[place].stage = GIVEN_UP;
    if wake(orders.soup_area) {
        atomicStore(&places[place].population, draw_soup(hash_of(batch, soup)));
        places[place].stage = RUNNING;
    }
}
