//! OpenStreetMap's PBF format.
//!
//! The `osmpbf` crate panics on some damaged files and cannot limit what a file unpacks to.

use flate2::read::ZlibDecoder;
use prost::Message;
use prost::bytes::{Buf, Bytes};
use throng_geometry::earth::LatLon;

use super::elements::{Elements, Group, Kind, outlines};
use super::tags::Tags;
use crate::xml::{MAX_UNPACKED_BYTES, too_big, unpack};

/// The format's own limit.
const MAX_BLOCK_BYTES: usize = 32 << 20;

const UNDERSTOOD: [&str; 2] = ["OsmSchema-V0.6", "DenseNodes"];
const WAY_MEMBER: u64 = 1;

// The fields of the published schema that a map needs. Repeated messages stay bytes until their
// turn, as a block of empty ones would decode to gigabytes.

#[derive(Message)]
struct BlobHeader {
    #[prost(string, optional, tag = 1)]
    kind: Option<String>,
    #[prost(uint32, optional, tag = 3)]
    size: Option<u32>,
}

#[derive(Message)]
struct Blob {
    #[prost(bytes = "bytes", optional, tag = 1)]
    raw: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = 3)]
    zlib: Option<Bytes>,
}

#[derive(Message)]
struct HeaderBlock {
    #[prost(string, repeated, tag = 4)]
    required_features: Vec<String>,
}

#[derive(Message)]
struct PrimitiveBlock {
    #[prost(message, required, tag = 1)]
    table: StringTable,
    #[prost(bytes = "bytes", repeated, tag = 2)]
    groups: Vec<Bytes>,
    #[prost(int64, required, default = 100, tag = 17)]
    granularity: i64,
    #[prost(int64, tag = 19)]
    lat_offset: i64,
    #[prost(int64, tag = 20)]
    lon_offset: i64,
}

#[derive(Message)]
struct StringTable {
    #[prost(string, repeated, tag = 1)]
    strings: Vec<String>,
}

#[derive(Message)]
struct PrimitiveGroup {
    #[prost(bytes = "bytes", repeated, tag = 1)]
    nodes: Vec<Bytes>,
    #[prost(message, optional, tag = 2)]
    dense: Option<DenseNodes>,
    #[prost(bytes = "bytes", repeated, tag = 3)]
    ways: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = 4)]
    relations: Vec<Bytes>,
}

#[derive(Message)]
struct Node {
    #[prost(sint64, optional, tag = 1)]
    id: Option<i64>,
    #[prost(uint64, repeated, tag = 2)]
    keys: Vec<u64>,
    #[prost(uint64, repeated, tag = 3)]
    values: Vec<u64>,
    #[prost(sint64, optional, tag = 8)]
    lat: Option<i64>,
    #[prost(sint64, optional, tag = 9)]
    lon: Option<i64>,
}

#[derive(Message)]
struct DenseNodes {
    #[prost(sint64, repeated, tag = 1)]
    ids: Vec<i64>,
    #[prost(sint64, repeated, tag = 8)]
    lats: Vec<i64>,
    #[prost(sint64, repeated, tag = 9)]
    lons: Vec<i64>,
    #[prost(uint64, repeated, tag = 10)]
    keys_values: Vec<u64>,
}

#[derive(Message)]
struct Way {
    #[prost(int64, optional, tag = 1)]
    id: Option<i64>,
    #[prost(uint64, repeated, tag = 2)]
    keys: Vec<u64>,
    #[prost(uint64, repeated, tag = 3)]
    values: Vec<u64>,
    #[prost(sint64, repeated, tag = 8)]
    nodes: Vec<i64>,
}

#[derive(Message)]
struct Relation {
    #[prost(int64, optional, tag = 1)]
    id: Option<i64>,
    #[prost(uint64, repeated, tag = 2)]
    keys: Vec<u64>,
    #[prost(uint64, repeated, tag = 3)]
    values: Vec<u64>,
    #[prost(uint64, repeated, tag = 8)]
    roles: Vec<u64>,
    #[prost(sint64, repeated, tag = 9)]
    members: Vec<i64>,
    #[prost(uint64, repeated, tag = 10)]
    kinds: Vec<u64>,
}

pub(super) fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0, 0]) && bytes.windows(9).take(64).any(|word| word == b"OSMHeader")
}

pub(super) fn parse(bytes: &[u8]) -> Result<Elements, String> {
    let mut elements = Elements::default();
    let mut rest = bytes;
    let mut room = MAX_UNPACKED_BYTES;
    while !rest.is_empty() {
        let offset = bytes.len() - rest.len();
        read_block(&mut rest, &mut room, &mut elements)
            .map_err(|cause| format!("block at byte {offset}: {cause}"))?;
    }
    Ok(elements)
}

fn damaged() -> String {
    "it is damaged or cut short".into()
}

