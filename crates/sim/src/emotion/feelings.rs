//! Each person's emotions, and what follows from a change in them.

use bevy_ecs::query::QueryItem;
use throng_model::emotion::{Bits, Emotion, Emotions, Pair, PerEmotion, PerPair};
use throng_model::emotion_rules::EMOTION_RULES;
use throng_model::frame::PersonId;
use throng_model::parameters::{Feeling, Parameters};
use throng_model::personality::Temperament;

use super::effects;
use super::tally::{Change, Tallies};
use crate::prelude::*;
use crate::world::people::{Body, Newcomers, Person, Reasons, Steering, Stimuli};
use crate::world::{ActiveScene, BeatClock, HooksApp, StateApp};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Feelings>()
        .add_state::<Feelings>()
        .add_view(|_, person, view| {
            let felt = person.get::<Feelings>().copied().unwrap_or_default();
            (view.emotions, view.catching) =
                (*felt, felt.caught.map(|emotion| (felt.source, emotion)));
        })
        .add_inspection(|world, person, inspection| {
            if let Some(felt) = person.get::<Feelings>() {
                inspection.thresholds = felt.thresholds(&world.resource::<Tuning>().emotion);
            }
        });
}

/// What somebody feels, and how much it takes for each emotion to show.
#[derive(Component, Clone, Copy, Debug, Default, Deref, Serialize)]
pub struct Feelings {
    #[deref]
    pub(super) emotions: Emotions,
    pub(super) thresholds: PerEmotion<f32>,
    /// The most that they have felt of each emotion, and those that have ever shown, a bit each.
    pub(super) peaks: PerEmotion<f32>,
    pub(super) ever_shown: Bits,
    /// Who drew them most in their last turn, and towards what. Nothing follows from these, so they
    /// are not hashed. As one `Option` they would make every snapshot larger.
    #[serde(skip)]
    pub(super) source: PersonId,
    #[serde(skip)]
    pub(super) caught: Option<Emotion>,
}

/// What acts on one person's emotions in one turn.
pub(super) struct Influences<'a> {
    pub stimuli: Stimuli,
    pub exposure: PerPair<f32>,
    /// The values that they return to.
    pub rest: PerPair<f32>,
    pub temperament: &'a Temperament,
    pub composure: f32,
}

impl Feelings {
    fn thresholds(&self, rules: &Feeling) -> PerEmotion<f32> {
        self.thresholds.map(|threshold| threshold * rules.thresholds)
    }

    /// Shows the emotions that are past their thresholds, and keeps the record of them.
    #[inline]
    fn settled(mut self, rules: &Feeling) -> Self {
        self.emotions.settle(self.thresholds(rules).values(), rules.release);
        self.peaks = PerEmotion::from_fn(|emotion| self.peaks[emotion].max(self.level(emotion)));
        self.ever_shown |= self.bits();
        self
    }

    /// What moves a pair in some seconds: the situation, other people, stewards and time.
    #[inline(always)]
    fn moves(
        &self,
        pair: Pair,
        seconds: f32,
        influences: &Influences,
        rules: &Feeling,
    ) -> [f32; 4] {
        let Influences { stimuli, exposure, rest, temperament, composure } = influences;
        let fading = (seconds * temperament.recovery / rules.fading).min(1.0);
        let catching = (seconds * temperament.empathy * rules.contagion * composure).min(1.0);
        let level = self.level(pair.high());
        let push =
            stimuli.pushes[pair] * temperament.reactivity[pair] * rules.sensitivity * composure;
        let is_calmed = stimuli.calming > 0.0 && EMOTION_RULES.pairs[pair].calmed;
        [
            (push.signum() - level) * push.abs().min(1.0),
            exposure[pair] * catching,
            if is_calmed { -level.max(0.0) * stimuli.calming.min(1.0) } else { 0.0 },
            (rest[pair] - level) * fading,
        ]
    }

