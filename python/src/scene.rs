//! A checked scene, with the syntax tree that gives it again in any folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::json;
use throng_analysis::report::{floor_plan, plan_legend};
use throng_analysis::sketch::{Outline, Sketch};
use throng_document::{Diagnostic, Node, SceneError, print, same_name, suggest};
use throng_model::files::{FileError, folder_of, write_atomically};
use throng_scene::origin::{Origin, inline_files};
use throng_scene::text::{LoadOptions, SceneText};

use crate::failure::{Failure, Fallible};
use crate::threads::{long_job, on_own_stack};

/// Stands for the file of a text that Python wrote. Its lines would mean nothing to the user.
const UNWRITTEN: &str = "<python>";

/// A variant, settings and a seed.
type Changes = (Option<String>, Vec<String>, Option<u64>);

#[pyclass(frozen, module = "throng._native")]
#[derive(Clone)]
pub struct Scene {
    pub checked: Arc<throng_scene::Scene>,
    /// As it was written, with its base and changes applied and its shapes' files read in.
    tree: Arc<Node>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

fn absolute(folder: &Path) -> Fallible<PathBuf> {
    let found = std::path::absolute(Path::new(".").join(folder));
    Ok(found.map_err(|cause| FileError::reading(folder, cause))?)
}

fn unwritten(folder: &Path) -> Origin {
    Origin::File(folder.join(UNWRITTEN))
}

fn message(diagnostic: &Diagnostic) -> String {
    let placed = diagnostic.plain();
    let message =
        if placed.contains(&format!("{UNWRITTEN}:")) { diagnostic.told() } else { placed };
    match message.split_once(UNWRITTEN) {
        Some((_, rest)) => format!("the scene{rest}"),
        None => message,
    }
}

impl From<SceneError> for Failure {
    fn from(SceneError(diagnostics): SceneError) -> Self {
        Self::Scene(Vec::from_iter(diagnostics.iter().map(message)).join("\n"))
    }
}

impl Scene {
    pub fn load(text: &SceneText, (variant, sets, seed): Changes) -> Fallible<Self> {
        let options = LoadOptions { variant, sets, seed };
        let mut loaded = text.load(&options)?;
        // The script may change its working folder before the scene is run or saved.
        loaded.scene.folder = absolute(&loaded.scene.folder)?;
        let (mut tree, _) = text.syntax_tree(&options);
        if options.variant.is_none() {
            tree.items.extend(text.own.field("variants").cloned());
        }
        tree.walk(&mut |node| {
            // A picture to trace has no form but a file. One that only a variant names may be missing.
            if node.is_keyword("File") && !node.key().is_some_and(|key| same_name(key, "image")) {
                _ = inline_files(node, &loaded.scene.folder);
            }
        });
        let warnings = loaded.warnings.iter().map(message).collect();
        Ok(Self { checked: loaded.scene.into(), tree: tree.into(), warnings })
    }

    /// Reads a text that has no file, as if it lay in `folder`.
    pub fn read(text: &str, folder: &Path) -> Fallible<SceneText> {
        Ok(SceneText::new(unwritten(&absolute(folder)?), text)?)
    }

    /// Its own text, to be loaded with other options.
    pub fn reread(&self) -> Fallible<SceneText> {
        Self::read(&print(&self.tree), &self.checked.folder)
    }

    fn tree_in(&self, folder: &Path) -> Fallible<Node> {
        let mut tree = Node::clone(&self.tree);
        unwritten(&self.checked.folder).rebase(&mut tree, &absolute(folder)?);
        Ok(tree)
    }

    /// Whether the two are written alike, and so have the same runs.
    pub fn is_same(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.checked, &other.checked);
        // FDS output is the one input that a tree names and does not hold.
        let has_same_hazards = own.file.fds.is_none() || own.folder == theirs.folder;
        Arc::ptr_eq(own, theirs) || has_same_hazards && self.tree == other.tree
    }
}

#[pymethods]
impl Scene {
    #[staticmethod]
    fn open(py: Python, path: PathBuf, changes: Changes) -> PyResult<Self> {
        long_job(py, move |_| Self::load(&SceneText::open(path)?, changes))
    }

    /// From the user's own RON, whose errors keep their lines.
    #[staticmethod]
    fn parse(py: Python, text: String, changes: Changes) -> PyResult<Self> {
        long_job(py, move |_| Self::load(&SceneText::new(Origin::Memory, &text)?, changes))
    }

