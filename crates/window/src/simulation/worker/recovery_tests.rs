//! What a crash leaves behind. The worker is driven without its thread, so no test depends on when a file falls due.

use std::path::PathBuf;

use lifescope_core::grid::{Cells, Rect, Topology};
use lifescope_core::presentation::Presentation;
use lifescope_formats::Pattern;
use lifescope_simulator::edit::Edit;
use lifescope_simulator::source::{Source, SourceKind};
use lifescope_simulator::{Context, EngineChoice, EngineOptions};
use lifescope_testing::cells_at;
use tempfile::TempDir;

use super::Worker;
use crate::simulation::Command;
use crate::simulation::backup::Backup;
use crate::simulation::outbox::Outbox;
use crate::simulation::tests::stamp;
use crate::storage::Storage;

/// Each drawing has a block here, where nothing else gets in the time of a test.
const DRAWING_AREA: Rect = Rect::new(1000, 0, 1 << 20, 2);

#[derive(Clone, Debug, PartialEq)]
struct Screen {
    rule: String,
    generation: u64,
    cells: Cells,
}

impl Screen {
    fn drawings(&self) -> u64 {
        self.cells.cropped(DRAWING_AREA).population() / 4
    }

    fn is_in(&self, files: &[PathBuf]) -> bool {
        files.iter().any(|file| {
            let mut simulator = context().load(&Source::file(file)).unwrap();
            let Some(generations) = self.generation.checked_sub(simulator.generation()) else { return false };
            simulator.step(generations).unwrap();
            simulator.rule().to_string() == self.rule && simulator.read(Rect::EVERYTHING).unwrap() == self.cells
        })
    }
}

fn context() -> Context {
    Context::new(&EngineOptions::default()).with_engine(EngineChoice::Cpu)
}

struct Window {
    worker: Worker,
    folder: TempDir,
    drawings: i64,
}

impl Window {
    fn open() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let worker = Worker::new(&context(), Some(&Storage::within(folder.path())), Outbox::new(|_| {})).unwrap();
        Self { worker, folder, drawings: 0 }
    }

    fn run(&mut self, command: Command) -> Screen {
        self.worker.handle_command(command).unwrap();
        while self.worker.generation() < self.worker.goal {
            self.worker.step().unwrap();
        }
        let simulator = &mut self.worker.simulator;
        let cells = simulator.read(Rect::EVERYTHING).unwrap();
        Screen { rule: simulator.rule().to_string(), generation: simulator.generation(), cells }
    }

    /// Each drawing has a place of its own. It is a block, which stays, and a line that running destroys.
    fn draw(&mut self) -> Screen {
        self.drawings += 1;
        self.run(Command::Edit(stamp(&cells_at("2o$2o20$7o!", DRAWING_AREA.left + 100 * self.drawings, 0))))
    }

    fn load(&mut self, source: Source) -> Screen {
        self.run(Command::Load(Box::new(source), Presentation::default()))
    }

    fn save(&mut self, name: &str) -> Screen {
        self.run(Command::Save(self.folder.path().join(name)))
    }

    fn files_in(&self, folder: &str) -> Vec<PathBuf> {
        let paths = self.folder.path().join(folder).read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "lifescope" || ending == "rle")).collect()
    }

    /// Lets the backup's pause go by, and lists what a crash would then leave for recovery.
    fn recovery_files(&mut self) -> Vec<PathBuf> {
        self.worker.keep_safe(Backup::flush);
        self.worker.keep_safe(|backup, _| backup.wait());
        self.files_in("data/recovery")
    }

    fn offers(&mut self) -> Vec<Screen> {
        let screen = |file: PathBuf| {
            let pattern = Pattern::open(file).unwrap();
            Screen {
                rule: pattern.rule().to_string(),
                generation: pattern.generation(),
                cells: pattern.cells().clone(),
            }
        };
        self.recovery_files().into_iter().map(screen).collect()
    }
}

