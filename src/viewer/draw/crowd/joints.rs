//! How a body holds itself: its posture and stride, with feeling, smoke and crowding laid over them.

use std::f32::consts::FRAC_PI_2;

use bevy::math::{FloatExt, Vec4, vec4};

use crate::viewer::gpu::figure::{EYES, HIP, KNEE};

/// What acts on a body. Those with no unit run from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bearing {
    /// Radians at the hips, the knees and the waist, and of having toppled forwards.
    pub bends: Vec4,
    /// Of the stride, in radians.
    pub phase: f32,
    /// In metres a second.
    pub speed: f32,
    /// 1 on the way up steps, and -1 on the way down.
    pub climb: f32,
    pub fear: f32,
    pub anger: f32,
    pub sadness: f32,
    pub joy: f32,
    pub smoke: f32,
    pub load: f32,
    /// How much too narrow their way is.
    pub squeeze: f32,
    pub is_old: bool,
    /// Whether they lie in a bed, and not where they fell.
    pub is_in_bed: bool,
    /// From -1 to 1. It sets their habits apart from those of others.
    pub quirk: f32,
    /// In seconds.
    pub time: f32,
}

/// Angles in radians. Limbs swing forwards, and of each pair the left comes first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Joints {
    /// Hips, then knees.
    legs: Vec4,
    /// Shoulders, then elbows.
    arms: Vec4,
    /// The lean and the twist of the trunk, and the nod and the turn of the head.
    trunk: Vec4,
    /// The spread of the arms and of the legs; from -1 to 1, the brows' inner ends and the smile.
    manner: Vec4,
    /// Their height, in metres.
    pub hips: f32,
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
pub fn ramp(value: f32, low: f32, high: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl Joints {
    pub fn of(bearing: &Bearing) -> Self {
        let mut joints = Self::striding(bearing);
        joints.feel(bearing);
        joints.endure(bearing);
        // The hips sink by as much as the straighter leg shortens. A kneeling one rests on its knee.
        let leg =
            |hip: f32, knee: f32| (HIP - KNEE) * hip.cos() + (KNEE * (hip - knee).cos()).max(0.06);
        let [left_hip, right_hip, left_knee, right_knee] = joints.legs.to_array();
        joints.hips = leg(left_hip, left_knee).max(leg(right_hip, right_knee));
        joints.topple(bearing);
        joints
    }

    pub fn eye_height(&self) -> f32 {
        (self.hips + (EYES - HIP) * self.trunk.x.cos()).max(0.25)
    }

    /// As the shader reads them.
    pub fn packed(&self) -> [[i16; 4]; 4] {
        [self.legs, self.arms, self.trunk, self.manner]
            .map(|angles| (angles * f32::from(i16::MAX) / 4.0).to_array().map(|angle| angle as i16))
    }

    fn striding(
        &Bearing { bends, phase, speed, climb, quirk, time, is_old, .. }: &Bearing,
    ) -> Self {
        let (walk, run) = ((speed / 1.3).min(1.0), (speed - 1.9).clamp(0.0, 1.0));
        let (ahead, lifting) = phase.sin_cos();
        let lifts = [lifting.max(0.0), (-lifting).max(0.0)];
        let mut legs = vec4(ahead, -ahead, 0.0, 0.0) * (0.42 * walk + 0.3 * run)
            + vec4(0.0, 0.0, lifts[0], lifts[1]) * (0.75 * walk + 0.7 * run)
            + vec4(0.12, 0.12, 0.1, 0.1) * walk;
        if climb != 0.0 {
            // The leading foot is a step up, or the trailing one is.
            let [left, right] = [ahead * climb, -ahead * climb].map(|up| up.max(0.0));
            let hip = 0.5 + 0.3 * climb;
            legs = vec4(left * hip, right * hip, left, right)
                + vec4(ahead, -ahead, 0.0, 0.0) * 0.15
                + vec4(lifts[0], lifts[1], 2.0 * lifts[0], 2.0 * lifts[1]) * 0.25;
        }
        let (swing, elbow) = (ahead * (0.38 * walk + 0.35 * run), 0.15 + 0.25 * walk + 1.1 * run);
        let (age, lap) = (f32::from(is_old), ramp(bends.x, 1.0, 1.5));
        let lean = 0.04 * walk + 0.16 * run + 0.12 * climb.max(0.0) + 0.16 * age;
        let idle = (0.35 * time + 40.0 * quirk).sin() * (1.0 - walk);
        Self {
            legs: legs + vec4(bends.x, bends.x, bends.y, bends.y),
            arms: vec4(bends.z - swing, bends.z + swing, elbow, elbow)
                + vec4(0.2, 0.2, 0.9, 0.9) * lap,
            trunk: vec4(
                bends.z + lean,
                0.1 * ahead * walk + 0.12 * idle,
                -0.5 * (bends.z + lean),
                0.3 * idle,
            ),
            manner: vec4(0.07, 0.02, 0.0, 0.15),
            hips: HIP,
        }
    }

    fn feel(
        &mut self,
        &Bearing { bends, speed, fear, anger, sadness, joy, quirk, time, .. }: &Bearing,
    ) {
        // Hands that bear weight are not free.
        let (free, walk) = (1.0 - ramp(bends.z, 0.8, 1.3), (speed / 0.8).min(1.0));

        // Slumped, with the head down and the arms hanging.
        self.trunk += vec4(0.26, 0.0, 0.62, 0.0) * sadness * free;
        self.arms = self.arms.lerp(vec4(0.26, 0.26, 0.05, 0.05), sadness * free);

        let cheer =
            ramp((0.9 * time + 23.0 * quirk).sin(), 0.3, 0.8) * ramp(joy, 0.5, 1.0) * (1.0 - walk);
        self.trunk.z -= 0.15 * joy;
        self.arms = self.arms.lerp(vec4(2.7, 2.7, 0.3, 0.3), cheer * free);
        self.manner.x += 0.3 * cheer;

        // Hurrying and glancing back; or, with nowhere to go, hands to the head.
        let glance = ramp((1.7 * time + 31.0 * quirk).sin(), 0.1, 0.7) * fear * quirk.signum();
        let hurry = self.arms * vec4(1.4, 1.4, 0.0, 0.0) + vec4(0.2, 0.2, 1.5, 1.5);
        let dread = vec4(0.3, 0.3, 1.7, 1.7).lerp(vec4(1.7, 1.7, 2.0, 2.0), ramp(fear, 0.5, 0.9));
        self.trunk +=
            vec4((0.08 + 0.2 * walk) * fear, 0.5 * glance, -0.1 * fear, 1.15 * glance) * free;
        self.arms = self.arms.lerp(dread.lerp(hurry, walk), fear * free);
        self.manner.x += 0.3 * fear * (1.0 - walk);

        // Squared up, with the feet apart, the elbows out and at times a fist in the air.
        let fist = ramp((1.3 * time + 17.0 * quirk).sin(), 0.0, 0.5) * ramp(anger, 0.5, 1.0);
        let square = vec4(0.1, 0.1 + 2.4 * fist, 1.6, 1.6 - 0.9 * fist);
        self.trunk += vec4(-0.08, 0.0, 0.2, 0.0) * anger * free;
        self.arms = self.arms.lerp(square, anger * free);
        self.manner += vec4(0.4, 0.13 * (1.0 - walk), 0.0, 0.0) * anger;

        self.manner.z = (fear.max(0.7 * sadness) - 1.5 * anger).clamp(-1.0, 1.0);
        self.manner.w =
            (self.manner.w + joy - 1.2 * sadness - 0.7 * anger - 0.2 * fear).clamp(-1.0, 1.0);
    }

    fn endure(&mut self, &Bearing { bends, smoke, load, squeeze, quirk, .. }: &Bearing) {
        let standing = 1.0 - ramp(bends.y, 0.2, 1.2);

        // Under the smoke, with an arm across the mouth.
        let stoop = smoke * standing;
        self.legs += vec4(0.4, 0.4, 0.65, 0.65) * stoop;
        self.trunk += vec4(0.55, 0.0, -0.3, 0.0) * stoop;
        self.arms = self.arms.lerp(vec4(0.8, 1.25, 0.5, 2.2), stoop);

        // Braced: a foot back, forearms before the chest, and the chin up for air.
        let brace = load * standing;
        self.legs += vec4(0.3, -0.25, 0.3, 0.0) * brace;
        self.arms = self.arms.lerp(vec4(0.7, 0.7 + 2.0 * ramp(quirk, 0.6, 0.8), 2.0, 1.7), brace);
        self.trunk += vec4(0.08 + 0.2 * quirk, 0.5 * quirk, -0.45, 0.0) * brace;
        self.manner = self.manner.lerp(vec4(0.15, 0.08, 1.0, 0.0), brace);

        // One shoulder leads through a gap, while the eyes stay on the way.
        let turn = 1.1 * squeeze * standing * quirk.signum();
        self.trunk += vec4(0.0, turn, 0.0, -0.8 * turn);
        self.manner.x *= 1.0 - 0.8 * squeeze;
    }

    fn topple(&mut self, &Bearing { bends, quirk, is_in_bed, .. }: &Bearing) {
        let (fall, sprawl) = (bends.w, if is_in_bed { 0.0 } else { 1.0 });
        let share = fall.abs() / FRAC_PI_2;
        // A knee cannot bend into the ground.
        let knee = sprawl * 0.5 * (1.0 - fall.signum()) * quirk.abs();
        let legs = vec4(0.5 * knee, 0.0, knee, 0.0);
        self.legs = self.legs.lerp(legs, share) - vec4(fall, fall, 0.0, 0.0);
        self.arms = self.arms.lerp(Vec4::ZERO, share);
        self.trunk = self.trunk.lerp(vec4(0.0, 0.0, 0.0, 1.2 * quirk * sprawl), share);
        self.trunk.x += fall;
        let slack = vec4(1.1 + 0.8 * quirk, 0.2, 0.0, -0.4) * sprawl;
        self.manner = self.manner.lerp(slack, share);
        self.hips = self.hips.lerp(0.14, share);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standing() -> Bearing {
        Bearing { quirk: 0.3, ..Bearing::default() }
    }

    #[test]
    fn each_feeling_has_a_body_of_its_own_that_grows_with_it() {
        let gap = |a: &Bearing, b: &Bearing| {
            let [a, b] = [a, b].map(Joints::of);
            a.arms.distance(b.arms) + a.trunk.distance(b.trunk) + a.manner.distance(b.manner)
        };
        let feeling = |level| {
            [
                Bearing { fear: level, ..standing() },
                Bearing { anger: level, ..standing() },
                Bearing { sadness: level, ..standing() },
                Bearing { joy: level, ..standing() },
            ]
        };
        for (index, (rising, shown)) in feeling(0.3).iter().zip(&feeling(1.0)).enumerate() {
            assert!(
                0.2 < gap(rising, &standing())
                    && gap(rising, &standing()) < gap(shown, &standing())
            );
            assert!(feeling(1.0)[..index].iter().all(|other| gap(other, shown) > 1.0));
        }
    }

    #[test]
    fn the_frightened_glance_back_as_they_hurry() {
        let turn = |fear| {
            let at =
                |time: u8| Bearing { fear, speed: 1.6, time: f32::from(time) / 4.0, ..standing() };
            (0..20).map(|time| Joints::of(&at(time)).trunk).map(|t| t.y + t.w).fold(0.0, f32::max)
        };
        assert!(turn(1.0) > FRAC_PI_2 && turn(0.0) < 0.2);
    }

    #[test]
    fn smoke_seats_and_falls_each_bring_the_head_lower() {
        let heights = [
            standing(),
            Bearing { smoke: 1.0, ..standing() },
            Bearing { bends: vec4(1.5, 1.5, 0.0, 0.0), ..standing() },
            Bearing { bends: vec4(0.0, 0.0, 0.0, -FRAC_PI_2), fear: 1.0, smoke: 1.0, ..standing() },
        ]
        .map(|bearing| Joints::of(&bearing).eye_height());
        assert!(heights.windows(2).all(|pair| pair[0] > pair[1] + 0.1), "{heights:?}");
        assert!(heights[3] < 0.3);
    }
}
