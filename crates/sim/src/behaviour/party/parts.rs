//! Who leads a party, who follows, and who waits because they have got further than the rest.

use super::member::{Meeting, MemberItem};
use super::{Companion, Part};
use crate::behaviour::evacuation::Cue;
use crate::world::people::{Destination, Situation, Target};

impl Meeting<'_> {
    pub fn share_out_parts(&self, party: &mut [MemberItem]) {
        let former: Vec<Part> = party.iter().map(|one| one.companion.part).collect();
        for member in party.iter_mut() {
            let onward = member.intent.direction.normalize_or(member.companion.onward);
            let own = &mut *member.companion;
            *own = Companion { part: Part::Alone, abreast: None, speed: None, onward, ..*own };
        }
        self.share_knowledge(party);
        self.care_for_casualty(party);
        let mut members = Vec::new();
        for (index, one) in party.iter_mut().enumerate() {
            if matches!(former[index], Part::Joins(_)) && one.route.stranded {
                // There is no way to the others, as from beyond a one-way door.
                one.companion.waited = f32::MAX;
            } else if one.companion.part == Part::Alone && (one.travels() || one.is_delayed()) {
                members.push(index);
            }
        }
        let Some(last) = members.iter().copied().min_by_key(|&index| party[index].stage()) else {
            return;
        };
        let stage = party[last].stage();
        let mut walking = Vec::new();
        for index in members {
            let (own, hindmost) = (&party[index], &party[last]);
            if !own.travels() || own.route.stranded {
                continue;
            }
            // Those of another group have other plans, and come along meanwhile.
            let comes_along = own.person.group != hindmost.person.group
                && stage.is_some()
                && hindmost.travels()
                && !hindmost.is_at_venue();
            if own.stage() == stage || comes_along {
                walking.push(index);
            } else {
                self.wait_for(party, index, last, former[index] == Part::Waits);
            }
        }
        let may_lead = walking.iter().copied().filter(|&index| party[index].stage() == stage);
        let fitness = |&index: &usize| party[index].fitness_to_lead(former[index] == Part::Leads);
        if let Some(leader) = may_lead.max_by_key(fitness) {
            walking.retain(|&index| index != leader);
            self.follow(party, leader, walking, &former);
        }
    }

    /// Those who are together know the place as well as any of them, and hear of an emergency at once.
    fn share_knowledge(&self, party: &mut [MemberItem]) {
        let range = 2.0 * self.parameters.company.straggle;
        for listener in 0..party.len() {
            // Each hears from another in each turn, so a large party costs no more a head.
            let turn = (self.clock.time() as f32 / self.seconds()) as usize;
            let teller = (listener + 1 + turn % (party.len() - 1).max(1)) % party.len();
            let Ok([listener, teller]) = party.get_disjoint_mut([listener, teller]) else {
                continue;
            };
            if !self.is_within(range, listener, teller) {
                if self.distance(listener, teller) > range && listener.travels() {
                    listener.stimuli.add(Situation::Separation, self.seconds());
                }
                continue;
            }
            if let Some(stranger) = &mut listener.stranger {
                stranger.learn_from(teller.stranger.as_deref());
            }
            let is_alerted =
                teller.pre_movement.as_ref().is_some_and(|theirs| theirs.alerted.is_some());
            if let Some(own) = listener.pre_movement.as_mut().filter(|_| is_alerted) {
                own.take(Cue::Others, self.clock.time(), &self.parameters.response);
            }
        }
    }

    fn wait_for(&self, party: &mut [MemberItem], index: usize, last: usize, was_waiting: bool) {
        let (own, hindmost) = (&party[index], &party[last]);
        // Beside one who is getting ready, they are in nobody's way who was not held up before.
        let stands_by = hindmost.gets_ready()
            && self.is_within(self.parameters.company.straggle, own, hindmost);
        if (stands_by || self.may_stand(own, party, was_waiting))
            && !own.is_alarmed()
            && self.bears_with(&mut party[index])
        {
            party[index].play(Part::Waits);
        }
    }

    /// Those who already stand step aside for a passer-by, and go on only for a crowd.
    pub fn may_stand(&self, member: &MemberItem, party: &[MemberItem], was_waiting: bool) -> bool {
        if was_waiting { !self.is_crowded(member, party) } else { self.has_room(member, party) }
    }

    fn follow(
        &self,
        party: &mut [MemberItem],
        leader: usize,
        mut others: Vec<usize>,
        former: &[Part],
    ) {
        let bound = party[leader].proposals.leading().destination;
        let (itinerary, is_at_venue) = (*party[leader].itinerary, party[leader].is_at_venue());
        let is_leaving = party[leader].is_leaving();
        others.retain(|&index| {
            let own = &party[index];
            !(is_at_venue || own.is_at_venue()) || own.proposals.leading().destination == bound
        });
        if others.is_empty() {
            return;
        }
        // Any exit will do for a leader, but the others take the same one.
        let exit =
            party[leader].companion.exit.filter(|_| bound == Destination::Target(Target::AnyExit));
        let theirs = exit.map_or(bound, |exit| Destination::Target(Target::Exit(exit)));
        for (index, bound) in others.iter().map(|&index| (index, theirs)).chain([(leader, bound)]) {
            let own = &mut party[index];
            let is_same = match (own.companion.bound, bound) {
                (Destination::Through(_), Destination::Through(_)) => true,
                (Destination::Target(Target::AnyExit), Destination::Target(Target::Exit(_))) => {
                    true
                }
                (old, new) => old == new,
            };
            own.companion.bound = bound;
            own.companion.to_go.take_if(|_| !is_same);
            if is_leaving && own.is_leaving() && own.companion.to_go.is_some() {
                *own.itinerary = itinerary;
            }
        }
        others.retain(|&index| party[index].companion.to_go.is_some());
        if party[leader].companion.to_go.is_some() && !others.is_empty() {
            self.form_up(party, leader, &others, former);
        }
    }
}
