//! People who mingle, and gather by aggression (after CrowdAgent).
//!
//! Aggression returns to a person's own level and moves towards that of the people around. Like
//! draws like and unlike repels. Anger raises the own level, and hostile company raises anger.

use rayon::prelude::*;
use throng_geometry::mesh::Place;
use throng_model::parameters::Company;
use throng_model::prop::{Form, Prop};

use super::{OwnBehaviourApp, Priority, Proposal, Proposals};
use crate::emotion::{Feelings, turn_length};
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{
    Destination, Intent, Itinerary, Motion, Newcomers, Person, Reasons, Situation, Stimuli, Target,
};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, HooksApp, Phase, SnapshotApp, StateApp, Step};

/// The share of free speed at which people mingle, and the pull at which they walk that fast.
const STROLL: f32 = 0.5;
const FULL_PULL: f32 = 0.15;
/// The pull of a person's own whim, and the seconds for which one lasts.
const WANDERING: (f32, f32) = (0.04, 6.0);
/// Nobody is drawn nearer than this to another.
const CLOSE_ENOUGH: f32 = 0.9;
/// A hostile person with this many hostile others this near is of the core.
const CORE: (u32, f32) = (3, 2.5);
const CORE_RED: [u8; 3] = [230, 30, 30];

pub(super) fn plugin(app: &mut App) {
    if app.world().resource::<ActiveScene>().groups.iter().any(|group| group.mind.mingles) {
        app.init_resource::<Unrest>()
            .snapshot_resource::<Unrest>(|_| 0)
            .add_state::<Aggression>()
            .add_props(draw_core)
            .add_figures(|world, figures| {
                let unrest = world.resource::<Unrest>();
                figures.set(&["aggression", "core"], unrest.core);
                figures.set(&["aggression", "peak_core"], unrest.peak_core);
                figures.set(&["aggression", "hostile"], unrest.hostile);
            })
            .add_inspection(|_, person, inspection| {
                inspection.facts.extend(
                    person
                        .get::<Aggression>()
                        .map(|own| ("Aggression", format!("{:.2}", own.level))),
                );
            })
            .add_systems(Step, initialise.in_set(Phase::Initialise))
            .add_own_behaviour(Priority::MINGLE, (sense, mingle).chain());
    }
}

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
struct Aggression {
    /// From 0 to 1, now and when alone and not angry.
    level: f32,
    own: f32,
    /// Where the people around draw them.
    pull: Vec2,
    in_core: bool,
}

/// Head counts.
#[derive(Resource, Clone, Default)]
struct Unrest {
    hostile: u32,
    core: u32,
    peak_core: u32,
}

impl Aggression {
    /// The state some seconds on, and how hostile the company is, from 0 to 1. `others` are the
    /// offsets and levels of those sensed.
    fn after(
        self,
        seconds: f32,
        anger: f32,
        others: impl Iterator<Item = (Vec2, f32)>,
        rules: &Company,
    ) -> (Self, f32) {
        let (mut count, mut gap, mut pull, mut menace, mut comrades) =
            (0.0f32, 0.0, Vec2::ZERO, 0.0f32, 0);
        for (offset, level) in others {
            let (direction, distance) = offset.normalize_and_length();
            let attraction = attraction((level - self.level).abs(), rules);
            count += 1.0;
            gap += level - self.level;
            pull += direction
                * if distance < CLOSE_ENOUGH {
                    attraction.min(-rules.attraction)
                } else {
                    attraction
                };
            if level > rules.hostile_above {
                menace += 1.0 - distance / rules.sensing_range;
                comrades += u32::from(distance < CORE.1);
            }
        }
        let own = self.own + (1.0 - self.own) * anger.max(0.0) * rules.arousal;
        let rate = rules.returning * (own - self.level) + rules.conforming * gap / count.max(1.0);
        let level = (self.level + rate * seconds).clamp(0.0, 1.0);
        let in_core = level > rules.hostile_above && comrades >= CORE.0;
        (Self { level, pull: pull / count.max(1.0), in_core, ..self }, menace.min(1.0))
    }
}

/// The pull towards somebody whose aggression differs by this much; negative repels.
fn attraction(difference: f32, rules: &Company) -> f32 {
    match difference <= rules.tolerance {
        true => rules.attraction * (1.0 - difference / rules.tolerance),
        false => -(difference - rules.tolerance) / (1.0 - rules.tolerance),
    }
}

fn initialise(
    mut commands: Commands,
    scene: Res<ActiveScene>,
    people: Query<(Entity, &Person)>,
    newcomers: Res<Newcomers>,
) {
    for (entity, person) in people.iter_many(newcomers.iter()) {
        if scene.groups[person.group as usize].mind.mingles {
            let (low, high) =
                scene.personalities[person.personality as usize].temperament.aggression;
            let own = person.stream("aggression").between(low, high);
            commands.entity(entity).insert(Aggression { level: own, own, ..Default::default() });
        }
    }
}

