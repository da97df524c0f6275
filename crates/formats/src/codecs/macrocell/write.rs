//! Writes a tree as a macrocell file, and cuts each of its leaves into the file's smaller squares.

use std::io::{self, Write};

use lifescope_core::grid::tree::{LEAF_LEVEL, LeafRows, NodeWriter, Tree};
use rustc_hash::FxHashMap;

use super::{BITMAP_LEVEL, RULE_FILE_MARK};
use crate::Header;
use crate::codecs::comment_lines;

/// The small squares are forgotten at this number, which takes 6 MiB. One that comes again is then written again.
const MAX_REMEMBERED: usize = 7 << 15;

pub fn write(out: &mut dyn Write, header: &Header, tree: &Tree) -> io::Result<()> {
    writeln!(out, "[M2] (lifescope)\n#R {}", header.rule.as_deref().unwrap_or("B3/S23"))?;
    if header.generation > 0 {
        writeln!(out, "#G {}", header.generation)?;
    }
    for line in comment_lines(&header.metadata) {
        writeln!(out, "#C {line}")?;
    }

    for line in header.rule_file().unwrap_or_default().lines() {
        writeln!(out, "{RULE_FILE_MARK} {line}")?;
    }
    // Golly runs every table with the algorithm for many states, which reads no bitmaps.
    let has_many_states = header.has_many_states() || header.rule().is_ok_and(|rule| rule.as_table().is_some());
    tree.write_nodes(&mut Lines { out, has_many_states, count: 0, small_squares: FxHashMap::default() })
}

/// Writes a line for each different square, and numbers the lines from 1.
struct Lines<'a> {
    out: &'a mut dyn Write,
    has_many_states: bool,
    count: u64,
    /// The squares within leaves are listed by their level and their parts. A bitmap is its own first two.
    small_squares: FxHashMap<(u32, [u32; 4]), u32>,
}

impl NodeWriter for Lines<'_> {
    fn leaf(&mut self, planes: &[LeafRows]) -> io::Result<u64> {
        self.square(planes, 0, 0, LEAF_LEVEL)
    }

    fn branch(&mut self, level: u32, [nw, ne, sw, se]: [u64; 4]) -> io::Result<u64> {
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.count += 1;
        Ok(self.count)
    }
}

impl Lines<'_> {
    /// Returns the number of the square of a leaf whose corner is at `x` and `y`. A single cell's is its state.
    fn square(&mut self, planes: &[LeafRows], x: usize, y: usize, level: u32) -> io::Result<u64> {
        if level == 0 {
            return Ok(planes.iter().rfold(0, |state, rows| state << 1 | u64::from(rows[y] >> x & 1)));
        }
        let is_bitmap = level == BITMAP_LEVEL && !self.has_many_states;
        let mut parts = [0; 4];
        if is_bitmap {
            parts[0] = u64::from_le_bytes(std::array::from_fn(|row| (planes[0][y + row] >> x) as u8));
        } else {
            let half = 1 << (level - 1);
            for (quarter, part) in parts.iter_mut().enumerate() {
                *part = self.square(planes, x + quarter % 2 * half, y + quarter / 2 * half, level - 1)?;
            }
        }
        if parts == [0; 4] {
            return Ok(0);
        }
        let key = (
            level,
            if is_bitmap { [parts[0] as u32, (parts[0] >> 32) as u32, 0, 0] } else { parts.map(|part| part as u32) },
        );
        if let Some(&number) = self.small_squares.get(&key) {
            return Ok(number.into());
        }
        let number = if is_bitmap { self.bitmap(parts[0])? } else { self.branch(level, parts)? };
        if self.small_squares.len() == MAX_REMEMBERED {
            self.small_squares.clear();
        }
        self.small_squares.insert(key, number as u32);
        Ok(number)
    }

    fn bitmap(&mut self, rows: u64) -> io::Result<u64> {
        writeln!(self.out, "{}", rows.to_le_bytes().map(bitmap_row).concat())?;
        self.count += 1;
        Ok(self.count)
    }
}

/// Spells a row of a bitmap as far as its last live cell.
fn bitmap_row(cells: u8) -> String {
    let length = u8::BITS - cells.leading_zeros();
    let symbols = (0..length).map(|x| if cells >> x & 1 == 1 { '*' } else { '.' });
    String::from_iter(symbols) + "$"
}