    #[inline]
    pub(super) fn after(mut self, seconds: f32, influences: &Influences, rules: &Feeling) -> Self {
        for pair in Pair::ALL {
            let change: f32 = self.moves(pair, seconds, influences, rules).iter().sum();
            let level = self.level(pair.high()) + change;
            // A value that only fades would end up subnormal, which is slow to compute with.
            self.emotions.set_level(pair.high(), if level.abs() < 1e-6 { 0.0 } else { level });
        }
        self.settled(rules)
    }

    /// What does most to move a pair.
    pub(super) fn cause_of_change(
        &self,
        pair: Pair,
        seconds: f32,
        influences: &Influences,
        rules: &Feeling,
    ) -> &'static str {
        let situation = influences.stimuli.causes[pair].cause();
        let causes = [situation, "caught from others", "a steward nearby", "time has passed"];
        let moves = self.moves(pair, seconds, influences, rules);
        let change: f32 = moves.iter().sum();
        let most =
            moves.into_iter().zip(causes).max_by(|a, b| (a.0 * change).total_cmp(&(b.0 * change)));
        most.map_or("", |(_, cause)| cause)
    }
}

/// The parts of a person that follow from their feelings.
pub(super) type Outward<'a> =
    (&'a Person, &'a Body, &'a mut Feelings, &'a mut Steering, &'a mut Reasons);

/// Makes `now` somebody's feelings, with all that follows from that, and gives what to tally.
#[inline]
pub(super) fn adopt<'a>(
    (person, body, felt, steering, reasons): Outward,
    (now, cause): (Feelings, impl Fn(Pair) -> &'a str),
    (scene, clock, parameters): (&ActiveScene, &BeatClock, &Parameters),
) -> Option<Change> {
    let change = Change::new(person, felt, &now);
    if now.bits() != felt.bits() {
        for emotion in
            Emotion::ALL.into_iter().filter(|&emotion| now.is(emotion) != felt.is(emotion))
        {
            let state = if now.is(emotion) { "now" } else { "no longer" };
            reasons.note(
                clock.time(),
                format!("{}: {state} {}", cause(Pair::of(emotion)), emotion.name()),
            );
        }
    }
    let calm = Steering::calm(&scene.personalities[person.personality as usize], body);
    *steering = effects::in_mood(calm, &now, parameters);
    *felt = now;
    change
}

/// As [`adopt`], for somebody from a query.
pub(super) fn impose(
    (person, body, mut felt, mut steering, mut reasons): QueryItem<Outward>,
    (now, cause): (Feelings, &str),
    (scene, clock, parameters): (&ActiveScene, &BeatClock, &Parameters),
    tallies: &mut Tallies,
) {
    let parts = (person, body, &mut *felt, &mut *steering, &mut *reasons);
    let now = (now.settled(&parameters.emotion), |_| cause);
    tallies.record(adopt(parts, now, (scene, clock, parameters)), clock.time());
}

pub(super) fn thresholds_of(person: &Person, scene: &ActiveScene) -> PerEmotion<f32> {
    let mut stream = person.stream("thresholds");
    let ranges = scene.personalities[person.personality as usize].temperament.thresholds;
    ranges.map(|(low, high)| stream.between(low, high))
}

pub(super) fn initialise(
    (scene, clock, parameters): (Res<ActiveScene>, Res<BeatClock>, Res<Tuning>),
    (newcomers, mut tallies): (Res<Newcomers>, ResMut<Tallies>),
    mut people: Query<Outward>,
) {
    let mut people = people.iter_many_mut(newcomers.iter());
    while let Some(parts) = people.fetch_next() {
        let person = parts.0;
        let felt = Feelings {
            emotions: Emotions::from_parts(
                *scene.groups[person.group as usize].mind.mood.values(),
                0,
            ),
            thresholds: thresholds_of(person, &scene),
            ..Default::default()
        };
        tallies.count(person);
        impose(parts, (felt, "their mood"), (&scene, &clock, &parameters), &mut tallies);
    }
}