fn sense(
    (site, crowd, mut unrest): (Res<Site>, Res<Crowd>, ResMut<Unrest>),
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    minglers: Query<(Entity, &Person, &Motion, &Feelings), With<Aggression>>,
    mut states: Query<(&mut Aggression, &mut Stimuli, &mut Reasons)>,
) {
    let ((beats, seconds), rules) = (turn_length(&clock), &parameters.company);
    let state = |person| states.get(person).ok().map(|(own, ..)| *own);
    let think = |(entity, here, anger): (Entity, Place, f32)| {
        let near =
            crowd.within(site.spot(here), rules.sensing_range).map(|slot| &crowd.members[slot]);
        let sensed = near.filter(|other| other.entity != entity).filter_map(|other| {
            let level = state(other.entity)?.level;
            site.sees(here, other.spot()).then_some((other.place.at - here.at, level))
        });
        (entity, state(entity).unwrap_or_default().after(seconds, anger, sensed, rules))
    };
    let due = minglers.iter().filter(|(_, person, ..)| person.is_turn(clock.tick, beats));
    let due: Vec<_> =
        due.map(|(entity, _, motion, felt)| (entity, motion.place, felt.anger)).collect();
    let thought: Vec<_> = due.into_par_iter().with_min_len(32).map(think).collect();
    for (entity, (now, menace)) in thought {
        let (mut own, mut stimuli, mut reasons) =
            states.get_mut(entity).expect("they have just thought");
        stimuli.add(Situation::Incitement, menace * now.level * seconds);
        if now.in_core != own.in_core {
            let change = if now.in_core {
                "among hostile others: joined"
            } else {
                "cooled or drifted off: left"
            };
            reasons.note(clock.time(), format!("{change} the core"));
        }
        *own = now;
    }
    let count = |counts: &dyn Fn(&Aggression) -> bool| {
        states.iter().filter(|(own, ..)| counts(own)).count() as u32
    };
    let core = count(&|own| own.in_core);
    *unrest = Unrest {
        hostile: count(&|own| own.level > rules.hostile_above),
        core,
        peak_core: unrest.peak_core.max(core),
    };
}

type Mingler = (&'static Person, &'static Motion, &'static Itinerary, &'static Aggression);

fn mingle(
    (scene, site, clock): (Res<ActiveScene>, Res<Site>, Res<BeatClock>),
    mut people: Query<(Mingler, &mut Proposals)>,
) {
    let spell = clock.beats_in(WANDERING.1);
    for ((person, motion, itinerary, own), mut proposals) in &mut people {
        let &Itinerary::Visiting { visit, spot, .. } = itinerary else {
            continue;
        };
        if proposals.leading().destination != Destination::Stop(spot) {
            continue;
        }
        let zone = scene.groups[person.group as usize].goal.stop(visit).zone;
        let mut propose = |destination| {
            proposals
                .offer(Proposal::new(Priority::MINGLE, destination, "mingling").at_pace(STROLL));
        };
        if !site.ground.zones[zone as usize].inside.contains(motion.place) {
            propose(Destination::Target(Target::Zone(zone)));
            continue;
        }
        let mut stream =
            person.stream_on("wandering", (clock.tick + u64::from(person.id.0) * 7) / spell);
        let whim =
            Vec2::new(stream.between(-1.0, 1.0), stream.between(-1.0, 1.0)).normalize_or_zero();
        let (direction, pull) = (own.pull + whim * WANDERING.0).normalize_and_length();
        let effort = (pull / FULL_PULL).min(1.0);
        propose(Destination::Steer(Intent { direction, effort, remaining: 1.0 - own.level }));
    }
}

fn draw_core(world: &World, props: &mut Vec<Prop>) {
    let site = world.resource::<Site>();
    let Some(mut people) = world.try_query::<(&Motion, &Aggression)>() else {
        return;
    };
    props.extend(people.iter(world).filter(|(_, own)| own.in_core).map(|(motion, _)| {
        let floor = site.plan.floor_of(site.mesh().surface_of(motion.place.cell));
        Prop::new(floor as u32, Form::Ring { centre: motion.place.at, radius: 0.4 }, CORE_RED)
    }));
}

#[cfg(test)]
mod tests {
    use throng_model::parameters::Parameters;

    use super::*;

    fn at_rest(level: f32) -> Aggression {
        Aggression { level, own: level, ..Default::default() }
    }

    #[test]
    fn the_gap_between_two_people_settles_at_the_share_that_the_rates_give() {
        let rules = Parameters::default().company;
        let (mut mild, mut fierce) = (at_rest(0.1), at_rest(0.9));
        for _ in 0..500 {
            let beside = |own: Aggression, other: Aggression| {
                own.after(0.4, 0.0, [(Vec2::X, other.level)].into_iter(), &rules).0
            };
            (mild, fierce) = (beside(mild, fierce), beside(fierce, mild));
        }
        let share = rules.returning / (rules.returning + 2.0 * rules.conforming);
        assert!((fierce.level - mild.level - 0.8 * share).abs() < 1e-4);
        let alone = (0..500).fold(mild, |own, _| own.after(0.4, 0.0, std::iter::empty(), &rules).0);
        assert!((alone.level - 0.1).abs() < 1e-4);
    }

    #[test]
    fn like_draws_like_and_unlike_repels() {
        let rules = Parameters::default().company;
        let pulls = [0.0, 0.3, 1.0].map(|difference| attraction(difference, &rules));
        assert_eq!(pulls, [0.3, 0.0, -1.0]);
    }
}
