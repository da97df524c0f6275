use std::time::{Duration, Instant};

use super::pacing::Pacer;
use super::*;
use crate::engine::{Backend, Ink};
use crate::error::Error;
use crate::grid::{Brush, Point};
use crate::pattern::Preset;
use crate::source::Content;
use crate::testing::*;

fn soup(side: u64) -> Source {
    Source { size: Some([side, side]), ..Source::new(Content::Soup { density: 0.5, seed: 1 }) }
}

#[test]
fn speed_goes_by_the_clock_at_any_frame_rate() {
    for (rate, frame) in [(1, 7), (30, 7), (30, 200), (1000, 16), (100_000, 50)] {
        let start = Instant::now();
        let mut pacer = Pacer::new(Speed::PerSecond(rate), start);
        let taken: u64 =
            (1..=14_000 / frame).map(|index| pacer.take(start + Duration::from_millis(index * frame), 12)).sum();
        assert!(taken.abs_diff(14 * u64::from(rate)) < 12.min(rate.into()), "{taken} at {rate} a second");
    }
}

#[test]
fn reset_restores_the_start_with_the_edits_made_there() {
    let (watch, brush) = (&mut |_| Ok(()), Brush::new(5));
    let mut session = Session::load(soup(100), &Backend::cpu(), watch).unwrap();
    let whole = all_cells(&mut session.universe);
    session.reshape(torus(60, 200), watch).unwrap();
    assert_eq!(all_cells(&mut session.universe), whole.cropped(torus(60, 200).extent()));
    session.edit(Edit::Stroke { brush, from: Point::new(-90, 0), to: Point::new(0, 70), ink: Ink::Live }).unwrap();
    let start = all_cells(&mut session.universe);
    session.universe.advance(30).unwrap();
    session.edit(Edit::Toggle { brush, at: Point::default() }).unwrap();
    session.reset(watch).unwrap();
    assert_eq!((all_cells(&mut session.universe), session.universe.generation()), (start, 0));
}

#[test]
fn reset_keeps_what_was_drawn_in_a_grid_enlarged_later() {
    let (watch, at) = (&mut |_| Ok(()), Point::new(400, 400));
    let mut session = Session::load(soup(100), &Backend::cpu(), watch).unwrap();
    session.universe.advance(1).unwrap();
    session.reshape(torus(1000, 1000), watch).unwrap();
    session.reset(watch).unwrap();
    session.edit(Edit::Toggle { brush: Brush::new(1), at }).unwrap();
    session.reset(watch).unwrap();
    assert!(all_cells(&mut session.universe).contains(at));
}

#[test]
fn closing_finishes_a_save() {
    let folder = tempfile::tempdir().unwrap();
    let (path, (sender, replies)) = (folder.path().join("kept.rle"), mpsc::channel());
    let engines = Engines { gpu: Err(Error::Cancelled), threads: None, max_memory: None };
    let simulation = Simulation::start(engines, EngineKind::Cpu, move |reply| _ = sender.send(reply)).unwrap();
    simulation.send(Command::Load { source: soup(1500), fit: true });
    replies.iter().find(|reply| *reply == Reply::Fit);
    simulation.send(Command::Save(path.clone()));
    drop(simulation);
    assert_eq!(crate::Pattern::open(path).unwrap().topology(), torus(1500, 1500));
}

#[test]
fn cancelled_work_leaves_cells_and_files_as_they_were() {
    let (folder, cancel) =
        (tempfile::tempdir().unwrap(), &mut |share| if share > 0.0 { Err(Error::Cancelled) } else { Ok(()) });
    assert_eq!(Session::load(soup(8192), &Backend::cpu(), cancel).err(), Some(Error::Cancelled));
    let mut session = Session::load(soup(1500), &Backend::cpu(), &mut |_| Ok(())).unwrap();
    let (path, digest) = (folder.path().join("old.rle"), session.universe.digest());
    std::fs::write(&path, "old").unwrap();
    assert_eq!(session.save(&path, cancel), Err(Error::Cancelled));
    assert_eq!(session.reshape(torus(9, 9), cancel), Err(Error::Cancelled));
    assert_eq!((std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (b"old".into(), 1));
    assert_eq!(session.universe.digest(), digest);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_thread_switches_engines_jumps_and_can_be_stopped() {
    let (sender, replies) = mpsc::channel();
    let engines = Engines { gpu: Ok(Backend::on_gpu(gpu(), None)), threads: None, max_memory: None };
    let simulation = Simulation::start(engines, EngineKind::Gpu, move |reply| _ = sender.send(reply)).unwrap();
    let until = |wanted: &dyn Fn(&Reply) -> bool| {
        std::iter::repeat_with(|| replies.recv_timeout(Duration::from_secs(60)).unwrap()).find(wanted)
    };
    let population_at = |generation: u64| match until(
        &|reply| matches!(reply, Reply::Status(status) if status.generation == generation),
    ) {
        Some(Reply::Status(status)) => status.census.population,
        _ => unreachable!(),
    };
    simulation
        .send(Command::Load { source: Source::new(Content::Preset(Preset::find("r-pentomino").unwrap())), fit: true });
    simulation.send(Command::Step(500));
    let midway = population_at(500);
    simulation.send(Command::SwitchEngine(EngineKind::Cpu));
    assert_eq!(population_at(500), midway);
    simulation.send(Command::GoTo(1103));
    assert_eq!(population_at(1103), 116);
    simulation.send(Command::GoTo(500));
    assert_eq!(population_at(500), midway);

    // Neither of these would end by itself.
    simulation.send(Command::SwitchEngine(EngineKind::Gpu));
    simulation.send(Command::Load { source: soup(16384), fit: true });
    for stop in [&(|| simulation.cancel()) as &dyn Fn(), &|| simulation.send(Command::Run(None))] {
        simulation.send(Command::GoTo(u64::MAX / 2));
        until(&|reply| matches!(reply, Reply::Task(Some(Task { label: "Stepping", share })) if *share > 0.0));
        stop();
        until(&|reply| *reply == Reply::Task(None));
    }
}
