//! The commands that take cells out of the window: to the clipboard, a link, a preset or a file.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use lifescope_core::error::{Result, invalid};
use lifescope_core::files::write_atomically;
use lifescope_core::grid::Topology;
use lifescope_core::platform::fs::SAVES_FOR_CERTAIN;
use lifescope_core::presentation::Presentation;
use lifescope_core::text::grouped;
use lifescope_core::warning::WarningKind;
use lifescope_simulator::Sample;
use lifescope_simulator::edit::Stencil;
use lifescope_simulator::export::Film;
use lifescope_simulator::measure::CSV_HEADER;
use lifescope_simulator::script::PostView;

use super::Worker;
use crate::simulation::backup::Backup;
use crate::simulation::{Reply, clipboard};
use crate::storage::NewPreset;

/// A preset is read whenever the window opens, so its size is limited.
const MAX_PRESET_BYTES: u64 = 16 << 20;
/// A viewer gets its post in a link, where a byte may take three characters.
const MAX_EMBEDDED_BYTES: usize = 300_000;

impl Worker {
    pub(super) fn copy(&mut self, view: Option<&PostView>) -> Result<()> {
        let cells = self.selected_cells()?;
        let is_all = cells.population() == self.simulator.census()?.population;
        self.outbox.send(Reply::Copied(clipboard::copy(cells, is_all, view, &self.simulator)?));
        Ok(())
    }

    pub(super) fn embed(&mut self, view: &PostView) -> Result<()> {
        let post = clipboard::copy(self.selected_cells()?, true, Some(view), &self.simulator)?.text;
        if post.len() > MAX_EMBEDDED_BYTES {
            return Err(invalid!(
                "This pattern is too large to embed, at more than {} bytes of RLE.",
                grouped(MAX_EMBEDDED_BYTES)
            ));
        }
        self.outbox.send(Reply::PostToEmbed(post));
        Ok(())
    }

    pub(super) fn make_link(&mut self, presentation: &Presentation) -> Result<()> {
        let fragment = self.outbox.task("Making a link", || self.simulator.link(presentation))?;
        self.outbox.send(Reply::LinkMade(fragment));
        Ok(())
    }

    pub(super) fn save(&mut self, path: PathBuf) -> Result<()> {
        self.outbox.lasting_task("Saving", || self.simulator.export(&path))?;
        let warnings = self.announce_rescues();
        self.changed(Duration::ZERO);
        if SAVES_FOR_CERTAIN && warnings.iter().all(|warning| warning.kind != WarningKind::Lossy) {
            self.keep_safe(Backup::note_save);
        }
        self.send_setup();
        self.outbox.send(Reply::Saved { path, warnings });
        Ok(())
    }

    pub(super) fn record(&mut self, film: &Film, path: PathBuf) -> Result<()> {
        self.outbox.lasting_task("Recording", || self.simulator.record(film, &path))?;
        self.outbox.send(Reply::Exported(path));
        Ok(())
    }

    /// A whole pattern on a grid keeps that grid, and its place there.
    pub(super) fn keep(&mut self, name: String) -> Result<()> {
        let selected = self.selected_cells()?;
        let stencil = Stencil::around(&selected)?.ok_or_else(|| invalid!("there are no cells to keep"))?;
        let topology =
            if self.simulator.selected_area().is_none() { self.simulator.topology() } else { Topology::OPEN };
        let cells = if topology == Topology::OPEN { stencil.contents.clone() } else { selected };
        if cells.bytes() > MAX_PRESET_BYTES {
            return Err(invalid!(
                "a preset can take {} MiB, and this is more: save it as a file",
                MAX_PRESET_BYTES >> 20
            ));
        }
        let rule = self.simulator.rule().clone();
        let generation = self.simulator.phase();
        self.outbox.send(Reply::Kept(NewPreset { name, rule, topology, generation, cells }));
        Ok(())
    }

    pub(super) fn save_curve(&mut self, path: &Path) -> Result<()> {
        let present = Sample::new(self.generation(), self.simulator.census()?.population);
        let samples = self.reporter.curve.samples();
        let present = samples.last().is_none_or(|last| last.generation < present.generation).then_some(present);
        write_atomically(path, |file| {
            writeln!(file, "{CSV_HEADER}")?;
            for sample in samples.iter().chain(&present) {
                writeln!(file, "{sample}")?;
            }
            Ok(())
        })?;
        self.outbox.send(Reply::Exported(path.into()));
        Ok(())
    }

    pub(super) fn prepare_to_close(&mut self) {
        self.stop();
        let kept = match &mut self.backup {
            Some(backup) => backup.secure(&mut self.simulator),
            None if self.simulator.span().has_unsaved_edits => Err(invalid!("there is no home folder")),
            None => Ok(()),
        };
        // Another tab may yet keep the window open.
        self.outbox.flags.requests_to_close.fetch_sub(1, Ordering::Relaxed);
        self.outbox.send(Reply::SafeToClose(kept.map_err(|error| error.to_string())));
    }
}
