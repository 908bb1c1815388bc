//! The 3D view of one scene: its camera, its crowd, and the picture that they make.

mod animator;
mod badges;
mod captions;
mod compose;
mod figures;
mod layers;
mod legends;
pub mod look;
mod people;
mod subject;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::math::{Vec2, Vec3};
use bevy_egui::egui::{Pos2, Rect};
use throng_model::frame::PersonId;

use super::camera::{Lens, Orbit};
use super::draw::colouring::Colouring;
use super::draw::crowd::Pose;
use super::draw::fields::is_tangible;
use super::draw::{Floors, Levels, Site};
use super::moment::Moment;
use animator::{Animator, Framing};
use compose::Kept;
use figures::height_in_view;
use look::{
    CONTAGION, DEBRIEF, DENSITY, FEELINGS, LABELS, LOAD, Look, QUEUES, Quality, TRAILS, Viewpoint,
};

/// How fast the camera closes on where it should be, a second.
const EASING: f32 = 9.0;

pub struct SceneView {
    pub site: Arc<Site>,
    pub look: Look,
    /// Where the user has put the camera, before the viewpoint has its say.
    pub orbit: Orbit,
    pub chosen: Option<PersonId>,
    /// Whether the camera keeps the whole place in view. Moving it by hand ends that.
    pub framing: bool,
    /// Whether the processor draws the picture, for want of a graphics card.
    pub in_software: bool,
    /// A camera that is fixed within the place, and rules out every other.
    pub mounted: Option<Orbit>,
    animator: Animator,
    /// Where the camera is on its way there; nowhere, before the first picture.
    camera: Option<Orbit>,
    rect: Rect,
    /// To each point of the screen.
    pixels: f32,
    settled: bool,
    kept: Kept,
}

/// A spot of walkable ground.
#[derive(Clone, Copy, Debug)]
pub struct GroundPoint {
    pub floor: u32,
    pub at: Vec2,
}

impl SceneView {
    pub fn new(site: Arc<Site>) -> Self {
        let mut look = Look { floors: site.best_floors(), ..Look::default() };
        // A crowd of one personality would be all of one colour. In a drill, groups may be secret.
        let mut kinds =
            site.scene.groups.iter().flat_map(|group| &group.personalities).map(|(kind, _)| kind);
        let first = kinds.next();
        let groups = site.scene.file.groups.len();
        if kinds.all(|kind| Some(kind) == first)
            && (2..=10).contains(&groups)
            && site.scene.file.drill.is_none()
        {
            look.colouring = Colouring::Group;
        }
        Self {
            site,
            look,
            orbit: Orbit::default(),
            chosen: None,
            framing: true,
            in_software: false,
            mounted: None,
            animator: Animator::default(),
            camera: None,
            rect: Rect::from_min_size(Pos2::ZERO, [1.0, 1.0].into()),
            pixels: 1.0,
            settled: false,
            kept: Kept::default(),
        }
    }

    /// Takes over the camera and the look of the scene view that this one replaces.
    pub fn inherit(&mut self, old: &Self) {
        let shift = (old.site.origin - self.site.origin).as_vec2().extend(0.0);
        (self.look, self.orbit, self.framing) = (old.look.clone(), old.orbit, old.framing);
        self.orbit.focus += shift;
        match self.look.floors {
            Floors::One(floor) if floor as usize >= self.site.floors.len() => {
                self.look.floors = Floors::One(0)
            }
            Floors::Section(stair) if stair as usize >= self.site.sections.len() => {
                self.look.floors = self.site.best_floors()
            }
            _ => {}
        }
    }

    /// Looks at the same spot from the same place as `other`, which has been aimed.
    pub fn mirror(&mut self, other: &Self) {
        self.inherit(other);
        (self.chosen, self.in_software) = (other.chosen, other.in_software);
    }

