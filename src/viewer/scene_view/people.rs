//! The people's part of a picture, which the animator makes: figures, overlays and their words.

use std::collections::HashSet;
use std::sync::Arc;

use bevy::math::{Rect, Vec3};
use rayon::prelude::*;
use throng_model::frame::PersonId;
use throng_model::prop::Field;

use super::animator::{Animation, Framing};
use super::badges::thinned;
use super::captions::{Callout, Occupancy};
use super::figures::{Batch, Sculptor, height_in_view};
use super::look::{CONTAGION, DENSITY, QUEUES};
use crate::viewer::draw::clusters::clusters;
use crate::viewer::draw::colouring::{Legend, of_emotion};
use crate::viewer::draw::crowd::{BATCH, Crowd, Pose};
use crate::viewer::draw::marks::{GRAVEST_LOAD, Mark};
use crate::viewer::draw::shapes::{Shapes, with_alpha};
use crate::viewer::draw::{Levels, PAINT, fields};
use crate::viewer::gpu::{Figures, Triangles};
use crate::viewer::moment::Moment;
use crate::viewer::palette::{CASUALTY, GHOST, QUEUE, SHADE, VEST};

/// The fewest who make a queue, and the most queues or groups of casualties that are pointed out.
const SHORTEST_QUEUE: usize = 12;
const MOST_CALLOUTS: usize = 4;
/// A jam that is wider than this, in metres, is no one place to point to.
const WIDEST_QUEUE: f32 = 70.0;
const MOST_ARCS: usize = 1000;

#[derive(Default)]
pub struct People {
    pub figures: Arc<Figures>,
    /// On the floor, and over everything.
    pub wash: Triangles,
    pub notes: Triangles,
    pub densities: Arc<Vec<Field>>,
    pub legends: Vec<Legend>,
    pub callouts: Vec<Callout>,
    pub occupancy: Occupancy,
    badged: HashSet<PersonId>,
}

impl People {
    pub fn of(
        [crowd, ghosts]: [&Crowd; 2],
        moment: &Moment,
        levels: Levels,
        framing: &Framing,
        before: &Animation,
    ) -> Self {
        let (look, scene) = (&framing.look, &levels.site.scene);
        let safe_load = moment.parameters.crush.safe_load;
        let sculptor = Sculptor::new(crowd, levels, framing, safe_load);
        let batches = crowd.walkers.par_chunks(BATCH).map(|people| sculptor.people(people));
        let others = ghosts.walkers.par_chunks(BATCH).map(|ghosts| sculptor.ghosts(ghosts));
        let mut all = Batch::default();
        batches.chain(others).collect::<Vec<_>>().into_iter().for_each(|batch| all.append(batch));

        let mut legends = vec![look.colouring.legend(&moment.frame.people, scene, look.palette)];
        if let (Legend::Kinds(keys), true) = (&mut legends[0], all.has_staff) {
            keys.insert(0, (VEST, "staff, in vests".into()));
        }
        let count = |mark| all.marks.iter().find(|(known, _)| *known == mark).copied();
        legends.push(Legend::Marks(Mark::all().filter_map(count).collect()));
        legends.extend(all.is_loaded.then_some(Legend::Load(GRAVEST_LOAD * safe_load)));
        if !all.figures.ghosts.is_empty() {
            legends.push(Legend::Kinds(vec![(GHOST, "on the other branch".into())]));
        }
        let mut notes = Shapes::default();
        if look.shows(CONTAGION, false) {
            contagion(&mut notes, crowd, levels, framing);
            legends.push(Legend::Note("Arrows show who is passing a feeling to whom".into()));
        }
        trails(&mut all.wash, crowd, levels, framing);

        let mut callouts = Vec::new();
        for casualties in clusters(&all.down, |&feet| feet).iter().take(MOST_CALLOUTS) {
            let text = format!("{} down", casualties.len());
            callouts.push(Callout::over(casualties, text, CASUALTY, &framing.lens));
        }
        let queueing = if look.shows(QUEUES, true) { &all.queueing[..] } else { &[] };
        for queue in queues(queueing).iter().take(MOST_CALLOUTS) {
            let text = format!("Queue of {}", queue.len());
            callouts.push(
                Callout::over(queue, text, QUEUE, &framing.lens).outlining(queue, &framing.lens),
            );
        }
        let badged;
        (all.figures.badges, badged) = thinned(all.claims, &before.people.badged, &framing.lens);
        Self {
            badged,
            figures: Arc::new(all.figures),
            wash: all.wash.finish(),
            notes: notes.finish(),
            densities: densities(moment, levels, framing, before),
            legends,
            callouts,
            occupancy: Occupancy::of(&all.spots, framing.lens.rect),
        }
    }
}

