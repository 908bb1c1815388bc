//! One scene in the window: its run, its view, and what the trainer has done with it.

use std::sync::Arc;

use miette::{Result, bail};
use throng_analysis::timeline::{Action, time_of};
use throng_model::frame::PersonId;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::drill::{Bookmark, Drill, Tool};

use super::draw::Site;
use super::draw::colouring::Colouring;
use super::moment::Moment;
use super::recorded::{Recorded, Reel};
use super::runner::{Command, Runner};
use super::scene_view::SceneView;
use super::scene_view::look::DEBRIEF;
use super::source::Source;

pub struct Session {
    pub scene: Arc<Scene>,
    pub runner: Runner,
    pub scene_view: SceneView,
    pub bookmarks: Vec<Bookmark>,
    pub phase: Phase,
    /// The recording that is being played, if this is no live run.
    pub recorded: Option<Recorded>,
    /// The actions of each branch that a file holds.
    saved: Vec<Vec<Action>>,
    /// How many of the bookmarks a file holds.
    saved_bookmarks: usize,
}

/// How far a drill has got. A scene with no drill is always free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Briefing,
    /// Under way: no rewinding, few tools, and what is to come is hidden.
    Drilling,
    Debrief,
    Free,
}

impl Session {
    pub fn new(source: &Source) -> Result<Self> {
        let Some(recorded) = &source.recorded else {
            let timeline = source.timeline()?;
            let mut session = Self::of(Site::of(timeline.simulation()), Runner::new(timeline));
            if session.scene.file.drill.is_some() {
                session.phase = Phase::Briefing;
            }
            return Ok(session);
        };
        let site = Site::of(&source.simulation()?);
        let runner = Runner::of_reel(Reel::open(recorded, site.scene.clone())?)?;
        Ok(Self { recorded: Some(recorded.clone()), ..Self::of(site, runner) })
    }

    /// Runs a recording's run again, so that it can be changed, and goes to `step`.
    pub fn resume(source: &Source, recorded: &Recorded, step: u64) -> Result<Self> {
        let mut timeline = source.timeline()?;
        timeline.seek(
            (recorded.length / timeline.simulation().scene().time_step).round() as u64,
            || true,
        );
        if recorded
            .state_hash
            .as_ref()
            .is_some_and(|hash| *hash != timeline.simulation().summary().state_hash)
        {
            bail!(
                "this program does not repeat the recorded run exactly, so it cannot be branched"
            );
        }
        timeline.seek(step, || true);
        Ok(Self::of(Site::of(timeline.simulation()), Runner::new(timeline)))
    }

    fn of(site: Site, runner: Runner) -> Self {
        let scene = site.scene.clone();
        let bookmarks = scene.file.bookmarks.clone();
        Self {
            saved: vec![runner.moment.branch().actions.clone()],
            saved_bookmarks: bookmarks.len(),
            runner,
            scene_view: SceneView::new(Arc::new(site)),
            bookmarks,
            phase: Phase::Free,
            recorded: None,
            scene,
        }
    }

    /// Takes over the view of the session that this one replaces, short of what gives a drill away.
    pub fn inherit(&mut self, old: &Self) {
        self.scene_view.inherit(&old.scene_view);
        if self.drill_in_force().is_some() {
            let look = &mut self.scene_view.look;
            look.set(DEBRIEF, false, false);
            if look.colouring == Colouring::Group {
                look.colouring = Colouring::default();
            }
        }
    }

    /// The branches that hold something of the user's that no file does.
    pub fn unsaved_branches(&self) -> Vec<usize> {
        let moment = &self.runner.moment;
        let is_unsaved = |&index: &usize| {
            let actions = &moment.branches[index].actions;
            !self.saved.iter().any(|saved| saved.starts_with(actions))
                || (index == moment.current && self.bookmarks.len() > self.saved_bookmarks)
        };
        (0..moment.branches.len()).filter(is_unsaved).collect()
    }

    pub fn note_saved(&mut self, actions: Vec<Action>, bookmarks: usize) {
        self.saved.push(actions);
        self.saved_bookmarks = bookmarks;
    }

    pub fn moment(&self) -> Arc<Moment> {
        self.runner.moment.clone()
    }

    pub fn time_of(&self, step: u64) -> f64 {
        time_of(step, self.scene.time_step)
    }

    /// The drill, while it limits what may be done and seen.
    pub fn drill_in_force(&self) -> Option<&Drill> {
        self.scene
            .file
            .drill
            .as_ref()
            .filter(|_| matches!(self.phase, Phase::Briefing | Phase::Drilling))
    }

    pub fn allows(&self, tool: Tool) -> bool {
        let has_team = || self.scene.groups.iter().any(|group| group.response.team.is_some());
        self.recorded.is_none()
            && (tool != Tool::Team || has_team())
            && self.drill_in_force().is_none_or(|drill| drill.tools.contains(&tool))
    }

    pub fn asks_to_accuse(&self) -> bool {
        self.drill_in_force().is_some() && self.allows(Tool::Accuse)
    }

    pub fn act(&mut self, what: Intervention) {
        self.runner.send(Command::Act(what));
    }

    /// Goes to a time, unless a drill is under way.
    pub fn seek(&mut self, seconds: f64) {
        if self.drill_in_force().is_none() {
            self.runner.send(Command::Seek((seconds / self.scene.time_step).round() as u64));
        }
    }

    /// Goes to a time and waits there, whether or not the scene is a drill.
    pub fn pause_at(&mut self, seconds: f64) {
        self.phase = Phase::Free;
        self.runner.send(Command::Play(false));
        self.seek(seconds);
    }

    /// Playing a run that has ended starts it again.
    pub fn toggle_play(&mut self) {
        let playing = !self.runner.status.playing;
        if playing && self.runner.moment.ended {
            self.seek(0.0);
        }
        self.runner.send(Command::Play(playing));
    }

    pub fn step_once(&mut self) {
        self.runner.send(Command::Play(false));
        self.runner.send(Command::Step);
    }

    pub fn choose(&mut self, person: Option<PersonId>) {
        self.scene_view.chosen = person;
        self.runner.send(Command::Inspect(person));
    }

    /// Marks the present moment, unless it has a mark. Gives the mark's name.
    pub fn bookmark(&mut self) -> String {
        let at = self.time_of(self.runner.moment.step).min(self.scene.time_limit);
        if let Some(known) = self.bookmarks.iter().find(|known| known.at == at) {
            return known.name.clone();
        }
        let name = fresh_name("mark", self.bookmarks.iter().map(|known| known.name.as_str()));
        self.bookmarks.push(Bookmark { name: name.clone(), at });
        name
    }

    /// Runs the drill out, beside a run in which nothing is done.
    pub fn debrief(&mut self) {
        self.phase = Phase::Debrief;
        self.scene_view.look.set(DEBRIEF, false, true);
        for command in [Command::Play(false), Command::CompareWithNothingDone, Command::RunOut] {
            self.runner.send(command);
        }
    }
}

/// The first of `stem 1`, `stem 2` and so on that is not taken.
pub fn fresh_name<'a>(stem: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let is_free = |name: &String| !taken.clone().any(|taken| taken.eq_ignore_ascii_case(name));
    (1..).map(|number| format!("{stem} {number}")).find(is_free).unwrap_or_default()
}
