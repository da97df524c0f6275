//! The population over time, in a bounded number of samples.

use lifescope_engine::{Sample, Sampling};

const MAX_SAMPLES: usize = 2048;

pub const CSV_HEADER: &str = "generation,population";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Curve {
    samples: Vec<Sample>,
    /// How often the samples have been thinned out.
    thinnings: u32,
}

impl Curve {
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The generation at which the next sample is wanted.
    pub fn next_due(&self) -> u64 {
        self.samples.last().map_or(0, |last| last.generation.saturating_add(self.spacing()))
    }

    /// The generations at which samples are wanted, until they are next thinned out.
    pub fn sampling(&self) -> Sampling {
        Sampling { first: self.next_due(), every: self.spacing() }
    }

    /// Takes the sample if it is due.
    pub fn offer(&mut self, sample: Sample) {
        if sample.generation >= self.next_due() {
            self.samples.push(sample);
        }
        while self.samples.len() > MAX_SAMPLES {
            self.thinnings += 1;
            for sample in std::mem::take(&mut self.samples) {
                self.offer(sample);
            }
        }
    }

    /// Drops the samples from here on, for when the cells of this generation have changed.
    pub fn forget_from(&mut self, generation: u64) {
        self.samples.truncate(self.samples.partition_point(|sample| sample.generation < generation));
        if self.samples.is_empty() {
            self.thinnings = 0;
        }
    }

    /// The generations between samples go 1, 3, 6, 12 and so on, which soon are whole strides of any engine.
    fn spacing(&self) -> u64 {
        self.thinnings.checked_sub(1).map_or(1, |doublings| 3 << doublings)
    }
}
