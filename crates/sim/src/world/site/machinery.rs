//! The switches of vents, lifts, escalators and doors that limit flow.

use std::sync::Arc;

use throng_document::same_name;
use throng_model::intervention::Intervention;

use super::Site;
use crate::prelude::*;
use crate::world::{ActiveScene, HooksApp, SnapshotApp};

pub(super) fn plugin(app: &mut App) {
    let vents = app.world().resource::<ActiveScene>().fire.vents.iter();
    let off = SwitchedOff(vents.filter(|vent| vent.shut).map(|vent| vent.name.clone()).collect());
    app.insert_resource(off)
        .snapshot_resource::<SwitchedOff>(|_| 0)
        .on_intervention(work_machinery);
}

/// The names of the vents that are shut and the lifts that are out of service.
#[derive(Resource, Clone)]
pub struct SwitchedOff(Vec<String>);

impl SwitchedOff {
    pub fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|off| same_name(off, name))
    }
}

fn work_machinery(world: &mut World, intervention: &Intervention) {
    match intervention {
        Intervention::Switch { name, on } => {
            let off = &mut world.resource_mut::<SwitchedOff>().into_inner().0;
            off.retain(|other| !same_name(other, name));
            off.extend((!on).then(|| name.clone()));
        }
        Intervention::RunEscalator { name, speed } => {
            let site = world.resource_mut::<Site>().into_inner();
            let belts = site.plan.stairs.iter().zip(site.belts.iter());
            let belts =
                belts.map(|(stair, &old)| if same_name(&stair.name, name) { *speed } else { old });
            site.belts = belts.collect();
        }
        Intervention::LimitFlow { door: name, rate } => {
            let doors = Arc::make_mut(&mut world.resource_mut::<Site>().into_inner().doors);
            doors
                .iter_mut()
                .filter(|door| same_name(&door.name, name))
                .for_each(|door| door.flow_limit = *rate);
        }
        _ => {}
    }
}
