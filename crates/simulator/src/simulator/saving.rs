//! Saves a simulator's cells, and knows which of its work is in no file.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use lifescope_core::error::{Result, invalid};
use lifescope_core::files::WriteResult;
use lifescope_core::grid::{CellData, Point, Topology};
use lifescope_core::platform::fs::SAVES_FOR_CERTAIN;
use lifescope_core::platform::writing::is_same_file;
use lifescope_core::presentation::Presentation;
use lifescope_core::warning::WarningKind;
use lifescope_engine::Checkpoint;
use lifescope_formats::{Header, Metadata, Target};

use super::{OnProgress, Simulator, go_on, reporting_to};
use crate::link::{LinkSubject, fragment_for};
use crate::script::{self, PostView};
use crate::source::{Losses, Source, SourceKind, check_save, header_for, save, write_cells};
use crate::timeline::{Change, Event, Origin, Undo};

/// A copy of a whole universe, which another thread can write.
pub struct Snapshot {
    checkpoint: Checkpoint,
    metadata: Metadata,
}

impl Snapshot {
    pub fn write(self, out: &mut dyn Write, target: Target) -> WriteResult {
        let Checkpoint { rule, topology, generation, parts, .. } = self.checkpoint;
        target.write_contents(out, &Header::new(self.metadata, &rule, topology, generation, None), parts)
    }
}

