//! The numbers that the fragment shader is given for a scene.

use bytemuck::{Pod, Zeroable};
use lifescope_core::colour::Colour;
use lifescope_core::grid::{Frame, Point};

use super::Scene;
use crate::render::Camera;

const USUAL_CELLS_PER_HEAVY_LINE: u16 = 10;
/// An edge of the grid is drawn at most this many pixels away, where single precision is still exact enough.
const FARTHEST_EDGE: f64 = 1e5;
/// The least brightness of a sample with anything alive grows by this with each level, so that sparse cells still show.
/// In a view that is mostly full, they give way to contrast.
const FAINTEST_PER_LEVEL: f32 = 0.09;
const MAX_FAINTEST: f32 = 0.3;
/// Activity is drawn this much brighter than its density when a sample is more than one cell.
const ZOOMED_OUT_ACTIVITY_GAIN: f32 = 1.8;

/// The glow fades in as the zoom goes from one pixel a cell down to this.
const ZOOM_FOR_FULL_GLOW: f64 = 0.4;

/// Mirrors `Placement` in the shader, and says where a picture lies under the canvas.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Placement {
    pub first_sample: [f32; 2],
    pub samples: [f32; 2],
    pub samples_per_pixel: [f32; 2],
    pub padding: [f32; 2],
}

impl Placement {
    /// A picture that is absent has no samples.
    fn new(frame: Option<Frame>, camera: Camera) -> Self {
        let Some(frame) = frame else { return Self { samples_per_pixel: [1.0; 2], ..Self::zeroed() } };
        let cells_per_sample = (1u64 << frame.level) as f64;
        Self {
            first_sample: camera.cells_to(frame.cells().corner()).map(|cells| (-cells / cells_per_sample) as f32),
            samples: [frame.samples.width() as f32, frame.samples.height() as f32],
            samples_per_pixel: [(1.0 / (camera.zoom() * cells_per_sample)) as f32; 2],
            padding: [0.0; 2],
        }
    }
}

/// Mirrors `View` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct View {
    pub live: [f32; 4],
    pub dead: [f32; 4],
    pub lines: [f32; 4],
    pub ember: [f32; 4],
    pub heat: [f32; 4],
    pub extent: [f32; 4],
    pub cells: Placement,
    pub glow: Placement,
    pub size: [f32; 2],
    pub first_cell: [f32; 2],
    pub pixels_per_cell: f32,
    pub faintest: f32,
    pub activity_gain: f32,
    pub glow_strength: f32,
    pub heavy_lines: [f32; 4],
    pub state_colours: [[f32; 4]; 256],
}

impl View {
    /// `frames` are those of the cells and the glow. `emptiness` is the share of the samples in which nothing lives.
    pub fn new(scene: &Scene, frames: [Option<Frame>; 2], emptiness: f32) -> Self {
        let Scene { camera, extent, appearance, rule, .. } = *scene;
        let palette = appearance.palette_for(rule);
        let colour = |Colour([red, green, blue]): Colour| [red, green, blue, 255].map(|part| f32::from(part) / 255.0);
        // Everything is counted from the canvas in double precision first, so nothing far out blurs.
        let to_pixels = |cells: f64| (cells * camera.zoom()).clamp(-FARTHEST_EDGE, FARTHEST_EDGE) as f32;
        let [left, top] = camera.cells_to(extent.corner()).map(to_pixels);
        let [right, bottom] = camera.cells_to(Point::new(extent.right, extent.bottom)).map(to_pixels);
        let cells_since = |cell: Point| camera.cells_to(cell).map(|cells| -cells);
        let corner = camera.cell_at([0.0; 2]);
        let cells_per_heavy_line = appearance.heavy_lines.unwrap_or(USUAL_CELLS_PER_HEAVY_LINE);
        let round_down = |coordinate: i64| coordinate - coordinate.rem_euclid(cells_per_heavy_line.max(1).into());
        let heavy_line = Point::new(round_down(corner.x), round_down(corner.y));
        let [cells, glow] = frames.map(|frame| Placement::new(frame, camera));
        let level = frames[0].map_or(0, |frame| frame.level);
        let mut view = Self {
            live: colour(palette.live),
            dead: colour(palette.dead),
            lines: colour(palette.lines),
            ember: colour(palette.ember()),
            heat: colour(palette.heat()),
            extent: [left, top, right, bottom],
            cells,
            glow,
            size: camera.size().map(|side| side as f32),
            first_cell: cells_since(heavy_line).map(|cells| cells as f32),
            pixels_per_cell: camera.zoom() as f32,
            faintest: emptiness * (FAINTEST_PER_LEVEL * level as f32).min(MAX_FAINTEST),
            activity_gain: if level == 0 { 1.0 } else { ZOOMED_OUT_ACTIVITY_GAIN },
            glow_strength: (camera.zoom().ln() / ZOOM_FOR_FULL_GLOW.ln()).clamp(0.0, 1.0) as f32,
            heavy_lines: [cells_per_heavy_line.max(1).into(), cells_per_heavy_line.min(1).into(), 0.0, 0.0],
            ..Self::zeroed()
        };
        for state in 0..rule.states() {
            view.state_colours[usize::from(state)] = colour(appearance.colour_of(rule, state as u8));
        }
        view
    }
}

#[cfg(test)]
mod tests {
    use lifescope_shaders::Wgsl;
    use lifescope_testing::{rust_layout, wgsl_layout};

    use super::*;

    #[test]
    fn the_shader_lays_its_view_out_as_rust_does() {
        let layout = rust_layout!(View: live, dead, lines, ember, heat, extent, cells, glow, size, first_cell, pixels_per_cell, faintest, activity_gain, glow_strength, heavy_lines, state_colours);
        assert_eq!(wgsl_layout(Wgsl::file("render/canvas"), "View"), layout);
        let layout = rust_layout!(Placement: first_sample, samples, samples_per_pixel, padding);
        assert_eq!(wgsl_layout(Wgsl::file("render/canvas"), "Placement"), layout);
    }
}
