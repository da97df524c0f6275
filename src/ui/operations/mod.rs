//! What the user can do with one click or key. Buttons, shortcuts, the palette and the help all come from one table.

mod table;

use egui::{Key, Modifiers, Response, Ui};
use lifescope_window::state::{Action, State};
use lucide_icons::Icon;
pub(super) use table::*;

use super::Actions;
use super::widgets::{Emit, icon_button, tooltip, with_key_names};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Binding {
    Key(Modifiers, Key),
    /// A character is typed, in either case. This follows the layout of the keyboard.
    Text(&'static str),
    /// The desktop reports this shortcut as an event of its own.
    Clipboard(&'static str),
}

impl Binding {
    pub fn is_key(self, key: Key, modifiers: Modifiers) -> bool {
        matches!(self, Self::Key(held, bound) if bound == key && modifiers.matches_exact(held))
    }

    pub fn name(self) -> String {
        let name = match self {
            Self::Key(modifiers, key) => {
                let held = [(modifiers.command, "Ctrl+"), (modifiers.alt, "Alt+"), (modifiers.shift, "Shift+")];
                let prefix = String::from_iter(held.into_iter().filter(|&(is_held, _)| is_held).map(|(_, name)| name));
                prefix + if key == Key::Escape { "Esc" } else { key.name() }
            }
            Self::Text(text) => text.to_uppercase(),
            Self::Clipboard(name) => name.into(),
        };
        // This one is Ctrl on every keyboard.
        if matches!(self, Self::Key(Modifiers { ctrl: true, .. }, _)) {
            format!("Ctrl+{name}")
        } else {
            with_key_names(&name)
        }
    }
}

pub(crate) struct Operation {
    pub name: &'static str,
    pub icon: Icon,
    pub help: &'static str,
    /// The first of these is the one that is shown.
    pub bindings: &'static [Binding],
    pub action: fn(&State) -> Action,
    pub is_enabled: fn(&State) -> bool,
    pub is_on: fn(&State) -> bool,
}

impl Operation {
    const fn new(name: &'static str, icon: Icon, action: fn(&State) -> Action) -> Self {
        Self { name, icon, help: "", bindings: &[], action, is_enabled: |_| true, is_on: |_| false }
    }

    const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    const fn keys(self, bindings: &'static [Binding]) -> Self {
        Self { bindings, ..self }
    }

    const fn only_if(self, is_enabled: fn(&State) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    const fn lit_if(self, is_on: fn(&State) -> bool) -> Self {
        Self { is_on, ..self }
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        GROUPS.iter().flat_map(|(_, operations)| operations.iter())
    }

    pub fn key_name(&self) -> String {
        self.bindings.first().map_or_else(String::new, |binding| binding.name())
    }

    /// Shows it as an icon.
    pub fn button(&self, ui: &mut Ui, state: &State, actions: &mut Actions) {
        let response = icon_button(ui, self.icon, self.name, (self.is_enabled)(state), (self.is_on)(state));
        self.attach_to(response, state, actions);
    }

    /// Makes any widget stand for it.
    pub fn attach_to(&self, response: Response, state: &State, actions: &mut Actions) {
        let response = response.on_hover_ui(|ui| tooltip(ui, self.name, &self.key_name(), self.help));
        response.emits(actions, (self.action)(state));
    }
}

/// Shows each as an icon, side by side.
pub(super) fn buttons(ui: &mut Ui, operations: &[Operation], state: &State, actions: &mut Actions) {
    for operation in operations {
        operation.button(ui, state, actions);
    }
}

/// Shows each as a button with its name.
pub(super) fn text_buttons(ui: &mut Ui, operations: &[Operation], state: &State, actions: &mut Actions) {
    for operation in operations {
        let button =
            egui::Button::new(operation.name).selected((operation.is_on)(state)).wrap_mode(egui::TextWrapMode::Extend);
        operation.attach_to(ui.add_enabled((operation.is_enabled)(state), button), state, actions);
    }
}
