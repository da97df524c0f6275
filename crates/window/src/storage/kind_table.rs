//! Writes a list of kinds of object as CSV.

use std::path::Path;

use lifescope_core::error::Result;
use lifescope_core::rule::Rule;
use lifescope_simulator::census::{Motion, Stepper};
use lifescope_simulator::export::write_csv;

use crate::state::KindRow;

#[derive(Clone, Debug, PartialEq)]
pub struct KindTable {
    pub rule: Rule,
    pub rows: Vec<KindRow>,
}

impl KindTable {
    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let stepper = Stepper::new(&self.rule)?;
        let heading = ["apgcode", "name", "count", "rare", "period", "dx", "dy", "speed", "x", "y", "soups"];
        let number = |number: Option<i64>| number.map(|number| number.to_string()).unwrap_or_default();
        let line = |row: &KindRow| {
            let Motion { period, dx, dy, speed } = Motion::of(&row.apgcode, &stepper);
            [
                row.apgcode.clone(),
                row.name.unwrap_or_default().into(),
                row.count.to_string(),
                row.is_rare.to_string(),
                period.map(|period| period.to_string()).unwrap_or_default(),
                number(dx),
                number(dy),
                speed.unwrap_or_default(),
                number(row.place.map(|place| place.x)),
                number(row.place.map(|place| place.y)),
                Vec::from_iter(row.soups.iter().map(u64::to_string)).join(" "),
            ]
        };
        write_csv(path, &Vec::from_iter([heading.map(String::from)].into_iter().chain(self.rows.iter().map(line))))
    }
}
