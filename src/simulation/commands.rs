//! What the simulation thread does for each command.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::backup::Backup;
use super::edit::read_selection;
use super::history::Revision;
use super::worker::Worker;
use super::{Command, Edit, Reply, Session, clipboard};
use crate::atomic_file::write_atomically;
use crate::engine::{EngineKind, Layer, Sample, Universe};
use crate::error::{Result, Watch, invalid};
use crate::grid::{Clip, Rect, Topology};
use crate::home::NewPreset;
use crate::measure::{CSV_HEADER, Verdict, identify};
use crate::source::{Content, Source};
use crate::tron::page_frame;

/// How far a pattern is followed when it is only to be identified.
const IDENTIFY_GENERATIONS: u64 = 1 << 13;
/// A preset is read whenever the window opens.
const MAX_PRESET_BYTES: u64 = 16 << 20;

impl Worker {
    pub fn handle_command(&mut self, command: Command) -> Result<()> {
        if !matches!(command, Command::Look(_)) {
            self.finish_stepping().unwrap_or_else(|error| self.fail(error, true));
        }
        if !matches!(command, Command::Edit(_) | Command::Extend(_) | Command::Look(_)) {
            // The command matters more. If the GPU has failed, the next report finds that out.
            _ = self.keep_safe(Backup::flush);
        }
        match command {
            Command::Load { source, fit } => {
                let path =
                    if let Content::File(path) = &source.content { dunce::canonicalize(path).ok() } else { None };
                self.open(source, false, fit)?;
                path.filter(|path| path.is_file()).into_iter().for_each(|path| self.outbox.send(Reply::Opened(path)));
            }
            Command::Refill { content, soup_size, fit } => {
                self.load(fit, |session, watch| session.refill(content, soup_size, watch))?
            }
            Command::Redraw(halftone) => {
                let (topology, rule) =
                    (self.session.universe().topology(), Some(self.session.universe().rule().clone()));
                let content = self.session.start().source.content.clone();
                let source = Source { content, size: topology.size(), edges: Some(topology.edges()), rule, halftone };
                self.load(false, |session, watch| session.load(source, false, watch))?;
            }
            Command::Recover(path) => {
                self.open(Source::new(Content::File(path.clone())), true, true)?;
                self.keep_safe(|backup, _| backup.adopt(&path))?;
            }
            Command::Reset => self.revise("Resetting", Session::reset)?,
            Command::Undo => self.travel("Undoing", Session::undo)?,
            Command::Redo => self.travel("Redoing", Session::redo)?,
            Command::Reshape(topology) => {
                if topology != self.session.universe().topology() {
                    self.revise("Resizing", |session, watch| session.change(Revision::Reshape(topology), watch))?;
                }
                self.outbox.send(Reply::Fit);
            }
            Command::SetRule(rule) if rule == *self.session.universe().rule() => {}
            Command::SetRule(rule) => {
                self.revise("Changing the rule", |session, watch| session.change(Revision::Rule(rule), watch))?
            }
            Command::SwitchEngine(kind) => {
                let backend = self.engines.backend(kind)?;
                self.revise("Moving the cells", |session, watch| session.switch_engine(&backend, watch))?;
            }
            Command::Edit(edit) => self.edit(edit, Session::change)?,
            Command::Extend(edit) => self.edit(edit, Session::extend)?,
            Command::Run(speed) => self.set_speed(speed),
            Command::Step(generations) => self.step_by(generations),
            Command::StepBack => {
                let generation = self.generation().saturating_sub(1).max(self.session.start().generation);
                self.travel("Going back", |session, watch| session.seek(generation, watch))?;
            }
            Command::GoTo(generation) => {
                self.travel("Replaying", |session, watch| session.seek(generation, watch))?;
                self.jump_to(generation);
            }
            Command::Look(view) => self.reporter.look(view),
            Command::FindActivity => {
                let found = self.session.universe().next_activity(self.last_activity)?;
                self.last_activity = found.map(|area| area.corner());
                self.outbox.send(Reply::Activity(found));
            }
            Command::Identify(area) => _ = self.identify(area, IDENTIFY_GENERATIONS, &mut Vec::new())?,
            Command::Settle => self.settle()?,
            Command::Survey { seed } => {
                let universe = self.session.universe();
                let pattern =
                    universe.census()?.bounds.map(|bounds| universe.picture(page_frame(bounds), Layer::Cells));
                self.outbox.send(Reply::Surveyed { pattern: pattern.transpose()?.map(Arc::new), seed });
            }
            Command::Copy(area) => {
                let cells = read_selection(self.session.universe(), area)?;
                self.outbox.send(Reply::Copied(clipboard::copy(&cells, self.session.universe())?));
            }
            Command::PickUp(content) => self.outbox.send(Reply::PickedUp(clipboard::pick_up(&content)?)),
            Command::Keep { area, name } => self.keep(area, name)?,
            Command::Save(path) => {
                let warning = self.outbox.lasting_task("Saving", |watch| self.session.save(&path, watch))?;
                self.keep_safe(Backup::tidy)?;
                self.outbox.send(Reply::Setup(self.session.setup()));
                self.outbox.send(Reply::Saved { path, warning });
                self.reporter.mark_stale();
            }
            Command::SaveCurve(path) => self.save_curve(&path)?,
            Command::Record(film, path) => {
                let drawing_backend = self.engines.backend(EngineKind::Gpu)?;
                let universe = self.session.universe();
                self.outbox.lasting_task("Recording", |watch| match film.frames {
                    1 => film.record(universe, &drawing_backend, &path, watch),
                    _ => film.record(&mut universe.copied(watch)?, &drawing_backend, &path, watch),
                })?;
                self.outbox.send(Reply::Exported(path));
            }
            Command::CheckDevice => {
                self.engines.gpu.release_if_failed();
                self.session.universe().backend().probe()?;
            }
            Command::Close => self.prepare_to_close(),
        }
        Ok(())
    }

