//! Trajectory text and CSV, as simulators, trackers and spreadsheets write them.

use glam::DVec2;

use super::cells::{MAX_COORDINATE, bare, cells, csv_reader, number};
use super::remarks::{frame_rate_in, unit_in};
use super::tracks::{Row, Tracks};

/// What may stand between cells, in the order tried. A space stands for any run of blanks.
const DELIMITERS: [u8; 5] = [b';', b'\t', b' ', b',', b'|'];

/// Where each value stands in a row.
struct Layout {
    delimiter: u8,
    id: usize,
    frame: usize,
    x: usize,
    y: usize,
    z: Option<usize>,
    time: Option<usize>,
}

/// Reads rows of `id frame x y z`, or of columns that a header names.
pub(super) fn parse(text: &str) -> Result<Tracks, String> {
    let mut tracks = Tracks::default();
    let mut header = None;
    let mut offset = 0;
    for (index, line) in text.split_inclusive('\n').enumerate() {
        if let Some(plain) = Layout::of_row(line, header.as_ref()) {
            let layout = Layout { delimiter: plain.delimiter, ..header.unwrap_or(plain) };
            layout.read_rows(&text[offset..], index + 1, &mut tracks)?;
            return Ok(tracks);
        }
        let remark = line.trim().trim_start_matches(['#', '"']).to_lowercase();
        if remark.starts_with(|c: char| c.is_ascii_digit()) && header.is_some() {
            return Err(format!("line {}: expected `id frame x y`", index + 1));
        }
        tracks.fps = tracks.fps.or(frame_rate_in(&remark));
        tracks.unit = tracks.unit.or(unit_in(&remark));
        header = Layout::of_header(&remark).or(header);
        offset += line.len();
    }
    Err("it has no rows of `id frame x y`".into())
}

impl Layout {
    /// The plain layout, if `line` is a row of data.
    fn of_row(line: &str, header: Option<&Self>) -> Option<Self> {
        let plain = Self { delimiter: b' ', id: 0, frame: 1, x: 2, y: 3, z: Some(4), time: None };
        let Self { id, frame, x, y, .. } = *header.unwrap_or(&plain);
        let fits = |&delimiter: &u8| {
            let cells = cells(line, delimiter);
            let is_number =
                |column: usize| cells.get(column).is_some_and(|cell| number(cell).is_some());
            is_number(id) && is_number(frame) && cells.len() > x.max(y)
        };
        let delimiter = DELIMITERS.into_iter().find(fits).filter(|_| !line.starts_with('#'))?;
        Some(Self { delimiter, ..plain })
    }

    fn of_header(remark: &str) -> Option<Self> {
        // Commas come before blanks here, as a name such as `x (m)` may hold a blank.
        b";\t,| ".iter().find_map(|&delimiter| {
            let mut names = cells(remark, delimiter);
            names.retain(|name| delimiter != b' ' || !name.starts_with(['(', '[']));
            let column = |known: &[&str]| {
                names.iter().position(|name| {
                    let stem =
                        name.trim_start_matches("pos_").split(['/', '(', '[', '_', ' ']).next();
                    known.contains(&name.as_str()) || stem.is_some_and(|stem| known.contains(&stem))
                })
            };
            Some(Self {
                delimiter,
                id: column(&["id", "persid", "person", "agent", "pedestrian"])?,
                frame: column(&["frame", "fr"])?,
                x: column(&["x"])?,
                y: column(&["y"])?,
                z: column(&["z"]),
                time: column(&["time", "t"]),
            })
        })
    }

    fn read_rows(&self, text: &str, first_line: usize, tracks: &mut Tracks) -> Result<(), String> {
        let mut times = Vec::new();
        let mut width = None;
        let mut take = |line: usize, cells: Vec<&str>| {
            if cells.iter().all(|cell| cell.is_empty()) || cells[0].starts_with('#') {
                return Ok(());
            }
            let row = self.row(&cells, *width.get_or_insert(cells.len()));
            let row = row.map_err(|cause| format!("line {}: {cause}", first_line + line))?;
            let time = self.time.and_then(|column| number(cells.get(column)?));
            times.extend(time.map(|time| (row.frame, time)));
            tracks.rows.push(row);
            Ok::<_, String>(())
        };
        if self.delimiter == b' ' {
            for (index, line) in text.lines().enumerate() {
                take(index, line.split_whitespace().collect())?;
            }
        } else {
            for record in csv_reader(text, self.delimiter).records() {
                let record = record.map_err(|error| error.to_string())?;
                let line = record.position().map_or(0, |at| at.line() as usize - 1);
                take(line, record.iter().map(bare).collect())?;
            }
        }
        let ends =
            times.iter().min_by_key(|time| time.0).zip(times.iter().max_by_key(|time| time.0));
        let timed = ends.map(|(first, last)| (last.0 - first.0) as f64 / (last.1 - first.1));
        let timed = timed.filter(|fps| fps.is_finite()).map(|fps| (fps * 1e3).round() / 1e3);
        tracks.fps = tracks.fps.or(timed);
        Ok(())
    }

