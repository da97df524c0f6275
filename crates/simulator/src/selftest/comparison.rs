//! Gives several engines the same treatment, and finds where the first departs from the others.

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::{Cells, Frame, Point, Rect, Topology};
use lifescope_core::rule::Rule;
use lifescope_engine::{Backend, Layer, Universe};

#[derive(Debug)]
pub struct Failure {
    pub message: String,
    /// The first in reading order, if the failure is that cells differ.
    pub wrong_cell: Option<Point>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { message: error.to_string(), wrong_cell: None }
    }
}

pub(super) type Checked = std::result::Result<(), Failure>;

pub(super) struct SideBySide {
    pub tested: Universe,
    witnesses: Vec<Universe>,
}

impl SideBySide {
    pub fn new(tested: &Backend, witnesses: &[Backend], topology: Topology, rule: &Rule) -> Result<Self> {
        let universe = |backend: &Backend| Universe::new(backend, topology, rule);
        Ok(Self { tested: universe(tested)?, witnesses: witnesses.iter().map(universe).collect::<Result<_>>()? })
    }

    /// Treats every engine, and then compares their cells, censuses and digests.
    pub fn check(&mut self, treat: impl Fn(&mut Universe) -> Result<()>) -> Checked {
        self.check_answers("the treatment", treat)?;
        let found = self.tested.read(Rect::EVERYTHING)?;
        for witness in &mut self.witnesses {
            let expected = witness.read(Rect::EVERYTHING)?;
            if let Some(cell) = first_difference(&found, &expected) {
                let message = format!(
                    "in generation {}, the first wrong cell is ({}, {}): it has state {}, and {} on the {} engine",
                    witness.generation(),
                    cell.x,
                    cell.y,
                    found.state(cell),
                    expected.state(cell),
                    witness.backend().kind().name(),
                );
                return Err(Failure { message, wrong_cell: Some(cell) });
            }
        }
        self.check_answers("the census", Universe::census)?;
        self.check_answers("the digest", Universe::digest)
    }

    pub fn check_picture(&mut self, frame: Frame) -> Checked {
        self.check_answers(&format!("the picture at level {}", frame.level), |universe| {
            universe.picture(frame, Layer::Cells)
        })
    }

    /// Asks every engine the same. `subject` names what is asked for.
    pub fn check_answers<T: PartialEq>(&mut self, subject: &str, ask: impl Fn(&mut Universe) -> Result<T>) -> Checked {
        let found = ask(&mut self.tested)?;
        for witness in &mut self.witnesses {
            if ask(witness)? != found {
                let engine = witness.backend().kind().name();
                let message =
                    format!("in generation {}, {subject} differs from the {engine} engine's", witness.generation());
                return Err(Failure { message, wrong_cell: None });
            }
        }
        Ok(())
    }
}

fn first_difference(found: &Cells, expected: &Cells) -> Option<Point> {
    if found == expected {
        return None;
    }
    let first_in = |cells: &Cells| cells.iter().find(|&cell| found.state(cell) != expected.state(cell));
    [found, expected].into_iter().filter_map(first_in).min_by_key(|cell| (cell.y, cell.x))
}

#[cfg(test)]
mod tests {
    use lifescope_testing::cells_at;

    use super::*;

    #[test]
    fn a_difference_is_reported_with_its_first_cell() {
        let mut comparison =
            SideBySide::new(&Backend::cpu(), &[Backend::reference()], Topology::OPEN, &Rule::LIFE).unwrap();
        comparison.check(|universe| universe.insert(&cells_at("3o!", 5, 7))).unwrap();
        comparison.tested.set_rule(&"B/S23".parse().unwrap()).unwrap();
        let failure = comparison.check(|universe| universe.advance(1)).unwrap_err();
        assert_eq!(failure.wrong_cell, Some(Point::new(6, 6)));
        assert!(failure.message.contains("generation 1, the first wrong cell is (6, 6)"), "{failure:?}");
    }
}
