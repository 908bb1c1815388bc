//! What a scene assumes, in words that a reader who knows no RON can check.

use ron::extensions::Extensions;
use serde::{Deserialize, Serialize};
use throng_document::same_name;
use throng_model::distribution::Distribution;
use throng_model::intervention::Intervention;
use throng_model::parameters::Parameters;
use throng_model::shape::Point;
use throng_scene::Scene;
use throng_scene::claim::brief;
use throng_scene::door::{Door, DoorState};
use throng_scene::event::Event;
use throng_scene::goal::Ending;
use throng_scene::group::Group;
use throng_scene::lift::OnAlarm;
use throng_scene::stair::{Stair, StairKind};

/// One row of a report's table of inputs. Recordings and studies store it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub kind: String,
    pub name: String,
    pub value: String,
}

pub(super) fn of(scene: &Scene) -> Vec<Input> {
    let mut rows = Vec::new();
    let mut add = |kind: &str, name: &str, value| {
        rows.push(Input { kind: kind.into(), name: name.into(), value })
    };
    let plan = &scene.plan;
    let on = |floor: usize| format!("on {}", plan.floors[floor].name);
    add("Run", "time limit", format!("{} s", brief(scene.time_limit)));
    for group in scene.groups.iter().filter(|group| group.placement.count > 0) {
        add("Group", &group.name, people(scene, group));
    }
    for floor in plan.floors.iter().filter(|floor| floor.landing_of.is_none()) {
        let [area, level] = [floor.walkable.area(), floor.elevation.into()].map(brief);
        add("Floor", &floor.name, format!("{area} m² walkable, at {level} m"));
    }
    for room in plan.rooms.iter() {
        let (area, usage) = (brief(room.area.area()), format!("{:?}", room.usage).to_lowercase());
        add("Room", &room.name, format!("{}, {area} m², {usage}", on(room.floor)));
    }
    for block in &plan.seating {
        let rake = if block.rows.is_raked() { "raked" } else { "level" };
        add(
            "Seats",
            &block.name,
            format!("{}, {} seats, {rake}", on(block.floor), block.seats.len()),
        );
    }
    for flights in plan.stairs.chunk_by(|a, b| a.whole == b.whole) {
        add("Stair", &flights[0].whole, stair(scene, flights));
    }
    for lanes in plan.doors.chunk_by(|a, b| a.name == b.name) {
        let count =
            if lanes.len() > 1 { format!("{} lanes, each ", lanes.len()) } else { String::new() };
        add("Door", &lanes[0].name, format!("{}, {count}{}", on(lanes[0].floor), door(&lanes[0])));
    }
    for exit in plan.ordinary_exits().iter().filter(|exit| !exit.has_door) {
        let state = if exit.shut { "shut" } else { "open" };
        add("Exit", &exit.name, format!("{}, {state} at the start", on(exit.zone.floor)));
    }
    for window in &plan.windows {
        let role = if window.exit.is_some() { "a way out of last resort" } else { "no way out" };
        let width = brief(window.line.length());
        add("Window", &window.name, format!("{}, {width} m wide, {role}", on(window.floor)));
    }
    let building = &scene.building;
    for (kind, shelters) in [
        ("Refuge", &building.refuges),
        ("Compartment", &building.compartments),
        ("Assembly point", &building.assembly_points),
    ] {
        for shelter in shelters {
            let zone = &scene.zones[shelter.zone as usize];
            add(kind, &shelter.name, format!("{}, {} m²", on(zone.floor), brief(zone.size)));
        }
    }
    for lift in &building.lifts {
        let role = match lift.on_alarm {
            OnAlarm::Evacuate => "carries those who cannot take the stairs",
            OnAlarm::EvacuateAll => "carries anyone",
            OnAlarm::Recall => "is recalled",
        };
        let value =
            format!("holds {}, at {} m/s; on the alarm it {role}", lift.capacity, lift.speed);
        add("Lift", &lift.name, value);
    }
    for fire in &scene.fire.fires {
        let (at, fuel) = (Point::from(fire.at), &fire.fuel);
        let [start, age, growth, peak] = [fire.start, fire.age, fuel.growth, fuel.peak].map(brief);
        let value = format!(
            "{} at {at}, lit at {start} s with {age} s of growth behind it; grows by {growth} kW/s² to {peak} kW",
            on(fire.floor)
        );
        add("Fire", &fire.name, value);
    }
    for set in &scene.fire.sprinklers {
        let (count, state) = (set.heads.len(), if set.shut { ", shut off" } else { "" });
        let value = format!("{}, {count} heads at {} °C{state}", on(set.floor), set.temperature);
        add("Sprinklers", &set.name, value);
    }
    if let Some(fds) = &scene.file.fds {
        add("Fire", "FDS output", fds.smv.clone());
    }
    if !building.detectors.is_empty() {
        add("Alarm", "smoke detectors", building.detectors.len().to_string());
    }
    for event in &scene.events {
        add("Event", &format!("at {} s", brief(event.at)), action(&event.action));
    }
    let defaults = Parameters::default().list();
    for ((knob, value), (_, default)) in scene.parameters.list().into_iter().zip(defaults) {
        let text = format!("{value} {}", knob.unit).trim_end().to_owned();
        match (knob.section, value == default) {
            ("tenability", _) => {
                let sets = |event: &&Event| matches!(&event.action, Intervention::SetParameter(path, _) if same_name(path, &knob.path()));
                let until =
                    scene.events.iter().find(sets).map(|event| {
                        format!(", until an event changes it at {} s", brief(event.at))
                    });
                add("Tenability limit", knob.name, text + &until.unwrap_or_default());
            }
            (_, false) => add("Parameter", &knob.path(), format!("{text}, in place of {default}")),
            (_, true) => {}
        }
    }
    rows
}

