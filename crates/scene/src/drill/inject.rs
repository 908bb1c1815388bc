//! The hidden events of a drill, which differ from one attempt to the next.

use serde::{Deserialize, Serialize};
use throng_model::intervention::Intervention;
use throng_model::random::{Digest, Stream};

use crate::Scene;
use crate::checker::Checker;
use crate::event::Event;

/// One of several things happens, at a time between `from` and `until`. The seed decides both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inject {
    /// What decisions call it, whichever case is drawn.
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub from: f64,
    #[serde(default)]
    pub until: Option<f64>,
    pub one_of: Vec<Case>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    #[serde(default, rename = "do")]
    pub actions: Vec<Intervention>,
}

impl Scene {
    /// Each inject of the drill, with the case and the time that this seed draws for it.
    pub fn injected(&self) -> impl Iterator<Item = (&Inject, &Case, f64)> {
        let injects = self.file.drill.iter().flat_map(|drill| &drill.injects);
        (0..).zip(injects).filter_map(|(index, inject)| {
            let mut stream = Stream::new(Digest(self.seed).with(index).0, "inject");
            let spread = inject.until.map_or(0.0, |until| until - inject.from);
            let at = inject.from + (spread * f64::from(stream.uniform())).floor();
            Some((inject, inject.one_of.get(stream.below(inject.one_of.len().max(1)))?, at))
        })
    }

    /// When each thing happens that a decision can answer: fires, injects and their cases.
    pub fn cues(&self) -> Vec<(&str, f64)> {
        let injected = self.injected().flat_map(|(inject, case, at)| {
            inject.name.iter().chain([&case.name]).map(move |name| (name.as_str(), at))
        });
        self.fire
            .fires
            .iter()
            .map(|fire| (fire.name.as_str(), fire.start))
            .chain(injected)
            .collect()
    }

    /// Makes the run's events of those that are fixed and those that the seed draws.
    pub(crate) fn draw_events(&mut self) {
        let drawn = self.injected().flat_map(|(_, case, at)| {
            case.actions.iter().map(move |action| Event { at, action: action.clone() })
        });
        let mut events: Vec<_> = self.fixed_events.iter().cloned().chain(drawn).collect();
        events.sort_by(|a, b| a.at.total_cmp(&b.at));
        self.events = events;
    }
}

pub(super) fn check_all(check: &mut Checker, injects: &[Inject], scene: &Scene) {
    scene.fire.fires.iter().for_each(|fire| check.names.add("cue", &fire.name));
    let cases = injects.iter().flat_map(|inject| &inject.one_of);
    cases.flat_map(|case| &case.actions).for_each(|action| check.names.learn(action));
    check.each("injects", injects, |check, inject| {
        inject.name.iter().for_each(|name| check.declare("cue", name));
        let from = check.seconds("from", inject.from);
        if let Some(until) = inject.until {
            check.within("until", until, from..=scene.time_limit.max(from));
        }
        if inject.one_of.is_empty() {
            check.error("one_of", "an inject needs at least one case");
        }
        check.each("one_of", &inject.one_of, |check, case| {
            check.declare("cue", &case.name);
            check.each("do", &case.actions, |check, action| check.intervention(action, scene));
        });
    });
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_seed_draws_the_case_and_the_time_however_it_is_given() {
        let text = |seed: u64| {
            format!(
                r#"(version: 1, seed: {seed}, floors: [(walkable: [Rect((0, 0), (4, 4))])],
                events: [(at: 20, do: SilenceAlarm)],
                drill: (briefing: "", objectives: [(name: "a", claim: "down == 0")], injects: [
                    (from: 10, until: 30, one_of: [(name: "bell", do: [SoundAlarm()]), (name: "call", do: [Announce()])]),
                ]))"#
            )
        };
        let first = Scene::from_ron(&text(1)).unwrap();
        let (mut cases, mut times) = (BTreeSet::new(), BTreeSet::new());
        for seed in 1..=20 {
            let scene = first.with_seed(seed);
            assert_eq!(scene.events, Scene::from_ron(&text(seed)).unwrap().events);
            let [(case, at)] = scene.cues()[..] else { panic!("one cue is drawn") };
            assert!((10.0..=30.0).contains(&at) && scene.events.len() == 2);
            cases.insert(case.to_owned());
            times.insert(at as u32);
        }
        assert!(cases.len() == 2 && times.len() > 6, "{cases:?} at {times:?}");
    }
}
