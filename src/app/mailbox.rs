//! How other threads, and a page's own events, reach the window.

use std::sync::mpsc;

use lifescope_window::state::Action;
use winit::event_loop::EventLoopProxy;

#[derive(Clone)]
pub(super) struct Mailbox {
    sender: mpsc::Sender<Action>,
    waker: EventLoopProxy<()>,
}

impl Mailbox {
    /// Also returns the end at which the mail arrives.
    pub fn new(waker: EventLoopProxy<()>) -> (Self, mpsc::Receiver<Action>) {
        let (sender, inbox) = mpsc::channel();
        (Self { sender, waker }, inbox)
    }

    pub fn post(&self, action: Action) {
        _ = self.sender.send(action);
        self.wake();
    }

    /// Has the window draw a frame.
    pub fn wake(&self) {
        _ = self.waker.send_event(());
    }
}
