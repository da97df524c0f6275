//! The part of the update that changes the rule and the grid, and fills or clears it.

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
            if u16::from(self.state.forms.painted_state) >= rule.states() {
                self.state.forms.painted_state = 1;
            }
            self.state.forms.rule = rule.to_string();
            self.state.document.setup.rule = rule;
        }
    }

    pub fn apply_grid(&mut self) -> Applied {
        let [width, height] = self.size_in_form()?;
        let topology =
            self.state.document.setup.topology.changed_to([Some(width), Some(height)], self.state.forms.edges)?;
        self.replace(Command::Reshape(topology));
        Ok(())
    }

    pub fn fill(&mut self) -> Applied {
        let seed = parse_whole(&self.state.forms.seed)?;
        self.refill(SourceKind::Soup { density: self.state.forms.density, seed })
    }

    pub fn refill(&mut self, content: SourceKind) -> Applied {
        let is_open_soup = self.state.document.setup.topology.grid().is_none() && content != SourceKind::Empty;
        let soup_size = if is_open_soup { self.size_in_form()? } else { DEFAULT_SIZE };
        self.show_as(None);
        self.replace(Command::Refill { content, soup_size, fit: is_open_soup });
        Ok(())
    }

    fn size_in_form(&self) -> Applied<[u64; 2]> {
        let [width, height] = &self.state.forms.size;
        Ok([parse_whole(width)?, parse_whole(height)?])
    }
}
