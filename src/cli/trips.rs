//! `throng trips`: human-like trips over a map.

use std::path::{Path, PathBuf};

use clap::{Args, ValueHint, value_parser};
use glam::DVec2;
use miette::{IntoDiagnostic, Result, bail, miette};
use rayon::prelude::*;
use throng_analysis::trips::Comparison;
use throng_analysis::trips::export::Export;
use throng_geometry::earth::{LatLon, Projection};
use throng_geometry::path;
use throng_import::{gpx, osm};
use throng_model::files::{has_extension, write_atomically};
use throng_model::random::{Digest, Stream};
use throng_model::town::{Class, MAX_TASTE, Map, Method, TRIP_LENGTHS, USUAL_ALPHA, USUAL_VARIETY};
use throng_scene::Scene;
use throng_trips::{Habits, Landscape, Network, NodeId, TripRequest};

use super::Outcome;
use super::arguments::{keep_apart, one_of, within};
use super::output::{note, say};

const METHODS: [(&str, &str, Method); 2] = [
    ("attraction", "Drawn by places alone", Method::Attraction),
    ("feature", "Drawn by places, and shaped like real tracks", Method::Feature),
];

const EXAMPLES: &str = "\
Examples:
  throng trips town --length 800 --count 5 -o trips.gpx
  throng trips city.osm.pbf --length 3000 --count 20 --taste natural=50 --from 60.17,24.945 -o green.geojson
  throng trips city.osm.pbf --length 1000 --count 20 --tracks mine.gpx --compare other.gpx -o trips.gpx";

/// The most metres of trips in one file, which is then about 100 MB.
const MAX_TOTAL_LENGTH: f64 = 2e7;

/// How far from a street `--from` may be, in metres.
const START_REACH: f64 = 250.0;

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Trips {
    /// An OpenStreetMap file (.osm, .osm.gz, .osm.pbf), or a scene with a town
    #[arg(value_hint = ValueHint::FilePath)]
    map: PathBuf,
    /// The file to write: .gpx, or .geojson
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The length of each trip
    #[arg(long, value_name = "METRES", value_parser = |text: &str| within(text, TRIP_LENGTHS))]
    length: f64,
    /// How many trips
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// How to search
    #[arg(long, value_parser = one_of(METHODS), default_value = "feature", ignore_case = true)]
    method: Method,
    /// Start every trip on the street nearest this [default: at random]
    #[arg(long, value_name = "LAT,LON", value_parser = position, allow_hyphen_values = true)]
    from: Option<LatLon>,
    /// Multiply the pull of building, amenity, natural, office, shop or sport; may be repeated
    #[arg(long = "taste", value_name = "CLASS=MULTIPLIER", value_parser = taste, value_delimiter = ',')]
    tastes: Vec<(Class, f64)>,
    /// The share of a trip, at its end, over which attraction gives way to finishing
    #[arg(long, value_name = "SHARE", default_value_t = USUAL_ALPHA, value_parser = |text: &str| within(text, 0.0..=1.0))]
    alpha: f64,
    /// How much trips differ in taste, from 0 to 1
    #[arg(long, value_name = "AMOUNT", default_value_t = USUAL_VARIETY, value_parser = |text: &str| within(text, 0.0..=1.0))]
    variety: f64,
    /// The same seed gives the same trips
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Use only this part of an OpenStreetMap file, in degrees
    #[arg(long = "box", value_name = "W,S,E,N", allow_hyphen_values = true)]
    bounds: Option<osm::Bounds>,
    /// Fit the reward and the spacing of points to these tracks [default: built-in walks and runs]
    #[arg(long, value_name = "FILE.gpx", num_args = 1..)]
    tracks: Vec<PathBuf>,
    /// Print the features of the trips beside those of these tracks, cut to the same length
    #[arg(long, value_name = "FILE.gpx", num_args = 1..)]
    compare: Vec<PathBuf>,
}

fn position(text: &str) -> Result<LatLon, String> {
    match text.split_once(',').map(|(lat, lon)| (lat.trim().parse(), lon.trim().parse())) {
        Some((Ok(lat), Ok(lon))) => LatLon::new(lat, lon),
        _ => Err("expected latitude and longitude in degrees, such as 60.17,24.945".into()),
    }
}

fn taste(text: &str) -> Result<(Class, f64), String> {
    let (name, multiplier) =
        text.split_once('=').ok_or("expected a class and a number, such as shop=20")?;
    let class = Class::ALL.into_iter().find(|class| class.name().eq_ignore_ascii_case(name.trim()));
    let class = class
        .ok_or_else(|| format!("the classes are {}", Class::ALL.map(Class::name).join(", ")))?;
    Ok((class, within(multiplier, 0.0..=MAX_TASTE)?))
}

