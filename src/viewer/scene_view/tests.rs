//! What pictures hold, checked as plain data.

use std::sync::Arc;

use bevy::math::{DVec2, Vec2, Vec3, dvec2};
use bevy::prelude::Msaa;
use bevy_egui::egui::{self, Pos2, Rect};
use throng_analysis::timeline::{BUDGET, Timeline};
use throng_model::emotion::Emotion;
use throng_model::frame::{PersonId, PersonView, Posture};
use throng_model::prop::{Form, Prop};
use throng_scene::Scene;
use throng_scene::text::LoadOptions;
use throng_sim::Simulation;
use throng_testing::TWO_ROOMS;

use super::SceneView;
use super::look::{CONTAGION, Quality, Viewpoint};
use crate::viewer::draw::props::Sketch;
use crate::viewer::draw::{Floors, Site};
use crate::viewer::gpu::glyphs::Glyph;
use crate::viewer::gpu::{Figures, Person, Picture, RenderData, Triangles};
use crate::viewer::host;
use crate::viewer::moment::Moment;
use crate::viewer::offscreen::OffscreenRenderer;

const RECT: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(640.0, 360.0));

fn at(scene: Scene, seconds: f64) -> (SceneView, Moment) {
    let step = (seconds / scene.time_step) as u64;
    let mut timeline = Timeline::new(Simulation::new(scene), Vec::new(), BUDGET);
    timeline.seek(step, || true);
    (SceneView::new(Arc::new(Site::of(timeline.simulation()))), Moment::plain(&timeline))
}

fn shipped(name: &str, seconds: f64) -> (SceneView, Moment) {
    at(Scene::load(name, &LoadOptions::default()).unwrap(), seconds)
}

fn two_rooms() -> (SceneView, Moment) {
    let (view, mut moment) = at(Scene::from_ron(TWO_ROOMS).unwrap(), 0.5);
    moment.frame.people.iter_mut().for_each(|person| person.emotions = Default::default());
    (view, moment)
}

fn picture(view: &mut SceneView, moment: Moment) -> Picture {
    let (moment, mut picture) = (Arc::new(moment), Picture::default());
    view.follow_now(&moment, f64::INFINITY);
    view.aim(RECT, 1.0, f32::INFINITY);
    view.follow_now(&moment, 0.0);
    let mut output = egui::Context::default().run_ui(Default::default(), |ui| {
        picture = view.compose(ui, &moment, Sketch::default(), Vec::new());
    });
    output.textures_delta.clear();
    picture
}

fn crowd(picture: &Picture) -> &Figures {
    picture.crowds.last().unwrap()
}

fn posed(figures: &Figures) -> Vec<Person> {
    figures.posed.concat()
}

fn points(meshes: &[Triangles]) -> impl Iterator<Item = Vec3> {
    meshes.iter().flat_map(|mesh| mesh.iter().map(|corner| corner.point.into()))
}

fn callouts(view: &SceneView) -> Vec<&str> {
    view.animator.latest.people.callouts.iter().map(|callout| &callout.label.text[..]).collect()
}

/// The first person, many times over, in a square of this side.
fn multiplied(mut moment: Moment, count: u32, side: f64) -> Moment {
    let (first, row) = (moment.frame.people[0], count.isqrt());
    let spot = |id: u32| dvec2((id % row).into(), (id / row).into()) * side / f64::from(row);
    let copy = |id| PersonView { id: PersonId(id), position: DVec2::ONE + spot(id), ..first };
    moment.frame.people = (1..=count).map(copy).collect();
    moment
}

