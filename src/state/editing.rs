//! The part of the update that deals with the pointer, the selection and the clipboard.

use std::sync::Arc;

use super::painting::{Gesture, PointerContext};
use super::update::{Applied, Update};
use super::{Editing, Effect, Pointer};
use crate::grid::{Rect, Soup};
use crate::home::Tool;
use crate::rule::Rule;
use crate::simulation::{Command, Edit, Stencil};
use crate::source::Content;

/// With a smaller brush, spraying would hardly show.
const LEAST_SPRAY: u16 = 8;

impl Update<'_> {
    pub fn point(&mut self, event: Pointer) -> Applied {
        let state = &mut *self.state;
        let camera = &state.viewport.camera;
        let picture = state.pictures.canvas.cells.as_deref();
        let context = PointerContext {
            tool: state.settings.tool,
            brush: state.brush(),
            state: state.forms.painted_state,
            camera,
            picture,
        };
        match state.painting.handle(event, &context) {
            Some(Gesture::Edit(edit @ Edit::Move { area, to })) => {
                self.relocate(edit, Rect::new(to.x, to.y, area.width(), area.height()))?;
            }
            Some(Gesture::Edit(edit)) => self.make(edit, Command::Edit),
            Some(Gesture::Extend(edit)) => self.make(edit, Command::Extend),
            Some(Gesture::Select(area)) => self.select(area),
            Some(Gesture::Navigate(navigation)) => self.navigate(navigation),
            None => {}
        }
        Ok(())
    }

    pub fn set_tool(&mut self, tool: Tool) {
        let settings = &mut self.state.settings;
        settings.tool = tool;
        self.state.painting.ghost = None;
        if tool == Tool::Spray {
            settings.brush = settings.brush.max(LEAST_SPRAY);
        }
    }

    pub fn edit(&mut self, editing: Editing) -> Applied {
        let painting = &mut self.state.painting;
        let selection = painting.selection.ok_or("Select some cells first (M).");
        match editing {
            Editing::SelectAll => {
                self.set_tool(Tool::Select);
                self.select(self.state.status.census.bounds.or(self.state.setup.topology.grid()));
            }
            Editing::Deselect => painting.let_go(),
            Editing::Copy => self.command(Command::Copy(selection.unwrap_or(Rect::EVERYTHING))),
            Editing::Cut => {
                self.command(Command::Copy(selection?));
                self.make(Edit::Clear(selection?), Command::Edit);
            }
            Editing::Clear => self.make(Edit::Clear(selection?), Command::Edit),
            Editing::Invert => self.make(Edit::Invert(selection?), Command::Edit),
            Editing::Fill(symmetry, seed) => {
                let soup = Soup::new(symmetry.area_within(selection?), self.state.forms.density, seed)?;
                self.make(Edit::Fill(soup, symmetry), Command::Edit);
            }
            Editing::Turn(turn) => match &mut painting.ghost {
                Some(ghost) => *ghost = ghost.turned(turn)?,
                None => self.relocate(Edit::Turn(selection?, turn), turn.area_after(selection?))?,
            },
            Editing::ReadClipboard => self.effects.push(Effect::ReadClipboard),
            Editing::Paste(text) => self.paste(text),
            Editing::PickUp(content) => self.command(Command::PickUp(content)),
            Editing::Keep => {
                let name = self.take_preset_name();
                self.command(Command::Keep { area: selection.unwrap_or(Rect::EVERYTHING), name });
            }
        }
        Ok(())
    }

    fn paste(&mut self, text: String) {
        if let Some(copied) = &self.state.copied
            && copied.text.trim() == text.trim()
        {
            // The text only stands for a copy that was too large for the clipboard.
            self.state.painting.ghost = copied.stencil.clone();
        } else {
            let content = Content::Bytes { name: "the clipboard".into(), bytes: text.into_bytes().into() };
            self.command(Command::PickUp(content));
        }
    }

    /// Empties the name field and returns its text, or a numbered name if it was blank.
    fn take_preset_name(&mut self) -> String {
        let typed = std::mem::take(&mut self.state.forms.preset_name);
        match typed.trim() {
            "" => format!("Drawing {}", self.state.own_presets.len() + 1),
            name => name.to_owned(),
        }
    }

    /// Makes `stencil` the ghost. As in Golly, an empty universe takes on the rule of what is pasted.
    pub fn hold(&mut self, stencil: Arc<Stencil>, rule: Option<Rule>) {
        self.state.painting.ghost = Some(stencil);
        self.state.notice = None;
        let Some(rule) = rule.filter(|rule| *rule != self.state.setup.rule) else { return };
        if self.state.status.census.population == 0 {
            self.set_rule(rule);
        } else {
            self.inform(format!("This pattern is meant for {rule}, and the rule here is {}.", self.state.setup.rule));
        }
    }

    pub fn select(&mut self, area: Option<Rect>) {
        self.state.painting.selection = area.and_then(|area| area.intersection(self.state.setup.topology.extent()));
    }

    /// Makes an edit that takes the selection along to `area`.
    fn relocate(&mut self, edit: Edit, area: Rect) -> Applied {
        self.state.setup.topology.check_fits(area)?;
        self.make(edit, Command::Edit);
        self.select(Some(area));
        Ok(())
    }

    fn make(&mut self, edit: Edit, command: fn(Edit) -> Command) {
        self.state.painting.unconfirmed.push_back(edit.clone());
        self.command(command(edit));
    }
}
