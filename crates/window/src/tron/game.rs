//! A match: rounds one after another, by the clock.

use std::sync::Arc;

use lifescope_core::grid::Picture;

use super::Lineup;
use super::rider::{Direction, Pilot, Rider};
use super::round::{Round, RoundEvent};

const COUNTDOWN_FROM: f64 = 3.0;
const COUNTDOWN_SECONDS: f64 = 2.1;
/// Once no player is left, the bots finish this many times faster.
const BOTS_ONLY_SPEEDUP: f64 = 8.0;
/// The burst of a crash lasts this long, even if it has ended the round.
const BURST_SECONDS: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The count runs from 3 down to 1.
    Countdown(u32),
    Riding,
    Paused,
    Over,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub lineup: Lineup,
    pub round: Round,
    /// This is the number of the current round, counted from 1.
    pub number: u32,
    /// Each rider has won this many rounds.
    pub wins: Vec<u32>,
    /// The result of [`Round::picture`] is kept here, so that it is made only once a move.
    pub picture: Option<Arc<Picture>>,
    pattern: Option<Arc<Picture>>,
    seed: u64,
    /// The clock counts seconds since the last move. It is negative during the countdown.
    clock: f64,
    is_paused: bool,
    /// Each rider has been crashed for this many seconds.
    since_crash: Vec<f64>,
}

impl Game {
    pub fn new(lineup: Lineup, pattern: Option<Arc<Picture>>, seed: u64) -> Self {
        let round = Round::new(lineup.arena, &lineup.pilots(), pattern.as_deref(), seed);
        let wins = vec![0; round.riders.len()];
        let picture = round.picture();
        let since_crash = vec![0.0; round.riders.len()];
        Self {
            lineup,
            round,
            number: 1,
            wins,
            picture,
            pattern,
            seed,
            clock: -COUNTDOWN_SECONDS,
            is_paused: false,
            since_crash,
        }
    }

    /// Begins another match on the same pattern.
    pub(crate) fn with_lineup(&self, lineup: Lineup) -> Self {
        Self::new(lineup, self.pattern.clone(), self.seed.wrapping_add(1))
    }

    /// Begins the next round. One that was not finished does not count.
    pub fn restart(&mut self) {
        let number = self.number + u32::from(self.round.is_over());
        let wins = std::mem::take(&mut self.wins);
        *self = Self { number, wins, ..self.with_lineup(self.lineup) };
    }

    pub fn phase(&self) -> Phase {
        if self.round.is_over() {
            Phase::Over
        } else if self.is_paused {
            Phase::Paused
        } else if self.clock < 0.0 {
            let count = -COUNTDOWN_FROM * self.clock / COUNTDOWN_SECONDS;
            Phase::Countdown(count.ceil() as u32)
        } else {
            Phase::Riding
        }
    }

    pub fn is_moving(&self) -> bool {
        !matches!(self.phase(), Phase::Paused | Phase::Over)
    }

    /// Returns how far the burst of a rider's crash has got, from 0 to 1, unless it is still riding.
    pub fn burst(&self, index: usize) -> Option<f64> {
        self.round.riders[index].crashed.map(|_| (self.since_crash[index] / BURST_SECONDS).min(1.0))
    }

    pub fn has_a_burst(&self) -> bool {
        (0..self.round.riders.len()).any(|index| self.burst(index).is_some_and(|share| share < 1.0))
    }

    /// Returns how much is left of the countdown's present number, from 1 down to 0.
    pub fn left_of_count(&self) -> f64 {
        (-COUNTDOWN_FROM * self.clock / COUNTDOWN_SECONDS).rem_euclid(1.0)
    }

    pub(crate) fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// How far the riders are from their last squares into their present ones, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.round.moves == 0 || self.round.is_over() { 1.0 } else { self.clock * self.round.moves_per_second() }
    }

    /// Counts the players, who come first among the riders.
    pub fn players(&self) -> usize {
        self.round.riders.iter().filter(|rider| rider.pilot == Pilot::Player).count()
    }

    /// Tells whether any player is still riding.
    pub(crate) fn has_player(&self) -> bool {
        self.round.riders[..self.players()].iter().any(Rider::is_alive)
    }

    /// A player who is alone can use either set of keys.
    pub(crate) fn steer(&mut self, player: usize, direction: Direction) {
        let index = player.min(self.players() - 1);
        if self.is_moving() {
            self.round.riders[index].steer(direction);
        }
    }

    /// Returns the highest score among the players.
    pub fn players_score(&self) -> u32 {
        (0..self.players()).map(|index| self.round.score(index)).max().unwrap_or(0)
    }

    /// Lets time pass, and makes every move that falls due in it.
    pub fn pass(&mut self, mut seconds: f64) -> Vec<RoundEvent> {
        let mut events = Vec::new();
        let moves_before = self.round.moves;
        for (rider, since_crash) in self.round.riders.iter().zip(&mut self.since_crash) {
            if !rider.is_alive() {
                *since_crash += seconds;
            }
        }
        while self.is_moving() {
            let rate = if self.has_player() { 1.0 } else { BOTS_ONLY_SPEEDUP };
            let seconds_per_move = 1.0 / self.round.moves_per_second();
            let until_move = (seconds_per_move - self.clock) / rate;
            if seconds < until_move {
                self.clock += seconds * rate;
                break;
            }
            seconds -= until_move;
            self.clock = 0.0;
            events.extend(self.round.advance());
            if self.round.is_over()
                && let Some(winner) = self.round.winner()
            {
                self.wins[winner] += 1;
            }
        }
        if self.round.moves != moves_before {
            self.picture = self.round.picture();
        }
        events
    }
}
