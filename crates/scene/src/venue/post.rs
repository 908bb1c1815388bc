//! Posts: lines that stewards stand along, and the checks of their orders.

use serde::{Deserialize, Serialize};
use throng_document::suggest;
use throng_geometry::{Line, Region};
use throng_model::intervention::Intervention;
use throng_model::shape::Point;

use crate::checker::Checker;
use crate::plan::Plan;

/// In metres.
const LONGEST_POST: f64 = 200.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawPost {
    pub name: String,
    #[serde(default)]
    pub floor: Option<String>,
    pub from: Point,
    pub to: Point,
    /// Any point on the side whose people they stop; by default they stop both sides.
    #[serde(default)]
    pub facing: Option<Point>,
}

#[derive(Clone, Debug)]
pub struct Post {
    pub name: String,
    pub floor: usize,
    pub line: Line,
    /// Whether they stop only those to the left of `line`.
    pub one_sided: bool,
}

impl RawPost {
    /// The post that an intervention sets up, if it sets one up.
    pub fn set_up_by(intervention: &Intervention) -> Option<Self> {
        let Intervention::PostStewards { name, from, to, facing, floor } = intervention else {
            return None;
        };
        Some(Self {
            name: name.clone(),
            floor: floor.clone(),
            from: *from,
            to: *to,
            facing: *facing,
        })
    }

    pub fn check(&self, check: &mut Checker, plan: &Plan) -> Post {
        let before = check.errors();
        let (floor, mut line) = (check.floor(&self.floor), check.line(self.from, self.to));
        let ground = plan.floors.get(floor).filter(|_| check.errors() == before);
        let is_off =
            |ground: &Region| !(0..=100).any(|n| ground.contains(line.at(f64::from(n) / 100.0)));
        if line.length() > LONGEST_POST {
            check.error("to", format!("a post is at most {LONGEST_POST} m long"));
        } else if ground.is_some_and(|ground| is_off(&ground.walkable)) {
            check.error("from", "this line crosses no walkable ground").place =
                Some((floor, line.at(0.5)));
        }
        match self.facing.map(|point| line.side(check.point("facing", point))) {
            Some(side) if side.abs() < 1e-6 => {
                _ = check.error("facing", "this point must lie to one side of the line")
            }
            Some(..0.0) => line = Line::new(line.b, line.a),
            _ => {}
        }
        Post { name: self.name.clone(), floor, line, one_sided: self.facing.is_some() }
    }
}

impl Checker {
    pub(super) fn order(&mut self, intervention: &Intervention, plan: &Plan) {
        if let Some(post) = RawPost::set_up_by(intervention) {
            post.check(self, plan);
        }
        match intervention {
            Intervention::Hold(post) | Intervention::Cordon(post) | Intervention::Release(post) => {
                _ = self.find("", "post", post)
            }
            Intervention::Meter(post, rate) => {
                self.find("", "post", post);
                self.within("", *rate, 0.001..=100.0);
            }
            Intervention::Divert(post, to) => {
                self.find("", "post", post);
                let kinds = ["exit", "focus"];
                if kinds.iter().all(|kind| self.names.index(kind, to).is_none()) {
                    let known = kinds.iter().flat_map(|kind| self.names.of(kind));
                    let advice = suggest(to, &known.map(String::as_str).collect::<Vec<_>>());
                    self.error("", format!("there is no exit or focus `{to}`; {advice}"));
                }
            }
            _ => {}
        }
    }
}
