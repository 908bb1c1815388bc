//! GPX tracks and routes.

use std::path::Path;

use glam::DVec2;
use throng_geometry::earth::{LatLon, Projection};
use throng_model::files::{self, FileError};

use super::xml;

/// A longer step is a lost signal or a ride, and ends the track.
const LONGEST_STEP: f64 = 2000.0;

/// A recording that resumes within this of where it paused is the same track.
const LONGEST_PAUSE_GAP: f64 = 100.0;

/// A file's tracks and routes, each in metres from its own start, so that where it was is forgotten.
pub fn read(path: &Path) -> Result<Vec<Vec<DVec2>>, FileError> {
    parse(&files::read_bytes(path)?).map_err(|cause| FileError::reading(path, cause))
}

fn parse(bytes: &[u8]) -> Result<Vec<Vec<DVec2>>, String> {
    let mut tracks: Vec<Vec<DVec2>> = Vec::new();
    let mut last: Option<LatLon> = None;
    let mut longest = LONGEST_STEP;
    xml::walk(&xml::text_of(bytes)?, "gpx", |tag| {
        match (tag.name(), tag.depth) {
            ("trk" | "rte", 1) => last = None,
            ("trkseg", _) => longest = LONGEST_PAUSE_GAP,
            ("trkpt" | "rtept", _) => {
                let here = tag.position()?;
                // Step by step, so that a long track is not stretched by one flat map.
                let map = Projection::about(here)?;
                let step =
                    last.map(|last| -map.flatten(last)).filter(|step| step.length() <= longest);
                match (step, tracks.last_mut()) {
                    (Some(DVec2::ZERO), _) => {}
                    (Some(step), Some(track)) => track.push(track[track.len() - 1] + step),
                    _ => tracks.push(vec![DVec2::ZERO]),
                }
                (last, longest) = (Some(here), LONGEST_STEP);
            }
            _ => {}
        }
        Ok(())
    })?;
    tracks.retain(|track| track.len() > 1);
    if tracks.is_empty() {
        return Err("it has no track or route of two or more points".into());
    }
    Ok(tracks)
}

#[cfg(test)]
mod tests {
    use throng_geometry::path::length;
    use throng_testing::fuzz::rounds;

    use super::*;

    const WALKS: &str = r#"<?xml version="1.0"?>
<gpx xmlns="http://www.topografix.com/GPX/1/1">
 <wpt lat="5" lon="5"/>
 <trk><name>Tür &amp; Tor</name>
  <trkseg><trkpt lat="0" lon="0"><ele>3</ele></trkpt><trkpt lon='0.001' lat=" 0 "/></trkseg>
  <trkseg><trkpt lat="0" lon="0.0015"/><trkpt lat="0" lon="0.002"/></trkseg>
  <trkseg><trkpt lat="0" lon="0.005"/><trkpt lat="0" lon="0.006"/></trkseg>
 </trk>
 <rte><rtept lat="0" lon="0.006"/><rtept lat="0.003" lon="0.006"/></rte>
</gpx>"#;

    #[test]
    fn a_short_pause_continues_a_track_and_a_long_one_ends_it() {
        let tracks = parse(WALKS.as_bytes()).unwrap();
        let lengths: Vec<_> = tracks.iter().map(|track| length(track).round()).collect();
        assert_eq!(lengths, [223.0, 111.0, 332.0]);
        assert!(tracks.iter().all(|track| track[0] == DVec2::ZERO));
    }

    #[test]
    fn windows_encodings_give_the_same_tracks() {
        let saved = format!("\u{feff}{}", WALKS.replace('\n', "\r\n"));
        let wide: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(parse(&wide).unwrap(), parse(WALKS.as_bytes()).unwrap());
    }

    #[test]
    fn a_bad_position_is_refused_with_its_line() {
        let error = |lat| parse(WALKS.replace("0.003", lat).as_bytes()).unwrap_err();
        assert_eq!(error("0,003"), "line 9: `lat` is \"0,003\", which is not a number");
        assert_eq!(error("NaN"), "line 9: latitude NaN is not between -90 and 90");
    }

    #[test]
    fn a_damaged_file_is_refused_or_gives_finite_tracks() {
        let read: Vec<_> =
            xml::damaged(WALKS.as_bytes(), 5000).flat_map(|bytes| parse(&bytes)).collect();
        assert!((rounds(100)..rounds(4900)).contains(&read.len()), "{}", read.len());
        assert!(read.iter().flatten().flatten().all(|point| point.is_finite()));
    }
}
