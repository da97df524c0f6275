//! Splits a cluster into the parts that would evolve just the same without each other.
//!
//! An **island** is a set of cells that touch in space or from one generation to the next. Islands can only affect
//! each other in a **gap**: a dead cell between them, which stays dead with all of them there but might not with some.

use std::collections::{BTreeMap, BTreeSet};

use lifescope_core::grid::{Point, Rect};

use super::patch::Patch;
use super::stepper::Stepper;

/// More islands than this are left together, as on Catagolue, unless each can stand alone.
const MAX_ISLANDS: usize = 16;
/// Islands that can be parted at all can be parted in four, since a map needs no more colours.
const MAX_PARTS: usize = 4;

/// Each cell in each generation is a node.
type CellInTime = usize;
/// This has a bit for each island in some list.
type Subset = usize;

/// Returns the parts as they are in the first of `phases`. If the cluster `repeats`, the last phase is the first again.
pub(super) fn split(phases: &[Patch], generation: u64, repeats: bool, stepper: &Stepper) -> Vec<Patch> {
    let (mut islands, crossings) = trace_islands(phases, generation, stepper);
    let cells = Vec::from_iter(phases[0].cells());
    if repeats {
        let last_phase = islands.len() - cells.len();
        for node in 0..cells.len() {
            islands.join(node, last_phase + node);
        }
    }
    let gaps = BTreeSet::from_iter(crossings.iter().filter_map(|crossing| crossing.as_gap(&mut islands, stepper)));

    let mut dependent = islands.clone();
    for gap in &gaps {
        for &island in &gap.islands {
            dependent.join(gap.islands[0], island);
        }
    }
    let mut groups: BTreeMap<CellInTime, BTreeMap<CellInTime, Vec<Point>>> = BTreeMap::new();
    for (node, &cell) in cells.iter().enumerate() {
        groups.entry(dependent.root(node)).or_default().entry(islands.root(node)).or_default().push(cell);
    }
    groups.values().flat_map(|group| split_group(group, &gaps)).collect()
}

/// `group` has the cells of each island.
fn split_group(group: &BTreeMap<CellInTime, Vec<Point>>, gaps: &BTreeSet<Gap>) -> Vec<Patch> {
    let islands = Vec::from_iter(group.keys().copied());
    let cells_of = |is_wanted: &dyn Fn(usize) -> bool| {
        let wanted = group.values().enumerate().filter(|&(index, _)| is_wanted(index));
        Patch::of_cells(&Vec::from_iter(wanted.flat_map(|(_, cells)| cells).copied()))
    };
    if islands.len() == 1 {
        return vec![cells_of(&|_| true)];
    }
    let own_gaps = Vec::from_iter(gaps.iter().filter(|gap| group.contains_key(&gap.islands[0])));
    if islands.len() > MAX_ISLANDS {
        if own_gaps.iter().all(|gap| gap.allows_each_alone()) {
            return group.values().map(|cells| Patch::of_cells(cells)).collect();
        }
        return vec![cells_of(&|_| true)];
    }
    let all: Subset = (1 << islands.len()) - 1;
    let viable = Vec::from_iter((1..all).filter(|&subset| own_gaps.iter().all(|gap| gap.allows(&islands, subset))));
    let parts = (2..=MAX_PARTS).find_map(|count| cover(all, &viable, count)).unwrap_or(vec![all]);
    parts.into_iter().map(|part| cells_of(&|index| part >> index & 1 == 1)).collect()
}

/// Finds `count` of the `viable` subsets, which are sorted, that make up `set` between them.
fn cover(set: Subset, viable: &[Subset], count: usize) -> Option<Vec<Subset>> {
    if count == 1 {
        return viable.binary_search(&set).is_ok().then(|| vec![set]);
    }
    let first_island = set & set.wrapping_neg();
    viable.iter().filter(|&&part| part & !set == 0 && part & first_island != 0).find_map(|&part| {
        let mut parts = cover(set ^ part, viable, count - 1)?;
        parts.push(part);
        Some(parts)
    })
}

/// A dead cell whose live neighbours may belong to several islands.
struct Crossing {
    generation: u64,
    /// Each has its offset from the dead cell.
    neighbours: Vec<(Point, CellInTime)>,
}

