//! The one function that changes the state. The other `impl Update` blocks hold parts of it.

use lifescope_core::presentation::Speed;
use lifescope_core::text::parse_whole;
use lifescope_formats::Format;

use super::{Action, Browsing, Comparing, Document, Effect, Navigation, Notice, Pointer, RATES, State};
use crate::simulation::Command;
use crate::storage::{FileRequest, Section, Settings};

/// A big step advances this many generations.
const BIG_STEP: u64 = 100;

/// Applies an action, and returns what others must do about it.
pub fn update(state: &mut State, action: Action) -> Vec<Effect> {
    let old_settings = state.settings.clone();
    let mut update = Update { state, effects: Vec::new() };
    if let Err(error) = update.apply(action) {
        update.state.notice = Some(Notice { text: error.to_string(), is_error: true, moment: None });
    }
    update.tidy_documents();
    update.keep_address_true();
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
        // Another attempt outdates what was said of the last.
        if matches!(
            action,
            Action::ApplyRule(_)
                | Action::SetRule(_)
                | Action::ToggleRule { .. }
                | Action::ToggleHistory
                | Action::GoToPosition
                | Action::Post(_)
        ) {
            state.notice = None;
        }
        match action {
            Action::ToggleRun => self.run(!self.state.document.running),
            Action::Step => self.step(1),
            Action::BigStep => self.step(BIG_STEP),
            Action::SetSpeed(index) => self.set_speed(index),
            Action::Faster => {
                let is_between = matches!(state.speed(), Speed::PerSecond(rate) if !RATES.contains(&rate));
                self.set_speed(self.state.speed_index() + usize::from(!is_between));
            }
            Action::Slower => self.set_speed(self.state.speed_index().saturating_sub(1)),
            Action::Reset => {
                self.run(false);
                self.replace(Command::Reset);
                if self.state.document.playback.is_on {
                    self.state.document.playback.start();
                }
            }
            Action::Clear => {
                self.run(false);
                self.clear();
            }
            Action::Fill => self.fill(false)?,
            Action::FillWithSeed(seed) => {
                state.forms.seed = seed.to_string();
                self.fill(false)?;
            }
            Action::ApplyGrid => self.apply_grid()?,
            Action::Load(content) => self.load(content)?,
            Action::OpenOwnPreset(path) => self.open_paused(Command::OpenOwnPreset(path))?,
            Action::LoadSoup(preset) => self.load_soup(preset)?,
            // A file that is dropped on a game would replace the pattern unseen.
            Action::Open(_) if state.game.is_some() => {}
            Action::Open(path) => self.open(path)?,
            Action::OpenEntry(entry) => self.open_entry(entry)?,
            Action::OpenLink(link) => self.open_link((*link)?)?,
            Action::LeaveLink => self.leave_link()?,
            Action::CopyLink => self.ask_for_link(),
            Action::CopyText(text) => {
                self.effects.push(Effect::WriteClipboard(text));
                self.inform("Copied.".into());
            }
            Action::Post(event) => self.post(event)?,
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
            Action::Recover(restore) => self.recover(restore)?,
            Action::RecoverAll => {
                // The last is restored first, and the tabs are to come in their old order.
                state.orphans.reverse();
                while !self.state.orphans.is_empty() {
                    self.recover(true)?;
                }
            }
            Action::PutOffRecovery => state.has_put_off_recovery = true,
            Action::SetRule(rule) => self.set_rule(rule),
            Action::ApplyRule(text) => self.apply_rule(&text)?,
            Action::RunSoup(density) => {
                state.forms.density = density;
                self.fill(true)?;
            }
            Action::ToggleRule { alive, neighbours } => {
                let rule =
                    state.document.setup.rule.as_square().ok_or("this rule does not go by a count of neighbours")?;
                let toggled = rule.toggled(alive, neighbours)?;
                self.set_rule(toggled.into());
            }
            Action::ToggleHistory => self.toggle_history()?,
            Action::SetEngine(choice) => self.replace(Command::SwitchEngine(choice)),
            Action::GoToGeneration => self.travel(Command::GoTo(parse_whole(&self.state.forms.generation)?)),
            Action::Scrub(generation) => self.travel(Command::GoTo(generation)),
            Action::StepBack => self.travel(Command::StepBack),
            Action::Undo => self.travel(Command::Undo),
            Action::Redo => self.travel(Command::Redo),
            Action::Identify(limit) => {
                self.open_panel(Section::Measure);
                self.travel(Command::Identify(limit));
            }
            Action::Settle => {
                state.settings.show_graph = true;
                // The graph must be showing before the run, to get its samples.
                self.request_pictures();
                self.travel(Command::Settle);
            }
            Action::GoToPosition => self.go_to_position()?,
            Action::FindActivity => self.command(Command::FindActivity),
            Action::Cancel if state.document.task.is_some() => self.effects.push(Effect::CancelTask(state.document.id)),
            Action::Cancel if state.comparison.progress.is_some() => self.compare(Comparing::Cancel)?,
            Action::Cancel => self.cancel(),
            Action::Close => self.close_window(),
            Action::Quit => self.effects.push(Effect::Quit),
            Action::Flush => {
                self.in_each_document(|update| update.command(Command::Flush));
                self.request_file_work(FileRequest::Flush);
            }
            Action::Documents(action) => self.act_on_documents(action)?,
            Action::InDocument(id, action) => self.in_document(id, |update| update.apply(*action))?,
            Action::Tick(seconds) => self.in_each_document(|update| {
                update.navigate(Navigation::Tick(seconds));
                update.pass_time(seconds);
            }),
            Action::SetScale(scale) => self.in_each_document(|update| update.state.document.viewport.scale = scale),
            Action::Pointer(event) => self.point(event),
            Action::Edit(editing) => self.edit(editing)?,
            Action::SetTool(tool) => self.set_tool(tool),
            Action::Navigate(navigation) => self.navigate(navigation),
            Action::Adjust(settings) => self.adjust(settings),
            Action::ShowActivity(show) => state.show_activity = show,
            Action::ShowCounts(show) => self.show_counts(show),
            Action::ShowHelp(show) => state.show_help = show,
            Action::ShowCommandSearch(show) => {
                state.show_command_search = show;
                state.forms.command_search = Default::default();
                // It finds files by name too.
                if show && state.browser.is_none() && state.host.has_folders() {
                    self.browse(Browsing::Enter(None));
                }
            }
            Action::ShowWords(show) => state.show_words = show,
            Action::HidePanels(hide) => state.hides_panels = hide,
            Action::ToggleFullScreen => self.effects.push(Effect::ToggleFullScreen),
            Action::OpenPanel(panel) => self.open_panel(panel),
            Action::ClosePanel => state.settings.show_sidebar = false,
            Action::Browse(event) => self.browse(event),
            Action::Atlas(event) => self.apply_to_atlas(event)?,
            Action::EditForms(forms) => {
                if std::mem::replace(&mut state.forms, *forms).notes != state.forms.notes {
                    self.command(Command::SetNotes(self.state.forms.notes.clone()));
                }
            }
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
        let is_holding = painting.held().is_some()
            || painting.ghost.is_some()
            || painting.label.is_some()
            || painting.selection.is_some();
        let had_a_message = state.notice.take().is_some() | std::mem::take(&mut state.show_help);
        if state.atlas.is_some() {
            state.atlas = None;
        } else if state.document.finds_collisions {
            state.document.finds_collisions = false;
        } else if is_holding {
            self.let_go();
        } else if !had_a_message {
            state.hides_panels = false;
        }
    }

    pub fn open_panel(&mut self, panel: Section) {
        self.state.settings.tab = panel;
        self.state.settings.show_sidebar = true;
        self.state.hides_panels = false;
    }

    /// What the pattern has asked for becomes a part of the settings only once the user changes it.
    fn adjust(&mut self, mut new: Settings) {
        let shown = self.state.shown_settings();
        let State { settings, document: Document { presentation, .. }, .. } = &mut *self.state;
        if new.palette == shown.palette {
            new.palette = settings.palette;
        } else {
            (presentation.live, presentation.dead, presentation.lines) = (None, None, None);
            presentation.state_colours.retain(|&state, _| state > 1);
        }
        if new.colouring == shown.colouring {
            new.colouring = settings.colouring;
        } else {
            presentation.colouring = None;
        }
        if new.show_lines == shown.show_lines {
            new.show_lines = settings.show_lines;
        } else {
            presentation.shows_lines = None;
        }
        *settings = new;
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
        self.state.document.speed = Some(self.state.settings.speed());
        self.state.document.playback.paces = false;
        if self.state.document.running {
            self.run(true);
        }
    }

    /// Sends a command whose outcome outdates any notice.
    pub fn replace(&mut self, command: Command) {
        self.state.notice = None;
        self.command(command);
    }

    pub fn command(&mut self, command: Command) {
        self.effects.push(Effect::Simulate(self.state.document.id, command));
    }

    pub fn inform(&mut self, text: String) {
        self.state.notice = Some(Notice { text, is_error: false, moment: None });
    }

    /// Shows `text` below whatever is showing already, for news that comes unasked.
    pub fn add_notice(&mut self, text: &str, is_error: bool) {
        match &mut self.state.notice {
            Some(notice) if notice.text.contains(text) => {}
            Some(notice) => {
                notice.text = format!("{}\n{text}", notice.text);
                notice.is_error |= is_error;
            }
            None => self.state.notice = Some(Notice { text: text.into(), is_error, moment: None }),
        }
    }
}
