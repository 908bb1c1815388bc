//! Lines cut into cells, and cells read as numbers.

pub(super) const MAX_COORDINATE: f64 = 1e12;

/// A finite number, with a decimal point or a decimal comma.
pub(super) fn number(cell: &str) -> Option<f64> {
    number_within(cell, MAX_COORDINATE)
}

pub(super) fn number_within(cell: &str, most: f64) -> Option<f64> {
    let parsed = cell.parse().or_else(|_| cell.replace(',', ".").replace('−', "-").parse());
    parsed.ok().filter(|number: &f64| number.abs() <= most && !cell.ends_with(','))
}

pub(super) fn cells(line: &str, delimiter: u8) -> Vec<String> {
    if delimiter == b' ' {
        return line.split_whitespace().map(|cell| bare(cell).into()).collect();
    }
    let mut record = csv::StringRecord::new();
    let mut reader = csv_reader(line, delimiter);
    match reader.read_record(&mut record) {
        Ok(_) => record.iter().map(|cell| bare(cell).into()).collect(),
        Err(_) => Vec::new(),
    }
}

/// A spreadsheet's error starts as a comment does, and its row must not be passed over.
pub(super) fn is_comment(text: &str) -> bool {
    let errors = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"];
    text.starts_with('#') && !errors.iter().any(|error| text.starts_with(error))
}

pub(super) fn bare(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

pub(super) fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    builder.from_reader(text.as_bytes())
}