fn decode<T: Message + Default>(bytes: impl Buf) -> Result<T, String> {
    T::decode(bytes).map_err(|cause| format!("{} ({cause})", damaged()))
}

/// Ids and positions are each stored as the difference from the one before.
fn running_sums(mut numbers: Vec<i64>) -> Vec<i64> {
    for index in 1..numbers.len() {
        numbers[index] = numbers[index].wrapping_add(numbers[index - 1]);
    }
    numbers
}

fn read_block(rest: &mut &[u8], room: &mut usize, elements: &mut Elements) -> Result<(), String> {
    let mut take = |size: u32| rest.split_off(..size as usize).ok_or_else(damaged);
    let size = take(4)?.get_u32();
    let header: BlobHeader = decode(take(size)?)?;
    let blob: Blob = decode(take(header.size.ok_or_else(damaged)?)?)?;
    let bytes = match (blob.raw, blob.zlib) {
        (Some(raw), _) => Some(raw),
        (_, Some(zlib)) => match unpack(ZlibDecoder::new(&*zlib), MAX_BLOCK_BYTES) {
            Err(cause) if cause == too_big() => None,
            unpacked => Some(unpacked?.into()),
        },
        _ => return Err("it is damaged, or compressed with something other than zlib".into()),
    };
    let bytes = bytes.filter(|bytes| bytes.len() <= MAX_BLOCK_BYTES);
    let bytes = bytes.ok_or("it is larger than the format allows")?;
    *room = room.checked_sub(bytes.len()).ok_or_else(too_big)?;
    match header.kind.ok_or_else(damaged)?.as_str() {
        "OSMHeader" => {
            let needs = decode::<HeaderBlock>(bytes)?.required_features;
            let unknown = needs.iter().find(|need| !UNDERSTOOD.contains(&need.as_str()));
            unknown.map_or(Ok(()), |need| {
                Err(format!("it needs `{need:.40}`, which is not supported"))
            })
        }
        "OSMData" => {
            let block: PrimitiveBlock = decode(bytes)?;
            block
                .groups
                .iter()
                .try_for_each(|group| block.read_group(decode(group.clone())?, elements))
        }
        _ => Ok(()),
    }
}

impl PrimitiveBlock {
    fn string(&self, index: u64) -> Result<&str, String> {
        self.table.strings.get(index as usize).map(String::as_str).ok_or_else(damaged)
    }

    fn read_group(&self, group: PrimitiveGroup, elements: &mut Elements) -> Result<(), String> {
        let given = |number: Option<i64>| number.ok_or_else(damaged);
        for node in group.nodes {
            let Node { id, keys, values, lat, lon } = decode(node)?;
            let kind = self.node(given(lat)?, given(lon)?)?;
            elements.add(kind, given(id)?, self.tagged(keys, values, Vec::new())?)?;
        }
        let DenseNodes { ids, lats, lons, keys_values } = group.dense.unwrap_or_default();
        let [ids, lats, lons] = [ids, lats, lons].map(running_sums);
        if ids.len() != lats.len() || ids.len() != lons.len() {
            return Err(damaged());
        }
        // Keys and values alternate, and a zero ends each node's.
        let mut words = keys_values.into_iter();
        for ((id, lat), lon) in ids.into_iter().zip(lats).zip(lons) {
            let mut group = Group::default();
            while let Some(key @ 1..) = words.next() {
                group.tags.add(self.string(key)?, self.string(words.next().ok_or_else(damaged)?)?);
            }
            elements.add(self.node(lat, lon)?, id, group)?;
        }
        for way in group.ways {
            let Way { id, keys, values, nodes } = decode(way)?;
            elements.add(Kind::Way, given(id)?, self.tagged(keys, values, running_sums(nodes))?)?;
        }
        for relation in group.relations {
            let Relation { id, keys, values, roles, members, kinds } = decode(relation)?;
            let mut ways = Vec::new();
            for ((member, role), kind) in running_sums(members).into_iter().zip(roles).zip(kinds) {
                if kind == WAY_MEMBER && outlines(self.string(role)?) {
                    ways.push(member);
                }
            }
            elements.add(Kind::Relation, given(id)?, self.tagged(keys, values, ways)?)?;
        }
        Ok(())
    }

    fn node(&self, lat: i64, lon: i64) -> Result<Kind, String> {
        let degrees = |offset: i64, steps: i64| {
            (offset as f64 + self.granularity as f64 * steps as f64) / 1e9
        };
        LatLon::new(degrees(self.lat_offset, lat), degrees(self.lon_offset, lon)).map(Kind::Node)
    }

    fn tagged(&self, keys: Vec<u64>, values: Vec<u64>, members: Vec<i64>) -> Result<Group, String> {
        let mut tags = Tags::default();
        for (key, value) in keys.into_iter().zip(values) {
            tags.add(self.string(key)?, self.string(value)?);
        }
        Ok(Group { members, tags })
    }
}