#[test]
fn a_crash_loses_nothing_that_is_not_in_a_file() {
    let mut checks = 0;
    for seed in 0..60 {
        let (mut window, mut random) = (Window::open(), fastrand::Rng::with_seed(seed));
        let (mut shown, mut replaced) = (vec![window.run(Command::Run(None))], Vec::new());
        // Merely opening a file under another rule is no work, so a seed either changes rules or opens files.
        let changes_rules = seed % 2 == 0;
        let mut choices = Vec::new();
        while choices.len() < 40 {
            let before = shown[shown.len() - 1].clone();
            let span = window.worker.simulator.span();
            let saved = window.files_in("");
            let choice = random.u8(..13);
            choices.push(choice);
            let screen = match choice {
                0..=2 => window.draw(),
                3 | 4 => window.run(Command::Step(random.u64(1..20))),
                5 | 6 => window.run(Command::Undo),
                7 => window.run(Command::Redo),
                8 => {
                    let screen = window.run(Command::Reset);
                    if screen.drawings() < before.drawings() && !before.is_in(&saved) {
                        replaced.push(before);
                    }
                    screen
                }
                9 => window.run(Command::GoTo(random.u64(span.first..=span.last))),
                10 => window.save(random.choice(["a.rle", "b.lifescope"]).unwrap()),
                11 if changes_rules => {
                    window.run(Command::SetRule(random.choice(["Life", "HighLife"]).unwrap().parse().unwrap()))
                }
                _ => {
                    if before.drawings() > 0 && !before.is_in(&saved) {
                        replaced.push(before);
                    }
                    let file = random.choice(saved).filter(|_| !changes_rules && random.bool());
                    window.load(file.map_or(Source::preset("glider").unwrap(), Source::file))
                }
            };
            // Undo and redo may bring a replaced drawing back, and a save makes its earlier branches obsolete.
            if matches!(choice, 5..=7 | 10) {
                replaced.clear();
            }
            shown.push(screen.clone());
            // Commands often follow each other faster than the files are written.
            if random.bool() {
                continue;
            }
            let files = [window.recovery_files(), window.files_in("")].concat();
            for work in replaced.iter().chain((screen.drawings() > 0).then_some(&screen)) {
                assert!(work.is_in(&files), "seed {seed}, after {choices:?}");
                checks += 1;
            }
            assert!(window.offers().iter().all(|offer| shown.contains(offer)), "seed {seed}, after {choices:?}");
        }
    }
    assert!(checks > 500);
}

#[test]
fn an_undone_edit_is_not_offered_back() {
    let mut window = Window::open();
    let drawing = window.draw();
    window.run(Command::Step(100));
    window.draw();
    window.recovery_files();
    window.run(Command::Undo);
    window.run(Command::Undo);
    assert_eq!(window.offers(), [drawing]);
    window.run(Command::Undo);
    assert_eq!(window.offers(), []);
}

#[test]
fn a_reset_to_before_the_saved_generation_is_offered_back() {
    let mut window = Window::open();
    let drawing = window.draw();
    window.run(Command::Step(100));
    window.save("a.rle");
    assert_eq!(window.offers(), []);
    window.run(Command::Reset);
    assert!(window.worker.simulator.span().has_unsaved_edits);
    assert_eq!(window.offers(), [drawing]);
}

#[test]
fn an_export_that_loses_the_rule_saves_nothing() {
    let mut window = Window::open();
    window.run(Command::SetRule("HighLife".parse().unwrap()));
    let drawing = window.draw();
    window.save("a.cells");
    assert_eq!(window.offers(), [drawing]);
}

#[test]
fn the_last_ten_replaced_drawings_are_kept() {
    let mut window = Window::open();
    let drawings = Vec::from_iter((0..12).map(|_| {
        let drawing = window.draw();
        window.load(Source::preset("glider").unwrap());
        drawing
    }));
    let offers = window.offers();
    assert!(offers.len() == 10 && drawings[2..].iter().all(|drawing| offers.contains(drawing)));
}

#[test]
fn settling_from_the_past_makes_a_later_edit_again() {
    let mut window = Window::open();
    window.load(Source::preset("blinker").unwrap());
    window.run(Command::Step(100));
    window.draw();
    window.run(Command::GoTo(50));
    let settled = window.run(Command::Settle);
    assert!(settled.drawings() == 1 && settled.generation > 100);
}

#[test]
fn a_drawing_that_is_left_behind_is_kept_once_until_the_pattern_is_saved() {
    let clear =
        Command::Refill { content: SourceKind::Empty, topology: Topology::OPEN, soup_size: [1, 1], runs: false };
    let edit_in_the_past = vec![Command::GoTo(50), Command::Edit(Edit::Clear(DRAWING_AREA))];
    for (commands, kept_after_a_save) in [(vec![Command::Reset], 0), (edit_in_the_past, 0), (vec![clear], 1)] {
        let mut window = Window::open();
        window.load(Source::preset("glider").unwrap());
        window.run(Command::Step(100));
        let drawing = window.draw();
        commands.into_iter().for_each(|command| _ = window.run(command));
        assert!(window.offers().contains(&drawing));
        window.run(Command::Undo);
        assert_eq!(window.offers(), std::slice::from_ref(&drawing));
        window.run(Command::Redo);
        assert!(window.offers().contains(&drawing));
        window.save("a.rle");
        assert_eq!(window.offers().len(), kept_after_a_save);
    }
}
