//! People who do not know the place. They make for an exit once they have seen one; until then they
//! read signs, follow others and explore. Having seen it all, they walk as those who know it.

mod exits;
mod lead;
mod map;
mod search;

use rayon::prelude::*;
use throng_geometry::mesh::CellId;
use throng_model::prop::{Form, Prop};
use throng_model::random::{Digest, Stream};
use throng_scene::goal::Ending;
use throng_scene::zone::Zone;

use super::{Headway, OwnBehaviourApp, Priority, Proposal, Proposals};
use crate::hazard::{Hazards, Now};
use crate::perception::{Crowd, KnownBlockages, KnownQueues, Queues};
use crate::prelude::*;
use crate::world::people::{
    Body, Conditions, Destination, Intent, Motion, Newcomers, Person, Reasons, Route, Steering,
    Target,
};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, HooksApp, Phase, StateApp, Step};
use exits::QueueMet;
use lead::{Lead, Trail};
use map::Map;
use search::Search;

/// The seconds between one stranger's looks round.
const LOOK_INTERVAL: f32 = 0.8;
const SIGN_GREEN: [u8; 3] = [20, 170, 80];

pub(super) fn plugin(app: &mut App) {
    app.add_scenery(draw_signs);
    let scene = app.world().resource::<ActiveScene>();
    if scene.groups.iter().any(|group| group.mind.stranger) {
        app.insert_resource(Landmarks::of(scene))
            .add_state::<Stranger>()
            .add_inspection(|_, person, inspection| {
                inspection.facts.extend(
                    person.get::<Stranger>().map(|one| ("Stranger", one.lead.knowledge().into())),
                );
            })
            .add_systems(Step, initialise.in_set(Phase::Initialise))
            .add_own_behaviour(Priority::WAYFINDING, find_way);
    }
}

#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Stranger {
    seen: Map,
    /// The exits that they know the way to, and whether a companion who knows the place has told them all.
    familiar: Vec<u32>,
    is_told_all: bool,
    /// What they are searching for, and their best idea of how to find it.
    sought: Option<Target>,
    lead: Lead,
    /// The signs that they have followed, and the exits to which they found no open way.
    signs_read: Vec<u32>,
    given_up: Vec<Target>,
    queues_met: Vec<QueueMet>,
}

impl Stranger {
    /// People of one group take shares in turn, so each exit is known to as many as the scene says.
    fn new(scene: &ActiveScene, person: &Person) -> Self {
        let group = &scene.groups[person.group as usize];
        let knows = |&&(exit, share): &&(u32, f32)| {
            let key = Digest(scene.seed).with_text(&group.name).with(exit.into());
            let start = f64::from(Stream::new(key.0, "familiar").uniform());
            (start + f64::from(person.index) * std::f64::consts::GOLDEN_RATIO).fract()
                < share.into()
        };
        Self {
            familiar: group.mind.familiar.iter().filter(knows).map(|&(exit, _)| exit).collect(),
            ..Self::default()
        }
    }

    fn is_familiar_with(&self, target: Target) -> bool {
        matches!(target, Target::Exit(exit) if self.familiar.contains(&exit))
    }

    pub fn knows_way(&self) -> bool {
        self.is_told_all || matches!(self.lead, Lead::Found(_))
    }

    /// Takes in all that a companion knows. One who is no stranger knows the whole place.
    pub fn learn_from(&mut self, other: Option<&Self>) {
        match other.filter(|other| !other.is_told_all) {
            None => (self.is_told_all, self.lead) = (true, Lead::None),
            Some(other) => {
                self.seen.merge(&other.seen);
                self.familiar.extend(&other.familiar);
                self.familiar.sort_unstable();
                self.familiar.dedup();
            }
        }
    }
}

/// Where the exits, zones and signs are.
#[derive(Resource)]
struct Landmarks {
    /// The cells of the plan that each touches.
    exits: Vec<Vec<CellId>>,
    zones: Vec<Vec<CellId>>,
    /// Where each sign stands, and where it points to.
    signs: Vec<[Spot; 2]>,
}

impl Landmarks {
    fn of(scene: &ActiveScene) -> Self {
        let plan = &scene.plan;
        let cells = |zone: &Zone| zone.patch(plan).pieces.iter().map(|piece| piece.cell).collect();
        let spot = |(floor, at)| Spot { surface: floor as u32, at: plan.local(at) };
        Self {
            exits: plan.ordinary_exits().iter().map(|exit| cells(&exit.zone)).collect(),
            zones: scene.zones.iter().map(cells).collect(),
            signs: scene.signs.iter().map(|sign| [sign.at, sign.to].map(spot)).collect(),
        }
    }
}

fn initialise(
    mut commands: Commands,
    scene: Res<ActiveScene>,
    people: Query<(Entity, &Person)>,
    newcomers: Res<Newcomers>,
) {
    for (entity, person) in people.iter_many(newcomers.iter()) {
        if scene.groups[person.group as usize].mind.stranger {
            commands.entity(entity).insert(Stranger::new(&scene, person));
        }
    }
}

