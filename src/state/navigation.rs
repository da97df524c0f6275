//! Moving the camera, at once or smoothly.

use super::Navigation;
use crate::grid::{Camera, Pixel, Rect};

/// What remains of a glide decays exponentially, at this rate a second.
const GLIDE_RATE: f64 = 22.0;
/// A flight ends with this many cells around its target, so that the surroundings show.
const FLIGHT_MARGIN: i64 = 48;
/// A zoom ends once the logarithm of its ratio to the target is smaller than this.
const ZOOM_TOLERANCE: f64 = 0.01;
/// A flight ends once its zoom is this near to the target's, and its position is near too.
const FLIGHT_ZOOM_TOLERANCE: f64 = 0.03;
/// A flight's position counts as near within this many pixels of the target.
const FLIGHT_PIXEL_TOLERANCE: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Glide {
    Zoom { target: f64, anchor: Pixel },
    Flight { target: Camera },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Viewport {
    pub camera: Camera,
    pub keep_fitted: bool,
    glide: Option<Glide>,
    /// A fit that is asked for before the canvas has a size waits here.
    deferred_fit: Option<Rect>,
}

impl Viewport {
    pub fn is_moving(&self) -> bool {
        self.glide.is_some()
    }

    /// `subject` is what fitting shows.
    pub(super) fn navigate(&mut self, navigation: Navigation, subject: Rect) {
        let middle = self.camera.size().map(|side| (side / 2.0).floor());
        if !matches!(navigation, Navigation::Resize(_) | Navigation::Tick(_) | Navigation::Fit) {
            self.keep_fitted = navigation == Navigation::KeepFitted(true);
        }
        match navigation {
            Navigation::Resize(size) => {
                self.camera.resize(size);
                if let Some(area) = self.deferred_fit.take() {
                    self.fit(area);
                }
            }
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
            Navigation::Fit | Navigation::KeepFitted(true) => self.fit(subject),
            Navigation::KeepFitted(false) => {}
            Navigation::CentreOn(cell) => {
                self.glide = None;
                self.camera.centre_on(cell);
            }
            Navigation::FlyTo(area) => {
                let mut target = self.camera;
                target.fit(area.grown(FLIGHT_MARGIN));
                self.glide = Some(Glide::Flight { target });
            }
            Navigation::Tick(seconds) => {
                let share = 1.0 - (-GLIDE_RATE * seconds).exp();
                self.advance_glide(share, middle);
            }
        }
    }

    /// Refits only when the pattern nears the rim or has shrunk a lot, so that the view is calm.
    pub(super) fn follow(&mut self, bounds: Rect) {
        if !self.keep_fitted {
            return;
        }
        let margin = bounds.width().max(bounds.height()) / 8 + 8;
        let mut fitted = self.camera;
        fitted.fit(bounds.grown(margin));
        let nears_rim = !self.camera.shows(bounds.grown(1));
        let has_shrunk = fitted.zoom() > 2.0 * self.camera.zoom();
        if nears_rim || has_shrunk {
            self.camera = fitted;
            self.glide = None;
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

    fn advance_glide(&mut self, share: f64, middle: Pixel) {
        let zoom = self.camera.zoom();
        match self.glide {
            Some(Glide::Zoom { target, anchor }) if (target / zoom).ln().abs() < ZOOM_TOLERANCE => {
                self.camera.zoom_to(target, anchor);
                self.camera.align_to_pixels();
                self.glide = None;
            }
            Some(Glide::Zoom { target, anchor }) => self.camera.zoom_to(zoom * (target / zoom).powf(share), anchor),
            // A flight goes at half the pace of a zoom.
            Some(Glide::Flight { target }) => self.advance_flight(target, share / 2.0, middle),
            None => {}
        }
    }

    fn advance_flight(&mut self, target: Camera, share: f64, middle: Pixel) {
        let zoom = self.camera.zoom();
        let zoom_ratio = target.zoom() / zoom;
        let goal = self.camera.pixel_of(target.cell_at(middle));
        let offset = [middle[0] - goal[0], middle[1] - goal[1]];
        self.camera.pan(offset.map(|pixels| pixels * share));
        self.camera.zoom_to(zoom * zoom_ratio.powf(share), middle);

        let is_near = offset.iter().all(|pixels| pixels.abs() < FLIGHT_PIXEL_TOLERANCE);
        if is_near && zoom_ratio.ln().abs() < FLIGHT_ZOOM_TOLERANCE {
            // The canvas may have been resized since the flight began.
            let size = self.camera.size();
            self.camera = target;
            self.camera.resize(size);
            self.glide = None;
        }
    }
}
