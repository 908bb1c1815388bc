//! Accusations, the score that they earn, and what the debrief shows.

use throng_model::Figures;
use throng_model::frame::PersonId;
use throng_model::intervention::Intervention;
use throng_model::prop::{Form, Prop, Rgb};
use throng_scene::town::stroll::Oddity;

use super::suspect::Suspect;
use super::trail::Trail;
use crate::prelude::*;
use crate::world::people::{Person, Roster};
use crate::world::{ActiveScene, Clock, HooksApp, SnapshotApp};

/// Points for finding the stranger at once, those that drain away by the time limit, and the cost
/// of each innocent person accused. Ours.
const FOR_FINDING: f64 = 100.0;
const FOR_DELAY: f64 = 40.0;
const FOR_WRONG: f64 = 25.0;

/// How many ordinary paths are drawn, and how many are measured.
const DRAWN: usize = 4;
const MEASURED: usize = 50;

const RED: Rgb = [214, 48, 49];
const AMBER: Rgb = [230, 159, 0];
const BLUE: Rgb = [0, 114, 178];
const GREY: Rgb = [120, 125, 135];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Accusations>()
        .snapshot_resource::<Accusations>(|made| size_of_val(&made.0[..]))
        .on_intervention(accuse)
        .add_figures(report)
        .add_props(draw);
}

/// Who has been accused, and when they first were.
#[derive(Resource, Clone, Default)]
struct Accusations(Vec<(PersonId, f64)>);

fn accuse(world: &mut World, intervention: &Intervention) {
    let &Intervention::Accuse(id) = intervention else {
        return;
    };
    let (id, now) = (PersonId(id), world.resource::<Clock>().time());
    let is_present = world.resource::<Roster>().find(id).is_some();
    let made = &mut world.resource_mut::<Accusations>().into_inner().0;
    if is_present && made.iter().all(|&(earlier, _)| earlier != id) {
        made.push((id, now));
    }
}

/// Those of the stranger's group who are still in the place, in order.
fn trails(world: &World) -> impl Iterator<Item = (PersonId, &Trail)> {
    let trails = world
        .resource::<Roster>()
        .entries()
        .iter()
        .filter_map(|&(id, entity)| Some((id, world.get::<Trail>(entity)?)));
    trails.filter(|(_, trail)| trail.points().next().is_some())
}

fn report(world: &World, figures: &mut Figures) {
    let (suspect, made) = (world.resource::<Suspect>(), &world.resource::<Accusations>().0);
    let found_at = made.iter().find(|&&(id, _)| Some(id) == suspect.id).map(|&(_, time)| time);
    let wrong: Vec<_> =
        made.iter().map(|&(id, _)| id).filter(|&id| Some(id) != suspect.id).collect();
    let limit = world.resource::<ActiveScene>().time_limit.max(1.0);
    let earned = found_at.map_or(0.0, |time| FOR_FINDING - FOR_DELAY * (time / limit).min(1.0));
    figures.set(&["stranger", "id"], suspect.id.map(|id| id.0));
    figures.set(&["stranger", "did"], format!("{:?}", suspect.oddity));
    figures.set(&["stranger", "found"], u8::from(found_at.is_some()));
    figures.set(&["stranger", "found_at"], found_at);
    figures.set(&["stranger", "wrong"], wrong.len());
    figures.set(&["stranger", "score"], (earned - FOR_WRONG * wrong.len() as f64).round());

    let everyone: Vec<_> = trails(world).map(|(_, trail)| trail).collect();
    let mut describe = |name, includes: &dyn Fn(PersonId) -> bool| {
        let paths = trails(world).filter(|&(id, _)| includes(id)).take(MEASURED);
        let features: Vec<_> = paths.filter_map(|(_, trail)| trail.features(&everyone)).collect();
        for (index, feature) in Trail::FEATURES.into_iter().enumerate() {
            let sum: f64 = features.iter().map(|path| path[index]).sum();
            figures.set(
                &["paths", name, feature],
                (!features.is_empty()).then(|| sum / features.len() as f64),
            );
        }
    };
    describe("stranger", &|id| Some(id) == suspect.id);
    describe("others", &|id| Some(id) != suspect.id);
    describe("wrongly_accused", &|id| wrong.contains(&id));
}

fn draw(world: &World, props: &mut Vec<Prop>) {
    let (suspect, made) = (world.resource::<Suspect>(), &world.resource::<Accusations>().0);
    let scene = world.resource::<ActiveScene>();
    let person =
        suspect.id.and_then(|id| world.get::<Person>(world.resource::<Roster>().find(id)?));
    let floor =
        person.map_or(0, |person| scene.groups[person.group as usize].placement.floor as u32);
    let mut add = |form, colour, label: Option<&str>| {
        props.push(Prop {
            label: label.map(Into::into),
            ..Prop::new(floor, form, colour).in_overlay("Debrief")
        });
    };
    let deed = match suspect.oddity {
        Oddity::Follow => "The stranger, following",
        Oddity::Loiter => "The stranger, loitering",
        Oddity::Circle => "The stranger, circling",
    };
    for (rank, (id, trail)) in trails(world).enumerate() {
        let (colour, width, label) = match Some(id) {
            id if id == suspect.id => (RED, 1.2, Some(deed)),
            _ if made.iter().any(|&(accused, _)| accused == id) => {
                (AMBER, 0.7, Some("Wrongly accused"))
            }
            id if id == suspect.quarry => (BLUE, 0.5, Some("Followed")),
            _ if rank < DRAWN => (GREY, 0.3, None),
            _ => continue,
        };
        let points: Vec<Vec2> = trail.points().collect();
        if let Some(&at) = points.last().filter(|_| label.is_some()) {
            add(Form::Marker { at }, colour, label);
        }
        add(Form::Line { points, width }, colour, None);
    }
    if let Some((place, _)) = suspect.haunt {
        add(Form::Marker { at: scene.plan.local(place) }, BLUE, Some("Their target"));
    }
}
