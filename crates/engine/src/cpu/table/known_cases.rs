//! Remembers what the latest neighbourhoods have become, under a table that is searched and has no tree.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use lifescope_core::rule::{Lookup, LookupMethod, TransitionMasks};

const INDEX_BITS: u32 = 18;

/// Each case is one word, so threads share them without a lock.
pub(in crate::cpu) struct KnownCases(Vec<AtomicU64>);

impl KnownCases {
    pub fn new(lookup: &Lookup) -> Self {
        let is_searched = matches!(lookup.method(), LookupMethod::Masks(_));
        Self(bytemuck::zeroed_vec(if is_searched { 1 << INDEX_BITS } else { 0 }))
    }

    /// The centre is the first of `states`.
    #[inline(always)]
    pub(super) fn next_state<const INPUTS: usize>(&self, masks: &TransitionMasks, states: [u8; INPUTS]) -> u8 {
        let centre = u64::from(states[0]);
        let neighbours = states[1..].iter().fold(0, |all, &state| all << 8 | u64::from(state));
        // Multiplying by an odd number loses nothing. So the place and the word together tell the whole case.
        let mixed = neighbours.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let place = &self.0[(mixed >> (64 - INDEX_BITS) ^ centre) as usize];
        let is_filled = 1 << 16;
        let case = mixed << INDEX_BITS | is_filled | centre << 8;
        let held = place.load(Relaxed);
        if held & !0xff == case {
            return held as u8;
        }
        let next = masks.next_state(states.into_iter());
        place.store(case | u64::from(next), Relaxed);
        next
    }
}
