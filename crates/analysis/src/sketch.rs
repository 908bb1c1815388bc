//! A scene's plan and names as plain data, so that old results need no scene to be read.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use throng_document::same_name;
use throng_geometry::{Region, bounds, ring};
use throng_model::account::Safety;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::building::Shelter;
use throng_scene::door::{Door, DoorState};
use throng_scene::exit::Exit;
use throng_scene::shape::FARTHEST;

use crate::inputs::{self, Input};

/// Doors are drawn this thick, in metres.
const DOOR_THICKNESS: f64 = 0.1;

/// This is stored in recordings and studies: a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    pub title: String,
    pub floors: Vec<Floor>,
    pub exits: Vec<Part>,
    /// Each appears on both its floors.
    pub stairs: Vec<Part>,
    pub doors: Vec<Part>,
    pub groups: Vec<String>,
    pub personalities: Vec<String>,
    /// Whose maps the plan is made from.
    #[serde(default)]
    pub credits: Vec<String>,
    #[serde(default)]
    pub refuges: Vec<Part>,
    #[serde(default)]
    pub assembly_points: Vec<Part>,
    #[serde(default)]
    pub compartments: Vec<Part>,
    /// What the scene assumes, in words.
    #[serde(default)]
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Floor {
    pub name: String,
    pub walkable: Outline,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub name: String,
    pub floor: usize,
    pub outline: Outline,
    /// For an exit or a door, the times at which it was shut and opened again, by turns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub switched: Vec<f64>,
}

impl Part {
    fn switch(&mut self, time: f64, shut: bool) {
        if shut != (self.switched.len() % 2 == 1) {
            self.switched.push(time);
        }
    }
}

/// Polygons, each an outer ring followed by its holes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Polygons")]
pub struct Outline(pub Polygons);

type Polygons = Vec<Vec<Vec<[f64; 2]>>>;

impl TryFrom<Polygons> for Outline {
    type Error = String;

    fn try_from(polygons: Polygons) -> Result<Self, String> {
        // A door's strip may reach a little past a scene's limit.
        match polygons.iter().flatten().flatten().flatten().find(|at| at.abs() > 2.0 * FARTHEST) {
            Some(wrong) => Err(format!("its plan has the coordinate {wrong:e}")),
            None => Ok(Self(polygons)),
        }
    }
}

impl Outline {
    pub fn of(region: &Region) -> Self {
        let corners = |ring: &Vec<DVec2>| ring.iter().map(DVec2::to_array).collect();
        Self(
            region.polygons().iter().map(|polygon| polygon.iter().map(corners).collect()).collect(),
        )
    }

    pub(super) fn region(&self) -> Region {
        let corners = |ring: &Vec<[f64; 2]>| ring.iter().copied().map(DVec2::from).collect();
        Region::new(self.0.iter().map(|polygon| polygon.iter().map(corners).collect()))
    }

    /// The lower left and upper right corners of the box around some outlines.
    pub(super) fn bounds<'a>(outlines: impl IntoIterator<Item = &'a Self>) -> (DVec2, DVec2) {
        let corners = outlines.into_iter().flat_map(|outline| outline.0.iter().flatten().flatten());
        bounds::of_points(corners.copied().map(DVec2::from)).unwrap_or_default()
    }
}

