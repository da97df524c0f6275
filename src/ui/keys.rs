//! Turns keys into actions before egui sees them.

use egui::{Context, Event, Key, Modifiers, RawInput};
use lifescope_core::grid::Point;
use lifescope_core::platform::machine::is_from_apple;
use lifescope_window::state::{Action, AtlasAction, Editing, Navigation, State};

use super::operations::{
    Binding, COPY_POST, LAST_TAB, NEW_TAB, NEXT_TAB, OPEN, OPEN_CLIPBOARD, Operation, SAVE, SAVE_AS, holds_something,
};

/// An arrow key pans by this many pixels.
const PAN_STEP: f64 = 64.0;
/// With Shift, an arrow key nudges by this many cells.
const LONG_NUDGE: i64 = 8;

/// A frame handles its keys before its clicks, and egui gives a click to the widget where the pointer ends up. So that a
/// slow frame does not change what a click means, this takes away the first key after a press or move after a release,
/// and all that follows, for the next frame. So it does with a shortcut after typing.
pub(crate) fn take_events_for_next_frame(input: &mut RawInput) -> Vec<Event> {
    let mut has_clicked = false;
    let mut has_released = false;
    let mut has_typed = false;
    let first_late = input.events.iter().position(|event| match event {
        Event::PointerButton { pressed, .. } => {
            has_clicked = true;
            has_released |= !pressed;
            false
        }
        Event::Text(_) | Event::Paste(_) => {
            has_typed = true;
            has_clicked
        }
        Event::Key { .. } => has_clicked || (has_typed && operation_while_typing(event).is_some()),
        Event::Copy | Event::Cut => has_clicked,
        Event::PointerMoved(_) | Event::Touch { .. } => has_released,
        _ => false,
    });
    first_late.map_or_else(Vec::new, |index| input.events.split_off(index))
}

/// Takes shortcuts out of the input before egui sees them, as it would use Tab, Space and the
/// arrows for its own ends. A widget with the focus keeps nearly all keys; Shift+Tab gives it to one.
pub(crate) fn take_shortcuts(input: &mut RawInput, context: &Context, state: &State) -> Vec<Action> {
    let mut actions = Vec::new();
    let is_quit =
        |event: &Event| matches!(event, Event::Key { key: Key::Q, pressed: true, modifiers, .. } if modifiers.mac_cmd);
    if input.events.iter().any(is_quit) {
        actions.push(Action::Close);
    }
    if state.game.is_some() {
        take_game_keys(input, &mut actions);
    } else if !egui::Popup::is_any_open(context)
        && state.chooser.is_none()
        && state.archive.is_none()
        && !state.show_command_search
        && !state.show_words
    {
        if context.egui_wants_keyboard_input() {
            take_keys_while_typing(input, context, state, &mut actions);
        } else {
            take_editor_keys(input, state, &mut actions);
        }
    }
    actions
}

fn take_keys_while_typing(input: &mut RawInput, context: &Context, state: &State, actions: &mut Vec<Action>) {
    input.events.retain(|event| {
        let Some(operation) = operation_while_typing(event) else { return true };
        actions.push((operation.action)(state));
        false
    });
    // The field was another tab's.
    if actions.iter().any(|action| matches!(action, Action::Documents(_))) {
        context.memory_mut(egui::Memory::stop_text_input);
    }
}

/// A field has no use of its own for these shortcuts. With Alt, a Mac types letters.
fn operation_while_typing(event: &Event) -> Option<Operation> {
    let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
    let operations = [OPEN, SAVE, SAVE_AS, COPY_POST, OPEN_CLIPBOARD, NEW_TAB, NEXT_TAB, LAST_TAB];
    let is_pressed = |operation: &Operation| operation.bindings.iter().any(|binding| binding.is_key(key, modifiers));
    operations.into_iter().find(is_pressed).filter(|_| !modifiers.alt)
}

