//! What somebody looks like: their age, build and clothes. It never changes during a run.

use throng_model::frame::PersonView;
use throng_model::population::Build;
use throng_model::prop::Rgb;
use throng_model::random::Digest;
use throng_scene::group::Group;

use super::joints::Joints;
use crate::viewer::draw::shapes::with_alpha;
use crate::viewer::gpu::Person;
use crate::viewer::gpu::figure::{FIGURE_HEIGHT, Garment};
use crate::viewer::palette::{VEST, mix};

/// A kind of adult whose usual speed is below this, in metres a second, is drawn as old.
const OLD_SPEED: f32 = 1.15;
const SKINS: [Rgb; 2] = [[247, 208, 178], [104, 68, 48]];
const HAIRS: [Rgb; 5] = [[30, 26, 26], [58, 40, 30], [104, 68, 40], [146, 76, 40], [206, 168, 100]];
const GREY_HAIRS: [Rgb; 2] = [[160, 160, 164], [232, 232, 232]];
const BOTTOMS: [Rgb; 6] =
    [[40, 46, 60], [58, 76, 108], [34, 34, 38], [92, 94, 100], [132, 118, 94], [74, 58, 50]];
const BAGS: [Rgb; 4] = [[200, 70, 60], [60, 130, 130], [70, 72, 84], [222, 160, 60]];
const TUNIC: Rgb = [168, 128, 72];
const HELMET: Rgb = [255, 214, 20];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Age {
    Child,
    Adult,
    Old,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Public,
    Staff,
    Firefighter,
}

#[derive(Clone, Copy, Debug)]
pub struct Dress {
    pub age: Age,
    pub role: Role,
    /// From -1 to 1. It sets their build and their habits apart from those of others.
    pub quirk: f32,
    garments: u32,
    /// Bottom, skin, hair and outer wear.
    colours: [Rgb; 4],
    /// How much darker their top is than what its colour stands for, from 0 to 255.
    fade: u8,
}

/// Whether a group is on duty, as stewards, wardens and teams are.
pub fn is_staff(group: &Group) -> bool {
    group.mind.steward || group.response.has_duty()
}

