//! What a click or drag in the 3D view does with each tool.

mod targets;

use bevy::math::{Vec2, Vec3};
use bevy_egui::egui::{Key, Pos2, Response};
use throng_model::intervention::Intervention;
use throng_model::shape::{Point, Shape};
use throng_scene::drill::Tool;
use throng_scene::fabric::room::Room;

use super::draw::PAINT;
use super::draw::props::Sketch;
use super::draw::shapes::with_alpha;
use super::palette::ROUTE;
use super::scene_view::GroundPoint;
use super::session::{Session, fresh_name};

/// Each with its icon, name, key and what to do with it.
pub const TOOLS: [(Tool, &str, &str, Key, &str); 10] = [
    (Tool::Fire, "🔥", "Fire", Key::F, "Click the floor to start a fire"),
    (Tool::PutOut, "💧", "Put out", Key::X, "Click a fire to put it out"),
    (
        Tool::Extinguisher,
        "💨",
        "Extinguish",
        Key::U,
        "Click a fire. It goes out only if it is still small",
    ),
    (Tool::Door, "🚪", "Door", Key::D, "Click a door, exit or barrier to open or shut it"),
    (Tool::Barrier, "🚧", "Barrier", Key::B, "Drag across the floor to put up a barrier"),
    (Tool::People, "👥", "People", Key::A, "Click the floor to add people"),
    (Tool::Steward, "👮", "Steward", Key::S, "Click where a steward should go"),
    (Tool::Team, "⛑", "Team", Key::T, "Click a room. The nearest team fetches those in it first"),
    (Tool::Announce, "📢", "Announce", Key::N, "Click the exit that everyone is told to use"),
    (Tool::Alarm, "🔔", "Alarm", Key::L, "Sound the alarm"),
];

/// Where there is no room, a team is sent to this many metres around a click.
const AROUND: f64 = 2.5;

pub struct Hand {
    /// With none, a click chooses a person.
    pub tool: Option<Tool>,
    /// How many people a click adds.
    pub count: u32,
    /// Whether a door is shut by locking it, or only closed.
    pub locks: bool,
    /// The room that alarms and announcements are for; the whole place, if none.
    pub zone: Option<String>,
    anchor: Option<GroundPoint>,
}

impl Default for Hand {
    fn default() -> Self {
        Self { tool: None, count: 20, locks: false, zone: None, anchor: None }
    }
}

impl Hand {
    /// Takes up a tool, if the drill allows it. The alarm needs no click, and sounds at once.
    pub fn take(&mut self, tool: Tool, session: &mut Session) {
        match tool {
            _ if !session.allows(tool) => {}
            Tool::Alarm => session.act(match self.zone.clone() {
                Some(room) => Intervention::SoundAlarmIn(room),
                None => Intervention::SoundAlarm { floor: None },
            }),
            _ => self.tool = Some(tool).filter(|&tool| self.tool != Some(tool)),
        }
    }

    /// Shows what the tool would do at the pointer, and does it on a click.
    pub fn apply(&mut self, response: &Response, session: &mut Session, sketch: &mut Sketch) {
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let intervention = match (self.tool.filter(|&tool| session.allows(tool)), pointer) {
            (None, Some(pointer)) if response.clicked() && !session.is_limited() => {
                return session.choose(session.scene_view.person_at(pointer));
            }
            (Some(Tool::Door | Tool::PutOut | Tool::Extinguisher | Tool::Announce), _) => {
                self.on_target(pointer, session, sketch).filter(|_| response.clicked())
            }
            (Some(Tool::Barrier), Some(pointer)) => {
                self.barrier(response, pointer, session, sketch)
            }
            (Some(tool), Some(pointer)) => {
                self.on_ground(tool, pointer, session, sketch).filter(|_| response.clicked())
            }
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

    fn on_ground(
        &self,
        tool: Tool,
        pointer: Pos2,
        session: &Session,
        sketch: &mut Sketch,
    ) -> Option<Intervention> {
        let spot = session.scene_view.ground_at(pointer)?;
        let (at, floor) = (point_of(session, spot.at), floor_of(session, spot));
        // Room for one person to the square metre.
        let radius = if tool == Tool::People {
            (self.count as f32 / std::f32::consts::PI).sqrt().max(0.6)
        } else {
            0.6
        };
        let centre =
            session.scene_view.levels().ground(spot.floor, spot.at) + Vec3::Z * 3.0 * PAINT;
        sketch.wash.ring(centre, radius, 0.12, with_alpha(ROUTE, 230));
        Some(match tool {
            Tool::Fire => Intervention::StartFire {
                name: unused_name("fire", session),
                fuel: None,
                // A minute old, so that there is something to see.
                age: 60.0,
                at,
                floor,
            },
            Tool::Steward => Intervention::SendSteward { at, floor, exit: None },
            Tool::Team => {
                let plan = &session.scene.plan;
                let is_under = |room: &&Room| {
                    room.floor == spot.floor as usize && room.area.contains(at.into())
                };
                match plan
                    .rooms
                    .iter()
                    .filter(is_under)
                    .min_by_key(|room| room.area.area().to_bits())
                {
                    Some(room) => Intervention::SendTeam {
                        area: Shape::Room(room.name.clone()),
                        floor: None,
                        team: None,
                    },
                    None => Intervention::SendTeam {
                        area: Shape::Circle(at, AROUND),
                        floor,
                        team: None,
                    },
                }
            }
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
        let scene_view = &session.scene_view;
        if response.drag_started_by(bevy_egui::egui::PointerButton::Primary) {
            // A barrier may start in a wall, so that it leaves no gap.
            let start = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let floor = scene_view
                .ground_at(start)
                .or(scene_view.ground_at(pointer))
                .map_or(scene_view.levels().shown().next()?, |spot| spot.floor);
            self.anchor = scene_view.on_floor(start, floor).map(|at| GroundPoint { floor, at });
        }
        let from = if response.dragged() { self.anchor } else { self.anchor.take() }?;
        let to =
            scene_view.on_floor(pointer, from.floor).filter(|to| to.distance(from.at) > 0.2)?;
        let [a, b] = [from.at, to].map(|at| scene_view.levels().ground(from.floor, at));
        sketch.solid.block(a, b, 0.1, 1.1, ROUTE);
        response.drag_stopped().then(|| Intervention::AddBarrier {
            name: unused_name("barrier", session),
            from: point_of(session, from.at),
            to: point_of(session, to),
            floor: floor_of(session, from),
        })
    }
}

/// To the centimetre, as it may be saved in a scene.
fn point_of(session: &Session, at: Vec2) -> Point {
    ((session.scene.plan.global(at) * 100.0).round() / 100.0).into()
}

fn floor_of(session: &Session, spot: GroundPoint) -> Option<String> {
    (spot.floor > 0).then(|| session.scene.plan.floors[spot.floor as usize].name.clone())
}

fn unused_name(stem: &str, session: &Session) -> String {
    let mut names = session.scene.names.clone();
    session.moment().branch().actions.iter().for_each(|action| names.learn(&action.what));
    fresh_name(
        stem,
        names.of("fire").iter().chain(names.of(throng_scene::names::WAY)).map(String::as_str),
    )
}
