use std::borrow::Cow;
use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec2;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::nearest::tests::{BOTH, point};
use crate::nearest::{Grid, LayeredPoint, Reach};
use crate::simd::CHUNK;

const STEP: f32 = 0.1;

type Person = (Disc, Preference);

/// A crowd by slot, with its neighbours found.
struct Gathering {
    discs: Vec<Disc>,
    preferences: Vec<Preference>,
    neighbours: Neighbours,
}

impl Gathering {
    /// People take turns at the `counts` of neighbours.
    fn new(people: &[Person], counts: &[u8]) -> Self {
        Self::with(Neighbours::default(), people, counts)
    }

    fn with(mut neighbours: Neighbours, people: &[Person], counts: &[u8]) -> Self {
        let spots: Vec<_> =
            people.iter().map(|(disc, _)| LayeredPoint { at: disc.at, layer: 0 }).collect();
        let mut grid = Grid::default();
        grid.sort(&spots);
        let counts = counts.iter().cycle().take(people.len());
        let reach: Vec<_> = counts.map(|&count| Reach::new(10.0, count)).collect();
        neighbours.search(&grid, &reach, Instructions::Fastest);
        let (discs, preferences) = grid.order().iter().map(|&index| people[index as usize]).unzip();
        Self { discs, preferences, neighbours }
    }

    fn crowd(&self) -> Crowd<'_> {
        Crowd { discs: &self.discs, neighbours: &self.neighbours, time_step: STEP }
    }

    fn velocities(&self, instructions: Instructions) -> Vec<Vec2> {
        let mut velocities = vec![Vec2::NAN; self.discs.len()];
        let chunks = velocities.chunks_mut(CHUNK).zip(self.preferences.chunks(CHUNK));
        for (index, (velocities, preferences)) in chunks.enumerate() {
            self.crowd().avoid(index * CHUNK, preferences, instructions, velocities);
        }
        velocities
    }

    fn bits(&self, instructions: Instructions) -> Vec<[u32; 2]> {
        self.velocities(instructions).iter().map(|v| v.to_array().map(f32::to_bits)).collect()
    }

    fn half_planes(&self, slot: usize) -> Vec<HalfPlane> {
        self.crowd().half_planes(slot, &self.preferences[slot])
    }

    /// What `dodgy_2d` chooses. It shares the avoiding only while a collision is due, so one who
    /// yields is shown to it as one who does not, with the pair's geometry halved: the same limit.
    fn peer_velocity(&self, slot: usize) -> Vec2 {
        let (own, preferred) = (self.discs[slot], self.preferences[slot]);
        let agent = |at: Vec2, velocity: Vec2, radius, avoidance_responsibility| dodgy_2d::Agent {
            position: at.to_array().into(),
            velocity: velocity.to_array().into(),
            radius,
            avoidance_responsibility,
        };
        let others: Vec<_> = (self.neighbours.of(slot).enumerate())
            .filter(|(rank, _)| preferred.selected & (1 << rank) != 0)
            .map(|(_, other)| self.discs[other])
            .filter(|other| own.leaves == Disc::YIELDING || other.leaves == Disc::FIRM)
            .map(|other| {
                let share = if other.leaves == Disc::YIELDING { 0.5 } else { 1.0 };
                let velocity = own.velocity.lerp(other.velocity, share);
                let radius = (own.radius + other.radius) * share;
                Cow::Owned(agent((other.at - own.at) * share, velocity, radius, 0.0))
            })
            .collect();
        let options = dodgy_2d::AvoidanceOptions {
            obstacle_margin: 0.0,
            time_horizon: preferred.horizon,
            obstacle_time_horizon: 1.0,
        };
        let velocity = preferred.velocity.to_array().into();
        let chosen = agent(Vec2::ZERO, own.velocity, 0.0, 1.0).compute_avoiding_velocity(
            &others,
            &[],
            velocity,
            preferred.top_speed,
            STEP,
            &options,
        );
        // Rounding now and then takes the peer past the top speed, where it would breach less.
        Vec2::from(chosen.to_array()).clamp_length_max(preferred.top_speed)
    }
}