impl Dress {
    /// The one place that decides what somebody wears.
    pub fn of(person: &PersonView, group: &Group) -> Self {
        let role = match is_staff(group) {
            _ if group.response.are_firefighters() => Role::Firefighter,
            true => Role::Staff,
            false => Role::Public,
        };
        // A frame does not say which of the group's kinds somebody is, but their size tells.
        let misfit = |kind: &&Build| {
            (kind.stature.typical() - person.stature).abs()
                + 4.0 * (kind.radius.typical() - person.radius).abs()
        };
        let age = match group.builds.iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))) {
            Some(kind) if kind.child => Age::Child,
            Some(kind) if !kind.wheelchair && kind.speed.typical() < OLD_SPEED => Age::Old,
            _ => Age::Adult,
        };
        Self::new(role, age, person.id.0)
    }

    /// People with different `numbers` differ in all that their role and age leave open.
    pub fn new(role: Role, age: Age, number: u32) -> Self {
        let [skin, hair, bottom, quirk, fade, style, sleeves, extra] =
            Digest(number.into()).with(0).0.to_le_bytes();
        let pick = |colours: &[Rgb], by: u8| colours[usize::from(by) * colours.len() / 256];
        let (is_public, darkness) = (role == Role::Public, f32::from(skin) / 255.0);
        let worn = [
            (Garment::LongHair, style < 80 && age != Age::Old),
            (Garment::Bun, (80..115).contains(&style)),
            (Garment::Skirt, is_public && style < 115 && style.is_multiple_of(3)),
            (Garment::ShortSleeves, is_public && age != Age::Old && sleeves < 100),
            (Garment::Bag, is_public && extra < [220, 36, 0][age as usize]),
            (Garment::Stick, is_public && age == Age::Old && extra < 100),
            (Garment::Vest, role == Role::Staff),
            (Garment::Hat, !is_public),
            (Garment::Bands, role == Role::Firefighter),
            (Garment::Brim, role == Role::Firefighter),
            (Garment::Cylinder, role == Role::Firefighter),
        ];
        let hair = match age {
            Age::Old => pick(&GREY_HAIRS, hair),
            Age::Adult if hair > 235 => GREY_HAIRS[0],
            _ => pick(&HAIRS, (f32::from(hair) * (1.1 - darkness).min(1.0)) as u8),
        };
        let (bottom, outer) = match role {
            Role::Public => (pick(&BOTTOMS, bottom), pick(&BAGS, sleeves.wrapping_mul(7))),
            Role::Staff => (BOTTOMS[2], VEST),
            Role::Firefighter => (TUNIC, HELMET),
        };
        Self {
            age,
            role,
            quirk: (f32::from(quirk) - 127.5) / 127.5,
            garments: worn.iter().filter(|(_, is_worn)| *is_worn).map(|(it, _)| it.bit()).sum(),
            colours: [bottom, mix(SKINS[0], SKINS[1], darkness * darkness), hair, outer],
            fade,
        }
    }

    /// A figure at the origin. `top` is the colour that stands for something, which a tunic hides.
    pub fn figure(&self, joints: &Joints, stature: f32, top: Rgb) -> Person {
        let [bottom, skin, hair, outer] = self.colours;
        let top = match self.role {
            Role::Firefighter => TUNIC,
            _ => mix(top, [0; 3], f32::from(self.fade) / 1800.0),
        };
        // A skirt does not bend, so it is left off those who sit or lie.
        let unworn =
            if joints.hips < 0.7 { Garment::Skirt.bit() | Garment::Stick.bit() } else { 0 };
        Person {
            point: [0.0; 3],
            heading: 0.0,
            scale: stature / FIGURE_HEIGHT,
            girth: 0.94 + 0.1 * self.quirk + 0.1 * self.quirk.max(0.0).powi(3),
            head: if self.age == Age::Child { 1.35 } else { 1.06 },
            hips: joints.hips,
            joints: joints.packed(),
            colours: [top, bottom, skin, hair, outer].map(|colour| with_alpha(colour, 255)),
            garments: self.garments & !unworn,
        }
    }
}

#[cfg(test)]
mod tests {
    use throng_scene::Scene;
    use throng_sim::Simulation;

    use super::*;

    #[test]
    fn staff_children_and_the_old_are_told_from_their_group_and_body() {
        let scene = Scene::from_ron(
            r#"(version: 1, floors: [(walkable: [Rect((0, 0), (20, 10))])],
            exits: [(name: "east", area: Rect((19, 4), (20, 6)))],
            groups: [
                (place: At([(1, 1)]), name: "adult"),
                (place: At([(3, 1)]), name: "steward", steward: true),
                (place: At([(5, 1)]), name: "warden", directs_to: "east"),
                (place: At([(7, 1)]), name: "child", population: "children"),
                (place: At([(9, 1)]), name: "old", population: "elderly"),
                (place: At([(11, 1)]), name: "wheeled", population: "wheelchair users"),
            ])"#,
        );
        let mut simulation = Simulation::new(scene.unwrap());
        simulation.run_until(0.1);
        let look = |person: &PersonView| {
            let dress = Dress::of(person, &simulation.scene().groups[person.group as usize]);
            (dress.role, dress.age)
        };
        let (adult, staff) = ((Role::Public, Age::Adult), (Role::Staff, Age::Adult));
        assert_eq!(
            simulation.frame().people.iter().map(look).collect::<Vec<_>>(),
            [adult, staff, staff, (Role::Public, Age::Child), (Role::Public, Age::Old), adult]
        );
    }

    #[test]
    fn only_a_role_brings_a_vest_or_a_helmet() {
        let uniform = Garment::Vest.bit() | Garment::Brim.bit();
        for number in 0..200 {
            let worn = [Role::Public, Role::Staff, Role::Firefighter]
                .map(|role| Dress::new(role, Age::Adult, number).garments & uniform);
            assert_eq!(worn, [0, Garment::Vest.bit(), Garment::Brim.bit()]);
        }
    }
}
