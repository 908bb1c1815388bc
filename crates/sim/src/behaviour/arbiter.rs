//! The one system that decides what each person does, and records why.

use rayon::prelude::*;

use super::{Priority, Proposal, Proposals};
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, column, in_chunks};
use crate::world::people::{Conditions, Destination, Person, Reasons, Target};
use crate::world::{BeatClock, HooksApp, Phase, Stage, StateApp, Step};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Proposals>()
        .register_required_components_with::<Person, Activity>(|| Activity(Proposal::NONE))
        .add_state::<Activity>()
        .add_inspection(|_, person, inspection| {
            let doing = person.get().and_then(Activity::reason);
            inspection.facts.splice(..0, doing.map(|reason| ("Doing", reason.into())));
        })
        .init_resource::<TakingProposals>()
        .add_systems(Step, open.before(Phase::Respond).after(Stage::Feel))
        .add_systems(Step, close.after(Stage::Decide).before(Phase::Arbitrate))
        .add_systems(Step, arbitrate.in_set(Phase::Arbitrate));
}

/// A proposal that came after the arbiter would wait for the next beat, and no snapshot holds it.
#[derive(Resource, Default)]
pub struct TakingProposals(pub bool);

fn open(mut taking: ResMut<TakingProposals>) {
    taking.0 = true;
}

fn close(mut taking: ResMut<TakingProposals>) {
    taking.0 = false;
}

/// What somebody is doing: the proposal that won. Only this file can make or change one.
#[derive(Component, Clone, Debug, Serialize)]
pub struct Activity(Proposal);

impl Activity {
    #[inline]
    pub fn destination(&self) -> Destination {
        self.0.destination
    }

    pub fn target(&self) -> Option<Target> {
        self.0.target
    }

    #[inline]
    pub fn is_under_way(&self) -> bool {
        self.0.is_under_way
    }

    pub fn stays_in(&self) -> bool {
        self.0.stays_in
    }

    /// None until their first step.
    pub fn reason(&self) -> Option<&'static str> {
        Some(self.0.reason).filter(|reason| !reason.is_empty())
    }

    /// Whether another proposal would have them do something else. Starting on their
    /// itinerary is no news.
    #[inline]
    fn is_changed_by(&self, winner: &Proposal) -> bool {
        !std::ptr::eq(self.0.reason, winner.reason)
            && self
                .reason()
                .map_or(winner.priority != Priority::ITINERARY, |own| own != winner.reason)
    }
}

fn arbitrate(
    clock: Res<BeatClock>,
    mut people: Query<(&mut Proposals, &mut Activity, &mut Conditions, &mut Reasons)>,
) {
    for (proposals, activities, conditions, reasons) in
        people.contiguous_iter_mut().expect(IN_TABLES)
    {
        let deciding = (in_chunks(column(proposals)), in_chunks(column(activities)));
        let affected = (in_chunks(column(conditions)), in_chunks(column(reasons)));
        (deciding, affected).into_par_iter().for_each(|chunk| {
            let (((_, proposals), (_, activities)), ((_, conditions), (_, reasons))) = chunk;
            for (row, (proposals, activity)) in proposals.iter_mut().zip(activities).enumerate() {
                let winner = proposals.leading();
                if activity.is_changed_by(winner) {
                    reasons[row].note(clock.time(), explain(winner, proposals));
                }
                if winner.pace != 1.0 {
                    conditions[row].pace *= winner.pace;
                }
                activity.0 = *winner;
                *proposals = Proposals::default();
            }
        });
    }
}

#[cold]
fn explain(winner: &Proposal, proposals: &Proposals) -> String {
    match proposals.second_reason() {
        Some(second) => format!("now {}, which comes before {second}", winner.reason),
        None => format!("now {}", winner.reason),
    }
}
