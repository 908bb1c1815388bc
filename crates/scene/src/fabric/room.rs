//! Rooms: named ground with walls all round, and a use that says how many it holds.

use serde::{Deserialize, Serialize};
use throng_geometry::{Region, bounds, ring};
use throng_model::shape::Shape;

use super::opening::{HeldDoor, HeldWindow, Host};
use super::side::Course;
use super::wall::{THICKNESSES, usual_thickness};
use super::{Fittings, Masonry};
use crate::checker::Checker;
use crate::floor::Floor;
use crate::repeat::Repeat;
use crate::shape::bounds_fit;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Use {
    /// A corridor, a stair or a lobby, which people only pass through.
    #[default]
    Circulation,
    /// Toilets, plant rooms and shafts.
    Service,
    Standing,
    Chairs,
    Tables,
    Classroom,
    Workshop,
    Library,
    Gym,
    Shop,
    Ward,
    Office,
    Dwelling,
    Kitchen,
    Store,
}

impl Use {
    /// The square metres for each person: the occupant load factors of the International Building Code.
    pub fn load_factor(self) -> Option<f64> {
        let square_feet = match self {
            Self::Circulation | Self::Service => return None,
            Self::Standing => 5.0,
            Self::Chairs => 7.0,
            Self::Tables => 15.0,
            Self::Classroom => 20.0,
            Self::Workshop | Self::Library | Self::Gym => 50.0,
            Self::Shop => 60.0,
            Self::Ward => 120.0,
            Self::Office => 150.0,
            Self::Dwelling | Self::Kitchen => 200.0,
            Self::Store => 300.0,
        };
        Some(square_feet * 0.3048 * 0.3048)
    }

    /// How many an area holds. A part of a person counts as one.
    pub fn head_count(self, area: f64) -> Option<u32> {
        Some((area / self.load_factor()?).ceil() as u32)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawRoom {
    pub name: String,
    #[serde(default)]
    pub repeat: Option<Repeat>,
    #[serde(default)]
    pub floor: Option<String>,
    /// To the middle of its walls.
    pub area: Shape,
    #[serde(default, rename = "use")]
    pub usage: Use,
    /// Of its walls. At 0 it has none.
    #[serde(default = "usual_thickness")]
    pub thickness: f64,
    #[serde(default)]
    pub doors: Vec<HeldDoor>,
    #[serde(default)]
    pub windows: Vec<HeldWindow>,
}

#[derive(Clone, Debug)]
pub struct Room {
    pub name: String,
    pub floor: usize,
    /// Less any smaller room that is built in it.
    pub area: Region,
    pub usage: Use,
    /// If it has no walls, the smallest room that it is in.
    pub open_to: Option<usize>,
    has_walls: bool,
}

pub(super) fn check_all(
    check: &mut Checker,
    rooms: &[RawRoom],
    floors: &[Floor],
    masonry: &mut [Masonry],
    fittings: &mut Fittings,
) -> Vec<Room> {
    let check_one = |check: &mut Checker, raw: &RawRoom| {
        check.declare("room", &raw.name);
        let (name, floor) =
            (check.numbered(&raw.name), check.floor(&raw.floor).min(floors.len() - 1));
        let area = check.region("area", &raw.area);
        let thickness = if raw.thickness == 0.0 {
            0.0
        } else {
            check.within("thickness", raw.thickness, THICKNESSES)
        };
        let own = &mut masonry[floor];
        if !area.is_empty() {
            let course = &Course::round(&raw.area, &area);
            let host = Host { name: &name, floor: &floors[floor].name, course, thickness };
            host.hold(check, (&raw.doors, &raw.windows), own, fittings);
            let walls = area.edges().map(|edge| vec![ring::around(edge, thickness)]);
            own.walls.extend((thickness > 0.0).then(|| Region::new(walls)));
            own.ground.push(area.clone());
        }
        Room { name, floor, area, usage: raw.usage, open_to: None, has_walls: thickness > 0.0 }
    };
    let rooms = check.each_repeated("rooms", rooms, |raw| raw.repeat, check_one);
    without_inner_rooms(&rooms)
}

fn without_inner_rooms(rooms: &[Room]) -> Vec<Room> {
    let extents: Vec<_> = rooms
        .iter()
        .map(|room| (room.area.bounds().unwrap_or_default(), room.area.area()))
        .collect();
    let mut by_floor: Vec<usize> = (0..rooms.len()).collect();
    by_floor.sort_by_key(|&index| rooms[index].floor);
    let mut net = rooms.to_vec();
    for floor in by_floor.chunk_by(|&a, &b| rooms[a].floor == rooms[b].floor) {
        for &outer in floor {
            let (extent, size) = extents[outer];
            let is_inner = |&&other: &&usize| {
                let (own_extent, own) = extents[other];
                own < size && bounds::overlap(own_extent, extent)
            };
            for &inner in floor.iter().filter(is_inner).filter(|&&inner| !rooms[inner].has_walls) {
                if net[inner].open_to.is_none_or(|known| extents[known].1 > size) {
                    net[inner].open_to = Some(outer);
                }
            }
            let inner: Vec<_> =
                floor.iter().filter(is_inner).map(|&other| &rooms[other].area).collect();
            if !inner.is_empty() && bounds_fit(inner.iter().flat_map(|area| area.rings())) {
                let left = rooms[outer].area.difference(&Region::union(inner));
                if !left.is_empty() {
                    net[outer].area = left;
                }
            }
        }
    }
    net
}

impl Checker {
    /// The room that a shape names, if it names one that there is.
    pub fn room_of(&self, shape: &Shape) -> Option<&Room> {
        let Shape::Room(name) = shape else { return None };
        self.rooms.get(self.names.index("room", &self.numbered(name))?)
    }

    /// As [`floor`](Self::floor), but by default that of the room that `area` names.
    pub fn floor_under<'a>(
        &mut self,
        name: &Option<String>,
        area: impl Into<Option<&'a Shape>>,
    ) -> usize {
        match area.into().and_then(|area| self.room_of(area)) {
            Some(room) if name.is_none() => room.floor,
            _ => self.floor(name),
        }
    }
}
