//! Reads a macrocell file's nodes into a tree, whose leaves are larger than the file's.

use lifescope_core::grid::tree::{self, Centred, Forest, LEAF_LEVEL, LEAF_SIDE};
use lifescope_core::grid::{Point, set_bits};
use lifescope_core::warning::WarningKind;

use super::{BITMAP_LEVEL, RULE_FILE_MARK};
use crate::canvas::Canvas;
use crate::codecs::Body;
use crate::codecs::detect::end::{COMMENTS_AMONG_CELLS, advance_among_cells};
use crate::fault::{Parsed, malformed};
use crate::lines::{Lines, excerpt};
use crate::{CarriedRule, Header};

const MAX_LEVEL: u32 = 120;

#[derive(Clone, Copy)]
enum Quarters {
    /// A bitmap holds 8×8 cells, a byte to a row.
    Bitmap(u64),
    /// In a file with more than two states, the smallest square holds 2×2 cells.
    States([u32; 4]),
    /// A branch holds the indices of four nodes: north-west, north-east, south-west, south-east.
    Branch([u32; 4]),
}

#[derive(Clone, Copy)]
struct ListedNode {
    square: Quarters,
    level: u32,
    /// This is the same square in the tree, if it is at least as large as a leaf there.
    in_tree: tree::Node,
}

pub fn read_header(lines: &mut Lines, header: &mut Header) -> Parsed<Body> {
    header.position = Some(Point::default());
    let mut rule_file: Option<CarriedRule> = None;
    let mut frames = 0;
    while lines.advance_in_preamble()? {
        let text = lines.text();
        match text.split_at_checked(2) {
            Some(("#R", rule)) => header.rule = Some(rule.trim().to_owned()),
            Some(("#G", number)) => {
                header.generation =
                    number.trim().parse().map_err(|_| malformed!("'{text}' is not a generation from 0 to 2^64 - 1"))?
            }
            Some(("#C" | "#D" | "#N", comment)) => header.metadata.add(comment.strip_prefix(' ').unwrap_or(comment)),
            Some((RULE_FILE_MARK, line)) => {
                let rule =
                    rule_file.get_or_insert_with(|| CarriedRule { text: String::new(), first_line: lines.number });
                rule.text.extend([line.trim_start(), "\n"]);
            }
            _ if text.starts_with("#FRAMES") => {
                frames = number_after(text.as_bytes(), 1).unwrap_or(0);
                header.metadata.leave_out("a timeline");
            }
            _ if text.is_empty() || text.starts_with('[') => {}
            _ if text.starts_with('#') && !text.starts_with("#FRAME") => header.metadata.add(text[1..].trim_start()),
            _ => {
                lines.repeat();
                break;
            }
        }
    }
    header.carried_rules.extend(rule_file);
    Ok(Box::new(move |lines, canvas| read_tree(lines, frames, canvas)))
}

/// Reads the number that follows this many words.
fn number_after(line: &[u8], words: usize) -> Option<usize> {
    str::from_utf8(line).ok()?.split_whitespace().nth(words)?.parse().ok()
}

/// Golly saves a timeline as this many `frames`, each of which names its own root.
fn read_tree(lines: &mut Lines, frames: usize, canvas: &mut Canvas) -> Parsed<()> {
    let mut frame_roots = Vec::new();
    let mut ends_within_a_row = false;
    let mut forest = canvas.new_forest();
    // Node 0 is an empty square of any size.
    let mut nodes = vec![ListedNode { square: Quarters::Bitmap(0), level: BITMAP_LEVEL, in_tree: tree::Node::EMPTY }];
    while advance_among_cells(lines, nodes.len() > 1, &mut canvas.metadata)? {
        match lines.trimmed() {
            [] => {}
            line if line.starts_with(b"#FRAME ") && frame_roots.len() < frames => {
                frame_roots.extend(number_after(line, 2))
            }
            [b'#', ..] => canvas.metadata.leave_out(COMMENTS_AMONG_CELLS),
            line => {
                let Some((square, level)) = parse_node(line, &nodes) else {
                    return Err(malformed!("'{}' is not a node of the tree", excerpt(line)));
                };
                ends_within_a_row = matches!(square, Quarters::Bitmap(_)) && !line.ends_with(b"$");
                let mut node = ListedNode { square, level, in_tree: tree::Node::EMPTY };
                node.in_tree = add_to_forest(&mut forest, &nodes, node, canvas)?;
                canvas.add_to_list(&mut nodes, node)?;
            }
        }
    }
    let unused = count_unused(&nodes, &frame_roots);
    if frame_roots.len() < frames {
        canvas.note_cut_off(&format!("it has {} of its {frames} frames", frame_roots.len()))?;
    } else if unused > 0 {
        canvas.note_cut_off(&format!("its root is missing, and its last node leaves {unused} of the others unused"))?;
    } else if ends_within_a_row {
        canvas.note_cut_off("it ends within a row of its first node")?;
    }
    if frames > 1 {
        let message = format!("Of the {frames} frames of its timeline, only the latest is opened.");
        canvas.metadata.warn(WarningKind::SeveralPatterns, message);
    }
    let root = nodes[nodes.len() - 1];
    if root.level > LEAF_LEVEL {
        drop(nodes);
        return canvas.add_tree(forest, Centred { node: root.in_tree, level: root.level });
    }
    let half = 1 << (root.level - 1);
    visit_rows(&nodes, root, Point::new(-half, 1 - half), &mut |start, cells, state| {
        set_bits(cells.into()).try_for_each(|x| canvas.run_of_state(Point::new(start.x + x, start.y), 1, state))
    })
}