impl Simulator {
    /// Writes the cells in the format that the name ends in: `.rle`, `.cells`, `.lif` or `.mc`, each also
    /// with `.gz`, or `.lifescope`. A failure leaves an older file whole. It is refused if the file would
    /// not open again as the same universe, or would replace the pattern's own file and lose a part of that.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with_progress(path, &mut go_on)
    }

    /// Does the same as [`save`](Self::save), and calls `on_progress` meanwhile.
    pub fn save_with_progress(&mut self, path: impl AsRef<Path>, on_progress: OnProgress) -> Result<()> {
        self.write_file(path.as_ref(), self.losses, on_progress)
    }

    /// Does the same as [`save`](Self::save), but only the pattern's own file must keep the whole universe. Any other
    /// may lose the rule or the grid, which gives a warning.
    pub fn export(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let is_own_file = self.metadata().file.as_ref().is_some_and(|file| is_same_file(file, path.as_ref()));
        self.write_file(path.as_ref(), if is_own_file { Losses::Refused } else { Losses::Allowed }, &mut go_on)
    }

    /// Fails as [`save`](Self::save) would for this format and this name, so that a long run need not be wasted.
    pub fn check_save(&self, path: impl AsRef<Path>) -> Result<()> {
        check_save(self.universe(), self.metadata(), path.as_ref(), self.losses).map(drop)
    }

    /// Lets later saves use a format that does not keep the rule or the grid. Each then gives a warning.
    pub fn allow_lossy_saves(&mut self) {
        self.losses = Losses::Allowed;
    }

    /// The contents that [`save`](Self::save) would give a file with this ending, such as `rle` or `mc.gz`.
    pub fn to_bytes(&mut self, ending: &str) -> Result<Vec<u8>> {
        let name = PathBuf::from(format!("pattern.{ending}"));
        let metadata = Metadata { file: None, ..self.metadata_to_save() };
        let loss = check_save(self.universe(), &metadata, &name, self.losses)?;
        let target = Target::for_path(&name)?;
        let on_progress = &mut self.reporter();
        let bytes = self.supervised(|universe| {
            let header = header_for(universe, &metadata)?;
            let mut bytes = Vec::new();
            write_cells(universe, &header, target, &mut bytes, on_progress).map_err(|error| error.for_file(&name))?;
            Ok(bytes)
        })?;
        let doubt = target.warning_for(self.census()?.bounds);
        self.warnings.extend(loss.into_iter().chain(doubt));
        Ok(bytes)
    }

    /// Returns the fragment of a link that opens these cells, shown like this. It fails if they are too many.
    #[doc(hidden)]
    pub fn link(&mut self, presentation: &Presentation) -> Result<String> {
        let tip = self.timeline.now().tip;
        let origin = tip.start.origin.source().filter(|_| self.has_only_been_stepped());
        let metadata = &script::after(&tip.metadata, self.generation().saturating_sub(tip.start.generation));
        let on_progress = &mut self.reporter();
        self.supervised(|universe| fragment_for(LinkSubject { universe, metadata, origin }, presentation, on_progress))
    }

    /// Writes `cells` of this pattern as RLE for a forum: with its name and comments, and a script that shows it so.
    #[doc(hidden)]
    pub fn post(&self, cells: CellData, view: &PostView) -> Result<String> {
        let bounds = cells.bounds().ok_or_else(|| invalid!("there are no cells to copy"))?;
        let metadata = script::as_post(&self.metadata_to_save(), bounds, self.rule(), view);
        let mut header = Header::new(metadata, self.rule(), self.topology(), self.generation(), Some(bounds));
        if self.topology() != Topology::OPEN {
            return rle_text(&header, cells);
        }
        header.position = None;
        rle_text(&header, cells.moved(bounds.corner(), Point::default())?)
    }

    /// Fails if the cells are too many for a copy.
    #[doc(hidden)]
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let checkpoint = self.supervised(Checkpoint::take_or_refuse)?;
        let bounds = if script::is_in(self.comments()) { self.census()?.bounds } else { None };
        Ok(Snapshot { checkpoint, metadata: script::for_cells_in(&self.metadata_to_save(), bounds) })
    }

    /// The file that this pattern was last saved to.
    #[doc(hidden)]
    pub fn saved_file(&self) -> Option<&Path> {
        self.saved.as_ref().filter(|(saved, _)| saved.has_same_start(self.moment())).map(|(_, path)| path.as_path())
    }

    /// Tells whether the present cells hold work that stepping the saved file would not bring back.
    #[doc(hidden)]
    pub fn is_unsaved(&self) -> bool {
        self.is_unsaved_in(self.timeline.applied(), self.generation())
    }

    /// Tells whether the timeline's last edit is missing from the saved file, even if that edit lies ahead.
    #[doc(hidden)]
    pub fn has_unsaved_drawing(&self) -> bool {
        let tip = self.timeline.now().tip;
        tip.holds_work() && self.saved.as_ref().is_none_or(|(saved, _)| !saved.has_same_edits(tip.moment))
    }

    pub(super) fn is_unsaved_in(&self, event: &Event, generation: u64) -> bool {
        event.holds_work() && self.saved.as_ref().is_none_or(|(saved, _)| !saved.leads_to(event.moment_in(generation)))
    }

    fn metadata_to_save(&self) -> Metadata {
        script::after(self.metadata(), self.generation().saturating_sub(self.timeline.start().generation))
    }

    /// A file that does not hold the whole universe is an export, after which the work is still unsaved. So is a download.
    fn write_file(&mut self, path: &Path, losses: Losses, on_progress: OnProgress) -> Result<()> {
        let metadata = self.metadata_to_save();
        let on_progress = &mut reporting_to(self.progress(), on_progress);
        let warnings = self.supervised(|universe| save(universe, &metadata, path, losses, on_progress))?;
        let is_whole = warnings.iter().all(|warning| warning.kind != WarningKind::Lossy);
        self.warnings.extend(warnings);
        self.note_overwritten(path);
        if !is_whole || !SAVES_FOR_CERTAIN {
            return Ok(());
        }
        // The start was a file too large to keep in memory, so the timeline now begins with what has replaced it.
        if self.timeline.start().origin.file().is_some_and(|file| is_same_file(file, path)) {
            let source = Source { reading: self.read_options(), ..Source::file(path) };
            self.timeline.begin_again_from(Origin::of(&source, self.universe().rule()));
            self.undo = Undo::default();
        }
        self.saved = Some((self.moment(), path.into()));
        Ok(())
    }

    /// Whatever was opened from `path` or saved there is now in no file.
    fn note_overwritten(&mut self, path: &Path) {
        self.saved.take_if(|(_, file)| is_same_file(file, path));
        let marked = self.undo.back.iter().chain(&self.undo.forward).map(|bookmark| &bookmark.tip.start);
        let mut starts = Vec::from_iter(marked.chain([self.timeline.start()]));
        starts.dedup_by_key(|start| std::sync::Arc::as_ptr(start));
        for start in starts {
            if start.file.as_ref().is_some_and(|file| is_same_file(file, path)) {
                start.is_only_copy.store(true, Ordering::Relaxed);
            }
        }
    }

    /// Tells whether stepping the start under the present rule gives the present cells.
    fn has_only_been_stepped(&self) -> bool {
        // A soup has only state 1, so a change of rule before the first step takes none of its cells.
        let is_soup = self.source().is_some_and(|source| matches!(source.content, SourceKind::Soup { .. }));
        self.timeline.applied().ancestry().all(|event| match event.change {
            None => true,
            Some((Change::Rule(_), _)) => is_soup && event.generation() == 0,
            Some(_) => false,
        })
    }
}

/// Writes cells for the clipboard.
pub fn rle_text(header: &Header, cells: CellData) -> Result<String> {
    let mut text = Vec::new();
    Target::RLE.write_contents(&mut text, header, vec![cells]).map_err(|error| invalid!("cannot copy: {error}"))?;
    Ok(String::from_utf8_lossy(&text).into())
}
