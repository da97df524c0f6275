//! Rules in their three families, and what each is compiled to. They know no grid.

mod arrangement;
mod circuit;
mod compiler;
mod named;
mod notation;
mod program;
mod range;
mod rule_range;
mod square;
mod table;

mod truth_table;
mod variations;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use arrangement::Arrangement;
pub use circuit::{AND, AND_NOT, Basis, Circuit, Effort, LineSums, Logic, OR, OR3, Sum, XOR, conway};
pub use compiler::{BestProgram, compile};
pub use named::{NAMED_RULES, NamedRule};
pub use program::{CircuitRule, Inputs, Program, Walls};
pub use range::{Counts, Direction, RangeRule, Sums, Tap};
pub use rule_range::SquaresSeen;
pub use square::{Neighbourhood, Neighbours, SquareRule};
use table::investigator;
pub use table::{Bookkeeping, DecisionTree, Lookup, LookupMethod, RuleFile, TableLines, TableRule, TransitionMasks};
pub use truth_table::Square;
pub use variations::Variation;

use crate::error::{Error, Result, invalid};

/// What becomes of a cell, given the cells around it.
///
/// Parsed from any of Golly's spellings of a Life-like (`B3/S23`, `B2/S34H`), isotropic (`B2-a/S12`, `B2o/S2m34H`), `MAP`, Wolfram
/// (`W30`), Generations (`345/2/4`), Larger than Life (`R5,C0,M1,S34..58,B34..45,NM`), History, Super or Investigator rule, or from
/// a name such as `HighLife` or `WireWorld`. [`Rule::from_file_text`] reads a rule file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule(Family);

/// Each family has kernels of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Square(SquareRule),
    Range(Arc<RangeRule>),
    Table(Arc<TableRule>),
}

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self(Family::Square(SquareRule::LIFE));

    /// Reads the text of a `.rule` file, whose `@RULE` line gives the name.
    pub fn from_file_text(text: &str) -> Result<Self> {
        RuleFile::parse("the rule file", text, 1).compile()
    }

    /// How many states a cell can have. State 0 is empty. Unless the rule is a table, 1 is alive and any others are dying.
    pub fn states(&self) -> u16 {
        match &self.0 {
            Family::Square(rule) => rule.states(),
            Family::Range(rule) => rule.states(),
            Family::Table(rule) => rule.lookup.states(),
        }
    }
}

#[doc(hidden)]
impl Rule {
    pub(crate) const MAX_STATES: u16 = 256;

    pub fn family(&self) -> &Family {
        &self.0
    }

    pub fn as_square(&self) -> Option<&SquareRule> {
        if let Family::Square(rule) = &self.0 { Some(rule) } else { None }
    }

    pub fn as_range(&self) -> Option<&RangeRule> {
        if let Family::Range(rule) = &self.0 { Some(rule) } else { None }
    }

    pub fn as_table(&self) -> Option<&TableRule> {
        if let Family::Table(rule) = &self.0 { Some(rule) } else { None }
    }

    /// Returns the rule as circuits can run it, if they can.
    pub fn as_circuits(&self) -> Option<CircuitRule> {
        match &self.0 {
            Family::Square(rule) => Some(rule.into()),
            // Super passes colours on to newborn cells, which takes a table.
            Family::Table(table) => {
                let bookkeeping = table.bookkeeping.filter(|&kind| kind != Bookkeeping::Super)?;
                Some(CircuitRule { square: table.plain.clone()?, bookkeeping: Some(bookkeeping) })
            }
            Family::Range(_) => None,
        }
    }

    /// Returns the text of a rule file that defines the rule, unless it needs none.
    pub fn definition(&self) -> Option<&str> {
        self.as_table()?.definition.as_deref()
    }

    /// For a History or Super rule, returns the two-state rule that its live cells follow away from walls.
    pub fn plain(&self) -> Option<Self> {
        self.as_table()?.plain.clone().map(Self::from)
    }

    /// For such a rule, returns one that has the same live cells and walls, and no other states.
    pub fn without_trails(&self) -> Option<Self> {
        Bookkeeping::Walls.added_to(self.as_table()?.plain.as_ref()?).ok()
    }

    /// Tells whether a cell in this state is alive, and not empty, dying or a mere mark.
    pub fn is_alive(&self, state: u8) -> bool {
        match self.as_table() {
            Some(TableRule { plain: Some(_), .. }) => state % 2 == 1,
            Some(_) => state != 0,
            None => state == 1,
        }
    }