    /// `width` is the number of cells in the first row. More would shift the columns.
    fn row(&self, cells: &[&str], width: usize) -> Result<Row, String> {
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(format!("it has {} values, and the first row has {width}", cells.len()));
        }
        let value = |column: usize, name: &str| match cells.get(column) {
            None | Some(&"") => Err(format!("{name} is missing")),
            Some(cell) => number(cell).ok_or_else(|| {
                let shown = &cell[..cell.floor_char_boundary(30)];
                format!("{name} is {shown:?}, not a number within ±{MAX_COORDINATE:e}")
            }),
        };
        let whole = |column, name| match value(column, name)? {
            value if value.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(&value) => {
                Ok(value as u32)
            }
            value => Err(format!("{name} is {value}, not a whole number from 0 to {}", u32::MAX)),
        };
        Ok(Row {
            id: whole(self.id, "the id")?,
            frame: whole(self.frame, "the frame")?,
            at: DVec2::new(value(self.x, "x")?, value(self.y, "y")?),
            z: self.z.filter(|&z| z < width).map_or(Ok(0.0), |z| value(z, "z"))?,
        })
    }
}

#[cfg(test)]
mod tests {
    use throng_testing::fuzz::mangled;

    use super::super::Unit;
    use super::*;

    #[test]
    fn every_common_spelling_gives_the_same_rows() {
        let right = Row { id: 7, frame: 20, at: DVec2::new(1.5, -2.25), z: 0.0 };
        for text in [
            "7 20 1.5 -2.25 0",
            "  7   20  1,5 -2,25\n\n",
            "# framerate: 10 fps\n# id frame x/m y/m z/m\n7\t20\t1.5\t-2.25\t0.000\n# end\n",
            "Run of 3 May\n\nFrame;ID;X (m);Y (m)\n20;7;1,5;-2,25\n;;;\n",
            "\"group\",\"id\",\"frame\",\"pos_y\",\"pos_x\"\n\"a, b\",7,20,-2.25,1.5\n",
            "7, 20, 1.5, -2.25",
        ] {
            assert_eq!(parse(text).map(|tracks| tracks.rows), Ok(vec![right]), "{text}");
        }
    }

    #[test]
    fn the_header_gives_rate_and_unit() {
        let read = |header: &str| {
            let tracks = parse(&format!("{header}\n1 0 0 0 0\n1 8 0 0 0.5")).unwrap();
            (tracks.fps, tracks.unit)
        };
        assert_eq!(
            read("# framerate: 25 fps\n# id frame x/cm y/cm"),
            (Some(25.0), Some(Unit::Centimetres))
        );
        assert_eq!(
            read("#framerate: 12,5\n#X,Y: place (in metres)"),
            (Some(12.5), Some(Unit::Metres))
        );
        assert_eq!(read("# filmed in main hall\nid frame x y time"), (Some(16.0), None));
    }

    #[test]
    fn no_mangled_file_panics() {
        let sample =
            "# framerate: 16\nid;frame;x/cm;y;z;time\n1;0;1,5;2;0;0\n1;1;-3;2;0;0.1\n2;9;4;4;3;1\n";
        let words = ["NaN", "1e300", "-1", "4294967295", "\"", "#", "\n", " ", "é", ","];
        let read = mangled(sample, &words, 2000)
            .filter_map(|text| parse(&text).and_then(Tracks::checked).ok());
        let measured = read.map(|tracks| {
            (tracks.likely_unit(16.0), tracks.measure(&[], &[0.0], 16.0, Unit::Metres))
        });
        assert!(measured.fold(0, |count, _| count + 1) > 100);
    }

    #[test]
    fn a_bad_row_is_named_by_its_line() {
        for (text, cause) in [
            ("# a\n1 0 0 0\n1 1 NaN 0", "line 3: x is \"NaN\""),
            ("1 0 inf 0\n1 1 0 0", "line 1: x is \"inf\""),
            ("id,frame,x,y\n1,0,0,0\n1,1,0", "line 3: y is missing"),
            ("id,frame,x,y\n1,0,0,0\n1,1,0,5,2", "line 3: it has 5 values"),
            ("1 0.5 0 0", "line 1: the frame is 0.5"),
            ("# nothing\n", "no rows"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
