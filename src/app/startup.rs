//! Opens the window, or says why it cannot, and chooses what it first shows.

use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::time::Instant;

use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};

use super::{App, Handler, Mailbox, Screen, file_dialog, platform};
use crate::engine::gpu::Variant;
use crate::engine::{Backend, EngineChoice, SharedGpu};
use crate::error::Error;
use crate::gpu::is_software;
use crate::grid::Edges;
use crate::home::{FileReply, FileRequest, FileWorker, Home, Tool};
use crate::palette::Colour;
use crate::panics::catch_panic;
use crate::pattern::ReadOptions;
use crate::signals;
use crate::simulation::{Command, Engines, Reply, Simulation};
use crate::source::{Content, Source};
use crate::state::{Action, Desktop, Playing, State};
use crate::tron::{Arena, Lineup, Skill};

/// What the command line asks of the window.
pub(crate) struct Launch {
    pub source: Source,
    pub live: Option<Colour>,
    pub dead: Option<Colour>,
    /// If it is to open on a game.
    pub game: Option<GameWishes>,
    pub engine: EngineChoice,
    pub variant: Option<Variant>,
    pub adapter: Option<String>,
    pub threads: Option<NonZeroUsize>,
    pub max_memory: Option<u64>,
}

/// Whatever is not given is as it was last played.
pub(crate) struct GameWishes {
    pub arena: Option<Arena>,
    pub players: Option<u8>,
    pub bots: Option<u8>,
    pub skill: Option<Skill>,
    pub seed: Option<u64>,
}

impl GameWishes {
    fn over(&self, last: Lineup) -> Lineup {
        Lineup {
            arena: self.arena.unwrap_or(last.arena),
            players: self.players.unwrap_or(last.players),
            bots: self.bots.unwrap_or(last.bots),
            skill: self.skill.unwrap_or(last.skill),
        }
    }
}

pub(crate) enum WindowError {
    /// This machine cannot show a window, for the reason given.
    Unavailable(String),
    Failed(Error),
}

/// Returns when the window is closed.
pub(crate) fn open(launch: Launch) -> Result<(), WindowError> {
    if platform::restart_without_console() {
        return Ok(());
    }
    // A missing or malformed file is told where it was typed, before any window flashes up.
    launch.source.check().map_err(WindowError::Failed)?;
    let event_loop = connect().map_err(|cause| WindowError::Unavailable(with_advice(&cause)))?;
    let mut handler = Handler { launch: Some((launch, event_loop.create_proxy())), app: None, outcome: Ok(()) };
    let ended = event_loop.run_app(&mut handler);
    handler.outcome?;
    ended.map_err(|error| WindowError::Failed(Error::Gpu(format!("the display was lost: {error}"))))
}

/// winit panics if one of the libraries that it loads is missing.
fn connect() -> Result<EventLoop<()>, String> {
    catch_panic(platform::new_event_loop)?.map_err(|error| {
        // The error begins with a place in winit's source, which is no use to anyone here.
        let text = error.to_string();
        let cause = text.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
        cause.map_or(text.as_str(), |(_, cause)| cause).to_owned()
    })
}

fn with_advice(cause: &str) -> String {
    const PACKAGES: &str = "libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0";
    let cause = cause.trim_end_matches('.');
    if !cfg!(target_os = "linux") {
        cause.into()
    } else if cause.to_lowercase().contains("librar") {
        format!("{cause}. On Debian and Ubuntu, install: {PACKAGES}")
    } else {
        format!("{cause}. Run it on a desktop, or under xvfb-run from the package xvfb")
    }
}

