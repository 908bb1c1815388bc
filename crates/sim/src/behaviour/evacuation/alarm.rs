//! The alarm, the detectors that sound it, and announcements.

use std::sync::Arc;

use throng_geometry::mesh::{Patch, Place};
use throng_model::intervention::Intervention;
use throng_scene::door::DoorState;

use crate::hazard::{Hazards, Now};
use crate::prelude::*;
use crate::world::site::{Site, Spot, SwitchedOff};
use crate::world::{ActiveScene, BeatClock, Clock, HooksApp, SnapshotApp};

/// How often detectors sample the air, in seconds.
const SAMPLING: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<ActiveScene>();
    let mut responses = scene.groups.iter().map(|group| &group.response);
    let building = &scene.building;
    let alarm = Alarm {
        matters: responses.any(|response| {
            response.pre_movement.is_some() || response.has_duty() || response.need.is_some()
        }) || !building.assembly_points.is_empty()
            || !building.refuges.is_empty()
            || !building.lifts.is_empty(),
        sounding: vec![false; scene.plan.floors.len()],
        ..Default::default()
    };
    app.insert_resource(alarm)
        .snapshot_resource::<Alarm>(|alarm| alarm.sounding.len())
        .on_intervention(intervene)
        .add_figures(|world, figures| figures.set(&["alarm"], world.resource::<Alarm>().first));
}

#[derive(Resource, Clone, Default)]
pub struct Alarm {
    /// Whether the scene has any part for an emergency. Without one, nobody is asked about it.
    pub(super) matters: bool,
    /// By floor.
    pub sounding: Vec<bool>,
    /// The rooms that it sounds in besides, by their place in the plan.
    rooms: Vec<usize>,
    /// When it first sounded.
    pub first: Option<f64>,
    /// When the detectors sound it. They do so once.
    detected: Option<f64>,
    detectors_done: bool,
    /// The floors on which it has begun to sound since the last beat.
    begun: Vec<usize>,
    /// Those that people hear in the next beat.
    pub(super) announcements: Vec<Announcement>,
}

#[derive(Clone)]
pub(super) struct Announcement {
    floor: Option<usize>,
    /// In the plan's own mesh.
    area: Option<Arc<Patch>>,
    pub exit: Option<u32>,
}

impl Announcement {
    pub fn reaches(&self, site: &Site, place: Place) -> bool {
        let floor = site.plan.storey_of(site.mesh().surface_of(place.cell));
        let is_in =
            |area: &Arc<Patch>| area.contains(Place { cell: site.plan_cell(place), ..place });
        self.floor.is_none_or(|own| own == floor) && self.area.as_ref().is_none_or(is_in)
    }
}

impl Alarm {
    pub(super) fn is_heard(&self, site: &Site, place: Place) -> bool {
        self.sounding[site.plan.storey_of(site.mesh().surface_of(place.cell))]
            || !self.rooms.is_empty()
                && std::iter::successors(site.room_at(place), |&room| site.plan.rooms[room].open_to)
                    .any(|room| self.rooms.contains(&room))
    }

    /// Sounds it on one floor or on all, and works the doors there that answer to it.
    fn sound(&mut self, site: &mut Site, floor: Option<usize>, time: f64) {
        let is_meant = |other: usize| floor.is_none_or(|floor| floor == other);
        let plan = site.plan.clone();
        site.work_doors(|doors| {
            let doors = doors.iter_mut().zip(&plan.doors);
            for (door, at_first) in
                doors.filter(|(door, _)| is_meant(door.floor) && !self.sounding[door.floor])
            {
                // Letting go of a door that is held open does not undo a lock that was put on it.
                let stays_locked =
                    door.state == DoorState::Locked && at_first.state == DoorState::Open;
                door.state = door.on_alarm.filter(|_| !stays_locked).unwrap_or(door.state);
            }
        });
        self.begun.extend(
            (0..self.sounding.len()).filter(|&floor| is_meant(floor) && !self.sounding[floor]),
        );
        (0..).zip(&mut self.sounding).for_each(|(floor, sounding)| *sounding |= is_meant(floor));
        self.first.get_or_insert(time);
        self.matters = true;
    }
}

fn intervene(world: &mut World, intervention: &Intervention) {
    let (scene, time) = (world.resource::<ActiveScene>().clone(), world.resource::<Clock>().time());
    let index = |kind, name: &Option<String>| scene.names.index(kind, name.as_ref()?);
    world.resource_scope(|world, mut alarm: Mut<Alarm>| match intervention {
        Intervention::SoundAlarm { floor } => {
            alarm.sound(&mut world.resource_mut(), index("floor", floor), time)
        }
        Intervention::SoundAlarmIn(room) => {
            alarm.rooms.extend(scene.names.index("room", room));
            alarm.first.get_or_insert(time);
            alarm.matters = true;
        }
        Intervention::SilenceAlarm => {
            alarm.sounding.fill(false);
            alarm.rooms.clear();
        }
        Intervention::Announce { area, floor, exit } => {
            let (plan, ground) = (&scene.plan, scene.floor_under(floor, area));
            let area = area
                .as_ref()
                .map(|area| scene.checker().zone("", area, ground, &plan.floors).walkable);
            let area =
                area.map(|area| Arc::new(Patch::new(&plan.mesh, ground, &area, plan.origin)));
            let exit = index("exit", exit).map(|exit| exit as u32);
            alarm.announcements.push(Announcement { floor: index("floor", floor), area, exit });
            alarm.matters = true;
        }
        Intervention::SendSteward { .. } => alarm.matters = true,
        _ => {}
    });
}

pub(super) fn detect(
    (scene, parameters, clock): (Res<ActiveScene>, Res<Tuning>, Res<BeatClock>),
    hazards: Option<Res<Hazards>>,
    (mut site, mut alarm): (ResMut<Site>, ResMut<Alarm>),
) {
    let Some(hazards) = hazards.filter(|_| !alarm.detectors_done) else {
        return;
    };
    if clock.tick.is_multiple_of(clock.beats_in(SAMPLING)) {
        let now = Now::new(&site, &parameters, &clock);
        for detector in &scene.building.detectors {
            let place = site
                .locate(Spot { surface: detector.floor as u32, at: scene.plan.local(detector.at) });
            if place.is_some_and(|place| hazards.shows_smoke(now, place)) {
                let due = now.time + detector.delay;
                alarm.detected = Some(alarm.detected.map_or(due, |earlier| earlier.min(due)));
            }
        }
    }
    if alarm.detected.is_some_and(|due| due <= clock.time()) {
        alarm.detectors_done = true;
        alarm.sound(&mut site, None, clock.time());
    }
}

pub(super) fn open_vents(
    scene: Res<ActiveScene>,
    mut alarm: ResMut<Alarm>,
    mut off: ResMut<SwitchedOff>,
) {
    for floor in alarm.begun.drain(..) {
        let vents =
            scene.fire.vents.iter().filter(|vent| vent.opens_on_alarm && vent.zone.floor == floor);
        vents.for_each(|vent| off.switch(&vent.name, true));
    }
}
