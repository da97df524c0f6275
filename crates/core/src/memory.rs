//! The memory budget, which all engines, copies, caches and writers share.
//!
//! Whatever grows with the job holds a [`Reservation`], and enlarges that before it allocates.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use crate::error::{Error, Result};
use crate::platform::machine::available_memory;

/// This much of a working buffer is not counted, so that cells which fill the budget can still be read and saved.
pub const UNCOUNTED_BUFFER: u64 = 8 << 20;

/// Clones are the same budget. The default is the one that the whole process shares.
#[derive(Clone)]
pub struct MemoryBudget(Arc<Account>);

struct Account {
    limit: u64,
    is_default: bool,
    reserved: AtomicU64,
}

impl MemoryBudget {
    pub fn new(limit: u64) -> Self {
        Self(Arc::new(Account { limit, is_default: false, reserved: AtomicU64::new(0) }))
    }

    /// Makes a budget if the user has given a limit, and else returns that of the process.
    pub fn of(limit: Option<u64>) -> Self {
        limit.map_or_else(Self::default, Self::new)
    }

    pub fn limit(&self) -> u64 {
        self.0.limit
    }

    pub fn is_default(&self) -> bool {
        self.0.is_default
    }

    pub fn spare(&self) -> u64 {
        self.0.limit.saturating_sub(self.0.reserved.load(Ordering::Relaxed))
    }

    /// Makes a reservation of no bytes yet.
    pub fn reservation(&self) -> Reservation {
        Reservation { budget: self.clone(), counted: 0, uncounted: 0, headroom: 0, most: u64::MAX }
    }

    /// Does the same for a buffer that lasts only while some work is done.
    pub fn buffer(&self) -> Reservation {
        let mut reservation = self.reservation();
        reservation.uncounted = UNCOUNTED_BUFFER;
        reservation
    }

    /// Reserves such a buffer, or says that there is no room for this `purpose`.
    pub fn buffer_of(&self, bytes: u64, purpose: &str) -> Result<Reservation> {
        let mut buffer = self.buffer();
        buffer.resize_for(bytes, purpose)?;
        Ok(buffer)
    }
}

impl Default for MemoryBudget {
    fn default() -> Self {
        static OF_THE_PROCESS: LazyLock<MemoryBudget> = LazyLock::new(|| {
            let limit = available_memory() / 4 * 3;
            MemoryBudget(Arc::new(Account { limit, is_default: true, reserved: AtomicU64::new(0) }))
        });
        OF_THE_PROCESS.clone()
    }
}

impl PartialEq for MemoryBudget {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for MemoryBudget {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a budget of {} MiB", self.limit() >> 20)
    }
}

/// A part of a budget, which goes back to it when this is dropped.
pub struct Reservation {
    budget: MemoryBudget,
    counted: u64,
    uncounted: u64,
    /// It does not grow into the last bytes of the budget.
    headroom: u64,
    most: u64,
}

impl Reservation {
    #[must_use]
    pub fn at_most(mut self, bytes: u64) -> Self {
        self.most = bytes;
        self
    }

    pub fn leave(&mut self, bytes: u64) {
        self.headroom = bytes;
    }

    pub fn budget(&self) -> &MemoryBudget {
        &self.budget
    }

    /// Returns the size to which it could grow now.
    pub fn room(&self) -> u64 {
        let more = self.budget.spare().saturating_sub(self.headroom);
        more.saturating_add(self.counted + self.uncounted).min(self.most)
    }

    /// Returns whether there was room. If not, nothing has changed.
    #[must_use]
    pub fn resize(&mut self, bytes: u64) -> bool {
        let has_room = bytes <= self.room();
        if has_room {
            self.set(bytes);
        }
        has_room
    }

    /// Resizes it, or says that there is no room for this `purpose`, such as "reading the picture".
    pub fn resize_for(&mut self, bytes: u64, purpose: &str) -> Result<()> {
        if self.resize(bytes) {
            return Ok(());
        }
        Err(Error::TooLarge(format!(
            "{purpose} needs {} MiB of memory, and {} MiB of the limit of {} MiB are free",
            bytes.div_ceil(1 << 20),
            self.budget.spare() >> 20,
            self.budget.limit() >> 20
        )))
    }

    /// Counts memory that has been taken within [`room`](Self::room), or within headroom that was left for it.
    pub fn set(&mut self, bytes: u64) {
        let counted = bytes.saturating_sub(self.uncounted);
        self.budget.0.reserved.fetch_add(counted.wrapping_sub(self.counted), Ordering::Relaxed);
        self.counted = counted;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.set(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservations_share_a_budget_and_give_it_back() {
        let budget = MemoryBudget::new(100);
        let mut first = budget.reservation();
        first.leave(10);
        let mut second = budget.reservation().at_most(50);
        assert!(!first.resize(91) && first.resize(70));
        assert!(!second.resize(31) && second.resize(30));
        assert_eq!((budget.spare(), first.room()), (0, 70));
        drop(first);
        assert_eq!((budget.spare(), second.room()), (70, 50));
    }

    #[test]
    fn only_a_small_buffer_fits_in_a_full_budget() {
        let budget = MemoryBudget::new(0);
        assert!(budget.buffer_of(UNCOUNTED_BUFFER, "saving").is_ok());
        assert!(matches!(budget.buffer_of(UNCOUNTED_BUFFER + 1, "saving"), Err(Error::TooLarge(_))));
    }
}
