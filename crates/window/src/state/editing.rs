//! The part of the update that deals with the pointer, the selection and the clipboard.

use std::sync::Arc;

use lifescope_core::grid::{Point, Rect, Soup};
use lifescope_core::rule::Rule;
use lifescope_simulator::edit::{Edit, Stencil};
use lifescope_simulator::link::Link;
use lifescope_simulator::source::SourceKind;

use super::painting::{Gesture, PointerContext};
use super::update::{Applied, Update};
use super::{Editing, Effect, Ghost, Pointer};
use crate::simulation::Command;
use crate::storage::Tool;

/// With a smaller brush, spraying would hardly show.
const LEAST_SPRAY: u16 = 8;

const NO_GHOST: &str = "Paste or pick up a pattern first.";

impl Update<'_> {
    pub fn point(&mut self, event: Pointer) -> Applied {
        let state = &mut *self.state;
        let camera = &state.document.viewport.camera;
        let picture = state.document.pictures.canvas.cells.as_deref();
        let context = PointerContext {
            tool: state.settings.tool,
            brush: state.brush(),
            state: state.forms.painted_state,
            paste_mode: state.settings.paste_mode,
            camera,
            picture,
        };
        match state.document.painting.handle(event, &context) {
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
        self.state.document.painting.ghost = None;
        if tool == Tool::Spray {
            settings.brush = settings.brush.max(LEAST_SPRAY);
        }
    }

    pub fn edit(&mut self, editing: Editing) -> Applied {
        let painting = &mut self.state.document.painting;
        let selection = painting.selection.ok_or("Select some cells first (M).");
        match editing {
            Editing::SelectAll => {
                self.set_tool(Tool::Select);
                self.select(self.state.document.status.census.bounds.or(self.state.document.setup.topology.grid()));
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
                Some(ghost) => ghost.turn(turn)?,
                None => self.relocate(Edit::Turn(selection?, turn), turn.area_after(selection?))?,
            },
            Editing::Nudge(by) => self.nudge(by)?,
            Editing::Stamp => {
                let stamp = self.state.stamp().ok_or(NO_GHOST)?;
                self.make(Edit::Stamp(stamp), Command::Edit);
            }
            Editing::NextPhase => {
                let stencil = painting.ghost.as_ref().ok_or(NO_GHOST)?.stencil.clone();
                self.command(Command::StepStencil(stencil));
            }
            Editing::Shrink => self.command(Command::ShrinkSelection(selection?)),
            Editing::StepWithin => {
                let area = selection?;
                painting.steps_owed += 1;
                if painting.steps_owed == 1 {
                    self.travel(Command::StepSelection(area));
                }
            }
            Editing::StepOutside => {
                let area = selection?;
                self.run(false);
                self.make(Edit::StepOutside(area), Command::Edit);
            }
            Editing::ReadClipboard => self.effects.push(Effect::ReadClipboard),
            Editing::Paste(text) => match Link::find(&text) {
                Some(link) => self.open_link(Box::new(link?)),
                None => self.paste(text),
            },
            Editing::PickUp(content) => self.command(Command::PickUp(content)),
            Editing::Keep => {
                let name = self.take_preset_name();
                self.command(Command::Keep { area: selection.unwrap_or(Rect::EVERYTHING), name });
            }
        }
        Ok(())
    }

    fn nudge(&mut self, by: Point) -> Applied {
        let painting = &mut self.state.document.painting;
        let pointed = painting.pointed_cell(&self.state.document.viewport.camera);
        if let Some(ghost) = &mut painting.ghost {
            ghost.nudge(by, pointed, painting.pointer);
        } else if let Some(area) = painting.selection {
            let moved = area.moved(by.x, by.y);
            self.state.document.setup.topology.check_fits(moved)?;
            self.command(Command::Nudge { area, to: moved.corner() });
            self.select(Some(moved));
        }
        Ok(())
    }

    /// The selection has been stepped, and has become `area`.
    pub fn take_stepped_selection(&mut self, area: Rect) {
        let painting = &mut self.state.document.painting;
        painting.selection = painting.selection.and(Some(area));
        painting.steps_owed = if painting.selection.is_some() { painting.steps_owed.saturating_sub(1) } else { 0 };
        if painting.steps_owed > 0 {
            self.command(Command::StepSelection(area));
        }
    }

    pub fn take_stepped_stencil(&mut self, old: &Arc<Stencil>, new: Arc<Stencil>, corner: Point) {
        let Some(ghost) = &mut self.state.document.painting.ghost else { return };
        if Arc::ptr_eq(&ghost.stencil, old) {
            ghost.evolve(new, corner);
        } else {
            // Another key has changed the ghost meanwhile, so this one is asked for again.
            let stencil = ghost.stencil.clone();
            self.command(Command::StepStencil(stencil));
        }
    }

    fn paste(&mut self, text: String) {
        if let Some(copied) = &self.state.copied
            && copied.text.trim() == text.trim()
        {
            // The text only stands for a copy that was too large for the clipboard.
            self.state.document.painting.ghost = copied.stencil.clone().map(Ghost::new);
        } else {
            let content = SourceKind::Bytes { name: "the clipboard".into(), bytes: text.into_bytes().into() };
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
        self.state.document.painting.ghost = Some(Ghost::new(stencil));
        self.state.notice = None;
        let Some(rule) = rule.filter(|rule| *rule != self.state.document.setup.rule) else { return };
        if self.state.document.status.census.population == 0 {
            self.set_rule(rule);
        } else {
            self.inform(format!(
                "This pattern is meant for {rule}, and the rule here is {}.",
                self.state.document.setup.rule
            ));
        }
    }

    pub fn select(&mut self, area: Option<Rect>) {
        self.state.document.painting.selection =
            area.and_then(|area| area.intersection(self.state.document.setup.topology.extent()));
    }

    /// Makes an edit that takes the selection along to `area`.
    fn relocate(&mut self, edit: Edit, area: Rect) -> Applied {
        self.state.document.setup.topology.check_fits(area)?;
        self.make(edit, Command::Edit);
        self.select(Some(area));
        Ok(())
    }

    fn make(&mut self, edit: Edit, command: fn(Edit) -> Command) {
        self.state.document.painting.unconfirmed.push_back(edit.clone());
        self.command(command(edit));
    }
}
