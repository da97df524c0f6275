use std::sync::mpsc;

use lifescope_core::grid::{Rect, Topology};
use lifescope_core::presentation::{Presentation, Speed};
use lifescope_core::warning::WarningKind;
use lifescope_formats::{Pattern, Preset};
use lifescope_simulator::edit::Edit;
use lifescope_simulator::source::{Source, SourceKind};
use lifescope_simulator::{Context, EngineChoice, EngineOptions};
use lifescope_testing::{GLIDER, HUNG, cells_at, torus, wait_until};

use super::{soup, stamp};
use crate::simulation::{Command, Reply, Simulation, Task, View};
use crate::storage::Storage;

struct Running {
    context: Context,
    simulation: Simulation,
    replies: mpsc::Receiver<Reply>,
}

impl Running {
    fn start(engine: EngineChoice, storage: Option<&Storage>) -> Self {
        let (sender, replies) = mpsc::channel();
        let context = Context::new(&EngineOptions::default()).with_engine(engine);
        let simulation = Simulation::start(&context, storage, move |reply| _ = sender.send(reply));
        Self { context, simulation, replies }
    }

    fn send(&self, commands: impl IntoIterator<Item = Command>) -> &Self {
        commands.into_iter().for_each(|command| self.simulation.send(command));
        self
    }

    fn until<T>(&self, wanted: impl FnMut(Reply) -> Option<T>) -> T {
        std::iter::repeat_with(|| self.replies.recv_timeout(HUNG).unwrap()).find_map(wanted).unwrap()
    }

    fn population_at(&self, generation: u64) -> u128 {
        self.until(|reply| match reply {
            Reply::Status(status) if status.generation == generation => Some(status.census.population),
            _ => None,
        })
    }

    fn failure(&self) -> String {
        self.until(|reply| if let Reply::Failed { message, .. } = reply { Some(message) } else { None })
    }
}

fn load(preset: &str) -> Command {
    Command::Load(Box::new(Source::new(SourceKind::Preset(Preset::find(preset).unwrap()))), Presentation::default())
}

#[test]
fn closing_finishes_a_save() {
    let (folder, running) = (tempfile::tempdir().unwrap(), Running::start(EngineChoice::Cpu, None));
    let path = folder.path().join("kept.rle");
    running
        .send([Command::Load(Box::new(soup(1500)), Presentation::default())])
        .until(|reply| matches!(reply, Reply::Loaded(_)).then_some(()));
    running.send([Command::Save(path.clone())]);
    drop(running);
    assert_eq!(Pattern::open(path).unwrap().topology(), torus(1500, 1500));
}

#[test]
fn closing_is_turned_down_while_edits_cannot_be_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (obstacle, storage) = (folder.path().join("data"), Storage::within(folder.path()));
    std::fs::write(&obstacle, "a file where the folder should be").unwrap();
    let running = Running::start(EngineChoice::Cpu, Some(&storage));
    let close = || {
        running.send([Command::Close]);
        running.until(|reply| if let Reply::SafeToClose(answer) = reply { Some(answer) } else { None })
    };
    running.send([Command::Edit(stamp(&Preset::find("r-pentomino").unwrap().cells()))]);
    assert!(close().unwrap_err().contains("cannot write"));
    assert_eq!(running.send([Command::Settle]).population_at(1103), 116);
    std::fs::remove_file(obstacle).unwrap();
    assert_eq!(close(), Ok(()));
}

#[test]
fn settling_stops_at_the_generation_and_graphs_every_one_before() {
    let (folder, running) = (tempfile::tempdir().unwrap(), Running::start(EngineChoice::Cpu, None));
    running.send([Command::Look(View { graph: true, ..View::default() }), load("r-pentomino"), Command::Settle]);
    assert_eq!(running.population_at(1103), 116);
    let path = folder.path().join("curve.csv");
    running.send([Command::SaveCurve(path.clone())]).until(|reply| matches!(reply, Reply::Exported(_)).then_some(()));
    let table = std::fs::read_to_string(path).unwrap();
    assert!(table.starts_with("generation,population\n0,5\n1,6\n") && table.ends_with("\n1103,116\n"), "{table}");
    assert_eq!(running.send([Command::StepBack]).population_at(1102), 118);
}

#[test]
fn unsaved_edits_are_kept_and_a_failed_save_leaves_them_open() {
    let folder = tempfile::tempdir().unwrap();
    let (storage, glider) = (Storage::within(folder.path()), cells_at(GLIDER, 4, 5));
    let kept = || {
        let paths =
            folder.path().join("data/recovery").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
        Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|ending| ending == "lifescope")))
    };
    let running = Running::start(EngineChoice::Cpu, Some(&storage));
    running.send([Command::Edit(stamp(&glider)), Command::Save(folder.path().join("nowhere/a.rle"))]);
    assert!(running.failure().contains("cannot write"));
    // In the background, while the window is open.
    wait_until("the drawing was kept", || kept().len() == 1);
    // Neither running it nor opening something else takes the drawing away.
    running.send([Command::Edit(stamp(&glider)), Command::Step(50)]).population_at(50);
    running.send([Command::SetRule("seeds".parse().unwrap())]);
    running
        .send([load("acorn"), Command::Edit(Edit::Clear(Rect::new(0, 2, 2, 1)))])
        .until(|reply| matches!(reply, Reply::Loaded(_)).then_some(()));
    drop(running);

    let (running, mut orphans) = (Running::start(EngineChoice::Cpu, Some(&storage)), kept());
    orphans.sort();
    // What was on the screen is kept too, since the drawing does not lead to it under another rule.
    let [drawing, _under_seeds, acorn] = orphans.try_into().unwrap();
    running.send([Command::Recover(acorn), Command::Recover(drawing)]);
    [(); 2].iter().for_each(|()| running.until(|reply| matches!(reply, Reply::Loaded(_)).then_some(())));
    running.send([Command::Step(9)]).population_at(9);
    drop(running);

    let (running, drawing) = (Running::start(EngineChoice::Cpu, Some(&storage)), kept().into_iter().max().unwrap());
    running.send([Command::Recover(drawing)]).until(|reply| matches!(reply, Reply::Loaded(_)).then_some(()));
    let path = folder.path().join("a.lifescope");
    running.send([Command::Save(path.clone())]);
    drop(running);
    let saved = Pattern::open(path).unwrap();
    assert_eq!((saved.cells(), saved.topology(), kept().len()), (&glider, Topology::OPEN, 2));
}

