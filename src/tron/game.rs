//! A match: rounds one after another, by the clock.

use std::sync::Arc;

use super::{Direction, Happening, Lineup, Pilot, Rider, Round};
use crate::grid::Picture;

const COUNTDOWN_SECONDS: f64 = 2.1;
/// Once no player is left, the bots finish this many times faster.
const HURRY: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// From 3 to 1.
    Countdown(u32),
    Riding,
    Paused,
    Over,
}

#[derive(Clone, Debug)]
pub(crate) struct Game {
    pub lineup: Lineup,
    pub round: Round,
    /// Of this round, from 1.
    pub number: u32,
    /// By rider.
    pub wins: Vec<u32>,
    /// What [`Round::picture`] last gave.
    pub picture: Option<Arc<Picture>>,
    pattern: Option<Arc<Picture>>,
    seed: u64,
    /// Seconds since the last move. Before the first, minus those that are left.
    clock: f64,
    is_paused: bool,
}

impl Game {
    pub fn new(lineup: Lineup, pattern: Option<Arc<Picture>>, seed: u64) -> Self {
        let round = Round::new(lineup.arena, &lineup.pilots(), pattern.as_deref(), seed);
        let (wins, picture) = (vec![0; round.riders.len()], round.picture());
        Self { lineup, round, number: 1, wins, picture, pattern, seed, clock: -COUNTDOWN_SECONDS, is_paused: false }
    }

    /// Another match on the same pattern.
    pub fn with_lineup(&self, lineup: Lineup) -> Self {
        Self::new(lineup, self.pattern.clone(), self.seed.wrapping_add(1))
    }

    /// Begins the next round. One that was not finished does not count.
    pub fn restart(&mut self) {
        let number = self.number + u32::from(self.round.is_over());
        *self = Self { number, wins: std::mem::take(&mut self.wins), ..self.with_lineup(self.lineup) };
    }

    pub fn phase(&self) -> Phase {
        match () {
            () if self.round.is_over() => Phase::Over,
            () if self.is_paused => Phase::Paused,
            () if self.clock < 0.0 => Phase::Countdown((-3.0 * self.clock / COUNTDOWN_SECONDS).ceil() as u32),
            () => Phase::Riding,
        }
    }

    pub fn is_moving(&self) -> bool {
        !matches!(self.phase(), Phase::Paused | Phase::Over)
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// How far the riders are from their last squares into their present ones, from 0 to 1.
    pub fn progress(&self) -> f64 {
        if self.round.moves == 0 || self.round.is_over() { 1.0 } else { self.clock * self.round.moves_per_second() }
    }

    /// They are the first riders.
    pub fn players(&self) -> usize {
        self.round.riders.iter().filter(|rider| rider.pilot == Pilot::Player).count()
    }

    /// Whether any is still riding.
    pub fn has_player(&self) -> bool {
        self.round.riders[..self.players()].iter().any(Rider::is_alive)
    }

    /// A player who is alone can use either set of keys.
    pub fn steer(&mut self, player: usize, direction: Direction) {
        let index = player.min(self.players() - 1);
        if self.is_moving() {
            self.round.riders[index].steer(direction);
        }
    }

    /// The highest among the players.
    pub fn players_score(&self) -> u32 {
        (0..self.players()).map(|index| self.round.score(index)).max().unwrap_or(0)
    }

    pub fn pass(&mut self, mut seconds: f64) -> Vec<Happening> {
        let (mut happenings, moves) = (Vec::new(), self.round.moves);
        while self.is_moving() {
            let (rate, each) = (if self.has_player() { 1.0 } else { HURRY }, 1.0 / self.round.moves_per_second());
            let until_move = (each - self.clock) / rate;
            if seconds < until_move {
                self.clock += seconds * rate;
                break;
            }
            (seconds, self.clock) = (seconds - until_move, 0.0);
            happenings.extend(self.round.advance());
            if let Some(winner) = self.round.winner().filter(|_| self.round.is_over()) {
                self.wins[winner] += 1;
            }
        }
        if self.round.moves != moves {
            self.picture = self.round.picture();
        }
        happenings
    }
}
