//! The timeline: a lane for each branch, with marks for what happens on it.

use bevy_egui::egui::{
    Align2, Color32, FontId, Painter, Rect, Response, Sense, Shape, Stroke, Ui, pos2, vec2,
};

use super::theme::{self, clock, named};
use crate::viewer::palette::ink;
use crate::viewer::runner::Command;
use crate::viewer::session::Session;
use crate::viewer::story::{self, Cause, branch_colour, branch_name};

const RULER: f32 = 18.0;
const LANE: f32 = 20.0;
const MOST_LANES: usize = 4;
/// Seconds between the marks of the ruler.
const TICKS: [f64; 12] =
    [5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1800.0, 3600.0, 21_600.0, 86_400.0];

/// The branches that have a lane: those in use, then the newest.
fn lanes(session: &Session) -> Vec<usize> {
    let moment = &session.runner.moment;
    let mut lanes: Vec<_> = (0..moment.branches.len()).rev().collect();
    lanes.sort_by_key(|&branch| branch != moment.current && Some(branch) != moment.other);
    lanes.truncate(MOST_LANES);
    lanes.sort_unstable();
    lanes
}

/// Where time lies across the screen.
#[derive(Clone, Copy)]
struct Scale {
    track: Rect,
    /// In seconds.
    span: f64,
}

impl Scale {
    fn x(self, time: f64) -> f32 {
        self.track.left() + self.track.width() * (time / self.span).min(1.0) as f32
    }

    fn time(self, x: f32) -> f64 {
        f64::from(((x - self.track.left()) / self.track.width()).clamp(0.0, 1.0)) * self.span
    }
}

pub fn height(session: &Session) -> f32 {
    RULER + LANE * lanes(session).len() as f32
}

/// The seconds that the timeline spans. It grows in jumps, so that marks mostly stand still.
fn span(session: &Session) -> f64 {
    let branches = &session.runner.moment.branches;
    let reached = session.time_of(branches.iter().map(|branch| branch.reached).max().unwrap_or(0));
    let mut needed = session.bookmarks.iter().map(|mark| mark.at).fold(reached, f64::max);
    if session.drill_in_force().is_none() && branches.iter().any(|branch| branch.outcome.is_none())
    {
        let happenings = story::happenings(&session.scene, session.runner.moment.branch());
        needed = happenings.iter().map(|happening| happening.time).fold(needed, f64::max);
    }
    (60.0 * (needed / 59.0).max(1.0).log2().ceil().exp2()).min(session.scene.time_limit).max(1.0)
}

pub fn show(ui: &mut Ui, session: &mut Session) {
    let (moment, whole) = (session.moment(), theme::strip(ui, height(session)));
    let track = whole.with_min_x(whole.left() + 24.0).with_max_x(whole.right() - 16.0);
    let (scale, painter) = (Scale { track, span: span(session) }, ui.painter());

    let tick =
        TICKS.into_iter().find(|tick| scale.x(*tick) - track.left() > 64.0).unwrap_or(scale.span);
    for time in (0..).map(|count| f64::from(count) * tick).take_while(|time| *time <= scale.span) {
        painter.text(
            pos2(scale.x(time), track.bottom()),
            Align2::CENTER_BOTTOM,
            clock(time),
            FontId::proportional(11.5),
            theme::QUIET,
        );
    }
    let now = scale.x(moment.frame.time);
    painter.vline(now, track.top()..=track.bottom() - RULER, Stroke::new(1.5, theme::TEXT));
    for (row, index) in lanes(session).into_iter().enumerate() {
        let lane = Rect::from_min_size(
            track.min + vec2(0.0, LANE * row as f32),
            vec2(track.width(), LANE),
        );
        bar(painter, session, index, lane, scale);
        let marks = marks(painter, session, index, lane, scale);
        if index == moment.current {
            painter.circle(
                pos2(now, lane.center().y),
                6.5,
                ink(branch_colour(index)),
                Stroke::new(2.0, theme::TEXT),
            );
        }
        let response = ui.interact(lane, ui.id().with(index), Sense::CLICK | Sense::DRAG);
        scrub(
            named(response, &format!("Timeline {}", branch_name(index))),
            session,
            index,
            marks,
            scale,
        );
    }
}

