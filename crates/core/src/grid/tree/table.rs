//! A table that holds each distinct record once and numbers it. Many threads can add to it at once.
//!
//! Records never move. They are found by a separate index, which can be thrown away and made again a
//! little at a time.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use prefetch_index::prefetch_index;

use crate::grid::set_bits;

/// Records are handed out in groups, each of which has one word that tells which are occupied.
const GROUP: usize = 64;
/// This many groups of records are indexed between two chances to pause.
const GROUPS_PER_TURN: usize = 16;
/// A record's number leaves the highest bit of a `u32` free.
const MAX_RECORDS: usize = 1 << 30;
/// The index has at most this many entries in eight slots, since longer searches are mispredicted.
const LOAD_IN_EIGHTHS: usize = 4;
/// A search begins at a multiple of this many slots, and nearly always ends within them.
const BUCKET: usize = 4;
/// Growing writes to the new memory, and more than this would take a time that could be noticed.
const MAX_GROWTH_BYTES: usize = 16 << 20;
/// An index of up to this size is cleared in place, since the allocator would keep its memory if it were freed.
const MAX_CLEARED_BYTES: usize = 32 << 20;

/// Tells the system that these addresses will be read at random.
pub type Advice = fn(Range<usize>);

/// Each record is a key, followed by `EXTRA` words. Record 0 has a key of zeros, and is not in the index.
pub struct Table<const EXTRA: usize> {
    key_words: usize,
    records: Vec<AtomicU64>,
    occupied: Vec<AtomicU64>,
    /// The groups before this one have no free record.
    next_group: AtomicUsize,
    /// An entry is a record's number. The high bits, which no number needs, repeat some of its hash.
    index: Vec<AtomicU32>,
    /// The index is complete once this has reached the number of groups.
    indexed_groups: AtomicUsize,
    advise: Advice,
}

/// The free records of one group, which a thread has claimed for itself.
#[derive(Default)]
pub struct Claim {
    group: usize,
    free: u64,
}

#[inline(always)]
pub fn hash(key: &[u64]) -> u64 {
    let mut hash: u64 = 0;
    for &[first, second] in key.as_chunks().0 {
        let product = u128::from(first ^ 0x243f_6a88_85a3_08d3) * u128::from(second ^ 0x9e37_79b9_7f4a_7c15);
        hash = hash.wrapping_mul(0x2545_f491_4f6c_dd1d) ^ product as u64 ^ (product >> 64) as u64;
    }
    hash
}

impl<const EXTRA: usize> Table<EXTRA> {
    /// `key_words` is even.
    pub fn new(key_words: usize, advise: Advice) -> Self {
        Self {
            key_words,
            records: bytemuck::zeroed_vec(GROUP * (key_words + EXTRA)),
            occupied: vec![AtomicU64::new(1)],
            next_group: AtomicUsize::new(0),
            index: bytemuck::zeroed_vec(index_slots_for(GROUP)),
            indexed_groups: AtomicUsize::new(1),
            advise,
        }
    }

    pub fn key_words(&self) -> usize {
        self.key_words
    }

    pub fn capacity(&self) -> usize {
        GROUP * self.occupied.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.occupied.iter().map(|group| group.load(Relaxed).count_ones() as usize).sum()
    }

    /// Returns the memory that the table takes with room for this many records.
    pub fn bytes_for(&self, capacity: usize) -> u64 {
        let record_bytes = size_of::<u64>() * (self.key_words + EXTRA);
        // A record has one bit that says it is occupied, and one more during a collection.
        let bitmap_bytes = 2 * capacity / 8;
        (capacity * record_bytes + index_slots_for(capacity) * size_of::<u32>() + bitmap_bytes) as u64
    }

    /// The caller names the length of a key, so that it can be a constant.
    #[inline(always)]
    pub fn record(&self, number: u32, key_words: usize) -> &[AtomicU64] {
        let start = number as usize * (key_words + EXTRA);
        &self.records[start..start + key_words + EXTRA]
    }

    /// Asks for the slots in which the search for a hash begins, without waiting for them.
    #[inline(always)]
    pub fn prefetch_bucket(&self, hash: u64) {
        prefetch_index(&self.index, self.first_slot(hash));
    }

    /// Does the same for a record.
    #[inline(always)]
    pub fn prefetch_record(&self, number: u32, key_words: usize) {
        const WORDS_PER_LINE: usize = 8;
        let words = key_words + EXTRA;
        for word in (0..words - 1).step_by(WORDS_PER_LINE).chain([words - 1]) {
            prefetch_index(&self.records, number as usize * words + word);
        }
    }

