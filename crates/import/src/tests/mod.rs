//! Small drawings written here, read as the command reads them.

mod entities;
mod plans;

use super::draft::Draft;
use super::*;

/// An entity with its values as `code value` pairs.
fn entity(kind: &str, layer: &str, values: &str) -> String {
    let pairs: String = values.split_whitespace().map(|word| format!("{word}\n")).collect();
    format!("0\n{kind}\n8\n{layer}\n{pairs}")
}

fn line(layer: &str, [x0, y0, x1, y1]: [f64; 4]) -> String {
    entity("LINE", layer, &format!("10 {x0} 20 {y0} 11 {x1} 21 {y1}"))
}

fn polyline(layer: &str, closed: bool, corners: &[(f64, f64)]) -> String {
    let corners: String = corners.iter().map(|(x, y)| format!(" 10 {x} 20 {y}")).collect();
    entity("LWPOLYLINE", layer, &format!("70 {}{corners}", u8::from(closed)))
}

fn rect(layer: &str, [x0, y0, x1, y1]: [f64; 4]) -> String {
    polyline(layer, true, &[(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
}

fn file(insunits: i32, blocks: &str, entities: &[String]) -> String {
    let section = |name, body: &str| format!("0\nSECTION\n2\n{name}\n{body}0\nENDSEC\n");
    section("HEADER", &format!("9\n$INSUNITS\n70\n{insunits}\n"))
        + &section("BLOCKS", blocks)
        + &section("ENTITIES", &entities.concat())
        + "0\nEOF\n"
}

/// The draft, and every line of the report.
fn read_with(bytes: &[u8], options: &ImportOptions) -> Result<(Draft, String), String> {
    let mut report = Report::default();
    let drawing = dxf::read(bytes, options.unit, &mut report)?;
    let draft = plan::interpret(drawing, options, &mut report)?;
    let lines: Vec<_> = report.account().chain(report.warnings()).collect();
    Ok((draft, lines.join("\n")))
}

fn read(text: &str) -> Result<(Draft, String), String> {
    read_with(text.as_bytes(), &ImportOptions::default())
}

fn plan_of(entities: &[String]) -> (Draft, String) {
    read(&file(6, "", entities)).unwrap()
}

#[track_caller]
fn assert_area(draft: &Draft, expected: f64, tolerance: f64) {
    let area = draft.floor().area();
    assert!((area / expected - 1.0).abs() <= tolerance, "{area} m², not {expected}");
}
