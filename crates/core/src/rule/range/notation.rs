//! The three notations: `R5,C0,M1,S34..58,B34..45,NM`, Evans's `5,34,45,34,58`, and `R2,C2,S6-9,11,B7-8,NN`.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Counts, RangeRule, Shape};
use crate::rule::{Parsed, Rule};

const MAX_REACH: i64 = 500;

/// Tells whether `text` is meant as one of these notations, even if it is a faulty one.
pub(in crate::rule) fn is_notation(text: &str) -> bool {
    let Some((first_field, _)) = text.split_once(',') else { return from_catagolues(text).is_some() };
    let range = first_field.trim().trim_start_matches(['R', 'r']);
    !range.is_empty() && range.bytes().all(|digit| digit.is_ascii_digit())
}

pub(in crate::rule) fn parse(text: &str) -> Parsed<RangeRule> {
    let mut text = from_catagolues(text).unwrap_or_else(|| text.replace(char::is_whitespace, "").to_ascii_uppercase());
    if !text.starts_with('R') {
        text = from_evans(&text)?;
    }
    let (text, shape) = text.split_once(",N").unwrap_or((&text, "M"));
    let (text, births) = text.split_once(",B").ok_or("B and the counts for birth are missing")?;
    let (text, survivals) = text.split_once(",S").ok_or("S and the counts for survival must come before B")?;
    let (text, centre) = text.split_once(",M").map_or((text, None), |(text, centre)| (text, Some(centre)));
    let (range, states) = text.split_once(",C").ok_or("C and the number of states must follow the range")?;

    let range = number_within(&range[1..], 1..=MAX_REACH, "the range")?;
    let states = number_within(states, 0..=Rule::MAX_STATES.into(), "the number of states")?.max(2) as u16;
    let mut rule = RangeRule {
        range,
        shape: Shape::parse(shape, range, states)?,
        states,
        counts_centre: number_within(centre.unwrap_or("0"), 0..=1, "M")? == 1,
        births: Counts::default(),
        survivals: Counts::default(),
        has_lists: centre.is_none(),
        total_weight: 0,
    };
    if rule.reach() > MAX_REACH {
        return Err(format!("among triangles the range is at most {}", MAX_REACH / 2));
    }
    let (total_weight, most) = add_up_weights(&rule);
    rule.total_weight = total_weight;
    rule.births = parse_counts(births, most, rule.has_lists)?;
    rule.survivals = parse_counts(survivals, most, rule.has_lists)?;
    if states > 2 && rule.lives(false, 0) {
        return Err("a rule with more than two states cannot have B0 (birth with no neighbours)".into());
    }
    Ok(rule)
}

fn from_evans(text: &str) -> Parsed<String> {
    let [range, first_birth, last_birth, first_survival, last_survival] = Vec::from_iter(text.split(','))[..] else {
        return Err("Evans's notation has five numbers: the range, and the limits for birth and for survival".into());
    };
    Ok(format!("R{range},C0,M1,S{first_survival}..{last_survival},B{first_birth}..{last_birth},NM"))
}

/// Respells Catagolue's name for a rule, such as `r2b4t4s10t19`. A prefix such as `g4` gives the number of states.
fn from_catagolues(text: &str) -> Option<String> {
    let text = text.trim().to_ascii_lowercase();
    let text = if text.starts_with('g') { text } else { format!("g0{text}") };
    let is_letter = |symbol: char| !symbol.is_ascii_digit();
    let numbers = Vec::from_iter(text.split(is_letter).filter(|number| !number.is_empty()));
    let [states, range, first_birth, last_birth, first_survival, last_survival] = numbers[..] else { return None };
    (String::from_iter(text.matches(is_letter)) == "grbtst")
        .then(|| format!("R{range},C{states},M1,S{first_survival}..{last_survival},B{first_birth}..{last_birth},NM"))
}

/// Returns the total of all weights, and the highest count that the rule may name.
fn add_up_weights(rule: &RangeRule) -> (i64, i64) {
    let offsets = -rule.reach()..=rule.reach();
    let mut total = 0;
    let mut positive = 0;
    for dy in offsets.clone() {
        for dx in offsets.clone() {
            let weight = rule.weight(dx, dy, false);
            total += weight;
            positive += weight.max(0);
        }
    }
    let heaviest_state = rule.shape.state_weights().and_then(|weights| weights.iter().copied().max()).unwrap_or(1);
    let has_weights = matches!(rule.shape, Shape::Gaussian | Shape::Weighted { .. });
    let centre = if has_weights { 0 } else { rule.weight(0, 0, false) };
    (total, positive * i64::from(heaviest_state) - centre + i64::from(rule.counts_centre))
}

fn parse_counts(text: &str, most: i64, is_list: bool) -> Parsed<Counts> {
    let interval = |first: &str, last: &str| {
        let first = number_within(first, 0..=most, "a count")?;
        Ok(first..=number_within(last, first..=most, "the end of an interval")?)
    };
    if !is_list {
        let (first, last) = text.split_once("..").ok_or("with M, S and B each need two limits, as in S34..58")?;
        return Ok(Counts::from_iter([interval(first, last)?]));
    }
    let items = text.split(',').filter(|item| !item.is_empty());
    items.map(|item| item.split_once('-').unwrap_or((item, item))).map(|(first, last)| interval(first, last)).collect()
}

fn number_within(text: &str, limits: RangeInclusive<i64>, what: &str) -> Parsed<i64> {
    let number = text.parse().ok().filter(|number| limits.contains(number));
    number.ok_or_else(|| format!("{what} must be a number from {} to {}", limits.start(), limits.end()))
}

/// It is written as Golly writes it, in the notation that it was given in. Evans's becomes the one with limits.
impl fmt::Display for RangeRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "R{},C{}", self.range, if self.states == 2 { 0 } else { self.states })?;
        if self.has_lists {
            write!(out, ",S{},B{}", self.survivals.as_list(), self.births.as_list())?;
            return if self.is_square() { Ok(()) } else { write!(out, ",N{}", self.shape.spelling()) };
        }
        write!(out, ",M{}", u8::from(self.counts_centre))?;
        for (letter, counts) in [('S', &self.survivals), ('B', &self.births)] {
            let limits = &counts.intervals()[0];
            write!(out, ",{letter}{}..{}", limits.start(), limits.end())?;
        }
        write!(out, ",N{}", self.shape.spelling())
    }
}
