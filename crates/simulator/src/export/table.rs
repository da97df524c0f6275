//! Writes a table for a spreadsheet.

use std::io;
use std::path::Path;

use lifescope_core::error::Result;
use lifescope_core::files::write_atomically;

use crate::measure::{Spread, SweepRow};

/// The first row is the heading.
pub fn write_csv<const COLUMNS: usize>(path: &Path, rows: &[[String; COLUMNS]]) -> Result<()> {
    write_atomically(path, |file| {
        let mut writer = csv::Writer::from_writer(file);
        for row in rows {
            writer.write_record(row).map_err(io::Error::from)?;
        }
        Ok(writer.flush()?)
    })
}

pub fn write_sweep(path: &Path, rows: &[SweepRow]) -> Result<()> {
    let heading = [
        "density",
        "soups",
        "unsettled",
        "lifetime_mean",
        "lifetime_deviation",
        "lifetime_min",
        "lifetime_max",
        "final_density_mean",
        "final_density_deviation",
        "final_density_min",
        "final_density_max",
    ];
    let figures = |spread: Option<Spread>| {
        spread
            .map(|spread| [spread.mean, spread.deviation, spread.min, spread.max].map(|figure| figure.to_string()))
            .unwrap_or_default()
    };
    let line = |row: &SweepRow| {
        let counts = [row.density.to_string(), row.soups.to_string(), row.unsettled.to_string()];
        let cells = [&counts[..], &figures(row.lifetime), &figures(row.final_density)].concat();
        cells.try_into().expect("there is a cell for each heading")
    };
    write_csv(path, &Vec::from_iter(std::iter::once(heading.map(String::from)).chain(rows.iter().map(line))))
}
