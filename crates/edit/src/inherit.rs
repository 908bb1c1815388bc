//! Telling what a scene adds to its base from what it inherits.

use throng_document::merge::{labels, paired_labels};
use throng_document::{Kind, Node};

/// What a scene must say to make `whole` of `base`, or `None` if no scene can: it cannot take a thing
/// out of its base. Whatever `written` says stays said, and in its order.
pub(super) fn subtract(whole: &Node, base: &Node, written: &Node) -> Option<Node> {
    let mut own = whole.clone();
    let Some((old, new)) = paired_labels(base, whole) else {
        return Some(own);
    };
    if new.get(..old.len())? != old {
        return None;
    }
    let said = labels(written).unwrap_or_default();
    // An item of a list is found by its name.
    let is_item = whole.key.is_none() && whole.field("base").is_none();
    let is_label = |index: usize| is_item && new[index] == "name";
    let mut kept = Vec::new();
    for (index, item) in std::mem::take(&mut own.items).into_iter().enumerate() {
        let place = said.iter().position(|label| *label == new[index]);
        let item = match (base.items.get(index), place) {
            (Some(inherited), None) if *inherited == item && !is_label(index) => continue,
            (Some(inherited), Some(place)) => subtract(&item, inherited, &written.items[place])?,
            (Some(inherited), None) => subtract(&item, inherited, &Node::default())?,
            (None, _) => item,
        };
        kept.push((place.unwrap_or(usize::MAX), item));
    }
    // The order of new things in a list has a meaning, and that of fields has none.
    if own.kind != Kind::Square {
        kept.sort_by_key(|&(place, _)| place);
    }
    // An empty list would empty the base's.
    if kept.is_empty() && own.kind == Kind::Square {
        return Some(whole.clone());
    }
    own.items = kept.into_iter().map(|(_, item)| item).collect();
    Some(own)
}
