//! Takes winit's events to the app, once there is one.

use std::sync::mpsc;

use lifescope_core::platform::threads::spawn_local;
use lifescope_window::state::Action;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::WindowId;

use super::startup::Startup;
use super::{App, WindowError};

/// winit makes windows only inside its loop, so the app starts there.
pub(super) struct Handler<F> {
    startup: Option<(Startup, EventLoopProxy<()>)>,
    /// In a browser, the app arrives here some time after its window has been made.
    arrival: Option<mpsc::Receiver<Result<App, WindowError>>>,
    app: Option<App>,
    /// This is told why the window could not go on.
    on_failure: F,
}

impl<F: FnMut(WindowError)> Handler<F> {
    pub fn new(startup: Startup, waker: EventLoopProxy<()>, on_failure: F) -> Self {
        Self { startup: Some((startup, waker)), arrival: None, app: None, on_failure }
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, error: WindowError) {
        (self.on_failure)(error);
        event_loop.exit();
    }

    fn look_for_the_app(&mut self, event_loop: &ActiveEventLoop) {
        match self.arrival.as_ref().and_then(|arrival| arrival.try_recv().ok()) {
            Some(Ok(app)) => self.app = Some(app),
            Some(Err(error)) => self.fail(event_loop, error),
            None => {}
        }
    }
}

impl<F: FnMut(WindowError)> ApplicationHandler for Handler<F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some((startup, waker)) = self.startup.take() else { return };
        let start = match startup.make_window(event_loop, waker.clone()) {
            Ok(start) => start,
            Err(error) => return self.fail(event_loop, error),
        };
        let (sender, arrival) = mpsc::channel();
        self.arrival = Some(arrival);
        spawn_local(move || {
            _ = sender.send(start());
            _ = waker.send_event(());
        });
        self.look_for_the_app(event_loop);
    }

    fn new_events(&mut self, event_loop: &ActiveEventLoop, cause: StartCause) {
        if let StartCause::ResumeTimeReached { .. } = cause
            && let Some(app) = &self.app
        {
            event_loop.set_control_flow(ControlFlow::Wait);
            app.screen.window.request_redraw();
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        self.look_for_the_app(event_loop);
        // Mail is collected here too, since a hidden window draws no frames and pictures would pile up.
        if let Some(app) = &mut self.app {
            app.collect_mail();
            match event_loop.control_flow() {
                _ if Instant::now() >= app.rests_until => app.screen.window.request_redraw(),
                ControlFlow::WaitUntil(due) if due <= app.rests_until => {}
                _ => event_loop.set_control_flow(ControlFlow::WaitUntil(app.rests_until)),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = &mut self.app else { return };
        match event {
            WindowEvent::CloseRequested => app.dispatch(Action::Close),
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => match app.frame() {
                Ok(next) => event_loop.set_control_flow(next.map_or(ControlFlow::Wait, ControlFlow::WaitUntil)),
                Err(error) => self.fail(event_loop, error),
            },
            // egui does not tell repeats apart until after the shortcuts are taken.
            WindowEvent::KeyboardInput { event, .. } if event.repeat && app.state.game.is_some() => {}
            WindowEvent::DroppedFile(path) => app.dispatch(Action::Open(path)),
            WindowEvent::Resized(_) => {
                app.note_layout();
                app.screen.handle(event);
            }
            event => app.screen.handle(event),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.app.as_ref().is_some_and(|app| app.has_quit) {
            event_loop.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the connection to the display does.
        self.app = None;
    }
}
