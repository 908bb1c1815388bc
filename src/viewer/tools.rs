//! What a click or drag in the 3D view does with each tool.

use bevy::math::{Vec2, Vec3};
use bevy_egui::egui::{Key, Pos2, Response};

use super::draw::props::Sketch;
use super::draw::shapes::with_alpha;
use super::draw::{Label, PAINT};
use super::palette::ROUTE;
use super::session::{Session, fresh_name};
use super::stage::Spot;
use crate::geometry::Segment;
use crate::model::intervention::Intervention;
use crate::model::shape::{Point, Shape};
use crate::scene::door::DoorState;
use crate::scene::drill::Tool;

/// How near a thing the pointer must be, in points on the screen.
const REACH: f32 = 26.0;

/// Each with its icon, name, key and what to do with it.
pub const TOOLS: [(Tool, &str, &str, Key, &str); 8] = [
    (
        Tool::Fire,
        "🔥",
        "Fire",
        Key::F,
        "Click the floor to start a fire",
    ),
    (
        Tool::PutOut,
        "💧",
        "Put out",
        Key::X,
        "Click a fire to put it out",
    ),
    (
        Tool::Door,
        "🚪",
        "Door",
        Key::D,
        "Click a door, exit or barrier to open or shut it",
    ),
    (
        Tool::Barrier,
        "🚧",
        "Barrier",
        Key::B,
        "Drag across the floor to put up a barrier",
    ),
    (
        Tool::People,
        "👥",
        "People",
        Key::A,
        "Click the floor to add people",
    ),
    (
        Tool::Steward,
        "👮",
        "Steward",
        Key::S,
        "Click where a steward should go",
    ),
    (
        Tool::Announce,
        "📢",
        "Announce",
        Key::N,
        "Click the exit that everyone is told to use",
    ),
    (Tool::Alarm, "🔔", "Alarm", Key::L, "Sound the alarm"),
];

pub struct Hand {
    /// With none, a click chooses a person.
    pub tool: Option<Tool>,
    /// How many people a click adds.
    pub count: u32,
    /// Whether a door is shut by locking it, or only closed.
    pub locks: bool,
    anchor: Option<Spot>,
}

/// Something with a name that a tool can be used on.
pub struct Target {
    pub name: String,
    floor: u32,
    line: Segment,
    /// What the tool would do.
    what: Intervention,
}

impl Default for Hand {
    fn default() -> Self {
        Self {
            tool: None,
            count: 20,
            locks: true,
            anchor: None,
        }
    }
}

impl Hand {
    /// Takes up a tool, if the drill allows it. The alarm needs no click, and sounds at once.
    pub fn take(&mut self, tool: Tool, session: &mut Session) {
        match tool {
            _ if !session.allows(tool) => {}
            Tool::Alarm => {
                if let Ok(what) = ron::from_str("SoundAlarm()") {
                    session.act(what)
                }
            }
            _ => self.tool = Some(tool).filter(|&tool| self.tool != Some(tool)),
        }
    }

    /// Shows what the tool would do at the pointer, and does it on a click.
    pub fn apply(&mut self, response: &Response, session: &mut Session, sketch: &mut Sketch) {
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let intervention = match (self.tool.filter(|&tool| session.allows(tool)), pointer) {
            (None, Some(pointer)) if response.clicked() => {
                return session.choose(session.stage.person_at(pointer));
            }
            (Some(Tool::Door | Tool::PutOut | Tool::Announce), _) => self
                .on_target(pointer, session, sketch)
                .filter(|_| response.clicked()),
            (Some(Tool::Barrier), Some(pointer)) => {
                self.barrier(response, pointer, session, sketch)
            }
            (Some(tool), Some(pointer)) => self
                .on_ground(tool, pointer, session, sketch)
                .filter(|_| response.clicked()),
            _ => None,
        };
        if let Some(intervention) = intervention {
            session.act(intervention);
            // People and flames appear in the next step.
            if matches!(self.tool, Some(Tool::People | Tool::Steward | Tool::Fire))
                && !session.runner.status.playing
            {
                session.step_once();
            }
        }
    }

    pub fn targets(&self, session: &Session) -> Vec<Target> {
        let (moment, plan) = (session.moment(), &session.scene.plan);
        let point = |name: &str, floor: usize, at: Vec2, what| Target {
            name: name.into(),
            floor: floor as u32,
            line: Segment::new(at, at),
            what,
        };
        let exits = plan
            .exits
            .iter()
            .zip(&moment.shut_exits)
            .map(|(exit, &shut)| {
                let name = exit.name.clone();
                let what = match self.tool {
                    Some(Tool::Announce) => Intervention::Redirect {
                        group: None,
                        exit: Some(name),
                    },
                    _ if shut => Intervention::Open(name),
                    _ => Intervention::Lock(name),
                };
                point(
                    &exit.name,
                    exit.zone.floor,
                    plan.local(exit.zone.centre()),
                    what,
                )
            });
        let doors = moment.doors.iter().map(|door| {
            let change = match door.state {
                DoorState::Open if self.locks || door.low => Intervention::Lock,
                DoorState::Open => Intervention::Close,
                _ => Intervention::Open,
            };
            Target {
                line: door.line.local(plan.origin),
                ..point(
                    &door.name,
                    door.floor,
                    Vec2::ZERO,
                    change(door.name.clone()),
                )
            }
        });
        let fires = moment
            .fires
            .iter()
            .map(|(name, floor, at)| point(name, *floor, *at, Intervention::PutOut(name.clone())));
        let mut targets: Vec<_> = match self.tool {
            Some(Tool::Door) => doors.chain(exits).collect(),
            Some(Tool::Announce) => exits.collect(),
            Some(Tool::PutOut) => fires.collect(),
            _ => Vec::new(),
        };
        targets.retain(|target| session.stage.levels().shows(target.floor));
        targets
    }

