//! Turns each person who is in view into a figure, with their badge.

use bevy::math::Vec3;
use bevy_egui::egui::Pos2;
use bytemuck::Zeroable;
use throng_model::frame::Posture;
use throng_model::prop::Rgb;

use super::animator::Framing;
use super::badges::Claim;
use super::look::{CONTAGION, FEELINGS, LOAD};
use crate::viewer::camera::Lens;
use crate::viewer::draw::crowd::dress::Role;
use crate::viewer::draw::crowd::gaps::Gaps;
use crate::viewer::draw::crowd::joints::{Bearing, Joints, ramp};
use crate::viewer::draw::crowd::{Crowd, Pose};
use crate::viewer::draw::marks::{GRAVEST_LOAD, Mark, of_load};
use crate::viewer::draw::shapes::{Shapes, with_alpha};
use crate::viewer::draw::{Levels, PAINT};
use crate::viewer::gpu::figure::{Detail, FIGURE_HEIGHT, HIP, MATTRESS};
use crate::viewer::gpu::{Figures, Person, Speck};
use crate::viewer::palette::{ASHEN, FRAME, GHOST, HARM, VEST, mix};

/// Figures are enlarged until they are this many pixels tall, so that a town's people show.
const FEWEST_PIXELS: f32 = 7.0;

/// The figures of some people, and what has been noted of them.
#[derive(Default)]
pub struct Batch {
    pub figures: Figures,
    pub wash: Shapes,
    /// How many bear each mark.
    pub marks: Vec<(Mark, usize)>,
    pub claims: Vec<Claim>,
    pub down: Vec<Vec3>,
    /// Those who are held up, or on a stair, with which of the two.
    pub queueing: Vec<(Vec3, bool)>,
    /// Where they are on the screen.
    pub spots: Vec<Pos2>,
    pub is_loaded: bool,
    pub has_staff: bool,
}

impl Batch {
    pub fn append(&mut self, mut other: Self) {
        self.figures.append(&mut other.figures);
        self.wash.append(other.wash);
        other.marks.into_iter().for_each(|(mark, count)| self.count(mark, count));
        self.claims.append(&mut other.claims);
        self.down.append(&mut other.down);
        self.queueing.append(&mut other.queueing);
        self.spots.append(&mut other.spots);
        self.is_loaded |= other.is_loaded;
        self.has_staff |= other.has_staff;
    }

    fn count(&mut self, mark: Mark, count: usize) {
        match self.marks.iter_mut().find(|(known, _)| *known == mark) {
            Some((_, sum)) => *sum += count,
            None => self.marks.push((mark, count)),
        }
    }
}

/// Whether somebody is in the part of the place that is drawn.
fn is_shown(person: &Pose, levels: Levels) -> bool {
    levels.shows_surface(person.view.surface) && levels.shows_spot(person.at)
}

/// The height in points of somebody's figure, if they are in view or nearly so.
pub fn height_in_view(person: &Pose, levels: Levels, lens: &Lens) -> Option<f32> {
    if !is_shown(person, levels) {
        return None;
    }
    let middle = person.point(levels) + Vec3::Z;
    let tall = lens.points_a_metre(middle) * FIGURE_HEIGHT;
    // The camera may have moved by the time that they are drawn.
    let margin = tall + 0.15 * lens.rect.height();
    lens.rect.expand(margin).contains(lens.project(middle)?).then_some(tall)
}

pub struct Sculptor<'a> {
    crowd: &'a Crowd,
    levels: Levels<'a>,
    framing: &'a Framing,
    gaps: Gaps,
    /// In newtons.
    safe_load: f32,
    shows_feelings: bool,
    shows_load: bool,
    /// Of clothes, so that the arrows of contagion stand out.
    paling: f32,
}

impl<'a> Sculptor<'a> {
    pub fn new(crowd: &'a Crowd, levels: Levels<'a>, framing: &'a Framing, safe_load: f32) -> Self {
        let has_arms = |person: &&Pose| {
            let tall = height_in_view(person, levels, &framing.lens).unwrap_or(0.0);
            matches!(framing.detail(tall), Detail::Close | Detail::Near)
        };
        Self {
            crowd,
            levels,
            framing,
            gaps: Gaps::among(crowd.walkers.iter().filter(has_arms)),
            safe_load,
            shows_feelings: framing.look.shows(FEELINGS, true),
            shows_load: framing.look.shows(LOAD, true),
            paling: if framing.look.shows(CONTAGION, false) { 0.5 } else { 0.0 },
        }
    }

    pub fn people(&self, people: &[Pose]) -> Batch {
        let mut batch = Batch::default();
        for person in people.iter().filter(|person| Some(person.view.id) != self.framing.witness) {
            if is_shown(person, self.levels) {
                let marks = self.note(&mut batch, person);
                if let Some(tall) = height_in_view(person, self.levels, &self.framing.lens) {
                    self.add(&mut batch, person, &marks, tall);
                }
            }
        }
        batch
    }

    pub fn ghosts(&self, ghosts: &[Pose]) -> Batch {
        // Where both branches agree, a ghost would only cloud the person.
        let is_apart = |ghost: &&Pose| {
            self.crowd.find(ghost.view.id).is_none_or(|twin| twin.at.distance(ghost.at) > 0.3)
        };
        let figure = |ghost: &Pose| {
            let tall = height_in_view(ghost, self.levels, &self.framing.lens)?;
            let figure = self.figure(ghost, GHOST, tall, |bearing| bearing);
            Some(Person { colours: [with_alpha(GHOST, 56); 5], ..figure })
        };
        let ghosts = ghosts.iter().filter(is_apart).filter_map(figure).collect();
        Batch { figures: Figures { ghosts, ..Figures::default() }, ..Batch::default() }
    }

