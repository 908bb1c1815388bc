//! Trajectory text and CSV, as simulators, trackers and spreadsheets write them.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::cells::{MAX_COORDINATE, bare, cells, csv_reader, is_comment, number, number_within};
use super::columns::{Header, Role};
use super::layout::{Layout, delimiter_of_row, lack_of};
use super::remarks::Remarks;
use super::timing::put_in_frames;
use super::tracks::{Row, Tracks};

/// A file that has no row among so many lines, comments aside, is not a table.
const MOST_TITLE_LINES: usize = 1000;

/// Nor is one with a line of more bytes than this before its rows.
const LONGEST_LINE: usize = 1 << 16;

/// The rows of a file, and the number of the line that they start on.
struct Table<'a> {
    text: &'a str,
    first_line: usize,
    delimiter: u8,
}

/// Reads rows of `id frame x y z`, or of columns that a header names.
pub(super) fn parse(text: &str) -> Result<Tracks, String> {
    let mut remarks = Remarks::default();
    // The last header that names all that is needed, and the last line of any kind.
    let (mut header, mut above): (Option<Header>, Option<Header>) = (None, None);
    let mut partial = None;
    let (mut offset, mut titles, mut has_index) = (0, 0, false);
    for (line, whole) in (1..).zip(text.split_inclusive('\n')) {
        let rest = &text[offset..];
        offset += whole.len();
        let content = whole.trim_end_matches('\n');
        if titles > MOST_TITLE_LINES || content.len() > LONGEST_LINE {
            break;
        }
        if !content.contains(char::is_alphanumeric)
            || header.as_mut().is_some_and(|header| header.take_units(content))
        {
            continue;
        }
        if header.is_none() && is_numbered_header(content) {
            has_index = content.starts_with(',');
            continue;
        }
        // A quoted cell may hold a line break.
        let runs_on = header.as_ref().is_some_and(|header| header.delimiter != b' ')
            && content.matches('"').count() % 2 == 1;
        let row = if runs_on { &rest[..rest.floor_char_boundary(LONGEST_LINE)] } else { content };
        if let Some(delimiter) = delimiter_of_row(row, header.as_ref()) {
            let table = Table { text: rest, first_line: line, delimiter };
            let mut tracks = Tracks { unit: remarks.unit, ..Tracks::default() };
            let width = width_of(&cells(row, delimiter));
            let mut layout = match &header {
                Some(header) => Layout::named(header, &mut tracks)?,
                None => Layout::plain(above.as_ref(), width, &mut tracks)?,
            };
            if let Some(header) = &header {
                has_index = table.check_width(header, width, &mut tracks)?;
            }
            if has_index {
                layout.skip_index(&mut tracks);
            }
            table.read(&layout, &remarks, &mut tracks)?;
            return Ok(tracks);
        }
        let named = Header::new(content, line);
        if header.is_some() && content.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
            return Err(format!("line {line}: expected an id, a frame or time, x and y"));
        }
        titles += usize::from(!named.is_comment);
        remarks.read(content, line);
        if named.is_whole() {
            header = Some(named);
            continue;
        }
        partial = Some(named.clone()).filter(|named| named.roles() >= 2).or(partial);
        // A row of units does not take the place of the names above it.
        above = above
            .filter(|above| !above.is_comment && above.roles() > named.roles().max(1))
            .or(Some(named));
    }
    match partial.filter(|_| header.is_none() && titles > 1) {
        Some(partial) => Err(lack_of(&partial)),
        None => Err("it has no rows of `id frame x y`".into()),
    }
}

/// Whether it is `0,1,2,3` or `,0,1,2,3`, which pandas writes over columns that have no names.
fn is_numbered_header(line: &str) -> bool {
    let names = line.strip_prefix(',').unwrap_or(line).split(',');
    names.clone().count() >= 4 && names.zip(0..).all(|(name, index)| name == format!("{index}"))
}

