//! Groups jobs for a rule that looks further than a tile's halo, and finds the tiles that it looks into.
//!
//! Running sums must begin a margin before the cells that they are wanted for. Jobs are stepped together in regions
//! several margins wide, so that the margin's share of the work stays small whatever the range.

use std::collections::BTreeMap;

use lifescope_core::grid::{Point, Rect};
use lifescope_core::sorting::sort_by_key;

use super::{Directory, Job, Slot, TILE_HEIGHT, VOID};

/// A region is about this many margins wide and high. Rows are worked on in wide pieces, so width saves the most.
const MARGINS_ACROSS: i64 = 40;
const MARGINS_DOWN: i64 = 8;
/// Whatever the margin, a region may be as wide as the first of these, and is no wider than the second.
const WIDTHS: [i64; 2] = [448, 4032];

/// Jobs whose tiles lie close together.
pub struct Region<T> {
    pub tasks: Vec<T>,
    /// These hold all cells of the tasks' jobs. They run from top to bottom, and share no row.
    pub areas: Vec<Rect>,
}

impl<T> Region<T> {
    /// A task is whatever a store keeps for one job.
    pub fn group(tiles: &Directory, tasks: Vec<T>, job_of: impl Fn(&T) -> Job, margin: i64) -> Vec<Self> {
        let [across, down] = most_tiles_in_region(tiles.lattice.tile_width, margin);
        let mut groups: BTreeMap<(i64, i64), Vec<T>> = BTreeMap::new();
        for task in tasks {
            let key = tiles[job_of(&task).slot].key;
            groups.entry((key.y.div_euclid(down), key.x.div_euclid(across))).or_default().push(task);
        }
        let region = |tasks: Vec<T>| {
            let areas = tasks.iter().flat_map(|task| areas_of(tiles, job_of(task)));
            Self { areas: joined(areas.collect(), margin), tasks }
        };
        groups.into_values().map(region).collect()
    }
}

/// Returns how many tiles a region may have across and down.
pub fn most_tiles_in_region(tile_width: i64, margin: i64) -> [i64; 2] {
    let width = (MARGINS_ACROSS * margin).clamp(WIDTHS[0], WIDTHS[1]);
    [width / tile_width, MARGINS_DOWN * margin / TILE_HEIGHT].map(|tiles| tiles.max(1))
}

/// Lists the cells of each stretch of rows in a job.
pub fn areas_of(tiles: &Directory, job: Job) -> impl Iterator<Item = Rect> {
    let tile = tiles.area(job.slot);
    let extent = tiles.lattice.extent;
    let stretches =
        job.bands.runs().map(move |rows| Rect { top: tile.top + rows.start, bottom: tile.top + rows.end, ..tile });
    stretches.filter_map(move |stretch| stretch.intersection(extent))
}

/// Joins areas that have so few rows between them that starting afresh would take longer.
fn joined(mut areas: Vec<Rect>, margin: i64) -> Vec<Rect> {
    sort_by_key(&mut areas, |area| area.top);
    let mut joined: Vec<Rect> = Vec::new();
    for area in areas {
        match joined.last_mut() {
            Some(last) if area.top <= last.bottom + 2 * margin => *last = last.union(area),
            _ => joined.push(area),
        }
    }
    joined
}

/// The part of an area that one tile provides.
pub struct TilePart {
    /// Where there is no tile, this is [`VOID`].
    pub slot: Slot,
    /// These cells are counted from the tile's corner.
    pub part: Rect,
    /// This is where the area sees the tile's corner, counted from its own.
    pub corner: Point,
}

/// Cuts `area`, which may stick out of the universe, into the parts that lie in one tile each.
pub fn parts_of(tiles: &Directory, area: Rect) -> Vec<TilePart> {
    let [columns, rows] = tiles.lattice.spans(area);
    let mut parts = Vec::new();
    for row in rows {
        let in_row = columns.iter().map(|column| TilePart {
            slot: tiles.get(Point::new(column.key, row.key)).unwrap_or(VOID),
            part: Rect {
                left: column.cells.start,
                top: row.cells.start,
                right: column.cells.end,
                bottom: row.cells.end,
            },
            corner: Point::new(column.corner - area.left, row.corner - area.top),
        });
        parts.extend(in_row);
    }
    parts
}
