//! The lists of kinds of object that a census and a search give, and the part of the update that works on them.

use std::cmp::Reverse;
use std::path::PathBuf;

use lifescope_core::grid::{CellData, Point, Topology};
use lifescope_core::rule::Rule;
use lifescope_core::sorting::sort_by_key;
use lifescope_simulator::census::{Class, is_rare, name_of, pattern_of, rarity_of};
use lifescope_simulator::source::{Source, SourceKind};

use super::update::{Applied, Update};
use super::{Effect, KindAction, KindFilter, KindList, SortKey, State};
use crate::simulation::rle_of;
use crate::storage::{FileRequest, KindTable};

/// How a list is shown. Unless it is reversed, the commonest, the rarest or the largest comes first, or A before Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ListView {
    pub key: SortKey,
    pub is_reversed: bool,
    pub filter: KindFilter,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KindRow {
    pub apgcode: String,
    pub name: Option<&'static str>,
    pub count: u64,
    pub is_rare: bool,
    /// A census has the corner of one such object.
    pub place: Option<Point>,
    /// A search has the first soups that make one.
    pub soups: Vec<u64>,
}

impl KindRow {
    pub fn title(&self) -> &str {
        self.name.unwrap_or(&self.apgcode)
    }
}

/// The rows of a list that its view lets through, in its order.
pub struct ShownKinds<'a> {
    pub rule: &'a Rule,
    /// There are this many objects of all kinds, whether they are shown or not.
    pub total: u64,
    pub rows: Vec<KindRow>,
}

impl KindFilter {
    fn lets_through(self, apgcode: &str) -> bool {
        match self {
            Self::All => true,
            Self::StillLifes => matches!(Class::of(apgcode), Some(Class::StillLife { .. })),
            Self::Oscillators => matches!(Class::of(apgcode), Some(Class::Oscillator { .. })),
            Self::Spaceships => matches!(Class::of(apgcode), Some(Class::Spaceship { .. })),
        }
    }
}

impl State {
    pub fn list_view(&self, list: KindList) -> ListView {
        self.list_views[list as usize]
    }

    /// Returns `None` if there has been no such census or search.
    pub fn shown_kinds(&self, list: KindList) -> Option<ShownKinds<'_>> {
        let rule = self.rule_of(list)?;
        let row = |apgcode: &str, count: u64, place: Option<Point>, soups: &[u64]| KindRow {
            apgcode: apgcode.into(),
            name: name_of(apgcode, rule),
            count,
            is_rare: false,
            place,
            soups: soups.into(),
        };
        let mut rows: Vec<KindRow> = match list {
            KindList::Census => {
                let kinds = self.document.census()?.0.kinds.iter();
                kinds.map(|kind| row(&kind.apgcode, kind.count, Some(kind.places[0].corner()), &[])).collect()
            }
            KindList::Search => {
                let kinds = self.experiments.haul.as_ref()?.objects().into_iter();
                kinds.map(|(apgcode, find)| row(apgcode, find.count, None, find.soups())).collect()
            }
        };
        let total = rows.iter().fold(0, |total: u64, row| total.saturating_add(row.count));
        let view = self.list_view(list);
        rows.retain(|row| view.filter.lets_through(&row.apgcode));
        for row in &mut rows {
            row.is_rare = is_rare(&row.apgcode, rule, row.count, total);
        }
        match view.key {
            SortKey::Count => sort_by_key(&mut rows, |row| Reverse(row.count)),
            SortKey::Rarity => sort_by_key(&mut rows, |row| (Reverse(rarity_of(&row.apgcode, rule)), row.count)),
            SortKey::Name => sort_by_key(&mut rows, |row| row.title().to_lowercase()),
            SortKey::Cells => sort_by_key(&mut rows, |row| Reverse(cells_in(&row.apgcode))),
        }
        if view.is_reversed {
            rows.reverse();
        }
        Some(ShownKinds { rule, total, rows })
    }

    fn rule_of(&self, list: KindList) -> Option<&Rule> {
        match list {
            KindList::Census => Some(&self.document.census()?.0.rule),
            KindList::Search => Some(&self.experiments.haul.as_ref()?.spec.rule),
        }
    }
}

impl Update<'_> {
    pub fn act_on_kinds(&mut self, list: KindList, action: KindAction) -> Applied {
        let Some(rule) = self.state.rule_of(list).cloned() else { return Ok(()) };
        let view = &mut self.state.list_views[list as usize];
        let pattern = |apgcode: &str| pattern_of(apgcode).ok_or_else(|| format!("The code {apgcode} holds no cells."));
        match action {
            KindAction::SortBy(key) => {
                *view = ListView { key, is_reversed: view.key == key && !view.is_reversed, ..*view }
            }
            KindAction::Filter(filter) => view.filter = filter,
            KindAction::CopyCode(apgcode) => self.copy_kind(apgcode, "apgcode"),
            KindAction::CopyRle(apgcode) => {
                let cells = CellData::from(pattern(&apgcode)?.cells().clone());
                self.copy_kind(rle_of(cells, &rule, Topology::OPEN, 0)?, "RLE");
            }
            KindAction::OpenAlone(apgcode) => {
                pattern(&apgcode)?;
                let name = name_of(&apgcode, &rule).unwrap_or(&apgcode).into();
                let source = Source::new(SourceKind::Bytes { name, bytes: apgcode.as_bytes().into() });
                self.open_source(source.with_rule(rule).with_topology(Topology::OPEN))?;
            }
        }
        Ok(())
    }

    /// Exports the rows as they are shown.
    pub fn export_kinds(&mut self, list: KindList, path: PathBuf) -> Applied {
        let ShownKinds { rule, rows, .. } = self.state.shown_kinds(list).ok_or("There is no list to export.")?;
        let table = KindTable { rule: rule.clone(), rows };
        self.request_file_work(FileRequest::ExportKinds(table, path));
        Ok(())
    }

    fn copy_kind(&mut self, text: String, form: &str) {
        self.effects.push(Effect::WriteClipboard(text));
        self.inform(format!("Copied the {form}."));
    }
}

/// Counts the cells in a code without reading its pattern, which would be too slow for each frame.
fn cells_in(apgcode: &str) -> u32 {
    let Some((_, columns)) = apgcode.split_once('_').filter(|_| apgcode.starts_with('x')) else { return 0 };
    // A digit below 32 is a column of cells, unless it follows a `y` and gives the length of a gap.
    let mut letters = columns.chars();
    let mut cells = 0;
    while let Some(letter) = letters.next() {
        match letter.to_digit(32) {
            Some(column) => cells += column.count_ones(),
            None if letter == 'y' => _ = letters.next(),
            None => {}
        }
    }
    cells
}
