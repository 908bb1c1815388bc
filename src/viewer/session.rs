//! One scene in the window: its run, its view, and what the trainer has done with it.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use miette::{Result, bail};
use throng_analysis::timeline::{Action, time_of};
use throng_analysis::training::mistyped_figures;
use throng_model::frame::PersonId;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::drill::{Bookmark, Camera, Drill, Tool};
use throng_sim::Simulation;

use super::debrief::Debrief;
use super::draw::Site;
use super::draw::colouring::Colouring;
use super::moment::Moment;
use super::radio::Radio;
use super::recorded::{Recorded, Reel};
use super::runner::{Command, Runner};
use super::scene_view::SceneView;
use super::scene_view::look::DEBRIEF;
use super::source::Source;

/// A drawn seed is short enough to read out and to type.
const MOST_SEEDS: u64 = 100_000;

pub struct Session {
    pub scene: Arc<Scene>,
    pub runner: Runner,
    pub scene_view: SceneView,
    pub bookmarks: Vec<Bookmark>,
    pub phase: Phase,
    /// The recording that is being played, if this is no live run.
    pub recorded: Option<Recorded>,
    /// Which of the open lesson's scenes this is.
    pub in_lesson: Option<usize>,
    /// The branches that the lesson shows, each with the last step that it shows.
    pub shown: Vec<(usize, u64)>,
    /// Whose attempt is replayed, if one is.
    pub trainee: Option<String>,
    /// What is wrong with the drill's objectives.
    pub flaws: Vec<String>,
    /// Which of the drill's cameras is watched.
    pub camera: usize,
    pub radio: Radio,
    pub debrief: Debrief,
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
            return Self::live(source);
        };
        let site = Site::of(&source.simulation()?);
        let runner = Runner::of_reel(Reel::open(recorded, site.scene.clone())?)?;
        Ok(Self { recorded: Some(recorded.clone()), ..Self::of(site, runner) })
    }

    fn live(source: &Source) -> Result<Self> {
        let mut scene = source.text.load(&source.options)?.scene;
        let drill = scene.file.drill.as_ref().filter(|_| source.branches.is_empty());
        let (is_drill, varies) =
            (drill.is_some(), drill.is_some_and(|one| !one.injects.is_empty()));
        if varies && source.options.seed.is_none() {
            // Or everyone in a class would meet the same fire.
            scene = scene.with_seed(RandomState::new().hash_one(()) % MOST_SEEDS);
        }
        let flaws = is_drill.then(|| mistyped_figures(&scene, &source.text, &source.options));
        let bookmarks =
            if source.bookmarks.is_empty() { &scene.file.bookmarks } else { &source.bookmarks }
                .clone();
        let timeline = source.timeline_of(Simulation::new(scene))?;
        Ok(Self {
            phase: if is_drill { Phase::Briefing } else { Phase::Free },
            flaws: flaws.iter().flatten().map(|flaw| flaw.told()).collect(),
            in_lesson: source.in_lesson,
            trainee: source.trainee.clone(),
            bookmarks,
            ..Self::of(Site::of(timeline.simulation()), Runner::new(timeline))
        })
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
            saved: runner.moment.branches.iter().map(|branch| branch.actions.clone()).collect(),
            saved_bookmarks: bookmarks.len(),
            runner,
            scene_view: SceneView::new(Arc::new(site)),
            bookmarks,
            phase: Phase::Free,
            recorded: None,
            in_lesson: None,
            trainee: None,
            shown: Vec::new(),
            flaws: Vec::new(),
            camera: 0,
            radio: Radio::default(),
            debrief: Debrief::default(),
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

    /// The nearest whole number of steps.
    pub fn steps_in(&self, seconds: f64) -> u64 {
        (seconds / self.scene.time_step).round() as u64
    }

    /// The drill, while it limits what may be done and seen.
    pub fn drill_in_force(&self) -> Option<&Drill> {
        self.scene
            .file
            .drill
            .as_ref()
            .filter(|_| matches!(self.phase, Phase::Briefing | Phase::Drilling))
    }

    /// The cameras that the trainee is limited to. With none, they see everything.
    pub fn cameras(&self) -> &[Camera] {
        self.drill_in_force().map_or(&[], |drill| &drill.cameras)
    }

    pub fn is_limited(&self) -> bool {
        !self.cameras().is_empty()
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
        let delay = self.drill_in_force().map_or(0.0, |drill| drill.order_time);
        self.runner.send(Command::Act {
            what,
            delay: self.steps_in(delay),
            kept: self.shown.clone(),
        });
    }

    /// Goes to a time, unless a drill is under way.
    pub fn seek(&mut self, seconds: f64) {
        if self.drill_in_force().is_none() {
            self.runner.send(Command::Seek(self.steps_in(seconds)));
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
        self.debrief = Debrief::new(self.phase == Phase::Drilling);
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
