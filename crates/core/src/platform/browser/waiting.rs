//! Suspends the running thread, so that the page and the other threads go on.
//!
//! A page has one real thread. Ours are stacks that JavaScript Promise Integration suspends and resumes on it. The
//! memory of a suspended stack is lent to the others, so no thread may hold a reference into another's stack.

use std::cell::Cell;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_time::Instant;

/// A thread that has run for this long lets the page have a turn at its next chance.
const TURN: Duration = Duration::from_millis(8);

#[wasm_bindgen(raw_module = "./turns.js")]
extern "C" {
    #[wasm_bindgen(js_name = nextTurn)]
    fn next_turn() -> Promise;
    #[wasm_bindgen(js_name = turnAfter)]
    fn turn_after(signal: &Promise, milliseconds: Option<f64>) -> Promise;
    #[wasm_bindgen(js_name = turnWhenShown)]
    fn turn_when_shown() -> Promise;
    /// Tells whether the page is in a tab that is hidden, or in a frame that is scrolled out of view.
    #[wasm_bindgen(js_name = isHidden)]
    pub fn is_hidden() -> bool;
}

thread_local! {
    /// There is no turn while the page's own events are handled, and nothing may wait then.
    static TURN_BEGAN: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// `work` is the whole life of a thread, and must be called on a stack that can be suspended.
pub(super) fn as_a_thread(work: impl FnOnce()) {
    TURN_BEGAN.set(Some(Instant::now()));
    work();
    TURN_BEGAN.set(None);
}

pub(super) fn may_wait() -> bool {
    TURN_BEGAN.get().is_some()
}

#[expect(deprecated, reason = "wasm-bindgen marks its support for suspending as experimental in this way")]
pub(super) fn wait_for(promise: &Promise) -> Result<JsValue, JsValue> {
    TURN_BEGAN.set(None);
    let settled = js_sys::futures::jspi_block_on_promise(promise);
    TURN_BEGAN.set(Some(Instant::now()));
    settled
}

/// Long work calls this often, so that the page never freezes.
pub fn yield_now() {
    if TURN_BEGAN.get().is_some_and(|began| began.elapsed() >= TURN) {
        _ = wait_for(&next_turn());
    }
}

/// For work under a lock of the standard library, such as a `LazyLock`. Another thread could not wait for that.
pub fn without_turns<T>(work: impl FnOnce() -> T) -> T {
    let began = TURN_BEGAN.take();
    let result = work();
    TURN_BEGAN.set(began);
    result
}

pub fn wait_while_hidden() {
    if may_wait() && is_hidden() {
        _ = wait_for(&turn_when_shown());
    }
}

/// This holds the function that resolves a promise.
struct Resolver(Function);

impl Wake for Resolver {
    fn wake(self: Arc<Self>) {
        _ = self.0.call0(&JsValue::NULL);
    }
}

/// Gives `None` if the deadline comes first.
pub(super) fn block_until<F: Future>(deadline: Option<Instant>, future: F) -> Option<F::Output> {
    yield_now();
    let mut future = pin!(future);
    let mut waker = Waker::noop().clone();
    // Most futures are ready at once, and need no promise.
    if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
        return Some(output);
    }
    loop {
        let woken = Promise::new(&mut |resolve, _| waker = Arc::new(Resolver(resolve)).into());
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return Some(output);
        }
        let time_left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if time_left == Some(Duration::ZERO) {
            return None;
        }
        _ = wait_for(&turn_after(&woken, time_left.map(|time| 1000.0 * time.as_secs_f64())));
    }
}
