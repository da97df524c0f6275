//! Moving the camera, at once or smoothly.

use lifescope_core::grid::Rect;
use lifescope_core::presentation::ViewRect;
use lifescope_graphics::render::{Camera, Pixel, eased};

use super::Navigation;

/// What remains of a zoom decays exponentially, at this rate a second.
const GLIDE_RATE: f64 = 22.0;
/// A flight ends with this many cells around its target, so that the surroundings show.
const FLIGHT_MARGIN: i64 = 48;
/// A zoom ends once the logarithm of its ratio to the target is smaller than this.
const ZOOM_TOLERANCE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Glide {
    Zoom { target: f64, anchor: Pixel },
    Flight(Flight),
}

/// A flight to a far place has two legs: up to where both ends are in view, and down again.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Flight {
    from: Camera,
    to: Camera,
    then: Option<Camera>,
    share: f64,
}

impl Flight {
    fn new(from: Camera, target: Camera) -> Self {
        let overview = from.overview_with(&target);
        Self { from, to: overview.unwrap_or(target), then: overview.and(Some(target)), share: 0.0 }
    }

    fn target(&self) -> Camera {
        self.then.unwrap_or(self.to)
    }

    /// A leg takes a little longer for each doubling of the zoom.
    fn seconds_for_leg(&self) -> f64 {
        (0.25 + 0.06 * (self.to.zoom() / self.from.zoom()).log2().abs()).min(1.0)
    }
}

#[derive(Clone, Debug)]
pub struct Viewport {
    pub camera: Camera,
    /// A point has this many pixels.
    pub scale: f64,
    pub keep_fitted: bool,
    glide: Option<Glide>,
    /// A fit that is asked for before the canvas has a size waits here.
    deferred_fit: Option<Rect>,
    /// So does a view that was asked for.
    deferred_view: Option<ViewRect>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            scale: 1.0,
            keep_fitted: false,
            glide: None,
            deferred_fit: None,
            deferred_view: None,
        }
    }
}

impl Viewport {
    /// Returns a fresh view on the same canvas.
    pub(super) fn blank(&self) -> Self {
        let mut camera = Camera::default();
        camera.resize(self.camera.size());
        Self { camera, scale: self.scale, ..Self::default() }
    }

    /// Stays where it is now, as it must under a brush.
    pub(super) fn hold_still(&mut self) {
        self.glide = None;
    }

    pub(super) fn set_camera(&mut self, camera: Camera) {
        *self = Self { camera, scale: self.scale, ..Self::default() };
    }

    pub fn is_moving(&self) -> bool {
        self.glide.is_some()
    }

    /// Returns the view of which to ask for a picture. While zooming out it runs ahead, so that the rim is not left blank.
    pub fn view_to_picture(&self) -> Camera {
        let zoom = self.camera.zoom();
        match self.glide {
            Some(Glide::Zoom { target, anchor }) if target < zoom => {
                let mut ahead = self.camera;
                ahead.zoom_to(target.max(zoom / 4.0), anchor);
                ahead
            }
            Some(Glide::Flight(flight)) if flight.to.zoom() < zoom => {
                let doublings_left = (zoom / flight.to.zoom()).log2();
                self.camera.toward(&flight.to, 1.5 / doublings_left)
            }
            _ => self.camera,
        }
    }

    /// `spec` is what fitting shows.
    pub(super) fn navigate(&mut self, navigation: Navigation, spec: Rect) {
        let middle = self.camera.size().map(|side| (side / 2.0).floor());
        if !matches!(navigation, Navigation::Resize(_) | Navigation::Tick(_) | Navigation::Fit | Navigation::FlyToFit) {
            self.keep_fitted = navigation == Navigation::KeepFitted(true);
        }
        match navigation {
            Navigation::Resize(size) => self.resize(size),
            Navigation::Pan(pixels) => {
                self.glide = self.glide.filter(|glide| matches!(glide, Glide::Zoom { .. }));
                self.camera.pan(pixels);
            }
            Navigation::Zoom(factor, anchor) => {
                let from = if let Some(Glide::Zoom { target, .. }) = self.glide { target } else { self.camera.zoom() };
                let target = Camera::settled_zoom(from, factor);
                self.glide = Some(Glide::Zoom { target, anchor: anchor.unwrap_or(middle) });
            }
            Navigation::Pinch(factor, anchor) => {
                self.glide = None;
                self.camera.zoom_to(self.camera.zoom() * factor, anchor.unwrap_or(middle));
            }
            Navigation::Fit => self.fit(spec),
            Navigation::FlyToFit | Navigation::KeepFitted(true) => self.fly_to(self.fitted_to(spec)),
            Navigation::KeepFitted(false) => {}
            Navigation::CentreOn(cell) => {
                self.glide = None;
                self.camera.centre_on(cell);
            }
            Navigation::FlyTo(area) => self.fly_to(self.fitted_to(area.grown(FLIGHT_MARGIN))),
            Navigation::Tick(seconds) => match self.glide {
                Some(Glide::Zoom { target, anchor }) => self.advance_zoom(target, anchor, seconds),
                Some(Glide::Flight(flight)) => self.advance_flight(flight, seconds),
                None => {}
            },
        }
    }

