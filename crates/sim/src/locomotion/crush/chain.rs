//! Force chains. Each body shares its thrust among the bodies and walls that it touches in front, so
//! force adds up from the back of a crowd, and a change in it travels forward as a wave.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{FloatExt, Vec2};
use rayon::prelude::*;
use throng_model::parameters::Crush;
use throng_model::population::CORE;

use crate::perception::Crowd;
use crate::world::GRAIN;
use crate::world::site::Site;

/// Arms and clothes carry force over a gap of up to this many metres.
const TOUCH: f32 = 0.08;
/// With less than this to bear on, part of a thrust goes into moving.
const FULL_BEARING: f32 = 0.5;
/// In kilograms.
const MASS: f32 = 75.0;
/// The fastest that people are swept along, which takes a thrust of the safe load.
const FASTEST: f32 = 1.5;
/// The share of an overlap that each body undoes in a beat. More would make packed bodies quiver.
const REBOUND: f32 = 0.2;

pub struct Chain<'a> {
    crowd: &'a Crowd,
    /// By slot.
    thrusts: &'a [Vec2],
    /// By slot.
    pushes: Vec<Push>,
    /// By slot, whether anybody's thrust may bear on them.
    is_pushed: Vec<AtomicBool>,
}

#[derive(Clone, Copy, Default)]
struct Push {
    direction: Vec2,
    force: f32,
    /// The sum of the bearings of all that they touch.
    bearings: f32,
}

/// A body within touch.
struct Contact {
    slot: usize,
    towards: Vec2,
    distance: f32,
    /// The sum of the two radii.
    bodies: f32,
}

/// How well something across a gap takes a thrust in `direction`, from 0 to 1.
#[inline]
fn bearing(direction: Vec2, towards: Vec2, gap: f32) -> f32 {
    let squarely = direction.dot(towards).max(0.0);
    squarely * squarely * (1.0 - gap / TOUCH).clamp(0.0, 1.0)
}

#[inline]
fn contacts(crowd: &Crowd, slot: usize) -> impl Iterator<Item = Contact> {
    let own = &crowd.members[slot];
    // Ranking may swap two who are all but equally near.
    let farthest = own.radius + crowd.widest + TOUCH + 0.001;
    let others = crowd.near(slot).map(|other| (other, &crowd.members[other]));
    let near = others.take_while(move |(_, it)| {
        it.place.at.distance_squared(own.place.at) < farthest * farthest
    });
    near.filter_map(move |(other, member)| {
        let (offset, bodies) = (member.place.at - own.place.at, own.radius + member.radius);
        (offset.length_squared() < (bodies + TOUCH) * (bodies + TOUCH)).then(|| {
            let (towards, distance) = offset.normalize_and_length();
            Contact {
                slot: if member.ghost { crowd.slot_of(member.entity) } else { other },
                towards,
                distance,
                bodies,
            }
        })
    })
}

impl<'a> Chain<'a> {
    pub fn new(site: &Site, crowd: &'a Crowd, thrusts: &'a [Vec2]) -> Self {
        let is_pushed: Vec<_> = thrusts.iter().map(|_| AtomicBool::new(false)).collect();
        let push = |(slot, &thrust): (usize, &Vec2)| {
            if thrust == Vec2::ZERO {
                return Push::default();
            }
            let ((direction, force), own) = (thrust.normalize_and_length(), &crowd.members[slot]);
            let mut bodies = 0.0;
            for other in contacts(crowd, slot) {
                let share = bearing(direction, other.towards, other.distance - other.bodies);
                if share > 0.0 {
                    is_pushed[other.slot].store(true, Relaxed);
                }
                bodies += share;
            }
            let mut wall = 0.0;
            if own.clearance < own.radius + TOUCH {
                site.walls_within(own.place, own.radius + TOUCH, |towards, distance| {
                    wall = bearing(direction, towards, distance - own.radius).max(wall);
                });
            }
            Push { direction, force, bearings: (bodies + wall).max(FULL_BEARING) }
        };
        let pushes = thrusts.par_iter().enumerate().with_min_len(GRAIN).map(push).collect();
        Self { crowd, thrusts, pushes, is_pushed }
    }

    /// The sum of the forces on somebody, and the sum of their sizes.
    #[inline]
    pub fn received(&self, slot: usize) -> (Vec2, f32) {
        let (mut force, mut load, mut strongest) = (Vec2::ZERO, 0.0, 0f32);
        if !self.is_pushed[slot].load(Relaxed) {
            return (force, load);
        }
        for other in contacts(self.crowd, slot) {
            let Push { direction, force: thrust, bearings } = self.pushes[other.slot];
            let bearing = bearing(direction, -other.towards, other.distance - other.bodies);
            if bearing > 0.0 {
                let share = bearing / bearings;
                // Bodies grip, so a force turns only halfway to the line between their centres.
                force += (direction - other.towards).normalize_or_zero() * thrust * share;
                load += thrust * share;
                strongest = strongest.max(thrust);
            }
        }
        // Where chains meet, bodies arch and lead the excess aside. Otherwise the lean of a whole
        // crowd would bear on the one person in its doorway.
        if load > strongest { (force * strongest / load, strongest) } else { (force, load) }
    }

    /// A velocity, once a thrust has sped it up and the bodies around have given what they will.
    #[inline]
    pub fn swept(&self, slot: usize, walking: Vec2, dt: f32, rules: &Crush) -> Vec2 {
        let thrust = self.thrusts[slot];
        // A lighter thrust would hurry people through doors, and lock those who edge past each other.
        let helplessness = (self.pushes[slot].force / rules.sway - 1.0).min(1.0);
        if helplessness <= 0.0 {
            return walking;
        }
        let fastest = FASTEST * (thrust.length() / rules.safe_load).min(1.0);
        let mut velocity =
            (walking + thrust * (dt / MASS)).clamp_length_max(walking.length().max(fastest));
        let own = &self.crowd.members[slot];
        let mut rebound = Vec2::ZERO;
        // A wall counts as one more body, at rest.
        let (mut around, mut touched) = (Vec2::ZERO, f32::from(own.clearance < own.radius + TOUCH));
        for other in contacts(self.crowd, slot) {
            around += self.crowd.members[other.slot].velocity;
            touched += 1.0;
            let force = thrust.length().max(self.thrusts[other.slot].length());
            let closest = other.bodies * 1f32.lerp(CORE, force / (force + rules.firmness));
            let gap = other.distance - closest;
            velocity -=
                other.towards * (velocity.dot(other.towards) - gap.max(0.0) / (2.0 * dt)).max(0.0);
            rebound += other.towards * gap.min(0.0) * REBOUND / dt;
        }
        if touched > 0.0 {
            // Pressed bodies do not slide past each other, so they move in blocks and jam in gaps.
            velocity = velocity
                .move_towards(around / touched, rules.friction * thrust.length() * dt / MASS);
        }
        walking.lerp(velocity + rebound.clamp_length_max(rules.springing), helplessness)
    }
}
