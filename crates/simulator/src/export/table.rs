//! Writes a table for a spreadsheet.

use std::io;
use std::path::Path;

use lifescope_core::error::Result;
use lifescope_core::files::write_atomically;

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
