//! Searches and sweeps, and the part of the update that starts and follows them.

use std::sync::Arc;

use lifescope_core::grid::{Edges, Seed, Topology};
use lifescope_core::rule::Rule;
use lifescope_core::text::parse_whole;
use lifescope_simulator::measure::{Sweep, SweepRow};
use lifescope_simulator::search::{Haul, SearchSpec};
use lifescope_simulator::source::{Source, SourceKind};

use super::update::{Applied, Update};
use super::{Effect, Experiment, Experimenting, Job};
use crate::simulation::Command;

/// A sweep in the window goes from this density up in equal steps.
const DENSITY_STEP: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub struct Experiments {
    /// Each experiment that is running has the share of it that is done.
    progress: [Option<f64>; 2],
    pub haul: Option<Arc<Haul>>,
    /// The rows are those of this sweep so far.
    pub sweep: Option<Sweep>,
    pub rows: Vec<SweepRow>,
}

impl Experiments {
    pub fn progress(&self, experiment: Experiment) -> Option<f64> {
        self.progress[experiment as usize]
    }
}

impl Update<'_> {
    pub fn experiment(&mut self, event: Experimenting) -> Applied {
        let experiments = &mut self.state.experiments;
        match event {
            Experimenting::Start(experiment) if experiments.progress(experiment).is_some() => {}
            Experimenting::Start(Experiment::Search) => self.start_search()?,
            Experimenting::Start(Experiment::Sweep) => self.start_sweep()?,
            Experimenting::Stop(experiment) => self.effects.push(Effect::StopExperiment(experiment)),
            Experimenting::Progress(experiment, share) => experiments.progress[experiment as usize] = Some(share),
            Experimenting::Hauled(haul) => experiments.haul = Some(haul),
            Experimenting::Swept(row) => experiments.rows.push(row),
            Experimenting::Ended(experiment, failure) => {
                experiments.progress[experiment as usize] = None;
                if let Some(failure) = failure {
                    return Err(failure.into());
                }
            }
            Experimenting::OpenFind(soup) => {
                if let Some(haul) = experiments.haul.clone() {
                    self.open_seed(haul.spec.seed(soup), haul.spec.rule.clone());
                }
            }
            Experimenting::OpenSeed => {
                let forms = &self.state.forms.experiments;
                let seed = Seed { text: forms.seed.trim().into(), symmetry: forms.symmetry };
                self.open_seed(seed, self.state.document.setup.rule.clone());
            }
        }
        Ok(())
    }

    fn start_search(&mut self) -> Applied {
        let forms = &self.state.forms.experiments;
        let soups = 0..at_least_one(&forms.soups, "A search needs at least one soup.")?;
        let spec = SearchSpec {
            root: forms.root.clone(),
            symmetry: forms.symmetry,
            rule: self.state.document.setup.rule.clone(),
        };
        self.state.experiments.haul = None;
        self.start(Job::Search { spec, soups });
        Ok(())
    }

    fn start_sweep(&mut self) -> Applied {
        let forms = &self.state.forms.experiments;
        let side = parse_whole(&forms.sweep_side)?;
        let sweep = Sweep {
            densities: Sweep::densities(DENSITY_STEP, 1.0 - DENSITY_STEP, DENSITY_STEP),
            seeds: at_least_one(&forms.sweep_seeds, "A sweep needs at least one soup of each density.")?,
            topology: Topology::new(side, side, Edges::Wrap)?,
            rule: self.state.document.setup.rule.clone(),
            limit: Sweep::DEFAULT_LIMIT,
        };
        self.state.experiments.sweep = Some(sweep.clone());
        self.state.experiments.rows.clear();
        self.start(Job::Sweep(sweep));
        Ok(())
    }

    fn start(&mut self, job: Job) {
        self.state.notice = None;
        self.state.experiments.progress[job.experiment() as usize] = Some(0.0);
        self.effects.push(Effect::StartExperiment(job));
    }

    fn open_seed(&mut self, seed: Seed, rule: Rule) {
        self.state.forms.experiments.seed.clone_from(&seed.text);
        let source = Source::new(SourceKind::Seed(seed)).with_rule(rule);
        self.show_as(None);
        self.travel(Command::Load { source: Box::new(source), fit: true });
    }
}

fn at_least_one(text: &str, complaint: &str) -> Applied<u64> {
    Some(parse_whole(text)?).filter(|&count| count > 0).ok_or_else(|| complaint.into())
}
