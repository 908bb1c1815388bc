//! The keyboard, and the page of help that lists it.

use bevy_egui::egui::{self, Event, Key, Ui};

use super::{Dialog, Viewer};
use crate::viewer::scene_view::look::Viewpoint;
use crate::viewer::session::Phase;
use crate::viewer::tools::TOOLS;

/// Seconds that an arrow key skips.
const SKIP: f64 = 5.0;

const HELP: [(&str, &str); 13] = [
    ("Drag", "Turn the view"),
    ("Right-drag, or Shift and drag", "Move the view"),
    ("Scroll", "Zoom"),
    ("Click a person", "See why they do what they do"),
    ("Space  /  .", "Play or pause  /  one step"),
    ("Left, Right  /  Home", "Five seconds back or on  /  restart"),
    ("1, 2, 3, 4", "Orbit, plan, follow, through their eyes"),
    ("F, X, D, B", "Fire, put out, door, barrier"),
    ("A, S, T, N, L", "Add people, steward, send a team, announce, alarm"),
    ("M  /  O  /  E", "Bookmark  /  open a scene  /  edit"),
    ("F5  /  Page Down, Page Up", "Give the lesson  /  its next step, its last"),
    ("F11  /  F12", "Present  /  screenshot"),
    ("Esc", "Put the tool down, or stop presenting"),
];

const EDITOR_HELP: [(&str, &str); 14] = [
    ("Click  /  Shift and click", "Select  /  add to the selection"),
    ("Drag from outside, or with Shift", "Select all in a box"),
    ("Drag a room, a wall or a door", "Move it, with all that it holds"),
    ("Arrows", "Move the selection a little"),
    ("Right click on a handle", "Add or remove a corner"),
    ("Ctrl+C, X, V  /  Ctrl+D", "Copy, cut, paste  /  duplicate"),
    ("Delete", "Delete, or take back the last point"),
    ("Enter  /  Esc", "Finish a shape  /  put the tool down"),
    ("Ctrl+Z  /  Ctrl+Y", "Undo  /  redo"),
    ("Right-drag  /  scroll  /  F", "Pan  /  zoom  /  see all"),
    ("Page Up, Page Down", "The floor above, the floor below"),
    ("Hold Alt", "Do not snap"),
    ("Ctrl+N, O, S", "New, open, save"),
    ("E  /  F12", "Run the scene  /  screenshot"),
];

pub fn obey(context: &egui::Context, viewer: &mut Viewer) {
    let is_typing = context.text_edit_focused();
    let is_covered = viewer.dialog.is_some()
        || viewer.leaving.is_some()
        || viewer.saving.is_some()
        || viewer.editor.is_asking()
        || (!viewer.editor.is_editing()
            && matches!(viewer.session.phase, Phase::Briefing | Phase::Debrief));
    let pressed = |event: &Event| match event {
        Event::Key { key, pressed: true, repeat, modifiers, .. } if modifiers.is_none() => {
            // A key that is held must not sound the alarm thirty times a second.
            (!repeat || matches!(key, Key::Period | Key::ArrowLeft | Key::ArrowRight))
                .then_some(*key)
        }
        _ => None,
    };
    let keys: Vec<_> = context.input(|input| input.events.iter().filter_map(pressed).collect());
    // A widget that has been tabbed to takes Space and the arrows for itself.
    let has_focus = context.memory(|memory| memory.focused().is_some());
    for key in keys {
        match key {
            Key::F11 => viewer.presenting = !viewer.presenting,
            Key::F12 => viewer.wants_screenshot = true,
            _ if is_typing || is_covered => {}
            Key::Space | Key::ArrowLeft | Key::ArrowRight if has_focus => {}
            Key::F1 => viewer.dialog = Some(Dialog::Help),
            Key::E if viewer.may_edit() => viewer.editor.toggle(),
            _ if viewer.editor.is_editing() => {}
            // A presenter's clicker sends one pair or the other.
            Key::PageDown | Key::ArrowRight if viewer.presenter.is_some() => viewer.turn_page(1),
            Key::PageUp | Key::ArrowLeft if viewer.presenter.is_some() => viewer.turn_page(-1),
            Key::Escape if viewer.presenter.is_some() => viewer.presenter = None,
            Key::F5 | Key::PageDown if viewer.session.drill_in_force().is_none() => {
                viewer.go_to_step(0)
            }
            _ => while_watching(key, viewer),
        }
    }
}

fn while_watching(key: Key, viewer: &mut Viewer) {
    let session = &mut viewer.session;
    let now = session.runner.moment.frame.time;
    match key {
        Key::Space => session.toggle_play(),
        Key::Period => session.step_once(),
        Key::Home => session.seek(0.0),
        Key::ArrowLeft => session.seek(now - SKIP),
        Key::ArrowRight => session.seek(now + SKIP),
        Key::Num1 => session.scene_view.set_viewpoint(Viewpoint::Orbit),
        Key::Num2 => session.scene_view.set_viewpoint(Viewpoint::Plan),
        Key::Num3 => session.scene_view.set_viewpoint(Viewpoint::Follow),
        Key::Num4 => session.scene_view.set_viewpoint(Viewpoint::Eyes),
        Key::M => viewer.loader.say(format!("Bookmarked as “{}”", session.bookmark())),
        Key::O => viewer.dialog = Some(Dialog::Gallery),
        Key::Escape if viewer.hand.tool.is_some() => viewer.hand.tool = None,
        Key::Escape if viewer.presenting => viewer.presenting = false,
        Key::Escape => session.choose(None),
        _ => {
            if let Some((tool, ..)) = TOOLS.into_iter().find(|tool| tool.3 == key) {
                viewer.hand.take(tool, session);
            }
        }
    }
}

/// Says whether the page is done with.
pub fn help(ui: &mut Ui, is_editing: bool) -> bool {
    let (advice, keys) = match is_editing {
        true => (
            "Draw the rooms, click doors into their walls, and click a group into each room. Problems show as you draw.",
            &EDITOR_HELP[..],
        ),
        false => (
            "Pick a tool on the left and click in the scene. Drag the timeline back and try something else: both outcomes are kept, and the Compare tab sets them side by side.",
            &HELP[..],
        ),
    };
    ui.heading("Mouse and keys");
    ui.label(advice);
    ui.add_space(6.0);
    super::theme::scrolled(ui, |ui| {
        egui::Grid::new("keys").spacing([24.0, 0.0]).show(ui, |ui| {
            for &(keys, effect) in keys {
                ui.label(keys);
                ui.weak(effect);
                ui.end_row();
            }
        });
    });
    super::theme::confirm(ui, "Close")
}
