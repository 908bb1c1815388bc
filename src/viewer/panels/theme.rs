//! The look of the panels, and the small widgets that they share.

use bevy_egui::egui::{
    self, Color32, FontId, Response, RichText, Sense, Stroke, TextStyle, Ui, vec2,
};
use throng_model::prop::Rgb;

use crate::viewer::palette::ink;

pub const PANEL: Color32 = Color32::from_rgb(24, 28, 36);
pub const WELL: Color32 = Color32::from_rgb(15, 18, 24);
pub const RAISED: Color32 = Color32::from_rgb(43, 50, 63);
pub const TEXT: Color32 = Color32::from_rgb(228, 232, 240);
pub const QUIET: Color32 = Color32::from_rgb(158, 167, 183);
pub const ACCENT: Color32 = Color32::from_rgb(46, 110, 214);
pub const GOOD: Color32 = Color32::from_rgb(84, 208, 138);
pub const WARNING: Color32 = Color32::from_rgb(246, 190, 70);
pub const BAD: Color32 = Color32::from_rgb(255, 118, 106);

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        let sizes = [
            (TextStyle::Small, 11.5),
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Heading, 20.0),
        ];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(8.0, 4.0);
        style.spacing.interact_size.y = 24.0;
        // Or nothing would show that a list goes on below.
        style.spacing.scroll.dormant_handle_opacity = 0.6;
        style.interaction.selectable_labels = false;
        // Fades would each cost several whole frames on a software renderer.
        style.animation_time = 0.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.window_stroke = Stroke::new(1.0, RAISED);
        visuals.weak_text_color = Some(QUIET);
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = RAISED;
        let hovered = Color32::from_rgb(62, 72, 90);
        for (widget, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, hovered),
            (&mut widgets.open, hovered),
            (&mut widgets.active, ACCENT),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
            widget.corner_radius = 4.into();
        }
    });
}

/// The frame of something that floats over the 3D view.
pub fn card() -> egui::Frame {
    egui::Frame::new().fill(PANEL.gamma_multiply(0.95)).corner_radius(7).inner_margin(7)
}

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title.to_uppercase()).small().color(QUIET).extra_letter_spacing(0.8));
}

/// A word beside a dot of its colour.
pub fn keyed(ui: &mut Ui, colour: Rgb, text: &str) {
    let dot = egui::Id::new("dot");
    let laid =
        egui::AtomLayout::new((egui::Atom::custom(dot, vec2(10.0, 10.0)), text)).gap(4.0).show(ui);
    if let Some(rect) = laid.rect(dot) {
        // A dark dot would be lost on the panel.
        let is_dark = colour.iter().all(|part| *part < 90);
        let rim = if is_dark { Stroke::new(1.0, QUIET) } else { Stroke::NONE };
        ui.painter().circle(rect.center(), 5.0, ink(colour), rim);
    }
    laid.response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, text));
}

/// Buttons of which one is on. Says whether the choice changed.
pub fn choices<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, options: &[(T, &str)]) -> bool {
    let before = *chosen;
    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
    for &(option, name) in options {
        if ui.add(egui::Button::new(name).selected(*chosen == option)).clicked() {
            *chosen = option;
        }
    }
    before != *chosen
}

/// The same, in a row of their own that wraps.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, chosen: &mut T, options: &[(T, &str)]) -> bool {
    ui.horizontal_wrapped(|ui| choices(ui, chosen, options)).inner
}

/// Gives a widget the name by which screen readers and tests know it.
pub fn named(response: Response, name: &str) -> Response {
    let rect = response.rect;
    response.ctx.accesskit_node_builder(response.id, |node| {
        let [x0, y0, x1, y1] = [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(f64::from);
        node.set_bounds(egui::accesskit::Rect { x0, y0, x1, y1 });
        node.set_label(name);
        if node.role() == egui::accesskit::Role::Label {
            node.set_value(name);
        }
    });
    response
}

/// Space to paint in, as wide as the panel.
pub fn strip(ui: &mut Ui, height: f32) -> egui::Rect {
    ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover()).0
}

/// Seconds as minutes and seconds, such as `2:05`, with hours if there are any.
pub fn clock(seconds: f64) -> String {
    // Steps of a twentieth of a second add up to a hair under whole ones.
    let whole = (seconds + 1e-3) as u64;
    match whole / 3600 {
        0 => format!("{}:{:02}", whole / 60, whole % 60),
        hours => format!("{hours}:{:02}:{:02}", whole / 60 % 60, whole % 60),
    }
}

/// A box over everything else. Says whether the user has asked to leave it.
pub fn dialog(
    context: &egui::Context,
    id: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui),
) -> bool {
    let frame = card().fill(PANEL).stroke((1.0, RAISED)).inner_margin(20);
    let modal = egui::Modal::new(id.to_owned().into())
        .frame(frame)
        .backdrop_color(Color32::from_black_alpha(130));
    let shown = modal.show(context, |ui| {
        ui.set_width(width.min(context.content_rect().width() - 70.0));
        contents(ui);
    });
    shown.should_close()
}

/// A dialog's main button, which Enter presses too.
pub fn confirm(ui: &mut Ui, text: &str) -> bool {
    ui.add(egui::Button::new(text).fill(ACCENT)).clicked() || (ui.is_enabled() && is_entered(ui))
}

/// Whether Enter has been pressed for the dialog, and not for a widget or for the dialog before.
pub fn is_entered(ui: &Ui) -> bool {
    let is_free = ui.memory(|memory| {
        memory.focused().is_none() && memory.top_modal_layer() == Some(ui.layer_id())
    });
    let is_press = |event: &egui::Event| {
        matches!(
            event,
            egui::Event::Key { key: egui::Key::Enter, pressed: true, repeat: false, .. }
        )
    };
    is_free
        && ui.input(|input| input.events.iter().any(is_press))
        && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Enter))
}

/// A lesson's words, across the bottom. `more` adds to the bar, from its right end.
pub fn caption_bar(ui: &mut Ui, text: &str, more: impl FnOnce(&mut Ui)) {
    let frame = egui::Frame::new().fill(WELL).inner_margin(egui::Margin::symmetric(18, 8));
    egui::Panel::bottom("caption").frame(frame).resizable(false).exact_size(92.0).show(ui, |ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            more(ui);
            let room = ui.available_size();
            let laid =
                |size| ui.painter().layout(text.into(), FontId::proportional(size), TEXT, room.x);
            let size = [21.0, 19.0, 17.0, 15.0, 13.0]
                .into_iter()
                .find(|&size| laid(size).size().y <= room.y);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(text).size(size.unwrap_or(11.0))).wrap());
            });
        });
    });
}

/// A line of text to type, as wide as the panel.
pub fn field(ui: &mut Ui, text: &mut String, name: &str) -> Response {
    named(
        ui.add(egui::TextEdit::singleline(text).hint_text(name).desired_width(f32::INFINITY)),
        name,
    )
}

/// The same for a few lines.
pub fn paragraph(ui: &mut Ui, text: &mut String, name: &str) -> Response {
    let edit = egui::TextEdit::multiline(text).hint_text(name).desired_rows(2);
    named(ui.add(edit.desired_width(f32::INFINITY)), name)
}

/// A number of seconds to drag or type.
pub fn seconds(ui: &mut Ui, value: &mut f64, range: std::ops::RangeInclusive<f64>, name: &str) {
    named(ui.add(egui::DragValue::new(value).range(range).max_decimals(1).suffix(" s")), name);
}

/// The body of a dialog, which scrolls if the window is too low for it.
pub fn scrolled(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let height = ui.ctx().content_rect().height() - 190.0;
    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
}
