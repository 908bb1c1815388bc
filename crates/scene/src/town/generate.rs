//! A made-up town: a crooked grid with a market in the middle, shops round it, offices to the
//! east, and parks and a playing field farther out. Every number here is ours.

use glam::{DVec2, dvec2};
use throng_geometry::{Line, Polygon};
use throng_model::random::Stream;
use throng_model::town::{Building, Class, Map, Street, rounded};

/// Metres between junctions, and how far each strays from the grid.
const BLOCK: DVec2 = dvec2(76.0, 62.0);
const CROOKEDNESS: f64 = 9.0;

/// The share of a block's side that the street beside it takes.
const MARGIN: f64 = 0.085;

struct Builder {
    map: Map,
    random: Stream,
}

/// The junctions round a block, anticlockwise from the south-west.
#[derive(Clone, Copy)]
struct Block([DVec2; 4]);

impl Block {
    /// The point that is `east` and `north` of the way across.
    fn at(self, east: f64, north: f64) -> DVec2 {
        let [a, b, c, d] = self.0;
        rounded(Line::new(Line::new(a, b).at(east), Line::new(d, c).at(east)).at(north))
    }

    fn plot(self, [west, east]: [f64; 2], [south, north]: [f64; 2]) -> Polygon {
        vec![vec![
            self.at(west, south),
            self.at(east, south),
            self.at(east, north),
            self.at(west, north),
        ]]
    }

    fn inset(self, share: f64) -> Polygon {
        self.plot([share, 1.0 - share], [share, 1.0 - share])
    }
}

/// A town of so many blocks east and north, centred on the origin.
pub fn generate((columns, rows): (u32, u32), seed: u64) -> Map {
    let mut builder = Builder { map: Map::default(), random: Stream::new(seed, "town") };
    let half = dvec2(columns.into(), rows.into()) / 2.0;
    let mut junction = |column: u32, row: u32| {
        let stray = dvec2(builder.between(-1.0, 1.0), builder.between(-1.0, 1.0)) * CROOKEDNESS;
        rounded((dvec2(column.into(), row.into()) - half) * BLOCK + stray)
    };
    let junctions: Vec<Vec<DVec2>> =
        (0..=columns).map(|column| (0..=rows).map(|row| junction(column, row)).collect()).collect();
    let at = |column: u32, row: u32| junctions[column as usize][row as usize];
    let market = (columns / 2, rows / 2);
    for (column, row) in (0..=columns).flat_map(|column| (0..=rows).map(move |row| (column, row))) {
        let width = |avenue: bool| if avenue { 12.0 } else { 9.0 };
        if column < columns {
            builder.street(width(row == market.1), vec![at(column, row), at(column + 1, row)]);
        }
        if row < rows {
            builder.street(width(column == market.0), vec![at(column, row), at(column, row + 1)]);
        }
        if column < columns && row < rows {
            let block = Block([
                at(column, row),
                at(column + 1, row),
                at(column + 1, row + 1),
                at(column, row + 1),
            ]);
            let from_centre = block.at(0.5, 0.5) / (half * BLOCK);
            match (column, row) {
                here if here == market => builder.market(block),
                (0, 0) => builder.playing_field(block),
                _ if (column + 3 * (rows - row)) % 8 == 4 => builder.park(block),
                _ => builder.houses(block, from_centre),
            }
        }
    }
    builder.map
}

impl Builder {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.random.uniform())
    }

    fn street(&mut self, width: f64, along: Vec<DVec2>) {
        self.map.streets.push(Street { width, along });
    }

    fn scatter(&mut self, class: Class, count: usize, block: Block) {
        for _ in 0..count {
            let at = block.at(self.between(0.15, 0.85), self.between(0.15, 0.85));
            self.map.places[class as usize].push(at);
        }
    }

    fn building(
        &mut self,
        height: f64,
        outline: Polygon,
        classes: impl IntoIterator<Item = Class>,
    ) {
        let centre = rounded(outline[0].iter().sum::<DVec2>() / outline[0].len() as f64);
        for class in classes.into_iter().chain([Class::Building]) {
            self.map.places[class as usize].push(centre);
        }
        self.map.buildings.push(Building { height, outline });
    }

    /// Paths from each corner to a ring round the middle.
    fn paths(&mut self, block: Block, width: f64) {
        let ring = block.inset(0.3).remove(0);
        for corner in 0..4 {
            self.street(width, vec![block.0[corner], ring[corner], ring[(corner + 1) % 4]]);
        }
    }

    fn market(&mut self, block: Block) {
        self.map.squares.push(block.inset(0.0));
        self.paths(block, 9.0);
        self.building(14.0, block.inset(0.45), [Class::Amenity]);
        self.scatter(Class::Amenity, 8, block);
        self.scatter(Class::Shop, 4, block);
    }

    fn park(&mut self, block: Block) {
        self.map.greens.push(block.inset(MARGIN / 2.0));
        self.map.waters.push(block.inset(0.38));
        self.paths(block, 4.0);
        self.scatter(Class::Natural, 14, block);
    }

    fn playing_field(&mut self, block: Block) {
        self.map.greens.push(block.inset(MARGIN / 2.0));
        self.scatter(Class::Sport, 6, block);
    }

    /// Two rows of houses back to back, taller and busier near the centre.
    fn houses(&mut self, block: Block, from_centre: DVec2) {
        let central = (1.0 - from_centre.length()).max(0.0);
        self.map.greens.push(block.inset(MARGIN * 1.5));
        for north in [false, true] {
            let count = 3 + self.random.below(3) as u32;
            let edge =
                |index: u32| MARGIN + (1.0 - 2.0 * MARGIN) * f64::from(index) / f64::from(count);
            for index in 0..count {
                let depth = MARGIN + self.between(0.22, 0.34);
                let across = if north { [1.0 - depth, 1.0 - MARGIN] } else { [MARGIN, depth] };
                let storeys = self.between(1.6, 3.0 + 3.0 * central).round();
                let chances = [
                    (Class::Shop, central),
                    (Class::Amenity, 0.05 + central / 3.0),
                    (Class::Office, from_centre.x - 0.2),
                ];
                let classes = chances
                    .map(|(class, chance)| (self.between(0.0, 1.0) < chance).then_some(class));
                self.building(
                    3.0 * storeys,
                    block.plot([edge(index), edge(index + 1)], across),
                    classes.into_iter().flatten(),
                );
            }
        }
    }
}
