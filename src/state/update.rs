//! The one function that changes the state. The other `impl Update` blocks hold parts of it.

use super::{Action, Effect, Navigation, Notice, Pointer, RATES, State};
use crate::grid::{Point, Rect};
use crate::home::FileRequest;
use crate::numbers::parse_whole;
use crate::pattern::{Format, RuleLibrary, split_off_grid};
use crate::rule::Rule;
use crate::simulation::{Command, View};
use crate::source::{Content, DEFAULT_SIZE};

/// A big step advances this many generations.
pub(crate) const BIG_STEP: u64 = 100;

/// Fitting leaves this many cells around the pattern, so that a small one has room to move in.
const FIT_MARGIN: i64 = 8;
/// Fitting an empty plane shows this many cells a side around the origin.
const EMPTY_VIEW_SIDE: i64 = 64;
/// Neighbour counts are asked for this many cells beyond the view.
const FORECAST_MARGIN: i64 = 2;
/// Turning on the neighbour counts zooms comfortably past the least zoom that shows them.
const COMFORTABLE_COUNTS_ZOOM: f64 = 1.5 * State::COUNTS_ZOOM;

/// Applies an action, and returns what others must do about it.
pub(crate) fn update(state: &mut State, action: Action) -> Vec<Effect> {
    let old_settings = state.settings.clone();
    let mut update = Update { state, effects: Vec::new() };
    if let Err(error) = update.apply(action) {
        update.state.notice = Some(Notice { text: error.to_string(), is_error: true });
    }
    update.request_pictures();
    if update.state.settings != old_settings {
        update.request_file_work(FileRequest::SaveSettings(update.state.settings.clone()));
    }
    update.effects
}

/// The error is for the user to read.
pub(super) type Applied<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub(super) struct Update<'a> {
    pub state: &'a mut State,
    pub effects: Vec<Effect>,
}

