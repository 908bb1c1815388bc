use glam::Vec2;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::simd::Instructions;

pub const BOTH: [Instructions; 2] = [Instructions::Scalar, Instructions::Fastest];

/// A point in a square around zero.
pub fn point(half_side: f32) -> impl Strategy<Value = Vec2> {
    (-half_side..half_side, -half_side..half_side).prop_map(Vec2::from)
}

/// A heap, jam, square or plain of people, near or far. On a lattice, many distances tie.
fn cluster() -> impl Strategy<Value = Vec<LayeredPoint>> {
    let centre = prop_oneof![4 => point(20.0), 1 => point(1e5)];
    let half_size = || prop::sample::select(vec![0.0, 1.0, 4.0, 15.0, 200.0]);
    let layer = prop::sample::select(vec![0, 0, 0, 1, 700, u32::MAX]);
    (centre, half_size(), half_size(), layer, any::<bool>(), vec(point(1.0), 0..250)).prop_map(
        |(centre, x, y, layer, lattice, points)| {
            let places = points.into_iter().map(|point| centre + point * Vec2::new(x, y));
            places
                .map(|at| LayeredPoint { at: if lattice { at.round() } else { at }, layer })
                .collect()
        },
    )
}

fn spots() -> impl Strategy<Value = Vec<LayeredPoint>> {
    vec(cluster(), 0..5).prop_map(|clusters| clusters.concat()).prop_shuffle()
}

fn reach() -> impl Strategy<Value = Reach> {
    let range =
        prop_oneof![8 => 0.0..30f32, 1 => Just(0.0), 1 => Just(5.0), 1 => Just(f32::INFINITY)];
    let expected = prop_oneof![Just(0.0), 0.0..6f32, Just(f32::INFINITY)];
    (range, prop_oneof![0..14u8, 0..70u8], expected).prop_map(|(range, count, expected)| Reach {
        range,
        count,
        expected,
    })
}

/// A grid of the spots, and the spots by slot.
fn sorted(spots: &[LayeredPoint]) -> (Grid, Vec<LayeredPoint>) {
    let mut grid = Grid::default();
    grid.sort(spots);
    let by_slot = grid.order().iter().map(|&index| spots[index as usize]).collect();
    (grid, by_slot)
}

fn everybody_within(spots: &[LayeredPoint], of: LayeredPoint, radius: f32) -> Vec<usize> {
    let near = |spot: LayeredPoint| spot.at.distance_squared(of.at) <= radius * radius;
    (0..spots.len()).filter(|&slot| spots[slot].layer == of.layer && near(spots[slot])).collect()
}

/// Checks the person in every `stride`-th slot.
fn assert_search_matches_brute_force(spots: &[LayeredPoint], kinds: &[Reach], stride: usize) {
    let (grid, spots) = sorted(spots);
    let reach: Vec<_> = kinds.iter().copied().cycle().take(spots.len()).collect();
    let searches = BOTH.map(|instructions| {
        let mut neighbours = Neighbours::default();
        neighbours.search(&grid, &reach, instructions);
        neighbours
    });
    for (slot, &spot) in spots.iter().enumerate().step_by(stride) {
        let mut expected = everybody_within(&spots, spot, reach[slot].range);
        expected.retain(|&other| other != slot);
        expected.sort_by_key(|&other| spots[other].at.distance_squared(spot.at).to_bits() >> 11);
        expected.truncate(reach[slot].count.min(63).into());
        for (neighbours, instructions) in searches.iter().zip(BOTH) {
            assert_eq!(
                neighbours.of(slot).collect::<Vec<_>>(),
                expected,
                "{instructions:?} {slot}"
            );
        }
    }
}

