//! What an apgcode tells of its object.

use lifescope_core::grid::{Cells, SmallBitmaps};
use lifescope_formats::Pattern;
use serde::Serialize;

use super::apgcode::CodeFinder;
use super::ash::stepped_bitmaps;
use super::stepper::Stepper;
use crate::measure::speed_of;

/// The census finds no longer period, so a code with one has come from elsewhere.
const LONGEST_PERIOD: u64 = 1024;

/// The beginning of a code gives the class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    StillLife {
        cells: u64,
    },
    Oscillator {
        period: u64,
    },
    Spaceship {
        period: u64,
    },
    /// The period is that of its population's growth.
    Growth {
        period: u64,
    },
}

impl Class {
    pub fn of(apgcode: &str) -> Option<Self> {
        let prefix = ["ov_", "x", "y"].into_iter().find_map(|start| apgcode.strip_prefix(start))?.split('_').next()?;
        let (letter, number) = prefix.split_at_checked(1)?;
        let number = number.parse().ok()?;
        match letter {
            "s" => Some(Self::StillLife { cells: number }),
            "p" => Some(Self::Oscillator { period: number }),
            "q" => Some(Self::Spaceship { period: number }),
            "l" => Some(Self::Growth { period: number }),
            _ => None,
        }
    }
}

/// A code holds its object's cells, unless the object is huge or grows.
pub fn pattern_of(apgcode: &str) -> Option<Pattern> {
    apgcode.starts_with('x').then(|| Pattern::parse(apgcode).ok())?
}

/// How an object repeats. What its code does not tell is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Motion {
    pub period: Option<u64>,
    /// It moves this far in a period, when it lies as its code has it.
    pub dx: Option<i64>,
    pub dy: Option<i64>,
    /// Only a spaceship has one.
    pub speed: Option<String>,
}

impl Motion {
    pub fn of(apgcode: &str, stepper: &Stepper) -> Self {
        let (period, shift) = match Class::of(apgcode) {
            Some(Class::StillLife { .. }) => (1, Some((0, 0))),
            Some(Class::Oscillator { period }) => (period, Some((0, 0))),
            Some(Class::Spaceship { period }) => (period, shift_of(apgcode, period, stepper)),
            Some(Class::Growth { period }) => (period, None),
            None => return Self::default(),
        };
        let (dx, dy) = shift.unzip();
        let speed = shift.filter(|&shift| shift != (0, 0)).map(|shift| speed_of(shift, period));
        Self { period: Some(period), dx, dy, speed }
    }
}

fn shift_of(apgcode: &str, period: u64, stepper: &Stepper) -> Option<(i64, i64)> {
    let pattern = pattern_of(apgcode).filter(|_| period <= LONGEST_PERIOD)?;
    let cells = pattern.cells().positions();
    let before = cells.bounds()?;
    let after = stepped_bitmaps(&SmallBitmaps::of_bits(cells), stepper, 0, period).to_bits().bounds()?;
    Some((after.left - before.left, after.top - before.top))
}

/// Returns the code that the census gives the object of this one, which may have it in any phase and orientation.
pub(crate) fn canonical_code(apgcode: &str, stepper: &Stepper) -> Option<String> {
    let Motion { period, speed, .. } = Motion::of(apgcode, stepper);
    let period = period.filter(|&period| period <= LONGEST_PERIOD)?;
    let first = pattern_of(apgcode)?.cells().clone();
    let mut phase = SmallBitmaps::of_bits(first.positions());
    let mut finder = CodeFinder::default();
    for _ in 0..period.div_ceil(stepper.beat()) {
        let cells = Cells::from(phase.to_bits());
        finder.add_phase(cells.bounds()?, cells.iter().map(|cell| (cell, 1)), &stepper.orientations);
        phase = stepped_bitmaps(&phase, stepper, 0, stepper.beat());
    }
    Some(finder.finish(period, speed.is_some(), first.population()))
}