#[test]
fn every_drawing_that_a_link_replaces_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let running = Running::start(EngineChoice::Cpu, Some(&Storage::within(folder.path())));
    let link =
        Box::new(lifescope_simulator::link::Link::find("https://example.org/#v=1&preset=block").unwrap().unwrap());
    for _ in 0..3 {
        running
            .send([Command::Edit(stamp(&cells_at(GLIDER, 4, 5))), Command::OpenLink(link.clone())])
            .until(|reply| matches!(reply, Reply::Loaded(_)).then_some(()));
    }
    drop(running);
    let paths = folder.path().join("data/recovery").read_dir().unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(paths.filter(|path| path.extension().is_some_and(|ending| ending == "lifescope")).count(), 3);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_device_destroyed_in_mid_run_loses_nothing() {
    let running = Running::start(EngineChoice::Gpu, None);
    running.send([
        Command::Edit(stamp(&Preset::find("acorn").unwrap().cells())),
        Command::Run(Some(Speed::PerSecond(300).into())),
    ]);
    running.until(|reply| matches!(reply, Reply::Status(status) if status.generation > 50).then_some(()));
    running.context.device().unwrap().device.destroy();
    let message = running.failure();
    assert!(message.contains("lost") && message.contains("CPU engine has taken over"), "{message}");
    let next = || running.until(|reply| if let Reply::Status(status) = reply { Some(status.generation) } else { None });
    let resumed = next();
    assert!(resumed > 50);
    wait_until("the run went on", || next() > resumed);
    assert_eq!(running.send([Command::SwitchEngine(EngineChoice::Gpu), Command::GoTo(5206)]).population_at(5206), 633);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_thread_switches_engines_jumps_and_can_be_stopped() {
    let running = Running::start(EngineChoice::Gpu, None);
    let midway = running.send([load("r-pentomino"), Command::Step(500)]).population_at(500);
    assert_eq!(running.send([Command::SwitchEngine(EngineChoice::Cpu)]).population_at(500), midway);
    assert_eq!(running.send([Command::GoTo(1103)]).population_at(1103), 116);
    assert_eq!(running.send([Command::GoTo(500)]).population_at(500), midway);

    // Neither of these would end by itself.
    running.send([
        Command::SwitchEngine(EngineChoice::Gpu),
        Command::Load(Box::new(soup(16384)), Presentation::default()),
    ]);
    for stop in [&(|| running.simulation.cancel()) as &dyn Fn(), &|| _ = running.send([Command::Run(None)])] {
        running.send([Command::GoTo(u64::MAX / 2)]);
        running.until(|reply| {
            matches!(reply, Reply::Task(Some(Task { label: "Stepping", share })) if share > 0.0).then_some(())
        });
        stop();
        running.until(|reply| (reply == Reply::Task(None)).then_some(()));
    }
}

#[test]
fn a_census_after_settling_waits_for_the_last_object_to_take_shape() {
    let seed = lifescope_core::grid::Seed {
        text: "lifescope_1499".into(),
        symmetry: lifescope_core::grid::SoupSymmetry::NONE,
    };
    let running = Running::start(EngineChoice::Cpu, None);
    let load = Command::Load(Box::new(Source::new(SourceKind::Seed(seed))), Presentation::default());
    running.send([load, Command::SettleAndCount]);
    let census = running.until(|reply| if let Reply::Counted(census) = reply { Some(census) } else { None });
    assert_eq!((census.moment.generation, census.first_unsettled), (1484, None));
}

#[test]
fn a_format_that_loses_the_rule_is_an_export_and_a_paste_may_be_cut_off() {
    let (folder, running) = (tempfile::tempdir().unwrap(), Running::start(EngineChoice::Cpu, None));
    let path = folder.path().join("a.cells");
    running.send([load("glider"), Command::SetRule("HighLife".parse().unwrap()), Command::Save(path.clone())]);
    let warnings = running.until(|reply| if let Reply::Saved { warnings, .. } = reply { Some(warnings) } else { None });
    assert_eq!(warnings[0].kind, WarningKind::Lossy);
    running.send([Command::SetRule("Seeds".parse().unwrap())]);
    assert_eq!(running.until(|reply| if let Reply::Setup(setup) = reply { Some(setup.path) } else { None }), None);

    let text = "x = 3, y = 3, rule = LifeHistory\nBCD$2.E";
    running.send([Command::PickUp(SourceKind::Bytes { name: "the clipboard".into(), bytes: text.as_bytes().into() })]);
    let pasted = running.until(|reply| if let Reply::PickedUp(pasted) = reply { Some(pasted) } else { None });
    assert_eq!((pasted.stencil.contents.population(), pasted.warnings[0].kind), (2, WarningKind::CutOff));
}
