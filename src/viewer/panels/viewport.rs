//! The 3D view as a widget: the mouse in it, and the buttons that float over it.

use bevy_egui::egui::{
    self, Align, Layout, PointerButton, Rect, Response, Sense, Ui, UiBuilder, vec2,
};
use throng_model::summary::Summary;
use throng_scene::drill::Tool;

use super::theme::{self, named};
use super::toolbar;
use crate::viewer::beside::Beside;
use crate::viewer::camera::Orbit;
use crate::viewer::draw::props::Sketch;
use crate::viewer::gpu::Picture;
use crate::viewer::loader::Loader;
use crate::viewer::moment::Moment;
use crate::viewer::scene_view::SceneView;
use crate::viewer::scene_view::look::Viewpoint;
use crate::viewer::session::Session;
use crate::viewer::tools::Hand;

/// Seconds for which a notice stays; a problem stays three times as long.
const NOTICE_LIFE: f32 = 4.0;

/// How far under the ceiling a drill's camera hangs, and its greatest height, in metres.
const CAMERA_DROP: f32 = 0.2;
const HIGHEST_CAMERA: f32 = 3.5;

/// Fills what the panels leave. Gives the picture that goes there.
pub fn show(
    ui: &mut Ui,
    (session, beside): (&mut Session, Option<&mut Beside>),
    hand: &mut Hand,
    loader: &mut Loader,
) -> Picture {
    let whole = ui.available_rect_before_wrap();
    let [rect, second] = if beside.is_some() { halves(ui, whole) } else { [whole; 2] };
    let response = named(ui.interact(rect, "view".into(), Sense::CLICK | Sense::DRAG), "3D view");
    session.scene_view.mounted = mounted(session);
    let mut covered = vec![match session.is_limited() {
        true => monitors(ui, rect, session),
        false => cameras(ui, whole, &mut session.scene_view),
    }];
    if let Some(beside) = beside.as_ref().filter(|_| hand.tool.is_none()) {
        covered.push(heading(ui, rect, &beside.titles[0], &session.runner.moment));
    }
    let room = rect.with_max_x((rect.left() + 370.0).min(rect.right() - 230.0));
    covered.extend(toolbar::hint(
        &mut corner(ui, room, Layout::top_down(Align::Min)),
        hand,
        session,
    ));

    let (moment, status) = (session.moment(), session.runner.status);
    let real = ui.input(|input| input.unstable_dt).min(0.5);
    let simulated = match status.playing && !status.seeking {
        true => f64::from(real) * status.speed.unwrap_or(session.runner.speed),
        false => f64::INFINITY,
    };
    session.scene_view.follow(&moment, simulated);
    if !session.is_limited() {
        steer(&response, &mut session.scene_view, hand.tool != Some(Tool::Barrier));
    }
    session.scene_view.aim(rect, ui.pixels_per_point(), real);

    let mut sketch = Sketch::default();
    name_targets(ui, hand, session);
    hand.apply(&response, session, &mut sketch);
    let mut picture = session.scene_view.compose(ui, &moment, sketch, covered.clone());
    if let Some(Beside { session: Some(other), titles, .. }) = beside {
        let (moment, scene_view) = (other.moment(), &mut other.scene_view);
        scene_view.mirror(&session.scene_view);
        scene_view.follow(&moment, simulated);
        scene_view.aim(second, ui.pixels_per_point(), real);
        let clear_of_buttons = second.with_max_x(covered[0].left().max(second.left() + 150.0));
        covered.push(heading(ui, clear_of_buttons, &titles[1], &moment));
        picture.beside = Some(scene_view.compose(ui, &moment, Sketch::default(), covered).into());
    }
    notices(ui, whole, loader);
    picture
}

/// Draws the line between them.
pub fn halves(ui: &Ui, whole: Rect) -> [Rect; 2] {
    let middle = whole.center().x.round();
    ui.painter().vline(middle, whole.y_range(), (4.0, theme::PANEL));
    [whole.with_max_x(middle), whole.with_min_x(middle)]
}

/// A run's title, its time and its head counts, in a view's corner. Gives what that covers.
pub fn heading(ui: &mut Ui, view: Rect, title: &str, moment: &Moment) -> Rect {
    let Summary { inside, out, overcome, .. } = moment.summary;
    let overcome = if overcome > 0 { format!(", {overcome} overcome") } else { String::new() };
    let card = theme::card().show(&mut corner(ui, view, Layout::top_down(Align::Min)), |ui| {
        ui.add(egui::Label::new(egui::RichText::new(title).size(17.0)).truncate());
        ui.weak(format!(
            "{}    {inside} inside, {out} out{overcome}",
            theme::clock(moment.frame.time)
        ));
    });
    card.response.rect
}

/// The view of the drill's camera that is watched.
fn mounted(session: &Session) -> Option<Orbit> {
    let (camera, scene) = (session.cameras().get(session.camera)?, &session.scene);
    let (at, floor) = (scene.plan.local(camera.at), scene.names.floor(&camera.floor));
    let height = (scene.plan.floors[floor].ceiling - CAMERA_DROP).min(HIGHEST_CAMERA);
    let eye = at.extend(scene.plan.level(floor, at) + height);
    Some(Orbit::from_wall(eye, (scene.plan.local(camera.towards) - at).to_angle()))
}