fn add_to_forest(forest: &mut Forest, nodes: &[ListedNode], node: ListedNode, canvas: &Canvas) -> Parsed<tree::Node> {
    match node.square {
        Quarters::Branch(parts) if node.level > LEAF_LEVEL => {
            Ok(forest.join(parts.map(|part| nodes[part as usize].in_tree))?)
        }
        Quarters::Branch(_) if node.level == LEAF_LEVEL => {
            let mut planes = vec![[0; LEAF_SIDE]; forest.planes()];
            visit_rows(nodes, node, Point::default(), &mut |start, cells, state| {
                for plane in set_bits(canvas.checked_state(state)?.into()) {
                    planes[plane as usize][start.y as usize] |= u32::from(cells) << start.x;
                }
                Ok(())
            })?;
            Ok(forest.leaf(planes)?)
        }
        _ => Ok(tree::Node::EMPTY),
    }
}

/// Calls `visit` with each row of the smallest squares in `node`: its start, its cells as bits, and their state.
fn visit_rows(
    nodes: &[ListedNode],
    node: ListedNode,
    corner: Point,
    visit: &mut impl FnMut(Point, u8, u32) -> Parsed<()>,
) -> Parsed<()> {
    let half = 1 << (node.level - 1);
    let corner_of = |quarter: i64| Point::new(corner.x + quarter % 2 * half, corner.y + quarter / 2 * half);
    match node.square {
        Quarters::Bitmap(rows) => {
            (corner.y..).zip(rows.to_le_bytes()).try_for_each(|(y, cells)| visit(Point::new(corner.x, y), cells, 1))
        }
        Quarters::States(states) => {
            (0..).zip(states).try_for_each(|(quarter, state)| visit(corner_of(quarter), 1, state))
        }
        Quarters::Branch(parts) => {
            for (quarter, part) in (0..).zip(parts).filter(|&(_, part)| part != 0) {
                visit_rows(nodes, nodes[part as usize], corner_of(quarter), visit)?;
            }
            Ok(())
        }
    }
}

/// Counts the nodes that are no part of a frame, nor of the root, which is the last.
fn count_unused(nodes: &[ListedNode], frame_roots: &[usize]) -> usize {
    let mut is_used = vec![false; nodes.len()];
    for &root in frame_roots.iter().filter(|&&root| root < nodes.len()).chain(&[0, nodes.len() - 1]) {
        is_used[root] = true;
    }
    // A node comes after its parts, so one pass backwards reaches them all.
    for (index, node) in nodes.iter().enumerate().rev() {
        if is_used[index]
            && let Quarters::Branch(parts) = node.square
        {
            for part in parts {
                is_used[part as usize] = true;
            }
        }
    }
    is_used.iter().filter(|&&is_used| !is_used).count()
}

/// Returns a line's square and its level.
fn parse_node(line: &[u8], nodes: &[ListedNode]) -> Option<(Quarters, u32)> {
    if !line[0].is_ascii_digit() {
        return Some((Quarters::Bitmap(parse_bitmap(line)?), BITMAP_LEVEL));
    }
    let mut words = str::from_utf8(line).ok()?.split_whitespace();
    let mut numbers = [0; 5];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    let ([level @ 1..=MAX_LEVEL, parts @ ..], None) = (numbers, words.next()) else { return None };
    if level == 1 {
        return Some((Quarters::States(parts), level));
    }
    let fits = |part: &u32| *part == 0 || nodes.get(*part as usize).is_some_and(|part| part.level == level - 1);
    parts.iter().all(fits).then_some((Quarters::Branch(parts), level))
}

/// Reads up to eight rows of `.` and `*`, each ended by `$`.
fn parse_bitmap(line: &[u8]) -> Option<u64> {
    let mut cells = 0u64;
    for (y, row) in line.split(|&symbol| symbol == b'$').enumerate() {
        for (x, symbol) in row.iter().enumerate() {
            if x >= 8 || y >= 8 || !b".*".contains(symbol) {
                return None;
            }
            cells |= u64::from(*symbol == b'*') << (8 * y + x);
        }
    }
    Some(cells)
}
