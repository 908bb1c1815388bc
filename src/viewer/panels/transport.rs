//! The bar along the bottom: play, speed, and a lane of the timeline for each branch.

use bevy_egui::egui::{
    self, Align2, Button, Color32, FontId, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, vec2,
};

use super::theme::{self, clock, named};
use crate::viewer::desk::Desk;
use crate::viewer::palette::ink;
use crate::viewer::runner::Command;
use crate::viewer::session::{Phase, Session};
use crate::viewer::story::{self, Cause, branch_colour, branch_name};

const SPEEDS: [f64; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 10.0, 50.0];
const LANE: f32 = 20.0;
const MOST_LANES: usize = 4;
/// Seconds between the marks of the ruler.
const TICKS: [f64; 12] = [
    5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0, 21_600.0, 86_400.0,
];

/// The branches that have a lane: those in use, then the newest.
fn lanes(session: &Session) -> Vec<usize> {
    let moment = &session.runner.moment;
    let mut lanes: Vec<_> = (0..moment.branches.len()).rev().collect();
    lanes.sort_by_key(|&branch| branch != moment.current && Some(branch) != moment.other);
    lanes.truncate(MOST_LANES);
    lanes.sort_unstable();
    lanes
}

pub fn height(session: &Session) -> f32 {
    68.0 + LANE * lanes(session).len() as f32
}

pub fn show(ui: &mut Ui, session: &mut Session, desk: &mut Desk) {
    ui.horizontal(|ui| buttons(ui, session, desk));
    timeline(ui, session);
}

fn buttons(ui: &mut Ui, session: &mut Session, desk: &mut Desk) {
    let (moment, status, free) = (
        session.moment(),
        session.runner.status,
        session.drill_in_force().is_none(),
    );
    let icon = |text| Button::new(text).min_size(vec2(34.0, 26.0));
    if named(ui.add_enabled(free, icon("⏮")), "Restart")
        .on_hover_text("Back to the start (Home)")
        .clicked()
    {
        session.seek(0.0);
    }
    let (symbol, name) = if status.playing {
        ("⏸", "Pause")
    } else {
        ("▶", "Play")
    };
    let play = Button::new(format!("{symbol} {name}"))
        .fill(theme::ACCENT)
        .min_size(vec2(78.0, 26.0));
    if named(ui.add(play), name).on_hover_text("Space").clicked() {
        session.toggle_play();
    }
    if named(ui.add(icon("⏭")), "Step")
        .on_hover_text("One step on (.)")
        .clicked()
    {
        session.step_once();
    }
    let time = clock(moment.frame.time);
    named(
        ui.add_sized(
            [58.0, 26.0],
            egui::Label::new(RichText::new(&time).size(19.0)),
        ),
        &format!("Time {time}"),
    );

    let mut speed = session.runner.speed;
    let names = SPEEDS.map(|speed| format!("{speed}×"));
    let options: Vec<_> = SPEEDS
        .into_iter()
        .zip(names.iter().map(String::as_str))
        .collect();
    if ui
        .horizontal(|ui| theme::choices(ui, &mut speed, &options))
        .inner
    {
        session.runner.send(Command::Speed(speed));
    }
    match status.speed {
        _ if status.seeking => ui.weak("Working…"),
        Some(reached) if status.playing && reached < 0.9 * speed => ui
            .colored_label(theme::WARNING, format!("Reaching {reached:.2}×"))
            .on_hover_text("This computer cannot simulate the scene any faster."),
        _ => ui.weak(if moment.ended {
            "The run has ended"
        } else {
            ""
        }),
    };
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        if session.phase == Phase::Drilling && ui.button("End the drill").clicked() {
            session.debrief();
        }
        if session.phase == Phase::Free
            && session.scene.file.drill.is_some()
            && session.recorded.is_none()
            && ui.button("Debrief").clicked()
        {
            session.debrief();
        }
        if named(ui.button("🔖 Bookmark"), "Bookmark")
            .on_hover_text("Mark this moment (M)")
            .clicked()
        {
            desk.say(format!("Bookmarked as `{}`", session.bookmark()));
        }
    });
}

/// The seconds that the timeline spans. It grows in jumps, so that marks mostly stand still.
fn span(session: &Session) -> f64 {
    let branches = &session.runner.moment.branches;
    let reached = session.time_of(
        branches
            .iter()
            .map(|branch| branch.reached)
            .max()
            .unwrap_or(0),
    );
    let mut needed = session
        .bookmarks
        .iter()
        .map(|mark| mark.at)
        .fold(reached, f64::max);
    if session.drill_in_force().is_none() && branches.iter().any(|branch| branch.outcome.is_none())
    {
        let happenings = story::happenings(&session.scene, session.runner.moment.branch());
        needed = happenings
            .iter()
            .map(|happening| happening.time)
            .fold(needed, f64::max);
    }
    (60.0 * (needed / 59.0).max(1.0).log2().ceil().exp2())
        .min(session.scene.time_limit)
        .max(1.0)
}