/// A queue on a stair moves in fits and starts, so all on the stair count if enough are held up.
fn queues(people: &[(Vec3, bool)]) -> Vec<Vec<Vec3>> {
    let is_queue = |cluster: &Vec<(Vec3, bool)>| {
        let held = cluster.iter().filter(|(_, is_held)| *is_held).count();
        let ground =
            cluster.iter().fold(Rect::EMPTY, |all, (feet, _)| all.union_point(feet.truncate()));
        held >= SHORTEST_QUEUE.max(cluster.len() / 4) && ground.size().length() < WIDEST_QUEUE
    };
    let found = clusters(people, |&(feet, _)| feet).into_iter().filter(is_queue);
    found.map(|queue| queue.into_iter().map(|(feet, _)| feet).collect()).collect()
}

/// They are renewed with the simulation's fields.
fn densities(
    moment: &Moment,
    levels: Levels,
    framing: &Framing,
    before: &Animation,
) -> Arc<Vec<Field>> {
    let is_fresh = |(old, seen): &(Arc<Moment>, Framing)| {
        Arc::ptr_eq(&old.fields, &moment.fields)
            && (&seen.look, seen.floors) == (&framing.look, framing.floors)
    };
    if before.source.as_ref().is_some_and(is_fresh) {
        return before.people.densities.clone();
    }
    let density = |floor: u32| {
        let people = moment.frame.people.iter().filter(|person| person.surface == floor);
        let spots = people.map(|person| levels.site.scene.plan.local(person.position));
        fields::density(floor, levels.site.floors[floor as usize].extent, spots)
    };
    Arc::new(levels.shown().filter(|_| framing.look.shows(DENSITY, false)).map(density).collect())
}

fn trails(wash: &mut Shapes, crowd: &Crowd, levels: Levels, Framing { look, lens, .. }: &Framing) {
    for walker in crowd.walkers.iter().filter(|walker| walker.trail.is_some()) {
        let colour = look.colouring.colour(&walker.view, &levels.site.scene, look.palette);
        let mut ahead = (walker.view.surface, walker.point(levels));
        let width = (1.2 / lens.points_a_metre(ahead.1)).max(0.06);
        for (age, &(surface, at, height)) in (0..).zip(walker.trail()) {
            let behind = (surface, levels.raise(surface, at, height));
            if levels.joins(ahead.0, behind.0) && levels.shows_spot(at) {
                let ends = [ahead.1, behind.1].map(|point| point + Vec3::Z * 2.0 * PAINT);
                wash.line(ends, width, with_alpha(colour, 200 - 7 * age));
            }
            ahead = behind;
        }
    }
}

/// An arrow to each person who is catching an emotion, from the one who draws them most.
fn contagion(notes: &mut Shapes, crowd: &Crowd, levels: Levels, framing: &Framing) {
    let (lens, palette) = (&framing.lens, framing.look.palette);
    let head = |person: &Pose| person.point(levels) + Vec3::Z * (person.view.stature + 0.1);
    let passes = crowd.walkers.iter().filter_map(|to| {
        let (from, emotion) =
            to.view.catching.filter(|&(_, emotion)| !to.view.emotions.is(emotion))?;
        height_in_view(to, levels, lens)?;
        let from =
            crowd.find(from).filter(|from| levels.joins(from.view.surface, to.view.surface))?;
        Some((to.view.id, [head(from), head(to)], emotion))
    });
    let passes: Vec<_> = passes.collect();
    let every = passes.len().div_ceil(MOST_ARCS).next_power_of_two() as u32;
    for &(_, ends, emotion) in passes.iter().filter(|(id, ..)| id.0.is_multiple_of(every)) {
        let width = (3.0 / lens.points_a_metre(ends[1])).max(0.05);
        notes.arc(ends, 1.8 * width, lens.forward, with_alpha(SHADE, 255));
        notes.arc(ends, width, lens.forward, with_alpha(of_emotion(emotion, palette), 255));
    }
}
