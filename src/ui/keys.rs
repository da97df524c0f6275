//! The keyboard shortcuts, which are Golly's where Golly has one.

use egui::{Context, Event, Key, Modifiers, RawInput};

use super::toolbar::TOOLS;
use crate::grid::Turn;
use crate::home::Settings;
use crate::state::{Action, Choosing, Editing, Navigation, Purpose, State};

/// An arrow key pans by this many pixels.
const PAN_STEP: f64 = 64.0;

/// A frame handles its keys before its clicks. So that a slow frame does not change their order, this takes away
/// the first key that follows a click, and all after it, for the next frame.
pub(crate) fn take_events_for_next_frame(input: &mut RawInput) -> Vec<Event> {
    let is_click = |event: &Event| matches!(event, Event::PointerButton { .. });
    let is_key = |event: &Event| {
        matches!(event, Event::Key { .. } | Event::Text(_) | Event::Copy | Event::Cut | Event::Paste(_))
    };
    let mut from_first_click = input.events.iter().enumerate().skip_while(|(_, event)| !is_click(event));
    let late_key = from_first_click.find(|(_, event)| is_key(event)).map(|(index, _)| index);
    late_key.map_or_else(Vec::new, |index| input.events.split_off(index))
}

/// Takes shortcuts out of the input before egui sees them, as it would use Tab, Space and the
/// arrows for its own ends. A widget with the focus keeps all keys; Shift+Tab gives it to one.
pub(crate) fn take_shortcuts(input: &mut RawInput, context: &Context, state: &State) -> Vec<Action> {
    let mut actions = Vec::new();
    let is_quit =
        |event: &Event| matches!(event, Event::Key { key: Key::Q, pressed: true, modifiers, .. } if modifiers.mac_cmd);
    if input.events.iter().any(is_quit) {
        actions.push(Action::Close);
    }
    if state.game.is_some() {
        take_game_keys(input, &mut actions);
    } else if !context.egui_wants_keyboard_input()
        && !egui::Popup::is_any_open(context)
        && state.chooser.is_none()
        && state.archive.is_none()
    {
        take_editor_keys(input, state, &mut actions);
    }
    actions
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
    input.events.retain(|event| {
        let action = match event {
            Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
                last_press = physical_key.map(|key| (key, modifiers.shift));
                for_key(*key, *modifiers, state)
            }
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
    let pan = |x: f64, y: f64| Action::Navigate(Navigation::Pan([x * PAN_STEP, y * PAN_STEP]));
    Some(match key {
        _ if modifiers.command => for_command_key(key, modifiers.shift)?,
        _ if !modifiers.is_none() => return None,
        Key::Enter => Action::ToggleRun,
        Key::Space if state.running => Action::ToggleRun,
        Key::Space => Action::Step,
        Key::Tab => Action::BigStep,
        // A Mac's delete key is the one that other keyboards call Backspace.
        Key::Backspace if cfg!(target_os = "macos") && state.painting.selection.is_some() => {
            Action::Edit(Editing::Clear)
        }
        Key::Backspace => Action::StepBack,
        Key::Delete => Action::Edit(Editing::Clear),
        Key::Escape => Action::Cancel,
        Key::ArrowLeft => pan(1.0, 0.0),
        Key::ArrowRight => pan(-1.0, 0.0),
        Key::ArrowUp => pan(0.0, 1.0),
        Key::ArrowDown => pan(0.0, -1.0),
        _ => return None,
    })
}

fn for_command_key(key: Key, shift: bool) -> Option<Action> {
    Some(match key {
        Key::R => Action::Reset,
        Key::Z if !shift => Action::Undo,
        Key::Z | Key::Y => Action::Redo,
        Key::A => Action::Edit(Editing::SelectAll),
        Key::O => Action::Choose(Choosing::Begin(Purpose::Open)),
        Key::S if shift => Action::Choose(Choosing::Begin(Purpose::Save)),
        Key::S => Action::Save,
        _ => return None,
    })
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

fn for_text(text: &str, state: &State) -> Option<Action> {
    Some(match text.to_lowercase().as_str() {
        "+" | "=" => Action::Faster,
        "-" | "_" => Action::Slower,
        "[" => Action::Navigate(Navigation::Zoom(0.5, None)),
        "]" => Action::Navigate(Navigation::Zoom(2.0, None)),
        "f" => Action::Navigate(Navigation::Fit),
        "t" => Action::Navigate(Navigation::KeepFitted(!state.viewport.keep_fitted)),
        "a" => Action::ShowActivity(!state.show_activity),
        "n" => Action::FindActivity,
        "?" => Action::ShowHelp(!state.show_help),
        "c" => Action::ShowCounts(!state.show_counts),
        "g" => Action::Adjust(Settings { show_graph: !state.settings.show_graph, ..state.settings.clone() }),
        "i" => Action::Identify,
        "r" | ">" => Action::Edit(Editing::Turn(Turn::Clockwise)),
        "<" => Action::Edit(Editing::Turn(Turn::Anticlockwise)),
        "x" => Action::Edit(Editing::Turn(Turn::LeftRight)),
        "y" => Action::Edit(Editing::Turn(Turn::UpDown)),
        letter => {
            let &(tool, ..) = TOOLS.iter().find(|(_, _, key, _)| key.eq_ignore_ascii_case(letter))?;
            Action::SetTool(tool)
        }
    })
}
