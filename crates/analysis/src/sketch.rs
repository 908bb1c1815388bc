//! A scene's plan and names as plain data, so that old results need no scene to be read.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use throng_geometry::{Region, bounds, ring};
use throng_scene::Scene;
use throng_scene::shape::FARTHEST;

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
    pub(super) fn of(region: &Region) -> Self {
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
        };
        let floors = plan.floors.iter().map(|floor| Floor {
            name: floor.name.clone(),
            walkable: Outline::of(&floor.walkable),
        });
        let stairs = plan
            .stairs
            .iter()
            .flat_map(|stair| stair.floors.map(|floor| part(&stair.name, floor, &stair.walkable)));
        let doors = plan.doors.iter().map(|door| {
            part(
                &door.name,
                door.floor,
                &Region::from_ring(ring::around(door.line, DOOR_THICKNESS)),
            )
        });
        let towns = plan.floors.iter().flat_map(|floor| &floor.town);
        let credits = towns.map(|town| town.credit.clone()).filter(|credit| !credit.is_empty());
        Self {
            title: if scene.name.is_empty() { "Untitled scene".into() } else { scene.name.clone() },
            floors: floors.collect(),
            exits: plan
                .exits
                .iter()
                .map(|exit| part(&exit.name, exit.zone.floor, &exit.zone.walkable))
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
        }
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
