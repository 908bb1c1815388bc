//! A scene's own personalities, given as parameters, as trait or PEN scores, or as OCEAN.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_document::suggest;
use throng_model::emotion::Emotion;
use throng_model::personality::{Choice, Ocean, Personality, PersonalitySet, Temperament};

use super::checker::Checker;
use super::group::SPEEDS;

const MOST_PERSONALITIES: usize = 200;
const TRAITS: [&str; 6] = ["aggressive", "assertive", "shy", "active", "tense", "impulsive"];
const PEN: [&str; 3] = ["psychoticism", "extraversion", "neuroticism"];

/// At most one of `like`, `traits`, `pen` and `ocean` gives the start; the rest overrides it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RawPersonality {
    pub name: String,
    pub like: Option<String>,
    pub traits: Option<BTreeMap<String, f32>>,
    pub pen: Option<BTreeMap<String, f32>>,
    pub ocean: Option<Ocean>,
    pub colour: Option<(u8, u8, u8)>,
    pub sight: Option<f32>,
    pub neighbours: Option<u8>,
    pub horizon: Option<f32>,
    pub space: Option<f32>,
    pub speed: Option<f32>,
    pub push: Option<f32>,
    pub trailing: Option<f32>,
    pub choice: Option<Choice>,
    pub thresholds: BTreeMap<String, (f32, f32)>,
    /// For happiness, stress and anger. The format fixes the length, however many pairs there are.
    pub reactivity: Option<[f32; 3]>,
    pub empathy: Option<f32>,
    pub recovery: Option<f32>,
    pub curiosity: Option<f32>,
    pub aggression: Option<(f32, f32)>,
}

/// The presets, followed by the scene's own.
pub(super) fn check_all(
    check: &mut Checker,
    own: &[RawPersonality],
    set: PersonalitySet,
) -> Vec<Personality> {
    let mut all = Personality::presets(set);
    for preset in &all {
        check.names.add("personality", &preset.name);
    }
    if own.len() > MOST_PERSONALITIES {
        let message = format!("a scene has at most {MOST_PERSONALITIES} personalities");
        check.error("personalities", message);
        return all;
    }
    check.each("personalities", own, |check, raw| {
        let start = raw.start(check, &all, set);
        check.declare("personality", &raw.name);
        all.push(raw.applied_to(start, check));
    });
    all
}

impl RawPersonality {
    fn start(
        &self,
        check: &mut Checker,
        known: &[Personality],
        set: PersonalitySet,
    ) -> Personality {
        match (&self.like, &self.traits, &self.pen, self.ocean) {
            (None, None, None, None) => known[0].clone(),
            (Some(name), None, None, None) => {
                known[check.find("like", "personality", name).unwrap_or(0)].clone()
            }
            (None, Some(traits), None, None) => {
                Personality::from_scores(&check_scores(check, "traits", traits, &TRAITS), set)
            }
            (None, None, Some(pen), None) => {
                Personality::from_scores(&check_scores(check, "pen", pen, &PEN), set)
            }
            (None, None, None, Some(mut ocean)) => check.field("ocean", |check| {
                for (name, score) in [
                    ("openness", &mut ocean.openness),
                    ("conscientiousness", &mut ocean.conscientiousness),
                    ("extraversion", &mut ocean.extraversion),
                    ("agreeableness", &mut ocean.agreeableness),
                    ("neuroticism", &mut ocean.neuroticism),
                ] {
                    *score = check.within(name, *score, -1.0..=1.0);
                }
                Personality::from_ocean(ocean, set)
            }),
            _ => {
                check.error("", "give only one of `like`, `traits`, `pen` and `ocean`");
                known[0].clone()
            }
        }
    }

    fn applied_to(&self, start: Personality, check: &mut Checker) -> Personality {
        let mut number = |field, given: Option<f32>, usual, range| {
            given.map_or(usual, |given| check.within(field, given, range))
        };
        let usual = &start.temperament;
        let reactivity = usual.reactivity.with_leading(self.reactivity.into_iter().flatten());
        let mut own = Personality {
            name: self.name.clone(),
            colour: self.colour.map_or(start.colour, Into::into),
            sight: number("sight", self.sight, start.sight, 1.0..=30.0),
            horizon: number("horizon", self.horizon, start.horizon, 0.2..=100.0),
            space: number("space", self.space, start.space, 0.05..=2.0),
            speed: number("speed", self.speed, start.speed, SPEEDS),
            push: number("push", self.push, start.push, -1.0..=1.0),
            trailing: number("trailing", self.trailing, start.trailing, -1.0..=1.0),
            choice: self.choice.unwrap_or(start.choice),
            temperament: Temperament {
                reactivity: reactivity
                    .map(|gain| number("reactivity", Some(gain), 1.0, 0.0..=10.0)),
                empathy: number("empathy", self.empathy, usual.empathy, 0.0..=10.0),
                recovery: number("recovery", self.recovery, usual.recovery, 0.0..=10.0),
                curiosity: number("curiosity", self.curiosity, usual.curiosity, 0.0..=1.0),
                ..*usual
            },
            neighbours: check.within(
                "neighbours",
                self.neighbours.unwrap_or(start.neighbours),
                1..=63,
            ),
        };
        if let Some(range) = self.aggression {
            own.temperament.aggression = check_range(check, "aggression", range, 0.0);
        }
        check.field("thresholds", |check| {
            for (name, &range) in &self.thresholds {
                if let Some(index) = check_key(check, name, &Emotion::ALL.map(Emotion::name)) {
                    own.temperament.thresholds[Emotion::ALL[index]] =
                        check_range(check, name, range, 0.01);
                }
            }
        });
        own
    }
}

fn check_scores(
    check: &mut Checker,
    field: &str,
    given: &BTreeMap<String, f32>,
    known: &[&'static str],
) -> Vec<(&'static str, f32)> {
    check.field(field, |check| {
        let scores = given.iter().filter_map(|(name, &score)| {
            let index = check_key(check, name, known)?;
            Some((known[index], check.within(name, score, -1.0..=1.0)))
        });
        scores.collect()
    })
}

fn check_key(check: &mut Checker, key: &str, known: &[&str]) -> Option<usize> {
    let index = known.iter().position(|name| name.eq_ignore_ascii_case(key));
    if index.is_none() {
        check.error(key, format!("there is no `{key}`; {}", suggest(key, known)));
    }
    index
}

fn check_range(
    check: &mut Checker,
    field: &str,
    (low, high): (f32, f32),
    least: f32,
) -> (f32, f32) {
    let low = check.within(field, low, least..=1.0);
    (low, check.within(field, high, low..=1.0))
}
