//! Furniture: what people walk round but see over, and smoke passes over.

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};
use throng_geometry::{Line, Region, ring};
use throng_model::shape::{Point, Shape};

use super::Fittings;
use crate::checker::Checker;
use crate::door::{DoorState, RawDoor};
use crate::floor::Floor;
use crate::repeat::Repeat;
use crate::shape::{WIDEST, bounds_fit};

/// Nobody sees over anything as high as this, in metres, so it stands as a wall does.
const EYE_LEVEL: f32 = 1.6;
/// The clear width of a gate's lane, and the least width of the cabinets between lanes.
const LANE: f64 = 0.6;
const CABINET: f64 = 0.2;
/// The first lane of three or more is this much wider, for wheelchairs.
const WIDER: f64 = 0.3;
/// The persons a second through one lane: 25 a minute.
const LANE_FLOW: f32 = 25.0 / 60.0;
/// The most pieces that one item stands for.
const MOST_PIECES: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FurnitureKind {
    Desk,
    Table,
    Counter,
    Bench,
    Bed,
    Shelves,
    /// A line of ticket gates.
    Gates,
    /// Boards, a backcloth and lights. It takes no ground, so people can stand on it.
    Stage,
    /// One that stands at a platform.
    Train,
}

impl FurnitureKind {
    /// The size on plan of one piece in a grid, and its height. Ours.
    pub fn usual(self) -> (DVec2, f32) {
        match self {
            Self::Desk => (dvec2(1.2, 0.6), 0.74),
            Self::Table => (dvec2(0.9, 0.9), 0.74),
            Self::Counter => (dvec2(2.0, 0.7), 1.1),
            Self::Bench => (dvec2(1.8, 0.45), 0.45),
            Self::Bed => (dvec2(0.95, 2.1), 0.6),
            Self::Shelves => (dvec2(2.0, 0.5), 2.0),
            Self::Gates => (dvec2(CABINET, 1.2), 1.0),
            Self::Stage => (dvec2(8.0, 5.0), 4.0),
            Self::Train => (dvec2(18.0, 2.8), 3.0),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawFurniture {
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub repeat: Option<Repeat>,
    #[serde(default)]
    pub floor: Option<String>,
    pub kind: FurnitureKind,
    /// One piece, or what a grid of them is spread over.
    pub area: Shape,
    /// How many pieces from west to east, and from south to north.
    #[serde(default)]
    pub grid: Option<(u32, u32)>,
    /// Of each piece of a grid.
    #[serde(default)]
    pub size: Option<(f64, f64)>,
    #[serde(default)]
    pub height: Option<f32>,
    /// For gates, a point on the only side that people can pass to.
    #[serde(default)]
    pub only_towards: Option<Point>,
}

#[derive(Clone, Debug)]
pub struct Furniture {
    pub kind: FurnitureKind,
    pub floor: usize,
    pub area: Region,
    pub height: f32,
}

/// What one item puts on the plan.
#[derive(Default)]
pub struct Pieces {
    pub solid: Region,
    /// The line across each lane of gates.
    pub lanes: Vec<Line>,
}

impl RawFurniture {
    /// Its pieces in `area`, which is the region of its shape; or else the field at fault, and why.
    pub fn pieces(&self, area: &Region) -> Result<Pieces, (&'static str, String)> {
        let is_gates = self.kind == FurnitureKind::Gates;
        match (self.grid, area.bounds()) {
            (_, None) => Ok(Pieces::default()),
            (Some(_), _) if is_gates => Err(("grid", "gates fill their area with lanes".into())),
            (None, _) if self.size.is_some() => Err(("size", "a `size` needs a `grid`".into())),
            _ if !is_gates && self.only_towards.is_some() => {
                Err(("only_towards", "only gates can be passed".into()))
            }
            (None, _) if is_gates => gates(area).map_err(|cause| ("area", cause)),
            (None, _) => Ok(Pieces { solid: area.clone(), lanes: Vec::new() }),
            (Some(counts), Some(bounds)) => {
                let solid = self.spread(counts, bounds).map_err(|cause| ("grid", cause))?;
                Ok(Pieces { solid: solid.intersection(area), lanes: Vec::new() })
            }
        }
    }

    /// With equal gaps between the pieces and round them.
    fn spread(
        &self,
        (columns, rows): (u32, u32),
        (low, high): (DVec2, DVec2),
    ) -> Result<Region, String> {
        if !(1..=MOST_PIECES).contains(&columns.saturating_mul(rows)) {
            return Err(format!("a grid has from 1 to {MOST_PIECES} pieces"));
        }
        let size = self.size.map_or(self.kind.usual().0, DVec2::from);
        let counts = dvec2(columns.into(), rows.into());
        let gap = (high - low - size * counts) / (counts + 1.0);
        if !(size.min_element() >= 0.05 && gap.min_element() > -1e-6) {
            let room = high - low;
            return Err(format!(
                "{columns} by {rows} pieces of {} by {} m do not fit in {:.2} by {:.2} m",
                size.x, size.y, room.x, room.y
            ));
        }
        let piece = |index: u32| {
            let corner = low
                + gap
                + dvec2((index % columns).into(), (index / columns).into()) * (size + gap);
            vec![vec![corner, corner + size.with_y(0.0), corner + size, corner + size.with_x(0.0)]]
        };
        Ok(Region::new((0..columns * rows).map(piece)))
    }
}

/// As many lanes as fit side by side along the longest edge of an area.
fn gates(area: &Region) -> Result<Pieces, String> {
    let edge = area.edges().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    let (along, length) = (edge.b - edge.a).normalize_and_length();
    let fitting = |wider: f64| ((length - wider - CABINET + 1e-6) / (LANE + CABINET)).floor();
    let wider = if fitting(WIDER) >= 3.0 { WIDER } else { 0.0 };
    let count = fitting(wider);
    if !(1.0..=f64::from(MOST_PIECES)).contains(&count) {
        return Err(format!(
            "a line of gates has from 1 to {MOST_PIECES} lanes, and one needs {} m",
            LANE + 2.0 * CABINET
        ));
    }
    let depth =
        area.rings().flatten().map(|&at| (at - edge.a).dot(along.perp())).fold(0.0, f64::max);
    let cabinet = (length - wider - count * LANE) / (count + 1.0);
    let lane = |index: u32| {
        let end = f64::from(index + 1) * (LANE + cabinet) + wider;
        let end = edge.a + along * end + along.perp() * depth / 2.0;
        Line::new(end - along * if index == 0 { LANE + wider } else { LANE }, end)
    };
    let lanes: Vec<Line> = (0..count as u32).map(lane).collect();
    let open = Region::new(lanes.iter().map(|&lane| vec![ring::strip(lane, along.perp() * depth)]));
    Ok(Pieces { solid: area.difference(&open), lanes })
}

pub(crate) fn check_all(
    check: &mut Checker,
    items: &[RawFurniture],
    floors: &[Floor],
    fittings: &mut Fittings,
) -> Vec<Furniture> {
    let mut lines_of_gates = 0;
    let check_one = |check: &mut Checker, raw: &RawFurniture| {
        let floor = check.floor_under(&raw.floor, &raw.area);
        let (area, ground) = (check.region_on("area", &raw.area, floor), floors.get(floor)?);
        let pieces =
            raw.pieces(&area).map_err(|(field, cause)| _ = check.error(field, cause)).ok()?;
        if !bounds_fit(area.rings().chain(ground.walkable.rings())) {
            check.error("area", format!("this lies more than {WIDEST} m from its floor"));
            return None;
        }
        lines_of_gates += u32::from(!pieces.lanes.is_empty());
        let name = raw
            .name
            .as_ref()
            .map_or(format!("gates {lines_of_gates}"), |name| check.numbered(name));
        for lane in &pieces.lanes {
            fittings.doors.push(check.held(RawDoor {
                name: name.clone(),
                repeat: None,
                floor: Some(ground.name.clone()),
                from: lane.a.into(),
                to: lane.b.into(),
                state: DoorState::Open,
                on_alarm: None,
                only_towards: raw.only_towards,
                flow_limit: Some(LANE_FLOW),
                height: ground.ceiling,
                rating_minutes: 600.0,
            }));
        }
        let height = check.within("height", raw.height.unwrap_or(raw.kind.usual().1), 0.1..=100.0);
        Some(Furniture { kind: raw.kind, floor, area: pieces.solid, height })
    };
    check
        .each_repeated("furniture", items, |raw| raw.repeat, check_one)
        .into_iter()
        .flatten()
        .collect()
}

/// Takes furniture, and other `low` things that are each on a floor, out of the walkable ground.
pub(crate) fn furnish<'a>(
    floors: &mut [Floor],
    items: &'a [Furniture],
    low: impl Iterator<Item = (usize, &'a Region)>,
) {
    let mut by_floor = vec![[const { Vec::new() }; 2]; floors.len()];
    low.for_each(|(floor, area)| by_floor[floor][0].push(area));
    items.iter().filter(|item| item.kind != FurnitureKind::Stage).for_each(|item| {
        by_floor[item.floor][usize::from(item.height >= EYE_LEVEL)].push(&item.area)
    });
    for (floor, [low, tall]) in floors.iter_mut().zip(by_floor) {
        floor.shell = floor.walkable.clone();
        if !tall.is_empty() {
            floor.walkable = floor.walkable.difference(&Region::union(tall));
        }
        floor.open = floor.walkable.clone();
        if !low.is_empty() {
            floor.furniture = Region::union(low).intersection(&floor.open);
            floor.walkable = floor.open.difference(&floor.furniture);
        }
    }
}
