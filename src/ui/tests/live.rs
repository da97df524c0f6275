//! The panels with their real threads behind them. Controls are clicked by name, and cells by their coordinates.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc::{Receiver, Sender, channel};

use egui_kittest::kittest::NodeT;
use lifescope_simulator::Context;
use lifescope_testing::wait_until;
use lifescope_window::background::BackgroundThread;
use lifescope_window::simulation::Simulation;
use lifescope_window::state::{DocumentId, Editing};
use lifescope_window::storage::{FileWorker, Storage};

use super::*;

pub struct Live {
    pub window: Harness<'static, App>,
    pub clipboard: String,
    simulations: HashMap<DocumentId, Simulation>,
    experiment: Option<BackgroundThread>,
    files: FileWorker,
    context: Context,
    storage: Storage,
    outbox: Sender<Action>,
    inbox: Receiver<Action>,
    /// The simulations have answered this many requests for a survey.
    surveys: usize,
}

impl Live {
    pub fn open(home: &Path) -> Self {
        let (outbox, inbox) = channel();
        let storage = Storage::within(home);
        let replies = outbox.clone();
        let files = FileWorker::start(Ok(storage.clone()), Settings::default(), move |reply| {
            _ = replies.send(Action::FileReply(reply))
        });
        let context = Context::new(&EngineOptions::default()).with_engine(EngineChoice::Cpu);
        let window = window(1280.0, 800.0);
        let mut live = Self {
            window,
            clipboard: String::new(),
            simulations: HashMap::new(),
            experiment: None,
            files,
            context,
            storage,
            outbox,
            inbox,
            surveys: 0,
        };
        live.act(Action::FileRequest(FileRequest::ListOrphans));
        live.act(Action::Navigate(Navigation::Fit));
        live
    }

    pub fn state(&self) -> &State {
        &self.window.state().0
    }

    pub fn act(&mut self, action: Action) {
        self.outbox.send(action).unwrap();
        self.catch_up();
    }

    pub fn until(&mut self, what: &str, holds: impl Fn(&State) -> bool) {
        wait_until(what, || {
            self.frame();
            holds(self.state())
        });
        self.catch_up();
    }

    /// Waits for a control or a text with this in its name.
    pub fn expect(&mut self, name: &str) {
        wait_until(name, || {
            self.frame();
            self.shows(name)
        });
    }

    pub fn shows(&self, name: &str) -> bool {
        self.window.query_all_by_label_contains(name).next().is_some()
    }

    /// Waits until the button can be used, since the figures that enable it come at their own pace.
    pub fn click(&mut self, name: &str) {
        wait_until(name, || {
            self.catch_up();
            let button = self.window.query_all_by_role_and_label(egui::Role::Button, name).next();
            button.filter(|button| !button.accesskit_node().is_disabled()).map(|button| button.click()).is_some()
        });
        self.catch_up();
    }

    pub fn fill_in(&mut self, name: &str, text: &str) {
        self.type_into(name, text);
        self.window.ctx.memory_mut(|memory| memory.stop_text_input());
    }

    /// The field keeps the cursor.
    pub fn type_into(&mut self, name: &str, text: &str) {
        let is_a_field = |node: &egui_kittest::Node| node.accesskit_node().is_text_input();
        self.window.get_all_by_label(name).find(is_a_field).unwrap().click();
        self.catch_up();
        self.window.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.window.event(Event::Text(text.into()));
        self.catch_up();
    }

