//! The keyboard shortcuts, which are Golly's where Golly has one.

use egui::{Context, Event, Key, Modifiers, RawInput};

use crate::state::{Action, BIG_STEP, Navigation, State};

/// In pixels.
const PAN_STEP: f64 = 64.0;

/// What the help lists.
pub(super) fn shortcuts() -> [(&'static str, String); 13] {
    [
        ("Enter", "Run or stop"),
        ("Space", "Step one generation"),
        ("Tab", &format!("Step {BIG_STEP} generations")),
        ("+  -", "Faster, slower"),
        ("Ctrl+R", "Reset"),
        ("[  ]", "Zoom out, zoom in"),
        ("Arrow keys", "Pan"),
        ("F", "Fit the pattern"),
        ("T", "Keep it fitted"),
        ("A", "Activity view"),
        ("N", "Fly to the next active region"),
        ("Esc", "Cancel or close"),
        ("?", "This list"),
    ]
    .map(|(keys, meaning)| (keys, meaning.to_owned()))
}

/// Takes shortcuts out of the input before egui sees them, as it would use Tab, Space and the
/// arrows for its own ends. A widget with the focus keeps all keys; Shift+Tab gives it to one.
pub(crate) fn take_shortcuts(input: &mut RawInput, context: &Context, state: &State) -> Vec<Action> {
    let mut actions = Vec::new();
    if !context.egui_wants_keyboard_input() && !egui::Popup::is_any_open(context) {
        input.events.retain(|event| {
            let action = match event {
                Event::Key { key, pressed: true, modifiers, .. } => for_key(*key, *modifiers, state),
                // By the character, so that they work on every layout.
                Event::Text(text) => for_text(text, state),
                _ => None,
            };
            action.map(|action| actions.push(action)).is_none()
        });
    }
    actions
}

fn for_key(key: Key, modifiers: Modifiers, state: &State) -> Option<Action> {
    let pan = |x: f64, y: f64| Action::Navigate(Navigation::Pan([x * PAN_STEP, y * PAN_STEP]));
    Some(match key {
        Key::R if modifiers.command => Action::Reset,
        _ if !modifiers.is_none() => return None,
        Key::Enter => Action::ToggleRun,
        Key::Space if state.running => Action::ToggleRun,
        Key::Space => Action::Step,
        Key::Tab => Action::BigStep,
        Key::Escape => Action::Cancel,
        Key::ArrowLeft => pan(1.0, 0.0),
        Key::ArrowRight => pan(-1.0, 0.0),
        Key::ArrowUp => pan(0.0, 1.0),
        Key::ArrowDown => pan(0.0, -1.0),
        _ => return None,
    })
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
        _ => return None,
    })
}
