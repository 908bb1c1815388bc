//! The checks of interventions that have to do with hazards, alarms and a building's machinery.

use throng_model::air::Air;
use throng_model::intervention::Intervention;

use super::Scene;
use super::building::SWITCH;
use super::checker::Checker;
use super::door::FLOW_LIMITS;
use super::fire::RawFire;
use super::group::Group;
use super::stair::BELT_SPEEDS;

impl RawFire {
    /// The fire that an intervention lights at `start`, if it lights one.
    pub fn lit_by(intervention: &Intervention, start: f64) -> Option<Self> {
        let Intervention::StartFire { name, at, floor, fuel, age } = intervention.clone() else {
            return None;
        };
        Some(Self { name, floor, at, start, fuel, age, radius: None, height: 0.0 })
    }
}

impl Checker {
    pub(super) fn emergency(&mut self, intervention: &Intervention, scene: &Scene) {
        let floors = &scene.plan.floors;
        if let Some(fire) = RawFire::lit_by(intervention, 0.0) {
            scene.fire.fire(self, &fire, floors);
        }
        match intervention {
            Intervention::PutOut(name) | Intervention::Extinguish(name) => {
                _ = self.find("", "fire", name)
            }
            Intervention::EndDanger(name) => _ = self.find("", "danger", name),
            Intervention::Threat { at, radius, floor, .. } => {
                let floor = self.floor(floor);
                self.walkable_point("at", *at, floor, floors);
                self.within("radius", *radius, 0.1..=500.0);
            }
            Intervention::Spill { area, air, floor, .. } => {
                let floor = self.floor_under(floor, area);
                self.zone("area", area, floor, floors);
                self.field("air", |check| check.air(air));
            }
            Intervention::Flood { rise, depth, floor, .. } => {
                self.floor(floor);
                self.within("rise", *rise, 1e-5..=10.0);
                self.within("depth", *depth, 0.01..=100.0);
            }
            Intervention::Announce { area, floor, exit } => {
                let floor = self.floor_under(floor, area);
                area.iter().for_each(|area| _ = self.zone("area", area, floor, floors));
                self.find_if_given("exit", exit);
            }
            Intervention::SoundAlarm { floor } => _ = self.floor(floor),
            Intervention::SoundAlarmIn(room) => _ = self.find("", "room", room),
            Intervention::LimitFlow { door, rate } => {
                self.find("door", "door", door);
                rate.iter().for_each(|&rate| _ = self.within("rate", rate, FLOW_LIMITS));
            }
            Intervention::RunEscalator { name, speed } => {
                self.find("name", "escalator", name);
                self.within("speed", *speed, BELT_SPEEDS);
            }
            Intervention::Switch { name, .. } => _ = self.find("name", SWITCH, name),
            Intervention::SendSteward { at, floor, exit } => {
                let floor = self.floor(floor);
                self.walkable_point("at", *at, floor, floors);
                self.find_if_given("exit", exit);
            }
            Intervention::SendTeam { area, floor, team } => {
                let floor = self.floor_under(floor, area);
                self.zone("area", area, floor, floors);
                let is_team = |group: &Group| group.response.team.is_some();
                match team {
                    Some(name) => {
                        let found = self.find("team", "group", name);
                        if found.is_some_and(|index| !is_team(&scene.groups[index])) {
                            self.error("team", format!("`{name}` has no `assists`, so is no team"));
                        }
                    }
                    None if scene.groups.iter().any(is_team) => {}
                    None => _ = self.error("", "there is no team: give a group `assists`"),
                }
            }
            _ => {}
        }
    }

    fn air(&mut self, air: &Air) {
        self.within("smoke", air.smoke, 0.0..=1e3);
        self.within("temperature", air.temperature, -50.0..=1500.0);
        self.within("co", air.co, 0.0..=1e6);
        self.within("co2", air.co2, 0.0..=100.0);
        self.within("o2", air.o2, 0.0..=100.0);
        self.within("hcn", air.hcn, 0.0..=1e6);
        self.within("nox", air.nox, 0.0..=1e6);
        self.within("irritants", air.irritants, 0.0..=1e6);
        self.within("radiation", air.radiation, 0.0..=1e3);
    }
}