    /// From RON that Python wrote, laid over `base`.
    #[staticmethod]
    fn build(py: Python, text: String, folder: PathBuf, base: Option<&Self>) -> PyResult<Self> {
        let base = base.cloned();
        long_job(py, move |_| {
            let mut text = Self::read(&text, &folder)?;
            if let Some(base) = base {
                text.base.insert(base.tree_in(&folder)?).take("variants");
            }
            Self::load(&text, Changes::default())
        })
    }

    fn changed(&self, py: Python, changes: Changes) -> PyResult<Self> {
        let scene = self.clone();
        long_job(py, move |_| Self::load(&scene.reread()?, changes))
    }

    /// The RON that gives this scene when it lies in `folder`.
    fn text(&self, py: Python, folder: PathBuf) -> Fallible<String> {
        on_own_stack(py, || Ok(print(&self.tree_in(&folder)?)))
    }

    fn save(&self, py: Python, path: PathBuf) -> Fallible<()> {
        let text = self.text(py, folder_of(&path).into())?;
        Ok(py.detach(|| write_atomically(&path, text))?)
    }

    #[getter]
    fn folder(&self) -> &Path {
        &self.checked.folder
    }

    /// Its names, numbers and outlines, as JSON.
    fn facts(&self, py: Python) -> Fallible<String> {
        let scene = &self.checked;
        on_own_stack(py, || {
            let sketch = Sketch::of(scene);
            let surfaces = sketch.surfaces().enumerate().map(|(index, (name, outline))| {
                let (floor, stair) = (scene.plan.storey_of(index), scene.plan.whole_stair(index));
                let part = scene.plan.stair(index).map_or(name, |flight| &flight.name);
                let name = stair.unwrap_or(name);
                json!({"name": name, "part": part, "floor": floor, "outline": outline})
            });
            let rooms = scene.plan.rooms.iter().map(|room| {
                json!({"name": room.name, "floor": room.floor, "outline": Outline::of(&room.area)})
            });
            let variants = self.tree.field("variants").map_or(&[][..], |list| &list.items);
            let facts = json!({
                "name": scene.name,
                "seed": scene.seed,
                "time_limit": scene.time_limit,
                "time_step": scene.time_step,
                "people": scene.groups.iter().map(|group| group.placement.count).sum::<u32>(),
                "has_lifts": !scene.file.lifts.is_empty(),
                "origin": scene.plan.origin,
                "floors": scene.names.of("floor"),
                "surfaces": Vec::from_iter(surfaces),
                "rooms": Vec::from_iter(rooms),
                "exits": sketch.exits[..scene.plan.ordinary_exits().len()],
                "groups": sketch.groups,
                "personalities": sketch.personalities,
                "variants": Vec::from_iter(variants.iter().filter_map(Node::name)),
                "credits": sketch.credits,
            });
            Ok(facts.to_string())
        })
    }
}

/// The SVG of some floors, each with marks in metres from the plan's origin; and their legend.
pub type Plans = (Vec<String>, Vec<(&'static str, String)>);

pub fn plans(scene: &throng_scene::Scene, sketch: &Sketch, marks: &[(usize, String)]) -> Plans {
    let plan =
        |(floor, marks): &(usize, String)| floor_plan(sketch, *floor, scene.plan.origin, marks);
    (marks.iter().filter_map(plan).collect(), plan_legend(sketch))
}

#[pyfunction]
pub fn shipped_scenes() -> Vec<&'static str> {
    throng_scene::shipped::names().collect()
}

/// What to say of a name that is not among those known.
#[pyfunction]
pub fn advice(found: &str, known: Vec<String>) -> String {
    suggest(found, &Vec::from_iter(known.iter().map(String::as_str)))
}

/// The text without its comments, if it is exactly one RON value.
#[pyfunction]
pub fn tidy_value(py: Python, text: &str) -> Fallible<Option<String>> {
    on_own_stack(py, || {
        let Ok(mut value) = Node::parse(text) else {
            return Ok(None);
        };
        value.walk(&mut |node| node.comments = None);
        // What is printed at the top has a line for each item, so it is printed within a list.
        let list = print(&Node::list([value]));
        Ok(list
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(",\n]\n"))
            .map(|item| item.trim().into()))
    })
}
