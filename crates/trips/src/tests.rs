use glam::DVec2;
use throng_geometry::path;
use throng_model::random::Stream;
use throng_model::town::{Class, Map, Street, USUAL_ALPHA, USUAL_VARIETY};
use throng_scene::town::generate;

use super::*;

fn request(length: f64, landscape: Option<&Landscape>) -> TripRequest<'_> {
    TripRequest { length, alpha: USUAL_ALPHA, tastes: [1.0; 6], variety: USUAL_VARIETY, landscape }
}

/// Trips from the same starts, whatever the request.
fn trips(network: &Network, request: &TripRequest, count: u64) -> Vec<Vec<DVec2>> {
    let starts = network.main_part();
    let trip = |seed| {
        let mut random = Stream::new(seed, "test");
        let trip = network.trip(starts[random.below(starts.len())], request, &mut random);
        assert!(
            trip.nodes
                .windows(2)
                .all(|pair| { network.links_from(pair[0]).iter().any(|link| link.to == pair[1]) })
        );
        Habits::built_in().record(&network.path(&trip, request.length), &mut random)
    };
    (0..count).map(trip).collect()
}

fn assert_lengths_are_kept(map: &Map) {
    let network = Network::new(map, |_| true);
    for length in [500.0, 1000.0, 2000.0, 5000.0, 10_000.0] {
        let landscape = Landscape::new(Habits::built_in(), length);
        for landscape in [None, Some(&landscape)] {
            let errors = trips(&network, &request(length, landscape), 50)
                .into_iter()
                .map(|trip| (path::length(&trip) / length - 1.0).abs());
            let worst = errors.fold(0.0, f64::max);
            println!(
                "{length} m, feature-based {}: out by {:.2} % at most",
                landscape.is_some(),
                worst * 100.0
            );
            assert!(worst < 0.05);
        }
    }
}

fn assert_tastes_draw_trips(map: &Map) {
    let network = Network::new(map, |_| true);
    let landscape = Landscape::new(Habits::built_in(), 1000.0);
    for (class, places) in Class::ALL.into_iter().zip(&map.places) {
        for landscape in [None, Some(&landscape)] {
            let distance_at = |multiplier| {
                let mut request = request(1000.0, landscape);
                request.tastes[class as usize] = multiplier;
                let points: Vec<_> = trips(&network, &request, 100)
                    .iter()
                    .flat_map(|trip| path::spaced(trip, || 20.0))
                    .collect();
                let nearest = |point: &DVec2| {
                    places.iter().map(|place| place.distance(*point)).fold(f64::INFINITY, f64::min)
                };
                points.iter().map(nearest).sum::<f64>() / points.len() as f64
            };
            let (plain, raised) = (distance_at(1.0), distance_at(100.0));
            println!(
                "{class:?}, feature-based {}: {plain:.1} m from the nearest, then {raised:.1} m",
                landscape.is_some()
            );
            assert!(raised < plain);
        }
    }
}

#[test]
fn trips_keep_to_the_streets_and_to_the_length_asked() {
    assert_lengths_are_kept(&generate((12, 10), 1));
}

#[test]
fn raising_a_multiplier_draws_trips_towards_its_class() {
    assert_tastes_draw_trips(&generate((12, 10), 1));
}

#[test]
#[ignore = "needs the map of Helsinki under THRONG_DATA"]
fn in_helsinki_trips_keep_their_length_and_follow_their_tastes() {
    let map = throng_import::osm::read(&data("osm/Helsinki.osm.pbf"), None).unwrap().map;
    assert_lengths_are_kept(&map);
    assert_tastes_draw_trips(&map);
}

#[test]
fn the_feature_based_search_earns_more_reward() {
    let network = Network::new(&generate((20, 20), 1), |_| true);
    let landscape = Landscape::new(Habits::built_in(), 1000.0);
    let earned = |guide| -> f32 {
        trips(&network, &request(1000.0, guide), 100)
            .iter()
            .map(|trip| landscape.reward(Features::of(trip)))
            .sum()
    };
    let (plain, guided) = (earned(None), earned(Some(&landscape)));
    assert!(guided > 1.05 * plain, "{guided} {plain}");
}

#[test]
fn a_trip_that_runs_out_of_street_turns_back() {
    let streets = vec![Street { width: 4.0, along: path::through(&[(0, 0), (100, 0)]) }];
    let network = Network::new(&Map { streets, ..Map::default() }, |stretch| stretch.b.x <= 60.0);
    let trip = network.trip(0, &request(100.0, None), &mut Stream::new(1, "test"));
    assert_eq!((trip.legs, network.connected(0)), (2, 60.0));
    assert_eq!(
        path::simplified(&network.path(&trip, 100.0), 0.1),
        path::through(&[(0, 0), (60, 0), (20, 0)])
    );
}

fn data(name: &str) -> std::path::PathBuf {
    [&std::env::var("THRONG_DATA").unwrap(), "data", name].iter().collect()
}

/// Every other walk and run of each source, by name. The rest are kept for comparison.
const FITTED: [&str; 9] = [
    "cadzand/walk_2025-08-29_2012",
    "cadzand/walk_2025-08-30_1027",
    "cadzand/walk_2025-09-03_1132",
    "lyon_festival_walks/Subject_10",
    "lyon_festival_walks/Subject_25",
    "lyon_festival_walks/Subject_6",
    "lyon_festival_walks/Subject_8",
    "strava_samples/running_7335911454",
    "strava_samples/running_7621813676",
];

#[test]
#[ignore = "needs the real tracks under THRONG_DATA"]
fn the_built_in_habits_are_those_of_the_tracks_that_they_credit() {
    let tracks =
        FITTED.map(|name| throng_import::gpx::read(&data(&format!("gpx/{name}.gpx"))).unwrap());
    let fitted = Habits::fit(&tracks.concat()).unwrap();
    assert!(
        &fitted == Habits::built_in(),
        "the asset should hold {}",
        ron::to_string(&fitted).unwrap()
    );
}
