//! OpenStreetMap's XML format.

use super::elements::{Elements, Group, Id, Kind, outlines};
use crate::xml::{self, Tag};

pub(super) fn parse(bytes: &[u8]) -> Result<Elements, String> {
    let mut elements = Elements::default();
    let mut open: Option<(Kind, Id, Group)> = None;
    let mut close =
        |open: Option<_>| open.map_or(Ok(()), |(kind, id, group)| elements.add(kind, id, group));
    xml::walk(&xml::text_of(bytes)?, "osm", |tag| {
        match (tag.depth, tag.name(), &mut open) {
            (1, ..) => {
                close(open.take())?;
                if let Some(kind) = kind_of(tag)? {
                    open = Some((kind, tag.number("id")?, Group::default()));
                }
            }
            (2, "tag", Some((.., group))) => group.tags.add(&tag.text("k")?, &tag.text("v")?),
            (2, "nd", Some((Kind::Way, _, group))) => group.members.push(tag.number("ref")?),
            (2, "member", Some((Kind::Relation, _, group)))
                if tag.text("type")? == "way"
                    && outlines(&tag.optional("role")?.unwrap_or_default()) =>
            {
                group.members.push(tag.number("ref")?);
            }
            _ => {}
        }
        Ok(())
    })?;
    close(open)?;
    Ok(elements)
}

fn kind_of(tag: &Tag) -> Result<Option<Kind>, String> {
    // Editors keep deleted elements in the files that they save.
    let is =
        |key, value: &str| tag.optional(key).map(|found| found.is_some_and(|found| found == value));
    Ok(match tag.name() {
        _ if is("action", "delete")? || is("visible", "false")? => None,
        "node" => Some(Kind::Node(tag.position()?)),
        "way" => Some(Kind::Way),
        "relation" => Some(Kind::Relation),
        _ => None,
    })
}