/// A hazard is given with all its figures.
fn action(action: &Intervention) -> String {
    let config = ron::ser::PrettyConfig::new().depth_limit(0).extensions(Extensions::IMPLICIT_SOME);
    let written =
        ron::ser::to_string_pretty(action, config).ok().filter(|_| action.brings_hazard());
    written.and_then(|text| Some(text.lines().last()?.into())).unwrap_or_else(|| action.to_string())
}

fn people(scene: &Scene, group: &Group) -> String {
    let plan = &scene.plan;
    let mut parts =
        vec![format!("{} on {}", group.placement.count, plan.floors[group.placement.floor].name)];
    parts.extend(match &group.response.team {
        Some(team) if team.firefighters => Some("a team of firefighters".into()),
        Some(_) => Some("a team of staff".into()),
        None => group.response.has_duty().then(|| "stewards".into()),
    });
    if let Some(need) = group.response.need {
        let (aid, preparation) = (need.aid.words(), spread(need.preparation, "s"));
        parts.push(format!(
            "each needs {aid} and {} to help; preparation {preparation}",
            need.helpers
        ));
        parts.extend(group.speed.map(|speed| format!("moved at {}", spread(speed, "m/s"))));
        return parts.join("; ");
    }
    if group.start > 0.0 {
        parts.push(format!("from {} s", brief(group.start)));
    }
    parts.push(match (group.response.assembly, group.goal.ending) {
        (Some(point), _) => format!("assemble at {}", scene.building.assembly_points[point].name),
        (_, Ending::AnyExit) => "leave by any exit".into(),
        (_, Ending::Exit(exit)) => format!("leave by {}", plan.exits[exit as usize].name),
        (_, Ending::Stay | Ending::Repeat) => "stay unless told to leave".into(),
    });
    parts.push(match group.response.pre_movement {
        Some(time) => format!("pre-movement {}", spread(time, "s")),
        None => "no pre-movement time".into(),
    });
    parts.extend(group.speed.map(|speed| format!("walking speed {}", spread(speed, "m/s"))));
    let seated: f64 =
        group.builds.iter().filter(|build| build.wheelchair).map(|build| build.share).sum();
    if seated > 0.0 {
        let all: f64 = group.builds.iter().map(|build| build.share).sum();
        parts.push(format!("{} % in wheelchairs", brief(seated / all * 100.0)));
    }
    parts.join("; ")
}

fn spread(distribution: Distribution, unit: &str) -> String {
    match distribution {
        Distribution::Fixed(value) => format!("{value} {unit}"),
        Distribution::Uniform(low, high) => format!("even from {low} to {high} {unit}"),
        Distribution::Normal(mean, deviation) => format!("normal, {mean} ± {deviation} {unit}"),
        Distribution::LogNormal(mean, deviation) => {
            let median = brief(libm::exp(mean.into()));
            format!("log-normal, with median {median} {unit} and σ {deviation}")
        }
        Distribution::Exponential(mean) => format!("exponential, with mean {mean} {unit}"),
    }
}

fn stair(scene: &Scene, flights: &[Stair]) -> String {
    let (stair, last) = (&flights[0], &flights[flights.len() - 1]);
    let kind = match stair.kind {
        StairKind::Steps => {
            format!("steps of {:.0} by {:.0} mm", stair.riser * 1e3, stair.tread * 1e3)
        }
        StairKind::Ramp => "ramp".into(),
        StairKind::Escalator(speed) => format!("escalator at {speed} m/s"),
    };
    let [lower, upper] =
        [stair.floors[0], last.floors[1]].map(|floor| &scene.plan.floors[floor].name);
    let [width, length] = [stair.width, stair.length].map(brief);
    let count =
        if flights.len() > 1 { format!(", in {} flights", flights.len()) } else { String::new() };
    format!("{kind} from {lower} to {upper}{count}, {width} m wide and {length} m long")
}

fn door(door: &Door) -> String {
    let state = |state| match state {
        DoorState::Open => "open",
        DoorState::Closed => "closed",
        DoorState::Locked => "locked",
    };
    let mut parts = vec![format!("{} m wide", brief(door.line.length())), state(door.state).into()];
    parts.extend(door.on_alarm.map(|then| format!("{} on the alarm", state(then))));
    parts.extend(door.onward.map(|_| "one way".into()));
    parts.extend(door.flow_limit.map(|limit| format!("at most {limit} persons a second")));
    parts.join(", ")
}
