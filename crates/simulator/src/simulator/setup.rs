//! What a simulator has besides its cells: the rule, the grid, the generation, the engine, and the pattern's name.

use std::sync::Arc;

use lifescope_core::error::{Result, invalid};
use lifescope_core::grid::{Rect, Topology};
use lifescope_core::rule::Rule;
use lifescope_engine::{Checkpoint, EngineKind};
use lifescope_formats::Metadata;

use super::Simulator;
use crate::edit::Edit;
use crate::timeline::{Change, Origin};
use crate::{Census, EngineChoice, script};

/// What a pattern says of itself, as a person edits it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    pub name: String,
    pub author: String,
    pub comments: String,
}

impl Notes {
    pub fn of(metadata: &Metadata) -> Self {
        let [name, author] = [&metadata.name, &metadata.author].map(|text| text.clone().unwrap_or_default());
        Self { name, author, comments: metadata.comments.join("\n") }
    }
}

impl Simulator {
    /// The rule in force.
    pub fn rule(&self) -> &Rule {
        self.universe().rule()
    }

    /// Changes the rule from the next generation on. Cells in a state that it lacks are dead at once.
    /// From a History or Super rule to a plain one, the odd states stay alive.
    pub fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.change(Change::Rule(rule.clone()))
    }

    /// The shape of the universe.
    pub fn topology(&self) -> Topology {
        self.universe().topology()
    }

    /// Changes the shape of the universe. Cells that lie outside the new grid are dropped.
    pub fn set_topology(&mut self, topology: Topology) -> Result<()> {
        self.change(Change::Topology(topology))
    }

    /// Does the same, but first moves a pattern to the middle if it would stick out. Returns how many cells were dropped.
    #[doc(hidden)]
    pub fn fit_into(&mut self, topology: Topology) -> Result<u128> {
        let Census { population, bounds, .. } = self.census()?;
        let extent = topology.extent();
        let centred = |area: Rect| Rect::centred(area.width(), area.height());
        if let Some(area) = bounds.filter(|&area| !extent.encloses(area) && extent.encloses(centred(area))) {
            self.edit(Edit::Move { area, to: centred(area).corner() })?;
            self.extend_change(Change::Topology(topology))?;
        } else {
            self.set_topology(topology)?;
        }
        Ok(population - self.census()?.population)
    }

    /// The rule and the grid as Golly writes them, such as `B3/S23:T30,20`.
    pub fn rule_and_grid(&self) -> String {
        self.universe().rule_and_grid()
    }

    /// The generation that the cells are in.
    pub fn generation(&self) -> u64 {
        self.universe().generation()
    }

    /// Gives the present generation another number, from which the timeline begins again.
    ///
    /// Under a rule whose background flashes, an even generation must stay even and an odd one odd.
    pub fn set_generation(&mut self, generation: u64) -> Result<()> {
        if self.rule().alternates() && generation % 2 != self.generation() % 2 {
            return Err(invalid!(
                "under {} the background flashes, so the generation must change by an even number",
                self.rule()
            ));
        }
        let on_progress = &mut self.reporter();
        // An engine that has stepped has plans that go by the generation, so a fresh one takes the cells.
        let mut renumbered = self.supervised(|universe| universe.copied(on_progress))?;
        renumbered.set_generation(generation);
        let origin = if self.timeline.keeps_history {
            Origin::Checkpoint(Checkpoint::take_or_refuse(&mut renumbered)?)
        } else {
            Origin::Lost
        };
        self.mark_for_undo(self.generation());
        self.timeline.universe = renumbered;
        self.timeline.begin_again_from(origin);
        self.prepare_for_rescue()
    }

    /// The earliest generation in which the cells would mean the same: 1 if the background flashes and is lit.
    #[doc(hidden)]
    pub fn phase(&self) -> u64 {
        self.universe().phase()
    }

    /// The engine in use, which is `gpu`, `cpu`, `hashlife` or `reference`.
    pub fn engine(&self) -> &'static str {
        self.engine_kind().name()
    }

    #[doc(hidden)]
    pub fn engine_kind(&self) -> EngineKind {
        self.universe().backend().kind()
    }

    /// Whether the engine may change by itself.
    pub fn is_automatic(&self) -> bool {
        self.universe().backend().is_automatic()
    }

    /// Moves the cells to another engine. If that cannot run them, nothing has changed.
    pub fn set_engine(&mut self, engine: EngineChoice) -> Result<()> {
        let context = self.context.clone().with_engine(engine);
        let backend = context.first_backend(None)?;
        if backend.may_use_a_gpu() && !self.timeline.keeps_history {
            self.supervised_timeline(|timeline| timeline.take_checkpoint())?;
        }
        let on_progress = &mut self.reporter();
        self.timeline.universe =
            self.supervised(|universe| universe.transferred(&backend, universe.topology(), on_progress))?;
        self.context = context;
        self.has_tried_a_card = false;
        Ok(())
    }

    /// The adapter or the processor that does the work.
    pub fn hardware(&self) -> String {
        self.universe().backend().hardware()
    }

    /// The pattern's name.
    pub fn name(&self) -> Option<&str> {
        self.metadata().name.as_deref()
    }

    /// Sets the name that is saved with the pattern. It is one line.
    pub fn set_name(&mut self, name: Option<&str>) -> Result<()> {
        self.set_metadata(Metadata { name: name.map(one_line).transpose()?, ..self.metadata().clone() })
    }

    /// The pattern's author.
    pub fn author(&self) -> Option<&str> {
        self.metadata().author.as_deref()
    }

    /// Sets the author that is saved with the pattern. It is one line.
    pub fn set_author(&mut self, author: Option<&str>) -> Result<()> {
        self.set_metadata(Metadata { author: author.map(one_line).transpose()?, ..self.metadata().clone() })
    }

    /// The lines of the pattern's comments.
    pub fn comments(&self) -> &[String] {
        &self.metadata().comments
    }

    /// Replaces the comments by the lines of `text`.
    pub fn set_comments(&mut self, text: &str) -> Result<()> {
        let metadata = self.with_comments(text)?;
        self.set_metadata(metadata)
    }

    #[doc(hidden)]
    pub fn metadata(&self) -> &Metadata {
        self.timeline.metadata()
    }

    /// Sets the name, the author and the comments. With `continues`, that is undone together with the change before.
    #[doc(hidden)]
    pub fn set_notes(&mut self, Notes { name, author, comments }: Notes, continues: bool) -> Result<()> {
        let one_line = |text: &str| Some(text.trim().replace(char::is_control, " ")).filter(|text| !text.is_empty());
        let metadata = Metadata { name: one_line(&name), author: one_line(&author), ..self.with_comments(&comments)? };
        let change = Change::Metadata(Arc::new(metadata));
        if continues && self.undo.forward.is_empty() { self.extend_change(change) } else { self.change(change) }
    }

    /// Once all of a pattern has been erased, what it said of itself goes too. Returns whether it did.
    #[doc(hidden)]
    pub fn forget_notes_if_erased(&mut self) -> Result<bool> {
        let has_notes = Notes::of(self.metadata()) != Notes::default();
        let are_as_loaded = || {
            let first = self.timeline.applied().ancestry().last().expect("the start is an event");
            Arc::ptr_eq(&first.metadata, self.timeline.metadata()) && !first.holds_work()
        };
        let forgets = has_notes && are_as_loaded() && self.census()?.population == 0;
        if forgets {
            self.set_notes(Notes::default(), true)?;
        }
        Ok(forgets)
    }

    /// Returns the metadata with the area that a script counts from. A new script counts from the present cells.
    #[doc(hidden)]
    pub fn metadata_for_a_script(&mut self) -> Result<Metadata> {
        let script_area =
            if script::is_in(self.comments()) { self.metadata().script_area } else { self.census()?.bounds };
        Ok(Metadata { script_area, ..self.metadata().clone() })
    }

    fn with_comments(&mut self, text: &str) -> Result<Metadata> {
        let metadata = if script::is_in(&[text]) { self.metadata_for_a_script()? } else { self.metadata().clone() };
        Ok(Metadata { comments: text.lines().map(String::from).collect(), ..metadata })
    }

    fn set_metadata(&mut self, metadata: Metadata) -> Result<()> {
        self.change(Change::Metadata(Arc::new(metadata)))
    }
}

fn one_line(text: &str) -> Result<String> {
    if text.contains(['\n', '\r']) {
        return Err(invalid!("a name or an author cannot have several lines"));
    }
    Ok(text.into())
}
