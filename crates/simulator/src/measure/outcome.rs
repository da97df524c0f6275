//! What a paste comes to, and how that is put in words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use lifescope_core::grid::{Cells, Point};
use lifescope_core::rule::Rule;
use lifescope_core::sorting::sort_by_key;

use crate::census::name_of;
use crate::edit::Sketch;

/// In a thumbnail, no gap between rows or columns is wider than this.
const WIDEST_GAP: i64 = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// This is "dies", "eater 1" or "2 blocks and a glider". What would be there without the paste is left out.
    pub name: String,
    /// There is no count if it has not settled.
    pub objects: Option<u64>,
    /// Whether the paste and its surroundings go on as each would alone.
    pub misses: bool,
    /// These are the objects, moved close together.
    pub sketch: Sketch,
}

impl Outcome {
    /// `counts` are those of the apgcodes in `cells`.
    pub(super) fn of(cells: &Cells, counts: Option<BTreeMap<String, u64>>, rule: &Rule) -> Self {
        Self {
            name: counts.as_ref().map_or("does not settle soon".into(), |counts| in_words(counts, rule)),
            objects: counts.map(|counts| counts.values().sum()),
            misses: false,
            sketch: Sketch::of_cells(&without_gaps(cells)),
        }
    }

    /// Says that the surroundings come through whole, which tells a glider that is eaten from one that takes the eater along.
    pub(super) fn harmless(self) -> Self {
        Self { name: format!("{}, harming nothing", self.name), ..self }
    }
}

fn in_words(counts: &BTreeMap<String, u64>, rule: &Rule) -> String {
    let mut kinds = Vec::from_iter(counts.iter().map(|(code, &count)| (name_of(code, rule).unwrap_or(code), count)));
    sort_by_key(&mut kinds, |&(name, count)| (Reverse(count), name));
    match &kinds[..] {
        [] => "dies".into(),
        [(name, 1)] => (*name).into(),
        [(name, count)] => so_many(name, *count),
        [first @ .., (name, count)] => {
            let first = Vec::from_iter(first.iter().map(|(name, count)| so_many(name, *count)));
            format!("{} and {}", first.join(", "), so_many(name, *count))
        }
    }
}

fn so_many(name: &str, count: u64) -> String {
    let is_a_plain_word = !name.contains(|letter: char| letter.is_ascii_digit() || letter.is_uppercase());
    match count {
        1 if !is_a_plain_word => name.into(),
        1 if name.starts_with(['a', 'e', 'i', 'o', 'u']) => format!("an {name}"),
        1 => format!("a {name}"),
        _ if !is_a_plain_word || name.ends_with('s') || name.contains(" with ") => format!("{count}× {name}"),
        _ => format!("{count} {}s", name.strip_suffix("loaf").map_or(name.into(), |start| format!("{start}loave"))),
    }
}

/// Spaceships are far away by the time that all has settled.
fn without_gaps(cells: &Cells) -> Cells {
    let places_along = |axis: fn(Point) -> i64| {
        let mut places = BTreeMap::from_iter(cells.iter().map(|cell| (axis(cell), 0)));
        let mut last = None;
        for (&old, new) in &mut places {
            *new = last.map_or(0, |(last_old, last_new): (i64, i64)| last_new + (old - last_old).min(WIDEST_GAP + 1));
            last = Some((old, *new));
        }
        places
    };
    let columns = places_along(|cell| cell.x);
    let rows = places_along(|cell| cell.y);
    cells.iter().map(|cell| Point::new(columns[&cell.x], rows[&cell.y])).collect()
}

#[test]
fn objects_are_named_as_people_name_them() {
    let name = |counts: &[(&str, u64)]| {
        in_words(&counts.iter().map(|&(code, count)| (code.into(), count)).collect(), &Rule::LIFE)
    };
    assert_eq!([name(&[]), name(&[("xs7_178c", 1)])], ["dies", "eater 1"]);
    assert_eq!(name(&[("xs4_33", 2), ("xq4_153", 1)]), "2 blocks and a glider");
    assert_eq!(name(&[("xs7_2596", 3), ("xs7_178c", 2), ("xs99_1", 1)]), "3 loaves, 2× eater 1 and xs99_1");
}
