//! Where each value stands in a row, and in what unit, from what is above the rows.

use super::cells::{cells, is_comment, number};
use super::columns::{Header, Role, seconds_in};
use super::tracks::{Tracks, Unit};

/// What may stand between cells, in the order tried. A space stands for any run of blanks.
const DELIMITERS: [u8; 5] = [b';', b'\t', b' ', b',', b'|'];

/// The columns of [`Role::ALL`] where no header names them.
const PLAIN: [Option<usize>; 6] = [Some(0), Some(1), None, Some(2), Some(3), Some(4)];

pub(super) struct Layout {
    columns: [Option<usize>; 6],
    /// The seconds in the unit of time, if the file gives that.
    pub seconds: Option<f64>,
    /// The unit of z, in that of x and y.
    pub z_scale: f64,
}

/// What parts the cells of `line`, if it is a row of data.
pub(super) fn delimiter_of_row(line: &str, header: Option<&Header>) -> Option<u8> {
    if is_comment(line.trim_start()) || line.starts_with('%') {
        return None;
    }
    let fits = |&delimiter: &u8| {
        let cells = cells(line, delimiter);
        let is_number = |column: usize| cells.get(column).is_some_and(|it| number(it).is_some());
        let Some(header) = header else {
            return is_number(0) && is_number(1) && cells.len() >= 4;
        };
        let clock = header.column(Role::Frame).or(header.column(Role::Time));
        let needed =
            [header.column(Role::Id), clock, header.column(Role::X), header.column(Role::Y)];
        let needed = needed.into_iter().flatten();
        needed.clone().all(|column| column < cells.len())
            && needed.filter(|&column| is_number(column)).count() >= 2
    };
    let own = header.map(|header| header.delimiter).filter(|&delimiter| delimiter != b' ');
    own.into_iter().chain(DELIMITERS).find(fits)
}

impl Layout {
    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns[role as usize]
    }

    /// Moves past a first column that numbers the rows.
    pub fn skip_index(&mut self, tracks: &mut Tracks) {
        self.columns.iter_mut().flatten().for_each(|column| *column += 1);
        tracks.notes.push("taking its first column, which has no name, for a row number".into());
    }

    /// For rows of `width` cells under `above`, a line that does not name all that is needed.
    pub fn plain(
        above: Option<&Header>,
        width: usize,
        tracks: &mut Tracks,
    ) -> Result<Self, String> {
        let mut layout = Self { columns: PLAIN, seconds: None, z_scale: 1.0 };
        let mut cause = "it has no header";
        if let Some(above) = above.filter(|it| it.headings.len() == width || it.roles() >= 3) {
            let differs = |role: Role| {
                let column = above.column(role).filter(|&column| role != Role::Time || column < 4);
                column.is_some() && column != PLAIN[role as usize]
            };
            let is_table = !above.is_comment && above.delimiter != b' ';
            if Role::ALL.into_iter().any(differs) && (is_table || above.roles() >= 2) {
                return Err(lack_of(above));
            }
            if above.roles() >= 2 {
                layout.take_units(above, tracks)?;
                cause = "its header does not name them all";
            }
        }
        tracks.notes.push(format!("taking its columns for `id frame x y z`, as {cause}"));
        Ok(layout)
    }

    pub fn named(header: &Header, tracks: &mut Tracks) -> Result<Self, String> {
        for role in Role::ALL {
            match header.doubt(role) {
                // The frames do without it.
                Err(_) if role == Role::Time && header.column(Role::Frame).is_some() => {}
                doubt => tracks.notes.extend(doubt?),
            }
        }
        let mut columns = Role::ALL.map(|role| header.column(role));
        columns[Role::Time as usize].take_if(|_| header.doubt(Role::Time).is_err());
        let mut layout = Self { columns, seconds: None, z_scale: 1.0 };
        layout.take_units(header, tracks)?;
        Ok(layout)
    }

    fn take_units(&mut self, header: &Header, tracks: &mut Tracks) -> Result<(), String> {
        let fault = |role: Role, unit: &str, known: &str| {
            format!("line {}: {} is in `{unit}`; convert it to {known}", header.line, role.words())
        };
        let length = |role| {
            let parse = |unit: &str| unit.parse::<Unit>().map_err(|_| fault(role, unit, "metres"));
            header.unit(role).map(parse).transpose()
        };
        let (x, y, z) = (length(Role::X)?, length(Role::Y)?, length(Role::Z)?);
        if let Some((x, y)) = x.zip(y).filter(|(x, y)| x != y) {
            return Err(fault(Role::Y, y.symbol(), &format!("{}, as x is", x.symbol())));
        }
        tracks.unit = x.or(y).or(tracks.unit);
        self.z_scale = z.zip(tracks.unit).map_or(1.0, |(z, x)| z.in_metres() / x.in_metres());
        let time = |unit| seconds_in(unit).ok_or_else(|| fault(Role::Time, unit, "seconds"));
        self.seconds = header.unit(Role::Time).map(time).transpose()?;
        Ok(())
    }
}

/// The error for a header that names too little.
pub(super) fn lack_of(header: &Header) -> String {
    format!(
        "line {}: no column is named {}; the header needs id, frame or time, x and y",
        header.line,
        header.missing().join(", and none ")
    )
}
