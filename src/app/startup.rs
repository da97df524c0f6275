//! Puts the app together, and chooses what it first shows.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use lifescope_core::colour::Colour;
use lifescope_core::error::Error;
use lifescope_core::grid::Edges;
use lifescope_core::presentation::Presentation;
use lifescope_formats::ReadOptions;
use lifescope_graphics::gpu::can_compute;
use lifescope_simulator::link::Link;
use lifescope_simulator::source::{Source, SourceKind};
use lifescope_simulator::{Context, EngineChoice, EngineOptions};
use lifescope_window::simulation::Command;
use lifescope_window::state::{Action, Host, Playing, State};
use lifescope_window::storage::{FileReply, FileRequest, FileWorker, Settings, Storage, Tool};
use lifescope_window::tron::{Arena, Lineup, Skill};
use web_time::Instant;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};

use super::mailbox::Mailbox;
use super::screen::Screen;
use super::simulations::Simulations;
use super::{App, WindowError, host};

const NO_COMPUTE: &str = "This browser has no WebGPU, so Lifescope draws with WebGL2 and steps the cells on the CPU.";

/// What the command line or the page's address asks of the window.
#[derive(Default)]
pub(crate) struct Launch {
    pub source: Source,
    /// There is one if the source is that of a link.
    pub presentation: Option<Presentation>,
    pub live: Option<Colour>,
    pub dead: Option<Colour>,
    /// If it is to open on a game.
    pub game: Option<GameOptions>,
    pub options: EngineOptions,
}

/// Whatever is not given is as it was last played.
pub(crate) struct GameOptions {
    pub arena: Option<Arena>,
    pub players: Option<u8>,
    pub bots: Option<u8>,
    pub skill: Option<Skill>,
    pub seed: Option<u64>,
}

impl GameOptions {
    fn over(&self, last: Lineup) -> Lineup {
        Lineup {
            arena: self.arena.unwrap_or(last.arena),
            players: self.players.unwrap_or(last.players),
            bots: self.bots.unwrap_or(last.bots),
            skill: self.skill.unwrap_or(last.skill),
        }
    }
}

/// This is all that is known before there is a window.
pub(super) struct Startup {
    launch: Launch,
    storage: Result<Storage, Error>,
    /// What is changed in these before the window opens is not saved.
    pub settings: Settings,
    /// The user is to be told of these.
    pub problems: Vec<String>,
}

impl Startup {
    pub fn new(launch: Launch, storage: Result<Storage, Error>) -> Self {
        let (mut settings, problem) = storage.as_ref().map(Storage::load_settings).unwrap_or_default();
        settings.palette = settings.palette.recoloured(launch.live, launch.dead);
        settings.tron = launch.game.as_ref().map_or(settings.tron, |options| options.over(settings.tron));
        // A fresh start paints, as the window says that it does.
        if matches!(settings.tool, Tool::Select | Tool::Pan) {
            settings.tool = Tool::Brush;
        }
        Self { launch, storage, settings, problems: Vec::from_iter(problem) }
    }

    /// Returns the rest of the work, which waits for the adapter.
    pub fn make_window(
        self,
        event_loop: &ActiveEventLoop,
        waker: EventLoopProxy<()>,
    ) -> Result<impl FnOnce() -> Result<App, WindowError> + use<>, WindowError> {
        let window = event_loop.create_window(host::window_attributes(event_loop, &self.settings));
        let window = Arc::new(window.map_err(|error| WindowError::Unavailable(error.to_string()))?);
        let display = event_loop.owned_display_handle();
        let host = host::describe(event_loop);
        Ok(move || {
            let wanted = self.launch.options.adapter.as_deref();
            let screen = Screen::open(window, display, wanted).map_err(|error| match wanted {
                Some(_) => WindowError::Failed(error),
                None => WindowError::Unavailable(error.to_string()),
            })?;
            Ok(self.start(screen, host, waker))
        })
    }

    fn start(self, screen: Screen, host: Host, waker: EventLoopProxy<()>) -> App {
        let Self { launch, storage, settings, problems } = self;
        // The engine has a device of its own, so a frame never queues behind its work or its locks.
        let context = Context::for_window(&launch.options, &screen.adapter, host::finder_of(&screen.adapter));
        let (mailbox, inbox) = Mailbox::new(waker);
        let results = mailbox.clone();
        let simulations = Simulations::new(context.clone(), storage.clone().ok(), mailbox.clone());
        let file_worker =
            FileWorker::start(storage, settings.clone(), move |done| results.post(Action::FileReply(done)));
        let risks_a_search = Rc::new(Cell::new(false));
        let (risks_edits, flag) = (simulations.risk_of_loss(), Rc::clone(&risks_a_search));
        host::listen(mailbox.clone(), move || risks_edits() || flag.get());

        let reading = ReadOptions { entry: None, ..launch.source.reading.clone() };
        let mut app = App {
            state: State::new(settings, host, reading),
            simulations,
            comparison: None,
            experiments: Default::default(),
            file_worker,
            speaker: None,
            was_animated: false,
            postponed_events: Vec::new(),
            has_quit: false,
            risks_a_search,
            context,
            mailbox,
            inbox,
            screen,
            last_frame: Instant::now(),
            rests_until: Instant::now(),
        };
        app.dispatch(Action::FileRequest(FileRequest::ListPresets));
        app.dispatch(Action::FileRequest(FileRequest::ListOrphans));
        launch.show_in(&mut app);
        if !can_compute(&app.screen.adapter) && !app.state.host.is_embedded {
            app.dispatch(Action::FileReply(FileReply::Notice(NO_COMPUTE.into())));
        }
        for problem in problems {
            app.dispatch(Action::FileReply(FileReply::Failed(problem)));
        }
        app
    }
}

impl Launch {
    fn show_in(self, app: &mut App) {
        let is_bare = self.source.content == SourceKind::Empty;
        // A fresh soup fills the canvas, unless its size is asked for.
        let fills_the_canvas = is_bare && self.source.size.is_none();
        let adapter = app.screen.adapter.get_info().device_type;
        let source = if is_bare { opening_soup(self.source, adapter, self.options.engine) } else { self.source };
        app.state.forms.show_soup(&source.content);
        match self.presentation {
            Some(presentation) => app.dispatch(Action::OpenLink(Box::new(Ok(Link { source, presentation })))),
            None => {
                let presentation = Presentation { keeps_the_view: fills_the_canvas, ..Presentation::default() };
                app.simulations.send(app.state.document.id, Command::Load(Box::new(source), presentation));
            }
        }
        if let Some(options) = self.game {
            app.dispatch(Action::Play(Playing::Begin { seed: options.seed.unwrap_or_else(|| fastrand::u64(..)) }));
        } else if is_bare {
            app.dispatch(Action::ToggleRun);
        }
    }
}

/// A fresh soup of a size that the adapter steps with ease.
fn opening_soup(source: Source, adapter: wgpu::DeviceType, engine: EngineChoice) -> Source {
    let side = match adapter {
        wgpu::DeviceType::Cpu => 512,
        wgpu::DeviceType::DiscreteGpu => 2048,
        _ => 1024,
    };
    let content = SourceKind::Soup { density: 0.5, seed: fastrand::u64(..1_000_000) };
    let edges = source.edges.or((engine == EngineChoice::HashLife).then_some(Edges::Open));
    Source { content, size: source.size.or(Some([side, side])), edges, ..source }
}