/// Faint where the branch is shared with the one that it left.
fn bar(painter: &Painter, session: &Session, index: usize, lane: Rect, scale: Scale) {
    let moment = &session.runner.moment;
    let (branch, own) = (&moment.branches[index], ink(branch_colour(index)));
    let colour = own.gamma_multiply(if index == moment.current { 1.0 } else { 0.55 });
    let (bar, fork) = (lane.shrink2(vec2(0.0, 6.0)), branch.fork.map_or(0, |(_, step)| step));
    let lived = bar.with_max_x(scale.x(session.time_of(branch.reached)));
    painter.text(
        lane.left_center() - vec2(16.0, 0.0),
        Align2::CENTER_CENTER,
        branch_name(index),
        FontId::proportional(13.0),
        own,
    );
    painter.rect_filled(bar, 4.0, theme::RAISED);
    painter.rect_filled(lived, 4.0, colour.gamma_multiply(0.25));
    painter.rect_filled(lived.with_min_x(scale.x(session.time_of(fork))), 4.0, colour);
}

/// Paints the events, the trainer's actions and the bookmarks. Gives the time and words of each.
fn marks(
    painter: &Painter,
    session: &Session,
    index: usize,
    lane: Rect,
    scale: Scale,
) -> Vec<(f64, String)> {
    let mut marks = Vec::new();
    let mut mark = |time: f64, text: String, fill: Color32, corners: &[(f32, f32)]| {
        let corners = corners.iter().map(|(x, y)| pos2(scale.x(time) + x, lane.center().y + y));
        painter.add(Shape::convex_polygon(corners.collect(), fill, Stroke::new(1.0, theme::PANEL)));
        marks.push((time, text));
    };
    let moment = &session.runner.moment;
    for happening in story::happenings(&session.scene, &moment.branches[index]) {
        let fill = match happening.cause {
            Cause::Trainer => Color32::WHITE,
            Cause::Scene if session.drill_in_force().is_none() && happening.time <= scale.span => {
                theme::BAD
            }
            Cause::Outcome if session.drill_in_force().is_none() => theme::QUIET,
            _ => continue,
        };
        mark(
            happening.time,
            happening.text,
            fill,
            &[(0.0, -7.0), (6.0, 0.0), (0.0, 7.0), (-6.0, 0.0)],
        );
    }
    for bookmark in session.bookmarks.iter().filter(|_| index == moment.current) {
        mark(
            bookmark.at,
            format!("Bookmark: {}", bookmark.name),
            theme::WARNING,
            &[(0.0, 3.0), (-5.0, -9.0), (5.0, -9.0)],
        );
    }
    marks
}

/// A click or drag goes to that time on that branch. A click near a mark goes to the mark.
fn scrub(
    response: Response,
    session: &mut Session,
    index: usize,
    mut marks: Vec<(f64, String)>,
    scale: Scale,
) {
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else {
        return;
    };
    let (moment, pointed) = (session.moment(), scale.time(pointer.x));
    marks.retain(|(time, _)| (scale.x(*time) - pointer.x).abs() < 7.0);
    let is_moved = response.clicked() || response.drag_stopped() || response.drag_delta().x != 0.0;
    if is_moved && session.drill_in_force().is_none() {
        if index != moment.current {
            session.runner.send(Command::Switch(index));
        }
        session.pause_at(
            marks.first().filter(|_| response.clicked()).map_or(pointed, |(time, _)| *time),
        );
    }
    if marks.is_empty() {
        marks.push((pointed, story::branch_title(&session.scene, &moment.branches[index])));
    }
    let lines = marks.iter().take(8).map(|(time, text)| format!("{}  {text}", clock(*time)));
    response.on_hover_text_at_pointer(lines.collect::<Vec<_>>().join("\n"));
}
