//! Writes the canonical apgcode of an object.

use lifescope_core::grid::{Point, Rect};

use super::Orientation;

const BAND_HEIGHT: usize = 5;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

// Catagolue passes over a phase that exceeds either of these.
const MAX_AREA: u128 = 40_000;
const MAX_LENGTH: usize = 1280;

/// Finds the code of an object, which is shown its phases one by one.
#[derive(Default)]
pub(super) struct CodeFinder {
    /// The shortest code so far, and of those the first in ASCII order.
    best: Option<String>,
}

impl CodeFinder {
    /// Each cell has a number, which is 1 under a rule with two states. Each bit of the numbers makes a layer of the code.
    pub fn add_phase(&mut self, bounds: Rect, cells: impl Iterator<Item = (Point, u32)>, orientations: &[Orientation]) {
        if bounds.grown(1).area() > MAX_AREA {
            return;
        }
        let cells = Vec::from_iter(cells);
        let layers = u32::BITS - cells.iter().fold(0, |all, (_, number)| all | number).leading_zeros();
        let codes = orientations.iter().map(|turn| {
            let images = cells.iter().map(|&(cell, _)| turn.image_of(cell));
            let corner = images.reduce(|a, b| Point::new(a.x.min(b.x), a.y.min(b.y))).unwrap_or_default();
            let layer = |bit: u32| cells.iter().filter(move |(_, number)| number >> bit & 1 == 1);
            let codes = (0..layers).map(|bit| encode(corner, layer(bit).map(|&(cell, _)| turn.image_of(cell))));
            Vec::from_iter(codes).join("_")
        });
        let codes = codes.filter(|code| code.len() <= MAX_LENGTH).chain(self.best.take());
        self.best = codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    }

    pub fn finish(self, period: u64, moves: bool, population: u64) -> String {
        let prefix = match period {
            _ if moves => format!("q{period}"),
            1 => format!("s{population}"),
            _ => format!("p{period}"),
        };
        self.best.map_or_else(|| format!("ov_{prefix}"), |code| format!("x{prefix}_{code}"))
    }
}

/// Writes bands of five rows, with a character for each column.
fn encode(corner: Point, cells: impl Iterator<Item = Point>) -> String {
    let mut bands: Vec<Vec<usize>> = Vec::new();
    for cell in cells {
        let x = (cell.x - corner.x) as usize;
        let y = (cell.y - corner.y) as usize;
        bands.resize(bands.len().max(y / BAND_HEIGHT + 1), Vec::new());
        let columns = &mut bands[y / BAND_HEIGHT];
        columns.resize(columns.len().max(x + 1), 0);
        columns[x] |= 1 << (y % BAND_HEIGHT);
    }
    if bands.is_empty() {
        return "0".into();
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