impl Crossing {
    /// Returns `None` if no choice of the islands would give birth here.
    fn as_gap(&self, islands: &mut DisjointSets, stepper: &Stepper) -> Option<Gap> {
        let neighbours = Vec::from_iter(self.neighbours.iter().map(|&(offset, node)| (offset, islands.root(node))));
        let islands = Vec::from_iter(BTreeSet::from_iter(neighbours.iter().map(|&(_, island)| island)));
        if islands.len() > MAX_ISLANDS {
            return Some(Gap { islands, fertile: Vec::new() });
        }
        let gives_birth = |subset: &Subset| {
            let is_there =
                |island: &CellInTime| islands.binary_search(island).is_ok_and(|index| subset >> index & 1 == 1);
            let live = neighbours.iter().filter(|(_, island)| is_there(island)).map(|&(offset, _)| offset);
            stepper.lives(&Vec::from_iter(live), self.generation)
        };
        let fertile = Vec::from_iter((1..(1 << islands.len()) - 1).filter(gives_birth));
        (!fertile.is_empty()).then_some(Gap { islands, fertile })
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Gap {
    islands: Vec<CellInTime>,
    /// These subsets of the islands would give birth in the gap.
    fertile: Vec<Subset>,
}

impl Gap {
    fn allows_each_alone(&self) -> bool {
        self.islands.len() <= MAX_ISLANDS && !self.fertile.iter().any(|subset| subset.is_power_of_two())
    }

    /// Tells whether the gap stays dead with only this subset of `islands`, which are sorted.
    fn allows(&self, islands: &[CellInTime], subset: Subset) -> bool {
        let is_there = |island: &CellInTime| islands.binary_search(island).is_ok_and(|index| subset >> index & 1 == 1);
        let own_subset = self.islands.iter().rfold(0, |own, island| own << 1 | Subset::from(is_there(island)));
        !self.fertile.contains(&own_subset)
    }
}

/// Numbers the cells, phase after phase and in reading order, and joins those that touch.
fn trace_islands(phases: &[Patch], first_generation: u64, stepper: &Stepper) -> (DisjointSets, Vec<Crossing>) {
    let mut islands = DisjointSets::default();
    let mut crossings = Vec::new();
    let mut nodes = NodeMap::number(&phases[0], &mut islands, stepper);
    let mut neighbours = Vec::new();
    for (age, next_phase) in (0..).zip(&phases[1..]) {
        let next_nodes = NodeMap::number(next_phase, &mut islands, stepper);
        for cell in nodes.area.grown(-stepper.reach).points() {
            nodes.list_around(cell, stepper.reach, &mut neighbours);
            let own_nodes = [nodes.at(cell), next_nodes.at(cell)];
            for own in own_nodes.into_iter().flatten() {
                for &(_, neighbour) in &neighbours {
                    islands.join(own, neighbour);
                }
            }
            let stays_dead = own_nodes == [None, None];
            if stays_dead && neighbours.windows(2).any(|pair| !islands.are_joined(pair[0].1, pair[1].1)) {
                crossings.push(Crossing { generation: first_generation + age, neighbours: neighbours.clone() });
            }
        }
        nodes = next_nodes;
    }
    (islands, crossings)
}

/// Finds the node of each live cell of a phase.
struct NodeMap {
    /// This has room for the neighbours of the live cells' neighbours.
    area: Rect,
    nodes: Vec<Option<CellInTime>>,
}

impl NodeMap {
    fn number(phase: &Patch, islands: &mut DisjointSets, stepper: &Stepper) -> Self {
        let area = phase.bitmap().bounds().expect("a phase has cells").grown(stepper.linking_distance());
        let mut map = Self { area, nodes: vec![None; area.area() as usize] };
        for cell in phase.cells() {
            let index = map.index_of(cell);
            map.nodes[index] = Some(islands.add());
        }
        map
    }

    fn index_of(&self, cell: Point) -> usize {
        ((cell.y - self.area.top) * self.area.width() + cell.x - self.area.left) as usize
    }

    fn at(&self, cell: Point) -> Option<CellInTime> {
        if self.area.contains(cell) { self.nodes[self.index_of(cell)] } else { None }
    }

    fn list_around(&self, cell: Point, reach: i64, found: &mut Vec<(Point, CellInTime)>) {
        found.clear();
        for dy in -reach..=reach {
            let row = &self.nodes[self.index_of(Point::new(cell.x - reach, cell.y + dy))..];
            for (dx, node) in (-reach..=reach).zip(row) {
                if let Some(node) = *node {
                    found.push((Point::new(dx, dy), node));
                }
            }
        }
    }
}

/// Each node points to another in its set, and the set's root points to itself.
#[derive(Clone, Default)]
struct DisjointSets(Vec<CellInTime>);

impl DisjointSets {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn add(&mut self) -> CellInTime {
        self.0.push(self.len());
        self.len() - 1
    }

    fn root(&mut self, mut node: CellInTime) -> CellInTime {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    fn are_joined(&mut self, a: CellInTime, b: CellInTime) -> bool {
        self.root(a) == self.root(b)
    }

    fn join(&mut self, a: CellInTime, b: CellInTime) {
        let a = self.root(a);
        let b = self.root(b);
        self.0[a.max(b)] = a.min(b);
    }
}
