//! What the simulation's thread shows the window.

use std::sync::Arc;

use crate::analysis::timeline::{Branch, Timeline};
use crate::model::frame::{Frame, PersonId};
use crate::model::inspection::Inspection;
use crate::model::parameters::Parameters;
use crate::model::prop::{Field, Prop};
use crate::model::summary::Summary;
use crate::scene::door::Door;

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
    pub inspection: Option<Inspection>,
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
            summary: simulation.summary(),
            props: simulation.props(),
            fields,
            doors: simulation.doors(),
            shut_exits: simulation.shut_exits(),
            parameters: simulation.parameters().clone(),
            inspection: inspected.and_then(|id| simulation.inspect(id)),
            branches: timeline.branches().to_vec(),
            current: timeline.current(),
            other: timeline.other().map(|(branch, _)| branch),
            ghosts: abreast.map(|(_, other)| other.frame()).unwrap_or_default(),
        }
    }

    /// With fresh fields, and nobody inspected.
    pub fn plain(timeline: &Timeline) -> Self {
        Self::of(timeline, Arc::new(timeline.simulation().fields()), None)
    }

    pub fn branch(&self) -> &Branch {
        &self.branches[self.current]
    }
}
