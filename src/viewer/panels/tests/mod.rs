//! Drives the whole of the window's contents, with no window and no graphics device.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::math::{DVec2, Vec3, dvec2};
use bevy_egui::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use throng_scene::origin::Origin;
use throng_scene::text::{LoadOptions, SceneText};

use super::{Viewer, theme};
use crate::viewer::Source;

/// Two rooms with a locked door between them, and the only exit beyond it.
pub use throng_testing::TWO_ROOMS;

/// A user at the window.
pub struct User(pub Harness<'static, Viewer>);

impl User {
    /// Opens a scene, paused at its start.
    pub fn of(scene: &str) -> Self {
        Self::with(Source::new(
            SceneText::new(Origin::Memory, scene).unwrap(),
            LoadOptions::default(),
        ))
    }

    pub fn with(source: Source) -> Self {
        let mut viewer = Viewer::new(source).unwrap();
        let phase = viewer.session.phase;
        viewer.session.pause_at(0.0);
        viewer.session.phase = phase;
        let builder = Harness::builder().with_size(vec2(1280.0, 720.0)).with_step_dt(0.1);
        let mut user =
            Self(builder.build_ui_state(|ui, viewer: &mut Viewer| drop(viewer.show(ui)), viewer));
        theme::apply(&user.0.ctx);
        user.settle();
        user
    }

    pub fn viewer(&mut self) -> &mut Viewer {
        self.0.state_mut()
    }

    /// Lets frames go by until `is_so`.
    pub fn until(&mut self, is_so: impl Fn(&Viewer) -> bool) {
        let start = Instant::now();
        self.0.step();
        while !is_so(self.0.state()) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never came about");
            std::thread::sleep(Duration::from_millis(10));
            self.0.step();
        }
        self.0.run_steps(2);
    }

    /// Waits for what has been asked for, even while the run plays.
    pub fn settle(&mut self) {
        self.until(|viewer| {
            let runner = &viewer.session.runner;
            !viewer.is_moving()
                || (runner.status.playing
                    && !runner.has_unanswered()
                    && !viewer.loader.is_loading())
        });
    }

    pub fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    pub fn sees(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    /// Where a point of the first floor's plan is on the screen.
    pub fn spot(&self, at: DVec2) -> Pos2 {
        self.spot_above(at, 0.0)
    }

    pub fn spot_above(&self, at: DVec2, lift: f32) -> Pos2 {
        let session = &self.0.state().session;
        let point = session.scene_view.levels().ground(0, session.scene.plan.local(at));
        session.scene_view.lens().project(point + Vec3::Z * lift).unwrap()
    }

    /// With the left button; a click, if the two ends are the same.
    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            pressed,
            button: PointerButton::Primary,
            modifiers: Modifiers::NONE,
        };
        for event in [
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(from.lerp(to, 0.5)),
            Event::PointerMoved(to),
            button(to, false),
        ] {
            self.0.event(event);
        }
        self.settle();
    }

    pub fn click_floor(&mut self, x: f64, y: f64) {
        let spot = self.spot(dvec2(x, y));
        self.drag(spot, spot);
    }

    pub fn go_to(&mut self, seconds: f64) {
        self.viewer().session.seek(seconds);
        self.settle();
    }

    /// Replaces the text of a field.
    pub fn fill(&mut self, name: &str, text: &str) {
        self.click(name);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.get_by_label(name).type_text(text);
        self.settle();
    }

    /// Answers the dialog that asks for a file's name.
    pub fn save_to(&mut self, path: &Path) {
        self.fill("File name", path.to_str().unwrap());
        self.click(if path.exists() { "Replace it" } else { "Save it" });
        self.until(|viewer| viewer.saving.is_none());
        assert!(self.sees("Saved "));
    }

    /// What has been done on the current branch.
    pub fn actions(&self) -> Vec<String> {
        self.0
            .state()
            .session
            .runner
            .moment
            .branch()
            .actions
            .iter()
            .map(|action| action.what.to_string())
            .collect()
    }
}

mod changing;
mod leaving;
mod rewinding;
mod seeing;
mod teaching;
