//! CrowdAgent's game of feeding, fighting and multiplying, as a plugin on the public API.
//!
//! Creatures wander, gather by aggression, go to food in sight, multiply when well fed, fight on
//! contact and turn right at obstacles. Run it with `cargo run --example feed_fight_multiply`.

use bevy::math::DVec2;
use bevy::prelude::*;
use throng::{Clock, People, Scene, Simulation, SnapshotApp, Somebody, Stage, Step, Stream};

const ARENA: &str = r#"(
    version: 1,
    name: "Feed, fight and multiply",
    time_limit: 300,
    floors: [(
        name: "arena",
        walkable: [Rect((0, 0), (30, 30))],
        obstacles: [Rect((8, 8), (12, 12)), Circle((21, 20), 2), Wall([(6, 22), (14, 22)], 0.4)],
    )],
    groups: [(name: "creatures", place: Scatter(12, Rect((1, 1), (29, 29))), goal: Stay)],
)"#;
const SIDE: f32 = 30.0;
const MORSELS: usize = 14;
/// In metres.
const SENSOR_RANGE: f32 = 6.0;
const CONTACT: f32 = 0.25;
/// Energy: at birth, in a morsel, needed to multiply, and lost in a second of living or of fighting.
const BIRTH: f32 = 40.0;
const MEAL: f32 = 15.0;
const FERTILE: f32 = 90.0;
const HUNGER: f32 = 1.0;
const WOUND: f32 = 25.0;
/// The difference in aggression beyond which creatures repel each other.
const TOLERANCE: f32 = 0.3;

#[derive(Component, Clone, Copy)]
struct Creature {
    energy: f32,
    aggression: f32,
    inborn_aggression: f32,
    course: Vec2,
}

#[derive(Resource, Clone)]
struct Larder {
    morsels: Vec<DVec2>,
    growth: Stream,
}

#[derive(Resource, Clone, Debug, Default, PartialEq)]
struct Score {
    meals: u32,
    births: u32,
    slain: u32,
    starved: u32,
}

fn game(app: &mut App) {
    let mut larder = Larder { morsels: Vec::new(), growth: Stream::new(1, "food") };
    larder.morsels = (0..MORSELS).map(|_| sprout(&mut larder.growth)).collect();
    app.insert_resource(larder)
        .init_resource::<Score>()
        .snapshot_component::<Creature>()
        .snapshot_resource::<Larder>(|larder| size_of_val(&larder.morsels[..]))
        .snapshot_resource::<Score>(|_| 0)
        .hash_component(|own: &Creature, digest| digest.with_floats([own.energy, own.aggression]))
        .add_systems(Step, (hatch, roam, feed, fight, multiply).chain().in_set(Stage::Decide));
}

fn sprout(growth: &mut Stream) -> DVec2 {
    Vec2::new(growth.between(1.0, SIDE - 1.0), growth.between(1.0, SIDE - 1.0)).as_dvec2()
}

fn hatch(mut commands: Commands, people: People, creatures: Query<&Creature>) {
    for one in people.everyone().iter().filter(|one| !creatures.contains(one.entity)) {
        let aggression = people.chance(one, "aggression").uniform();
        commands.entity(one.entity).insert(Creature {
            energy: BIRTH,
            aggression,
            inborn_aggression: aggression,
            course: one.heading,
        });
    }
}

fn roam(
    mut people: People,
    clock: Res<Clock>,
    larder: Res<Larder>,
    mut creatures: Query<&mut Creature>,
) -> Result {
    for one in people.everyone() {
        let mut own = *creatures.get(one.entity)?;
        let others = people.seen_by(&one, SENSOR_RANGE);
        let (mut pull, mut gap) = (Vec2::ZERO, 0.0);
        for other in &others {
            let difference = creatures.get(other.entity)?.aggression - own.aggression;
            let (towards, distance) = offset(&one, other.position).normalize_and_length();
            pull += towards * if distance < 1.5 { -1.0 } else { attraction(difference.abs()) };
            gap += difference / others.len() as f32;
        }
        own.aggression +=
            clock.dt() * (0.1 * (own.inborn_aggression - own.aggression) + 0.05 * gap);

        let whim = own.course.perp() * people.chance(&one, "wandering").between(-3.0, 3.0);
        let wandering = own.course + (whim + pull) * clock.dt();
        let in_sight = larder.morsels.iter().filter(|&&food| people.is_clear(&one, food));
        let nearest = in_sight
            .map(|&food| offset(&one, food))
            .min_by(|a, b| a.length().total_cmp(&b.length()));
        own.course = match nearest.filter(|food| food.length() < SENSOR_RANGE) {
            Some(food) => food.normalize_or(own.course),
            None => turn_right_until_free(&people, &one, wandering.normalize_or(one.heading)),
        };
        people.steer(&one, own.course);
        *creatures.get_mut(one.entity)? = own;
    }
    Ok(())
}

