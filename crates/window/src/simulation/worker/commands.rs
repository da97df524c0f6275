//! Passes each command to the part of the worker that handles it.

use lifescope_core::error::Result;
use lifescope_simulator::Simulator;

use super::Worker;
use crate::simulation::backup::Backup;
use crate::simulation::{Command, Reply, clipboard};

impl Worker {
    pub(super) fn handle_command(&mut self, command: Command) -> Result<()> {
        if !matches!(command, Command::Look(_))
            && let Err(error) = self.finish_stepping()
        {
            self.fail(error, true);
        }
        match command {
            Command::Edit(_) | Command::Extend(_) | Command::Nudge { .. } | Command::Look(_) => {}
            // These may replace the drawing.
            Command::Undo | Command::Redo | Command::Reset => self.keep_safe(Backup::flush),
            _ => self.keep_safe(Backup::flush_drawing),
        }
        match command {
            Command::Load { source, fit } => self.open_and_remember(*source, fit)?,
            Command::Refill { content, soup_size, fit } => self.refill(content, soup_size, fit)?,
            Command::Redraw(halftone) => self.redraw(halftone)?,
            Command::Recover(path) => self.recover(&path)?,
            Command::OpenLink(link) => self.open_link(link)?,

            Command::Reset => self.reset()?,
            Command::Undo => self.travel("Undoing", |simulator| simulator.undo().map(drop))?,
            Command::Redo => self.travel("Redoing", |simulator| simulator.redo().map(drop))?,
            Command::Reshape(topology) => self.reshape(topology)?,
            Command::SetRule(rule) => self.set_rule(rule)?,
            Command::FindRule(name) => self.set_rule(self.simulator.read_options().rules.find(&name)?)?,
            Command::SwitchEngine(choice) => self.switch_engine(choice)?,
            Command::Edit(edit) => self.edit(edit, Simulator::edit)?,
            Command::Extend(edit) => self.edit(edit, Simulator::extend_edit)?,
            Command::Nudge { area, to } => self.nudge(area, to)?,
            Command::StepSelection(area) => self.step_selection(area)?,
            Command::ShrinkSelection(area) => self.shrink_selection(area)?,
            Command::StepStencil(stencil) => self.step_stencil(stencil)?,
            Command::StepBack => self.step_back()?,
            Command::GoTo(generation) => self.go_to(generation)?,

            Command::Run(speed) => self.set_speed(speed),
            Command::Step(generations) => self.step_by(generations),
            Command::Look(view) => self.reporter.look(view),

            Command::FindActivity => self.find_activity()?,
            Command::Identify(area) => self.identify_briefly(area)?,
            Command::Settle => self.settle()?,
            Command::TakeCensus => self.take_census()?,
            Command::Survey { seed } => self.survey(seed)?,

            Command::PickUp(content) => {
                let picked_up = clipboard::pick_up(&content, &mut self.simulator)?;
                self.outbox.send(Reply::PickedUp(picked_up));
            }
            Command::Copy(area) => self.copy(area)?,
            Command::Keep { area, name } => self.keep(area, name)?,
            Command::MakeLink(presentation) => self.make_link(&presentation)?,
            Command::Save(path) => self.save(path)?,
            Command::SaveCurve(path) => self.save_curve(&path)?,
            Command::Record(film, path) => self.record(&film, path)?,
            Command::Close => self.prepare_to_close(),

            Command::CheckDevice => self.simulator.check_device()?,
        }
        Ok(())
    }
}
