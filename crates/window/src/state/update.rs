//! The one function that changes the state. The other `impl Update` blocks hold parts of it.

use lifescope_core::text::parse_whole;
use lifescope_formats::Format;
use lifescope_simulator::source::SourceKind;

use super::{Action, Effect, Notice, Pointer, RATES, State};
use crate::simulation::Command;
use crate::storage::{FileRequest, Settings};

/// A big step advances this many generations.
const BIG_STEP: u64 = 100;

/// Applies an action, and returns what others must do about it.
pub fn update(state: &mut State, action: Action) -> Vec<Effect> {
    let mut update = Update { reported_settings: state.settings.clone(), state, effects: Vec::new() };
    if let Err(error) = update.apply(action) {
        update.state.notice = Some(Notice { text: error.to_string(), is_error: true });
    }
    update.request_pictures();
    if update.state.settings != update.reported_settings {
        update.request_file_work(FileRequest::SaveSettings(update.state.settings.clone()));
    }
    update.effects
}

/// The error is for the user to read.
pub(super) type Applied<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub(super) struct Update<'a> {
    pub state: &'a mut State,
    pub effects: Vec<Effect>,
    /// The file thread knows of these. Any difference from them is saved.
    pub reported_settings: Settings,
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
            Action::ToggleRun => self.run(!self.state.document.running),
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
                self.refill(SourceKind::Empty)?;
            }
            Action::Fill => self.fill()?,
            Action::FillWithSeed(seed) => {
                state.forms.seed = seed.to_string();
                self.fill()?;
            }
            Action::ApplyGrid => self.apply_grid()?,
            Action::Load(content) => self.load(content),
            Action::LoadSoup(preset) => self.load_soup(preset)?,
            // A file that is dropped on a game would replace the pattern unseen.
            Action::Open(_) if state.game.is_some() => {}
            Action::Open(path) => self.open(path),
            Action::OpenEntry(entry) => self.open_entry(entry),
            Action::OpenLink(link) => self.open_link(Box::new((*link)?)),
            Action::CopyLink => self.ask_for_link(),
            Action::OpenWholePage => self.effects.push(Effect::OpenWholePage),
            Action::Save => self.save()?,
            Action::Choose(event) => self.choose(event)?,
            Action::SetHalftone(halftone) => {
                state.reading.halftone = halftone;
                if state.document.setup.metadata.format == Some(Format::Picture) {
                    self.replace(Command::Redraw(halftone));
                }
            }
            Action::FileRequest(request) => self.request_file_work(request),
            Action::Recover(restore) => self.recover(restore),
            Action::PutOffRecovery => state.orphans.clear(),
            Action::SetRule(rule) => self.set_rule(rule),
            Action::ApplyRule(text) => self.apply_rule(&text)?,
            Action::RunSoup(density) => {
                state.forms.density = density;
                self.fill()?;
                self.run(true);
            }
            Action::ToggleRule { alive, neighbours } => {
                let rule =
                    state.document.setup.rule.as_square().ok_or("this rule does not go by a count of neighbours")?;
                let toggled = rule.toggled(alive, neighbours)?;
                self.set_rule(toggled.into());
            }
            Action::SetEngine(choice) => self.replace(Command::SwitchEngine(choice)),
            Action::GoToGeneration => self.travel(Command::GoTo(parse_whole(&self.state.forms.generation)?)),
            Action::Scrub(generation) => self.travel(Command::GoTo(generation)),
            Action::StepBack => self.travel(Command::StepBack),
            Action::Undo => self.travel(Command::Undo),
            Action::Redo => self.travel(Command::Redo),
            Action::Identify => self.travel(Command::Identify(self.state.document.painting.selection)),
            Action::Settle => {
                state.settings.show_graph = true;
                // The graph must be showing before the run, to get its samples.
                self.request_pictures();
                self.travel(Command::Settle);
            }
            Action::GoToPosition => self.go_to_position()?,
            Action::FindActivity => self.command(Command::FindActivity),
            Action::Cancel if state.document.task.is_some() => self.effects.push(Effect::CancelTask),
            Action::Cancel => self.cancel(),
            Action::Close => self.close(),
            Action::Pointer(event) => self.point(event)?,
            Action::Edit(editing) => self.edit(editing)?,
            Action::SetTool(tool) => self.set_tool(tool),
            Action::Navigate(navigation) => self.navigate(navigation),
            Action::Adjust(settings) => state.settings = settings,
            Action::ShowActivity(show) => state.show_activity = show,
            Action::ShowCounts(show) => self.show_counts(show),
            Action::ShowHelp(show) => state.show_help = show,
            Action::ShowCommandSearch(show) => {
                state.show_command_search = show;
                state.forms.command_search = Default::default();
            }
            Action::HidePanels(hide) => state.hides_panels = hide,
            Action::ToggleFullScreen => self.effects.push(Effect::ToggleFullScreen),
            Action::OpenTab(tab) => {
                state.settings.tab = tab;
                state.settings.show_sidebar = true;
                state.hides_panels = false;
            }
            Action::Browse(event) => self.browse(event),
            Action::Atlas(event) => self.apply_to_atlas(event)?,
            Action::EditForms(forms) => state.forms = *forms,
            Action::DismissNotice => state.notice = None,
            Action::Compare(event) => self.compare(event)?,
            Action::Count(event) => self.count(event),
            Action::Kinds(list, action) => self.act_on_kinds(list, action)?,
            Action::Experiment(event) => self.experiment(event)?,
            Action::Play(event) => self.play(event),
            Action::Reply(reply) => self.receive(reply)?,
            Action::FileReply(reply) => self.receive_file_reply(reply),
        }
        Ok(())
    }

    /// Closes or lets go of whatever is foremost.
    fn cancel(&mut self) {
        let state = &mut *self.state;
        let painting = &mut state.document.painting;
        let is_holding = painting.held().is_some() || painting.ghost.is_some() || painting.selection.is_some();
        let had_a_message = state.notice.take().is_some() | std::mem::take(&mut state.show_help);
        if state.atlas.is_some() {
            state.atlas = None;
        } else if is_holding {
            painting.let_go();
        } else if !had_a_message {
            state.hides_panels = false;
        }
    }

    pub fn run(&mut self, running: bool) {
        self.state.document.running = running;
        let speed = self.state.speed();
        self.command(Command::Run(running.then_some(speed)));
    }

    /// Stops a run for a command that goes to another moment, or looks at this one.
    pub fn travel(&mut self, command: Command) {
        if self.state.document.running {
            self.run(false);
        }
        self.replace(command);
    }

    fn step(&mut self, generations: u64) {
        if self.state.document.running {
            self.run(false);
        }
        self.command(Command::Step(generations));
    }

    fn set_speed(&mut self, index: usize) {
        self.state.settings.speed = RATES.get(index).copied().unwrap_or(0);
        self.state.settings.accelerates = index > RATES.len();
        if self.state.document.running {
            self.run(true);
        }
    }

    fn recover(&mut self, restore: bool) {
        let Some(orphan) = self.state.orphans.pop() else { return };
        if restore {
            self.travel(Command::Recover(orphan.path));
        } else {
            self.request_file_work(FileRequest::DiscardOrphan(orphan.path));
        }
    }

    /// Sends a command whose outcome outdates any notice.
    pub fn replace(&mut self, command: Command) {
        self.state.notice = None;
        if matches!(command, Command::Load { .. }) {
            self.state.document.painting.selection = None;
            self.state.document.lent_colours = None;
        }
        if matches!(command, Command::Load { .. } | Command::Refill { .. } | Command::Recover(_)) {
            self.forget_findings();
        }
        self.command(command);
    }

    /// What was found out about one pattern does not hold for the next.
    pub fn forget_findings(&mut self) {
        self.state.document.objects = Default::default();
        self.state.atlas = None;
    }

    pub fn command(&mut self, command: Command) {
        self.effects.push(Effect::Simulate(command));
    }

    pub fn inform(&mut self, text: String) {
        self.state.notice = Some(Notice { text, is_error: false });
    }

    /// Shows `text` below whatever is showing already, for news that comes unasked.
    pub fn add_notice(&mut self, text: &str, is_error: bool) {
        match &mut self.state.notice {
            Some(notice) if notice.text.contains(text) => {}
            Some(notice) => {
                notice.text = format!("{}\n{text}", notice.text);
                notice.is_error |= is_error;
            }
            None => self.state.notice = Some(Notice { text: text.into(), is_error }),
        }
    }
}