    /// Another scene view with the same camera and look.
    pub fn understudy(&self) -> Self {
        let mut scene_view = Self { chosen: self.chosen, ..Self::new(self.site.clone()) };
        scene_view.inherit(self);
        scene_view
    }

    pub fn levels(&self) -> Levels<'_> {
        Levels { site: &self.site, floors: self.floors() }
    }

    /// The camera can rule out the floors that were asked for.
    fn floors(&self) -> Floors {
        let theirs =
            self.subject().map(|walker| Floors::One(self.site.home_of(walker.view.surface)));
        match (self.look.viewpoint, self.look.floors) {
            _ if self.mounted.is_some() => Floors::All,
            (Viewpoint::Eyes, _) if theirs.is_some() => Floors::All,
            (Viewpoint::Follow, floors) => theirs.unwrap_or(floors),
            (Viewpoint::Plan, Floors::Apart | Floors::SeeThrough | Floors::Section(_)) => {
                Floors::Beside
            }
            (_, floors) => floors,
        }
    }

    pub fn subject(&self) -> Option<&Pose> {
        self.animator.latest.crowd.find(self.chosen?)
    }

    /// The person through whose eyes the picture is taken.
    fn witness(&self) -> Option<&Pose> {
        self.subject().filter(|_| self.look.viewpoint == Viewpoint::Eyes)
    }

    /// Whether the picture is taken from within the place.
    fn is_within(&self) -> bool {
        self.witness().is_some() || self.mounted.is_some()
    }

    pub fn lens(&self) -> Lens {
        self.camera.unwrap_or(self.orbit).lens(self.rect)
    }

    pub fn set_viewpoint(&mut self, viewpoint: Viewpoint) {
        if viewpoint == Viewpoint::Follow {
            self.orbit = self.orbit.close_up();
        }
        if viewpoint == Viewpoint::Orbit {
            self.orbit = Orbit::default();
        }
        self.framing = matches!(viewpoint, Viewpoint::Orbit | Viewpoint::Plan);
        (self.look.viewpoint, self.settled) = (viewpoint, false);
    }

    /// Whether another picture of the same moment would be the same.
    pub fn is_settled(&self) -> bool {
        self.settled
    }

    /// Moves the crowd on by `simulated` seconds towards the moment. A large one is drawn as it
    /// was a frame ago, while other threads work on the next.
    pub fn follow(&mut self, moment: &Arc<Moment>, simulated: f64) {
        self.animator.follow(&self.site, moment, self.framing_now(), simulated);
        self.settled = true;
    }

    /// The same, but waits for the crowd. With no time to move on by, it catches up with the camera.
    pub fn follow_now(&mut self, moment: &Arc<Moment>, simulated: f64) {
        self.animator.collect(true);
        self.follow(moment, simulated);
        self.animator.collect(true);
    }

    fn framing_now(&self) -> Framing {
        Framing {
            look: self.look.clone(),
            floors: self.floors(),
            lens: self.lens(),
            pixels: self.pixels,
            is_fine: match self.look.quality {
                Quality::Automatic => !self.in_software,
                quality => quality == Quality::Fine,
            },
            witness: self.witness().map(|walker| walker.view.id),
            is_within: self.is_within(),
        }
    }

    /// Moves the camera on by `real` seconds, for a view that fills `rect`, with `pixels` to a point.
    pub fn aim(&mut self, rect: Rect, pixels: f32, real: f32) {
        (self.rect, self.pixels) = (rect, pixels);
        if self.mounted.is_some() {
            self.settled &= std::mem::replace(&mut self.camera, self.mounted) == self.mounted;
            return;
        }
        let subject = self
            .subject()
            .map(|walker| (walker.point(self.levels()), walker.heading, walker.eye_height()));
        let mut goal = match self.look.viewpoint {
            Viewpoint::Plan => self.orbit.plan(),
            _ if !self.framing => self.orbit,
            _ => match self.floors() {
                Floors::Beside => self.orbit.square_on(),
                Floors::Apart => self.orbit.lowered(),
                Floors::SeeThrough => self.orbit.side_on(Orbit::default().heading),
                Floors::Section(stair) => {
                    self.orbit.side_on(self.site.sections[stair as usize].heading())
                }
                Floors::One(_) | Floors::All => self.orbit,
            },
        };
        // The first drag must start from the angle in view.
        if self.framing && self.look.viewpoint == Viewpoint::Orbit {
            self.orbit = goal;
        }
        match (self.look.viewpoint, subject) {
            (Viewpoint::Follow, Some((point, ..))) => goal.focus = point + Vec3::Z,
            (Viewpoint::Eyes, Some((point, heading, eyes))) => {
                goal = Orbit::from_eyes(point + Vec3::Z * eyes, heading.to_angle());
            }
            (Viewpoint::Follow | Viewpoint::Eyes, None) => self.set_viewpoint(Viewpoint::Orbit),
            _ if self.framing => goal.fit(&self.levels().outline(), rect),
            _ => {}
        }
        if self.look.viewpoint != Viewpoint::Eyes {
            (self.orbit.focus, self.orbit.span) = (goal.focus, goal.span);
        }
        let camera =
            self.camera.map_or(goal, |camera| camera.towards(goal, 1.0 - (-EASING * real).exp()));
        self.settled &= camera == goal;
        self.camera = Some(camera);
    }

    /// The ground that is seen at a spot on the screen.
    pub fn ground_at(&self, pointer: Pos2) -> Option<GroundPoint> {
        let (levels, plan) = (self.levels(), &self.site.scene.plan);
        let spots = levels
            .shown()
            .filter_map(|floor| Some(GroundPoint { floor, at: self.on_floor(pointer, floor)? }));
        let walkable =
            spots.filter(|spot| plan.mesh.locate(spot.floor as usize, spot.at).is_some());
        walkable.max_by(|a, b| {
            levels.ground(a.floor, a.at).z.total_cmp(&levels.ground(b.floor, b.at).z)
        })
    }

    /// Where a floor is seen at a spot on the screen, walkable or not.
    pub fn on_floor(&self, pointer: Pos2, floor: u32) -> Option<Vec2> {
        // Each round corrects for hills.
        let closer = |at, _| {
            let seen = self.lens().on_level(pointer, self.levels().ground(floor, at).z)?;
            Some((seen - self.levels().shift(floor)).truncate())
        };
        (0..4).try_fold(self.orbit.focus.truncate(), closer)
    }

    pub fn person_at(&self, pointer: Pos2) -> Option<PersonId> {
        let (levels, lens) = (self.levels(), self.lens());
        let near = self.animator.latest.crowd.walkers.iter().filter_map(|walker| {
            let tall = height_in_view(walker, levels, &lens)?;
            let gap = lens.project(walker.point(levels) + Vec3::Z * 1.1)?.distance(pointer);
            (gap < (tall * 0.45).max(12.0)).then_some((walker.view.id, gap))
        });
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }

    /// The overlays on offer, each with whether it is in view at the start.
    pub fn overlays(&self, moment: &Moment) -> Vec<(&'static str, bool)> {
        let of_props = moment.props.iter().filter_map(|prop| prop.overlay);
        let of_props = self.site.overlays.iter().copied().chain(of_props).map(|name| (name, false));
        let of_fields = moment.fields.iter().map(|field| (field.name, is_tangible(field)));
        let mut overlays =
            vec![(LABELS, true), (FEELINGS, true), (QUEUES, true), (CONTAGION, false)];
        overlays.extend([(DENSITY, false), (TRAILS, false)]);
        overlays.extend(self.site.scene.venue.crush.then_some((LOAD, true)));
        for overlay in of_props.chain(of_fields) {
            if overlay.0 != DEBRIEF && overlays.iter().all(|known| known.0 != overlay.0) {
                overlays.push(overlay);
            }
        }
        overlays
    }
}
