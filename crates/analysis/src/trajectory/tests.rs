use throng_testing::fuzz::mangled;

use glam::DVec2;

use super::read::parse;
use super::{Row, Tracks, Unit};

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
    assert_eq!(read("#framerate: 12,5\n#X,Y: place (in metres)"), (Some(12.5), Some(Unit::Metres)));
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
        (tracks.likely_unit(16.0), tracks.measure(&[], |_, _| 0, 16.0, Unit::Metres))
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
        ("t,id,x,y\n0,1,0,0\n#N/A,1,1,0", "line 3: the time is \"#N/A\""),
        ("t,id,x,y\n0,1x,0,0\n1,1,1,0", "line 3: the id is a number"),
        ("# nothing\n", "no rows"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

fn notes(text: &str) -> String {
    parse(text).unwrap().notes.join("\n")
}

/// The time and the place of each row.
fn walk(text: &str) -> Vec<[f64; 3]> {
    let tracks =
        parse(text).and_then(Tracks::checked).unwrap_or_else(|error| panic!("{text}: {error}"));
    let scale = tracks.unit.map_or(1.0, Unit::in_metres);
    let sighting = |row: &Row| {
        let time = tracks.start + f64::from(row.frame) / tracks.fps.unwrap();
        [time, row.at.x * scale, row.at.y * scale].map(|value| (value * 1e3).round() / 1e3)
    };
    tracks.rows.iter().map(sighting).collect()
}

#[test]
fn columns_are_read_by_name_as_other_programs_write_them() {
    for text in [
        "time,id,x,y\n2,7,1,3\n2.5,7,2,3",
        "y_m;Time [ms];PersonID;x_m\n3;2000;7;1\n3;2500;7;2",
        "t(s),id,name,active,x(m),y(m),z(m),v(m/s),location\n\
         2.0,0,\"00001\",1,1,3,0,0,\"Floor 0 m->Room 1\"\n2.5,0,\"00001\",1,2,3,0,2,\"Stair, east\"",
        "\"t\",\"id\",\"name\",\"x\",\"y\",\"v\"\n\"s\",\"\",\"\",\"cm\",\"cm\",\"m/s\"\n\
         2,0,\"a\",100,300,0\n2.5,0,\"a\",200,300,2",
        ",id,time,x,y\n0,7,2,1,3\n1,7,2.5,2,3",
        "\tid\ttime\tx\ty\n0\t7\t2\t1\t3\n1\t7\t2.5\t2\t3",
        " id time x y\n5 7 2 1 3\n5 7 2.5 2 3",
        "id,time,x,y\n0,7,2,1,3\n1,7,2.5,2,3",
        "Unnamed: 0,id,track_id,t,x_vel,x,y\n0,1,7,2,9,1,3\n1,2,7,2.5,9,2,3",
        "t,id,name,x,y\n2,7,\"a\nb\",1,3\n2.5,7,c,2,3",
        "agent,time,pos.x,pos.y\nAnn,2,1,3\nAnn,2.5,2,3",
        "time,id,x (ft),y (ft)\n2,7,3.28084,9.84252\n2.5,7,6.56168,9.84252",
        "# fps: 2\n# columns: frame id x y\n4 7 1 3\n5 7 2 3",
        "# fps: 2\n# id frame x y z (in cm)\n7 4 100 300 0\n7 5 200 300 0",
        "# fps: 2\n,0,1,2,3\n0,7,4,1,3\n1,7,5,2,3",
        "#framerate: 2.00\n#ID: the agent ID\n#X,Y,Z: the agents coordinates (in metres)\n\n\
         #ID\tFR\tX\tY\tZ\tA\tB\n7\t4\t1\t3\t0\t.2\t.2\n7\t5\t2\t3\t0\t.2\t.2",
    ] {
        assert_eq!(walk(text), [[2.0, 1.0, 3.0], [2.5, 2.0, 3.0]], "{text}");
    }
}

#[test]
fn rounded_times_keep_their_rate_and_irregular_ones_are_interpolated() {
    let rows: String = (0..=300).map(|n| format!("{:.2},1,{n},0\n", f64::from(n) / 30.0)).collect();
    let tracks = parse(&format!("t/s,id,x,y\n{rows}")).unwrap();
    assert!((tracks.fps.unwrap() - 30.0).abs() < 1e-9 && tracks.notes.is_empty());
    let text = "t/s,id,x,y\n0,1,0,0\n1,1,1,0\n0.4,2,0,1\n1.4,2,2,1\n1.65,2,2.5,1";
    assert!(notes(text).contains("interpolating"));
    let rows = walk(text);
    for row in [[0.7, 0.7, 0.0], [0.7, 0.6, 1.0], [1.7, 2.5, 1.0]] {
        assert!(rows.contains(&row), "{rows:?}");
    }
}

#[test]
fn a_frame_rate_comes_only_from_a_remark_that_gives_one() {
    for (remarks, fps) in [
        ("# PeTrack project: run_25fps_02.pet\n# framerate: 50 fps", Some(50.0)),
        ("# PeTrack project: run 25 fps 02.pet", None),
        ("# fps_test_3", None),
        ("# framerate unknown, camera 2", None),
        ("# video framerate: 50\n# framerate: 25", Some(25.0)),
        ("# framerate: 50\n# framerate: 25", None),
        ("# filmed at 25 fps on 3 May", Some(25.0)),
        ("Frame rate (Hz);12,5;;", Some(12.5)),
        ("# fps = 50/2", Some(25.0)),
    ] {
        assert_eq!(parse(&format!("{remarks}\n1 0 0 0")).unwrap().fps, fps, "{remarks}");
    }
}

#[test]
fn the_unit_of_a_height_or_a_speed_is_not_that_of_the_places() {
    let unit = |remarks: &str| parse(&format!("{remarks}\n1 0 0 0 170")).unwrap().unit;
    assert_eq!(unit("# z: height in cm\n# all speeds in m/s"), None);
    assert_eq!(unit("# raw data in cm\n# id frame x/m y/m z/cm"), Some(Unit::Metres));
    assert_eq!(parse("id frame x/m y/m z/cm\n1 0 0 0 150").unwrap().rows[0].z, 1.5);
}

#[test]
fn whatever_is_assumed_is_said() {
    for (text, note) in [
        ("1 0 0 0", "`id frame x y z`, as it has no header"),
        ("Nr;Bild;X;Y\n1;0;0;0", "its header does not name them all"),
        ("id,time,x,y\n1,0,0,0\n1,1,0,0", "seconds"),
        ("id,frame,x_smooth,y_smooth\n1,0,0,0", "taking `x_smooth` for x"),
        ("id,frame,x,y\n1,0,0,0,9\n1,1,0,0,9", "4 names"),
        ("# at 25 fps\nid frame x y\n1 0 0 0", "25 frames a second from line 1"),
    ] {
        assert!(notes(text).contains(note), "{text}: {}", notes(text));
    }
    assert_eq!(notes("# framerate: 25 fps\n# id frame x/m y/m z/m\n1 0 0 0 0"), "");
}

#[test]
fn a_header_that_leaves_a_choice_is_refused() {
    for (text, cause) in [
        ("time,who,x,y\n0,1,0,0", "line 1: no column is named id"),
        ("time,x,y\n0,0,0", "line 1: no column is named id"),
        ("id,frame,x_a,x_b,y\n1,0,0,0,0", "both `x_a` and `x_b` could be x"),
        ("id,frame,x (px),y (px)\n1,0,0,0", "x is in `px`"),
        ("id,frame,x/m,y/cm\n1,0,0,0", "y is in `cm`"),
        ("# we list id frame x y\n1 0 0 0 0 0 0", "one name a column"),
        ("id,time,x,y\n1,00:00:01,0,0", "line 2: the time is \"00:00:01\""),
        ("id,time,x,y\n1,2,0,0\n1,2,5,0", "two places at 2 s"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn no_mangled_file_of_times_panics() {
    let sample =
        ",t,id,x,y\n,ms,,m,m\n0,0,1,0,0\n1,500,1,1,0\n2,1000,1,2,0\n3,250,2,0,1\n4,900,2,1,1\n";
    let words = ["NaN", "1e11", "1e-300", "-1", "\"", "#", "\n", " ", "é", ",", "fps: "];
    let read =
        mangled(sample, &words, 500).filter_map(|text| parse(&text).and_then(Tracks::checked).ok());
    assert!(read.count() > 20);
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (start, name) in [
        (&b"\x89HDF\r\n\x1a\n\0\0"[..], "HDF5"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"PK\x03\x04\x14\0xl/workbook.xml", "Excel"),
        (b"PK\x03\x04\x14\0walk.txt", "zip archive"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (b"\x80\x04\x95\0", "pickle"),
        (b"\x93NUMPY\x01\0", "NumPy"),
        (b"\xef\xbb\xbf<?xml version=\"1.0\"?>\n<trajectories/>", "XML"),
        (b"[\n  {\"id\": 1, \"frame\": 0, \"x\": 0, \"y\": 0}\n]", "JSON"),
    ] {
        std::fs::write(file.path(), start).unwrap();
        let error = super::read(file.path()).unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
}
