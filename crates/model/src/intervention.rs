//! Changes to a running scene. Timed events, clicks, sliders and tests all send these.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::air::Air;
use super::emotion::Emotion;
use super::shape::{Point, Shape};

/// One change to a running scene. Where a `floor` is left out, it is the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Intervention {
    /// Opens the door, barrier, window or exit of this name.
    Open(String),
    /// Closes a door or a window, which people can still get through, or shuts an exit.
    Close(String),
    /// Shuts a door, barrier, window or exit so that nobody passes.
    Lock(String),
    /// Puts up a low barrier.
    AddBarrier {
        /// What `Open` calls it.
        name: String,
        /// One end.
        from: Point,
        /// The other end.
        to: Point,
        /// The floor's name.
        #[serde(default)]
        floor: Option<String>,
    },
    /// Lights a fire.
    StartFire {
        /// What `PutOut` calls it.
        name: String,
        /// Where it starts.
        at: Point,
        /// The fuel's name; `fast` if left out.
        #[serde(default)]
        fuel: Option<String>,
        /// For how many seconds it has already grown.
        #[serde(default)]
        age: f64,
        /// The floor's name.
        #[serde(default)]
        floor: Option<String>,
    },
    /// Puts out the fire of this name.
    PutOut(String),
    /// Uses an extinguisher on the fire of this name, which puts it out only while it is small.
    Extinguish(String),
    /// Something that people flee and keep away from.
    Threat {
        /// What `EndDanger` calls it.
        name: String,
        /// Where it is.
        at: Point,
        /// How far from it people keep, in metres.
        radius: f32,
        /// The floor's name.
        #[serde(default)]
        floor: Option<String>,
    },
    /// Fills an area with smoke, gas or heat.
    Spill {
        /// What `EndDanger` calls it.
        name: String,
        /// Where.
        area: Shape,
        /// The air there.
        air: Air,
        /// The floor's name.
        #[serde(default)]
        floor: Option<String>,
    },
    /// Water that rises from a floor.
    Flood {
        /// What `EndDanger` calls it.
        name: String,
        /// How fast, in metres a second.
        rise: f32,
        /// The depth at which it stops, in metres.
        depth: f32,
        /// The floor's name.
        #[serde(default)]
        floor: Option<String>,
    },
    /// Ends the threat, spill or flood of this name.
    EndDanger(String),
    /// Sounds the alarm.
    SoundAlarm {
        /// The one floor where it is heard; every floor if left out.
        #[serde(default)]
        floor: Option<String>,
    },
    /// Sounds the alarm in the room of this name alone. It works no doors or vents.
    SoundAlarmIn(String),
    /// Stops the alarm. Those who have heard it still leave.
    SilenceAlarm,
    /// Tells people to leave.
    Announce {
        /// Where it is heard; on the whole floor if left out.
        #[serde(default)]
        area: Option<Shape>,
        /// The floor's name; with no area either, it is heard everywhere.
        #[serde(default)]
        floor: Option<String>,
        /// The exit that people are sent to; their nearest if left out.
        #[serde(default)]
        exit: Option<String>,
    },
    /// Posts the nearest free steward at a spot, or a new one if there is none.
    SendSteward {
        /// Where.
        at: Point,
        /// The floor's name.
        #[serde(default)]
        floor: Option<String>,
        /// The exit that people are sent to, if any.
        #[serde(default)]
        exit: Option<String>,
    },
    /// Sends a team to an area, to bring out those in it before anybody else.
    SendTeam {
        /// Where, such as `Room("bedroom 3")`.
        area: Shape,
        /// The floor's name.
        #[serde(default)]
        floor: Option<String>,
        /// The name of a group that `assists`; the nearest if left out.
        #[serde(default)]
        team: Option<String>,
    },
    /// Limits the flow through a door.
    LimitFlow {
        /// The door's name.
        door: String,
        /// In persons a second; no limit if left out.
        #[serde(default)]
        rate: Option<f32>,
    },
    /// Starts, stops or reverses an escalator.
    RunEscalator {
        /// Its name.
        name: String,
        /// Along its slope, in metres a second: positive upwards, and 0 to stop it.
        speed: f32,
    },
    /// Opens or shuts a vent, or puts sprinklers or a lift in or out of service.
    Switch {
        /// Its name.
        name: String,
        /// Whether it works.
        on: bool,
    },
    /// Scatters more people, who enter as they find room.
    AddPeople {
        /// How many.
        count: u32,
        /// Where.
        area: Shape,
        /// The group that they join; otherwise they are ordinary adults bound for any exit.
        #[serde(default)]
        group: Option<String>,
        /// The floor's name.
        #[serde(default)]
        floor: Option<String>,
    },
    /// Sends people to an exit, whatever they were doing.
    Redirect {
        /// The group; everyone if left out.
        #[serde(default)]
        group: Option<String>,
        /// The exit; any if left out.
        #[serde(default)]
        exit: Option<String>,
    },
    /// Makes the person with this id fall, unable to go on, if they are in the place.
    Collapse(u32),
    /// Names the person with this id as the stranger among the strollers.
    Accuse(u32),
    /// Raises an emotion at once, as a shout or a bang does. It then fades like any other.
    Stir {
        /// Which.
        emotion: Emotion,
        /// The share of the way to its extreme, from 0 to 1.
        amount: f32,
        /// The group; everyone if left out.
        #[serde(default)]
        group: Option<String>,
        /// Where; anywhere if left out.
        #[serde(default)]
        area: Option<Shape>,
        /// The name of the area's floor.
        #[serde(default)]
        floor: Option<String>,
    },
    /// As `Stir`, for the person with this id alone.
    StirOne(u32, Emotion, f32),
    /// Gives another personality to some of those who are in the place.
    Recast {
        /// Its name.
        personality: String,
        /// The chance that each has of getting it, from 0 to 1.
        share: f32,
        /// The group; everyone if left out.
        #[serde(default)]
        group: Option<String>,
    },
    /// Begins the phase of this name.
    BeginPhase(String),
    /// Opens a lane of a service. Lanes are numbered from 1.
    OpenLane(String, u32),
    /// Closes a lane of a service, once the person at its desk is served.
    CloseLane(String, u32),
    /// Makes everyone in an area lunge forward for a moment.
    Surge {
        /// Where.
        area: Shape,
        /// The floor's name.
        #[serde(default)]
        floor: Option<String>,
    },
    /// Sets up a post: a line of stewards, who stand aside until they get an order.
    PostStewards {
        /// What orders call it.
        name: String,
        /// One end.
        from: Point,
        /// The other end.
        to: Point,
        /// A point on the side whose people they stop; both sides if left out.
        #[serde(default)]
        facing: Option<Point>,
        /// The floor's name.
        #[serde(default)]
        floor: Option<String>,
    },
    /// Has a post make people wait.
    Hold(String),
    /// Has a post let this many people a second through, and make the rest wait.
    Meter(String, f32),
    /// Has a post close the way, so that people look for another.
    Cordon(String),
    /// Has a post send those who come to it to the exit or focus of this name.
    Divert(String, String),
    /// Has a post stand aside.
    Release(String),
    /// Sets a parameter of the model, such as `"walking.time_gap"`.
    SetParameter(String, f32),
}