    /// Returns the record that most likely has a hash, or else 0, and prefetches it.
    #[inline(always)]
    pub fn candidate(&self, hash: u64, key_words: usize) -> u32 {
        let bucket = &self.index[self.first_slot(hash)..][..BUCKET];
        // Only an entry with the same bits of the hash is left without high bits.
        let least = bucket.iter().fold(u32::MAX, |least, entry| least.min(entry.load(Acquire) ^ self.hash_bits(hash)));
        let number = select_unpredictable((least as usize) < self.index.len(), least, 0);
        self.prefetch_record(number, key_words);
        number
    }

    #[inline(always)]
    fn first_slot(&self, hash: u64) -> usize {
        hash as usize & (self.index.len() - BUCKET)
    }

    #[inline(always)]
    pub fn has_key(&self, number: u32, key: &[u64]) -> bool {
        let words = self.record(number, key.len()).iter().zip(key);
        words.fold(0, |difference, (held, word)| difference | (held.load(Relaxed) ^ word)) == 0
    }

    /// Finds the record with a key that is not all zeros, or adds it. Returns `None` if the table is full.
    #[inline(always)]
    pub fn find_or_add(&self, key: &[u64], hash: u64, claim: &mut Claim) -> Option<u32> {
        let last_slot = self.index.len() - 1;
        let mut slot = self.first_slot(hash);
        loop {
            let entry = self.index[slot].load(Acquire);
            if entry == 0 {
                let number = self.write_to_free_record(key, claim)?;
                // If another thread has taken the slot, the record stays free and the slot is read again.
                if self.index[slot].compare_exchange(0, number | self.hash_bits(hash), AcqRel, Relaxed).is_ok() {
                    claim.free &= claim.free - 1;
                    return Some(number);
                }
                continue;
            }
            let number = entry ^ self.hash_bits(hash);
            if number as usize <= last_slot && self.has_key(number, key) {
                return Some(number);
            }
            slot = (slot + 1) & last_slot;
        }
    }

    /// Gives back the records that a thread has claimed and not used.
    pub fn release(&self, claim: &Claim) {
        if claim.free != 0 {
            self.occupied[claim.group].fetch_and(!claim.free, AcqRel);
            self.next_group.fetch_min(claim.group, Relaxed);
        }
    }

    pub fn is_occupied(&self, number: u32) -> bool {
        self.occupied[number as usize / GROUP].load(Relaxed) >> (number as usize % GROUP) & 1 == 1
    }

    /// Adds room, without taking more than `most_bytes` in all. Returns whether it could.
    pub fn grow(&mut self, most_bytes: u64) -> bool {
        let record_words = self.key_words + EXTRA;
        let groups = self.occupied.len();
        let most_groups = MAX_GROWTH_BYTES / (GROUP * record_words * size_of::<u64>());
        let wanted = groups.div_ceil(8).min(most_groups).min(MAX_RECORDS / GROUP - groups);
        let halvings = std::iter::successors(Some(wanted), |added| Some(added / 2));
        let mut capacities = halvings.take_while(|&added| added > 0).map(|added| GROUP * (groups + added));
        let Some(capacity) = capacities.find(|&capacity| self.bytes_for(capacity) <= most_bytes) else { return false };
        if !self.reserve(capacity * record_words, most_bytes) {
            return false;
        }
        if index_slots_for(capacity) > self.index.len() && !self.replace_index(index_slots_for(capacity)) {
            return false;
        }
        if self.is_indexed() {
            self.indexed_groups = AtomicUsize::new(capacity / GROUP);
        }
        self.records.resize_with(capacity * record_words, AtomicU64::default);
        self.occupied.resize_with(capacity / GROUP, AtomicU64::default);
        self.next_group.fetch_min(groups, Relaxed);
        true
    }

    /// Returns a bitmap for [`keep_only`](Self::keep_only), in which only record 0 is set.
    pub fn blank_marks(&self) -> Vec<u64> {
        let mut marks = vec![0; self.occupied.len()];
        marks[0] = 1;
        marks
    }