/// The number of cells, less the empty ones at the end.
fn width_of(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

impl Table<'_> {
    fn each_row(&self, mut take: impl FnMut(&[&str]) -> Result<(), String>) -> Result<(), String> {
        let mut take = |line: usize, cells: Vec<&str>| {
            if cells.iter().all(|cell| cell.is_empty()) || is_comment(cells[0]) {
                return Ok(());
            }
            take(&cells).map_err(|cause| format!("line {}: {cause}", self.first_line + line))
        };
        if self.delimiter == b' ' {
            for (index, line) in self.text.lines().enumerate() {
                take(index, line.split_whitespace().map(bare).collect())?;
            }
        } else {
            for record in csv_reader(self.text, self.delimiter).records() {
                let record = record.map_err(|error| error.to_string())?;
                let line = record.position().map_or(0, |at| at.line() as usize - 1);
                take(line, record.iter().map(bare).collect())?;
            }
        }
        Ok(())
    }

    /// Compares the names with the `width` of the first row. True if an index comes before them.
    fn check_width(
        &self,
        header: &Header,
        width: usize,
        tracks: &mut Tracks,
    ) -> Result<bool, String> {
        let (names, line) = (header.headings.len(), header.line);
        let starts_known = Role::ALL.into_iter().any(|role| header.column(role) == Some(0));
        if header.delimiter == b' '
            && !starts_known
            && (names > width || header.is_comment && names != width)
        {
            return Err(format!(
                "line {line}: it has more names or fewer than the rows have values; give one name a column"
            ));
        }
        if width == names + 1 && !header.is_comment {
            let is_indented = header.starts_blank && !self.text.starts_with(' ');
            if is_indented || self.first_cells_differ() {
                return Ok(true);
            }
        }
        if width > names || width < names && header.delimiter == b' ' {
            tracks.notes.push(format!(
                "line {line} has {names} names for {width} values; matching them from the left"
            ));
        }
        Ok(false)
    }

    /// No id, frame or time is different in every row of a crowd's file, and an index is.
    fn first_cells_differ(&self) -> bool {
        let mut seen = BTreeSet::new();
        let differ = self.each_row(|cells| match cells[0].parse::<u64>() {
            Ok(index) if seen.insert(index) => Ok(()),
            _ => Err(String::new()),
        });
        differ.is_ok() && seen.len() > 1
    }

    fn read(&self, layout: &Layout, remarks: &Remarks, tracks: &mut Tracks) -> Result<(), String> {
        let mut reader = RowReader { layout, width: None, names: None };
        let mut rows = Vec::new();
        self.each_row(|cells| reader.row(cells).map(|row| rows.push(row)))?;
        let assumed = "its times have no unit; taking them for seconds";
        if layout.column(Role::Frame).is_none() {
            tracks.notes.extend(layout.seconds.is_none().then(|| assumed.into()));
            return put_in_frames(rows, tracks);
        }
        let timed = rows.iter().filter(|row| !row.0.is_nan());
        let ends =
            timed.clone().min_by_key(|row| row.1.frame).zip(timed.max_by_key(|row| row.1.frame));
        let fps =
            ends.map(|(first, last)| f64::from(last.1.frame - first.1.frame) / (last.0 - first.0));
        let fps = fps.filter(|fps| fps.is_finite()).map(|fps| (fps * 1e3).round() / 1e3);
        remarks.settle_rate(fps, tracks);
        if let Some(fps) = fps.filter(|_| tracks.fps == fps && layout.seconds.is_none()) {
            tracks.notes.push(format!("{assumed}, which gives {fps} frames a second"));
        }
        tracks.rows = rows.into_iter().map(|row| row.1).collect();
        Ok(())
    }
}

struct RowReader<'a> {
    layout: &'a Layout,
    /// The number of cells in the first row. More would shift the columns.
    width: Option<usize>,
    /// The number given to each person, if the first row calls them by a name.
    names: Option<BTreeMap<String, u32>>,
}

impl RowReader<'_> {
    /// With its time in seconds, which is NaN if it has only a frame.
    fn row(&mut self, cells: &[&str]) -> Result<(f64, Row), String> {
        let layout = self.layout;
        let cell = |role: Role| {
            let cell = layout.column(role).and_then(|column| cells.get(column).copied());
            cell.filter(|cell| !cell.is_empty())
                .ok_or_else(|| format!("{} is missing", role.words()))
        };
        if self.width.is_none() && cell(Role::Id).is_ok_and(is_name) {
            self.names = Some(BTreeMap::new());
        }
        let width = *self.width.get_or_insert(cells.len());
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Err(format!("it has {} values, and the first row has {width}", cells.len()));
        }
        let within = |role: Role, most: f64| {
            let cell = cell(role)?;
            number_within(cell, most).ok_or_else(|| {
                let shown = &cell[..cell.floor_char_boundary(30)];
                format!("{} is {shown:?}, not a number within ±{most:e}", role.words())
            })
        };
        let value = |role| within(role, MAX_COORDINATE);
        let whole = |role: Role| match value(role)? {
            value if value.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(&value) => {
                Ok(value as u32)
            }
            value => Err(format!(
                "{} is {value}, not a whole number from 0 to {}",
                role.words(),
                u32::MAX
            )),
        };
        let id = match &mut self.names {
            Some(_) if !is_name(cell(Role::Id)?) => {
                return Err("the id is a number, and in the first row it is not".into());
            }
            Some(names) => {
                let next = names.len() as u32 + 1;
                *names.entry(cell(Role::Id)?.into()).or_insert(next)
            }
            None => whole(Role::Id)?,
        };
        let seconds = layout.seconds.unwrap_or(1.0);
        let time = || within(Role::Time, MAX_COORDINATE / seconds).map(|time| time * seconds);
        let (frame, time) = match (layout.column(Role::Frame), layout.column(Role::Time)) {
            (None, _) => (0, time()?),
            (_, None) => (whole(Role::Frame)?, f64::NAN),
            _ => (whole(Role::Frame)?, time().unwrap_or(f64::NAN)),
        };
        let at = DVec2::new(value(Role::X)?, value(Role::Y)?);
        let z =
            layout.column(Role::Z).filter(|&z| z < width).map_or(Ok(0.0), |_| value(Role::Z))?;
        Ok((time, Row { id, frame, at, z: z * layout.z_scale }))
    }
}

fn is_name(cell: &str) -> bool {
    number(cell).is_none() && cell.parse::<f64>().is_err()
}
