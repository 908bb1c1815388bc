//! What the lines on each layer of a drawing mean.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use throng_document::suggest;

/// What a layer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Outlines of where people can walk
    Walkable,
    /// Outlines of where they cannot
    Obstacles,
    /// Loose lines that enclose rooms
    Walls,
    /// Lines across the openings in walls
    Doors,
    /// Outlines of where people leave
    Exits,
    /// Outlines of where people start
    Starts,
    /// Lines from a start area to its exit
    Journeys,
    /// Labels such as `number=20` within start areas
    Parameters,
    /// Nothing of use
    Ignore,
}

impl Role {
    pub const ALL: [Self; 9] = [
        Self::Walkable,
        Self::Obstacles,
        Self::Walls,
        Self::Doors,
        Self::Exits,
        Self::Starts,
        Self::Journeys,
        Self::Parameters,
        Self::Ignore,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// From how the words of a layer's name begin. JuPedSim's names are among these.
    fn guess(layer: &str) -> Option<Self> {
        const STEMS: [(Role, &[&str]); 9] = [
            (
                Role::Ignore,
                &[
                    "anno",
                    "defpoints",
                    "dim",
                    "furn",
                    "grid",
                    "hatch",
                    "iden",
                    "möbel",
                    "sign",
                    "text",
                ],
            ),
            (Role::Parameters, &["parameter"]),
            (Role::Journeys, &["journey"]),
            (Role::Exits, &["exit", "ausgang", "ausgäng"]),
            (Role::Starts, &["distribution", "start"]),
            (Role::Obstacles, &["obstacle", "cols", "column", "hindernis", "pillar"]),
            (Role::Doors, &["door", "tuer", "tür"]),
            (Role::Walkable, &["walkable"]),
            (Role::Walls, &["wall", "glaz", "raum", "room", "waende", "wand", "wände", "window"]),
        ];
        let layer = layer.to_lowercase();
        let words = || layer.split(|c: char| !c.is_alphabetic());
        let fits =
            |stems: &[&str]| words().any(|word| stems.iter().any(|stem| word.starts_with(stem)));
        STEMS.iter().find(|(_, stems)| fits(stems)).map(|&(role, _)| role)
    }
}

/// `LAYER=ROLE`, where a `*` in the name stands for any text.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerRule {
    pub pattern: String,
    pub role: Role,
}

impl FromStr for LayerRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (pattern, role) = text.rsplit_once('=').ok_or("expected LAYER=ROLE")?;
        let role = role.trim().to_lowercase();
        let roles = Role::ALL.into_iter();
        let named = |known: &Role| known.name().trim_end_matches('s') == role.trim_end_matches('s');
        let role = roles.clone().find(named).ok_or_else(|| {
            let names: Vec<_> = roles.map(Role::name).collect();
            suggest(&role, &names.iter().map(String::as_str).collect::<Vec<_>>())
        })?;
        Ok(Self { pattern: pattern.trim().into(), role })
    }
}

impl LayerRule {
    fn matches(&self, layer: &str) -> bool {
        let (pattern, layer) = (self.pattern.to_lowercase(), layer.to_lowercase());
        let Some((first, rest)) = pattern.split_once('*') else {
            return pattern == layer;
        };
        let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
        let inner = layer.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        let found = |inner| {
            middle.split('*').try_fold(inner, |rest: &str, part| Some(rest.split_once(part)?.1))
        };
        inner.and_then(found).is_some()
    }
}

/// Each layer's role: by the last rule that matches it, or else by its name.
/// If that finds no floor at all, layers of unknown meaning are walls.
pub(super) fn roles(
    layers: BTreeSet<&str>,
    rules: &[LayerRule],
) -> Result<BTreeMap<String, Role>, String> {
    if let Some(rule) = rules.iter().find(|rule| !layers.iter().any(|layer| rule.matches(layer))) {
        let advice = suggest(&rule.pattern, &Vec::from_iter(layers));
        return Err(format!("nothing is drawn on a layer `{}`; {advice}", rule.pattern));
    }
    let known = |layer: &str| {
        let rule = rules.iter().rfind(|rule| rule.matches(layer));
        rule.map(|rule| rule.role).or_else(|| Role::guess(layer))
    };
    let has_floor =
        layers.iter().any(|layer| matches!(known(layer), Some(Role::Walkable | Role::Walls)));
    let otherwise = if has_floor { Role::Ignore } else { Role::Walls };
    let role_of = |layer: &str| (layer.to_owned(), known(layer).unwrap_or(otherwise));
    Ok(layers.into_iter().map(role_of).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_understood_in_any_case_and_rules_override_them() {
        let layers = ["A-WALL", "A-WALL-DIMS", "JPS-WalkableArea", "Lounge 1a", "Tueren", "trees"];
        let rules = ["lo*1*=Start".parse().unwrap(), "TUEREN=ignore".parse().unwrap()];
        let found: Vec<_> = roles(layers.into(), &rules).unwrap().into_values().collect();
        use Role::*;
        assert_eq!(found, [Walls, Ignore, Walkable, Starts, Ignore, Ignore]);
    }

    #[test]
    fn a_misspelt_layer_or_role_is_refused_with_the_right_one() {
        let error = roles(["trees"].into(), &["tres=obstacles".parse().unwrap()]).unwrap_err();
        assert!(error.contains("did you mean `trees`?"), "{error}");
        assert_eq!("a=wals".parse::<LayerRule>().unwrap_err(), "did you mean `walls`?");
    }
}