proptest! {
    #![proptest_config(throng_testing::seeded(256))]

    #[test]
    fn neighbours_are_those_that_brute_force_finds(spots in spots(), kinds in vec(reach(), 1..6)) {
        assert_search_matches_brute_force(&spots, &kinds, 1);
    }

    #[test]
    fn within_finds_those_that_brute_force_finds(spots in spots(), at in point(30.0), radius in 0.0..40f32) {
        let (grid, spots) = sorted(&spots);
        for spot in spots.iter().copied().take(20).chain([LayeredPoint { at, layer: 0 }]) {
            let found: Vec<_> = grid.within(spot, radius).collect();
            prop_assert_eq!(found, everybody_within(&spots, spot, radius));
        }
    }

    #[test]
    fn the_order_holds_everybody_once_and_forgets_earlier_crowds(earlier in spots(), spots in spots()) {
        let (mut grid, _) = sorted(&earlier);
        grid.sort(&spots);
        let mut order = grid.order().to_vec();
        prop_assert_eq!(&order, &sorted(&spots).0.order().to_vec());
        order.sort_unstable();
        prop_assert!(order.into_iter().eq(0..spots.len() as u32));
    }
}

#[test]
fn people_on_one_spot_keep_their_order() {
    let spots = [5.0, 1.0, 5.0, 1.0, 5.0].map(|x| LayeredPoint { at: Vec2::new(x, 0.0), layer: 0 });
    assert_eq!(sorted(&spots).0.order(), [1, 3, 0, 2, 4]);
}

#[test]
fn thousands_on_one_spot_and_those_around_them_find_their_neighbours() {
    let mut spots = vec![LayeredPoint::default(); 2500];
    spots.extend((1..30).map(|x| LayeredPoint { at: Vec2::new(x as f32 * 3.0, 1.0), layer: 0 }));
    assert_search_matches_brute_force(&spots, &[Reach::new(30.0, 10)], 1);
}

#[test]
fn people_at_the_ends_of_the_number_line_find_their_neighbours() {
    let far = [-3e38, -1e12, 0.0, 1.0, 1e12, 3e38];
    let spots = far.map(|x| far.map(|y| LayeredPoint { at: Vec2::new(x, y), layer: 0 }));
    assert_search_matches_brute_force(spots.as_flattened(), &[Reach::new(30.0, 10)], 1);
}

/// Enough people for several bands of the sort, in no order, in towers that stand kilometres apart.
fn city() -> Vec<LayeredPoint> {
    let towers = [Vec2::ZERO, Vec2::new(9_000.0, 3.0), Vec2::new(-4_000.0, 7_000.0)];
    let person = |index: usize| LayeredPoint {
        at: towers[index % 3] + Vec2::from_angle(index as f32 * 2.4) * (index as f32).sqrt() * 0.1,
        layer: (index % 7) as u32 * 100,
    };
    (0..70_000).map(person).collect()
}

#[test]
fn a_crowd_of_many_bands_is_in_the_order_of_one_stable_sort() {
    let spots = city();
    let mut expected: Vec<_> = (0..spots.len() as u32).collect();
    expected.sort_by_key(|&index| {
        let spot = spots[index as usize];
        let [column, row] = grid::column_and_row(spot.at);
        (spot.layer, row, column)
    });
    assert!(sorted(&spots).0.order() == expected);
}

#[test]
fn people_in_towers_kilometres_apart_find_their_neighbours() {
    let kinds = [10, 10, 2, 10, 63, 10, 23].map(|count| Reach::new(15.0, count));
    assert_search_matches_brute_force(&city(), &kinds, 97);
}

#[test]
fn a_position_that_is_not_finite_neither_panics_nor_disturbs_other_layers() {
    let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, 1.0];
    let lost = odd.map(|x| odd.map(|y| LayeredPoint { at: Vec2::new(x, y), layer: 1 }));
    let (grid, spots) = sorted(&[&[LayeredPoint::default(); 2], lost.as_flattened()].concat());
    let reach = vec![Reach::new(f32::INFINITY, 10); spots.len()];
    for instructions in BOTH {
        let mut neighbours = Neighbours::default();
        neighbours.search(&grid, &reach, instructions);
        assert!(neighbours.of(0).eq([1]));
    }
}
