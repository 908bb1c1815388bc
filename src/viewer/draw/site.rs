//! What is worked out once for a scene, in order to draw it.

use std::sync::Arc;

use bevy::math::{DVec2, Rect, Vec2, Vec3};
use throng_geometry::{Region, Triangle};
use throng_model::prop::Prop;
use throng_scene::Scene;
use throng_scene::fabric::furniture::FurnitureKind;
use throng_scene::fabric::seating::Seating;
use throng_sim::Simulation;

use super::Floors;
use super::drape::{halve, refine};
use super::section::Section;
use super::walls::{THICKNESS, Walls};

/// In square metres.
const SMALLEST_WELL: f64 = 400.0;

pub struct Site {
    pub scene: Arc<Scene>,
    pub origin: DVec2,
    pub floors: Vec<Storey>,
    pub scenery: Vec<Prop>,
    /// Those that the scenery is in.
    pub overlays: Vec<&'static str>,
    pub sections: Vec<Section>,
    /// Whether it has storeys that cover one another.
    pub is_building: bool,
    /// What heights are multiplied by, to draw floors apart.
    pub spread: f32,
}

pub struct Storey {
    pub ground: Vec<Triangle>,
    pub walls: Walls,
    pub extent: Rect,
    /// Its farthest corners in each of several directions.
    pub hull: Vec<Vec2>,
    /// Itself; or for a landing, the storey that it is drawn with.
    pub home: u32,
    /// Where it is moved to, among floors that are side by side.
    pub shift: Vec3,
}

impl Site {
    pub fn of(simulation: &Simulation) -> Self {
        let (scene, scenery) = (simulation.scene().clone(), simulation.scenery());
        let mut overlays: Vec<_> = scenery.iter().filter_map(|prop| prop.overlay).collect();
        overlays.dedup();
        let (origin, sections) = (scene.plan.origin, Section::all(&scene.plan));
        let mut site = Self {
            origin,
            scene,
            floors: Vec::new(),
            scenery,
            overlays,
            sections,
            is_building: false,
            spread: 1.0,
        };
        site.floors = (0..site.scene.plan.floors.len()).map(|floor| site.storey(floor)).collect();
        site.find_landings();
        site.lay_out();
        site.is_building = !site.is_open_to_the_sky();
        site
    }

    /// A small floor that a stair rises to and another rises from belongs to the floor below.
    fn find_landings(&mut self) {
        let plan = &self.scene.plan;
        let areas: Vec<_> = plan.floors.iter().map(|floor| floor.walkable.area()).collect();
        let mut stairs: Vec<_> = plan.stairs.iter().map(|stair| stair.floors).collect();
        stairs.sort_by(|a, b| plan.floors[a[0]].elevation.total_cmp(&plan.floors[b[0]].elevation));
        for &[lower, upper] in &stairs {
            let home = self.floors[lower].home;
            if plan.floors[upper].landing_of.is_some()
                || areas[upper] < 0.15 * areas[home as usize]
                    && stairs.iter().any(|onward| onward[0] == upper)
            {
                self.floors[upper].home = home;
            }
        }
    }

    /// Works out where floors go when they are drawn apart, or side by side.
    fn lay_out(&mut self) {
        let elevation = |floor: u32| self.scene.plan.floors[floor as usize].elevation;
        let mut storeys: Vec<_> = self.storeys().collect();
        storeys.sort_by(|&a, &b| elevation(a).total_cmp(&elevation(b)));
        let size =
            self.floors.iter().fold(Rect::EMPTY, |all, floor| all.union(floor.extent)).size();
        let gaps = storeys.windows(2).map(|pair| elevation(pair[1]) - elevation(pair[0]));
        let gap = gaps.filter(|gap| *gap > 2.0).reduce(f32::min);
        self.spread = gap.map_or(1.0, |gap| (0.7 * size.min_element() / gap).max(1.0));

        let pitch = size + 0.15 * size.min_element() + 2.0;
        let columns =
            (1.2 * storeys.len() as f32 * pitch.y / pitch.x).sqrt().round().max(1.0) as usize;
        for (place, floor) in storeys.into_iter().enumerate() {
            let cell = Vec2::new((place % columns) as f32, (place / columns) as f32);
            self.floors[floor as usize].shift = (cell * pitch).extend(-elevation(floor));
        }
    }

    /// The floors that are not landings.
    pub fn storeys(&self) -> impl DoubleEndedIterator<Item = u32> {
        (0..self.floors.len() as u32).filter(|&floor| self.home_of(floor) == floor)
    }

    /// The storey that a floor, landing or stair belongs to.
    pub fn home_of(&self, surface: u32) -> u32 {
        self.floors[self.floors_of(surface)[0] as usize].home
    }

    /// The way of drawing the floors in which most can be seen.
    pub fn best_floors(&self) -> Floors {
        let samples = self
            .floors
            .iter()
            .flat_map(|floor| floor.ground.iter().step_by(floor.ground.len() / 200 + 1));
        let (mut covered, mut whole) = (0.0, 0.0);
        for triangle in samples {
            let layers = (0..self.floors.len())
                .filter_map(|floor| self.scene.plan.mesh.locate(floor, triangle.centre()));
            covered += if layers.count() > 1 { triangle.area() } else { 0.0 };
            whole += triangle.area();
        }
        let has_rakes = self.scene.plan.seating.iter().any(|block| block.rows.is_raked());
        match self.storeys().count() {
            // Terraces and tiers hide little of one another.
            _ if covered < 0.35 * whole
                || has_rakes && self.storeys().count() <= 3
                || !self.is_building =>
            {
                Floors::All
            }
            ..=3 => Floors::Apart,
            _ => Floors::SeeThrough,
        }
    }