#[test]
fn feeling_and_harm_are_marked_and_only_harm_takes_the_colour_of_personality() {
    let (mut view, moment) = two_rooms();
    let calm = posed(crowd(&picture(&mut view, moment)));
    let (mut view, mut moment) = two_rooms();
    let people = &mut moment.frame.people;
    people[0].emotions.set_level(Emotion::Stressed, 0.9);
    people[0].emotions.set_level(Emotion::Angry, 0.9);
    people[0].emotions.settle(&[0.5; _], 0.7);
    (people[1].posture, people[2].load) = (Posture::Down, 1500.0);
    let picture = picture(&mut view, moment);

    let glyphs: Vec<_> = crowd(&picture).badges.iter().map(|badge| badge.glyph).collect();
    assert_eq!(glyphs, [Glyph::Bolt, Glyph::Exclamation, Glyph::Cross].map(|glyph| glyph as u8));
    assert_eq!(callouts(&view), ["1 down"]);
    let changes = posed(crowd(&picture)).into_iter().zip(calm).take(4);
    let changes =
        changes.map(|(now, calm)| (now.joints != calm.joints, now.colours != calm.colours));
    assert_eq!(
        changes.collect::<Vec<_>>(),
        [(true, false), (true, true), (true, true), (false, false)]
    );
}

#[test]
fn wheelchairs_beds_and_the_stewards_of_a_line_are_drawn() {
    let (mut view, mut moment) = two_rooms();
    moment.frame.people[0].posture = Posture::Seated;
    moment.frame.people[1].posture = Posture::Lying;
    moment.props.push(Prop::new(0, Form::Steward { at: Vec2::ONE, heading: 0.0 }, [0; 3]));
    let picture = picture(&mut view, moment);
    let (figures, people) = (crowd(&picture), posed(crowd(&picture)));
    assert_eq!((figures.wheelchairs.len(), figures.beds.len()), (1, 1));
    assert_eq!(figures.beds[0].point, people[1].point);
    assert!((0.6..0.8).contains(&(people[1].hips * people[1].scale)));
    assert_eq!(picture.crowds.iter().map(|all| posed(all).len()).sum::<usize>(), people.len() + 1);
}

#[test]
fn a_queue_is_pointed_out_at_a_narrow_passage_but_not_among_people_who_mingle() {
    for (scene, seconds, queues) in [("narrow-passage", 25.0, 1), ("protest", 40.0, 0)] {
        let (mut view, moment) = shipped(scene, seconds);
        picture(&mut view, moment);
        let found = callouts(&view);
        assert_eq!(
            found.iter().filter(|text| text.starts_with("Queue")).count(),
            queues,
            "{scene}"
        );
    }
}

#[test]
fn a_queue_is_as_long_when_the_camera_sees_only_part_of_it() {
    let (mut view, moment) = shipped("narrow-passage", 25.0);
    let whole = posed(crowd(&picture(&mut view, moment))).len();
    let (words, place) =
        (callouts(&view).concat(), view.animator.latest.people.callouts[0].label.at);
    view.set_viewpoint(Viewpoint::Plan);
    (view.framing, view.orbit.focus, view.orbit.span) = (false, place, 2.0);
    let part = posed(crowd(&picture(&mut view, shipped("narrow-passage", 25.0).1))).len();
    assert!(part + 20 < whole, "{part} of {whole}");
    assert_eq!(callouts(&view).concat(), words);
}

#[test]
fn the_contagion_overlay_has_an_arrow_from_somebody_who_shows_the_emotion() {
    let is_catching = |to: &&PersonView| to.catching.is_some_and(|(_, felt)| !to.emotions.is(felt));
    let moments =
        [2.0, 3.0, 8.0, 10.0].map(|time| shipped("behaviour/contagion", time)).into_iter();
    let busiest = moments.max_by_key(|(_, at)| at.frame.people.iter().filter(is_catching).count());
    let (mut view, moment) = busiest.unwrap();
    let (people, mut passes) = (&moment.frame.people, 0);
    for to in people {
        if let Some((from, emotion)) = to.catching.filter(|&(_, felt)| !to.emotions.is(felt)) {
            let from = people.iter().find(|person| person.id == from).unwrap();
            assert!(
                from.emotions.level(emotion) > 0.2 && from.position.distance(to.position) < 6.0
            );
            passes += 1;
        }
    }
    view.look.set(CONTAGION, false, true);
    assert!(passes > 5 && points(&picture(&mut view, moment).notes).count() > 30 * passes);
}

