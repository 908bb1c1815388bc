//! What a scene offers a trainer: bookmarks, buttons of its own, and a drill.

mod decision;
mod inject;

use serde::{Deserialize, Serialize};
use throng_document::same_name;
use throng_model::Figures;
use throng_model::intervention::Intervention;
use throng_model::shape::Point;

use super::Scene;
use super::checker::Checker;
use super::claim::Claim;
use super::file::SceneFile;
pub use decision::Decision;
pub use inject::{Case, Inject};

const NO_MEASURES: &str = "the window does not take `measures`, so a drill cannot name one";

/// A moment with a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bookmark {
    pub name: String,
    pub at: f64,
}

/// A button in the window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Control {
    pub name: String,
    #[serde(rename = "do")]
    pub actions: Vec<Intervention>,
}

/// An exercise. The scene's events and fires stay hidden from the trainee until the debrief.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drill {
    pub briefing: String,
    /// What the trainee may use, besides the scene's controls.
    #[serde(default)]
    pub tools: Vec<Tool>,
    /// If there are any, the trainee sees the place through these alone.
    #[serde(default)]
    pub cameras: Vec<Camera>,
    /// The seconds from an order to its effect.
    #[serde(default)]
    pub order_time: f64,
    #[serde(default)]
    pub injects: Vec<Inject>,
    pub objectives: Vec<Objective>,
    /// The orders that earn marks.
    #[serde(default)]
    pub decisions: Vec<Decision>,
    /// The orders that fail an attempt.
    #[serde(default)]
    pub mistakes: Vec<Decision>,
    /// Further rows for the debrief's table.
    #[serde(default)]
    pub figures: Vec<Row>,
    /// What the debrief ends with.
    #[serde(default)]
    pub lesson: String,
}

/// A fixed viewpoint within the place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    pub name: String,
    #[serde(default)]
    pub floor: Option<String>,
    pub at: Point,
    pub towards: Point,
}

/// A way of changing a run with the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tool {
    Fire,
    PutOut,
    /// Puts out only a small fire.
    Extinguisher,
    Door,
    Barrier,
    People,
    Steward,
    /// Sends a team to a room.
    Team,
    Alarm,
    Announce,
    /// Picks out one person.
    Accuse,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    pub name: String,
    pub claim: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    pub name: String,
    /// A path into the run's figures, such as `exits.east.count`.
    pub figure: String,
}

impl Objective {
    /// Why the results fall short of it, if they do.
    pub fn shortfall(&self, results: &Figures) -> Option<String> {
        match self.claim.parse::<Claim>() {
            Ok(claim) => claim.breach(&|figure| figure.look_up(results).ok()?),
            Err(cause) => Some(cause),
        }
    }
}

pub(super) fn check_all(check: &mut Checker, file: &SceneFile, scene: &Scene) {
    check.each("bookmarks", &file.bookmarks, |check, bookmark| {
        check.declare("bookmark", &bookmark.name);
        check.within("at", bookmark.at, 0.0..=scene.time_limit);
    });
    file.controls
        .iter()
        .flat_map(|control| &control.actions)
        .for_each(|action| check.names.learn(action));
    check.each("controls", &file.controls, |check, control| {
        check.declare("control", &control.name);
        if control.actions.is_empty() {
            check.error("do", "a control needs at least one intervention");
        }
        check.each("do", &control.actions, |check, action| check.intervention(action, scene));
    });
    if let Some(drill) = &file.drill {
        check.field("drill", |check| check_drill(check, drill, scene));
    }
}

fn check_drill(check: &mut Checker, drill: &Drill, scene: &Scene) {
    check.within("order_time", drill.order_time, 0.0..=600.0);
    check.each("cameras", &drill.cameras, |check, camera| {
        check.declare("camera", &camera.name);
        let floor = check.floor(&camera.floor);
        if scene.plan.locate(floor, camera.at.into()).is_none() {
            check.error("at", "a camera stands on walkable ground");
        }
    });
    inject::check_all(check, &drill.injects, scene);
    for (field, decisions) in [("decisions", &drill.decisions), ("mistakes", &drill.mistakes)] {
        check.each(field, decisions, |check, decision| decision.check(check, scene));
    }
    if drill.objectives.is_empty() {
        check.error("objectives", "a drill needs at least one objective");
    }
    check.each("objectives", &drill.objectives, |check, objective| {
        match objective.claim.parse::<Claim>() {
            Err(cause) => _ = check.error("claim", cause),
            Ok(claim) if claim.references().iter().any(|figure| figure.variant.is_some()) => {
                check.error(
                    "claim",
                    "an objective is about the trainee's own run, so it cannot name a variant",
                );
            }
            Ok(claim) if claim.references().iter().any(|figure| is_measure(&figure.path[0])) => {
                check.error("claim", NO_MEASURES);
            }
            Ok(_) => {}
        }
    });
    check.each("figures", &drill.figures, |check, row| {
        if row.figure.split('.').next().is_some_and(is_measure) {
            check.error("figure", NO_MEASURES);
        }
    });
}

fn is_measure(branch: &str) -> bool {
    same_name(branch, "measures")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_trainee_could_never_meet_or_use_is_refused() {
        let objective = |claim| {
            format!(r#"drill: (briefing: "", objectives: [(name: "a", claim: "{claim}")])"#)
        };
        for (fields, cause) in [
            (objective("down =="), "claim"),
            (objective("other:down == 0"), "cannot name a variant"),
            (objective("Measures.pen.density < 4"), "does not take `measures`"),
            (
                objective("down == 0")
                    .replace("])", r#"], figures: [(name: "a", figure: "measures.a.flow")])"#),
                "does not take `measures`",
            ),
            (r#"drill: (briefing: "", objectives: [])"#.into(), "at least one objective"),
            (
                objective("down == 0").replace(
                    "])",
                    r#"], decisions: [(name: "a", cue: "bang", any_of: [SoundAlarm()])])"#,
                ),
                "`bang`",
            ),
            (
                objective("down == 0").replace("])", r#"], injects: [(one_of: [])])"#),
                "at least one case",
            ),
            (r#"bookmarks: [(name: "late", at: 601)]"#.into(), "not between 0 and 600"),
            (r#"controls: [(name: "a", do: [Open("hatch")])]"#.into(), "`hatch`"),
        ] {
            let text =
                format!("(version: 1, floors: [(walkable: [Rect((0, 0), (4, 4))])], {fields})");
            let error = Scene::from_ron(&text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn an_objective_finds_its_figure_in_any_letter_case() {
        let mut results = Figures::default();
        results.set(&["exits", "East", "count"], 3);
        let objective = Objective { name: "a".into(), claim: "exits.east.count == 3".into() };
        assert_eq!(objective.shortfall(&results), None);
    }
}