fn attraction(difference: f32) -> f32 {
    match difference <= TOLERANCE {
        true => 0.3 * (1.0 - difference / TOLERANCE),
        false => (TOLERANCE - difference) / (1.0 - TOLERANCE),
    }
}

fn turn_right_until_free(people: &People, one: &Somebody, course: Vec2) -> Vec2 {
    const RIGHT_BY_15_DEGREES: Vec2 = Vec2::new(0.9659, -0.2588);
    let courses =
        std::iter::successors(Some(course), |&course| Some(RIGHT_BY_15_DEGREES.rotate(course)));
    let is_free = |course: &Vec2| people.is_clear(one, one.position + course.as_dvec2());
    courses.take(24).find(is_free).unwrap_or(course)
}

fn feed(
    mut people: People,
    clock: Res<Clock>,
    (mut larder, mut score): (ResMut<Larder>, ResMut<Score>),
    mut creatures: Query<&mut Creature>,
) -> Result {
    let Larder { morsels, growth } = &mut *larder;
    for one in people.everyone() {
        let mut own = creatures.get_mut(one.entity)?;
        own.energy -= HUNGER * clock.dt();
        for food in
            morsels.iter_mut().filter(|food| offset(&one, **food).length() < one.radius + CONTACT)
        {
            *food = sprout(growth);
            own.energy += MEAL;
            score.meals += 1;
        }
        if own.energy <= 0.0 {
            people.note(&one, "no food: starved");
            people.put_down(&one);
            score.starved += 1;
        }
    }
    // Food rots, so that what grew inside an obstacle is not lost for ever.
    for morsel in morsels.iter_mut() {
        if growth.uniform() < clock.dt() / 60.0 {
            *morsel = sprout(growth);
        }
    }
    Ok(())
}

fn fight(
    mut people: People,
    clock: Res<Clock>,
    mut score: ResMut<Score>,
    mut creatures: Query<&mut Creature>,
) -> Result {
    for one in people.everyone() {
        for attacker in people.seen_by(&one, 2.0 * one.radius + CONTACT) {
            let [mut own, other] = creatures.get_many_mut([one.entity, attacker.entity])?;
            own.energy -= WOUND * other.aggression * clock.dt();
        }
        if creatures.get(one.entity)?.energy <= 0.0 {
            people.note(&one, "lost a fight: slain");
            people.put_down(&one);
            score.slain += 1;
        }
    }
    Ok(())
}

fn multiply(
    mut people: People,
    clock: Res<Clock>,
    mut score: ResMut<Score>,
    mut creatures: Query<&mut Creature>,
) -> Result {
    for one in people.everyone() {
        let mut own = creatures.get_mut(one.entity)?;
        if own.energy > FERTILE && people.chance(&one, "multiplying").uniform() < 0.3 * clock.dt() {
            own.energy -= BIRTH;
            people.add_beside(&one);
            people.note(&one, "well fed: multiplied");
            score.births += 1;
        }
    }
    Ok(())
}

fn offset(from: &Somebody, to: DVec2) -> Vec2 {
    (to - from.position).as_vec2()
}

fn new_game() -> Result<Simulation> {
    Ok(Simulation::with_plugins(Scene::from_ron(ARENA)?, game))
}

fn main() -> Result {
    let mut simulation = new_game()?;
    while !simulation.finished() {
        simulation.run_until(simulation.time() + 30.0);
        let (alive, score) = (simulation.summary().inside, simulation.world().resource::<Score>());
        println!("{:3.0} s: {alive:2} alive, {score:?}", simulation.time());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn creatures_feed_fight_and_multiply_and_all_are_counted() {
        let mut simulation = new_game().unwrap();
        simulation.run_until(300.0);
        let (summary, score) = (simulation.summary(), simulation.world().resource::<Score>());
        assert!(
            score.meals > 0 && score.slain > 0 && score.births > 0 && summary.inside > 0,
            "{score:?}"
        );
        assert_eq!(summary.people, 12 + u64::from(score.births));
        assert_eq!(summary.down, u64::from(score.slain + score.starved));
    }

    #[test]
    fn a_game_restored_from_a_snapshot_goes_on_the_same() {
        let (mut first, mut second) = (new_game().unwrap(), new_game().unwrap());
        first.run_until(60.0);
        second.restore(&first.snapshot());
        first.run_until(120.0);
        second.run_until(120.0);
        assert_eq!(first.state_hash(), second.state_hash());
        assert_eq!(first.world().resource::<Score>(), second.world().resource::<Score>());
    }
}