    fn prepare_to_close(&mut self) {
        self.stop();
        let kept = match &mut self.backup {
            Some(backup) => backup.secure(&mut self.session),
            None if self.session.has_unsaved_edits() => Err(invalid!("there is no home folder")),
            None => Ok(()),
        };
        if kept.is_err() {
            self.outbox.flags.requests_to_close.fetch_sub(1, Ordering::Relaxed);
        }
        self.outbox.send(Reply::SafeToClose(kept.map_err(|error| error.to_string())));
    }

    /// Opening something is not meant as throwing away a drawing, as clearing is.
    fn open(&mut self, source: Source, recovered: bool, fit: bool) -> Result<()> {
        let (was_unsaved, was_recovered) = (self.session.has_unsaved_edits(), self.session.start().is_recovered);
        self.load(fit, |session, watch| session.load(source, recovered, watch))?;
        self.backup.iter_mut().filter(|_| was_unsaved).for_each(|backup| backup.set_aside(was_recovered));
        Ok(())
    }

    fn load(&mut self, fit: bool, work: impl FnOnce(&mut Session, Watch) -> Result<()>) -> Result<()> {
        self.outbox.task("Loading", |watch| work(&mut self.session, watch))?;
        self.reporter.forget();
        self.replaced()?;
        if fit {
            self.outbox.send(Reply::Fit);
        }
        Ok(())
    }

    /// Shows the outcome even of work that stopped halfway.
    fn revise(&mut self, label: &'static str, work: impl FnOnce(&mut Session, Watch) -> Result<()>) -> Result<()> {
        let done = self.outbox.task(label, |watch| work(&mut self.session, watch));
        done.and(self.replaced())
    }

    /// The same for going to another moment, which ends a run. Another pattern is brought into view.
    fn travel(&mut self, label: &'static str, work: impl FnOnce(&mut Session, Watch) -> Result<()>) -> Result<()> {
        let start = self.session.start().clone();
        self.stop();
        self.revise(label, work)?;
        if !Arc::ptr_eq(&start, self.session.start()) {
            self.reporter.forget();
            self.outbox.send(Reply::Reveal);
        }
        Ok(())
    }

    fn edit(&mut self, edit: Edit, make: fn(&mut Session, Revision, Watch) -> Result<()>) -> Result<()> {
        let made = make(&mut self.session, Revision::Edit(edit), &mut |_| Ok(()));
        self.reporter.edits += 1;
        self.changed(Duration::ZERO);
        self.reporter.hurry_canvas();
        made
    }

    /// Follows a copy: of a selection alone on the open plane, or else of the whole universe.
    fn identify(&mut self, area: Option<Rect>, limit: u64, populations: &mut Vec<u64>) -> Result<Option<Verdict>> {
        let (universe, cpu) = (self.session.universe(), self.engines.backend(EngineKind::Cpu)?);
        let verdict = self.outbox.task("Looking for a repetition", |watch| {
            let Some(area) = area else { return identify(universe, &cpu, limit, populations, watch) };
            let mut alone = Universe::new(&cpu, Topology::OPEN, universe.rule())?;
            alone.set_generation(universe.generation());
            alone.insert(&read_selection(universe, area)?)?;
            identify(&mut alone, &cpu, limit, populations, watch)
        })?;
        let reached = self.generation() + limit.min(populations.len().saturating_sub(1) as u64);
        self.outbox.send(Reply::Identified(verdict.ok_or(reached)));
        Ok(verdict)
    }

    fn settle(&mut self) -> Result<()> {
        let mut populations = Vec::new();
        let Some(verdict) = self.identify(None, u64::MAX, &mut populations)? else { return Ok(()) };
        self.session.drop_future(&mut |_| Ok(()))?;
        self.session.curve.forget_from(self.generation());
        // With these, the run need not pause for the graph.
        for (generation, population) in (self.generation()..=verdict.since).zip(populations) {
            self.session.curve.offer(Sample { generation, population });
        }
        self.jump_to(verdict.since);
        Ok(())
    }

    fn keep(&mut self, area: Rect, name: String) -> Result<()> {
        let universe = self.session.universe();
        let clip =
            Clip::around(&read_selection(universe, area)?).ok_or_else(|| invalid!("there are no cells to keep"))?;
        if clip.cells.bytes() > MAX_PRESET_BYTES {
            return Err(invalid!(
                "a preset can take {} MiB, and this is more: save it as a file",
                MAX_PRESET_BYTES >> 20
            ));
        }
        let (rule, generation) = (universe.rule().clone(), universe.phase());
        self.outbox.send(Reply::Kept(NewPreset { name, rule, generation, cells: clip.cells }));
        Ok(())
    }

    fn save_curve(&mut self, path: &Path) -> Result<()> {
        let present =
            Sample { generation: self.generation(), population: self.session.universe().census()?.population };
        let samples = self.session.curve.samples();
        let present = samples.last().is_none_or(|last| last.generation < present.generation).then_some(present);
        write_atomically(path, |file| {
            writeln!(file, "{CSV_HEADER}")?;
            Ok(samples.iter().chain(&present).try_for_each(|sample| writeln!(file, "{sample}"))?)
        })?;
        self.outbox.send(Reply::Exported(path.into()));
        Ok(())
    }
}
