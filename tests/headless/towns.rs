//! Trips and towns, from the command line.

use crate::program::Desk;
use crate::support::data;

#[test]
fn trips_writes_a_track_each_and_the_same_ones_at_any_thread_count() {
    let desk = Desk::new();
    desk.run("trips town --length 800 --count 4 --method attraction -o a.gpx --threads 1");
    desk.run("trips town --length 800 --count 4 --method attraction -o b.gpx --threads 2");
    assert_eq!(desk.read("a.gpx").matches("<trk>").count(), 4);
    assert_eq!(desk.read("a.gpx"), desk.read("b.gpx"));
    let compared =
        desk.run("trips town --length 800 --count 4 --tracks a.gpx --compare a.gpx -o c.geojson");
    assert!(compared.contains("4 pairs") && desk.read("c.geojson").contains("LineString"));
}

#[test]
fn trips_says_why_it_cannot() {
    let desk = Desk::new();
    desk.refuses("trips town --length 90000 -o a.gpx", "of streets connect");
    desk.refuses("trips town --length 500 --from 60,25 -o a.gpx", "latitude first");
    desk.refuses("trips hall --length 500 -o a.gpx", "no town");
    desk.refuses("trips town --length 500 --taste pub=3 -o a.gpx", "the classes are");
    desk.refuses("trips town --length 500 -o a.kml", ".geojson");
}

#[test]
fn measure_gives_the_memory_of_paths_from_text_and_recordings() {
    let desk = Desk::new();
    desk.run("run spot-the-stranger --until 40 --trajectories t.txt --record r.sqlite");
    let [text, recording] = ["t.txt", "r.sqlite"]
        .map(|file| desk.json(&format!("measure {file} --paths"))["paths"].clone());
    assert_eq!(text["measured"], 200);
    assert!(text["hurst_sway"].as_f64() > text["hurst_sway_shuffled"].as_f64());
    crate::program::assert_close(&text["fractal_dimension"], &recording["fractal_dimension"], 0.01);
}

#[test]
#[ignore = "needs the map of Helsinki under THRONG_DATA"]
fn helsinki_is_one_scene_in_both_formats_and_five_thousand_walk_it() {
    let desk = Desk::new();
    for (ending, name) in [("pbf", "a.ron"), ("gz", "b.ron")] {
        let file = format!("Helsinki.osm.{ending}");
        desk.write(&file, std::fs::read(data(&format!("data/osm/{file}"))).unwrap());
        assert!(
            desk.run(&format!("import {file} -o {name} --people 5000"))
                .contains("OpenStreetMap contributors")
        );
    }
    assert!(desk.read("a.ron") == desk.read("b.ron"));
    let results = desk.json("run a.ron");
    assert_eq!((results["inside"].as_u64(), results["time"].as_f64()), (Some(5000), Some(600.0)));
    assert!(
        results["strolling"]["longest_stall"].as_f64().unwrap() < 60.0,
        "{}",
        results["strolling"]
    );
}