    /// Counts somebody, on the screen or off it. Gives their marks.
    fn note(&self, batch: &mut Batch, person: &Pose) -> Vec<Mark> {
        let (view, site, feet) = (&person.view, self.levels.site, person.point(self.levels));
        let marks = match view.posture {
            Posture::Down => vec![Mark::Down],
            _ if person.has_fallen(&site.scene) => vec![Mark::Fallen],
            _ if self.shows_feelings => Mark::of_feelings(&view.emotions),
            _ => Vec::new(),
        };
        marks.iter().for_each(|&mark| batch.count(mark, 1));
        batch.down.extend((view.posture == Posture::Down).then_some(feet));
        let is_on_stair = site.home_of(view.surface) != view.surface;
        if person.is_queueing() || is_on_stair && view.posture == Posture::Upright {
            batch.queueing.push((feet, person.is_queueing()));
        }
        marks
    }

    fn add(&self, batch: &mut Batch, person: &Pose, marks: &[Mark], tall: f32) {
        let (view, scene, look) = (&person.view, &self.levels.site.scene, &self.framing.look);
        let (feet, detail) = (person.point(self.levels), self.framing.detail(tall));
        let mark = marks.first().copied();
        let load = view.load / self.safe_load;
        let (tint, share) = match mark {
            Some(Mark::Down) => (ASHEN, 0.85),
            _ if self.shows_load && load > 0.2 => {
                (of_load(load / GRAVEST_LOAD), ramp(load, 0.2, 0.45))
            }
            _ => (ASHEN, 0.0),
        };
        let top = mix(look.colouring.colour(view, scene, look.palette), ASHEN, self.paling);
        let is_staff = person.dress.role == Role::Staff;

        if detail == Detail::Far {
            let body = if share > 0.0 { mix(top, tint, share) } else { top };
            let crown = mark.map_or(body, |mark| mark.colour(look.palette));
            let scale = view.stature / FIGURE_HEIGHT * self.enlargement(tall);
            let is_low = matches!(view.posture, Posture::Down | Posture::Lying | Posture::Crawl);
            batch.figures.specks.push(Speck {
                point: feet.into(),
                scale: [1.15 * scale, if is_low { 0.3 * scale } else { scale }],
                body: with_alpha(if is_staff { VEST } else { body }, 255),
                crown: with_alpha(crown, 255),
            });
        } else {
            let is_squeezed = detail != Detail::Middle && view.posture == Posture::Upright;
            let squeeze =
                if is_squeezed { self.gaps.squeeze(person, &scene.plan.mesh) } else { 0.0 };
            let load = ramp(load, 0.1, 0.6);
            let mut figure = self.figure(person, top, tall, |own| Bearing { squeeze, load, ..own });
            self.add_aid(batch, &figure, view.posture, tall);
            for colour in figure.colours.iter_mut().filter(|_| share > 0.0) {
                *colour = with_alpha(mix([colour[0], colour[1], colour[2]], tint, share), 255);
            }
            batch.figures.posed[detail as usize].push(figure);
        }

        if mark.is_some_and(|mark| mark.is_harm() || detail != Detail::Far) {
            batch.claims.push(Claim::new(person, feet, marks, (tall, share), self.framing));
        }
        if mark == Some(Mark::Down) {
            batch.wash.glow(feet + Vec3::Z * 2.0 * PAINT, 1.25, HARM, 255);
            batch.wash.ring(feet + Vec3::Z * 2.0 * PAINT, 1.0, 0.07, with_alpha(HARM, 220));
        }
        batch.spots.extend(self.framing.lens.project(feet + Vec3::Z));
        batch.is_loaded |= share > 0.5 && tint != ASHEN;
        batch.has_staff |= is_staff;
    }

    fn enlargement(&self, tall: f32) -> f32 {
        (FEWEST_PIXELS / (tall * self.framing.pixels)).max(1.0)
    }

    fn figure(
        &self,
        person: &Pose,
        top: Rgb,
        tall: f32,
        add: impl Fn(Bearing) -> Bearing,
    ) -> Person {
        let (feet, bearing) = person.bearing(self.levels, self.crowd.time);
        let is_in_bed = person.view.posture == Posture::Lying;
        let joints = Joints::of(&add(Bearing { is_in_bed, ..bearing }));
        let figure = person.dress.figure(&joints, person.view.stature, top);
        Person {
            point: feet.into(),
            heading: person.heading.to_angle(),
            scale: figure.scale * self.enlargement(tall),
            // Small figures are drawn stouter, so that their colour shows.
            girth: figure.girth * (1.4 - tall * self.framing.pixels / 70.0).max(1.0),
            hips: figure.hips + if is_in_bed { MATTRESS / figure.scale } else { 0.0 },
            garments: if is_in_bed { 0 } else { figure.garments },
            ..figure
        }
    }

    /// The wheelchair or the bed under a figure.
    fn add_aid(&self, batch: &mut Batch, figure: &Person, posture: Posture, tall: f32) {
        let (aids, scale) = match posture {
            Posture::Seated => (&mut batch.figures.wheelchairs, figure.scale),
            Posture::Lying => (&mut batch.figures.beds, self.enlargement(tall)),
            _ => return,
        };
        let mut colours = [with_alpha(FRAME, 255); 5];
        colours[0] = figure.colours[0];
        let &Person { point, heading, .. } = figure;
        aids.push(Person {
            point,
            heading,
            scale,
            girth: 1.0,
            hips: HIP,
            colours,
            ..Person::zeroed()
        });
    }
}

impl Framing {
    /// That of a figure which is `tall` points high.
    pub fn detail(&self, tall: f32) -> Detail {
        Detail::for_pixels(tall * self.pixels, self.is_fine)
    }
}
