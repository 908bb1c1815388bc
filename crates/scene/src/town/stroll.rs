//! The goal of walking about a town, trip after trip.

use serde::{Deserialize, Serialize};
use throng_model::distribution::Distribution;
use throng_model::town::{
    Class, MAX_TASTE, Method, TRIP_LENGTHS, Tastes, USUAL_ALPHA, USUAL_VARIETY,
};

use crate::checker::{Checker, LATEST};
use crate::floor::Floor;
use crate::group::Group;
use crate::navigation::Navigation;

/// The defaults are ours, but for α, which is that of Zonta et al.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stroll {
    /// Of each trip, in metres.
    pub length: Distribution,
    pub method: Method,
    pub alpha: f64,
    pub tastes: RawTastes,
    pub variety: f64,
    /// The seconds from one pause to the next.
    pub walk: Distribution,
    pub pause: Distribution,
    /// If there are any, one of the group does one of these in place of strolling.
    pub stranger: Vec<Oddity>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RawTastes {
    pub building: f64,
    pub amenity: f64,
    pub natural: f64,
    pub office: f64,
    pub shop: f64,
    pub sport: f64,
}

/// What sets a stranger apart.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Oddity {
    /// Keeps a little way behind one other person.
    Follow,
    /// Hangs about one spot.
    Loiter,
    /// Goes round and round one block.
    Circle,
}

impl Default for Stroll {
    fn default() -> Self {
        Self {
            length: Distribution::Uniform(400.0, 2000.0),
            method: Method::default(),
            alpha: USUAL_ALPHA,
            tastes: RawTastes::default(),
            variety: USUAL_VARIETY,
            walk: Distribution::Exponential(240.0),
            pause: Distribution::LogNormal(2.8, 0.7),
            stranger: Vec::new(),
        }
    }
}

impl Default for RawTastes {
    fn default() -> Self {
        Self { building: 1.0, amenity: 1.0, natural: 1.0, office: 1.0, shop: 1.0, sport: 1.0 }
    }
}

impl RawTastes {
    pub fn by_class(self) -> Tastes {
        [self.building, self.amenity, self.natural, self.office, self.shop, self.sport]
    }
}

impl Stroll {
    pub fn check(&self, check: &mut Checker) -> Self {
        check.distribution(
            "length",
            self.length,
            *TRIP_LENGTHS.start() as f32..=*TRIP_LENGTHS.end() as f32,
        );
        check.within("alpha", self.alpha, 0.0..=1.0);
        check.within("variety", self.variety, 0.0..=1.0);
        check.distribution("walk", self.walk, 1.0..=LATEST as f32);
        check.distribution("pause", self.pause, 0.0..=LATEST as f32);
        check.field("tastes", |check| {
            for (class, taste) in Class::ALL.into_iter().zip(self.tastes.by_class()) {
                check.within(class.name(), taste, 0.0..=MAX_TASTE);
            }
        });
        self.clone()
    }
}

impl Group {
    pub fn hides_a_stranger(&self) -> bool {
        self.goal.stroll.as_ref().is_some_and(|stroll| !stroll.stranger.is_empty())
    }
}

/// Strollers need streets, and one stranger is all that a scene can score.
pub fn check_groups(check: &mut Checker, groups: &[Group], floors: &[Floor]) {
    // An empty floor has had its error already.
    let has_streets = |floor: &Floor| {
        floor.walkable.is_empty()
            || floor.town.as_ref().is_some_and(|town| !town.streets.is_empty())
    };
    for group in groups.iter().filter(|group| group.goal.stroll.is_some()) {
        if !floors.get(group.placement.floor).is_none_or(has_streets) {
            check.error(
                "groups",
                format!("`{}` strolls, so its floor needs a `town` with streets", group.name),
            );
        }
        if !matches!(group.navigation, Navigation::Waypoints | Navigation::Aesthetic) {
            check.error(
                "groups",
                format!("`{}` strolls, so its `navigation` must be `Waypoints`", group.name),
            );
        }
    }
    if groups.iter().filter(|group| group.hides_a_stranger()).count() > 1 {
        check.error("groups", "only one group may have a `stranger`");
    }
}
