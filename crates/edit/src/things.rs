//! Changes to the things of a scene: moving, reshaping, copying, deleting and renaming them.

use std::path::Path;

use glam::DVec2;
use throng_document::{Kind, Node, same_name};
use throng_geometry::Polygon;
use throng_scene::wkt;

use super::figures::{Figure, Outline, Trail, figures};
use super::handles::Handle;

/// The thing that a value is part of: an item of one of the scene's lists, or of one of a floor's.
pub fn thing_of(root: &Node, trail: &[usize]) -> Trail {
    let owner =
        if trail.first().copied() == root.position("floors") && trail.len() > 2 { 2 } else { 0 };
    let list = trail.get(..=owner).and_then(|list| root.at(list));
    let depth = owner + if list.is_some_and(|list| list.kind == Kind::Square) { 2 } else { 1 };
    trail[..depth.min(trail.len())].into()
}

/// `stem` with the first number that no name in the scene has.
pub fn unused_name(root: &Node, stem: &str) -> String {
    fn is_used(node: &Node, name: &str) -> bool {
        node.text().is_some_and(|text| same_name(text, name))
            || node.items.iter().any(|item| is_used(item, name))
    }
    let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
    let mut names = (1_u32..).map(|number| format!("{stem} {number}"));
    names.find(|name| !is_used(root, name)).unwrap_or_default()
}

/// Adds an item to the list in a field of `owner`, and returns its trail.
pub fn append(root: &mut Node, owner: &[usize], field: &str, item: Node) -> Option<Trail> {
    let fields = root.at_mut(owner)?;
    // What a scene expects reads best after all that it holds.
    if let (None, Some(last)) = (fields.position(field), fields.position("expect")) {
        fields.items.insert(last, Node::default().keyed(field));
    }
    let list = fields.entry(field);
    if list.kind != Kind::Square {
        list.assign(Node::list([]));
    }
    list.items.push(item);
    let index = list.items.len() - 1;
    Some([owner, &[fields.position(field)?, index]].concat())
}

/// Adds a floor with the walkable area of the highest, and returns its index.
pub fn add_floor(root: &mut Node) -> Option<usize> {
    let below = root.field("floors").and_then(|floors| floors.items.last()?.field("walkable"));
    let mut walkable = below.cloned().unwrap_or_else(|| Node::list([]));
    walkable.walk(&mut |node| node.comments = None);
    let floor =
        Node::record([("name", Node::string(unused_name(root, "floor"))), ("walkable", walkable)]);
    append(root, &[], "floors", floor)?.pop()
}

/// Puts figures at `offset` from where they were when they were found.
pub fn shift<'a>(root: &mut Node, figures: impl IntoIterator<Item = &'a Figure>, offset: DVec2) {
    for figure in figures {
        for corner in &figure.corners {
            Handle::corner(corner).drag(root, corner.1 + offset);
        }
        // A shape without corners of its own is WKT, and stops following any file once it is moved.
        if let (Outline::Area(region), []) = (&figure.outline, &figure.corners[..])
            && let Some(node) = root.at_mut(&figure.trail).filter(|_| !region.is_empty())
        {
            let moved = |polygon: &Polygon| {
                let round = |&at: &DVec2| ((at + offset) * 1e4).round() / 1e4;
                wkt::write(&polygon.iter().map(|ring| ring.iter().map(round).collect()).collect())
            };
            let texts: Vec<_> = region.polygons().iter().map(moved).collect();
            node.assign(Node::call("Wkt", [Node::string(texts.join(" "))]));
        }
    }
}

pub(super) fn is_in_list(root: &Node, trail: &[usize]) -> bool {
    let list = trail.split_last().and_then(|(_, list)| root.at(list));
    list.is_some_and(|list| list.kind == Kind::Square)
}

pub fn delete(root: &mut Node, values: &[Trail]) {
    let mut last_first = values.to_vec();
    last_first.sort_unstable_by(|a, b| b.cmp(a));
    last_first.dedup();
    for (&index, owner) in last_first.iter().filter_map(|trail| trail.split_last()) {
        if let Some(owner) = root.at_mut(owner).filter(|owner| index < owner.items.len()) {
            owner.items.remove(index);
        }
    }
}

/// Copies things to the ends of their lists under new names, and returns the copies.
pub fn duplicate(root: &mut Node, things: &[Trail], offset: DVec2, folder: &Path) -> Vec<Trail> {
    let copy = |thing: &Trail| {
        let mut copy = root.at(thing).filter(|_| is_in_list(root, thing))?.clone();
        copy.walk(&mut |node| node.comments = None);
        if let Some(name) = copy.field("name").and_then(Node::text) {
            let name = Node::string(unused_name(root, name));
            copy.entry("name").assign(name);
        }
        let list = &thing[..thing.len() - 1];
        let items = &mut root.at_mut(list)?.items;
        items.push(copy);
        Some([list, &[items.len() - 1]].concat())
    };
    let copies: Vec<_> = things.iter().filter_map(copy).collect();
    let found = figures(root, folder);
    shift(root, found.iter().filter(|figure| copies.contains(&figure.thing)), offset);
    copies
}

/// Gives a thing another name. What refers to it follows, unless something else has either name.
pub fn rename(root: &mut Node, name: &[usize], new: &str) -> Option<()> {
    let old = root.at(name)?.text()?.to_owned();
    root.at_mut(name)?.assign(Node::string(new));
    let mut namesakes = 0;
    for list in &mut root.items {
        let named = |node: &Node, name| node.name().is_some_and(|own| same_name(own, name));
        list.walk(&mut |node| namesakes += usize::from(named(node, &old) || named(node, new)));
    }
    if namesakes == 1 {
        let is_prose = |field: &&mut Node| field.text().is_some();
        for list in root.items.iter_mut().filter(|field| !is_prose(field)) {
            list.walk(&mut |node| {
                // A group called "shy" is not the personality of that name.
                let is_preset = matches!(node.key(), Some("personality" | "population"));
                if !is_preset && node.text().is_some_and(|text| same_name(text, &old)) {
                    node.word = new.into();
                }
            });
        }
    }
    Some(())
}