#[test]
fn a_tower_is_of_glass_and_a_section_keeps_only_what_is_by_its_stair() {
    let (mut view, moment) = shipped("office-tower", 0.1);
    let everyone = moment.frame.people.len();
    let drawn = |picture: &Picture| posed(crowd(picture)).len() + crowd(picture).specks.len();
    let whole = picture(&mut view, moment);
    assert_eq!((points(&whole.floors).count(), drawn(&whole)), (0, everyone));

    view.look.floors = Floors::Section(1);
    let cut = picture(&mut view, shipped("office-tower", 0.1).1);
    assert_eq!(view.site.sections[1].name, "west stair");
    assert!((1..everyone / 3).contains(&drawn(&cut)));
    assert!(points(&cut.washes).chain(points(&cut.solids)).all(|at| at.x < 20.0 && at.y > 6.0));
    assert!(points(&cut.solids).any(|at| at.z > 32.0));
}

#[test]
fn eyes_have_a_ceiling_indoors_and_smoke_fades_the_exit_signs() {
    let through_eyes = |scene: &str, seconds: f64| {
        let (mut view, moment) = shipped(scene, seconds);
        view.chosen = moment.frame.people.last().map(|person| person.id);
        view.set_viewpoint(Viewpoint::Eyes);
        picture(&mut view, moment)
    };
    let top = |picture: &Picture| points(&picture.floors).map(|at| at.z).fold(0.0, f32::max);
    let faintest = |picture: &Picture| picture.signs.iter().map(|sign| sign.colour[3]).min();
    let (clear, smoky) = (through_eyes("nightclub", 1.0), through_eyes("nightclub", 160.0));
    assert_eq!((top(&clear), top(&through_eyes("gate-surge", 2.0))), (4.0, 0.0));
    assert!(faintest(&clear) == Some(255) && faintest(&smoky) < Some(128));
    assert!(clear.smoke.is_empty() && smoky.smoke.len() == 1 && !smoky.firelight.is_empty());
}

#[test]
fn a_picture_is_plain_in_software_unless_fine_is_asked_for() {
    let is_fine = |in_software, quality| {
        let (mut view, moment) = two_rooms();
        (view.in_software, view.look.quality) = (in_software, quality);
        picture(&mut view, moment).view.is_fine()
    };
    assert!(is_fine(false, Quality::Automatic) && !is_fine(true, Quality::Automatic));
    assert!(is_fine(true, Quality::Fine) && !is_fine(false, Quality::Plain));
}

#[test]
fn a_large_crowd_is_not_waited_for_and_the_view_is_unsettled_until_it_comes() {
    let (mut view, moment) = two_rooms();
    picture(&mut view, moment);
    let large = Arc::new(multiplied(two_rooms().1, 5000, 5.0));
    view.follow(&large, f64::INFINITY);
    let is_done = |view: &SceneView| view.animator.is_done(&large, &view.framing_now());
    assert!(view.animator.latest.crowd.walkers.len() < 100 && !is_done(&view));
    view.follow_now(&large, f64::INFINITY);
    assert!(view.animator.latest.crowd.walkers.len() == 5000 && is_done(&view));
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn sixty_thousand_people_take_no_more_draw_calls_than_sixty() {
    let square = r#"(version: 1, floors: [(walkable: [Rect((0, 0), (200, 200))])],
        exits: [(name: "out", area: Rect((199, 0), (200, 9)))], groups: [(name: "one", place: At([(1, 1)]))])"#;
    let mut offscreen = OffscreenRenderer::new(host::plugins(), [640, 360], Msaa::Off).unwrap();
    offscreen.warm_up();
    for quality in [Quality::Plain, Quality::Fine] {
        let [few, many] = [60, 60_000].map(|count| {
            let (mut view, moment) = at(Scene::from_ron(square).unwrap(), 0.1);
            view.look.quality = quality;
            let picture = picture(&mut view, multiplied(moment, count, 190.0));
            assert_eq!(crowd(&picture).specks.len(), count as usize);
            offscreen.app.world_mut().resource_mut::<RenderData>().picture = Arc::new(picture);
            offscreen.take().unwrap();
            offscreen.app.world().resource::<RenderData>().draw_calls()
        });
        assert!(few > 0 && few == many, "{few} and {many}");
    }
}
