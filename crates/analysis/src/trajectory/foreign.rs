//! Formats that trajectories come in and that Throng does not read, known by how they start.

/// The first bytes of each, and its name.
const SIGNATURES: [(&[u8], &str); 26] = [
    (b"\x89HDF\r\n\x1a\n", "an HDF5 file"),
    (b"\x0e\x03\x13\x01", "an HDF4 file"),
    (b"CDF\x01", "a NetCDF file"),
    (b"CDF\x02", "a NetCDF file"),
    (b"MATLAB ", "a MATLAB file"),
    (b"PAR1", "a Parquet file"),
    (b"ARROW1", "an Arrow (Feather) file"),
    (b"FEA1", "a Feather file"),
    (b"\x93NUMPY", "a NumPy array"),
    (b"\x80\x02", "a Python pickle"),
    (b"\x80\x03", "a Python pickle"),
    (b"\x80\x04", "a Python pickle"),
    (b"\x80\x05", "a Python pickle"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook or another Office file"),
    (b"%PDF", "a PDF document"),
    (b"\x89PNG", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"{\\rtf", "an RTF document"),
    (b"version https://git-lfs", "a Git LFS pointer"),
    (b"PK\x03\x04", "a zip archive"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"BZh", "a bzip2 archive"),
    (b"\xfd7zXZ", "an xz archive"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard archive"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"Rar!", "a RAR archive"),
];

/// Formats that are zip archives, by a name within them.
const ZIPPED: [(&[u8], &str); 4] = [
    (b"xl/", "an Excel workbook"),
    (b"[Content_Types]", "an Excel workbook or another Office file"),
    (b"opendocument.spreadsheet", "an OpenDocument spreadsheet"),
    (b".npy", "a NumPy .npz file"),
];

/// Why a file that starts so cannot be read, if its format is known.
pub(super) fn refusal(start: &[u8]) -> Option<String> {
    let format = binary_format(start).or_else(|| text_format(start))?;
    let advice = match format.ends_with("archive") {
        true => "unpack it first",
        false => "save the table as CSV, with the columns id, frame or time, x and y",
    };
    Some(format!("it is {format}, which Throng does not read; {advice}"))
}

fn binary_format(start: &[u8]) -> Option<&'static str> {
    let holds = |part: &[u8]| start.windows(part.len()).any(|window| window == part);
    let has_at = |offset: usize, part| start.get(offset..).is_some_and(|it| it.starts_with(part));
    let zipped = ZIPPED.iter().find(|(part, _)| start.starts_with(b"PK\x03\x04") && holds(part));
    let known = zipped.or_else(|| SIGNATURES.iter().find(|(part, _)| start.starts_with(part)));
    // HDF5 lets a block of the user's come first.
    let later = [512, 1024, 2048].iter().any(|&offset| has_at(offset, SIGNATURES[0].0));
    let known = known.or(later.then_some(&SIGNATURES[0])).map(|known| known.1);
    known.or(has_at(257, b"ustar").then_some("a tar archive"))
}

fn text_format(start: &[u8]) -> Option<&'static str> {
    // Leaving out all but visible ASCII passes over byte-order marks and UTF-16 too.
    let mut marks = start.iter().filter(|byte| byte.is_ascii_graphic());
    match (marks.next()?, marks.next()?) {
        (b'<', b'?' | b'!' | b'a'..=b'z' | b'A'..=b'Z') => Some("XML or HTML"),
        (b'{', b'"' | b'}') | (b'[', b'{' | b'[' | b'"' | b']') => Some("JSON"),
        _ => None,
    }
}
