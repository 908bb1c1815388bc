//! Adding a floor, bare or as a copy of another.

use std::path::Path;

use glam::DVec2;
use throng_document::Node;

use super::clip::Clip;
use super::figures::{Figure, figures};
use super::storeys::Storeys;
use super::things::{append, delete, unused_name};

/// How much of a floor a new one takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Likeness {
    /// Its ground, rooms, walls and openings.
    Shell,
    /// Also its furniture, its people and its fittings.
    Whole,
}

const SHELL: [&str; 6] = ["walkable", "obstacles", "rooms", "walls", "doors", "windows"];
const CONTENTS: [&str; 9] = [
    "seating",
    "furniture",
    "barriers",
    "groups",
    "detectors",
    "sprinklers",
    "refuges",
    "compartments",
    "signs",
];

/// Adds a floor on top, and returns its index. The stairwells and lifts that reach the one below go on up to a copy.
pub fn add(root: &mut Node, like: Option<(usize, Likeness)>, folder: &Path) -> Option<usize> {
    let (found, name) = (figures(root, folder), Node::string(unused_name(root, "floor")));
    let mut floor = Node::record([("name", name.clone())]);
    let model = like.and_then(|(model, _)| root.field("floors")?.items.get(model));
    let heights = model
        .iter()
        .flat_map(|model| ["storey", "ceiling"].map(|field| model.field(field)))
        .flatten();
    floor.items.extend(heights.map(|height| Node { comments: None, ..height.clone() }));
    let Some((model, likeness)) = like else {
        return append(root, &[], "floors", floor)?.pop();
    };
    let is_copied = |figure: &&Figure| {
        let kind = &&*figure.kind;
        figure.floors == [model]
            && (SHELL.contains(kind) || likeness == Likeness::Whole && CONTENTS.contains(kind))
    };
    let mut things: Vec<_> =
        found.iter().filter(is_copied).map(|figure| figure.thing.clone()).collect();
    things.dedup();
    let (clip, below) = (Clip::of(root, &things), Storeys::of(root).0.pop()?);
    let index = append(root, &[], "floors", floor)?.pop()?;
    for shaft in found
        .iter()
        .filter(|figure| figure.floors.contains(&model) && figure.floors.contains(&below.1))
    {
        match &*shaft.kind {
            "stairwells" => root.at_mut(&shaft.thing)?.entry("upper").assign(name.clone()),
            "lifts" => _ = append(root, &shaft.thing, "serves", name.clone()),
            _ => {}
        }
    }
    clip.paste(root, index, folder, |_| DVec2::ZERO);
    // Upstairs, a street door would lead into the air.
    let is_street_door = |figure: &Figure| figure.floors == [index] && figure.is_outer_door();
    let doors: Vec<_> =
        figures(root, folder).into_iter().filter(is_street_door).map(|door| door.thing).collect();
    delete(root, &doors);
    Some(index)
}

/// Deletes a floor with all that is on it. Stairwells and lifts go on serving the others.
pub(super) fn remove(root: &mut Node, floor: usize, folder: &Path) -> Option<()> {
    let (found, storeys) = (figures(root, folder), Storeys::of(root));
    let mut gone = vec![vec![root.position("floors")?, floor]];
    for figure in found.iter().filter(|figure| figure.floors.contains(&floor)) {
        let rest: Vec<usize> =
            figure.floors.iter().copied().filter(|&other| other != floor).collect();
        let thing = root.at_mut(&figure.thing)?;
        match (&*figure.kind, &rest[..]) {
            ("stairwells", &[lower, .., upper]) => {
                thing.entry("lower").assign(Node::string(storeys.end_of(lower, false)?));
                thing.entry("upper").assign(Node::string(storeys.end_of(upper, true)?));
            }
            ("lifts", [_, _, ..]) if figure.floors[0] != floor => {
                let is_gone = |name: &Node| {
                    storeys
                        .0
                        .iter()
                        .any(|(own, written)| *written == floor && name.text() == Some(own))
                };
                thing.entry("serves").items.retain(|name| !is_gone(name));
            }
            _ => gone.push(figure.thing.clone()),
        }
    }
    delete(root, &gone);
    Some(())
}
