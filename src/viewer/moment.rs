//! What the simulation's thread shows the window.

use std::sync::Arc;

use bevy::math::Vec2;
use throng_analysis::timeline::{Branch, Timeline};
use throng_model::frame::{Frame, PersonId};
use throng_model::parameters::Parameters;
use throng_model::prop::{Field, Prop};
use throng_model::summary::Summary;
use throng_scene::door::Door;
use throng_sim::{Hazards, Inspection, Simulation};

#[derive(Default)]
pub struct Moment {
    pub step: u64,
    pub ended: bool,
    pub frame: Frame,
    pub summary: Summary,
    pub props: Vec<Prop>,
    pub fields: Arc<Vec<Field>>,
    /// With the barriers, as they stand now.
    pub doors: Vec<Door>,
    pub shut_exits: Vec<bool>,
    pub parameters: Parameters,
    pub inspection: Option<(PersonId, Inspection)>,
    /// What a recording has in place of an inspection.
    pub reasons: Option<(PersonId, Vec<(f32, String)>)>,
    /// The name, floor and seat of each fire that has been lit and not put out.
    pub fires: Vec<(String, usize, Vec2)>,
    pub branches: Vec<Arc<Branch>>,
    pub current: usize,
    /// The branch that the current one is compared with.
    pub other: Option<usize>,
    /// Its people, if it has caught up.
    pub ghosts: Frame,
}

impl Moment {
    /// `fields` are given, as they are dear enough to use for several moments.
    pub fn of(timeline: &Timeline, fields: Arc<Vec<Field>>, inspected: Option<PersonId>) -> Self {
        let simulation = timeline.simulation();
        let abreast = timeline.other().filter(|(_, other)| other.steps() == simulation.steps());
        Self {
            step: simulation.steps(),
            ended: simulation.finished(),
            frame: simulation.frame(),
            summary: simulation.counts(),
            props: simulation.props(),
            fields,
            doors: simulation.doors().into(),
            shut_exits: simulation.shut_exits().into(),
            fires: fires(simulation),
            parameters: simulation.parameters().clone(),
            inspection: inspected.and_then(|id| Some((id, simulation.inspect(id)?))),
            reasons: None,
            branches: timeline.branches().to_vec(),
            current: timeline.current(),
            other: timeline.other().map(|(branch, _)| branch),
            ghosts: abreast.map(|(_, other)| other.frame()).unwrap_or_default(),
        }
    }

    /// With fresh fields, and nobody inspected.
    pub fn plain(timeline: &Timeline) -> Self {
        Self::of(timeline, Arc::new(timeline.simulation().fields()), None).with_hash(timeline)
    }

    /// The state hash is dear, and cannot be read while the run plays, so `of` leaves it empty.
    pub fn with_hash(self, timeline: &Timeline) -> Self {
        Self { summary: timeline.simulation().summary(), ..self }
    }

    pub fn branch(&self) -> &Branch {
        &self.branches[self.current]
    }
}

fn fires(simulation: &Simulation) -> Vec<(String, usize, Vec2)> {
    let hazards = simulation.world().get_resource::<Hazards>();
    let burning = hazards.into_iter().flat_map(|hazards| hazards.burning(simulation.time()));
    burning
        .map(|fire| (fire.name.clone(), fire.floor, simulation.scene().plan.local(fire.at)))
        .collect()
}
