//! The dialog that makes a drill of the open scene. What was done on this branch becomes its injects.

use std::path::Path;
use std::sync::Arc;

use bevy_egui::egui::{self, Button, Ui};
use miette::IntoDiagnostic;
use throng_model::files::write_atomically;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::claim::Reference;
use throng_scene::drill::{Camera, Case, Decision, Drill, Inject, Objective};
use throng_scene::event::Event;

use super::theme::{self, clock, named, section};
use crate::viewer::editor::Editor;
use crate::viewer::loader::describe;
use crate::viewer::saving::unused_path;
use crate::viewer::session::{Session, fresh_name};
use crate::viewer::tools::TOOLS;

pub struct Maker {
    title: String,
    /// Short of the injects and objectives that are added here.
    drill: Drill,
    hidden: Vec<Hidden>,
    aims: Vec<Aim>,
    file: String,
    trouble: Option<String>,
}

struct Hidden {
    event: Event,
    /// What decisions call it.
    name: String,
    /// It comes up to this many seconds later.
    spread: f64,
    /// Whether it is drawn in place of the one before.
    is_instead: bool,
}

/// An objective on offer. Its amount stands for `#` in its name and its claim.
struct Aim {
    name: String,
    claim: String,
    amount: Option<f64>,
    is_chosen: bool,
}

impl Maker {
    pub fn new(session: &Session) -> Self {
        let scene = &session.scene;
        let mut taken: Vec<_> = scene.names.of("cue").to_vec();
        taken.extend(scene.fire.fires.iter().map(|fire| fire.name.clone()));
        let hidden = session
            .moment()
            .branch()
            .actions
            .iter()
            .map(|action| {
                let name = fresh_name("event", taken.iter().map(String::as_str));
                taken.push(name.clone());
                Hidden {
                    event: action.event(scene.time_step),
                    name,
                    spread: 20.0,
                    is_instead: false,
                }
            })
            .collect();
        let mut drill = scene.file.drill.clone().unwrap_or_else(|| {
            use throng_scene::drill::Tool::*;
            Drill { tools: vec![Door, Announce, Alarm], ..Drill::default() }
        });
        let own = drill.objectives.drain(..).map(|Objective { name, claim }| Aim {
            name,
            claim,
            amount: None,
            is_chosen: true,
        });
        let mut aims: Vec<_> = own.collect();
        let wording =
            |name: &str| name.replace(|c: char| c.is_ascii_digit() || "#.".contains(c), "");
        let is_new = |aim: &Aim| aims.iter().all(|own| wording(&own.name) != wording(&aim.name));
        let offered = aims_of(scene).into_iter().filter(is_new);
        aims.extend(offered.collect::<Vec<_>>());
        Self {
            title: scene.name.clone(),
            file: unused_path(&format!("drill {}", scene.name), "ron").display().to_string(),
            drill,
            hidden,
            aims,
            trouble: None,
        }
    }

