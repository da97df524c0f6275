//! The window: its event loop, and the carrying out of effects.
//!
//! What differs between a desktop and a web page is in `host`, and in the file that opens the window.

#[cfg(not(target_family = "wasm"))]
mod desktop;
mod graphics;
mod handler;
mod mailbox;
#[cfg(target_family = "wasm")]
mod open_in_page;
#[cfg(not(target_family = "wasm"))]
mod open_on_desktop;
#[cfg(target_family = "wasm")]
mod page;
mod screen;
mod simulations;
mod startup;

use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::mpsc;
use std::time::Duration;

#[cfg(not(target_family = "wasm"))]
use desktop as host;
use lifescope_core::error::Error;
use lifescope_simulator::Context;
use lifescope_window::background::BackgroundThread;
use lifescope_window::simulation::{Command, Reply};
use lifescope_window::sound::Speaker;
use lifescope_window::state::{Action, Effect, Experiment, Playing, State, update};
use lifescope_window::storage::{FileWorker, Settings};
use mailbox::Mailbox;
#[cfg(target_family = "wasm")]
use page as host;
use screen::Screen;
use simulations::Simulations;
pub(crate) use startup::Launch;
use web_time::Instant;
#[cfg(not(target_family = "wasm"))]
pub(crate) use {desktop::show_if_there_is_no_console, open_on_desktop::open, startup::GameOptions};

use crate::ui;

/// How long to wait before trying again to replace a device that has failed.
const RETRY_DEVICE: Duration = Duration::from_millis(200);

/// A motion that has just begun advances by at most this many seconds in its first frame.
const FIRST_FRAME_SECONDS: f64 = 1.0 / 60.0;

/// A frame is laid out at most this many times before it is drawn.
const MAX_LAYOUTS: usize = 4;

/// On a software adapter, frames take their time from the engine. So while that is flat out, the window rests for this
/// many times as long as a frame took, unless there is input.
const REST_FACTOR: u32 = 3;

pub(crate) enum WindowError {
    /// This machine cannot show a window, for the reason given.
    Unavailable(String),
    Failed(Error),
}

/// An open window and all that belongs to it.
struct App {
    state: State,
    // Fields drop in order: the threads end before the device that the screen holds.
    simulations: Simulations,
    comparison: Option<BackgroundThread>,
    experiments: HashMap<Experiment, BackgroundThread>,
    file_worker: FileWorker,
    speaker: Option<Speaker>,
    context: Context,
    mailbox: Mailbox,
    inbox: mpsc::Receiver<Action>,
    screen: Screen,
    last_frame: Instant,
    /// News from other threads is not drawn before this.
    rests_until: Instant,
    was_animated: bool,
    /// A browser reads this as the page is about to be left.
    risks_a_search: Rc<Cell<bool>>,
    postponed_events: Vec<egui::Event>,
    has_quit: bool,
}

impl App {
    fn dispatch(&mut self, action: Action) {
        let effects = update(&mut self.state, action);
        self.risks_a_search.set(self.state.experiments.has_a_long_search_in_no_file());
        for effect in effects {
            match effect {
                Effect::Simulate(id, command) => self.simulations.send(id, command),
                Effect::CancelTask(id) => self.simulations.cancel(id),
                Effect::EndSimulation(id) => self.simulations.end(id),
                Effect::FileRequest(request) => self.file_worker.send(request),
                Effect::Sound(sound) => self.speaker.get_or_insert_with(Speaker::open).play(sound),
                Effect::Silence => self.speaker = None,
                Effect::ReadClipboard => host::read_clipboard(&mut self.screen.egui, &self.mailbox),
                Effect::WriteClipboard(text) => host::write_clipboard(&mut self.screen.egui, text),
                Effect::ShowAddress(address) => host::show_address(&address),
                Effect::HideAddress(hides) => host::hide_address(hides),
                Effect::OpenWholePage => host::open_whole_page(),
                Effect::StartComparison(rule) => {
                    let mailbox = self.mailbox.clone();
                    let post = move |event| mailbox.post(Action::Compare(event));
                    self.comparison = Some(BackgroundThread::compare(&self.context, rule, post));
                }
                Effect::CancelComparison => {
                    if let Some(comparison) = &self.comparison {
                        comparison.cancel();
                    }
                }
                Effect::StartExperiment(job) => {
                    let mailbox = self.mailbox.clone();
                    let post = move |event| mailbox.post(Action::Experiment(event));
                    self.experiments.insert(job.experiment(), BackgroundThread::experiment(&self.context, job, post));
                }
                Effect::StopExperiment(experiment) => {
                    if let Some(thread) = self.experiments.get(&experiment) {
                        thread.cancel();
                    }
                }
                Effect::AskForFile(question) => host::ask_for_file(question, &self.screen.window, self.mailbox.clone()),
                Effect::ToggleFullScreen => self.screen.toggle_full_screen(),
                Effect::Quit => self.has_quit = true,
            }
        }
    }