    /// Each letter is a shortcut.
    pub fn type_keys(&mut self, letters: &str) {
        letters.chars().for_each(|letter| self.shortcut(Event::Text(letter.into())));
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.shortcut(Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers });
    }

    pub fn paste(&mut self, text: &str) {
        self.shortcut(Event::Paste(text.into()));
    }

    pub fn load(&mut self, text: &str) {
        self.clipboard = text.into();
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
    }

    pub fn point_at(&mut self, cell: (i64, i64)) -> Pos2 {
        let [x, y] = self.state().document.viewport.camera.pixel_of(Point::new(cell.0, cell.1));
        let position = self.window.get_by_label("Canvas").rect().min + egui::vec2(x as f32 + 1.0, y as f32 + 1.0);
        self.window.event(Event::PointerMoved(position));
        self.catch_up();
        position
    }

    pub fn drag(&mut self, from: (i64, i64), to: (i64, i64)) {
        for (cell, pressed) in [(from, true), (to, false)] {
            let position = self.point_at(cell);
            self.window.event(button(position, pressed));
        }
        self.catch_up();
    }

    /// Copies the selection, or else everything.
    pub fn copied(&mut self) -> &str {
        self.shortcut(Event::Copy);
        &self.clipboard
    }

    pub fn cells(&mut self) -> &str {
        self.copied().lines().last().unwrap()
    }

    fn shortcut(&mut self, event: Event) {
        let mut input = egui::RawInput { events: vec![event], ..Default::default() };
        let [action] = take_shortcuts(&mut input, &self.window.ctx, self.state()).try_into().unwrap();
        self.act(action);
    }

    /// A simulation answers in order, so once it has answered a survey it has answered all before it.
    pub fn catch_up(&mut self) {
        loop {
            let has_asked = self.frame() | self.frame();
            let expected = self.surveys + self.simulations.len();
            self.simulations.values().for_each(|simulation| simulation.send(Command::Survey { seed: 0 }));
            let mut asks_more = false;
            while self.surveys < expected {
                let action = self.inbox.recv_timeout(lifescope_testing::HUNG).unwrap();
                asks_more |= self.dispatch(action);
            }
            if !has_asked && !asks_more {
                self.frame();
                return;
            }
        }
    }

    /// Returns whether a simulation has been asked to do something.
    fn frame(&mut self) -> bool {
        let mut has_asked = false;
        while let Ok(action) = self.inbox.try_recv() {
            has_asked |= self.dispatch(action);
        }
        self.window.step();
        has_asked | self.dispatch(Action::Tick(0.25))
    }

    fn dispatch(&mut self, action: Action) -> bool {
        if matches!(&action, Action::InDocument(_, reply) if matches!(**reply, Action::Reply(Reply::Surveyed { .. }))) {
            self.surveys += 1;
            return false;
        }
        let (state, effects) = self.window.state_mut();
        effects.extend(update(state, action));
        let mut has_asked = false;
        for effect in std::mem::take(effects) {
            match effect {
                Effect::Simulate(id, command) => {
                    has_asked |= !matches!(command, Command::Look(_));
                    self.simulation(id).send(command);
                }
                Effect::EndSimulation(id) => {
                    self.simulations.remove(&id);
                    self.files.send(FileRequest::ListOrphans);
                }
                Effect::StartExperiment(job) => {
                    let outbox = self.outbox.clone();
                    let post = move |event| _ = outbox.send(Action::Experiment(event));
                    self.experiment = Some(BackgroundThread::experiment(&self.context, job, post));
                }
                Effect::FileRequest(request) => self.files.send(request),
                Effect::WriteClipboard(text) => self.clipboard = text,
                Effect::ReadClipboard => {
                    has_asked |= self.dispatch(Action::Edit(Editing::Paste(self.clipboard.clone())))
                }
                _ => {}
            }
        }
        has_asked
    }

    fn simulation(&mut self, id: DocumentId) -> &Simulation {
        let outbox = self.outbox.clone();
        let post = move |reply| _ = outbox.send(Action::InDocument(id, Box::new(Action::Reply(reply))));
        self.simulations.entry(id).or_insert_with(|| Simulation::start(&self.context, Some(&self.storage), post))
    }
}

/// Runs a test with a home folder of its own.
pub fn with_window(test: impl FnOnce(&mut Live)) {
    let home = tempfile::tempdir().unwrap();
    test(&mut Live::open(home.path()));
}
