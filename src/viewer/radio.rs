//! What the stewards and staff report of what they can see.

use std::collections::BTreeSet;

use throng_geometry::mesh::Crossing;
use throng_model::frame::{PersonView, Posture};
use throng_model::prop::{Field, Values};
use throng_scene::Scene;
use throng_scene::door::DoorState;

use super::draw::crowd::dress::is_staff;
use super::draw::fields::value_at;
use super::moment::Moment;

/// How far they make things out, in metres.
const SIGHT: f32 = 15.0;
/// Smoke that they notice, as its extinction a metre.
const HAZE: f32 = 0.05;
/// So many people held up within sight are a jam.
const JAM: usize = 25;
/// Simulated seconds between two looks around.
const INTERVAL: f64 = 1.0;

#[derive(Default)]
pub struct Radio {
    /// Each with its time, oldest first.
    pub reports: Vec<(f64, String)>,
    /// Nobody reports the same thing twice.
    said: BTreeSet<(u32, String)>,
    next_look: f64,
}

impl Radio {
    pub fn listen(&mut self, scene: &Scene, moment: &Moment) {
        let time = moment.frame.time;
        if time < self.next_look {
            return;
        }
        self.next_look = time + INTERVAL;
        for person in moment.frame.people.iter().filter(|person| person.posture != Posture::Down) {
            let group = &scene.groups[person.group as usize];
            if !is_staff(group) {
                continue;
            }
            for news in seen_by(person, scene, moment) {
                if self.said.insert((person.id.0, news.clone())) {
                    self.reports.push((time, format!("{}: {news}", group.name)));
                }
            }
        }
    }
}

fn seen_by(person: &PersonView, scene: &Scene, moment: &Moment) -> Vec<String> {
    let (plan, surface) = (&scene.plan, person.surface);
    let Some(place) = plan.mesh.locate(surface as usize, plan.local(person.position)) else {
        return Vec::new();
    };
    let is_clear = |crossing: Crossing| {
        let door = crossing.portal.gate.and_then(|gate| moment.doors.get(gate as usize));
        door.is_none_or(|door| door.low || door.state == DoorState::Open)
    };
    let sees = |on: u32, at| {
        on == surface
            && place.at.distance(at) < SIGHT
            && plan.mesh.reaches_over(place, on, at, is_clear)
    };
    let people = moment.frame.people.iter();
    let others: Vec<_> =
        people.filter(|other| sees(other.surface, plan.local(other.position))).collect();
    let fires = moment.fires.iter().filter(|(_, floor, at)| sees(*floor as u32, *at));
    let mut news: Vec<_> = fires.map(|(name, ..)| format!("I can see a fire ({name}).")).collect();
    let is_smoky = |field: &Field| match &field.values {
        Values::Smoke(values) if field.floor as usize == plan.storey_of(surface as usize) => {
            value_at(field, values, place.at).is_some_and(|smoke| smoke > HAZE)
        }
        _ => false,
    };
    let others_news = [
        (moment.fields.iter().any(is_smoky), "There is smoke where I am."),
        (others.iter().any(|other| other.posture == Posture::Down), "Somebody is down here."),
        (
            others.iter().filter(|other| other.is_held_up).count() >= JAM,
            "The crowd is jammed here.",
        ),
    ];
    news.extend(others_news.into_iter().filter(|(is_so, _)| *is_so).map(|(_, words)| words.into()));
    news
}