impl Trips {
    pub(super) fn run(self) -> Result<Outcome> {
        self.check_output()?;
        let habits = self.habits()?;
        let others = self.others()?;
        let map = self.map()?;
        let projection = Projection::about(map.origin).map_err(|cause| miette!("{cause}"))?;
        let network = Network::new(&map, |_| true);
        let starts = self.starts(&network, projection)?;
        let landscape = Landscape::new(&habits, self.length);
        let request = self.request(&map, &landscape);
        let make = |index: u32| {
            let mut random = Stream::new(Digest(self.seed).with(index.into()).0, "trip");
            let trip = network.trip(starts[random.below(starts.len())], &request, &mut random);
            (habits.record(&network.path(&trip, self.length), &mut random), trip.legs > 1)
        };
        let (trips, repeats): (Vec<_>, Vec<_>) = (0..self.count).into_par_iter().map(make).unzip();
        let export = Export { trips: &trips, projection, credit: &map.credit };
        write_atomically(
            &self.output,
            if has_extension(&self.output, "gpx") { export.gpx() } else { export.geojson() },
        )?;

        let lengths = trips.iter().map(|trip| path::length(trip));
        let (shortest, longest) =
            (lengths.clone().fold(f64::INFINITY, f64::min), lengths.fold(0.0, f64::max));
        say(format!(
            "wrote {}: {} trips of {shortest:.0} to {longest:.0} m",
            self.output.display(),
            trips.len()
        ))?;
        if !map.credit.is_empty() {
            say(format!("map data {}", map.credit))?;
        }
        if let count @ 1.. = repeats.iter().filter(|&&repeats| repeats).count() {
            note(format!("note: {count} of them ran out of new streets, and may walk some twice"));
        }
        if !others.is_empty() {
            say(Comparison::new(&trips, &others, &landscape))?;
        }
        Ok(Outcome::Done)
    }

    fn check_output(&self) -> Result<()> {
        if !["gpx", "geojson", "json"].iter().any(|ending| has_extension(&self.output, ending)) {
            bail!("cannot write {}: its name must end in .gpx or .geojson", self.output.display());
        }
        self.tracks
            .iter()
            .chain(&self.compare)
            .try_for_each(|input| keep_apart(input, &self.output))?;
        if self.length * f64::from(self.count) > MAX_TOTAL_LENGTH {
            bail!("one file holds at most {} km of trips; lower --count", MAX_TOTAL_LENGTH / 1e3);
        }
        Ok(())
    }

    fn habits(&self) -> Result<Habits> {
        let habits = match self.tracks.is_empty() {
            true => Habits::built_in().clone(),
            false => Habits::fit(&read_tracks(&self.tracks)?)
                .map_err(|cause| miette!("--tracks: {cause}"))?,
        };
        if !self.tracks.is_empty() {
            note(format!(
                "note: fitted to {} tracks, in pieces of up to {} m",
                habits.tracks,
                habits.longest()
            ));
        }
        Ok(habits)
    }

    /// Pieces of the tracks to compare with, end to end, each as long as a trip or nearly.
    fn others(&self) -> Result<Vec<Vec<DVec2>>> {
        let tracks = read_tracks(&self.compare)?;
        let pieces = tracks.iter().flat_map(|track| {
            let count = (path::length(track) / self.length + 0.05) as u32;
            (0..count).map(|index| {
                path::between(
                    track,
                    self.length * f64::from(index),
                    self.length * f64::from(index + 1),
                )
            })
        });
        let pieces: Vec<_> = pieces.take(self.count as usize).collect();
        if pieces.is_empty() && !tracks.is_empty() {
            bail!("--compare: no track is {} m long", self.length);
        }
        Ok(pieces)
    }

    fn map(&self) -> Result<Map> {
        if osm::is_named(&self.map) {
            return Ok(osm::read(&self.map, self.bounds)?.map);
        }
        if self.bounds.is_some() {
            bail!("--box cuts only OpenStreetMap files");
        }
        town_of(&self.map)
    }

    /// The nodes that a trip may start from.
    fn starts(&self, network: &Network, projection: Projection) -> Result<Vec<NodeId>> {
        let mut starts = match self.from {
            Some(from) => network.near(projection.flatten(from), START_REACH),
            None => network.main_part(),
        };
        let Some(most) = starts.iter().map(|&start| network.connected(start)).reduce(f64::max)
        else {
            let example =
                network.main_part().first().map(|&id| projection.unflatten(network.point(id)));
            let LatLon { lat, lon } =
                example.ok_or_else(|| miette!("{} has no streets", self.map.display()))?;
            bail!(
                "no street is within {START_REACH} m of --from; it takes latitude first, as in {lat:.5},{lon:.5}"
            );
        };
        if most < self.length {
            let place = if self.from.is_some() { "at --from" } else { "on this map" };
            bail!(
                "a trip of {} m is too long: only {most:.0} m of streets connect {place}",
                self.length
            );
        }
        if self.from.is_some() {
            starts.retain(|&start| network.connected(start) >= self.length);
            starts.truncate(1);
        }
        Ok(starts)
    }

    fn request<'a>(&self, map: &Map, landscape: &'a Landscape) -> TripRequest<'a> {
        let mut tastes = [1.0; 6];
        for &(class, multiplier) in &self.tastes {
            tastes[class as usize] = multiplier;
            if map.places[class as usize].is_empty() {
                note(format!("warning: the map has no place of the class `{}`", class.name()));
            }
        }
        let landscape = (self.method == Method::Feature).then_some(landscape);
        TripRequest {
            length: self.length,
            alpha: self.alpha,
            tastes,
            variety: self.variety,
            landscape,
        }
    }
}

fn read_tracks(files: &[PathBuf]) -> Result<Vec<Vec<DVec2>>> {
    let tracks: Result<Vec<_>, _> = files.iter().map(|file| gpx::read(file)).collect();
    Ok(tracks.into_diagnostic()?.concat())
}

fn town_of(scene: &Path) -> Result<Map> {
    let loaded = Scene::load(scene, &Default::default())?;
    let town = loaded.plan.floors.iter().find_map(|floor| floor.town.as_deref());
    town.cloned().ok_or_else(|| miette!("{} has no town, and so no streets", scene.display()))
}
