//! What a walker makes of their nearest neighbours, worked out for four of them at a time.

use bevy::math::{BVec4A, Mat4, Vec2, Vec4};

use super::walkers::{LONGEST_HELD, WEDGED_AFTER, Walker};
use crate::model::parameters::Walking;
use crate::model::population::CORE;
use crate::sim::perception::{Crowd, Member};

/// Directions with a lower cosine between them are opposed.
pub const OPPOSED: f32 = -0.3;
/// How far ahead, and how far aside, somebody oncoming makes a walker veer.
const ONCOMING: Vec2 = Vec2::new(3.0, 0.8);
/// The parameters' distances are between two bodies of this radius.
const USUAL_RADIUS: f32 = 0.2;
/// The nearest twelve count.
const QUADS: usize = 3;
/// Within this distance, a call to make room is heard.
const CLOSE: f32 = 0.7;
const FAR: f32 = 1e6;

/// Somebody as those around them see them.
#[derive(Clone, Copy)]
pub struct Stance {
    /// Their position, and the direction of their intent.
    course: Vec4,
    /// Their radius, the metres that they have to go, their call to retreat, and how they insist.
    state: Vec4,
}

/// The ways of insisting: not at all, on being let past by the oncoming, and by anyone.
const PATIENT: f32 = 0.0;
const HELD_UP: f32 = 1.0;
const WEDGED: f32 = 2.0;

impl Stance {
    const NOBODY: Self = Self {
        course: Vec4::new(FAR, FAR, 0.0, 0.0),
        state: Vec4::new(USUAL_RADIUS, 0.0, 0.0, PATIENT),
    };

    #[inline]
    pub fn new(member: &Member, walker: &Walker, rules: &Walking) -> Self {
        let (at, direction) = (member.place.at, walker.intent.direction);
        let insistence = match walker.stride {
            stride if stride.thwarted > WEDGED_AFTER => WEDGED,
            stride if stride.held > rules.give_way_after => HELD_UP,
            _ => PATIENT,
        };
        Self {
            course: Vec4::new(at.x, at.y, direction.x, direction.y),
            state: Vec4::new(
                member.radius,
                walker.intent.remaining,
                walker.stride.retreat,
                insistence,
            ),
        }
    }
}

/// Four neighbours, one in each lane.
#[derive(Clone, Copy)]
struct Quad {
    x: Vec4,
    y: Vec4,
    /// The sum of the two radii.
    bodies: Vec4,
    opposed: BVec4A,
    /// Whether the walker keeps their distance behind them.
    leads: BVec4A,
}

pub struct Around {
    quads: [Quad; QUADS],
    /// Whether one whom the walker follows backs away.
    pub leader_backs: bool,
    /// The strongest call to retreat from one close ahead.
    pub retreat: f32,
    /// Whether anyone close by may be owed the way.
    pub anyone_insists: bool,
    pub oncoming_insists: bool,
}

impl Around {
    #[inline(always)]
    pub fn new(crowd: &Crowd, stances: &[Stance], slot: usize, walker: &Walker) -> Self {
        let (list, unobstructed) = (crowd.neighbours.list(slot), crowd.unobstructed(slot));
        let stance = |rank: usize| match list.get(rank) {
            Some(&other) if unobstructed >> rank & 1 == 1 => &stances[other as usize],
            _ => &Stance::NOBODY,
        };
        let (own, mine) = (stances[slot], walker.intent.direction);
        // Three or more could wait for each other in a ring, so one who has waited long heeds only
        // those with less far to go.
        let heeds_below = if walker.stride.held >= LONGEST_HELD {
            walker.intent.remaining
        } else {
            f32::INFINITY
        };
        let [mut backs, mut insists, mut oncoming] = [BVec4A::FALSE; 3];
        let mut retreat = Vec4::ZERO;
        let mut quads = [Quad::NOBODY; QUADS];
        for (first, quad) in (0..).step_by(4).zip(&mut quads) {
            let [a, b, c, d] =
                [stance(first), stance(first + 1), stance(first + 2), stance(first + 3)];
            let course = Mat4::from_cols(a.course, b.course, c.course, d.course).transpose();
            let state = Mat4::from_cols(a.state, b.state, c.state, d.state).transpose();
            let (x, y) = (course.x_axis - own.course.x, course.y_axis - own.course.y);
            let (their_x, their_y) = (course.z_axis, course.w_axis);
            let opposed = (their_x * mine.x + their_y * mine.y).cmplt(Vec4::splat(OPPOSED));
            // Seen from between their two directions, just one of a pair is in front.
            let is_in_front = (x * (their_x + mine.x) + y * (their_y + mine.y)).cmpgt(Vec4::ZERO);
            let walks = their_x.cmpne(Vec4::ZERO) | their_y.cmpne(Vec4::ZERO);
            let leads =
                walks & !opposed & is_in_front & state.y_axis.cmplt(Vec4::splat(heeds_below));
            let is_close = (x * x + y * y).cmplt(Vec4::splat(CLOSE * CLOSE));
            backs |= leads & state.z_axis.cmpgt(Vec4::ZERO);
            retreat = retreat.max(Vec4::select(leads & is_close, state.z_axis, Vec4::ZERO));
            oncoming |= opposed & is_close & state.w_axis.cmpgt(Vec4::splat(PATIENT));
            insists |= state.w_axis.cmpgt(Vec4::select(
                opposed,
                Vec4::splat(PATIENT),
                Vec4::splat(HELD_UP),
            ));
            *quad = Quad { x, y, bodies: state.x_axis + own.state.x, opposed, leads };
        }
        Self {
            quads,
            leader_backs: backs.any(),
            retreat: retreat.max_element(),
            oncoming_insists: oncoming.any(),
            anyone_insists: insists.any(),
        }
    }

