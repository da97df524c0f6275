//! Printing, and the forms that several commands share.

use std::io::{self, Write};
use std::sync::Mutex;

use lifescope_core::error::{Error, Result};
use lifescope_core::grid::Rect;
use lifescope_core::platform::threads::lock;
use lifescope_core::warning::Warning;
use lifescope_simulator::Census;
use serde::Serialize;
use serde_json::{Value, json};

/// A process runs one command, and these are its warnings so far.
static WARNINGS: Mutex<Vec<Warning>> = Mutex::new(Vec::new());

/// A reader that has gone away, as `head` does, is not an error.
pub(super) fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(escaped(text).as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::cannot_write("standard output", &error)),
        _ => Ok(()),
    }
}

pub(super) fn warn(text: &str) {
    _ = writeln!(io::stderr(), "{}", escaped(text));
}

/// Tells the user of each warning at once, and keeps it for the command's JSON.
pub(super) fn warn_of(warnings: impl IntoIterator<Item = Warning>) {
    for warning in warnings {
        warn(&warning.message);
        lock(&WARNINGS).push(warning);
    }
}

/// Returns a line of JSON that has the fields of `result`, and the warnings.
pub(super) fn json_line(result: impl Serialize) -> String {
    #[derive(Serialize)]
    struct WithWarnings<T> {
        #[serde(flatten)]
        result: T,
        warnings: Vec<Warning>,
    }
    serde_json::to_string(&WithWarnings { result, warnings: lock(&WARNINGS).clone() }).expect("the result is an object")
        + "\n"
}

/// Names of files may hold control characters, which a terminal would obey. They are written as in JSON.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if letter.is_control() && letter != '\n' {
            escaped += &format!("\\u{:04x}", u32::from(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

pub(super) fn labelled(lines: &[(&str, String)]) -> String {
    lines.iter().map(|(label, value)| format!("{label:<11} {value}\n")).collect()
}

/// Lays out a table whose first row is its heading. The first `numbers` columns are aligned to the right.
pub(super) fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]], numbers: usize) -> String {
    let width_of = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; COLUMNS] = std::array::from_fn(width_of);
    let mut text = String::new();
    for row in rows {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            if column < numbers { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
        });
        text += Vec::from_iter(cells).join("  ").trim_end();
        text.push('\n');
    }
    text
}

pub(super) fn bounds_as_text(bounds: Option<Rect>) -> String {
    bounds.map_or("none".into(), |bounds| {
        format!("{}x{} at ({}, {})", bounds.width(), bounds.height(), bounds.left, bounds.top)
    })
}

pub(super) fn bounds_as_json(bounds: Option<Rect>) -> Value {
    match bounds {
        Some(bounds) => json!({"x": bounds.left, "y": bounds.top, "width": bounds.width(), "height": bounds.height()}),
        None => Value::Null,
    }
}

/// Does the same as [`json_line`] with these fields and the population, which may be too large for a `Value`.
pub(super) fn json_line_with_population(fields: Value, census: Census) -> String {
    #[derive(Serialize)]
    struct WithPopulation {
        #[serde(flatten)]
        fields: Value,
        population: u128,
    }
    json_line(WithPopulation { fields, population: census.population })
}
