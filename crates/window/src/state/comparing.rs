//! The part of the update that starts and follows the comparison of engines.

use super::update::{Applied, Update};
use super::{Comparing, Comparison, Effect};

impl Update<'_> {
    pub fn compare(&mut self, event: Comparing) -> Applied {
        let comparison = &mut self.state.comparison;
        match event {
            Comparing::Start if comparison.progress.is_some() => {}
            Comparing::Start => {
                *comparison = Comparison { progress: Some(0.0), ..Comparison::default() };
                // A run would compete for the hardware being timed.
                self.run(false);
                self.effects.push(Effect::StartComparison(self.state.document.setup.rule.clone()));
            }
            Comparing::Cancel => {
                comparison.was_stopped = true;
                self.effects.push(Effect::CancelComparison);
                self.inform("The comparison was stopped.".into());
            }
            Comparing::Progress(share) => comparison.progress = Some(share),
            Comparing::Results(report) => comparison.report = Some(*report),
            Comparing::Ended(failure) => {
                comparison.progress = None;
                comparison.is_complete = failure.is_none() && !comparison.was_stopped;
                if let Some(failure) = failure {
                    return Err(failure.into());
                }
            }
        }
        Ok(())
    }
}
