//! Passes each command to the part of the worker that handles it.

use std::time::Duration;

use lifescope_core::error::Result;
use lifescope_simulator::Simulator;
use lifescope_simulator::edit::Stencil;
use lifescope_simulator::script::{with_label, without_label};

use super::Worker;
use crate::simulation::backup::Backup;
use crate::simulation::{Command, PickedUp, Reply, clipboard};

impl Worker {
    pub(super) fn handle_command(&mut self, command: Command) -> Result<()> {
        if !matches!(command, Command::Look(_))
            && let Err(error) = self.finish_stepping()
        {
            self.fail(error, true);
        }
        match command {
            Command::Edit(_)
            | Command::Extend(_)
            | Command::EditSelection(_)
            | Command::Select(..)
            | Command::SetNotes(_)
            | Command::Look(_) => {}
            // These may replace the drawing.
            Command::Undo | Command::UndoLoad | Command::Redo | Command::Reset => self.keep_safe(Backup::flush),
            _ => self.keep_safe(Backup::flush_drawing),
        }
        match command {
            Command::Load(source, presentation) => self.open(|worker| worker.open_and_remember(*source, presentation)),
            Command::OpenOwnPreset(path) => self.open(|worker| worker.open_own_preset(&path)),
            Command::Refill { content, topology, soup_size, runs } => {
                self.refill(content, topology, soup_size, runs)?
            }
            Command::Redraw(halftone) => self.redraw(halftone)?,
            Command::Recover(path) => self.open(|worker| worker.recover(&path)),
            Command::OpenLink(link) => self.open(|worker| worker.open_link(*link)),

            Command::Reset => self.reset()?,
            Command::Undo => self.travel("Undoing", |simulator| simulator.undo().map(drop))?,
            Command::UndoLoad => self.travel("Undoing", undo_load)?,
            Command::Redo => self.travel("Redoing", |simulator| simulator.redo().map(drop))?,
            Command::Reshape(topology) => self.reshape(topology)?,
            Command::SetRule(rule) => self.set_rule(rule)?,
            Command::FindRule(name) => self.find_rule(&name)?,
            Command::WatchRule(path, copy) => self.watch(path, Some(copy)),
            Command::SetGeneration(generation) => {
                self.revise("Renumbering", |simulator| simulator.set_generation(generation))?
            }
            Command::SetNotes(notes) => self.type_notes(notes)?,
            Command::AddLabel { cell, zoom, text } => {
                let metadata = self.simulator.metadata_for_a_script()?;
                self.set_comments(with_label(&metadata, cell, zoom, &text))?
            }
            Command::RemoveLabel(index) => self.set_comments(without_label(self.simulator.metadata(), index))?,
            Command::SwitchEngine(choice) => self.switch_engine(choice)?,
            Command::Edit(edit) => self.edit(edit, Simulator::edit)?,
            Command::Extend(edit) => self.edit(edit, Simulator::extend_edit)?,
            Command::Select(area, number) => self.select(area, number),
            Command::EditSelection(edit) => self.edit_selection(edit)?,
            Command::StepStencil(stencil) => self.step_stencil(stencil)?,
            Command::StepBack => self.travel("Going back", Simulator::step_back)?,
            Command::GoTo(generation) => self.go_to(generation)?,

            Command::Halt => {
                self.stop();
                self.outbox.send(Reply::Halted(self.generation()));
            }
            Command::KeepUp(generation) => self.keep_up(generation)?,
            Command::Run(run) => self.set_run(run),
            Command::Step(generations) => self.step_by(generations),
            Command::Look(view) => self.reporter.look(view),

            Command::FindActivity => self.find_activity()?,
            Command::Identify(limit) => self.identify(limit)?,
            Command::Settle => self.settle()?,
            Command::SettleAndCount => self.settle().and_then(|()| self.take_census())?,
            Command::TakeCensus => self.take_census()?,
            Command::Survey { seed } => self.survey(seed)?,

            Command::PickUp(content) => {
                let picked_up = clipboard::pick_up(&content, &mut self.simulator)?;
                self.outbox.send(Reply::PickedUp(picked_up));
            }
            Command::PickUpWords(text, height) => {
                let stencil = Stencil::of_words(&text, height)?;
                self.outbox.send(Reply::PickedUp(PickedUp {
                    stencil,
                    rule: None,
                    brings_its_rule: false,
                    warnings: Vec::new(),
                }));
            }
            Command::Copy(view) => self.copy(view.as_deref())?,
            Command::Embed(view) => self.embed(&view)?,
            Command::Keep(name) => self.keep(name)?,
            Command::MakeLink(presentation) => self.make_link(&presentation)?,
            Command::Save(path) => self.save(path)?,
            Command::SaveCurve(path) => self.save_curve(&path)?,
            Command::Record(film, path) => self.record(&film, path)?,
            Command::KeepForRecovery => self.keep_safe(|backup, simulator| {
                backup.keeps_any_pattern = true;
                backup.note_change(simulator, Duration::ZERO);
            }),
            Command::Flush => self.keep_safe(Backup::flush),
            Command::Close => self.prepare_to_close(),

            Command::CheckDevice => self.simulator.check_device()?,
        }
        Ok(())
    }
}

fn undo_load(simulator: &mut Simulator) -> Result<()> {
    let loaded = simulator.moment();
    while simulator.moment().has_same_start(loaded) && simulator.undo()? {}
    Ok(())
}