    fn on_target(
        &self,
        pointer: Option<Pos2>,
        session: &Session,
        sketch: &mut Sketch,
    ) -> Option<Intervention> {
        let (levels, lens) = (session.stage.levels(), session.stage.lens());
        let gap = |target: &Target| {
            let [a, b] = [target.line.a, target.line.b]
                .map(|at| lens.project(levels.ground(target.floor, at) + Vec3::Z * 0.5));
            let plain = |spot: Pos2| Vec2::new(spot.x, spot.y);
            let slack = lens.points_a_metre(target.middle(session));
            Some(Segment::new(plain(a?), plain(b?)).distance(plain(pointer?)))
                .filter(|gap| *gap < REACH + slack)
        };
        let targets = self.targets(session);
        let gaps = targets
            .iter()
            .filter_map(|target| Some((target, gap(target)?)));
        let nearest = gaps
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(target, _)| target);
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

    fn on_ground(
        &self,
        tool: Tool,
        pointer: Pos2,
        session: &Session,
        sketch: &mut Sketch,
    ) -> Option<Intervention> {
        let spot = session.stage.ground_at(pointer)?;
        let (at, floor) = (point_of(session, spot.at), floor_of(session, spot));
        // Room for one person to the square metre.
        let radius = if tool == Tool::People {
            (self.count as f32 / std::f32::consts::PI).sqrt().max(0.6)
        } else {
            0.6
        };
        let centre = session.stage.levels().ground(spot.floor, spot.at) + Vec3::Z * 3.0 * PAINT;
        sketch
            .wash
            .ring(centre, radius, 0.12, with_alpha(ROUTE, 230));
        Some(match tool {
            Tool::Fire => Intervention::StartFire {
                name: unused_name("fire", session),
                at,
                floor,
            },
            Tool::Steward => ron::from_str(&format!("SendSteward(at: {at})")).ok()?,
            _ => Intervention::AddPeople {
                count: self.count,
                area: Shape::Circle(at, radius.into()),
                group: None,
                floor,
            },
        })
    }

    fn barrier(
        &mut self,
        response: &Response,
        pointer: Pos2,
        session: &Session,
        sketch: &mut Sketch,
    ) -> Option<Intervention> {
        let stage = &session.stage;
        if response.drag_started_by(bevy_egui::egui::PointerButton::Primary) {
            // A barrier may start in a wall, so that it leaves no gap.
            let start = response
                .ctx
                .input(|input| input.pointer.press_origin())
                .unwrap_or(pointer);
            let floor = stage
                .ground_at(start)
                .or(stage.ground_at(pointer))
                .map_or(stage.levels().shown().next()?, |spot| spot.floor);
            self.anchor = stage.on_floor(start, floor).map(|at| Spot { floor, at });
        }
        let from = if response.dragged() {
            self.anchor
        } else {
            self.anchor.take()
        }?;
        let to = stage
            .on_floor(pointer, from.floor)
            .filter(|to| to.distance(from.at) > 0.2)?;
        let [a, b] = [from.at, to].map(|at| stage.levels().ground(from.floor, at));
        sketch.solid.block(a, b, 0.1, 1.1, ROUTE);
        response.drag_stopped().then(|| Intervention::AddBarrier {
            name: unused_name("barrier", session),
            from: point_of(session, from.at),
            to: point_of(session, to),
            floor: floor_of(session, from),
        })
    }
}

impl Target {
    pub fn middle(&self, session: &Session) -> Vec3 {
        session.stage.levels().ground(self.floor, self.line.at(0.5))
    }
}

/// To the centimetre, as it may be saved in a scene.
fn point_of(session: &Session, at: Vec2) -> Point {
    ((session.scene.plan.global(at) * 100.0).round() / 100.0).into()
}

fn floor_of(session: &Session, spot: Spot) -> Option<String> {
    (spot.floor > 0).then(|| session.scene.plan.floors[spot.floor as usize].name.clone())
}

fn unused_name(stem: &str, session: &Session) -> String {
    let mut names = session.scene.names.clone();
    session
        .moment()
        .branch()
        .actions
        .iter()
        .for_each(|action| names.learn(&action.what));
    fresh_name(
        stem,
        names
            .of("fire")
            .iter()
            .chain(names.of(crate::scene::names::WAY))
            .map(String::as_str),
    )
}
