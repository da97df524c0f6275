//! Each cell's number of neighbours, and what the next generation does with it.

use std::collections::BTreeMap;

use lifescope_core::colour::{Colour, Palette};
use lifescope_core::error::Result;
use lifescope_core::grid::{Cells, Point, Rect};
use lifescope_core::rule::{Family, Rule, TableLines};
use lifescope_engine::{Surroundings, Universe};

use super::Pointed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    StaysDead,
    IsBorn,
    Survives,
    Dies,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellForecast {
    pub cell: Point,
    pub neighbours: i64,
    pub fate: Fate,
}

impl Fate {
    pub const BIRTH_COLOUR: Colour = Colour::hex(0xffd940);
    pub const DEATH_COLOUR: Colour = Colour::hex(0xe63340);

    /// Returns the colour of the disc behind a count, if it has one, and that of the digits.
    pub fn colours(self, palette: Palette) -> (Option<Colour>, Colour) {
        match self {
            Self::StaysDead => (None, palette.dead.mixed(palette.live, 0.55)),
            Self::Survives => (None, palette.dead),
            Self::IsBorn => (Some(Self::BIRTH_COLOUR), Colour::hex(0)),
            Self::Dies => (Some(Self::DEATH_COLOUR), Colour::hex(0xffffff)),
        }
    }
}

impl CellForecast {
    /// A cell must be this many pixels wide to show its count.
    pub const LEAST_ZOOM: f64 = 16.0;
    /// The disc behind a count has this radius, in cells.
    pub const DISC_RADIUS: f64 = 0.38;
}

/// Adding up more cells than this for one picture would hold the window up.
const MAX_CELLS_ADDED: u128 = 1 << 22;

/// Gives a forecast for the cells in a small `area` that are alive or have a live neighbour. It gives none if the
/// rule's range is too large for the area.
pub fn forecast(universe: &mut Universe, area: Rect) -> Result<Vec<CellForecast>> {
    let topology = universe.topology();
    let reach = universe.rule().reach();
    let neighbourhood = Rect::new(0, 0, 1, 1).grown(reach);
    let Some(area) = area.intersection(topology.extent()) else { return Ok(Vec::new()) };
    if area.area() * neighbourhood.area() > MAX_CELLS_ADDED {
        return Ok(Vec::new());
    }
    let cells = read_around(universe, area.grown(reach))?;
    let rule = universe.rule();
    let is_alive = |state: u8| rule.is_alive(state);
    let cell_forecast = |cell: Point| {
        let surroundings = Surroundings { topology, cell, state_of: |other: Point| cells.state(other) };
        let was_alive = is_alive(cells.state(cell));
        let neighbours = neighbours(rule, &surroundings, was_alive);
        let fate = match (was_alive, is_alive(surroundings.next_state(rule, universe.generation()))) {
            (false, false) => Fate::StaysDead,
            (false, true) => Fate::IsBorn,
            (true, true) => Fate::Survives,
            (true, false) => Fate::Dies,
        };
        (neighbours != 0 || was_alive).then_some(CellForecast { cell, neighbours, fate })
    };
    Ok(area.points().filter_map(cell_forecast).collect())
}

/// Tells which of a table's `lines` decides a cell.
pub fn explain(universe: &mut Universe, lines: &TableLines, cell: Point) -> Result<Option<Pointed>> {
    let topology = universe.topology();
    let bounds = Rect::spanning(cell, cell);
    let cells = read_around(universe, bounds.grown(1))?;
    let surroundings = Surroundings { topology, cell, state_of: |other: Point| cells.state(other) };
    let is_of_interest = topology.extent().contains(cell) && cells.population() > 0;
    Ok(is_of_interest.then(|| Pointed { text: lines.explain(|dx, dy| surroundings.state_at(dx, dy)), bounds }))
}

/// Reads the cells of `area`, and those at other edges that stand for what lies outside the universe.
fn read_around(universe: &mut Universe, area: Rect) -> Result<Cells> {
    let topology = universe.topology();
    // They are read by blocks of 64×64, since joined edges may bring them from anywhere.
    let mut joined: BTreeMap<(i64, i64), Rect> = BTreeMap::new();
    for cell in area.points().filter_map(|cell| topology.wrapped(cell)) {
        let part = Rect::spanning(cell, cell);
        joined.entry((cell.x >> 6, cell.y >> 6)).and_modify(|held| *held = held.union(part)).or_insert(part);
    }
    let mut cells = Cells::new();
    for part in joined.into_values() {
        cells.absorb(universe.read(part)?);
    }
    Ok(cells)
}

/// Returns the number that the rule goes by. For a table, which goes by none, it is the neighbours that are alive.
fn neighbours(rule: &Rule, surroundings: &Surroundings<impl Fn(Point) -> u8>, is_alive: bool) -> i64 {
    match rule.family() {
        Family::Square(rule) => (surroundings.square() & rule.neighbourhood().cells()).count_ones().into(),
        Family::Range(rule) => rule.count(is_alive, surroundings.sum(rule)),
        Family::Table(table) => {
            let is_neighbour = |&&(dx, dy): &&(i64, i64)| (dx, dy) != (0, 0) && !(table.is_hexagonal && dx == -dy);
            table
                .lookup
                .inputs()
                .iter()
                .filter(is_neighbour)
                .filter(|&&(dx, dy)| rule.is_alive(surroundings.state_at(dx, dy)))
                .count() as i64
        }
    }
}