    /// Refits only when the pattern nears the rim or has shrunk a lot, so that the view is calm. It leaves at least
    /// `room` cells around the pattern.
    pub(super) fn follow(&mut self, bounds: Rect, room: i64) {
        if !self.keep_fitted {
            return;
        }
        let margin = bounds.width().max(bounds.height()) / 6 + room;
        let fitted = self.fitted_to(bounds.grown(margin));
        let view = if let Some(Glide::Flight(flight)) = self.glide { flight.target() } else { self.camera };
        let nears_rim = !view.shows(bounds.grown(margin / 3));
        let has_shrunk = fitted.zoom() > 2.0 * view.zoom();
        if nears_rim && (self.is_moving() || !self.camera.shows(bounds)) {
            // No flight could keep up with this pattern.
            self.camera = fitted;
            self.glide = None;
        } else if nears_rim || has_shrunk {
            self.fly_to(fitted);
        }
    }

    fn resize(&mut self, size: Pixel) {
        self.camera.resize(size);
        if let Some(Glide::Flight(flight)) = &mut self.glide {
            for camera in [&mut flight.from, &mut flight.to].into_iter().chain(&mut flight.then) {
                camera.resize(size);
            }
        }
        if let Some(area) = self.deferred_fit.take() {
            self.fit(area);
        }
        if let Some(view_rect) = self.deferred_view.take() {
            self.show(view_rect);
        }
    }

    pub(super) fn show(&mut self, view_rect: ViewRect) {
        self.glide = None;
        if self.camera.size().contains(&0.0) {
            self.deferred_view = Some(view_rect);
        } else {
            self.camera.show(view_rect);
        }
    }

    fn fit(&mut self, area: Rect) {
        self.glide = None;
        if self.camera.size().contains(&0.0) {
            self.deferred_fit = Some(area);
        } else {
            self.camera.fit(area);
        }
    }

    fn fitted_to(&self, area: Rect) -> Camera {
        let mut fitted = self.camera;
        fitted.fit(area);
        fitted
    }

    fn fly_to(&mut self, target: Camera) {
        if !self.camera.size().contains(&0.0) {
            self.glide = Some(Glide::Flight(Flight::new(self.camera, target)));
        }
    }

    fn advance_zoom(&mut self, target: f64, anchor: Pixel, seconds: f64) {
        let zoom = self.camera.zoom();
        if (target / zoom).ln().abs() < ZOOM_TOLERANCE {
            self.camera.zoom_to(target, anchor);
            self.camera.align_to_pixels();
            self.glide = None;
        } else {
            let share = 1.0 - (-GLIDE_RATE * seconds).exp();
            self.camera.zoom_to(zoom * (target / zoom).powf(share), anchor);
        }
    }

    fn advance_flight(&mut self, flight: Flight, seconds: f64) {
        let share = (flight.share + seconds / flight.seconds_for_leg()).min(1.0);
        let is_hexagonal = self.camera.is_hexagonal();
        self.camera = flight.from.toward(&flight.to, eased(share));
        // The rule may have changed since the flight began.
        self.camera.set_hexagonal(is_hexagonal);
        let next_leg = |to: Camera| Flight { from: flight.to, to, then: None, share: 0.0 };
        let rest = if share < 1.0 { Some(Flight { share, ..flight }) } else { flight.then.map(next_leg) };
        self.glide = rest.map(Glide::Flight);
    }
}
