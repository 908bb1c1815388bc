//! Lifts, and the banks that they work in.

use serde::{Deserialize, Serialize};
use throng_geometry::mesh::Portal;
use throng_model::shape::Shape;

use super::building::SWITCH;
use super::checker::Checker;
use super::plan::Plan;
use super::zone::Zone;

/// Lifts are of one bank if a way between them stays within this many metres of one.
const BANK_REACH: f32 = 6.0;
const MOST_LIFTS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawLift {
    pub name: String,
    /// Where it starts, and is recalled to.
    #[serde(default)]
    pub floor: Option<String>,
    /// Where people step in and out, the same on every floor.
    pub area: Shape,
    /// The other floors that it stops at.
    pub serves: Vec<String>,
    /// In persons who stand.
    #[serde(default = "eight")]
    pub capacity: u32,
    /// In metres a second.
    #[serde(default = "one")]
    pub speed: f32,
    /// What each stop costs, in seconds.
    #[serde(default = "fifteen")]
    pub stop_time: f64,
    /// What each person who steps in or out adds to that.
    #[serde(default)]
    pub transfer_time: f64,
    #[serde(default)]
    pub on_alarm: OnAlarm,
}

fn one() -> f32 {
    1.0
}

fn eight() -> u32 {
    8
}

fn fifteen() -> f64 {
    15.0
}

/// What a lift does while the alarm sounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum OnAlarm {
    /// It goes to its `floor`, and stays there.
    Recall,
    /// It carries those who cannot take the stairs, and those who are with them.
    #[default]
    Evacuate,
    /// It carries anyone, and those who cannot take the stairs first.
    EvacuateAll,
}

#[derive(Clone, Debug)]
pub struct Lift {
    pub name: String,
    /// From the lowest up. The lifts of a bank have theirs on the same floors.
    pub landings: Vec<Landing>,
    /// The index of the landing on its own floor.
    pub home: usize,
    /// The index of the first lift of its bank.
    pub bank: usize,
    pub capacity: u32,
    pub speed: f32,
    pub stop_time: f64,
    pub transfer_time: f64,
    pub on_alarm: OnAlarm,
}

#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub floor: usize,
    pub elevation: f32,
    /// An index into the scene's zones.
    pub zone: u32,
}

/// Adds every landing to `zones`.
pub(super) fn check_all(
    check: &mut Checker,
    raw: &[RawLift],
    plan: &Plan,
    zones: &mut Vec<Zone>,
) -> Vec<Lift> {
    if !check.fits("lifts", raw.iter().map(|_| None), MOST_LIFTS) {
        return Vec::new();
    }
    let mut lifts = check.each("lifts", raw, |check, lift| lift.check(check, plan, zones));
    (0..).zip(&mut lifts).for_each(|(index, lift)| lift.bank = index);
    for index in (0..lifts.len()).filter(|_| check.errors() == 0) {
        for earlier in 0..index {
            let banks = [lifts[earlier].bank, lifts[index].bank];
            if banks[0] != banks[1] && lifts[earlier].works_with(&lifts[index], plan, zones) {
                let joined = lifts.iter_mut().filter(|lift| banks.contains(&lift.bank));
                joined.for_each(|lift| lift.bank = banks[0].min(banks[1]));
            }
        }
    }
    lifts
}

impl RawLift {
    fn check(&self, check: &mut Checker, plan: &Plan, zones: &mut Vec<Zone>) -> Lift {
        check.declare(SWITCH, &self.name);
        let home = check.floor_under(&self.floor, &self.area);
        let served =
            check.each("serves", &self.serves, |check, name| check.find("", "floor", name));
        let elevation = |floor: usize| plan.floors.get(floor).map_or(0.0, |floor| floor.elevation);
        let mut floors: Vec<usize> = served.into_iter().flatten().chain([home]).collect();
        floors.sort_by(|&a, &b| elevation(a).total_cmp(&elevation(b)).then(a.cmp(&b)));
        floors.dedup();
        if floors.len() == 1 {
            check.error("serves", "name at least one floor besides its own `floor`");
        }
        // A room is on one floor, and its outline is the shaft on all.
        let shaft = check.room_of(&self.area).and_then(|room| room.area.rings().next());
        let shaft = shaft.map_or(self.area.clone(), |ring| {
            Shape::Polygon(ring.iter().map(|&at| at.into()).collect())
        });
        let landing = |&floor: &usize| {
            let area = if floor == home { &self.area } else { &shaft };
            zones.push(check.zone("area", area, floor, &plan.floors));
            Landing { floor, elevation: elevation(floor), zone: zones.len() as u32 - 1 }
        };
        Lift {
            name: self.name.clone(),
            landings: floors.iter().map(landing).collect(),
            home: floors.iter().position(|&floor| floor == home).unwrap_or(0),
            bank: 0,
            capacity: check.within("capacity", self.capacity, 1..=100),
            speed: check.within("speed", self.speed, 0.1..=20.0),
            stop_time: check.seconds("stop_time", self.stop_time),
            transfer_time: check.within("transfer_time", self.transfer_time, 0.0..=60.0),
            on_alarm: self.on_alarm,
        }
    }
}

impl Lift {
    /// Whether whoever waits for one can as well take the other.
    fn works_with(&self, other: &Self, plan: &Plan, zones: &[Zone]) -> bool {
        let are_beside = |(own, theirs): (&Landing, &Landing)| {
            let [own, theirs] = [own, theirs].map(|landing| &zones[landing.zone as usize]);
            let centre = plan.local(own.centre());
            if own.floor != theirs.floor
                || own.centre().distance(theirs.centre()) > BANK_REACH.into()
            {
                return false;
            }
            let [own, theirs] = [own, theirs].map(|zone| zone.patch(plan).pieces);
            let is_near = |portal: &Portal| {
                !plan.mesh.is_join(portal) && portal.segment.distance(centre) < BANK_REACH
            };
            own.first().is_some_and(|start| {
                let lobby = plan.mesh.flood(start.cell, is_near);
                theirs.iter().any(|piece| lobby.contains(&piece.cell))
            })
        };
        (self.on_alarm, self.landings.len()) == (other.on_alarm, other.landings.len())
            && self.landings.iter().zip(&other.landings).all(are_beside)
    }

    /// The seconds that it travels between two of its landings.
    pub fn flight(&self, from: usize, to: usize) -> f32 {
        (self.landings[from].elevation - self.landings[to].elevation).abs() / self.speed
    }
}