    fn collect_mail(&mut self) {
        while let Ok(action) = self.inbox.try_recv() {
            self.dispatch(action);
        }
    }

    /// Draws a frame, and returns when the next is due if nothing happens meanwhile.
    fn frame(&mut self) -> Result<Option<Instant>, WindowError> {
        self.collect_mail();
        if !self.screen.get_ready().map_err(WindowError::Failed)? {
            return Ok(Some(Instant::now() + RETRY_DEVICE));
        }
        let competes_with_engine = self.context.prefers_cpu() && self.state.is_flat_out();
        self.simulations.for_each(|simulation| simulation.give_way(competes_with_engine));
        let seconds = self.advance_clock();
        let (mut input, context) = self.screen.take_input();
        input.events.splice(..0, self.postponed_events.drain(..));
        self.postponed_events = ui::take_events_for_next_frame(&mut input);
        // Keys take effect before the panels are laid out, so this frame already shows them.
        for action in ui::take_shortcuts(&mut input, &context, &self.state) {
            self.dispatch(action);
        }
        if self.state.game.is_some() {
            self.dispatch(Action::Play(Playing::Tick(seconds)));
        }
        let (output, next_layout) = self.lay_out_until_settled(&context, input, seconds);
        let delay = match self.screen.present(output, &self.state) {
            Ok(retry) => retry.unwrap_or(next_layout),
            Err(error) => self.note_lost_screen(&error),
        };
        self.simulations.for_each(|simulation| simulation.give_way(false));
        let rest = if competes_with_engine { REST_FACTOR * self.last_frame.elapsed() } else { Duration::ZERO };
        self.rests_until = Instant::now() + rest;
        self.was_animated = self.state.is_animated();
        let is_urgent = self.was_animated || !self.postponed_events.is_empty();
        Ok(Instant::now().checked_add(if is_urgent { Duration::ZERO } else { delay }))
    }

    /// Laying out again is far quicker than drawing a frame that lags behind the input, or one more that looks the same.
    /// Also returns how long egui can then wait.
    fn lay_out_until_settled(
        &mut self,
        context: &egui::Context,
        input: egui::RawInput,
        seconds: f64,
    ) -> (egui::FullOutput, Duration) {
        let without_events = egui::RawInput { events: Vec::new(), ..input.clone() };
        let (mut output, mut delay) = self.lay_out(context, input);
        if self.state.is_animated() && self.state.game.is_none() {
            self.dispatch(Action::Tick(seconds));
            delay = Duration::ZERO;
        }
        for _ in 1..MAX_LAYOUTS {
            if delay.is_zero() {
                let (newer, newer_delay) = self.lay_out(context, without_events.clone());
                // Only the last layout knows whether a text is still being edited.
                output.platform_output.ime = None;
                output.append(newer);
                delay = newer_delay;
            }
        }
        (output, delay)
    }

    /// Returns the seconds by which motions advance in this frame.
    fn advance_clock(&mut self) -> f64 {
        let now = Instant::now();
        let seconds = now.duration_since(self.last_frame).as_secs_f64();
        self.last_frame = now;
        // A motion that has begun since the last frame has not been waiting all that time.
        if self.was_animated { seconds } else { seconds.min(FIRST_FRAME_SECONDS) }
    }

    /// Returns how soon to try drawing with a new device.
    fn note_lost_screen(&mut self, cause: &Error) -> Duration {
        self.simulations.for_each(|simulation| simulation.send(Command::CheckDevice));
        let message = format!("{cause}. The window is being drawn afresh.");
        self.dispatch(Action::Reply(Reply::Failed { message, stopped: false }));
        RETRY_DEVICE
    }

    fn note_layout(&mut self) {
        let window = &self.screen.window;
        let old = self.state.shown_settings();
        let size = window.inner_size().to_logical::<u16>(window.scale_factor());
        let maximised = window.is_maximized();
        let is_own_size = !maximised && window.fullscreen().is_none() && size.width > 0 && size.height > 0;
        let window = if is_own_size { size.into() } else { old.window };
        self.dispatch(Action::Adjust(Settings { window, maximised, ..old }));
    }

    /// Runs the panels and dispatches their actions. Also returns how soon they must run again.
    fn lay_out(&mut self, context: &egui::Context, input: egui::RawInput) -> (egui::FullOutput, Duration) {
        let mut actions = Vec::new();
        let output = context.run_ui(input, |root| ui::show(root, &self.state, &mut actions));
        let wanted = output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        let delay = if actions.is_empty() { wanted.unwrap_or(Duration::MAX) } else { Duration::ZERO };
        for action in actions {
            self.dispatch(action);
        }
        (output, delay)
    }
}
