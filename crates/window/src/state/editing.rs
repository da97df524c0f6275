//! The part of the update that deals with the pointer, the selection and the clipboard.

use std::sync::Arc;

use lifescope_core::grid::{Point, Rect};
use lifescope_core::rule::Rule;
use lifescope_core::text::parse_whole;
use lifescope_formats::ReadOptions;
use lifescope_simulator::edit::{Edit, Stencil};
use lifescope_simulator::link::Link;
use lifescope_simulator::script;
use lifescope_simulator::source::{Source, SourceKind};

use super::painting::{Gesture, PointerContext};
use super::update::{Applied, Update};
use super::{Document, Editing, Effect, Ghost, Pointer};
use crate::simulation::{Command, SelectionEdit};
use crate::storage::Tool;

const NO_SELECTION: &str = "Select some cells first.";
const NO_GHOST: &str = "Paste or pick up a pattern first.";

impl Update<'_> {
    pub fn point(&mut self, event: Pointer) {
        let state = &mut *self.state;
        if matches!(event, Pointer::Pressed(..)) {
            state.document.viewport.hold_still();
        }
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
            Some(Gesture::Edit(edit)) => self.make(edit, Command::Edit),
            Some(Gesture::Extend(edit)) => self.make(edit, Command::Extend),
            Some(Gesture::Move(by)) => self.move_selection(by, SelectionEdit::Drag(by)),
            Some(Gesture::Select(area)) => self.select(area),
            Some(Gesture::Label(cell, text)) => {
                let viewport = &self.state.document.viewport;
                self.command(Command::AddLabel { cell, zoom: viewport.camera.zoom() / viewport.scale, text });
            }
            Some(Gesture::TakeBack) => {
                self.command(Command::Undo);
                self.run(self.state.document.running);
            }
            Some(Gesture::LetGo) => self.put_down(),
            Some(Gesture::Navigate(navigation)) => self.navigate(navigation),
            None => {}
        }
    }

    pub fn set_tool(&mut self, tool: Tool) {
        self.state.settings.tool = tool;
        self.state.document.painting.ghost = None;
        self.state.document.painting.label = None;
    }

    pub fn edit(&mut self, editing: Editing) -> Applied {
        let state = &mut *self.state;
        let painting = &mut state.document.painting;
        match editing {
            Editing::SelectAll => {
                self.set_tool(Tool::Select);
                self.select(self.state.document.status.census.bounds.or(self.state.document.setup.topology.grid()));
            }
            Editing::Deselect => self.let_go(),
            Editing::Copy => self.command(Command::Copy(None)),
            Editing::Cut => {
                painting.selection.ok_or(NO_SELECTION)?;
                self.command(Command::Copy(None));
                self.edit_selection(SelectionEdit::Cut)?;
            }
            Editing::Clear => self.edit_selection(SelectionEdit::Clear)?,
            Editing::Invert => self.edit_selection(SelectionEdit::Invert)?,
            Editing::Fill(symmetry, seed) => {
                self.edit_selection(SelectionEdit::Fill { symmetry, density: self.state.forms.density, seed })?;
            }
            Editing::Turn(turn) => match &mut painting.ghost {
                Some(ghost) => ghost.turn(turn)?,
                None => self.edit_selection(SelectionEdit::Turn(turn))?,
            },
            Editing::Nudge(by) if painting.ghost.is_some() => painting.nudge_ghost(by, &state.document.viewport.camera),
            Editing::Nudge(by) => self.move_selection(by, SelectionEdit::Nudge(by)),
            Editing::Stamp => {
                let stamp = state.stamp().ok_or(NO_GHOST)?;
                self.make(Edit::Stamp(stamp), Command::Edit);
            }
            Editing::NextPhase => {
                let stencil = painting.ghost.as_ref().ok_or(NO_GHOST)?.stencil.clone();
                self.command(Command::StepStencil(stencil));
            }
            Editing::NextMode => {
                painting.ghost.as_ref().ok_or(NO_GHOST)?;
                state.settings.paste_mode = state.settings.paste_mode.next();
            }
            Editing::FindCollisions(false) => state.document.finds_collisions = false,
            Editing::FindCollisions(true) => {
                painting.ghost.as_ref().ok_or(NO_GHOST)?;
                // The ghost stays where it is, while the pointer goes among the outcomes.
                painting.nudge_ghost(Point::default(), &state.document.viewport.camera);
                painting.pointer = None;
                state.document.finds_collisions = true;
                self.run(false);
            }
            Editing::TakeCollision(stamp) => {
                painting.ghost = None;
                self.make(Edit::Stamp(stamp), Command::Edit);
            }
            Editing::Shrink => self.edit_selection(SelectionEdit::Shrink)?,
            Editing::StepWithin | Editing::StepOutside => {
                painting.selection.ok_or(NO_SELECTION)?;
                let edit =
                    if editing == Editing::StepWithin { SelectionEdit::StepWithin } else { SelectionEdit::StepOutside };
                self.travel(Command::EditSelection(edit));
            }
            Editing::ReadClipboard => {
                state.opens_the_clipboard = false;
                self.effects.push(Effect::ReadClipboard);
            }
            Editing::Paste(text) => self.paste(text)?,
            Editing::PickUp(content) => self.command(Command::PickUp(content)),
            Editing::PickUpWords => {
                let command = Command::PickUpWords(state.forms.words.clone(), parse_whole(&state.forms.word_height)?);
                state.show_words = false;
                self.command(command);
            }
            Editing::Keep => {
                let name = self.take_preset_name();
                self.command(Command::Keep(name));
            }
        }
        Ok(())
    }

    /// Gives up the drag, or else what is held.
    pub fn let_go(&mut self) {
        if !self.state.document.painting.give_up_drag() {
            self.put_down();
        }
    }

    /// Gives up the label or the ghost, or else the selection.
    fn put_down(&mut self) {
        let painting = &mut self.state.document.painting;
        if painting.label.take().is_none() && painting.ghost.take().is_none() {
            self.select(None);
        }
    }

    fn edit_selection(&mut self, edit: SelectionEdit) -> Applied {
        self.state.document.painting.selection.ok_or(NO_SELECTION)?;
        self.command(Command::EditSelection(edit));
        Ok(())
    }

    /// The outline moves at once. The simulation then tells where the selection really is.
    fn move_selection(&mut self, by: Point, edit: SelectionEdit) {
        if let Some(area) = &mut self.state.document.painting.selection {
            *area = area.moved(by.x, by.y);
            self.command(Command::EditSelection(edit));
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

    /// A link is opened. So is a post with a script in an empty universe, since a paste would lose the script.
    fn paste(&mut self, text: String) -> Applied {
        let is_to_be_opened = std::mem::take(&mut self.state.opens_the_clipboard)
            || (self.state.document.status.census.population == 0 && script::is_in(&[&text]));
        let copied = self.state.copied.as_ref().filter(|copied| copied.text.trim() == text.trim());
        if let Some(link) = Link::find(&text) {
            self.open_link(link?)?;
            // It has not come from the address bar.
            self.state.document.awaits_a_link = false;
            return Ok(());
        } else if let Some(copied) = copied {
            // The text only stands for a copy that was too large for the clipboard.
            self.state.document.painting.ghost = copied.stencil.clone().map(Ghost::new);
            return Ok(());
        }
        let content = SourceKind::Bytes { name: "the clipboard".into(), bytes: text.into_bytes().into() };
        if is_to_be_opened {
            let reading = ReadOptions { is_paste: true, ..self.state.reading.clone() };
            return self.open_source(Source { reading, ..Source::new(content) });
        }
        self.command(Command::PickUp(content));
        Ok(())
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
    pub fn hold(&mut self, stencil: Arc<Stencil>, rule: Option<Rule>, brings_its_rule: bool) {
        let document = &mut self.state.document;
        document.painting.ghost = Some(Ghost::new(stencil));
        document.painting.label = None;
        self.state.notice = None;
        let Some(rule) = rule else { return };
        if brings_its_rule && document.status.census.population == 0 && !suits(&rule, &document.setup.rule) {
            self.set_rule(rule);
        } else {
            self.tell_if_the_ghost_is_foreign(&rule);
        }
    }

    pub fn tell_if_the_ghost_is_foreign(&mut self, rule: &Rule) {
        let Document { setup, painting, .. } = &self.state.document;
        if painting.ghost.is_some() && !suits(rule, &setup.rule) {
            self.inform(format!("This pattern is meant for {rule}, and the rule here is {}.", setup.rule));
        }
    }

    fn select(&mut self, area: Option<Rect>) {
        let document = &mut self.state.document;
        let area = area.and_then(|area| area.intersection(document.setup.topology.extent()));
        document.painting.selection = area;
        document.painting.selection_number += 1;
        let command = Command::Select(area, document.painting.selection_number);
        self.command(command);
    }

    fn make(&mut self, edit: Edit, command: fn(Edit) -> Command) {
        self.state.document.painting.unconfirmed.push_back(edit.clone());
        self.command(command(edit));
    }
}

/// Tells whether a pattern that is meant for `rule` behaves the same under `other`.
fn suits(rule: &Rule, other: &Rule) -> bool {
    rule == other || other.plain().as_ref() == Some(rule)
}