    /// Whether every floor above the first is mostly well, as the tiers of a stadium are.
    fn is_open_to_the_sky(&self) -> bool {
        let is_ring = |floor: u32| {
            self.wells(floor as usize).area() > self.scene.plan.floors[floor as usize].shell.area()
        };
        self.storeys().skip(1).all(is_ring)
    }

    /// The holes in an upper floor that are too large to be anything but open to the one below.
    fn wells(&self, floor: usize) -> Region {
        let floors = &self.scene.plan.floors;
        let is_upper = floors.iter().any(|other| other.elevation < floors[floor].elevation);
        let holes = floors[floor].shell.polygons().iter().flat_map(|polygon| &polygon[1..]);
        let holes = holes.filter(|_| is_upper).map(|hole| Region::from_ring(hole.clone()));
        Region::union(&holes.filter(|hole| hole.area() > SMALLEST_WELL).collect::<Vec<_>>())
    }

    fn storey(&self, floor: usize) -> Storey {
        let plan = &self.scene.plan;
        let walkable = &plan.floors[floor].shell;
        let stairs = plan.stairs.iter().filter(|stair| stair.floors.contains(&floor));
        let stairs =
            Region::union(stairs.map(|stair| &stair.walkable).chain([&plan.floors[floor].wells]));
        let exits = plan.ordinary_exits().iter().filter(|exit| exit.zone.floor == floor);
        // The step outside a door has no walls.
        let exits = exits.map(|exit| {
            if exit.has_door { exit.zone.walkable.offset(0.85) } else { exit.zone.walkable.clone() }
        });
        let exits = Region::union(&exits.collect::<Vec<_>>());
        let corners: Vec<_> =
            walkable.rings().chain(stairs.rings()).flatten().map(|&at| plan.local(at)).collect();
        let grain = self.grain(floor as u32);
        let blocks =
            || plan.seating.iter().filter(|block| block.floor == floor && block.rows.is_raked());
        let rakes: Vec<_> =
            blocks().flat_map(|block| [block.rows.outline(), block.rails.offset(0.1)]).collect();
        // Rails take the place of walls that would hang over seats.
        let sinks = |block: &&Seating| block.rows.terraces().any(|(_, height)| height < 0.0);
        let sunk = blocks().filter(sinks).map(|block| block.rows.outline().offset(2.0 * THICKNESS));
        let trains =
            plan.furniture.iter().filter(|it| it.floor == floor && it.kind == FurnitureKind::Train);
        let sunk = sunk.chain(trains.map(|train| train.area.offset(2.0 * THICKNESS)));
        let open: Vec<_> = sunk.chain([stairs, self.wells(floor).offset(-THICKNESS)]).collect();
        let open = Region::union(&open);
        let mut walls = match plan.floors[floor].landing_of {
            // The walls of its stairwell are those of the floor below.
            Some(_) => Walls::default(),
            None => {
                Walls::around(walkable, &plan.floors[floor].obstacles, &open, &exits, self.origin)
            }
        };
        walls.faces = walls.faces.into_iter().flat_map(|face| halve(face, grain)).collect();
        (walls.tops, walls.cores) = (refine(walls.tops, grain), refine(walls.cores, grain));
        let farthest = |turn: u8| {
            let direction = Vec2::from_angle(f32::from(turn) * std::f32::consts::TAU / 16.0 + 0.1);
            let furniture = plan.furniture.iter().filter(|item| item.floor == floor);
            let furniture = furniture.flat_map(|item| item.area.rings().flatten());
            let all = corners.iter().copied().chain(walls.faces.iter().map(|face| face.a));
            let all = all.chain(furniture.map(|&at| plan.local(at)));
            all.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
        };
        let hull = (0..16).filter_map(farthest).collect();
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
                walkable.difference(&Region::union(&rakes)).triangles(self.origin)
            },
            walls,
            extent: corners.iter().fold(Rect::EMPTY, |extent, &at| extent.union_point(at)),
            hull,
            home: floor as u32,
            shift: Vec3::ZERO,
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
        self.scene.plan.height(surface as usize, self.scene.plan.global(at))
    }

    /// As [`height`](Self::height), under any raked seats.
    pub fn base(&self, floor: u32, at: Vec2) -> f32 {
        let plan = &self.scene.plan;
        let rake =
            plan.in_rows(floor as usize, plan.global(at)).map_or(0.0, |(_, place)| place.height);
        self.height(floor, at) - rake
    }

    /// The floors at the two ends of a stair, or a floor twice.
    pub fn floors_of(&self, surface: u32) -> [u32; 2] {
        let stair = self.scene.plan.stair(surface as usize);
        stair.map_or([surface; 2], |stair| stair.floors.map(|floor| floor as u32))
    }
}
