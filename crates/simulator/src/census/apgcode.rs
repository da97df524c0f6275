//! Writes the canonical apgcode of an object.

use lifescope_core::grid::{Point, Trajectory};

use super::patch::Patch;
use super::stepper::Orientation;

const BAND_HEIGHT: usize = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

// Catagolue passes over a phase that exceeds either of these.
const MAX_AREA: u128 = 40_000;
const MAX_LENGTH: usize = 1280;

/// Of all the phases in all the orientations, the shortest code wins, and then the first in ASCII order.
pub(super) fn canonical_code(phases: &[&Patch], trajectory: Trajectory, orientations: &[Orientation]) -> String {
    let prefix = match trajectory.period {
        period if trajectory.moves() => format!("q{period}"),
        1 => format!("s{}", phases[0].population()),
        period => format!("p{period}"),
    };
    let is_small = |phase: &&&Patch| phase.bitmap().bounds().is_some_and(|bounds| bounds.grown(1).area() <= MAX_AREA);
    let codes = phases.iter().filter(is_small).flat_map(|phase| {
        orientations.iter().map(|turn| encode(&Vec::from_iter(phase.cells().map(|cell| turn.image_of(cell)))))
    });
    match codes.filter(|code| code.len() <= MAX_LENGTH).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))) {
        Some(code) => format!("x{prefix}_{code}"),
        None => format!("ov_{prefix}"),
    }
}

/// Writes bands of five rows, with a character for each column.
fn encode(cells: &[Point]) -> String {
    let left = cells.iter().map(|cell| cell.x).min().unwrap_or(0);
    let top = cells.iter().map(|cell| cell.y).min().unwrap_or(0);
    let mut bands: Vec<Vec<usize>> = Vec::new();
    for cell in cells {
        let x = (cell.x - left) as usize;
        let y = (cell.y - top) as usize;
        bands.resize(bands.len().max(y / BAND_HEIGHT + 1), Vec::new());
        let columns = &mut bands[y / BAND_HEIGHT];
        columns.resize(columns.len().max(x + 1), 0);
        columns[x] |= 1 << (y % BAND_HEIGHT);
    }
    Vec::from_iter(bands.iter().map(|columns| encode_band(columns))).join("z")
}

fn encode_band(columns: &[usize]) -> String {
    const LONGEST_GAP: usize = 39;
    let mut code = String::new();
    for run in columns.split_inclusive(|&column| column != 0) {
        let mut gap = run.len() - 1;
        while gap > LONGEST_GAP {
            code += "yz";
            gap -= LONGEST_GAP;
        }
        match gap {
            0..4 => code += ["", "0", "w", "x"][gap],
            _ => code.extend(['y', DIGITS[gap - 4].into()]),
        }
        code.push(DIGITS[run[run.len() - 1]].into());
    }
    code
}