impl Sketch {
    pub fn of(scene: &Scene) -> Self {
        let plan = &scene.plan;
        let part = |name: &str, floor, region: &Region| Part {
            name: name.into(),
            floor,
            outline: Outline::of(region),
            switched: Vec::new(),
        };
        let shut =
            |part, is_shut: bool| Part { switched: Vec::from_iter(is_shut.then_some(0.0)), ..part };
        let shelters = |shelters: &[Shelter]| {
            let zones = shelters.iter().map(|one| (&one.name, &scene.zones[one.zone as usize]));
            zones.map(|(name, zone)| part(name, zone.floor, &zone.walkable)).collect()
        };
        let floors = plan.floors.iter().map(|floor| Floor {
            name: floor.name.clone(),
            walkable: Outline::of(&floor.walkable),
        });
        let stairs = plan
            .stairs
            .iter()
            .flat_map(|stair| stair.floors.map(|floor| part(&stair.whole, floor, &stair.walkable)));
        let doors = plan.doors.iter().map(|door| {
            let strip = Region::from_ring(ring::around(door.line, DOOR_THICKNESS));
            shut(part(&door.name, door.floor, &strip), door.state == DoorState::Locked)
        });
        let is_shut = |exit: &Exit| {
            let is_its_lock =
                |door: &Door| door.name == exit.name && door.state == DoorState::Locked;
            exit.shut || exit.has_door && plan.doors.iter().any(is_its_lock)
        };
        let towns = plan.floors.iter().flat_map(|floor| &floor.town);
        let credits = towns.map(|town| town.credit.clone()).filter(|credit| !credit.is_empty());
        Self {
            title: if scene.name.is_empty() { "Untitled scene".into() } else { scene.name.clone() },
            floors: floors.collect(),
            exits: plan
                .exits
                .iter()
                .map(|exit| {
                    shut(part(&exit.name, exit.zone.floor, &exit.zone.walkable), is_shut(exit))
                })
                .collect(),
            stairs: stairs.collect(),
            doors: doors.collect(),
            groups: scene.groups.iter().map(|group| group.name.clone()).collect(),
            personalities: scene
                .personalities
                .iter()
                .map(|personality| personality.name.clone())
                .collect(),
            credits: credits.collect(),
            refuges: shelters(&scene.building.refuges),
            assembly_points: shelters(&scene.building.assembly_points),
            compartments: shelters(&scene.building.compartments),
            inputs: inputs::of(scene),
        }
    }

    /// Notes the exits and doors that these interventions, in order of time, shut or open.
    #[must_use]
    pub fn after<'a>(mut self, acts: impl IntoIterator<Item = (f64, &'a Intervention)>) -> Self {
        for (time, what) in acts {
            // A closed door can be pushed open, and a closed exit cannot.
            let (name, shuts_exit, shuts_door) = match what {
                Intervention::Open(name) => (name, false, false),
                Intervention::Close(name) => (name, true, false),
                Intervention::Lock(name) => (name, true, true),
                _ => continue,
            };
            let is_door = self.doors.iter().any(|door| same_name(&door.name, name));
            let shuts_exit = if is_door { shuts_door } else { shuts_exit };
            for (parts, shut) in [(&mut self.exits, shuts_exit), (&mut self.doors, shuts_door)] {
                let named = parts.iter_mut().filter(|part| same_name(&part.name, name));
                named.for_each(|part| part.switch(time, shut));
            }
        }
        self
    }

    /// Whether the two would be drawn alike.
    pub(super) fn looks_like(&self, other: &Self) -> bool {
        self.floors == other.floors && self.parts() == other.parts()
    }

    fn parts(&self) -> [&[Part]; 6] {
        [
            &self.exits,
            &self.stairs,
            &self.doors,
            &self.refuges,
            &self.assembly_points,
            &self.compartments,
        ]
    }

    /// The name and outline of each floor, and then of each stair.
    pub fn surfaces(&self) -> impl Iterator<Item = (&str, &Outline)> {
        let floors = self.floors.iter().map(|floor| (floor.name.as_str(), &floor.walkable));
        floors
            .chain(self.stairs.iter().step_by(2).map(|stair| (stair.name.as_str(), &stair.outline)))
    }

    /// The name of an exit or a shelter.
    pub(super) fn safety_name(&self, safety: Safety) -> &str {
        let (parts, index) = match safety {
            Safety::Exit(index) => (&self.exits, index),
            Safety::Refuge(index) => (&self.refuges, index),
            Safety::Compartment(index) => (&self.compartments, index),
            Safety::AssemblyPoint(index) => (&self.assembly_points, index),
        };
        parts.get(index as usize).map_or("", |part| &part.name)
    }

    /// The floor that a surface is; none if it is a stair.
    pub(super) fn floor(&self, surface: u32) -> Option<usize> {
        Some(surface as usize).filter(|&floor| floor < self.floors.len())
    }

    /// The name of a floor or a stair.
    pub(super) fn surface_name(&self, surface: u32) -> &str {
        match self.floor(surface) {
            Some(floor) => &self.floors[floor].name,
            None => self
                .stairs
                .get((surface as usize - self.floors.len()) * 2)
                .map_or("", |stair| &stair.name),
        }
    }
}

/// The name at an index, which a damaged recording may have got wrong.
pub(super) fn name_in(names: &[String], index: u32) -> &str {
    names.get(index as usize).map_or("unknown", String::as_str)
}