    /// Says whether the dialog is done with.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, editor: &mut Editor) -> bool {
        ui.heading("Make a drill");
        // Enter in a field ends the typing, and must not save a form that is half filled.
        let was_typing = ui.memory(|memory| memory.focused().is_some());
        theme::scrolled(ui, |ui| {
            theme::field(ui, &mut self.title, "The drill's title");
            theme::paragraph(
                ui,
                &mut self.drill.briefing,
                "Briefing: what the trainee reads first",
            );
            self.injects(ui, session);
            self.objectives(ui);
            self.decisions(ui, &session.scene);
            self.limits(ui, session);
            section(ui, "Debrief");
            theme::paragraph(ui, &mut self.drill.lesson, "What the debrief ends with");
        });
        self.trouble.iter().for_each(|cause| _ = ui.colored_label(theme::BAD, cause));
        let buttons = ui.horizontal(|ui| {
            let is_asked = match was_typing {
                true => ui.add(Button::new("Save the drill").fill(theme::ACCENT)).clicked(),
                false => theme::confirm(ui, "Save the drill"),
            };
            let is_saved = is_asked && self.save(session, editor);
            let is_cancelled = ui.button("Cancel").clicked();
            theme::field(ui, &mut self.file, "File name");
            is_saved || is_cancelled
        });
        buttons.inner
    }

    fn injects(&mut self, ui: &mut Ui, session: &Session) {
        section(ui, "Hidden events");
        if self.hidden.is_empty() {
            ui.weak("What you do on a branch, such as starting a fire or locking a door, is listed here. The scene's own events are hidden too.");
        }
        for inject in &self.drill.injects {
            let cases: Vec<_> = inject.one_of.iter().map(|case| &*case.name).collect();
            ui.label(format!("{}, from {}", cases.join(" or "), clock(inject.from)));
        }
        for (index, hidden) in self.hidden.iter_mut().enumerate() {
            ui.horizontal(|ui| {
                ui.label(format!("{}: {}", hidden.name, hidden.event.action));
                if !hidden.is_instead {
                    ui.weak(format!("at {}, or up to", clock(hidden.event.at)));
                    let left = session.scene.time_limit - hidden.event.at;
                    theme::seconds(
                        ui,
                        &mut hidden.spread,
                        0.0..=left.max(0.0),
                        &format!("Spread of {}", hidden.name),
                    );
                    ui.weak("later");
                }
                if index > 0 {
                    let check = ui.checkbox(&mut hidden.is_instead, "in place of the above");
                    named(check, &format!("Instead {}", hidden.name))
                        .on_hover_text("Each attempt draws one of them");
                }
            });
        }
    }

    fn objectives(&mut self, ui: &mut Ui) {
        section(ui, "Objectives");
        for aim in &mut self.aims {
            ui.horizontal(|ui| {
                let (before, after) = aim
                    .name
                    .split_once('#')
                    .filter(|_| aim.amount.is_some())
                    .unwrap_or((&aim.name, ""));
                ui.checkbox(&mut aim.is_chosen, before.trim());
                if let Some(amount) = &mut aim.amount {
                    ui.add(egui::DragValue::new(amount).range(0.0..=1e6).max_decimals(1));
                    ui.label(after.trim());
                }
            });
        }
    }

    fn decisions(&mut self, ui: &mut Ui, scene: &Scene) {
        let own =
            scene.names.of("cue").iter().chain(scene.fire.fires.iter().map(|fire| &fire.name));
        let mut cues: Vec<_> =
            self.hidden.iter().map(|hidden| &hidden.name).chain(own).cloned().collect();
        cues.dedup();
        let Drill { decisions, mistakes, .. } = &mut self.drill;
        section(ui, "Decisions");
        orders(ui, "decision", decisions, &cues, scene, Some(30.0));
        section(ui, "Mistakes, which fail the attempt");
        orders(ui, "mistake", mistakes, &cues, scene, None);
    }

    fn limits(&mut self, ui: &mut Ui, session: &Session) {
        section(ui, "What the trainee has");
        let Drill { tools, cameras, order_time, .. } = &mut self.drill;
        ui.horizontal_wrapped(|ui| {
            for (tool, _, name, ..) in TOOLS {
                let mut is_allowed = tools.contains(&tool);
                if named(ui.checkbox(&mut is_allowed, name), &format!("Allow {name}")).changed() {
                    tools.retain(|other| *other != tool);
                    tools.extend(is_allowed.then_some(tool));
                }
            }
        });
        ui.horizontal(|ui| {
            ui.label("An order takes");
            theme::seconds(ui, order_time, 0.0..=600.0, "Order time");
        });
        cameras.retain_mut(|camera| {
            let row = ui.horizontal(|ui| {
                ui.text_edit_singleline(&mut camera.name);
                ui.button("🗑").clicked()
            });
            !row.inner
        });
        let (moment, plan) = (session.moment(), &session.scene.plan);
        let chosen =
            moment.frame.people.iter().find(|person| Some(person.id) == session.scene_view.chosen);
        let chosen = chosen.filter(|person| (person.surface as usize) < plan.floors.len());
        let add = ui.add_enabled(
            chosen.is_some(),
            Button::new("Add a camera where the chosen person stands"),
        );
        let add = add.on_hover_text(
            "With any camera, the trainee has only those, the alarm panel and the radio",
        );
        if let Some(person) =
            chosen.filter(|_| add.on_disabled_hover_text("Click a person first").clicked())
        {
            cameras.push(Camera {
                name: fresh_name("camera", cameras.iter().map(|camera| camera.name.as_str())),
                floor: (person.surface > 0)
                    .then(|| plan.floors[person.surface as usize].name.clone()),
                at: person.position.into(),
                towards: (person.position + person.heading.as_dvec2()).into(),
            });
        }
    }

    fn whole_drill(&self) -> Drill {
        let mut drill = self.drill.clone();
        for Hidden { event, name, spread, is_instead } in &self.hidden {
            let case = Case { name: name.clone(), actions: vec![event.action.clone()] };
            match drill.injects.last_mut().filter(|_| *is_instead) {
                Some(inject) => inject.one_of.push(case),
                None => drill.injects.push(Inject {
                    name: None,
                    from: event.at,
                    until: Some(event.at + spread),
                    one_of: vec![case],
                }),
            }
        }
        // A decision that is cued on the first of several cases is meant for them all.
        for inject in
            drill.injects[self.drill.injects.len()..].iter_mut().filter(|one| one.one_of.len() > 1)
        {
            let first = &mut inject.one_of[0].name;
            inject.name = Some(first.clone());
            first.push_str(" itself");
        }
        let objective = |aim: &Aim| {
            let fill = |text: &str| {
                aim.amount.map_or(text.into(), |amount| text.replacen('#', &amount.to_string(), 1))
            };
            Objective { name: fill(&aim.name), claim: fill(&aim.claim) }
        };
        drill.objectives = self.aims.iter().filter(|aim| aim.is_chosen).map(objective).collect();
        drill
    }

    /// Writes the drill and opens it. Says whether that worked.
    fn save(&mut self, session: &mut Session, editor: &mut Editor) -> bool {
        let path = Path::new(self.file.trim());
        let write = || {
            if path.exists() {
                miette::bail!("There is already a file of this name.");
            }
            let mut scene = (*session.scene).clone();
            let file = Arc::make_mut(&mut scene.file);
            (file.name, file.drill) = (self.title.clone(), Some(self.whole_drill()));
            // They were about the scene without these events.
            file.expect.clear();
            let text = scene.to_ron()?;
            Scene::from_ron(&text).map_err(|error| miette::miette!("{}", error.0[0].told()))?;
            write_atomically(path, text).into_diagnostic()
        };
        self.trouble = write().err().map(|error| describe(&error));
        if self.trouble.is_none() {
            session.note_saved(session.moment().branch().actions.clone(), session.bookmarks.len());
            editor.open(path.into());
        }
        self.trouble.is_none()
    }
}

