//! The one way in which somebody is sent to an exit, whoever sends them.

use bevy_ecs::query::QueryItem;
use throng_model::intervention::Intervention;

use crate::prelude::*;
use crate::world::people::{Itinerary, Newcomers, Person, Reasons, Target};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, Clock, HooksApp, Phase, SnapshotApp, StateApp, Step};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Directions>()
        .add_rare_state::<Directions>()
        .init_resource::<StandingOrders>()
        .snapshot_resource::<StandingOrders>(|orders| size_of_val(&orders.0[..]))
        .on_intervention(redirect)
        .add_systems(Step, redirect_newcomers.in_set(Phase::Reset));
}

/// Who gives a direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Authority {
    /// The `Redirect` intervention.
    Redirect,
    /// A line of stewards that diverts people.
    Line,
    Steward,
    Announcement,
}

impl Authority {
    /// These are obeyed at once, whatever somebody is doing. The others wait for pre-movement to end.
    const BINDING: [Self; 2] = [Self::Redirect, Self::Line];

    fn cause(self) -> &'static str {
        match self {
            Self::Redirect => "redirected",
            Self::Line | Self::Steward => "directed by a steward",
            Self::Announcement => "directed by an announcement",
        }
    }
}

/// Where somebody has been directed, and by whom.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Directions {
    /// The latest, until they turn to it.
    pending: Option<(Target, Authority)>,
    /// A bit for each authority that has ever directed them.
    heard: u8,
    /// Whether they make for an exit on somebody's word, and so not for their assembly point.
    pub is_followed: bool,
}

impl Directions {
    #[inline]
    pub fn came_from(&self, authority: Authority) -> bool {
        self.heard >> authority as u8 & 1 == 1
    }

    /// Whether they have been sent out, and so neither wait for a cue nor stay for anything else.
    #[inline]
    pub fn are_binding(&self) -> bool {
        Authority::BINDING.into_iter().any(|authority| self.came_from(authority))
    }
}

/// The parts of a person that a direction changes.
pub type Directable = (&'static mut Directions, &'static mut Itinerary, &'static mut Reasons);

pub struct Directed<'a> {
    pub directions: &'a mut Directions,
    pub itinerary: &'a mut Itinerary,
    pub reasons: &'a mut Reasons,
}

impl<'a> Directed<'a> {
    pub fn new((directions, itinerary, reasons): QueryItem<'a, '_, Directable>) -> Self {
        Self {
            directions: directions.into_inner(),
            itinerary: itinerary.into_inner(),
            reasons: reasons.into_inner(),
        }
    }

    pub fn direct(&mut self, target: Target, authority: Authority, site: &Site, time: f64) {
        self.directions.heard |= 1 << authority as u8;
        self.directions.pending = Some((target, authority));
        if Authority::BINDING.contains(&authority) {
            self.obey(site, time);
        }
    }

    /// Turns to the latest direction. Gives whether that changes where they are bound.
    pub fn obey(&mut self, site: &Site, time: f64) -> bool {
        let Some((target, authority)) = self.directions.pending.take() else {
            return false;
        };
        // A call to leave by the nearest exit says nothing against gathering outside.
        self.directions.is_followed |=
            (target, authority) != (Target::AnyExit, Authority::Announcement);
        let is_change =
            std::mem::replace(self.itinerary, Itinerary::Leaving(target)) != *self.itinerary;
        if is_change {
            let exit = match target {
                Target::Exit(exit) => &site.plan.exits[exit as usize].name,
                _ => "any exit",
            };
            self.reasons.note(time, format!("{}: making for {exit}", authority.cause()));
        }
        is_change
    }
}

/// By group, where its people have been redirected. It holds for those who enter later too.
#[derive(Resource, Clone, Default)]
struct StandingOrders(Vec<Option<Target>>);

fn redirect(world: &mut World, intervention: &Intervention) {
    let Intervention::Redirect { group, exit } = intervention else {
        return;
    };
    let (scene, site) = (world.resource::<ActiveScene>().clone(), world.resource::<Site>().clone());
    let group = group.as_ref().and_then(|name| scene.names.index("group", name));
    let is_meant = |other: usize| group.is_none_or(|group| group == other);
    let exit = exit.as_ref().and_then(|name| scene.names.index("exit", name));
    let target = exit.map_or(Target::AnyExit, |exit| Target::Exit(exit as u32));
    let orders = &mut world.resource_mut::<StandingOrders>().into_inner().0;
    orders.resize(scene.groups.len(), None);
    (0..orders.len())
        .filter(|&group| is_meant(group))
        .for_each(|group| orders[group] = Some(target));
    let time = world.resource::<Clock>().time();
    for (person, parts) in world.query::<(&Person, Directable)>().iter_mut(world) {
        if is_meant(person.group as usize) {
            Directed::new(parts).direct(target, Authority::Redirect, &site, time);
        }
    }
}

fn redirect_newcomers(
    (site, clock): (Res<Site>, Res<BeatClock>),
    (newcomers, orders): (Res<Newcomers>, Res<StandingOrders>),
    mut people: Query<(&Person, Directable)>,
) {
    let mut people = people.iter_many_mut(newcomers.iter());
    while let Some((person, parts)) = people.fetch_next() {
        if let Some(&Some(target)) = orders.0.get(person.group as usize) {
            Directed::new(parts).direct(target, Authority::Redirect, &site, clock.time());
        }
    }
}
