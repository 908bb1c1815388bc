//! What is worked out once for a scene, in order to draw it.

use std::sync::Arc;

use bevy::math::{DVec2, Rect, Vec2};

use super::walls::Walls;
use crate::geometry::{Region, Segment, Triangle};
use crate::model::prop::Prop;
use crate::scene::Scene;
use crate::sim::Simulation;

pub struct Site {
    pub scene: Arc<Scene>,
    pub origin: DVec2,
    pub floors: Vec<Storey>,
    pub scenery: Vec<Prop>,
    /// What heights are multiplied by, to draw floors apart.
    pub spread: f32,
    /// Whether floors mostly cover one another, unlike terraces or tiers.
    pub has_storeys: bool,
}

pub struct Storey {
    pub ground: Vec<Triangle>,
    pub walls: Walls,
    pub extent: Rect,
    /// Its farthest corners in each of several directions.
    pub hull: Vec<Vec2>,
}

impl Site {
    pub fn of(simulation: &Simulation) -> Self {
        let (scene, scenery) = (simulation.scene().clone(), simulation.scenery());
        let origin = scene.plan.origin;
        let mut site = Self {
            scene,
            origin,
            floors: Vec::new(),
            scenery,
            spread: 1.0,
            has_storeys: false,
        };
        site.floors = (0..site.scene.plan.floors.len())
            .map(|floor| site.storey(floor))
            .collect();

        let mut levels: Vec<_> = site
            .scene
            .plan
            .floors
            .iter()
            .map(|floor| floor.elevation)
            .collect();
        levels.sort_by(f32::total_cmp);
        let gap = levels
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .filter(|gap| *gap > 2.0)
            .reduce(f32::min);
        let depth = site
            .floors
            .iter()
            .map(|floor| floor.extent.size().min_element())
            .fold(0.0, f32::max);
        site.spread = gap.map_or(1.0, |gap| (0.6 * depth / gap).max(1.0));

        let samples = site
            .floors
            .iter()
            .flat_map(|floor| floor.ground.iter().step_by(floor.ground.len() / 200 + 1));
        let (mut covered, mut whole) = (0.0, 0.0);
        for triangle in samples {
            let middle = triangle.centre();
            let layers = (0..site.floors.len())
                .filter_map(|floor| site.scene.plan.mesh.locate(floor, middle));
            covered += if layers.count() > 1 {
                triangle.area()
            } else {
                0.0
            };
            whole += triangle.area();
        }
        site.has_storeys = covered > 0.6 * whole;
        site
    }

    fn storey(&self, floor: usize) -> Storey {
        let plan = &self.scene.plan;
        let walkable = &plan.floors[floor].walkable;
        let stairs = plan
            .stairs
            .iter()
            .filter(|stair| stair.floors.contains(&floor));
        let stairs = Region::union(stairs.map(|stair| &stair.walkable));
        let exits = plan.exits.iter().filter(|exit| exit.zone.floor == floor);
        let exits = Region::union(exits.map(|exit| &exit.zone.walkable));
        let corners: Vec<_> = walkable
            .rings()
            .chain(stairs.rings())
            .flatten()
            .map(|&at| plan.local(at))
            .collect();
        let farthest = |turn: u8| {
            let direction = Vec2::from_angle(f32::from(turn) * std::f32::consts::TAU / 16.0 + 0.1);
            corners
                .iter()
                .copied()
                .max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
        };
        let grain = self.grain(floor as u32);
        let mut walls = Walls::around(walkable, &stairs, &exits, self.origin);
        walls.faces = walls
            .faces
            .into_iter()
            .flat_map(|face| halve(face, grain))
            .collect();
        (walls.tops, walls.cores) = (refine(walls.tops, grain), refine(walls.cores, grain));
        // The mesh's cells are well shaped, which spares slivers.
        let cells = plan
            .mesh
            .cells
            .iter()
            .filter(|cell| cell.surface as usize == floor)
            .map(|cell| cell.shape);
        Storey {
            ground: if grain.is_finite() {
                refine(cells.collect(), grain)
            } else {
                walkable.triangles(self.origin)
            },
            walls,
            extent: corners
                .iter()
                .fold(Rect::EMPTY, |extent, &at| extent.union_point(at)),
            hull: (0..16).filter_map(farthest).collect(),
        }
    }

    /// An area cut into triangles that can follow the ground.
    pub fn drape(&self, floor: u32, area: &Region) -> Vec<Triangle> {
        refine(area.triangles(self.origin), self.grain(floor))
    }

    /// The longest edge that can follow the ground of a floor; any, if it is level.
    pub fn grain(&self, floor: u32) -> f32 {
        let relief = self.scene.plan.floors[floor as usize].relief.as_ref();
        relief.map_or(f32::INFINITY, |relief| {
            (relief.lattice.cell * (relief.heights.len() as f32).sqrt() / 45.0).max(1.0)
        })
    }

    pub fn height(&self, surface: u32, at: Vec2) -> f32 {
        self.scene
            .plan
            .height(surface as usize, self.scene.plan.global(at))
    }

    /// The floors at the two ends of a stair, or a floor twice.
    pub fn floors_of(&self, surface: u32) -> [u32; 2] {
        let stair = self.scene.plan.stair(surface as usize);
        stair.map_or([surface; 2], |stair| stair.floors.map(|floor| floor as u32))
    }
}

fn halve(segment: Segment, grain: f32) -> impl Iterator<Item = Segment> {
    let count = ((segment.length() / grain).ceil() as u32).next_power_of_two();
    let point = move |index: u32| segment.at(index as f32 / count as f32);
    (0..count).map(move |index| Segment::new(point(index), point(index + 1)))
}

/// Halves edges until none is longer than `grain`. Neighbours split their shared edge alike.
fn refine(mut coarse: Vec<Triangle>, grain: f32) -> Vec<Triangle> {
    let mut fine = Vec::new();
    while let Some(Triangle([a, b, c])) = coarse.pop() {
        let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let longest = turns.max_by(|x, y| x[0].distance(x[1]).total_cmp(&y[0].distance(y[1])));
        match longest.filter(|[a, b, _]| a.distance(*b) > grain) {
            Some([a, b, c]) => {
                coarse.extend([[a, a.midpoint(b), c], [a.midpoint(b), b, c]].map(Triangle))
            }
            None => fine.push(Triangle([a, b, c])),
        }
    }
    fine
}