/// A button for each of the drill's cameras. Gives what they cover.
fn monitors(ui: &mut Ui, view: Rect, session: &mut Session) -> Rect {
    let mut ui = corner(ui, view, Layout::top_down(Align::Max));
    let options: Vec<_> =
        session.cameras().iter().map(|camera| &*camera.name).enumerate().collect();
    let mut watched = session.camera;
    theme::choices(&mut ui, &mut watched, &options);
    session.camera = watched;
    ui.min_rect()
}

/// The left button turns the view if it is free, the others move it, and the wheel zooms.
fn steer(response: &Response, scene_view: &mut SceneView, left_is_free: bool) {
    let (drag, before, height) = (response.drag_delta(), scene_view.orbit, response.rect.height());
    let (shift, scroll, pinch) = response
        .ctx
        .input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
    let is_plan = scene_view.look.viewpoint == Viewpoint::Plan;
    match response.dragged_by(PointerButton::Primary) {
        true if !left_is_free => {}
        true if !shift && !is_plan => scene_view.orbit.turn(drag),
        _ if is_plan => {
            let mut plan = scene_view.orbit.plan();
            plan.pan(drag, height);
            scene_view.orbit.focus = plan.focus;
        }
        _ => scene_view.orbit.pan(drag, height),
    }
    if let Some(pointer) = response.hover_pos().filter(|_| scroll != 0.0 || pinch != 1.0) {
        let anchor = scene_view.lens().on_level(pointer, scene_view.orbit.focus.z);
        let anchor = anchor
            .filter(|anchor| anchor.distance(scene_view.orbit.focus) < 3.0 * scene_view.orbit.span);
        scene_view
            .orbit
            .zoom(pinch * (scroll * 0.004).exp(), anchor.unwrap_or(scene_view.orbit.focus));
    }
    scene_view.framing &= scene_view.orbit == before;
}

/// Names what the tool can be used on, for screen readers and tests.
fn name_targets(ui: &Ui, hand: &Hand, session: &Session) {
    for target in hand.targets(session) {
        if let Some(spot) = session.scene_view.lens().project(target.middle(session)) {
            let rect = Rect::from_center_size(spot, vec2(2.0, 2.0));
            named(
                ui.interact(rect, ui.id().with(&target.name), Sense::hover()),
                &format!("Target {}", target.name),
            );
        }
    }
}

/// A `Ui` over the view, which fills from one of its corners.
pub fn corner(ui: &mut Ui, view: Rect, layout: Layout) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(view.shrink(8.0)).layout(layout))
}

/// Gives what the buttons cover.
fn cameras(ui: &mut Ui, view: Rect, scene_view: &mut SceneView) -> Rect {
    let mut ui = corner(ui, view.with_max_y(view.top() + 42.0), Layout::right_to_left(Align::Min));
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.visuals_mut().widgets.inactive.weak_bg_fill = theme::PANEL;
    let has_subject = scene_view.subject().is_some();
    let viewpoints = [
        (Viewpoint::Eyes, "Eyes", "Through the chosen person's eyes (4)", has_subject),
        (Viewpoint::Follow, "Follow", "Follow the chosen person (3)", has_subject),
        (Viewpoint::Plan, "Plan", "The whole plan from above (2)", true),
        (
            Viewpoint::Orbit,
            "Orbit",
            "The whole place (1). Drag to turn, right-drag to move, scroll to zoom",
            true,
        ),
    ];
    for (viewpoint, name, help, is_open) in viewpoints {
        let button = ui.add_enabled(
            is_open,
            egui::Button::new(name).selected(scene_view.look.viewpoint == viewpoint),
        );
        if button.on_hover_text(help).on_disabled_hover_text("Click a person first").clicked() {
            scene_view.set_viewpoint(viewpoint);
        }
    }
    ui.min_rect()
}

pub fn notices(ui: &mut Ui, view: Rect, loader: &mut Loader) {
    loader.notices.retain(|notice| {
        notice.since.elapsed().as_secs_f32()
            < NOTICE_LIFE * if notice.is_problem { 3.0 } else { 1.0 }
    });
    let area = egui::Area::new("notices".into()).order(egui::Order::Tooltip).interactable(false);
    area.pivot(egui::Align2::CENTER_BOTTOM).fixed_pos(view.center_bottom() - vec2(0.0, 48.0)).show(
        ui.ctx(),
        |ui| {
            ui.set_width((view.width() - 40.0).clamp(100.0, 560.0));
            let loading = loader.is_loading().then_some(("Loading…", false));
            let notices =
                loader.notices.iter().map(|notice| (notice.text.as_str(), notice.is_problem));
            for (text, is_problem) in notices.chain(loading) {
                ui.vertical_centered(|ui| notice(ui, text, is_problem));
            }
        },
    );
}

/// No wider than its words, as it lies over the scene.
fn notice(ui: &mut Ui, text: &str, is_problem: bool) {
    let card = theme::card().stroke((1.0, if is_problem { theme::BAD } else { theme::ACCENT }));
    let (font, margin) = (egui::TextStyle::Body.resolve(ui.style()), 28.0);
    let words = ui.painter().layout(text.into(), font, theme::TEXT, ui.available_width() - margin);
    ui.allocate_ui(words.size() + vec2(margin, 0.0), |ui| card.show(ui, |ui| ui.label(text)));
}