fn take_game_keys(input: &mut RawInput, actions: &mut Vec<Action>) {
    input.events.retain(|event| {
        let Some(action) = super::game::for_event(event) else { return true };
        actions.push(action);
        // Only keys are taken away, since egui must still learn that the focus is gone.
        !matches!(event, Event::Key { .. })
    });
}

fn take_editor_keys(input: &mut RawInput, state: &State, actions: &mut Vec<Action>) {
    let mut last_press = None;
    let mut is_alt_shortcut = false;
    input.events.retain(|event| {
        let action = match event {
            // What is typed after a field has been asked for is meant for that.
            _ if matches!(actions.last(), Some(Action::ShowCommandSearch(true) | Action::ShowWords(true))) => None,
            Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
                last_press = physical_key.map(|key| (key, modifiers.shift));
                // On a Mac, Alt changes the letter.
                let action = for_key(physical_key.filter(|_| modifiers.alt).unwrap_or(*key), *modifiers, state);
                is_alt_shortcut = modifiers.alt && action.is_some();
                action
            }
            // A letter with Alt is typed too.
            Event::Text(_) if is_alt_shortcut => return false,
            // A layout with another alphabet has the shortcuts where a US keyboard has them.
            Event::Text(text) if !text.is_ascii() => {
                last_press.and_then(|(key, shift)| for_text(us_character(key, shift), state))
            }
            Event::Text(text) => for_text(text, state),
            Event::Copy => Some(Action::Edit(Editing::Copy)),
            Event::Cut => Some(Action::Edit(Editing::Cut)),
            Event::Paste(text) => Some(Action::Edit(Editing::Paste(text.clone()))),
            _ => None,
        };
        let Some(action) = action else { return true };
        actions.push(action);
        false
    });
}

fn for_key(key: Key, modifiers: Modifiers, state: &State) -> Option<Action> {
    match key {
        Key::ArrowLeft => for_arrow(Point::new(-1, 0), modifiers, state),
        Key::ArrowRight => for_arrow(Point::new(1, 0), modifiers, state),
        Key::ArrowUp => for_arrow(Point::new(0, -1), modifiers, state),
        Key::ArrowDown => for_arrow(Point::new(0, 1), modifiers, state),
        Key::Backspace if state.atlas.is_some() => Some(Action::Atlas(AtlasAction::Back)),
        // A Mac's delete key is the one that other keyboards call Backspace.
        Key::Backspace if is_from_apple() && state.document.painting.selection.is_some() => {
            Some(Action::Edit(Editing::Clear))
        }
        _ => bound_action(|binding| binding.is_key(key, modifiers), state),
    }
}

/// An arrow nudges what is held. With Ctrl, or with nothing held, it pans.
fn for_arrow(way: Point, modifiers: Modifiers, state: &State) -> Option<Action> {
    if modifiers.alt {
        return None;
    }
    if modifiers.command || !holds_something(state) {
        return Some(Action::Navigate(Navigation::Pan([way.x, way.y].map(|step| -step as f64 * PAN_STEP))));
    }
    let cells = if modifiers.shift { LONG_NUDGE } else { 1 };
    Some(Action::Edit(Editing::Nudge(Point::new(way.x * cells, way.y * cells))))
}

fn for_text(text: &str, state: &State) -> Option<Action> {
    bound_action(|binding| matches!(binding, Binding::Text(bound) if bound.eq_ignore_ascii_case(text)), state)
}

fn bound_action(is_bound: impl Fn(Binding) -> bool, state: &State) -> Option<Action> {
    let operation = Operation::all().find(|operation| operation.bindings.iter().copied().any(&is_bound))?;
    Some((operation.action)(state))
}

fn us_character(key: Key, shift: bool) -> &'static str {
    match key {
        Key::Comma if shift => "<",
        Key::Period if shift => ">",
        Key::Slash if shift => "?",
        Key::Minus => "-",
        _ => key.symbol_or_name(),
    }
}
