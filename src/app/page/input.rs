//! The input that winit does not take from a page: files, the clipboard, links and a phone's keyboard.

use std::cell::RefCell;

use egui::{Event, Key, Modifiers};
use lifescope_core::platform::fs::admit;
use lifescope_simulator::link::Link;
use lifescope_window::simulation::Reply;
use lifescope_window::state::{Action, Choosing, Editing};
use lifescope_window::storage::FileRequest;
use wasm_bindgen::prelude::*;
use winit::event::WindowEvent;
use winit::keyboard::ModifiersState;

use super::dom;
use crate::app::mailbox::Mailbox;

thread_local! {
    /// These are for whatever has the keyboard, so they go to egui with the next frame.
    static TYPED: RefCell<Vec<Event>> = const { RefCell::new(Vec::new()) };
}

/// Posts the events that do not come through winit.
pub(in crate::app) fn listen(mailbox: Mailbox, risks_loss: impl Fn() -> bool + 'static) {
    let report = move |kind: String, value: JsValue| match action_for(&kind, value.clone()) {
        Some(action) => mailbox.post(action),
        None => {
            TYPED.with_borrow_mut(|typed| typed.extend(events_for(&kind, value.as_string().unwrap_or_default())));
            mailbox.wake();
        }
    };
    let report = Closure::<dyn Fn(String, JsValue)>::new(report);
    let risks_loss = Closure::<dyn Fn() -> bool>::new(risks_loss);
    dom::listen(report.into_js_value(), risks_loss.into_js_value());
}

fn action_for(kind: &str, value: JsValue) -> Option<Action> {
    let text = value.as_string().unwrap_or_default();
    let path = (!value.is_undefined() && !value.is_string()).then(|| admit(value.unchecked_ref()));
    Some(match kind {
        "file" => Action::Open(path?),
        "choice" => Action::Choose(Choosing::Answered(path)),
        "clipboard" => Action::Edit(Editing::Paste(text)),
        "fragment" if text.is_empty() => Action::LeaveLink,
        "fragment" => Action::OpenLink(Box::new(Link::find(&text)?)),
        "hidden" => Action::Flush,
        "stored" => Action::FileRequest(FileRequest::ListPresets),
        // This takes the place of any notice that it has worked.
        "problem" => Action::Reply(Reply::Failed { message: text, stopped: false }),
        _ => return None,
    })
}

fn events_for(kind: &str, text: String) -> Vec<Event> {
    let stroke = |key: Key| {
        let modifiers = Modifiers::NONE;
        [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
    };
    match kind {
        "paste" => vec![Event::Paste(text)],
        "text" => vec![Event::Text(text)],
        "key" => Key::from_name(&text).into_iter().flat_map(stroke).collect(),
        _ => Vec::new(),
    }
}

pub(in crate::app) fn add_input(input: &mut egui::RawInput) {
    input.events.append(&mut TYPED.take());
}

pub(in crate::app) fn adapt(event: WindowEvent) -> WindowEvent {
    match event {
        // The same module runs on a Mac, where Cmd does what Ctrl does elsewhere.
        WindowEvent::ModifiersChanged(held) if held.state().super_key() => {
            WindowEvent::ModifiersChanged((held.state() | ModifiersState::CONTROL).into())
        }
        // The field that brings up a phone's keyboard has only borrowed the focus.
        WindowEvent::Focused(false) => WindowEvent::Focused(dom::has_screen_keyboard()),
        event => event,
    }
}