    /// Says what each state becomes when the rule changes to `other`, unless all stay as they are.
    pub fn states_under(&self, other: &Self) -> Option<[u8; 256]> {
        if self.plain().is_some() {
            return Bookkeeping::states_under(self.states(), other);
        }
        let new_state = |state: usize| if state < other.states().into() { state as u8 } else { 0 };
        (other.states() < self.states()).then(|| std::array::from_fn(new_state))
    }

    /// Returns how many bits a state takes.
    pub fn planes(&self) -> usize {
        planes_for(self.states())
    }

    /// Returns how many cells a change can spread in one generation.
    pub fn reach(&self) -> i64 {
        self.as_range().map_or(1, RangeRule::reach)
    }

    /// Returns the shortest side that a bounded grid may have.
    pub fn least_side(&self) -> u64 {
        self.as_range().map_or(1, |rule| 2 * rule.reach() as u64)
    }

    pub fn is_hexagonal(&self) -> bool {
        match &self.0 {
            Family::Square(rule) => rule.neighbourhood() == Neighbourhood::Hexagonal,
            Family::Range(rule) => rule.is_hexagonal(),
            Family::Table(rule) => rule.is_hexagonal,
        }
    }

    /// Returns whether the background flashes, which makes even and odd generations step differently.
    pub fn alternates(&self) -> bool {
        match &self.0 {
            Family::Square(rule) => rule.alternates(),
            Family::Range(rule) => rule.alternates(),
            Family::Table(_) => false,
        }
    }

    /// Finds this rule among those that have a name.
    pub fn named(&self) -> Option<&'static NamedRule> {
        NAMED_RULES.iter().find(|named| named.rule == *self)
    }

    /// Tells whether a rule file may define the rule called `text`. None takes the place of a notation.
    pub fn is_table_name(text: &str) -> bool {
        let has_a_known_ending = Bookkeeping::split(text).is_some() || investigator::split(text).is_some();
        notation::parse(text).is_err() && !range::is_notation(text) && !has_a_known_ending
    }

    /// Tells whether `text`, which is no rule, is more likely the name of a missing file than a faulty notation.
    pub fn looks_like_a_name(text: &str) -> bool {
        !text.contains(['/', ',', '|'])
    }
}

impl From<SquareRule> for Rule {
    fn from(rule: SquareRule) -> Self {
        Self(Family::Square(rule))
    }
}

impl From<TableRule> for Rule {
    fn from(rule: TableRule) -> Self {
        Self(Family::Table(Arc::new(rule)))
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(rule) = named::find(text.trim()) {
            return Ok(rule);
        }
        parse(text.trim()).map_err(|cause| {
            let excerpt = String::from_iter(text.trim().chars().take(100));
            invalid!("the rule '{}' cannot be run: {cause}", excerpt.escape_debug())
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Family::Square(rule) => rule.fmt(out),
            Family::Range(rule) => rule.fmt(out),
            Family::Table(rule) => out.write_str(&rule.name),
        }
    }
}

/// The error says why a text is no rule, as the end of a sentence.
type Parsed<T> = std::result::Result<T, String>;

/// Reads any rule but one of the named ones.
fn parse(text: &str) -> Parsed<Rule> {
    if let Some(rule) = table::find_built_in(text) {
        Ok(rule)
    } else if let Some((plain, bookkeeping)) = Bookkeeping::split(text) {
        bookkeeping.added_to(&plain)
    } else if let Some(kind) =
        Bookkeeping::ending_of(text).filter(|&(plain, _)| parse(plain).is_ok()).map(|(_, kind)| kind)
    {
        Err(format!(
            "it is a {kind:?} rule, and only a two-state rule of the 3x3 square can be one here, not HROT or Generations"
        ))
    } else if let Some(plain) = investigator::split(text) {
        investigator::added_to(&plain)
    } else if let Some(family) = notation::refused_family(text) {
        Err(format!("it is {family}"))
    } else if range::is_notation(text) {
        Ok(Rule(Family::Range(Arc::new(range::parse(text)?))))
    } else {
        Ok(notation::parse(text)?.into())
    }
}

fn planes_for(states: u16) -> usize {
    states.next_power_of_two().ilog2() as usize
}

/// Returns the next state of a cell that `lives` or does not. A cell that fails to survive passes through all `states`.
#[inline]
fn aged(state: u8, lives: bool, states: u16) -> u8 {
    match state {
        0 => lives.into(),
        1 if lives => 1,
        _ if u16::from(state) + 1 == states => 0,
        _ => state + 1,
    }
}
