//! The figures of one period of a still life, an oscillator or a spaceship.

use lifescope_core::error::{ProgressFn, Result};
use lifescope_core::grid::{Bits, Cells, Edges, Rect, Topology};
use lifescope_core::rule::Rule;
use lifescope_core::text::{counted, grouped};

use super::Verdict;
use crate::census::Orientation;
use crate::edit::Sketch;

/// How a count varies over the generations of a period.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct CountRange {
    pub min: u64,
    pub max: u64,
    pub mean: f64,
}

/// The cells of an oscillator that have one period.
#[derive(Clone, Debug, PartialEq)]
pub struct CellsOfPeriod {
    pub period: u64,
    pub count: u64,
    pub sketch: Sketch,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cycle {
    pub population: CountRange,
    /// This counts the cells that change in a generation.
    pub heat: CountRange,
    /// The box holds all phases in place, or any one phase of a spaceship. What crosses a joined edge has none.
    pub size: Option<[u64; 2]>,
    /// After this many generations the cells are the same but for their place and this turn.
    pub modulus: (u64, Option<&'static str>),
    /// The shortest period comes first. A spaceship has none.
    pub cell_periods: Vec<CellsOfPeriod>,
    period: u64,
}

impl Cycle {
    /// `phases` are the generations of a period, and the first of the next.
    pub(super) fn of(
        phases: &[Cells],
        verdict: Verdict,
        rule: &Rule,
        topology: Topology,
        on_progress: ProgressFn,
    ) -> Result<Self> {
        let one_period = &phases[..phases.len() - 1];
        let is_in_place = verdict.behaviour.shift().is_none();
        let bounds = Vec::from_iter(phases.iter().filter_map(Cells::bounds));
        let all = bounds.iter().copied().reduce(Rect::union).unwrap_or(Rect::new(0, 0, 0, 0));
        let boxes = if is_in_place { &[all] } else { &bounds[..] };
        let size = [Rect::width, Rect::height].map(|side| boxes.iter().map(side).max().unwrap_or(0) as u64);
        let may_cross_an_edge = topology.edges() != Edges::Dead && !topology.extent().encloses(all.grown(1));
        Ok(Self {
            population: CountRange::of(one_period.iter().map(Cells::population)),
            heat: CountRange::of(phases.array_windows().map(|[now, next]| now.differences_from(next).count())),
            size: (!may_cross_an_edge).then_some(size),
            modulus: modulus_of(phases, rule),
            cell_periods: if is_in_place { cell_periods_of(one_period, on_progress)? } else { Vec::new() },
            period: verdict.period,
        })
    }

    /// Counts the cells of an oscillator that change, and those that are always alive.
    pub fn rotor_and_stator(&self) -> Option<[u64; 2]> {
        let count = |changes: bool| {
            self.cell_periods.iter().filter(|cells| (cells.period > 1) == changes).map(|cells| cells.count).sum()
        };
        Some([count(true), count(false)]).filter(|&[rotor, _]| rotor > 0)
    }

    /// Returns the share of an oscillator's cells that change.
    pub fn volatility(&self) -> Option<f64> {
        self.share_of_active(self.rotor_and_stator()?[0] as f64)
    }

    /// Returns the share that have the full period.
    pub fn strict_volatility(&self) -> Option<f64> {
        let full = self.cell_periods.iter().find(|cells| cells.period == self.period);
        self.share_of_active(full.map_or(0, |cells| cells.count) as f64)
    }

    /// Returns the share that change in an average generation.
    pub fn temperature(&self) -> Option<f64> {
        self.share_of_active(self.heat.mean)
    }

    pub(super) fn lines(&self) -> [(&'static str, Option<String>); 8] {
        let (generations, turn) = self.modulus;
        let changes = self.heat.max > 0;
        let modulus = turn.map_or(grouped(generations), |turn| format!("{}, {turn}", grouped(generations)));
        let volatility = self.volatility().zip(self.strict_volatility());
        let periods =
            self.cell_periods.iter().rev().map(|cells| format!("{} of period {}", grouped(cells.count), cells.period));
        [
            ("mod", changes.then_some(modulus)),
            ("population", Some(self.population.in_words())),
            ("box", self.size.map(|[width, height]| format!("{}×{}", grouped(width), grouped(height)))),
            ("heat", changes.then(|| self.heat.in_words())),
            ("volatility", volatility.map(|(plain, strict)| format!("{plain:.2}, strictly {strict:.2}"))),
            ("temperature", self.temperature().map(|temperature| format!("{temperature:.2}"))),
            (
                "rotor",
                self.rotor_and_stator()
                    .map(|[rotor, stator]| format!("{}, and a stator of {}", counted(rotor, "cell"), grouped(stator))),
            ),
            ("cells", volatility.map(|_| Vec::from_iter(periods).join(", "))),
        ]
    }

    fn share_of_active(&self, cells: f64) -> Option<f64> {
        self.rotor_and_stator().map(|[rotor, stator]| cells / (rotor + stator) as f64)
    }
}

impl CountRange {
    fn of(counts: impl Iterator<Item = u64>) -> Self {
        let counts = Vec::from_iter(counts);
        let [min, max] = [counts.iter().min(), counts.iter().max()].map(|count| count.copied().unwrap_or(0));
        Self { min, max, mean: counts.iter().sum::<u64>() as f64 / counts.len() as f64 }
    }

    fn in_words(self) -> String {
        if self.min == self.max {
            return grouped(self.min);
        }
        format!("{:.1} on average, from {} to {}", self.mean, grouped(self.min), grouped(self.max))
    }
}

fn proper_divisors(period: usize) -> impl Iterator<Item = usize> {
    (1..=period / 2).filter(move |&divisor| period.is_multiple_of(divisor))
}

fn modulus_of(phases: &[Cells], rule: &Rule) -> (u64, Option<&'static str>) {
    let period = phases.len() - 1;
    let placeless = |cells: &Cells| cells.bounds().map(|bounds| cells.moved(-bounds.left, -bounds.top));
    let is_turned_copy = |earlier: &Cells, later: &Cells, turn: &Orientation| {
        earlier.population() == later.population() && placeless(&turn.applied_to(earlier)) == placeless(later)
    };
    // A rule that is not the same in every direction may take a turned copy elsewhere, so the next phase must agree too.
    let turn_after = |later: usize| {
        let mut turns = Orientation::all_for(rule)[1..].iter();
        turns.find(|turn| (0..2).all(|next| is_turned_copy(&phases[next], &phases[later + next], turn)))
    };
    let found = proper_divisors(period).find_map(|later| Some((later as u64, Some(turn_after(later)?.name))));
    found.unwrap_or((period as u64, None))
}

fn cell_periods_of(phases: &[Cells], on_progress: ProgressFn) -> Result<Vec<CellsOfPeriod>> {
    let mut remaining = Bits::default();
    for phase in phases {
        remaining.add(phase.positions());
    }
    let mut found = Vec::new();
    for period in proper_divisors(phases.len()).chain([phases.len()]) {
        let mut cells = remaining.clone();
        for (now, later) in phases.iter().zip(&phases[period..]) {
            on_progress(1.0)?;
            cells.remove(&now.differences_from(later));
        }
        remaining.remove(&cells);
        if cells.count() > 0 {
            found.push(CellsOfPeriod {
                period: period as u64,
                count: cells.count(),
                sketch: Sketch::of_cells(&cells.into()),
            });
        }
    }
    Ok(found)
}
