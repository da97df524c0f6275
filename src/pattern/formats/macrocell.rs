//! Macrocell (`.mc`): a quadtree in which equal squares are written once.
//!
//! The top-left cell of a root of level k is (-2^(k-1), 1 - 2^(k-1)).

use std::collections::BTreeMap;
use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::ending::advance_among_cells;
use super::{Body, Runs, comment_lines};
use crate::atomic_file::WriteResult;
use crate::grid::{Point, Rect, Run, set_bits};
use crate::pattern::Header;
use crate::pattern::canvas::Canvas;
use crate::pattern::fault::{Parsed, malformed};
use crate::pattern::lines::{Lines, excerpt};

const LEAF_LEVEL: u32 = 3;
const BLOCK_LEVEL: u32 = 6;
const MAX_LEVEL: u32 = 120;
/// A tree may expand to this many blocks of 64×64 with a live cell, which is a full 131,072² grid.
const MAX_BLOCKS: u64 = 1 << 22;

#[derive(Clone, Copy)]
enum Square {
    /// A leaf holds 8×8 cells, a byte to a row.
    Leaf(u64),
    /// In a file with more than two states, the smallest square holds 2×2 cells.
    States([u32; 4]),
    /// A branch holds the indices of four nodes: north-west, north-east, south-west, south-east.
    Branch([usize; 4]),
}

#[derive(Clone, Copy)]
struct Node {
    square: Square,
    level: u32,
    blocks: u64,
}

pub(super) fn read_header(lines: &mut Lines) -> Parsed<(Header, Body)> {
    let mut header = Header { position: Some(Point::default()), ..Header::default() };
    while lines.advance_in_preamble()? {
        let text = lines.text();
        match text.split_at_checked(2) {
            Some(("#R", rule)) => header.rule = Some(rule.trim().to_owned()),
            Some(("#G", number)) => {
                header.generation =
                    number.trim().parse().map_err(|_| malformed!("'{text}' is not a generation from 0 to 2^64 - 1"))?
            }
            Some(("#C" | "#D" | "#N", comment)) => header.about.add(comment.strip_prefix(' ').unwrap_or(comment)),
            _ if text.is_empty() || text.starts_with(['#', '[']) => {}
            _ => {
                lines.repeat();
                break;
            }
        }
    }
    Ok((header, Box::new(read_tree)))
}

fn read_tree(lines: &mut Lines, canvas: &mut Canvas) -> Parsed<()> {
    // Node 0 is an empty square of any size.
    let mut nodes = vec![Node { square: Square::Leaf(0), level: LEAF_LEVEL, blocks: 0 }];
    while advance_among_cells(lines, nodes.len() > 1)? {
        match lines.trimmed() {
            [] | [b'#', ..] => {}
            line => {
                let Some(node) = parse_node(line, &nodes) else {
                    return Err(malformed!("'{}' is not a node of the tree", excerpt(line)));
                };
                nodes.push(node);
            }
        }
    }
    let root = nodes[nodes.len() - 1];
    if root.blocks > MAX_BLOCKS {
        return Err(malformed!(
            "the tree is too large to expand: it has live cells in more than {MAX_BLOCKS} blocks of 64x64"
        ));
    }
    let unused = count_unused(&nodes);
    if unused > 0 {
        canvas.notices.push(format!("The file may be cut off: its last node leaves {unused} of the others unused."));
    }
    let half = 1 << (root.level - 1);
    expand(&nodes, root, [-half, 1 - half], canvas)
}

/// Counts the nodes that are no part of the root, which is the last.
fn count_unused(nodes: &[Node]) -> usize {
    let mut is_used = vec![false; nodes.len()];
    is_used[0] = true;
    is_used[nodes.len() - 1] = true;
    // A node comes after its parts, so one pass backwards reaches them all.
    for (index, node) in nodes.iter().enumerate().rev() {
        if is_used[index]
            && let Square::Branch(parts) = node.square
        {
            for part in parts {
                is_used[part] = true;
            }
        }
    }
    is_used.iter().filter(|&&is_used| !is_used).count()
}

fn parse_node(line: &[u8], nodes: &[Node]) -> Option<Node> {
    if !line[0].is_ascii_digit() {
        return parse_leaf(line);
    }
    let words = str::from_utf8(line).ok()?.split_whitespace();
    let numbers: Vec<u32> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let [level @ 1..=MAX_LEVEL, parts @ ..]: [u32; 5] = numbers.try_into().ok()? else { return None };
    if level == 1 {
        return Some(Node { square: Square::States(parts), level, blocks: (parts != [0; 4]).into() });
    }
    let parts = parts.map(|part| part as usize);
    let mut blocks = 0u64;
    for &part in parts.iter().filter(|&&part| part != 0) {
        let child = nodes.get(part)?;
        if child.level != level - 1 {
            return None;
        }
        blocks = blocks.saturating_add(child.blocks);
    }
    if level <= BLOCK_LEVEL {
        blocks = blocks.min(1);
    }
    Some(Node { square: Square::Branch(parts), level, blocks })
}

/// Reads up to eight rows of `.` and `*`, each ended by `$`.
fn parse_leaf(line: &[u8]) -> Option<Node> {
    let mut cells = 0u64;
    for (y, row) in line.split(|&symbol| symbol == b'$').enumerate() {
        for (x, symbol) in row.iter().enumerate() {
            if x >= 8 || y >= 8 || !b".*".contains(symbol) {
                return None;
            }
            cells |= u64::from(*symbol == b'*') << (8 * y + x);
        }
    }
    Some(Node { square: Square::Leaf(cells), level: LEAF_LEVEL, blocks: (cells != 0).into() })
}