impl Intervention {
    /// Whether it starts something that can make a place untenable.
    pub fn brings_hazard(&self) -> bool {
        matches!(self, Self::StartFire { .. } | Self::Spill { .. } | Self::Flood { .. })
    }
}

impl fmt::Display for Intervention {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Open(name) => write!(out, "Open {name}"),
            Self::Close(name) => write!(out, "Close {name}"),
            Self::Lock(name) => write!(out, "Lock {name}"),
            Self::AddBarrier { name, .. } => write!(out, "Put up {name}"),
            Self::StartFire { at, .. } => write!(out, "Fire at {at}"),
            Self::PutOut(name) => write!(out, "Put out {name}"),
            Self::Extinguish(name) => write!(out, "Use an extinguisher on {name}"),
            Self::Threat { at, .. } => write!(out, "Threat at {at}"),
            Self::Spill { name, .. } => write!(out, "Spill: {name}"),
            Self::Flood { name, .. } => write!(out, "Flood: {name}"),
            Self::EndDanger(name) => write!(out, "End {name}"),
            Self::SoundAlarm { floor: None } => write!(out, "Sound the alarm"),
            Self::SoundAlarm { floor: Some(floor) } => write!(out, "Sound the alarm on {floor}"),
            Self::SoundAlarmIn(room) => write!(out, "Sound the alarm in {room}"),
            Self::SilenceAlarm => write!(out, "Silence the alarm"),
            Self::Announce { exit: None, .. } => write!(out, "Announce: leave now"),
            Self::Announce { exit: Some(exit), .. } => write!(out, "Announce: leave by {exit}"),
            Self::SendSteward { at, .. } => write!(out, "Send a steward to {at}"),
            Self::SendTeam { area, team, .. } => {
                let place = if let Shape::Room(room) = area { room } else { "an area" };
                write!(out, "Send {} to {place}", team.as_deref().unwrap_or("a team"))
            }
            Self::LimitFlow { door, rate: None } => write!(out, "Lift the limit on {door}"),
            Self::LimitFlow { door, rate: Some(rate) } => {
                write!(out, "Limit {door} to {rate} a second")
            }
            Self::RunEscalator { name, speed } => write!(out, "Run {name} at {speed} m/s"),
            Self::Switch { name, on: true } => write!(out, "Switch {name} on"),
            Self::Switch { name, on: false } => write!(out, "Switch {name} off"),
            Self::AddPeople { count, .. } => write!(out, "Add {count} people"),
            Self::Redirect { group, exit } => write!(
                out,
                "Send {} to {}",
                group.as_deref().unwrap_or("everyone"),
                exit.as_deref().unwrap_or("any exit")
            ),
            Self::Accuse(id) => write!(out, "Accuse person {id}"),
            Self::Collapse(id) => write!(out, "Person {id} collapses"),
            Self::Stir { emotion, group, .. } => {
                write!(out, "Make {} {}", group.as_deref().unwrap_or("people"), emotion.name())
            }
            Self::StirOne(id, emotion, _) => write!(out, "Make person {id} {}", emotion.name()),
            Self::Recast { personality, share, group } => {
                let people = group.as_deref().unwrap_or("people");
                write!(out, "Make {:.0} % of {people} {personality}", share * 100.0)
            }
            Self::BeginPhase(name) => write!(out, "Begin {name}"),
            Self::OpenLane(name, lane) => write!(out, "Open lane {lane} of {name}"),
            Self::CloseLane(name, lane) => write!(out, "Close lane {lane} of {name}"),
            Self::Surge { .. } => write!(out, "The crowd surges"),
            Self::PostStewards { name, .. } => write!(out, "Post stewards at {name}"),
            Self::Hold(post) => write!(out, "Hold at {post}"),
            Self::Meter(post, rate) => write!(out, "Meter {post} to {rate} a second"),
            Self::Cordon(post) => write!(out, "Cordon off {post}"),
            Self::Divert(post, to) => write!(out, "Divert from {post} to {to}"),
            Self::Release(post) => write!(out, "Release {post}"),
            Self::SetParameter(path, value) => write!(out, "Set {path} to {value}"),
        }
    }
}
