use lifescope_core::grid::{Picture, Topology};
use lifescope_engine::{Backend, Layer};
use lifescope_testing::*;

use super::Direction::{Down, Left, Right, Up};
use super::bot::Terrain;
use super::round::Round;
use super::*;

fn alone(arena: Arena, pattern: Option<&Picture>) -> Round {
    Round::new(arena, &[Pilot::Player], pattern, 1)
}

fn played_out(mut round: Round) -> Round {
    while !round.is_over() {
        round.advance();
    }
    round
}

fn picture_of(rle: &str) -> Picture {
    let cells = cells_at(rle, 0, 0);
    universe_of(&Backend::cpu(), Topology::OPEN, &cells)
        .picture(page_frame(cells.bounds().unwrap()), Layer::Cells)
        .unwrap()
}

#[test]
fn going_back_does_nothing_and_two_quick_turns_are_both_kept() {
    let mut round = alone(Arena::Classic, None);
    let start = round.riders[0].head;
    [Left, Right, Up, Down, Left].into_iter().for_each(|direction| round.riders[0].steer(direction));
    (0..3).for_each(|_| _ = round.advance());
    assert_eq!(round.riders[0].head, Point::new(start.x - 2, start.y - 1));
}

#[test]
fn walls_and_trails_are_fatal() {
    assert_eq!(played_out(alone(Arena::Classic, None)).riders[0].head.x, BOARD.right - 1);
    let mut round = alone(Arena::Classic, None);
    let events = [Right, Up, Left, Down].map(|direction| {
        round.riders[0].steer(direction);
        round.advance()
    });
    assert_eq!((events.concat(), round.is_over(), round.score(0)), (vec![RoundEvent::Crash], true, 3));
}

#[test]
fn a_head_on_crash_is_a_draw_whether_the_gap_is_odd_or_even() {
    for right in [20, 21] {
        let mut round = Round::new(Arena::Classic, &[Pilot::Player; 2], None, 1);
        round.riders =
            [(10, Right), (right, Left)].map(|(x, way)| Rider::new(Pilot::Player, Point::new(x, 3), way)).into();
        let round = played_out(round);
        let crashes = [0, 1].map(|index| round.riders[index].crashed);
        assert_eq!((crashes, round.winner()), ([Some(right as u32 - 15); 2], None));
    }
}

#[test]
fn a_hard_bot_beats_an_easy_one_in_at_least_90_of_100_rounds() {
    let wins = (0..100).filter(|&seed| {
        let (mut pilots, side) = ([Pilot::Bot(Skill::Easy); 2], seed as usize % 2);
        pilots[side] = Pilot::Bot(Skill::Hard);
        played_out(Round::new(Arena::Classic, &pilots, None, seed)).winner() == Some(side)
    });
    let wins = wins.count();
    assert!(wins >= 90, "{wins}");
}

#[test]
fn a_round_follows_from_its_seed_and_inputs_at_any_frame_rate() {
    for arena in [Arena::Classic, Arena::Devour, Arena::Living] {
        let play = |seed: u64, frames_per_input: u32| {
            let mut game = Game::new(Lineup { arena, players: 2, bots: 5, skill: Skill::Easy }, None, seed);
            for (player, direction) in [(0, Up), (1, Down), (0, Right), (1, Left)].into_iter().cycle().take(40) {
                (0..frames_per_input).for_each(|_| _ = game.pass(0.4137 / f64::from(frames_per_input)));
                game.steer(player, direction);
            }
            game.round
        };
        assert!(play(1, 1).moves > 50 && [3, 60].iter().all(|&frames| play(1, frames) == play(1, 1)), "{arena:?}");
        assert!(play(2, 1).riders != play(1, 1).riders, "{arena:?}");
    }
}

#[test]
fn a_match_counts_down_pauses_and_keeps_its_tally() {
    let mut game = Game::new(Lineup { skill: Skill::Hard, ..Lineup::default() }, None, 1);
    let phases = [0.0, 0.8, 0.7, 0.7].map(|seconds| (game.pass(seconds), game.phase()).1);
    assert_eq!(phases, [Phase::Countdown(3), Phase::Countdown(2), Phase::Countdown(1), Phase::Riding]);
    game.set_paused(true);
    game.pass(100.0);
    assert_eq!((game.phase(), game.round.moves), (Phase::Paused, 1));
    game.restart();
    game.pass(100.0);
    assert_eq!((game.phase(), game.number, &game.wins[..]), (Phase::Over, 1, &[0, 1][..]));
    game.restart();
    assert_eq!((game.phase(), game.number, &game.wins[..]), (Phase::Countdown(3), 2, &[0, 1][..]));
}

#[test]
fn a_page_is_eaten_to_blackness_and_scored_by_its_share() {
    let round = played_out(alone(Arena::Devour, Some(&picture_of(&format!("{}!", "144o$".repeat(112))))));
    let (picture, squares) = (round.picture().unwrap(), round.riders[0].trail.len() - 1);
    assert_eq!(picture.densities.iter().filter(|&&density| density == 0).count(), 4 * (squares + 1));
    assert_eq!((squares, round.score(0)), (59, 59 * 10_000 / (72 * 56)));
}

#[test]
fn settled_cells_are_eaten_whole_and_a_trail_thaws_into_turmoil() {
    // A beehive in the rider's way, and blocks in the corners that make the picture the board's size.
    let mut round = alone(Arena::Living, Some(&picture_of("2o$2o26$31b2o$30bo2bo$31b2o25$70b2o$70b2o!")));
    let before = (0..16).map(|_| (round.advance(), round.score(0)).1).last().unwrap();
    assert_eq!((round.advance(), round.score(0) - before), (vec![RoundEvent::Bite], 6));
    (0..23).for_each(|_| _ = round.advance());
    assert!(BOARD.points().any(|square| round.threat_at(square) == Some(Threat::Now)));
}

#[test]
fn no_square_turns_deadly_without_a_generation_of_warning() {
    let mut round = Round::new(Arena::Living, &[Pilot::Bot(Skill::Easy); 4], None, 3);
    let (mut warned, mut eruptions) = (Squares::from_fn(|_| 0), 0);
    while !round.is_over() {
        let was_deadly = Squares::from_fn(|square| round.is_deadly(square));
        warned = Squares::from_fn(
            |square| if round.threat_at(square).is_some() { warned.get(square).unwrap() + 1 } else { 0 },
        );
        round.advance();
        for square in BOARD
            .points()
            .filter(|&square| round.threat_at(square) == Some(Threat::Now) && was_deadly.get(square) == Some(false))
        {
            assert!(warned.get(square) >= Some(5), "{square:?} in move {}", round.moves);
            eruptions += 1;
        }
    }
    assert!(eruptions > 1000);
}
