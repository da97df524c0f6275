use std::sync::Arc;

use lifescope_core::colour::{Colour, Palette};
use lifescope_core::grid::{Cells, Point, Rect, Soup, Topology};
use lifescope_core::rule::Rule;
use lifescope_engine::{Backend, Layer, Universe};
use lifescope_graphics::render::*;
use lifescope_testing::*;
use wgpu::TextureFormat;

const SIDE: usize = 128;
const GREYS: Palette =
    Palette { live: Colour::hex(0x808080), dead: Colour::hex(0x101010), lines: Colour::hex(0xff0000) };
const WHITE_ON_BLACK: Palette = Palette { live: Colour::hex(0xffffff), dead: Colour::hex(0), ..GREYS };

fn camera_on(cell: Point, zoom: f64) -> Camera {
    let mut camera = Camera::default();
    camera.resize([SIDE as f64; 2]);
    camera.zoom_to(zoom, [0.0; 2]);
    camera.centre_on(cell);
    camera
}

fn render(
    universe: &mut Universe,
    camera: Camera,
    palette: Palette,
    lines: bool,
    format: TextureFormat,
) -> Vec<[u8; 3]> {
    let (extent, rule) = (universe.topology().extent(), &universe.rule().clone());
    let cells = Some(Arc::new(universe.picture(camera.frame(extent).unwrap(), Layer::Cells).unwrap()));
    let (pictures, appearance) =
        (&Pictures { cells, ..Pictures::default() }, &Appearance { palette, lines, ..Appearance::default() });
    let mut offscreen = Offscreen::with_format(gpu(), [SIDE as u32; 2], format);
    offscreen.draw(&Scene { pictures, camera, extent, appearance, rule }).unwrap().as_chunks().0.into()
}

fn greys(universe: &mut Universe, camera: Camera) -> Vec<u8> {
    render(universe, camera, WHITE_ON_BLACK, false, TextureFormat::Rgba8Unorm).iter().map(|pixel| pixel[1]).collect()
}