impl Launch {
    pub(super) fn start(self, event_loop: &ActiveEventLoop, waker: EventLoopProxy<()>) -> Result<App, WindowError> {
        let home = Home::find();
        let (mut settings, notice) = home.as_ref().map(Home::load_settings).unwrap_or_default();
        settings.palette = settings.palette.recoloured(self.live, self.dead);
        settings.tron = self.game.as_ref().map_or(settings.tron, |wishes| wishes.over(settings.tron));
        // A fresh start paints, as the window says that it does.
        if matches!(settings.tool, Tool::Select | Tool::Pan) {
            settings.tool = Tool::Brush;
        }
        let showing = self.source.content.showing();
        if let Some(showing) = showing {
            settings.set_pace(showing.pace);
        }
        let screen =
            Screen::open(event_loop, self.adapter.as_deref(), &settings).map_err(|error| match self.adapter {
                Some(_) => WindowError::Failed(error),
                None => WindowError::Unavailable(error.to_string()),
            })?;
        // The engine has a device of its own, so a frame never queues behind its work or its locks.
        let adapter = screen.adapter.clone();
        let info = adapter.get_info();
        let variant = self.variant;
        let gpu = SharedGpu::new(move || Ok(Backend::on_adapter(&adapter)?.with_variant(variant)));
        let prefers_cpu = is_software(&info) && self.variant.is_none();
        let engines = Engines { gpu, prefers_cpu, threads: self.threads, max_memory: self.max_memory };
        let engine = self.engine;
        let (sender, inbox) = mpsc::channel();
        let mailbox = Mailbox { sender, waker };
        let replies = mailbox.clone();
        let results = mailbox.clone();
        let simulation = Simulation::start(engines.clone(), engine, home.as_ref().ok(), move |reply| {
            replies.post(Action::Reply(reply))
        });
        let simulation = simulation.map_err(WindowError::Failed)?;
        let file_worker = FileWorker::start(home, settings.clone(), move |done| results.post(Action::FileReply(done)));
        [FileRequest::ListPresets, FileRequest::ListOrphans].into_iter().for_each(|request| file_worker.send(request));
        notice.into_iter().for_each(|notice| mailbox.post(Action::FileReply(FileReply::Failed(notice))));

        // Whatever is unsaved is kept for recovery as the simulation ends.
        let on_signal = mailbox.clone();
        signals::on_request_to_stop(move || on_signal.post(Action::Reply(Reply::SafeToClose(Ok(())))));

        // winit delivers no dropped files under Wayland.
        let desktop =
            Desktop { takes_drops: !platform::is_wayland(event_loop), has_file_dialog: file_dialog::is_available() };
        let reading = ReadOptions { entry: None, ..self.source.reading.clone() };
        let mut state = State { settings, desktop, reading, showing, ..State::default() };
        let is_bare = self.source.content == Content::Empty;
        let fit = !is_bare || self.source.size.is_some();
        let source = if is_bare { opening_soup(self.source, info.device_type, engine) } else { self.source };
        if let Content::Soup { density, seed } = source.content {
            state.forms.density = density;
            state.forms.seed = seed.to_string();
        }
        simulation.send(Command::Load { source: Box::new(source), fit });

        let mut app = App {
            state,
            simulation,
            comparison: None,
            experiments: Default::default(),
            file_worker,
            speaker: None,
            was_animated: false,
            postponed_events: Vec::new(),
            has_quit: false,
            engines,
            mailbox,
            inbox,
            screen,
            last_frame: Instant::now(),
            rests_until: Instant::now(),
        };
        if let Some(wishes) = self.game {
            app.dispatch(Action::Play(Playing::Begin { seed: wishes.seed.unwrap_or_else(|| fastrand::u64(..)) }));
        } else if is_bare {
            app.dispatch(Action::ToggleRun);
        }
        Ok(app)
    }
}

/// A fresh soup of a size that the adapter steps with ease.
fn opening_soup(source: Source, adapter: wgpu::DeviceType, engine: EngineChoice) -> Source {
    let side = match adapter {
        wgpu::DeviceType::Cpu => 512,
        wgpu::DeviceType::DiscreteGpu => 2048,
        _ => 1024,
    };
    let content = Content::Soup { density: 0.5, seed: fastrand::u64(..1_000_000) };
    let edges = source.edges.or((engine == EngineChoice::HashLife).then_some(Edges::Open));
    Source { content, size: source.size.or(Some([side, side])), edges, ..source }
}