/// A list of decisions or of mistakes. One that is added has `within` seconds.
/// It has no menus: those can open behind a dialog.
fn orders(
    ui: &mut Ui,
    kind: &str,
    list: &mut Vec<Decision>,
    cues: &[String],
    scene: &Scene,
    within: Option<f64>,
) {
    let mut numbers = 1..;
    list.retain_mut(|decision| {
        let name = format!("{kind} {}", numbers.next().unwrap_or(0));
        let row = ui.horizontal_wrapped(|ui| {
            let is_deleted = named(ui.button("🗑"), &format!("Delete {name}")).clicked();
            ui.label(&decision.name);
            if let Some(within) = &mut decision.within {
                ui.weak("within");
                theme::seconds(ui, within, 0.0..=1e5, &format!("Time for {name}"));
            }
            ui.weak("after");
            ui.selectable_value(&mut decision.cue, None, "the start");
            for cue in cues {
                ui.selectable_value(&mut decision.cue, Some(cue.clone()), cue);
            }
            is_deleted
        });
        !row.inner
    });
    // A new id folds the choices away once one is made.
    let choices = egui::CollapsingHeader::new(format!("Add a {kind}")).id_salt((kind, list.len()));
    choices.show_unindented(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for order in orders_of(scene) {
                if ui.button(order.to_string()).clicked() {
                    let (name, cue) = (order.to_string(), cues.first().cloned());
                    list.push(Decision { name, any_of: vec![order], cue, within });
                }
            }
        });
    });
}

fn aims_of(scene: &Scene) -> Vec<Aim> {
    let aim = |name: &str, claim: &str, amount| Aim {
        name: name.into(),
        claim: claim.into(),
        amount,
        is_chosen: false,
    };
    let mut aims = vec![
        aim("Nobody is overcome", "overcome == 0", None),
        aim("Nobody is in untenable conditions", "tenability.exposed == 0", None),
        aim(
            "Everyone is safe within # s",
            "last_safe <= # and safe == people",
            Some(scene.time_limit.min(180.0)),
        ),
        aim("Nobody is left stuck", "stuck == 0 and stranded == 0", None),
    ];
    if scene.venue.crush {
        aims.push(aim(
            "The crowd stays under # to the square metre",
            "# > crowding.density.peak",
            Some(5.0),
        ));
    }
    for exit in scene.plan.ordinary_exits().iter().take(6) {
        let count = Reference {
            variant: None,
            path: ["exits", &exit.name, "count"].map(String::from).into(),
        };
        aims.push(aim(
            &format!("At least # leave by {}", exit.name),
            &format!("# <= {count}"),
            Some(10.0),
        ));
    }
    aims
}

/// The orders that a drill of this scene might look for.
fn orders_of(scene: &Scene) -> Vec<Intervention> {
    let mut orders = vec![Intervention::SoundAlarm { floor: None }];
    let exits = scene.plan.ordinary_exits().iter().map(|exit| Some(exit.name.clone()));
    orders.extend(exits.map(|exit| Intervention::Announce { area: None, floor: None, exit }));
    orders.extend(scene.file.controls.iter().flat_map(|control| control.actions.clone()));
    for door in scene.plan.doors.iter() {
        orders.extend(
            [Intervention::Close, Intervention::Open].map(|order| order(door.name.clone())),
        );
    }
    orders
}
