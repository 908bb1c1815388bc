//! Each person's emotions, and their turn at feeling.

use bevy::prelude::*;
use rayon::prelude::*;

use super::circumstances::{Circumstances, Setting};
use super::tally::{Change, Tallies};
use super::{Steward, Stimuli, contagion, manner, turn_length};
use crate::model::emotion::{Emotion, Emotions};
use crate::model::intervention::Intervention;
use crate::model::parameters::{Feeling, Parameters};
use crate::model::personality::Temperament;
use crate::sim::hazard::Dangers;
use crate::sim::people::{Body, Conditions, Manner, Motion, Newcomers, Person, Reasons, Roster};
use crate::sim::perception::Crowd;
use crate::sim::site::Site;
use crate::sim::{Clock, GRAIN, HooksApp, Script, SnapshotApp};

/// The emotions at the top and at the bottom of happiness, stress and anger.
pub(super) const PAIRS: [[Emotion; 2]; 3] = [
    [Emotion::Happy, Emotion::Sad],
    [Emotion::Stressed, Emotion::Relaxed],
    [Emotion::Angry, Emotion::Calm],
];

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Feelings>()
        .register_required_components::<Person, Stimuli>()
        .snapshot_component::<Feelings>()
        .snapshot_component::<Stimuli>()
        .hash_component(|felt: &Feelings, digest| {
            digest.with_floats([felt.happiness, felt.stress, felt.anger])
        })
        .on_intervention(stir)
        .add_view(|_, person, view| {
            view.emotions = person.get::<Feelings>().map_or_else(default, |felt| **felt)
        })
        .add_inspection(|world, person, inspection| {
            if let Some(felt) = person.get::<Feelings>() {
                inspection.thresholds = felt.thresholds(&world.resource::<Parameters>().emotion);
            }
        });
}

/// What somebody feels, and how much it takes for each emotion to show.
#[derive(Component, Clone, Copy, Debug, Default, Deref)]
pub(crate) struct Feelings {
    #[deref]
    emotions: Emotions,
    thresholds: [f32; 6],
    /// The most that they have felt of each emotion, and those that have ever shown, a bit each.
    pub(super) peaks: [f32; 6],
    pub(super) ever_shown: u8,
}

/// What acts on one person's emotions in one turn.
struct Influences<'a> {
    stimuli: Stimuli,
    exposure: [f32; 3],
    /// The values that they return to.
    rest: [f32; 3],
    temperament: &'a Temperament,
    composure: f32,
}

impl Feelings {
    fn thresholds(&self, rules: &Feeling) -> [f32; 6] {
        self.thresholds.map(|threshold| threshold * rules.thresholds)
    }

    /// Shows the emotions that are past their thresholds, and keeps the record of them.
    #[inline]
    fn settled(mut self, rules: &Feeling) -> Self {
        self.emotions.settle(&self.thresholds(rules), rules.release);
        self.peaks =
            std::array::from_fn(|index| self.peaks[index].max(self.level(Emotion::ALL[index])));
        self.ever_shown |= self.bits();
        self
    }

