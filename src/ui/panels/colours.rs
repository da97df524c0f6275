//! The colour modes, themes, and a colour each for cells, background and grid lines.

use egui::{Align2, FontId, Rect, Ui, Vec2, vec2};
use lifescope_core::colour::{Colour, Palette, THEMES};
use lifescope_core::presentation::Colouring;
use lifescope_window::storage::Settings;

use crate::ui::widgets::{choice, note, section, share_of_row, tile};
use crate::ui::{colour_button, style};

const BRIGHT: [u32; 9] = [0xffffff, 0x5eead4, 0x6dff7a, 0xfde047, 0xffb454, 0xff6b6b, 0xf5a3ff, 0x60a5fa, 0x1d2430];
const DEEP: [u32; 9] = [0x000000, 0x0a1018, 0x101010, 0x160d0a, 0x130b1e, 0x123f7d, 0x808080, 0xf6f2e8, 0xffffff];
const FAINT: [u32; 9] = [0x000000, 0x24323f, 0x303030, 0x3d2a20, 0x35264a, 0x3a66a3, 0x808080, 0xcfc8b6, 0xffffff];
const GLIDER: [[f32; 2]; 5] = [[0.0, -1.0], [1.0, 0.0], [-1.0, 1.0], [0.0, 1.0], [1.0, 1.0]];

pub(in crate::ui) const COLOURINGS: [(Colouring, &str); 4] = [
    (Colouring::Flat, "Flat"),
    (Colouring::Age, "Age"),
    (Colouring::Trails, "Trails"),
    (Colouring::Changes, "Changes"),
];

pub(super) fn show(ui: &mut Ui, settings: &mut Settings) {
    section(ui, "Colour by");
    settings.colouring = choice(ui, settings.colouring, &COLOURINGS).unwrap_or(settings.colouring);
    note(
        ui,
        match settings.colouring {
            Colouring::Flat => "Live cells are all alike.",
            Colouring::Age => "Cells turn a second hue as they live on.",
            Colouring::Trails => "A glow fades where cells have been.",
            Colouring::Changes => "Births are yellow, and deaths red.",
        },
    );
    section(ui, "Themes");
    let size = vec2(share_of_row(ui, 3), 64.0);
    let palette = &mut settings.palette;
    for row in THEMES.chunks(3) {
        ui.horizontal(|ui| {
            for &(name, theme) in row {
                if tile(ui, name, size, theme == *palette, |ui, rect| preview(ui, rect, name, theme)).clicked() {
                    *palette = theme;
                }
            }
        });
    }
    colour_picker(ui, "Cells", &mut palette.live, BRIGHT);
    colour_picker(ui, "Background", &mut palette.dead, DEEP);
    colour_picker(ui, "Grid lines", &mut palette.lines, FAINT);
    ui.add_space(4.0);
    ui.checkbox(&mut settings.show_lines, "Show grid lines when zoomed in");
    ui.checkbox(&mut settings.glow, "Let activity glow when zoomed out");
}

fn preview(ui: &Ui, rect: Rect, name: &str, theme: Palette) {
    let painter = ui.painter();
    let live = style::colour(theme.live);
    painter.rect_filled(rect, style::RADIUS, style::colour(theme.dead));
    for offset in GLIDER {
        let centre = rect.center() + 9.0 * Vec2::from(offset) - vec2(0.0, 9.0);
        painter.rect_filled(Rect::from_center_size(centre, Vec2::splat(8.0)), 0, live);
    }
    painter.text(rect.center_bottom() - vec2(0.0, 6.0), Align2::CENTER_BOTTOM, name, FontId::proportional(12.0), live);
}

fn colour_picker(ui: &mut Ui, title: &str, current: &mut Colour, swatches: [u32; 9]) {
    section(ui, title);
    let size = Vec2::splat(style::target(ui, share_of_row(ui, swatches.len()).min(style::FINGER)));
    ui.horizontal_wrapped(|ui| {
        for swatch in swatches.map(Colour::hex) {
            let face = |ui: &Ui, rect: Rect| {
                ui.painter().rect_filled(rect, style::RADIUS, style::colour(swatch));
            };
            if tile(ui, &format!("{title} {swatch}"), size, swatch == *current, face).clicked() {
                *current = swatch;
            }
        }
    });
    ui.horizontal(|ui| {
        ui.label("Any colour");
        colour_button::show(ui, &format!("{title}: any colour"), current);
        note(ui, current.to_string());
    });
}