fn worst_breach(planes: &[HalfPlane], velocity: Vec2) -> f32 {
    planes.iter().map(|plane| (plane.point - velocity).dot(plane.normal)).fold(0.0, f32::max)
}

fn wall() -> impl Strategy<Value = WallLimit> {
    let angle = prop_oneof![0.0..TAU, (0..4u8).prop_map(|turns| f32::from(turns) * FRAC_PI_2)];
    (angle, prop_oneof![Just(0.0), 0.0..2f32])
        .prop_map(|(angle, speed)| WallLimit { towards: Vec2::from_angle(angle), speed })
}

fn person(most_walls: u8) -> impl Strategy<Value = Person> {
    let leaves = prop_oneof![9 => Just(Disc::YIELDING), 1 => Just(Disc::FIRM)];
    let disc = (point(1.0), point(1.5), 0.15..0.4f32, leaves)
        .prop_map(|(at, velocity, radius, leaves)| Disc { at, velocity, radius, leaves });
    let top_speed = prop_oneof![1 => Just(0.0), 20 => 0.1..4f32];
    let selected = prop_oneof![Just(u64::MAX), any::<u64>(), 0..1024u64];
    let walls = prop::array::uniform4(wall());
    let preferred = (point(2.0), top_speed, 0.2..30f32, selected, walls, 0..=most_walls).prop_map(
        |(velocity, top_speed, horizon, selected, walls, wall_count)| Preference {
            velocity,
            top_speed,
            horizon,
            selected,
            walls,
            wall_count,
        },
    );
    (disc, preferred)
}

/// From a crush to a thin crowd.
fn crowd(most_walls: u8) -> impl Strategy<Value = Vec<Person>> {
    (vec(person(most_walls), 0..90), 1.0..15f32).prop_map(|(mut people, half_side)| {
        people.iter_mut().for_each(|(disc, _)| disc.at *= half_side);
        people
    })
}

/// Sometimes on a lattice, where people coincide and half-planes are parallel.
fn awkward_crowd() -> impl Strategy<Value = Vec<Person>> {
    (crowd(4), any::<bool>()).prop_map(|(mut people, lattice)| {
        for (disc, preferred) in people.iter_mut().filter(|_| lattice) {
            (disc.at, disc.velocity) = ((disc.at * 0.5).round() * 0.5, disc.velocity.trunc());
            (disc.radius, preferred.horizon) = (0.25, preferred.horizon.floor() % 3.0);
            preferred.velocity = preferred.velocity.round();
        }
        people
    })
}