    /// The density just ahead, and the tangent of the angle by which to veer left.
    #[inline(always)]
    pub fn feel(&self, ahead: Vec2, rules: &Walking) -> (f32, f32) {
        let per_area = 1.0 / (rules.feel_radius * rules.feel_radius);
        let focus = ahead * rules.look_ahead;
        let (mut weight, mut lean, mut dodge) = (Vec4::ZERO, Vec4::ZERO, Vec4::ZERO);
        for quad in &self.quads {
            let (along, aside) = quad.seen_along(ahead);
            let (x, y) = (quad.x - focus.x, quad.y - focus.y);
            let nearness = (1.0 - (x * x + y * y) * per_area).max(Vec4::ZERO);
            weight += nearness * nearness;
            lean -= nearness * aside;
            let threat = (1.0 - along * ONCOMING.x.recip()).max(Vec4::ZERO)
                * (1.0 - aside.abs() * ONCOMING.y.recip()).max(Vec4::ZERO);
            // Unless the other is well over to the preferred side, that side is taken.
            let side = aside + quad.bodies * 0.5f32.copysign(rules.keep_right);
            dodge -= Vec4::select(
                quad.opposed & along.cmpgt(Vec4::ZERO),
                threat.copysign(side),
                Vec4::ZERO,
            );
        }
        let density = sum(weight) * (3.0 / std::f32::consts::PI) * per_area;
        (density, sum(lean * rules.spreading + dodge * rules.keep_right.abs()))
    }

    /// How far somebody can walk in a direction before they must stop behind a leader.
    #[inline(always)]
    pub fn headway(&self, direction: Vec2, push: f32, rules: &Walking) -> f32 {
        let mut gaps = Vec4::INFINITY;
        for quad in &self.quads {
            let (along, aside) = quad.seen_along(direction);
            let width = quad.bodies * rules.lane_width;
            // Somebody half out of the lane counts as that much farther ahead.
            let overlap = width * width - aside * aside;
            let calm = quad.bodies + (rules.standstill - 2.0 * USUAL_RADIUS);
            let gap = along * width * width / overlap - (calm + (quad.bodies * CORE - calm) * push);
            gaps = Vec4::select(
                quad.leads & along.min(overlap).cmpgt(Vec4::ZERO),
                gaps.min(gap),
                gaps,
            );
        }
        gaps.min_element()
    }
}

impl Quad {
    const NOBODY: Self = Self {
        x: Vec4::splat(FAR),
        y: Vec4::splat(FAR),
        bodies: Vec4::ONE,
        opposed: BVec4A::FALSE,
        leads: BVec4A::FALSE,
    };

    /// How far each is ahead, and to the left.
    #[inline(always)]
    fn seen_along(&self, direction: Vec2) -> (Vec4, Vec4) {
        (self.x * direction.x + self.y * direction.y, self.y * direction.x - self.x * direction.y)
    }
}

/// In one order on every processor.
#[inline(always)]
fn sum(lanes: Vec4) -> f32 {
    (lanes.x + lanes.z) + (lanes.y + lanes.w)
}
