//! Trajectories from a file, and measuring them.

use std::str::FromStr;

use glam::DVec2;
use throng_model::Figures;
use throng_scene::measure::Measure;

use crate::measure::{Gauges, Sighting};
use crate::statistics::{quantile, sorted};

/// What a file's lengths are in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Metres,
    Centimetres,
    Millimetres,
    Feet,
}

impl FromStr for Unit {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match word.to_lowercase().trim_end_matches('s') {
            "m" if word.len() == 1 => Ok(Self::Metres),
            "metre" | "meter" => Ok(Self::Metres),
            "cm" | "centimetre" | "centimeter" => Ok(Self::Centimetres),
            "mm" | "millimetre" | "millimeter" => Ok(Self::Millimetres),
            "ft" | "foot" | "feet" => Ok(Self::Feet),
            _ => Err("expected m, cm, mm or ft".into()),
        }
    }
}

impl Unit {
    pub fn symbol(self) -> &'static str {
        ["m", "cm", "mm", "ft"][self as usize]
    }

    pub fn in_metres(self) -> f64 {
        [1.0, 0.01, 0.001, 0.3048][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub id: u32,
    pub frame: u32,
    pub at: DVec2,
    pub z: f64,
}

/// A file's rows, with what it says of their rate and unit.
#[derive(Debug, Default)]
pub struct Tracks {
    pub fps: Option<f64>,
    pub unit: Option<Unit>,
    pub rows: Vec<Row>,
    /// Whether the file has times and no frames, so that the rate is not for a user to set.
    pub is_timed: bool,
    /// The time of frame 0, in seconds.
    pub start: f64,
    /// What had to be assumed in reading it.
    pub notes: Vec<String>,
}

impl Tracks {
    /// Puts the rows in order of person and frame.
    pub(super) fn checked(mut self) -> Result<Self, String> {
        self.rows.sort_by_key(|row| (row.id, row.frame));
        self.rows.dedup();
        let twice = |pair: &&[Row]| (pair[0].id, pair[0].frame) == (pair[1].id, pair[1].frame);
        if let Some([row, _]) = self.rows.windows(2).find(twice) {
            return Err(format!("person {} is in two places in frame {}", row.id, row.frame));
        }
        match self.fps {
            Some(fps) if !(fps.is_finite() && fps > 0.0) => Err(format!("its frame rate is {fps}")),
            _ => Ok(self),
        }
    }

    /// The one unit in which the fastest people move at a human speed, if there is one.
    pub fn likely_unit(&self, fps: f64) -> Option<Unit> {
        let steps = self.rows.windows(2).filter(|pair| pair[0].id == pair[1].id);
        let speed = |pair: &[Row]| {
            pair[0].at.distance(pair[1].at) * fps / f64::from(pair[1].frame - pair[0].frame)
        };
        match quantile(&sorted(steps.map(speed)), 0.99)? {
            ..8.0 => Some(Unit::Metres),
            20.0..400.0 => Some(Unit::Centimetres),
            _ => None,
        }
    }

    /// `surface_at` gives the surface at a point and a height.
    pub fn measure(
        mut self,
        measures: &[Measure],
        surface_at: impl Fn(DVec2, f64) -> usize,
        fps: f64,
        unit: Unit,
    ) -> Figures {
        let mut figures = Figures::default();
        figures.set(&["people"], self.rows.chunk_by(|a, b| a.id == b.id).count());
        let sighting = |row: &Row| {
            let (at, z) = (row.at * unit.in_metres(), row.z * unit.in_metres());
            Sighting { id: row.id, surface: Some(surface_at(at, z)), at }
        };
        self.rows.sort_by_key(|row| (row.frame, row.id));
        let frames: Vec<_> = self.rows.chunk_by(|a, b| a.frame == b.frame).collect();
        let gaps = frames.windows(2).map(|pair| pair[1][0].frame - pair[0][0].frame);
        let stride = gaps.min().unwrap_or(1);
        let mut gauges = Gauges::new(measures);
        let mut due = 0.0;
        for rows in frames {
            let frame = f64::from(rows[0].frame);
            if due < frame {
                // Frames with nobody in them have no rows.
                gauges.observe(self.start + due / fps, &[]);
            }
            gauges
                .observe(self.start + frame / fps, &rows.iter().map(sighting).collect::<Vec<_>>());
            figures.set(&["time"], self.start + frame / fps);
            due = frame + f64::from(stride);
        }
        gauges.report(&mut figures);
        figures
    }
}

#[cfg(test)]
mod tests {
    use throng_geometry::Region;
    use throng_scene::level::Level;
    use throng_scene::measure::{MeasureKind, Period};

    use super::super::read::parse;
    use super::*;

    fn tracks(text: &str) -> Result<Tracks, String> {
        parse(text)?.checked()
    }

    #[test]
    fn the_unit_is_judged_by_speed_only_where_that_is_clear() {
        let unit = |x| tracks(&format!("1 0 0 0\n1 10 {x} 0")).unwrap().likely_unit(10.0);
        assert_eq!(unit(1.4), Some(Unit::Metres));
        assert_eq!(unit(140.0), Some(Unit::Centimetres));
        assert_eq!(unit(14.0), None);
    }

    #[test]
    fn nobody_is_in_two_places() {
        let error = tracks("1 0 0 0\n2 0 0 0\n1 0 5 0").unwrap_err();
        assert_eq!(error, "person 1 is in two places in frame 0");
    }

    #[test]
    fn frames_without_rows_count_as_empty_and_height_picks_the_floor() {
        let region = Region::rect(0.0, 0.0, 1.0, 1.0);
        let period = Period::Seconds(0.0, 10.0);
        let upstairs = Measure {
            name: "a".into(),
            kind: MeasureKind::Area { level: Level::floor(1), region, period },
        };
        let text = "1 0 50 50 300\n1 1 50 50 300\n2 1 50 50 0\n3 10 500 0 0";
        let figures = tracks(text).unwrap().measure(
            &[upstairs],
            |_, z| usize::from(z >= 3.0),
            1.0,
            Unit::Centimetres,
        );
        assert_eq!(figures.number(&["measures", "a", "density"]), Some(0.2));
    }
}
