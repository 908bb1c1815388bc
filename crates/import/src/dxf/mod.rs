//! DXF drawings, flattened into lines and labels on layers.

mod curves;
mod records;

use std::collections::BTreeMap;

use glam::{DAffine2, DVec2, dvec2};

use super::drawing::{Drawing, Element, Label, Stroke};
use super::{Report, Unit};
use records::{Record, Sections};

const MAX_BLOCK_DEPTH: usize = 32;
/// Entities and corners together, once blocks are expanded.
const MAX_PIECES: usize = 2_000_000;

/// Reads a drawing into metres. `unit` overrides the header's.
pub(super) fn read(
    bytes: &[u8],
    unit: Option<Unit>,
    report: &mut Report,
) -> Result<Drawing, String> {
    let text = records::text_of(bytes)?;
    let sections = Sections::read(&text)?;
    if sections.entities.is_empty() {
        return Err("nothing is drawn in it".into());
    }
    let metres = match (unit, sections.units) {
        (Some(unit), _) => unit.metres(),
        (None, None | Some(0)) => {
            report.warn("the file names no unit, so metres are assumed; `--units` sets another");
            1.0
        }
        (None, Some(code)) => metres_in(code)
            .ok_or_else(|| format!("its header names the unusual unit {code}; give `--units`"))?,
    };
    report.used(format!("one unit of the drawing is {metres} m"));
    let mut flattener =
        Flattener { blocks: &sections.blocks, drawing: Drawing::default(), pieces: 0 };
    let placing = Placing {
        transform: DAffine2::from_scale(DVec2::splat(metres)),
        layer: "0".into(),
        depth: 0,
    };
    flattener.add_all(&sections.entities, &placing)?;
    Ok(flattener.drawing)
}

fn metres_in(insunits: i32) -> Option<f64> {
    Some(match insunits {
        1 => Unit::In.metres(),
        2 => Unit::Ft.metres(),
        4 => Unit::Mm.metres(),
        5 => Unit::Cm.metres(),
        6 => 1.0,
        7 => 1000.0,
        10 => 0.9144,
        14 => 0.1,
        21 => 1200.0 / 3937.0,
        _ => return None,
    })
}

/// Where the entities of a block end up.
struct Placing {
    transform: DAffine2,
    /// The layer that entities on layer `0` take.
    layer: String,
    depth: usize,
}

struct Flattener<'a> {
    blocks: &'a BTreeMap<String, Record<'a>>,
    drawing: Drawing,
    pieces: usize,
}

impl Flattener<'_> {
    fn add_all(&mut self, entities: &[Record], placing: &Placing) -> Result<(), String> {
        entities.iter().try_for_each(|entity| self.add(entity, placing))
    }

    fn spend(&mut self, pieces: usize) -> Result<(), String> {
        self.pieces += pieces;
        if self.pieces > MAX_PIECES {
            return Err(format!("it has more than {MAX_PIECES} entities and corners"));
        }
        Ok(())
    }

    fn add(&mut self, entity: &Record, placing: &Placing) -> Result<(), String> {
        self.spend(1 + entity.values.len() / 16)?;
        let layer = Some(entity.name(8)).filter(|own| !matches!(own.as_str(), "" | "0"));
        let element = Element {
            kind: entity.kind.clone(),
            layer: layer.unwrap_or_else(|| placing.layer.clone()),
            line: entity.line,
        };
        if entity.number(67, 0.0)? != 0.0 {
            return self.skip(&element, "it is on the printed sheet, not in the model");
        }
        let Some(plane) = plane_of(entity)? else {
            return self.skip(&element, "it does not lie flat");
        };
        let transform = placing.transform * plane;
        let metres = transform.x_axis.length().max(transform.y_axis.length());
        if entity.kind == "INSERT" {
            let placing =
                Placing { transform, layer: element.layer.clone(), depth: placing.depth + 1 };
            self.insert(entity, &element, &placing)
        } else if matches!(entity.kind.as_str(), "TEXT" | "MTEXT") {
            let parts = entity.all(3).chain(entity.all(1));
            self.drawing.labels.push(Label {
                at: transform.transform_point2(entity.point(10)?),
                text: parts.map(|part| part.text).collect(),
                element,
            });
            Ok(())
        } else if let Some(corners) = curves::corners(entity, metres)? {
            self.spend(corners.len())?;
            let corners = corners.into_iter().map(|at| transform.transform_point2(at));
            self.drawing.strokes.push(Stroke::new(element, corners)?);
            Ok(())
        } else {
            self.skip(&element, "only lines and curves are read")
        }
    }

    fn skip(&mut self, element: &Element, why: &'static str) -> Result<(), String> {
        self.drawing.skip(element, why);
        Ok(())
    }

    fn insert(
        &mut self,
        insert: &Record,
        element: &Element,
        placing: &Placing,
    ) -> Result<(), String> {
        let name = insert.name(2);
        let block = match self.blocks.get(&name.to_lowercase()) {
            None => return self.skip(element, "its block is not in the file"),
            Some(block) if block.parts.is_empty() => {
                return self.skip(element, "its block is empty, or in another file");
            }
            Some(_) if placing.depth > MAX_BLOCK_DEPTH => {
                return Err(format!(
                    "line {}: the block `{name}` holds itself, or blocks nest more than {MAX_BLOCK_DEPTH} deep",
                    insert.line
                ));
            }
            Some(block) => block,
        };
        let east = curves::direction(insert.number(50, 0.0)?.to_radians());
        let turned = placing.transform * DAffine2::from_cols(east, east.perp(), insert.point(10)?);
        let scaled = DAffine2::from_scale(dvec2(insert.number(41, 1.0)?, insert.number(42, 1.0)?))
            * DAffine2::from_translation(-block.point(10)?);
        let spacing = dvec2(insert.number(44, 0.0)?, insert.number(45, 0.0)?);
        let count = |code| insert.number(code, 1.0).map(|count| count.max(1.0) as u32);
        for row in 0..count(71)? {
            for column in 0..count(70)? {
                let shift = DAffine2::from_translation(spacing * dvec2(column.into(), row.into()));
                let placing = Placing {
                    transform: turned * shift * scaled,
                    layer: placing.layer.clone(),
                    depth: placing.depth,
                };
                self.add_all(&block.parts, &placing)?;
            }
        }
        Ok(())
    }
}

/// From an entity's own plane to the plan, or `None` if that plane is tilted.
/// Mirroring in CAD leaves a plane face down, with x reversed.
fn plane_of(entity: &Record) -> Result<Option<DAffine2>, String> {
    let in_world = matches!(entity.kind.as_str(), "LINE" | "ELLIPSE" | "SPLINE" | "MTEXT")
        || (entity.kind == "POLYLINE" && entity.flagged(8)?);
    if in_world {
        return Ok(Some(DAffine2::IDENTITY));
    }
    let up = entity.number(230, 1.0)?;
    let flat = entity.point(210)?.length() <= up.abs() / 64.0;
    Ok(flat.then(|| DAffine2::from_scale(dvec2(up.signum(), 1.0))))
}
