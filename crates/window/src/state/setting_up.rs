//! The part of the update that changes the rule and the grid, and fills or clears it.

use lifescope_core::grid::Topology;
use lifescope_core::rule::Rule;
use lifescope_core::text::parse_whole;
use lifescope_formats::{RuleLibrary, split_off_grid};
use lifescope_simulator::measure::check_has_atlas;
use lifescope_simulator::source::{DEFAULT_SIZE, SourceKind};

use super::update::{Applied, Update};
use crate::simulation::Command;

impl Update<'_> {
    pub fn apply_rule(&mut self, text: &str) -> Applied {
        let (name, grid) = split_off_grid(text)?;
        if RuleLibrary::may_need_a_file(name) {
            self.replace(Command::FindRule(name.to_owned()));
        } else {
            self.set_rule(name.parse()?);
        }
        if let Some(grid) = grid {
            self.replace(Command::Reshape(grid));
        }
        Ok(())
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.state.forms.rule = rule.to_string();
        self.show_rule(rule.clone());
        self.command(Command::SetRule(rule));
    }

    pub fn show_rule(&mut self, rule: Rule) {
        self.state.document.viewport.camera.set_hexagonal(rule.is_hexagonal());
        if rule != self.state.document.setup.rule {
            self.state.atlas.take_if(|_| check_has_atlas(&rule).is_err());
            // A rule that is read again from its file keeps its states.
            let old = &self.state.document.setup.rule;
            if (rule.to_string(), rule.states()) != (old.to_string(), old.states()) {
                self.state.forms.show_rule(&rule);
                self.state.document.presentation.state_colours.clear();
            }
            self.state.document.setup.rule = rule;
        }
    }

    pub fn toggle_history(&mut self) -> Applied {
        let rule = &self.state.document.setup.rule;
        let has_none = |_| format!("{rule} has no History: that needs two states on the 3×3 square, without B0.");
        self.set_rule(rule.plain().map_or_else(|| format!("{rule}History").parse().map_err(has_none), Ok)?);
        Ok(())
    }

    pub fn apply_grid(&mut self) -> Applied {
        self.replace(Command::Reshape(self.grid_in_form()?));
        Ok(())
    }

    /// The size and the edges in the form count, even if they have not been applied.
    pub fn fill(&mut self, runs: bool) -> Applied {
        let content =
            SourceKind::Soup { density: self.state.forms.density, seed: parse_whole(&self.state.forms.seed)? };
        let present = self.state.document.setup.topology;
        // The form cannot tell of an endless axis.
        let is_a_tube = present.size().is_none() && present.edges() == self.state.forms.edges;
        let topology = if is_a_tube { present } else { self.grid_in_form()? };
        self.replace(Command::Refill { content, topology, soup_size: self.size_in_form()?, runs });
        Ok(())
    }

    pub fn clear(&mut self) {
        let topology = self.state.document.setup.topology;
        self.replace(Command::Refill { content: SourceKind::Empty, topology, soup_size: DEFAULT_SIZE, runs: false });
    }

    fn grid_in_form(&self) -> Applied<Topology> {
        Ok(self.state.document.setup.topology.changed_to(self.size_in_form()?.map(Some), self.state.forms.edges)?)
    }

    fn size_in_form(&self) -> Applied<[u64; 2]> {
        let [width, height] = &self.state.forms.size;
        Ok([parse_whole(width)?, parse_whole(height)?])
    }
}
