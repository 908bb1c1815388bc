//! The ground round a stretch of somebody's way, as tiles.

use std::cell::OnceCell;

use glam::{IVec2, Vec2};
use throng_geometry::mesh::Place;

use super::Tiles;
use crate::perception::{Blockage, KnownBlockages};
use crate::world::site::{Site, Spot};

/// The side of a tile, in metres. An open one has no wall within a little over half of that, so
/// none lies between two.
const TILE: f32 = 0.4;
const CLEARANCE: f32 = 0.21;

/// The metres of way searched at once, the least worth searching, and the room to each side.
const STRETCH: f32 = 60.0;
const SHORTEST: f32 = 3.0;
const ROOM: f32 = 6.0;

/// The last metres of a stretch are left to the plain route, which knows what comes after.
const HANDOVER: f32 = 1.0;

struct Window<'a> {
    site: &'a Site,
    known: &'a KnownBlockages,
    surface: u32,
    corner: IVec2,
    size: IVec2,
    /// Found when first asked for.
    open: Vec<OnceCell<bool>>,
}

/// The bends of an aesthetic path along the first of `legs`, as far as they keep to one surface.
pub(super) fn bends(
    site: &Site,
    known: &KnownBlockages,
    here: Place,
    legs: impl Iterator<Item = (Place, Vec2)>,
) -> Option<Vec<Spot>> {
    let surface = site.spot(here).surface;
    let (mut end, mut low, mut high, mut length) = (here.at, here.at, here.at, 0.0);
    for (from, to) in legs.take_while(|&(from, _)| site.spot(from).surface == surface) {
        let to = from.at.move_towards(to, STRETCH - length);
        let trace = site
            .mesh()
            .trace(from, to, |crossing| site.mesh().cell(crossing.into).surface == surface);
        let run = from.at.distance(to) * trace.fraction;
        end = from.at.move_towards(to, (run - HANDOVER).max(0.0));
        (low, high, length) = (low.min(to), high.max(to), length + run);
        if !trace.arrived || length >= STRETCH - TILE {
            break;
        }
    }
    if length < SHORTEST || site.plan.stair(surface as usize).is_some() {
        return None;
    }
    let (corner, size) = (tile_at(low - ROOM), tile_at(high + ROOM) - tile_at(low - ROOM) + 1);
    let window = Window {
        site,
        known,
        surface,
        corner,
        size,
        open: vec![OnceCell::new(); size.element_product() as usize],
    };
    let path = window.aesthetic_path(
        window.open_near(here)?,
        window.open_near(site.locate(Spot { surface, at: end })?)?,
    )?;
    let turning = path
        .windows(3)
        .filter(|tiles| tiles[1] - tiles[0] != tiles[2] - tiles[1])
        .map(|tiles| &tiles[1]);
    Some(turning.chain(path.last()).map(|&tile| window.spot(tile)).collect())
}

fn tile_at(at: Vec2) -> IVec2 {
    (at / TILE).round().as_ivec2()
}

impl Window<'_> {
    fn spot(&self, tile: IVec2) -> Spot {
        Spot { surface: self.surface, at: tile.as_vec2() * TILE }
    }

    /// An open tile in view of a place, and if possible off the wall.
    fn open_near(&self, place: Place) -> Option<IVec2> {
        let around = (0..25).map(|index| tile_at(place.at) + IVec2::new(index % 5, index / 5) - 2);
        let open =
            around.filter(|&tile| self.is_open(tile) && self.site.is_clear(place, self.spot(tile)));
        open.min_by_key(|&tile| {
            (self.is_beside_wall(tile), self.spot(tile).at.distance(place.at).to_bits())
        })
    }

    fn has_room(&self, at: Vec2) -> bool {
        let (mesh, blockages) = (self.site.mesh(), self.known.blockages());
        let Some(place) = mesh.locate(self.surface as usize, at) else {
            return false;
        };
        let walls = mesh.walls_near(place.cell).iter();
        let mut believed = walls
            .filter(|wall| wall.gate.is_none_or(|gate| blockages.contains(&Blockage::Gate(gate))));
        let mut dangers = blockages.iter().filter_map(|blockage| blockage.disc());
        believed.all(|wall| wall.segment.distance(at) > CLEARANCE)
            && dangers.all(|(centre, radius)| {
                centre.surface != self.surface || centre.at.distance(at) > radius
            })
    }
}

impl Tiles for Window<'_> {
    fn is_open(&self, tile: IVec2) -> bool {
        let within = tile - self.corner;
        within.min_element() >= 0
            && within.cmplt(self.size).all()
            && *self.open[(within.y * self.size.x + within.x) as usize]
                .get_or_init(|| self.has_room(self.spot(tile).at))
    }
}
