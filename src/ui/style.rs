//! The look of the panels, which stays the same whatever colours the cells have.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{
    Color32, Context, CornerRadius, FontData, FontFamily, FontId, Id, Stroke, TextStyle, Theme, Ui, Vec2, vec2,
};
use lifescope_core::colour::Colour;

pub(super) const BASE: Color32 = Color32::from_rgb(0x11, 0x15, 0x1c);
/// The window is cleared to this, and panels are left unfilled, which saves a software adapter much time.
pub(crate) const BACKGROUND: Colour = Colour::hex(0x181e27);
pub(super) const PANEL: Color32 = colour(BACKGROUND);
pub(super) const CONTROL: Color32 = Color32::from_rgb(0x24, 0x2d, 0x3a);
pub(super) const HOVERED: Color32 = Color32::from_rgb(0x35, 0x41, 0x52);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xe4, 0xe9, 0xf0);
pub(super) const MUTED: Color32 = Color32::from_rgb(0x9c, 0xa9, 0xba);
pub(super) const DISABLED: Color32 = Color32::from_rgb(0x4d, 0x58, 0x68);
pub(super) const ACCENT: Color32 = Color32::from_rgb(0x4c, 0xc9, 0xb8);
pub(super) const SELECTED: Color32 = Color32::from_rgb(0x1a, 0x56, 0x55);
pub(super) const ERROR: Color32 = Color32::from_rgb(0xff, 0x9b, 0x8f);
pub(super) const RARE: Color32 = Color32::from_rgb(0xfd, 0xd0, 0x5a);
pub(super) const RADIUS: u8 = 6;

/// Whatever a finger is to hit is at least this high.
pub(super) const FINGER: f32 = 44.0;

const ICONS: &str = "icons";

pub(super) const fn colour(Colour([red, green, blue]): Colour) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(super) fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ICONS.into()))
}

/// `icons` is Lucide's font, or as much of it as is used.
pub(crate) fn install_style(context: &Context, icons: &'static [u8]) {
    let family = InsertFontFamily { family: FontFamily::Name(ICONS.into()), priority: FontPriority::Highest };
    context.add_font(FontInsert::new(ICONS, FontData::from_static(icons), vec![family]));
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        for (text, size) in
            [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 12.0), (TextStyle::Heading, 18.0)]
        {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 7.0);
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.interact_size.y = 26.0;
        style.spacing.icon_width = 17.0;
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.3;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = BASE;
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.weak_text_color = Some(MUTED);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Circle;
        visuals.window_stroke = Stroke::new(1.0, HOVERED);
        visuals.window_corner_radius = CornerRadius::same(RADIUS + 4);
        visuals.menu_corner_radius = CornerRadius::same(RADIUS + 4);
        // A blinking cursor would keep a paused window drawing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = CONTROL;
        widgets.noninteractive.fg_stroke.color = TEXT;
        for (widget, fill) in [
            (&mut widgets.inactive, CONTROL),
            (&mut widgets.hovered, HOVERED),
            (&mut widgets.active, HOVERED),
            (&mut widgets.open, HOVERED),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.fg_stroke.color = TEXT;
            widget.corner_radius = CornerRadius::same(RADIUS);
            widget.bg_stroke = Stroke::NONE;
            widget.expansion = 0.0;
        }
    });
}

/// Makes the controls large enough for a device that is mainly used with fingers.
pub(crate) fn fit_fingers(context: &Context) {
    context.data_mut(|data| data.insert_temp(Id::unique("for fingers"), true));
    context.all_styles_mut(|style| {
        style.spacing.interact_size = Vec2::splat(FINGER);
        style.spacing.button_padding.x = 12.0;
        style.spacing.icon_width = 22.0;
        style.spacing.item_spacing.y = 5.0;
    });
}

pub(super) fn is_for_fingers(context: &Context) -> bool {
    context.data(|data| data.get_temp(Id::unique("for fingers"))).unwrap_or(false)
}

/// Returns the side of a control that has this many points for a mouse.
pub(super) fn target(ui: &Ui, points: f32) -> f32 {
    if is_for_fingers(ui.ctx()) { points.max(FINGER) } else { points }
}

/// Returns the margin within a text field.
pub(super) fn field_margin(ui: &Ui) -> Vec2 {
    vec2(6.0, if is_for_fingers(ui.ctx()) { 14.0 } else { 5.0 })
}