proptest! {
    #![proptest_config(throng_testing::seeded(256))]

    #[test]
    fn the_choice_is_as_good_as_an_independent_solvers(people in crowd(0), counts in vec(0..=63u8, 1..4)) {
        let crowd = Gathering::new(&people, &counts);
        for (slot, ours) in crowd.velocities(Instructions::Fastest).into_iter().enumerate() {
            let (planes, theirs) = (crowd.half_planes(slot), crowd.peer_velocity(slot));
            let (our_breach, their_breach) = (worst_breach(&planes, ours), worst_breach(&planes, theirs));
            prop_assert!(our_breach < their_breach + 1e-3, "{our_breach} against {their_breach}");
            // Where nothing is allowed, far-apart velocities can be almost equally bad.
            if their_breach < 1e-5 {
                prop_assert!(ours.distance(theirs) < 1e-2, "{ours} against {theirs}");
            }
        }
    }

    #[test]
    fn no_velocity_that_the_walls_allow_is_better(people in crowd(4), rivals in vec(point(1.0), 50)) {
        let crowd = Gathering::new(&people, &[10]);
        for (slot, ours) in crowd.velocities(Instructions::Fastest).into_iter().enumerate() {
            let (preferred, planes) = (crowd.preferences[slot], crowd.half_planes(slot));
            let (walls, people) = planes.split_at(preferred.walls().len());
            let rivals = rivals.iter().flat_map(|&rival| [rival * preferred.top_speed, ours + rival * 0.05]);
            for rival in rivals.filter(|&v| v.length() <= preferred.top_speed && worst_breach(walls, v) == 0.0) {
                prop_assert!(worst_breach(people, ours) < worst_breach(people, rival) + 1e-3);
                if worst_breach(people, rival) == 0.0 {
                    prop_assert!(ours.distance(preferred.velocity) < rival.distance(preferred.velocity) + 1e-3);
                }
            }
        }
    }

    #[test]
    fn walls_and_top_speed_hold_in_any_crush(people in awkward_crowd(), counts in vec(0..=63u8, 1..4)) {
        let crowd = Gathering::new(&people, &counts);
        for (velocity, preferred) in crowd.velocities(Instructions::Fastest).iter().zip(&crowd.preferences) {
            prop_assert!(velocity.length() <= preferred.top_speed + 1e-4);
            for wall in preferred.walls() {
                prop_assert!(velocity.dot(wall.towards) <= wall.speed + 1e-4);
            }
        }
    }

    #[test]
    fn simd_gives_the_bits_of_the_reference(people in awkward_crowd(), counts in vec(0..=63u8, 1..4)) {
        let crowd = Gathering::new(&people, &counts);
        prop_assert_eq!(crowd.bits(Instructions::Fastest), crowd.bits(Instructions::Scalar));
    }
}

fn walker(at: Vec2, velocity: Vec2) -> Person {
    let preferred = Preference {
        velocity,
        top_speed: 1.6,
        horizon: 2.0,
        selected: u64::MAX,
        ..Preference::default()
    };
    (Disc { at, velocity, radius: 0.2, leaves: Disc::YIELDING }, preferred)
}

#[test]
fn two_on_one_spot_part_in_opposite_directions() {
    let crowd = Gathering::new(&[walker(Vec2::ONE, Vec2::ZERO); 2], &[10]);
    for instructions in BOTH {
        let velocities = crowd.velocities(instructions);
        assert_eq!(velocities[0], -velocities[1]);
        assert!((velocities[0].length() - 1.6).abs() < 1e-5);
    }
}

#[test]
fn against_one_who_does_not_yield_the_other_swerves_twice_as_far() {
    let mut pair = [walker(Vec2::ZERO, Vec2::X), walker(Vec2::new(2.0, 0.1), -Vec2::X)];
    let shared = Gathering::new(&pair, &[10]).velocities(Instructions::Fastest);
    pair[1].0.leaves = Disc::FIRM;
    let alone = Gathering::new(&pair, &[10]).velocities(Instructions::Fastest);
    assert!(shared[0].y < -0.1);
    assert!((alone[0].y - 2.0 * shared[0].y).abs() < 1e-5);
    assert_eq!(alone[1], -Vec2::X);
}

fn spiral(count: u16) -> Vec<Person> {
    let person = |n: f32| walker(Vec2::from_angle(n * 2.4) * n.sqrt() * 0.4, Vec2::from_angle(n));
    (0..count).map(f32::from).map(person).collect()
}

#[test]
fn a_crowd_of_many_chunks_gets_the_same_bits_on_any_number_of_threads() {
    let people = spiral(3000);
    let expected = Gathering::new(&people, &[10]).bits(Instructions::Scalar);
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let bits = pool.install(|| Gathering::new(&people, &[10]).bits(Instructions::Fastest));
        assert_eq!(bits, expected);
    }
}

#[test]
fn what_a_larger_crowd_left_in_the_lists_changes_nothing() {
    let (few, counts) = (spiral(21), [1, 20, 3]);
    let earlier = Gathering::new(&spiral(500), &[63]).neighbours;
    let later = Gathering::with(earlier, &few, &counts);
    assert_eq!(
        later.bits(Instructions::Fastest),
        Gathering::new(&few, &counts).bits(Instructions::Scalar)
    );
}