/// Paints `node` with its top-left cell at `x` and `y`, which may lie far off the plane.
fn expand(nodes: &[Node], node: Node, [x, y]: [i128; 2], canvas: &mut Canvas) -> Parsed<()> {
    if node.blocks == 0 {
        return Ok(());
    }
    let cell = |dx: i64, dy: i64| {
        let point = on_plane(x + i128::from(dx), y + i128::from(dy));
        point.ok_or_else(|| malformed!("a cell lies more than 2^60 from the origin"))
    };
    match node.square {
        Square::Leaf(cells) => {
            for bit in set_bits(cells) {
                canvas.run(cell(bit % 8, bit / 8)?, 1)?;
            }
        }
        Square::States(states) => {
            for (index, state) in (0..).zip(states) {
                canvas.run_of_state(cell(index % 2, index / 2)?, 1, state)?;
            }
        }
        Square::Branch(parts) => {
            let half = 1 << (node.level - 1);
            for (index, part) in (0..).zip(parts) {
                let corner = [x + index % 2 * half, y + index / 2 * half];
                expand(nodes, nodes[part], corner, canvas)?;
            }
            if node.level >= BLOCK_LEVEL {
                canvas.pass_on_if_full()?;
            }
        }
    }
    Ok(())
}

fn on_plane(x: i128, y: i128) -> Option<Point> {
    let point = Point { x: x.try_into().ok()?, y: y.try_into().ok()? };
    Rect::EVERYTHING.contains(point).then_some(point)
}

/// Numbers each distinct line, and writes it the first time.
struct Interner<'a> {
    out: &'a mut dyn Write,
    has_many_states: bool,
    numbers: FxHashMap<(u32, [u64; 4]), u64>,
}

impl Interner<'_> {
    /// A leaf of 8×8 cells is the first of its `parts`.
    fn node(&mut self, level: u32, parts: [u64; 4]) -> io::Result<u64> {
        let next = self.numbers.len() as u64 + 1;
        let number = *self.numbers.entry((level, parts)).or_insert(next);
        if number != next {
            return Ok(number);
        }
        if level == LEAF_LEVEL && !self.has_many_states {
            let rows = parts[0].to_le_bytes().map(leaf_row);
            writeln!(self.out, "{}", rows.concat())?;
        } else {
            let [nw, ne, sw, se] = parts;
            writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        }
        Ok(number)
    }
}

/// Spells a row of a leaf as far as its last live cell.
fn leaf_row(cells: u8) -> String {
    let length = u8::BITS - cells.leading_zeros();
    let symbols = (0..length).map(|x| if cells >> x & 1 == 1 { '*' } else { '.' });
    String::from_iter(symbols) + "$"
}

/// Holds the squares of one level by row and column, counted in squares.
type Squares = BTreeMap<(i64, i64), u64>;

pub(super) fn write(out: &mut dyn Write, header: &Header, runs: Runs) -> WriteResult {
    writeln!(out, "[M2] (lifescope)\n#R {}", header.rule.as_deref().unwrap_or("B3/S23"))?;
    if header.generation > 0 {
        writeln!(out, "#G {}", header.generation)?;
    }
    for line in comment_lines(&header.about) {
        writeln!(out, "#C {line}")?;
    }

    let has_many_states = header.has_many_states();
    let leaf_level = if has_many_states { 1 } else { LEAF_LEVEL };
    // At first each square holds its cells, as 8×8 bits or 2×2 bytes. Once written, it holds its number.
    let mut squares = Squares::new();
    runs(&mut |Run { start, length, state }| {
        let y = start.y - 1;
        for x in start.x..start.x + length {
            let bit = if has_many_states { 16 * (y & 1) + 8 * (x & 1) } else { 8 * (y & 7) + (x & 7) };
            *squares.entry((y >> leaf_level, x >> leaf_level)).or_default() |= u64::from(state) << bit;
        }
        Ok(())
    })?;
    let mut interner = Interner { out, has_many_states, numbers: FxHashMap::default() };
    for square in squares.values_mut() {
        let parts = if has_many_states { (*square as u32).to_le_bytes().map(u64::from) } else { [*square, 0, 0, 0] };
        *square = interner.node(leaf_level, parts)?;
    }
    Ok(write_branches(&mut interner, squares, leaf_level + 1)?)
}

/// Joins numbered squares in fours, level by level, until the root is written.
fn write_branches(interner: &mut Interner, mut squares: Squares, first_level: u32) -> io::Result<()> {
    for level in first_level.. {
        // The root is the one square that straddles the origin.
        let is_root = squares.keys().all(|key| matches!(key, (-1 | 0, -1 | 0)));
        let mut parents: BTreeMap<(i64, i64), [u64; 4]> = BTreeMap::new();
        for ((y, x), number) in std::mem::take(&mut squares) {
            let row = y + i64::from(is_root);
            let column = x + i64::from(is_root);
            let quadrant = 2 * (row & 1) + (column & 1);
            let parent = parents.entry((row >> 1, column >> 1)).or_default();
            parent[quadrant as usize] = number;
        }
        for (key, parts) in parents {
            squares.insert(key, interner.node(level, parts)?);
        }
        if is_root {
            break;
        }
    }
    Ok(())
}
