//! OpenStreetMap's PBF format. The bare numbers are the fields of its published schema.
//!
//! The `osmpbf` crate panics on some damaged files and cannot limit what a file unpacks to.

use std::borrow::Cow;

use flate2::read::ZlibDecoder;
use throng_geometry::earth::LatLon;

use super::elements::{Elements, Group, Kind, outlines};
use super::tags::Tags;
use super::wire::{Message, damaged};
use crate::xml::{MAX_UNPACKED_BYTES, too_big, unpack};

/// The format's own limit.
const MAX_BLOCK_BYTES: usize = 32 << 20;

const UNDERSTOOD: [&[u8]; 2] = [b"OsmSchema-V0.6", b"DenseNodes"];
const WAY_MEMBER: u64 = 1;

pub(super) fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0, 0]) && bytes.windows(9).take(64).any(|word| word == b"OSMHeader")
}

pub(super) fn parse(bytes: &[u8]) -> Result<Elements, String> {
    let mut elements = Elements::default();
    let mut rest = Message(bytes);
    let mut room = MAX_UNPACKED_BYTES;
    while !rest.0.is_empty() {
        let offset = bytes.len() - rest.0.len();
        read_block(&mut rest, &mut room, &mut elements)
            .map_err(|cause| format!("block at byte {offset}: {cause}"))?;
    }
    Ok(elements)
}

fn read_block(rest: &mut Message, room: &mut usize, elements: &mut Elements) -> Result<(), String> {
    let size = rest.take(4)?.iter().fold(0, |size, &byte| size << 8 | u64::from(byte));
    let header = Message(rest.take(size)?);
    let blob = Message(rest.take(header.number(3)?.ok_or_else(damaged)?)?);
    let bytes = match (blob.part(1)?, blob.part(3)?) {
        (Some(raw), _) => Some(Cow::Borrowed(raw.0)),
        (_, Some(zlib)) => match unpack(ZlibDecoder::new(zlib.0), MAX_BLOCK_BYTES) {
            Err(cause) if cause == too_big() => None,
            unpacked => Some(Cow::Owned(unpacked?)),
        },
        _ => return Err("it is damaged, or compressed with something other than zlib".into()),
    };
    let bytes = bytes.filter(|bytes| bytes.len() <= MAX_BLOCK_BYTES);
    let bytes = bytes.ok_or("it is larger than the format allows")?;
    *room = room.checked_sub(bytes.len()).ok_or_else(too_big)?;
    let block = Message(&bytes);
    match header.part(1)?.ok_or_else(damaged)?.0 {
        b"OSMHeader" => match block.parts(4)?.iter().find(|need| !UNDERSTOOD.contains(&need.0)) {
            Some(need) => Err(format!(
                "it needs `{:.40}`, which is not supported",
                String::from_utf8_lossy(need.0)
            )),
            None => Ok(()),
        },
        b"OSMData" => {
            let data = Block::new(block)?;
            block.parts(2)?.into_iter().try_for_each(|group| data.read_group(group, elements))
        }
        _ => Ok(()),
    }
}

struct Block<'a> {
    strings: Vec<Cow<'a, str>>,
    /// Nanodegrees a step, and at step zero of latitude and of longitude.
    granularity: f64,
    offsets: [f64; 2],
}

impl<'a> Block<'a> {
    fn new(block: Message<'a>) -> Result<Self, String> {
        let strings = block.part(1)?.unwrap_or_default().parts(1)?;
        let number = |field, default| {
            block.number(field).map(|found| found.unwrap_or(default) as i64 as f64)
        };
        Ok(Self {
            strings: strings.iter().map(|text| String::from_utf8_lossy(text.0)).collect(),
            granularity: number(17, 100)?,
            offsets: [number(19, 0)?, number(20, 0)?],
        })
    }

    fn string(&self, index: u64) -> Result<&str, String> {
        self.strings.get(index as usize).map(AsRef::as_ref).ok_or_else(damaged)
    }

    fn read_group(&self, group: Message, elements: &mut Elements) -> Result<(), String> {
        for node in group.parts(1)? {
            let signed = |field| node.running_sums(field)?.pop().ok_or_else(damaged);
            let kind = self.node(signed(8)?, signed(9)?)?;
            elements.add(kind, signed(1)?, self.tagged(node, Vec::new())?)?;
        }
        for dense in group.parts(2)? {
            self.read_dense_nodes(dense, elements)?;
        }
        let id = |element: Message| element.number(1)?.map(|id| id as i64).ok_or_else(damaged);
        for way in group.parts(3)? {
            elements.add(Kind::Way, id(way)?, self.tagged(way, way.running_sums(8)?)?)?;
        }
        for relation in group.parts(4)? {
            let mut ways = Vec::new();
            let roles = relation.numbers(8)?.into_iter().zip(relation.numbers(10)?);
            for (member, (role, kind)) in relation.running_sums(9)?.into_iter().zip(roles) {
                if kind == WAY_MEMBER && outlines(self.string(role)?) {
                    ways.push(member);
                }
            }
            elements.add(Kind::Relation, id(relation)?, self.tagged(relation, ways)?)?;
        }
        Ok(())
    }

    fn read_dense_nodes(&self, dense: Message, elements: &mut Elements) -> Result<(), String> {
        let (ids, lats, lons) =
            (dense.running_sums(1)?, dense.running_sums(8)?, dense.running_sums(9)?);
        if ids.len() != lats.len() || ids.len() != lons.len() {
            return Err(damaged());
        }
        // Keys and values alternate, and a zero ends each node's.
        let mut words = dense.numbers(10)?.into_iter();
        for ((id, lat), lon) in ids.into_iter().zip(lats).zip(lons) {
            let mut group = Group::default();
            while let Some(key @ 1..) = words.next() {
                group.tags.add(self.string(key)?, self.string(words.next().ok_or_else(damaged)?)?);
            }
            elements.add(self.node(lat, lon)?, id, group)?;
        }
        Ok(())
    }

    fn node(&self, lat: i64, lon: i64) -> Result<Kind, String> {
        let degrees =
            |axis: usize, steps: i64| (self.offsets[axis] + self.granularity * steps as f64) / 1e9;
        LatLon::new(degrees(0, lat), degrees(1, lon)).map(Kind::Node)
    }

    fn tagged(&self, element: Message, members: Vec<i64>) -> Result<Group, String> {
        let mut tags = Tags::default();
        for (key, value) in element.numbers(2)?.into_iter().zip(element.numbers(3)?) {
            tags.add(self.string(key)?, self.string(value)?);
        }
        Ok(Group { members, tags })
    }
}