/// What a stranger has to search for, if anything. One who is sent to an exit is told the way.
fn sought(scene: &ActiveScene, person: &Person, proposals: &Proposals) -> Option<Target> {
    let ending = scene.groups[person.group as usize].goal.ending;
    match proposals.leading().destination {
        Destination::Target(Target::Exit(exit)) if ending != Ending::Exit(exit) => None,
        Destination::Target(target) => Some(target),
        _ => None,
    }
}

type Searcher = (
    &'static Person,
    &'static Body,
    &'static Steering,
    &'static Conditions,
    &'static Motion,
    &'static KnownBlockages,
    &'static Route,
    &'static Intent,
    &'static Headway,
);
/// What can be told of somebody by watching them, or by talking to them.
type Passerby = (&'static Proposals, &'static Intent, &'static Steering, Option<&'static Stranger>);

#[expect(clippy::type_complexity, reason = "a set of queries is named only here")]
fn find_way(
    (scene, site, crowd, landmarks): (Res<ActiveScene>, Res<Site>, Res<Crowd>, Res<Landmarks>),
    (clock, parameters, queues): (Res<BeatClock>, Res<Tuning>, Res<Queues>),
    hazards: Option<Res<Hazards>>,
    searchers: Query<Searcher>,
    mut people: ParamSet<(
        (Query<(Entity, &Person, &Proposals, &Stranger, &KnownQueues)>, Query<Passerby>),
        Query<(&Person, &Steering, &mut Proposals, &mut Stranger, &mut KnownQueues, &mut Reasons)>,
    )>,
) {
    let beats = clock.beats_in(LOOK_INTERVAL);
    let (strangers, passersby) = people.p0();
    let due = strangers.iter().filter_map(|(entity, person, proposals, stranger, known_queues)| {
        let sought = sought(&scene, person, proposals).filter(|_| !stranger.is_told_all)?;
        (person.is_turn(clock.tick, beats) || stranger.sought != Some(sought)).then_some((
            entity,
            sought,
            stranger,
            known_queues,
        ))
    });
    let think =
        |(entity, sought, stranger, known_queues): (Entity, Target, &Stranger, &KnownQueues)| {
            let (person, body, steering, conditions, motion, known, route, intent, headway) =
                searchers.get(entity).expect("strangers are people");
            let search = Search {
                scene: &scene,
                site: &site,
                crowd: &crowd,
                smoke: hazards
                    .as_deref()
                    .map(|hazards| (hazards, Now::new(&site, &parameters, &clock))),
                landmarks: &landmarks,
                rules: &parameters.knowledge,
                routing: &parameters.routing,
                queues: &queues,
                known_queues,
                heading: intent.direction,
                now: clock.time() as f32,
                range: (parameters.knowledge.viewing_range * conditions.sight).max(2.0),
                slot: crowd.slot_of(entity),
                here: motion.place,
                route,
                halted_for: (headway.seconds_on_last_metre(clock.time()) - 2.0 / steering.speed)
                    .max(0.0),
                person,
                body,
                steering,
                known,
                sought,
            };
            let now = search.think(stranger.clone(), &passersby);
            (entity, search.turn(stranger.lead, now.lead), now)
        };
    let thought: Vec<_> =
        due.collect::<Vec<_>>().into_par_iter().with_min_len(16).map(think).collect();

    let mut strangers = people.p1();
    for (entity, turn, now) in thought {
        let (.., mut stranger, mut known_queues, mut reasons) =
            strangers.get_mut(entity).expect("they have just thought");
        turn.into_iter().for_each(|(from, to)| known_queues.note_turn(from, to));
        if let Lead::Found(Target::Exit(exit)) = now.lead
            && now.lead != stranger.lead
        {
            let name = &site.plan.exits[exit as usize].name;
            reasons.note(clock.time(), format!("knows of {name}: making for it"));
        }
        *stranger = now;
    }
    for (person, steering, mut proposals, stranger, ..) in &mut strangers {
        if let Some(destination) = stranger.lead.destination()
            && sought(&scene, person, &proposals).is_some()
        {
            let reason = stranger.lead.search().unwrap_or(proposals.leading().reason);
            let pace = match stranger.lead {
                Lead::Follow(Trail { speed: Some(speed), .. }) => (speed / steering.speed).min(1.0),
                _ => 1.0,
            };
            proposals.offer(Proposal::new(Priority::WAYFINDING, destination, reason).at_pace(pace));
        }
    }
}

fn draw_signs(world: &World, props: &mut Vec<Prop>) {
    let scene = world.resource::<ActiveScene>();
    props.extend(scene.signs.iter().map(|sign| {
        let [from, to] = [sign.at.1, sign.to.1].map(|point| scene.plan.local(point));
        let arrow =
            Form::Arrow { from, to: from + (to - from).normalize_or(Vec2::X), lift: sign.height };
        Prop::new(sign.at.0 as u32, arrow, SIGN_GREEN)
    }));
}
