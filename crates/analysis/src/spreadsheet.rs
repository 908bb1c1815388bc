//! Cells for CSV files that may be opened in a spreadsheet.

/// A user's text, with an apostrophe before anything that a spreadsheet would run as a formula.
pub(super) fn text_cell(text: &str) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    match is_formula && !text.parse().is_ok_and(f64::is_finite) {
        true => format!("'{text}"),
        false => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay_numbers() {
        let cells = ["=1+1", " @SUM(A1)", "-1+1", "-1.5", "a=b"].map(text_cell);
        assert_eq!(cells, ["'=1+1", "' @SUM(A1)", "'-1+1", "-1.5", "a=b"]);
    }
}