impl Update<'_> {
    fn apply(&mut self, action: Action) -> Applied {
        let state = &mut *self.state;
        // News that is no error has been read once the user gets on with the work.
        if matches!(action, Action::Pointer(Pointer::Pressed(..)) | Action::Edit(_) | Action::Step | Action::ToggleRun)
        {
            state.notice.take_if(|notice| !notice.is_error);
        }
        match action {
            Action::ToggleRun => self.run(!self.state.running),
            Action::Step => self.step(1),
            Action::BigStep => self.step(BIG_STEP),
            Action::SetSpeed(index) => self.set_speed(index),
            Action::Faster => self.set_speed(self.state.speed_index() + 1),
            Action::Slower => self.set_speed(self.state.speed_index().saturating_sub(1)),
            Action::Reset => {
                self.run(false);
                self.replace(Command::Reset);
            }
            Action::Clear => {
                self.run(false);
                self.refill(Content::Empty)?;
            }
            Action::Fill => self.fill()?,
            Action::FillWithSeed(seed) => {
                state.forms.seed = seed.to_string();
                self.fill()?;
            }
            Action::ApplyGrid => self.apply_grid()?,
            Action::Load(content) => self.load(content),
            Action::Open(path) => self.open(path),
            Action::OpenEntry(entry) => self.open_entry(entry),
            Action::Save => self.save()?,
            Action::Choose(event) => self.choose(event)?,
            Action::SetHalftone(halftone) => {
                state.reading.halftone = halftone;
                if state.setup.about.format == Some(Format::Picture) {
                    self.replace(Command::Redraw(halftone));
                }
            }
            Action::FileRequest(request) => self.request_file_work(request),
            Action::Recover(restore) => self.recover(restore),
            Action::PutOffRecovery => state.orphans.clear(),
            Action::SetRule(rule) => self.set_rule(rule),
            Action::ApplyRule => self.apply_rule()?,
            Action::ShowOffRule(named) => {
                state.forms.density = named.density;
                self.fill()?;
                self.run(true);
            }
            Action::ToggleRule { alive, neighbours } => {
                let rule = state.setup.rule.as_square().ok_or("this rule does not go by a count of neighbours")?;
                let toggled = rule.toggled(alive, neighbours)?;
                self.set_rule(toggled.into());
            }
            Action::SetEngine(choice) => self.replace(Command::SwitchEngine(choice)),
            Action::GoToGeneration => self.travel(Command::GoTo(parse_whole(&self.state.forms.generation)?)),
            Action::Scrub(generation) => self.travel(Command::GoTo(generation)),
            Action::StepBack => self.travel(Command::StepBack),
            Action::Undo => self.travel(Command::Undo),
            Action::Redo => self.travel(Command::Redo),
            Action::Identify => self.travel(Command::Identify(self.state.painting.selection)),
            Action::Settle => {
                state.settings.show_graph = true;
                // The graph must be showing before the run, to get its samples.
                self.request_pictures();
                self.travel(Command::Settle);
            }
            Action::GoToPosition => self.go_to_position()?,
            Action::FindActivity => self.command(Command::FindActivity),
            Action::Cancel if state.task.is_some() => self.effects.push(Effect::CancelTask),
            Action::Cancel => {
                state.show_help = false;
                state.notice = None;
                state.painting.let_go();
            }
            Action::Close => self.close(),
            Action::Pointer(event) => self.point(event)?,
            Action::Edit(editing) => self.edit(editing)?,
            Action::SetTool(tool) => self.set_tool(tool),
            Action::Navigate(navigation) => self.navigate(navigation),
            Action::Adjust(settings) => state.settings = settings,
            Action::ShowActivity(show) => state.show_activity = show,
            Action::ShowCounts(show) => self.show_counts(show),
            Action::ShowHelp(show) => state.show_help = show,
            Action::EditForms(forms) => state.forms = *forms,
            Action::DismissNotice => state.notice = None,
            Action::Compare(event) => self.compare(event)?,
            Action::Count(event) => self.count(event),
            Action::Experiment(event) => self.experiment(event)?,
            Action::Play(event) => self.play(event),
            Action::Reply(reply) => self.receive(reply)?,
            Action::FileReply(reply) => self.receive_file_reply(reply)?,
        }
        Ok(())
    }

    pub fn run(&mut self, running: bool) {
        self.state.running = running;
        let speed = self.state.speed();
        self.command(Command::Run(running.then_some(speed)));
    }

    /// Stops a run for a command that goes to another moment, or looks at this one.
    pub fn travel(&mut self, command: Command) {
        if self.state.running {
            self.run(false);
        }
        self.replace(command);
    }

    fn step(&mut self, generations: u64) {
        if self.state.running {
            self.run(false);
        }
        self.command(Command::Step(generations));
    }

    fn set_speed(&mut self, index: usize) {
        self.state.settings.speed = RATES.get(index).copied().unwrap_or(0);
        self.state.settings.accelerates = index > RATES.len();
        if self.state.running {
            self.run(true);
        }
    }

    fn apply_rule(&mut self) -> Applied {
        let text = self.state.forms.rule.clone();
        let (name, grid) = split_off_grid(&text)?;
        if RuleLibrary::may_need_a_file(name) {
            self.replace(Command::FindRule(name.to_owned()));
        } else {
            self.set_rule(name.parse()?);
        }
        if let Some(grid) = grid {
            self.replace(Command::Reshape(grid));
        }
        Ok(())
    }

    pub fn set_rule(&mut self, rule: Rule) {
        self.state.forms.rule = rule.to_string();
        self.show_rule(rule.clone());
        self.command(Command::SetRule(rule));
    }

    pub fn show_rule(&mut self, rule: Rule) {
        self.state.viewport.camera.set_hexagonal(rule.is_hexagonal());
        if rule != self.state.setup.rule {
            if u16::from(self.state.forms.painted_state) >= rule.states() {
                self.state.forms.painted_state = 1;
            }
            self.state.forms.rule = rule.to_string();
            self.state.setup.rule = rule;
        }
    }

    fn apply_grid(&mut self) -> Applied {
        let [width, height] = self.size_in_form()?;
        let topology = self.state.setup.topology.changed_to([Some(width), Some(height)], self.state.forms.edges)?;
        self.replace(Command::Reshape(topology));
        Ok(())
    }

    fn recover(&mut self, restore: bool) {
        let Some(orphan) = self.state.orphans.pop() else { return };
        if restore {
            self.travel(Command::Recover(orphan.path));
        } else {
            self.request_file_work(FileRequest::DiscardOrphan(orphan.path));
        }
    }

    fn go_to_position(&mut self) -> Applied {
        let [x, y] = &self.state.forms.position;
        let cell = Point::new(parse_whole(x)?, parse_whole(y)?);
        let topology = self.state.setup.topology;
        if !topology.extent().contains(cell) {
            return Err(format!("({}, {}) lies outside the {topology}", cell.x, cell.y).into());
        }
        self.navigate(Navigation::CentreOn(cell));
        Ok(())
    }

    fn show_counts(&mut self, show: bool) {
        self.state.show_counts = show;
        let zoom = self.state.viewport.camera.zoom();
        if show && zoom < State::COUNTS_ZOOM {
            self.navigate(Navigation::Zoom(COMFORTABLE_COUNTS_ZOOM / zoom, None));
        }
    }

    fn fill(&mut self) -> Applied {
        let seed = parse_whole(&self.state.forms.seed)?;
        self.refill(Content::Soup { density: self.state.forms.density, seed })
    }

    fn refill(&mut self, content: Content) -> Applied {
        let is_open_soup = self.state.setup.topology.grid().is_none() && content != Content::Empty;
        let soup_size = if is_open_soup { self.size_in_form()? } else { DEFAULT_SIZE };
        self.replace(Command::Refill { content, soup_size, fit: is_open_soup });
        Ok(())
    }

    fn size_in_form(&self) -> Applied<[u64; 2]> {
        let [width, height] = &self.state.forms.size;
        Ok([parse_whole(width)?, parse_whole(height)?])
    }

    pub fn navigate(&mut self, navigation: Navigation) {
        // A game has a larger canvas, so a fit that is waiting must go on waiting for the editor's.
        if let Navigation::Resize(size) = navigation
            && self.state.game.is_some()
        {
            return self.state.viewport.camera.resize(size);
        }
        let topology = self.state.setup.topology;
        let bounds = self.state.status.census.bounds;
        let pattern = bounds.and_then(|bounds| bounds.grown(FIT_MARGIN).intersection(topology.extent()));
        let subject = pattern.or(topology.grid()).unwrap_or(Rect::centred(EMPTY_VIEW_SIDE, EMPTY_VIEW_SIDE));
        self.state.viewport.navigate(navigation, subject);
    }

    fn request_pictures(&mut self) {
        let state = &*self.state;
        let extent = state.setup.topology.extent();
        let minimap = state.minimap().and_then(|camera| camera.frame(extent));
        let camera = state.viewport.camera;
        let settings = &state.settings;
        let shows_counts = state.show_counts && camera.zoom() >= State::COUNTS_ZOOM;
        let view = View {
            canvas: camera.frame(extent),
            activity: state.show_activity,
            colouring: settings.colouring,
            forecast: shows_counts.then(|| camera.visible().grown(FORECAST_MARGIN)),
            pointed: state.cell_to_name(),
            minimap,
            graph: settings.show_graph,
        };
        let has_changed = view != state.pictures.view;
        self.state.pictures.view = view;
        if has_changed {
            self.command(Command::Look(view));
        }
    }

    /// Sends a command whose outcome outdates any notice.
    pub fn replace(&mut self, command: Command) {
        self.state.notice = None;
        if matches!(command, Command::Load { .. }) {
            self.state.painting.selection = None;
        }
        if matches!(command, Command::Load { .. } | Command::Refill { .. } | Command::Recover(_)) {
            self.state.objects.forget();
        }
        self.command(command);
    }

    pub fn command(&mut self, command: Command) {
        self.effects.push(Effect::Simulate(command));
    }

    pub fn inform(&mut self, text: String) {
        self.state.notice = Some(Notice { text, is_error: false });
    }
}
