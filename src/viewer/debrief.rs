//! Marks an attempt at a drill on a thread of its own, and saves it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use miette::IntoDiagnostic;
use throng_analysis::timeline::Branch;
use throng_analysis::training::{Attempt, Marks, effect_of};
use throng_scene::Scene;

use super::runner::spawn;
use super::saving::unused_path_in;

/// Each order's effect takes a whole run to find, so only the first few are looked into.
pub const MOST_EFFECTS: usize = 8;

#[derive(Default)]
pub struct Debrief {
    /// Whether the run was made as a drill, with no rewinding. Only such a run is saved.
    pub is_attempt: bool,
    /// Where it has been saved.
    pub path: Option<PathBuf>,
    findings: Option<Arc<Mutex<Findings>>>,
}

#[derive(Clone, Default)]
pub struct Findings {
    pub marks: Option<Marks>,
    /// What each order changed, as far as that is known yet.
    pub effects: Vec<String>,
}

/// Who is at the window, and where their attempts go.
pub struct Trainee {
    pub name: String,
    pub folder: String,
    /// Whether the name was given before the attempt.
    pub has_signed_in: bool,
}

impl Default for Trainee {
    fn default() -> Self {
        Self { name: String::new(), folder: "attempts".into(), has_signed_in: false }
    }
}

impl Debrief {
    pub fn new(is_attempt: bool) -> Self {
        Self { is_attempt, ..Self::default() }
    }

    /// What is known so far of a branch that has ended. The first call starts the work.
    pub fn findings(&mut self, scene: &Arc<Scene>, branch: &Branch) -> Findings {
        let findings = self.findings.get_or_insert_with(|| {
            let shared = Arc::<Mutex<Findings>>::default();
            let (theirs, scene, branch) = (shared.clone(), scene.clone(), branch.clone());
            spawn("debrief", move || look_into(&scene, &branch, &theirs));
            shared
        });
        findings.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn is_working(&self) -> bool {
        self.findings.as_ref().is_some_and(|findings| Arc::strong_count(findings) > 1)
    }

    pub fn save(&mut self, attempt: &Attempt, folder: &Path) -> miette::Result<()> {
        std::fs::create_dir_all(folder).into_diagnostic()?;
        let title = format!("{} {}", attempt.trainee, attempt.drill);
        let path = unused_path_in(folder, &title, Attempt::KIND);
        attempt.save(&path)?;
        self.path = Some(path);
        Ok(())
    }
}

/// It stops when the window has let go of the findings.
fn look_into(scene: &Scene, branch: &Branch, findings: &Arc<Mutex<Findings>>) {
    let (Some(drill), Some(results)) = (&scene.file.drill, &branch.outcome) else { return };
    let lock = || findings.lock().unwrap_or_else(PoisonError::into_inner);
    let marks = Marks::of(scene, drill, &branch.actions, results);
    lock().marks = Some(marks);
    let orders = 0..branch.actions.len().min(MOST_EFFECTS);
    for index in orders.take_while(|_| Arc::strong_count(findings) > 1) {
        let effect = effect_of(scene, &branch.actions, index, results);
        lock().effects.push(effect);
    }
}
