//! Moving the camera, at once or smoothly.

use super::Navigation;
use crate::grid::{Camera, Pixel, Point, Rect};

/// A glide covers this share of what remains in each second, as an exponent.
const GLIDE_RATE: f64 = 22.0;
/// The least area that a flight ends on, so that its surroundings show.
const FLIGHT_MARGIN: i64 = 48;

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
    /// A fit that was asked for before the canvas had a size.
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
                self.glide =
                    Some(Glide::Zoom { target: Camera::settled_zoom(from, factor), anchor: anchor.unwrap_or(middle) });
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
            Navigation::Tick(seconds) => self.advance_glide(1.0 - (-GLIDE_RATE * seconds).exp(), middle),
        }
    }

    /// Refits only when the pattern nears the rim or has shrunk a lot, so that the view is calm.
    pub(super) fn follow(&mut self, bounds: Rect) {
        let mut fitted = self.camera;
        fitted.fit(bounds.grown(bounds.width().max(bounds.height()) / 8 + 8));
        if self.keep_fitted && (!self.camera.shows(bounds.grown(1)) || fitted.zoom() > 2.0 * self.camera.zoom()) {
            (self.camera, self.glide) = (fitted, None);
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
            Some(Glide::Zoom { target, anchor }) if (target / zoom).ln().abs() < 0.01 => {
                self.camera.zoom_to(target, anchor);
                self.camera.align_to_pixels();
                self.glide = None;
            }
            Some(Glide::Zoom { target, anchor }) => self.camera.zoom_to(zoom * (target / zoom).powf(share), anchor),
            Some(Glide::Flight { target }) => {
                let (share, goal): (f64, Point) = (share / 2.0, target.cell_at(middle));
                let offset = [0, 1].map(|axis| middle[axis] - self.camera.pixel_of(goal)[axis]);
                self.camera.pan(offset.map(|pixels| pixels * share));
                self.camera.zoom_to(zoom * (target.zoom() / zoom).powf(share), middle);
                if offset.iter().all(|pixels| pixels.abs() < 2.0) && (target.zoom() / zoom).ln().abs() < 0.03 {
                    let size = self.camera.size();
                    (self.camera, self.glide) = (target, None);
                    self.camera.resize(size);
                }
            }
            None => {}
        }
    }
}