    /// Frees the records that are not marked. The index has then to be made again.
    pub fn keep_only(&mut self, marks: Vec<u64>) {
        self.occupied = marks.into_iter().map(AtomicU64::new).collect();
        self.next_group = AtomicUsize::new(0);
        // Clearing a large index would take a time that could be noticed, and the system hands out cleared pages.
        let is_large = size_of_val(&self.index[..]) > MAX_CLEARED_BYTES;
        if !(is_large && self.replace_index(self.index.len())) {
            self.index.fill_with(AtomicU32::default);
            self.indexed_groups = AtomicUsize::new(0);
        }
    }

    pub fn is_indexed(&self) -> bool {
        self.indexed_groups.load(Relaxed) >= self.occupied.len()
    }

    /// Puts some more records into an index that is not complete, and shows each one to `visit`. Many threads can
    /// do this at once, so long as none adds a record.
    pub fn index_for_a_turn(&self, mut visit: impl FnMut(u32)) {
        let first_group = self.indexed_groups.fetch_add(GROUPS_PER_TURN, Relaxed);
        let end = (first_group + GROUPS_PER_TURN).min(self.occupied.len());
        let mut key = vec![0; self.key_words];
        for group in first_group..end {
            let record_zero = u64::from(group == 0);
            let occupied = self.occupied[group].load(Relaxed) & !record_zero;
            let numbers = || set_bits(occupied).map(|bit| (GROUP * group) as u32 + bit as u32);

            let mut hashes = [0; GROUP];
            for (number, hashed) in numbers().zip(&mut hashes) {
                for (word, held) in key.iter_mut().zip(self.record(number, self.key_words)) {
                    *word = held.load(Relaxed);
                }
                *hashed = hash(&key);
                self.prefetch_bucket(*hashed);
            }
            for (number, hash) in numbers().zip(hashes) {
                self.add_to_index(number, hash);
                visit(number);
            }
        }
    }

    fn add_to_index(&self, number: u32, hash: u64) {
        let last_slot = self.index.len() - 1;
        let entry = number | self.hash_bits(hash);
        let mut slot = self.first_slot(hash);
        while self.index[slot].load(Relaxed) != 0
            || self.index[slot].compare_exchange(0, entry, Relaxed, Relaxed).is_err()
        {
            slot = (slot + 1) & last_slot;
        }
    }

    #[inline(always)]
    fn hash_bits(&self, hash: u64) -> u32 {
        (hash >> 32) as u32 & !((self.index.len() - 1) as u32)
    }

    /// Writes to the lowest record of the claim, which stays in the claim.
    #[inline(always)]
    fn write_to_free_record(&self, key: &[u64], claim: &mut Claim) -> Option<u32> {
        if claim.free == 0 {
            *claim = self.claim_a_group()?;
        }
        let number = (GROUP * claim.group) as u32 + claim.free.trailing_zeros();
        let (held_key, extra) = self.record(number, key.len()).split_at(key.len());
        for (held, &word) in held_key.iter().zip(key) {
            held.store(word, Relaxed);
        }
        for word in extra {
            word.store(0, Relaxed);
        }
        Some(number)
    }

    #[cold]
    fn claim_a_group(&self) -> Option<Claim> {
        loop {
            let group = self.next_group.fetch_add(1, Relaxed);
            let free = !self.occupied.get(group)?.swap(u64::MAX, AcqRel);
            if free != 0 {
                return Some(Claim { group, free });
            }
        }
    }

    /// Addresses cost nothing until they are written to, so plenty are taken, and the records seldom move.
    fn reserve(&mut self, words: usize, most_bytes: u64) -> bool {
        if words <= self.records.capacity() {
            return true;
        }
        let most_words = usize::try_from(most_bytes).unwrap_or(usize::MAX) / size_of::<u64>();
        let plenty = words.saturating_mul(8).min(most_words);
        let held = self.records.len();
        let has_room = [plenty, words].iter().any(|words| self.records.try_reserve_exact(words - held).is_ok());
        (self.advise)(addresses_of(&self.records));
        has_room
    }

    /// The new index is not written to before the old one is freed, so the two never take memory together.
    fn replace_index(&mut self, slots: usize) -> bool {
        let Ok(index) = bytemuck::try_zeroed_vec(slots) else { return false };
        self.index = index;
        (self.advise)(addresses_of(&self.index));
        self.indexed_groups = AtomicUsize::new(0);
        true
    }
}

fn index_slots_for(capacity: usize) -> usize {
    (capacity * 8 / LOAD_IN_EIGHTHS).next_power_of_two()
}

fn addresses_of<T>(items: &Vec<T>) -> Range<usize> {
    let start = items.as_ptr().addr();
    start..start + items.capacity() * size_of::<T>()
}
