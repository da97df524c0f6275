//! Searches and sweeps, and the part of the update that starts and follows them.

use std::sync::Arc;

use lifescope_core::grid::{Edges, Seed, Topology};
use lifescope_core::text::{parse_share, parse_whole};
use lifescope_simulator::measure::{Sweep, SweepRow};
use lifescope_simulator::search::Haul;

use super::searching::{SearchFile, is_long};
use super::update::{Applied, Update};
use super::{Effect, Experiment, Experimenting, Job};

/// A sweep in the window has at most this many densities.
const MAX_DENSITIES: f64 = 1000.0;

#[derive(Clone, Debug, Default)]
pub struct Experiments {
    /// Each experiment that is running has the share of it that is done.
    progress: [Option<f64>; 2],
    pub haul: Option<Arc<Haul>>,
    /// The search is kept in this file as it goes.
    pub search_file: Option<SearchFile>,
    /// The rows are those of this sweep so far.
    pub sweep: Option<Sweep>,
    pub rows: Vec<SweepRow>,
    /// The last results stay until new work has its first, since that may be refused.
    pub(super) search_is_new: bool,
    new_sweep: Option<Sweep>,
}

impl Experiments {
    pub fn progress(&self, experiment: Experiment) -> Option<f64> {
        self.progress[experiment as usize]
    }

    /// A page has no file to keep it in.
    pub fn has_a_long_search_in_no_file(&self) -> bool {
        self.search_file.is_none() && self.haul.as_deref().is_some_and(is_long)
    }
}

impl Update<'_> {
    pub fn experiment(&mut self, event: Experimenting) -> Applied {
        let experiments = &mut self.state.experiments;
        match event {
            Experimenting::Start(experiment) if experiments.progress(experiment).is_some() => {}
            Experimenting::ContinueSearch if experiments.progress(Experiment::Search).is_some() => {}
            Experimenting::Start(Experiment::Search) => self.start_search()?,
            Experimenting::ContinueSearch => self.continue_search()?,
            Experimenting::Start(Experiment::Sweep) => self.start_sweep()?,
            Experimenting::Stop(experiment) => {
                self.effects.push(Effect::StopExperiment(experiment));
                let name = if experiment == Experiment::Search { "search" } else { "sweep" };
                self.inform(format!("The {name} was stopped. Its results are of the part that was done."));
            }
            Experimenting::Progress(experiment, share) => experiments.progress[experiment as usize] = Some(share),
            Experimenting::Hauled(haul) => self.take_haul(haul),
            Experimenting::Swept(row) => {
                if let Some(sweep) = experiments.new_sweep.take() {
                    experiments.sweep = Some(sweep);
                    experiments.rows.clear();
                }
                experiments.rows.push(row);
            }
            Experimenting::Ended(experiment, failure) => {
                experiments.progress[experiment as usize] = None;
                if experiment == Experiment::Search {
                    experiments.search_is_new = false;
                    self.keep_search_in_its_file();
                }
                if let Some(failure) = failure {
                    return Err(failure.into());
                }
            }
            Experimenting::OpenFind(soup) => {
                if let Some(haul) = experiments.haul.clone() {
                    self.open_seed(haul.spec.seed(soup), haul.spec.rule.clone())?;
                }
            }
            Experimenting::OpenSeed => {
                let forms = &self.state.forms.experiments;
                let seed = Seed { text: forms.seed.trim().into(), symmetry: forms.symmetry };
                // A seed of the search that is shown makes its objects only under that search's rule.
                let spec = self
                    .state
                    .experiments
                    .haul
                    .as_ref()
                    .map(|haul| &haul.spec)
                    .filter(|spec| seed.text.starts_with(&spec.root));
                let rule = spec.map_or(&self.state.document.setup.rule, |spec| &spec.rule).clone();
                self.open_seed(seed, rule)?;
            }
        }
        Ok(())
    }

    fn start_sweep(&mut self) -> Applied {
        let forms = &self.state.forms.experiments;
        let side = parse_whole(&forms.sweep_side)?;
        let [from, to, step] =
            forms.sweep_percentages.each_ref().map(|text| parse_share(&format!("{}%", text.trim_end_matches('%'))));
        let (from, to, step) = (from?, to?, step?);
        if from > to || step == 0.0 || (to - from) / step > MAX_DENSITIES {
            return Err(
                format!("A sweep goes from one density up to another, in at most {MAX_DENSITIES} steps.").into()
            );
        }
        let sweep = Sweep {
            densities: Sweep::densities(from, to, step),
            seeds: at_least_one(&forms.sweep_seeds, "A sweep needs at least one soup of each density.")?,
            topology: Topology::new(side, side, Edges::Wrap)?,
            rule: self.state.document.setup.rule.clone(),
            limit: Sweep::DEFAULT_LIMIT,
        };
        self.state.experiments.new_sweep = Some(sweep.clone());
        self.start(Job::Sweep(sweep));
        Ok(())
    }

    pub(super) fn start(&mut self, job: Job) {
        self.state.notice = None;
        self.state.experiments.progress[job.experiment() as usize] = Some(0.0);
        self.effects.push(Effect::StartExperiment(job));
    }
}

pub(super) fn at_least_one(text: &str, complaint: &str) -> Applied<u64> {
    Some(parse_whole(text)?).filter(|&count| count > 0).ok_or_else(|| complaint.into())
}
