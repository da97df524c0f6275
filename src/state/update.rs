//! The one function that changes the state.

use super::painting::Gesture;
use super::{Action, Comparing, Effect, Navigation, Notice, SPEEDS, State};
use crate::grid::{Brush, Edges, Point, Rect, Topology};
use crate::numbers::parse_whole;
use crate::pattern::parse_rule_and_grid;
use crate::rule::{Neighbourhood, Rule};
use crate::simulation::{Command, Reply, View};
use crate::source::{Content, DEFAULT_SIZE, Source};

/// Generations in a big step.
pub(crate) const BIG_STEP: u64 = 100;

/// Applies an action, and returns what others must do about it.
pub(crate) fn update(state: &mut State, action: Action) -> Vec<Effect> {
    let mut update = Update { state, effects: Vec::new() };
    if let Err(text) = update.apply(action) {
        update.state.notice = Some(Notice { text, is_error: true });
    }
    update.request_pictures();
    update.effects
}

/// The error is for the user to read.
type Applied<T = ()> = Result<T, String>;

struct Update<'a> {
    state: &'a mut State,
    effects: Vec<Effect>,
}

impl Update<'_> {
    fn apply(&mut self, action: Action) -> Applied {
        let state = &mut *self.state;
        match action {
            Action::ToggleRun => self.run(!self.state.running),
            Action::Step => self.step(1),
            Action::BigStep => self.step(BIG_STEP),
            Action::SetSpeed(index) => self.set_speed(index),
            Action::Faster => self.set_speed(self.state.speed + 1),
            Action::Slower => self.set_speed(self.state.speed.saturating_sub(1)),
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
            Action::ApplyGrid => {
                let [width, height] = self.size_in_form()?;
                let topology = Topology::new(width, height, self.state.forms.edges);
                self.replace(Command::Reshape(topology.map_err(|error| error.to_string())?));
            }
            Action::LoadPreset(preset) => {
                self.replace(Command::Load { source: Source::new(Content::Preset(preset)), fit: true })
            }
            Action::Open(path) => {
                self.run(false);
                self.replace(Command::Load { source: Source::new(Content::File(path)), fit: true });
            }
            Action::Save(path) => self.command(Command::Save(path)),
            Action::SetRule(rule) => self.set_rule(rule),
            Action::ApplyRule => {
                let (rule, grid) = parse_rule_and_grid(&state.forms.rule).map_err(|error| error.to_string())?;
                self.set_rule(rule);
                grid.into_iter().for_each(|grid| self.replace(Command::Reshape(grid)));
            }
            Action::ShowOffRule(named) => {
                state.forms.density = named.density;
                self.fill()?;
                self.run(true);
            }
            Action::ToggleRule { alive, neighbours } => {
                let rule = state.setup.rule.toggled(alive, neighbours).map_err(|error| error.to_string())?;
                self.set_rule(rule);
            }
            Action::SetEngine(kind) => self.replace(Command::SwitchEngine(kind)),
            Action::GoToGeneration => {
                let generation = parse_whole(&state.forms.generation)?;
                state.running = false;
                self.command(Command::GoTo(generation));
            }
            Action::GoToPosition => {
                let cell = Point::new(parse_whole(&state.forms.position[0])?, parse_whole(&state.forms.position[1])?);
                if !state.setup.topology.extent().contains(cell) {
                    return Err(format!("({}, {}) lies outside the {}", cell.x, cell.y, state.setup.topology));
                }
                self.navigate(Navigation::CentreOn(cell));
            }
            Action::FindActivity => self.command(Command::FindActivity),
            Action::Cancel => {
                (state.show_help, state.notice) = (false, None);
                self.effects.extend(self.state.task.map(|_| Effect::CancelTask));
            }
            Action::Pointer(event) => match state.painting.handle(event, &state.viewport.camera) {
                Some(Gesture::Edit(edit)) => self.command(Command::Edit(edit)),
                Some(Gesture::Navigate(navigation)) => self.navigate(navigation),
                None => {}
            },
            Action::Navigate(navigation) => self.navigate(navigation),
            Action::SetBrush(diameter) => state.painting.brush = Brush::new(diameter),
            Action::SetPalette(palette) => state.palette = palette,
            Action::ShowLines(show) => state.show_lines = show,
            Action::ShowActivity(show) => state.show_activity = show,
            Action::ShowTab(tab) => state.tab = tab,
            Action::ShowHelp(show) => state.show_help = show,
            Action::EditForms(forms) => state.forms = forms,
            Action::DismissNotice => state.notice = None,
            Action::Compare(event) => self.compare(event)?,
            Action::Reply(reply) => self.receive(reply)?,
        }
        Ok(())
    }

    fn receive(&mut self, reply: Reply) -> Applied {
        let state = &mut *self.state;
        match reply {
            Reply::Setup(setup) => {
                if setup.topology != state.setup.topology {
                    state.forms.edges = setup.topology.edges();
                    setup
                        .topology
                        .size()
                        .into_iter()
                        .for_each(|size| state.forms.size = size.map(|side| side.to_string()));
                }
                let notice = setup.about.notice.clone().filter(|_| setup.about != state.setup.about);
                self.show_rule(setup.rule.clone());
                self.state.setup = setup;
                notice.into_iter().for_each(|notice| self.inform(notice));
            }
            Reply::Fit => self.navigate(Navigation::Fit),
            Reply::Status(status) => {
                state.status = status;
                status.census.bounds.into_iter().for_each(|bounds| state.viewport.follow(bounds));
            }
            Reply::Canvas { cells, activity, edits } => {
                (state.pictures.cells, state.pictures.activity) = (cells, activity);
                state.painting.confirm(edits);
            }
            Reply::Minimap(picture) => state.pictures.minimap = Some(picture),
            Reply::Task(task) => state.task = task,
            Reply::Activity(Some(area)) => self.navigate(Navigation::FlyTo(area)),
            Reply::Activity(None) => self.inform("Everything has settled.".into()),
            Reply::Saved { path, warning } => {
                self.inform(format!("Saved {}. {}", path.display(), warning.unwrap_or_default()))
            }
            Reply::Failed { message, stopped } => {
                state.running &= !stopped;
                return Err(message);
            }
        }
        Ok(())
    }

    fn compare(&mut self, event: Comparing) -> Applied {
        let comparison = &mut self.state.comparison;
        match event {
            Comparing::Start if comparison.progress.is_some() => {}
            Comparing::Start => {
                (comparison.progress, comparison.report) = (Some(0.0), None);
                // A run would compete for the hardware being timed.
                self.run(false);
                self.effects.push(Effect::StartComparison(self.state.setup.rule.clone()));
            }
            Comparing::Cancel => self.effects.push(Effect::CancelComparison),
            Comparing::Progress(share) => comparison.progress = Some(share),
            Comparing::Results(report) => comparison.report = Some(report),
            Comparing::Ended(failure) => {
                comparison.progress = None;
                return failure.map_or(Ok(()), Err);
            }
        }
        Ok(())
    }

    fn run(&mut self, running: bool) {
        self.state.running = running;
        self.command(Command::Run(running.then_some(SPEEDS[self.state.speed])));
    }

    fn step(&mut self, generations: u64) {
        if self.state.running {
            self.run(false);
        }
        self.command(Command::Step(generations));
    }

    fn set_speed(&mut self, index: usize) {
        self.state.speed = index.min(SPEEDS.len() - 1);
        if self.state.running {
            self.run(true);
        }
    }

    fn set_rule(&mut self, rule: Rule) {
        self.state.forms.rule = rule.to_string();
        self.show_rule(rule.clone());
        self.command(Command::SetRule(rule));
    }

    fn show_rule(&mut self, rule: Rule) {
        self.state.viewport.camera.set_hexagonal(rule.neighbourhood() == Neighbourhood::Hexagonal);
        if rule != self.state.setup.rule {
            (self.state.forms.rule, self.state.setup.rule) = (rule.to_string(), rule);
        }
    }

    fn fill(&mut self) -> Applied {
        let seed = parse_whole(&self.state.forms.seed)?;
        self.refill(Content::Soup { density: self.state.forms.density, seed })
    }

    fn refill(&mut self, content: Content) -> Applied {
        let is_open_soup = self.state.setup.topology.edges() == Edges::Open && content != Content::Empty;
        let soup_size = if is_open_soup { self.size_in_form()? } else { DEFAULT_SIZE };
        self.replace(Command::Refill { content, soup_size, fit: is_open_soup });
        Ok(())
    }

    fn size_in_form(&self) -> Applied<[u64; 2]> {
        let [width, height] = &self.state.forms.size;
        Ok([parse_whole(width)?, parse_whole(height)?])
    }

    fn navigate(&mut self, navigation: Navigation) {
        let (topology, bounds) = (self.state.setup.topology, self.state.status.census.bounds);
        // A small pattern gets room to move in, and an empty universe shows its middle.
        let pattern = bounds.map(|bounds| bounds.grown(8)).and_then(|area| area.intersection(topology.extent()));
        let subject = pattern.or(topology.grid()).unwrap_or(Rect::centred(64, 64));
        self.state.viewport.navigate(navigation, subject);
    }

    fn request_pictures(&mut self) {
        let (state, extent) = (&*self.state, self.state.setup.topology.extent());
        let minimap = state.minimap().and_then(|camera| camera.frame(extent));
        let view = View { canvas: state.viewport.camera.frame(extent), activity: state.show_activity, minimap };
        if view != std::mem::replace(&mut self.state.pictures.view, view) {
            self.command(Command::Look(view));
        }
    }

    /// Sends a command that replaces the universe, which outdates any notice about it.
    fn replace(&mut self, command: Command) {
        self.state.notice = None;
        self.command(command);
    }

    fn command(&mut self, command: Command) {
        self.effects.push(Effect::Simulate(command));
    }

    fn inform(&mut self, text: String) {
        self.state.notice = Some(Notice { text, is_error: false });
    }
}
