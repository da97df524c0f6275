//! The part of the update that starts and follows the comparison of engines.

use super::update::{Applied, Update};
use super::{Comparing, Effect};

impl Update<'_> {
    pub fn compare(&mut self, event: Comparing) -> Applied {
        let comparison = &mut self.state.comparison;
        match event {
            Comparing::Start if comparison.progress.is_some() => {}
            Comparing::Start => {
                comparison.progress = Some(0.0);
                comparison.report = None;
                // A run would compete for the hardware being timed.
                self.run(false);
                self.effects.push(Effect::StartComparison(self.state.document.setup.rule.clone()));
            }
            Comparing::Cancel => self.effects.push(Effect::CancelComparison),
            Comparing::Progress(share) => comparison.progress = Some(share),
            Comparing::Results(report) => comparison.report = Some(*report),
            Comparing::Ended(failure) => {
                comparison.progress = None;
                if let Some(failure) = failure {
                    return Err(failure.into());
                }
            }
        }
        Ok(())
    }
}
