//! The tools that are used on something with a name: a door, an exit or a fire.

use bevy::math::{Vec2, Vec3};
use bevy_egui::egui::Pos2;
use throng_geometry::Segment;
use throng_model::intervention::Intervention;
use throng_model::shape::Shape;
use throng_scene::door::DoorState;
use throng_scene::drill::Tool;

use super::Hand;
use crate::viewer::draw::props::Sketch;
use crate::viewer::draw::shapes::with_alpha;
use crate::viewer::draw::{Label, PAINT};
use crate::viewer::palette::ROUTE;
use crate::viewer::session::Session;

/// How near a thing the pointer must be, in points on the screen.
const REACH: f32 = 26.0;

/// Something with a name that a tool can be used on.
pub struct Target {
    pub name: String,
    floor: u32,
    line: Segment,
    /// What the tool would do.
    pub what: Intervention,
}

impl Target {
    pub fn middle(&self, session: &Session) -> Vec3 {
        session.scene_view.levels().ground(self.floor, self.line.at(0.5))
    }
}

impl Hand {
    pub fn targets(&self, session: &Session) -> Vec<Target> {
        let (moment, plan) = (session.moment(), &session.scene.plan);
        let point = |name: &str, floor: usize, at: Vec2, what| Target {
            name: name.into(),
            floor: floor as u32,
            line: Segment::new(at, at),
            what,
        };
        let exits = plan.ordinary_exits().iter().zip(&moment.shut_exits);
        // An exit with a door is worked by its door, which can be closed without being locked.
        let exits = exits.filter(|(exit, _)| self.tool != Some(Tool::Door) || !exit.has_door);
        let exits = exits.map(|(exit, &shut)| {
            let name = exit.name.clone();
            let what = match self.tool {
                Some(Tool::Announce) => Intervention::Announce {
                    area: self.zone.clone().map(Shape::Room),
                    floor: None,
                    exit: Some(name),
                },
                _ if shut => Intervention::Open(name),
                _ => Intervention::Lock(name),
            };
            point(&exit.name, exit.zone.floor, plan.local(exit.zone.centre()), what)
        });
        let doors = moment.doors.iter().map(|door| {
            let change = match door.state {
                DoorState::Open if self.locks || door.low => Intervention::Lock,
                DoorState::Open => Intervention::Close,
                _ => Intervention::Open,
            };
            Target {
                line: door.line.local(plan.origin),
                ..point(&door.name, door.floor, Vec2::ZERO, change(door.name.clone()))
            }
        });
        let fight = if self.tool == Some(Tool::PutOut) {
            Intervention::PutOut
        } else {
            Intervention::Extinguish
        };
        let fires = moment
            .fires
            .iter()
            .map(|(name, floor, at)| point(name, *floor, *at, fight(name.clone())));
        let mut targets: Vec<_> = match self.tool {
            Some(Tool::Door) => doors.chain(exits).collect(),
            Some(Tool::Announce) => exits.collect(),
            Some(Tool::PutOut | Tool::Extinguisher) => fires.collect(),
            _ => Vec::new(),
        };
        targets.retain(|target| session.scene_view.levels().shows(target.floor));
        targets
    }

    pub(super) fn on_target(
        &self,
        pointer: Option<Pos2>,
        session: &Session,
        sketch: &mut Sketch,
    ) -> Option<Intervention> {
        let (levels, lens) = (session.scene_view.levels(), session.scene_view.lens());
        let gap = |target: &Target| {
            let [a, b] = [target.line.a, target.line.b]
                .map(|at| lens.project(levels.ground(target.floor, at) + Vec3::Z * 0.5));
            let plain = |spot: Pos2| Vec2::new(spot.x, spot.y);
            let slack = lens.points_a_metre(target.middle(session));
            Some(Segment::new(plain(a?), plain(b?)).distance(plain(pointer?)))
                .filter(|gap| *gap < REACH + slack)
        };
        let targets = self.targets(session);
        let gaps = targets.iter().filter_map(|target| Some((target, gap(target)?)));
        let nearest = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(target, _)| target);
        for target in &targets {
            let middle = target.middle(session);
            let radius = (target.line.length() / 2.0 + 0.3)
                .clamp(0.8, 2.0)
                .max(9.0 / lens.points_a_metre(middle));
            let is_aimed_at = nearest.is_some_and(|nearest| nearest.name == target.name);
            sketch.wash.ring(
                middle + Vec3::Z * 3.0 * PAINT,
                radius,
                radius * if is_aimed_at { 0.25 } else { 0.1 },
                with_alpha(ROUTE, 230),
            );
        }
        let target = nearest?;
        sketch.labels.push(Label {
            at: target.middle(session) + Vec3::Z * 1.6,
            text: target.what.to_string(),
            colour: ROUTE,
        });
        Some(target.what.clone())
    }
}
