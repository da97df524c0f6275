//! Obeys the script of a pattern: its view, its pauses, and where it stops or starts again.

use std::sync::Arc;

use lifescope_core::presentation::Speed;
use lifescope_simulator::script::{Script, ScriptTime};

use super::Document;
use super::update::Update;
use crate::simulation::{Command, Run};

#[derive(Clone, Debug, Default)]
pub struct Playback {
    pub script: Option<Arc<Script>>,
    /// A script that has only been typed, or brought back by undo, shows its labels and does nothing else.
    pub(super) is_on: bool,
    /// The script has the view and the speed until the user takes them.
    pub(super) steers: bool,
    pub(super) paces: bool,
    /// This is the latest pause.
    pause: ScriptTime,
    is_pausing: bool,
}

impl Playback {
    pub(super) fn start(&mut self) {
        let script = self.script.take();
        let steers = script.as_ref().is_some_and(|script| script.steers());
        *self = Self { is_on: script.is_some(), steers, paces: true, script, ..Self::default() };
    }

    pub(super) fn sets_the_speed(&self) -> bool {
        self.paces && self.obeyed().is_some_and(|script| script.presentation.speed.is_some())
    }

    pub(super) fn is_pausing(&self) -> bool {
        self.is_pausing
    }

    fn time_in(&self, generation: u64) -> ScriptTime {
        if self.pause.generation == generation { self.pause } else { ScriptTime { generation, waited: 0.0 } }
    }

    fn obeyed(&self) -> Option<Arc<Script>> {
        self.script.clone().filter(|_| self.is_on)
    }
}

impl Document {
    /// Returns how far the script has got in the picture on the screen.
    pub fn script_time(&self) -> ScriptTime {
        self.playback.time_in(self.pictures.generation.saturating_sub(self.status.span.first))
    }

    pub(super) fn follow_the_script(&mut self) {
        let has_a_canvas = !self.viewport.camera.size().contains(&0.0);
        if let Some(script) = self.playback.obeyed().filter(|_| self.playback.steers && has_a_canvas)
            && self.painting.held().is_none()
        {
            let viewport = &self.viewport;
            let camera =
                script.camera_at(self.script_time(), viewport.camera, viewport.scale, self.status.census.bounds);
            self.viewport.set_camera(camera);
        }
    }
}

impl Update<'_> {
    pub fn run(&mut self, running: bool) {
        self.state.document.running = running;
        self.state.document.playback.is_pausing = false;
        if running {
            self.run_from(self.state.document.status.generation, false);
        } else {
            self.command(Command::Run(None));
        }
    }

    /// A run has come to a generation in which the script has something to do.
    pub fn arrive(&mut self, generation: u64) {
        let document = &mut self.state.document;
        let elapsed = generation.saturating_sub(document.status.span.first);
        if document.playback.obeyed().is_some_and(|script| script.stop == Some(elapsed)) {
            document.running = false;
        } else if document.running {
            self.run_from(generation, true);
        }
    }

    pub fn pass_time(&mut self, seconds: f64) {
        let document = &mut self.state.document;
        let playback = &mut document.playback;
        if playback.is_pausing && document.running {
            playback.pause.waited += seconds;
            if !playback.obeyed().is_some_and(|script| script.is_pausing(playback.pause)) {
                let generation = document.status.span.first.saturating_add(playback.pause.generation);
                self.run_from(generation, true);
            }
        }
    }

    fn run_from(&mut self, generation: u64, resumes: bool) {
        let first = self.state.document.status.span.first;
        let playback = &mut self.state.document.playback;
        playback.is_pausing = false;
        let Some(script) = playback.obeyed() else {
            return self.command(Command::Run(Some(self.state.speed().into())));
        };
        let time = playback.time_in(generation.saturating_sub(first));
        playback.pause = time;
        if script.is_pausing(time) {
            playback.is_pausing = true;
            return self.command(Command::Run(None));
        }
        if script.restart.is_some_and(|restart| time.generation >= restart) {
            self.command(Command::GoTo(first));
            return self.run_from(first, resumes);
        }
        let pace = script.pace_at(time).filter(|_| playback.paces);
        if let Some(pace) = pace {
            self.state.document.speed = Some(Speed::PerSecond(pace.rate));
        }
        let end = script.next_halt(time.generation).map(|halt| first.saturating_add(halt));
        self.command(Command::Run(Some(Run {
            speed: self.state.speed(),
            step: pace.map_or(1, |pace| pace.step),
            end,
            resumes,
        })));
    }
}