fn plane(cells: &Cells) -> Universe {
    universe_of(&Backend::cpu(), Topology::OPEN, cells)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn each_pixel_has_the_colour_of_its_cell_however_far_out() {
    for at in [Point::new(0, 0), Point::new(16_777_217, -16_777_219), Point::new(-(1 << 59) + 1, 1 << 59)] {
        for (zoom, format) in
            [(32.0, TextureFormat::Rgba8Unorm), (1.0, TextureFormat::Rgba8Unorm), (7.0, TextureFormat::Rgba8UnormSrgb)]
        {
            let (cells, camera) = (cells_at(GLIDER, at.x, at.y), camera_on(at, zoom));
            for (index, pixel) in render(&mut plane(&cells), camera, GREYS, false, format).into_iter().enumerate() {
                let cell = camera.cell_at([(index % SIDE) as f64 + 0.5, (index / SIDE) as f64 + 0.5]);
                let expected: u8 = if cells.contains(cell) { 0x80 } else { 0x10 };
                assert!(
                    pixel[..3].iter().all(|part| part.abs_diff(expected) <= 1),
                    "{pixel:?} at {cell:?}, zoom {zoom}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn hexagons_are_drawn_where_the_camera_finds_them() {
    let (cells, mut camera) = (cells_at("2o$obo$b2o!", 0, 0), camera_on(Point::new(1, 1), 30.0));
    camera.set_hexagonal(true);
    let greys = greys(&mut plane(&cells), camera);
    let centre = |index: usize| [(index % SIDE) as f64 + 0.5, (index / SIDE) as f64 + 0.5];
    assert!((0..greys.len()).all(|index| (greys[index] > 0) == cells.contains(camera.cell_at(centre(index)))));
    // The six neighbours make a ring around the middle, with a hole as wide as one hexagon.
    let lit = (0..greys.len()).filter(|&index| greys[index] > 0).map(centre);
    let radii = Vec::from_iter(lit.map(|[x, y]| (x - 64.0).hypot(y - 64.0)));
    assert!(radii.iter().all(|radius| (14.0..47.0).contains(radius)) && radii.len().abs_diff(6 * 779) < 40);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn dying_cells_fade_state_by_state() {
    let mut universe = Universe::new(&Backend::cpu(), Topology::OPEN, &"/2/6".parse().unwrap()).unwrap();
    universe.insert(&cells_at("x = 0, y = 0, rule = /2/6\nABCDE!", 0, 0)).unwrap();
    let greys = greys(&mut universe, camera_on(Point::default(), 8.0));
    let row = [0, 1, 2, 3, 4, 5].map(|cell| greys[64 * SIDE + 64 + 8 * cell]);
    assert!(row.is_sorted_by(|a, b| a > b) && (row[0], row[5]) == (255, 0), "{row:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn grid_lines_appear_only_close_up() {
    for (zoom, expected) in [(3.0, 0), (16.0, 2 * 8 * SIDE - 8 * 8)] {
        let pixels = render(
            &mut plane(&Cells::new()),
            camera_on(Point::default(), zoom),
            GREYS,
            true,
            TextureFormat::Rgba8Unorm,
        );
        assert_eq!(pixels.iter().filter(|pixel| pixel[0] > pixel[1]).count(), expected);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn zoomed_out_a_glider_shows_and_density_reads_as_shade() {
    for zoom in [0.3, 0.01, 1e-6] {
        let brightest = greys(&mut plane(&cells_at(GLIDER, 0, 0)), camera_on(Point::default(), zoom)).into_iter().max();
        assert!(brightest >= Some(70), "{brightest:?} at zoom {zoom}");
    }
    let shades = [0.01, 0.06, 0.3, 1.0].map(|density| {
        let mut universe = plane(&Cells::new());
        universe.fill(&Soup::new(Rect::centred(3000, 3000), density, 1).unwrap()).unwrap();
        let mut camera = camera_on(Point::default(), 0.05);
        let before = greys(&mut universe, camera);
        camera.pan([0.0, -5.0]);
        let after = greys(&mut universe, camera);
        assert!(before[5 * SIDE..].iter().zip(after).all(|(old, new)| old.abs_diff(new) <= 1), "a pan shimmers");
        before.iter().map(|&grey| usize::from(grey)).sum::<usize>() / before.len()
    });
    assert!(shades.is_sorted_by(|a, b| a + 10 < *b) && shades[1] < 128 && shades[3] == 255, "{shades:?}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn from_afar_a_glider_glows_and_a_block_does_not() {
    let mut cells = cells_at(GLIDER, -300, 0);
    cells.absorb(cells_at("2o$2o!", 300, 0));
    let mut universe = plane(&cells);
    let camera = camera_on(Point::default(), 0.1);
    let extent = universe.topology().extent();
    let [cells, glow] = [Layer::Cells, Layer::Activity]
        .map(|layer| Some(Arc::new(universe.picture(camera.frame(extent).unwrap(), layer).unwrap())));
    let pictures = &Pictures { cells, glow, ..Pictures::default() };
    let appearance = &Appearance { palette: WHITE_ON_BLACK, ..Appearance::default() };
    let scene = Scene { pictures, camera, extent, appearance, rule: &Rule::LIFE };
    let pixels = Offscreen::new(gpu(), [SIDE as u32; 2]).draw(&scene).unwrap();
    let is_warm = |(_, [red, _, blue]): &(usize, &[u8; 3])| red.saturating_sub(*blue) > 40;
    let warm_columns =
        Vec::from_iter(pixels.as_chunks().0.iter().enumerate().filter(is_warm).map(|(index, _)| index % SIDE));
    assert!(warm_columns.len() > 20 && warm_columns.iter().all(|&column| column < SIDE / 2), "{warm_columns:?}");
}