    /// The feelings some seconds on, and what did most to move each pair.
    #[inline]
    fn after(
        mut self,
        seconds: f32,
        influences: &Influences,
        rules: &Feeling,
    ) -> (Self, [&'static str; 3]) {
        let Influences { stimuli, exposure, rest, temperament, composure } = influences;
        let fading = (seconds * temperament.recovery / rules.fading).min(1.0);
        let catching = (seconds * temperament.empathy * rules.contagion * composure).min(1.0);
        let causes = std::array::from_fn(|pair| {
            let [high, _] = PAIRS[pair];
            let level = self.level(high);
            let push =
                stimuli.pushes[pair] * temperament.reactivity[pair] * rules.sensitivity * composure;
            let calming = if high == Emotion::Happy { 0.0 } else { stimuli.calming.min(1.0) };
            let moves = [
                ((push.signum() - level) * push.abs().min(1.0), stimuli.causes[pair].cause()),
                (exposure[pair] * catching, "caught from others"),
                (-level.max(0.0) * calming, "a steward nearby"),
                ((rest[pair] - level) * fading, "time has passed"),
            ];
            let change: f32 = moves.iter().map(|(change, _)| change).sum();
            // A value that only fades would end up subnormal, which is slow to compute with.
            self.emotions
                .set_level(high, if (level + change).abs() < 1e-6 { 0.0 } else { level + change });
            let most = moves.into_iter().max_by(|a, b| (a.0 * change).total_cmp(&(b.0 * change)));
            most.map_or("", |(_, cause)| cause)
        });
        (self.settled(rules), causes)
    }
}

/// The parts of a person that follow from their feelings.
type Outward = (
    &'static Person,
    &'static Body,
    &'static mut Feelings,
    &'static mut Manner,
    &'static mut Reasons,
);

/// Makes `now` somebody's feelings, with all that follows from that.
#[inline]
fn adopt(
    (person, body, mut felt, mut manner, mut reasons): bevy::ecs::query::QueryItem<Outward>,
    (now, causes): (Feelings, [&str; 3]),
    (scene, clock, parameters): (&Script, &Clock, &Parameters),
    tallies: &mut Tallies,
) {
    tallies.record(person, &Change { before: &felt, after: &now, time: clock.time() });
    if now.bits() != felt.bits() {
        for emotion in
            Emotion::ALL.into_iter().filter(|&emotion| now.is(emotion) != felt.is(emotion))
        {
            let state = if now.is(emotion) { "now" } else { "no longer" };
            reasons.note(
                clock.time(),
                format!("{}: {state} {}", causes[emotion as usize / 2], emotion.name()),
            );
        }
    }
    let calm = Manner::calm(&scene.personalities[person.personality as usize], body);
    *manner = manner::in_mood(calm, &now, parameters);
    *felt = now;
}

pub(super) fn welcome(
    (scene, clock, parameters): (Res<Script>, Res<Clock>, Res<Parameters>),
    (newcomers, mut tallies): (Res<Newcomers>, ResMut<Tallies>),
    mut people: Query<Outward>,
) {
    let mut people = people.iter_many_mut(newcomers.iter());
    while let Some(parts) = people.fetch_next() {
        let person = parts.0;
        let mut stream = person.stream("thresholds");
        let ranges = scene.personalities[person.personality as usize].temperament.thresholds;
        let felt = Feelings {
            emotions: Emotions::from_parts(scene.groups[person.group as usize].mind.mood, 0),
            thresholds: ranges.map(|(low, high)| stream.between(low, high)),
            ..default()
        };
        tallies.count(person);
        let felt = (felt.settled(&parameters.emotion), ["their mood"; 3]);
        adopt(parts, felt, (&scene, &clock, &parameters), &mut tallies);
    }
}

type Inward =
    (Circumstances, &'static Conditions, &'static Feelings, &'static Stimuli, Has<Steward>);

#[expect(clippy::type_complexity, reason = "a set of queries is named only here")]
pub(super) fn feel(
    (scene, site, dangers, crowd): (Res<Script>, Res<Site>, Res<Dangers>, Res<Crowd>),
    (clock, parameters, roster): (Res<Clock>, Res<Parameters>, Res<Roster>),
    mut tallies: ResMut<Tallies>,
    mut people: ParamSet<((Query<Inward>, Query<&Feelings>), Query<(Outward, &mut Stimuli)>)>,
) {
    let ((steps, seconds), rules) = (turn_length(&clock), &parameters.emotion);
    let setting = Setting {
        scene: &scene,
        site: &site,
        dangers: &dangers,
        clock: &clock,
        parameters: &parameters,
    };
    let in_turn = roster.entries().iter().filter(|(id, _)| id.is_turn(clock.tick, steps));
    let due: Vec<Entity> = in_turn.map(|&(_, entity)| entity).collect();
    let spreads = rules.contagion > 0.0 && tallies.any_shown();
    let (inward, others) = people.p0();
    let think = |&entity: &Entity| {
        let (circumstances, conditions, felt, stimuli, is_steward) =
            inward.get(entity).expect("the roster lists people");
        let (person, mut stimuli) = (circumstances.person, *stimuli);
        circumstances.add_to(&mut stimuli, &setting);
        let influences = Influences {
            stimuli,
            exposure: match spreads {
                true => {
                    let range = (rules.contagion_range * conditions.sight).max(1.0);
                    contagion::exposure(felt, shown_nearby(&site, &crowd, &others, entity, range))
                }
                false => [0.0; 3],
            },
            rest: scene.groups[person.group as usize].mind.mood,
            temperament: &scene.personalities[person.personality as usize].temperament,
            composure: if is_steward { rules.steward_sensitivity } else { 1.0 },
        };
        felt.after(seconds, &influences, rules)
    };
    let outcomes: Vec<_> = due.par_iter().with_min_len(GRAIN).map(think).collect();
    let mut outward = people.p1();
    for (entity, outcome) in due.into_iter().zip(outcomes) {
        let (parts, mut stimuli) = outward.get_mut(entity).expect("the roster lists people");
        *stimuli = Stimuli::default();
        adopt(parts, outcome, (&scene, &clock, &parameters), &mut tallies);
    }
}

/// The neighbours in view who show an emotion, each with their distance as a share of `range`.
#[inline]
fn shown_nearby(
    site: &Site,
    crowd: &Crowd,
    feelings: &Query<&Feelings>,
    own: Entity,
    range: f32,
) -> impl Iterator<Item = (Emotions, f32)> {
    let slot = crowd.slot_of(own);
    let here = crowd.members[slot].place;
    crowd.neighbours.of(slot).filter_map(move |other| {
        let other = &crowd.members[other];
        let shown = feelings.get(other.entity).ok().filter(|felt| felt.bits() != 0)?;
        let distance = other.place.at.distance(here.at) / range;
        (distance < 1.0 && site.sees(here, other.spot())).then_some((**shown, distance))
    })
}

fn stir(world: &mut World, intervention: &Intervention) {
    let Intervention::Stir { emotion, amount, group, area, floor } = intervention else {
        return;
    };
    let (scene, site) = (world.resource::<Script>().clone(), world.resource::<Site>().clone());
    let (clock, parameters) = (*world.resource::<Clock>(), world.resource::<Parameters>().clone());
    let group = group.as_ref().and_then(|name| scene.names.index("group", name));
    let (area, floor) =
        (area.as_ref().map(|area| scene.checker().region("", area)), scene.names.floor(floor));
    let everyone: Vec<Entity> = world.resource::<Roster>().entities().collect();
    world.resource_scope(|world, mut tallies: Mut<Tallies>| {
        let mut people = world.query::<(Outward, &Motion)>();
        let mut people = people.iter_many_mut(world, everyone);
        while let Some((parts, motion)) = people.fetch_next() {
            let is_on_floor =
                site.plan.floor_of(site.mesh().surface_of(motion.place.cell)) == floor;
            let is_inside = area
                .as_ref()
                .is_none_or(|area| is_on_floor && area.contains(site.plan.global(motion.place.at)));
            if is_inside && group.is_none_or(|group| group == parts.0.group as usize) {
                let mut felt = *parts.2;
                felt.emotions.raise(*emotion, *amount);
                let felt = (felt.settled(&parameters.emotion), ["an event"; 3]);
                adopt(parts, felt, (&scene, &clock, &parameters), &mut tallies);
            }
        }
    });
}