fn timeline(ui: &mut Ui, session: &mut Session) {
    let (moment, lanes, span) = (session.moment(), lanes(session), span(session));
    let whole = theme::strip(ui, 18.0 + LANE * lanes.len() as f32);
    let track = whole
        .with_min_x(whole.left() + 24.0)
        .with_max_x(whole.right() - 16.0);
    let x_of = |time: f64| track.left() + track.width() * (time / span).min(1.0) as f32;
    let (painter, font) = (ui.painter().clone(), FontId::proportional(11.5));

    let tick = TICKS
        .into_iter()
        .find(|tick| x_of(*tick) - track.left() > 64.0)
        .unwrap_or(span);
    for time in (0..)
        .map(|count| f64::from(count) * tick)
        .take_while(|time| *time <= span)
    {
        painter.text(
            pos2(x_of(time), track.bottom()),
            Align2::CENTER_BOTTOM,
            clock(time),
            font.clone(),
            theme::QUIET,
        );
    }
    for (row, &index) in lanes.iter().enumerate() {
        let (branch, is_current) = (&moment.branches[index], index == moment.current);
        let lane = Rect::from_min_size(
            track.min + vec2(0.0, LANE * row as f32),
            vec2(track.width(), LANE),
        );
        let colour = ink(branch_colour(index)).gamma_multiply(if is_current { 1.0 } else { 0.5 });
        let (bar, fork) = (
            lane.shrink2(vec2(0.0, 6.0)),
            branch.fork.map_or(0, |(_, step)| step),
        );
        let lived = bar.with_max_x(x_of(session.time_of(branch.reached)));
        painter.text(
            lane.left_center() - vec2(14.0, 0.0),
            Align2::CENTER_CENTER,
            branch_name(index),
            FontId::proportional(13.0),
            colour,
        );
        painter.rect_filled(bar, 4.0, theme::RAISED);
        painter.rect_filled(lived, 4.0, colour.gamma_multiply(0.25));
        painter.rect_filled(lived.with_min_x(x_of(session.time_of(fork))), 4.0, colour);

        let response = ui.interact(lane, ui.id().with(index), Sense::click_and_drag());
        let response = named(response, &format!("Timeline {}", branch_name(index)));
        let mut marks = Vec::new();
        for happening in story::happenings(&session.scene, branch) {
            let fill = match happening.cause {
                Cause::Trainer => Color32::WHITE,
                Cause::Scene if session.drill_in_force().is_none() && happening.time <= span => {
                    theme::BAD
                }
                _ => continue,
            };
            let centre = pos2(x_of(happening.time), lane.center().y);
            let corners = [(0.0, -7.0), (6.0, 0.0), (0.0, 7.0), (-6.0, 0.0)]
                .map(|offset| centre + offset.into());
            painter.add(Shape::convex_polygon(
                corners.into(),
                fill,
                Stroke::new(1.0, theme::PANEL),
            ));
            marks.push((happening.time, happening.text));
        }
        for mark in session.bookmarks.iter().filter(|_| is_current) {
            let foot = pos2(x_of(mark.at), lane.center().y);
            let corners =
                [(0.0, 3.0), (-5.0, -9.0), (5.0, -9.0)].map(|offset| foot + offset.into());
            painter.add(Shape::convex_polygon(
                corners.into(),
                theme::WARNING,
                Stroke::new(1.0, theme::PANEL),
            ));
            marks.push((mark.at, format!("Bookmark: {}", mark.name)));
        }

        let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
            continue;
        };
        marks.retain(|(time, _)| (x_of(*time) - pointer.x).abs() < 7.0);
        let pointed =
            f64::from(((pointer.x - track.left()) / track.width()).clamp(0.0, 1.0)) * span;
        if session.drill_in_force().is_none()
            && (response.clicked() || response.drag_stopped() || response.drag_delta().x != 0.0)
        {
            if !is_current {
                session.runner.send(Command::Switch(index));
            }
            session.runner.send(Command::Play(false));
            session.seek(
                marks
                    .first()
                    .filter(|_| response.clicked())
                    .map_or(pointed, |(time, _)| *time),
            );
        }
        let lines: Vec<_> = marks
            .iter()
            .take(8)
            .map(|(time, text)| format!("{}  {text}", clock(*time)))
            .collect();
        let plain = format!(
            "{}  {}",
            clock(pointed),
            story::branch_title(&session.scene, branch)
        );
        response.on_hover_text_at_pointer(if lines.is_empty() {
            plain
        } else {
            lines.join("\n")
        });
    }

    let (x, row) = (
        x_of(moment.frame.time),
        lanes
            .iter()
            .position(|&lane| lane == moment.current)
            .unwrap_or(0),
    );
    painter.vline(
        x,
        track.top()..=track.bottom() - 17.0,
        Stroke::new(1.5, theme::TEXT),
    );
    painter.circle(
        pos2(x, track.top() + LANE * (row as f32 + 0.5)),
        6.5,
        ink(branch_colour(moment.current)),
        Stroke::new(2.0, theme::TEXT),
    );
}
