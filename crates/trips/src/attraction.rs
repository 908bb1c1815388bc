//! The attraction of many places at once: the sum of 1/d² over them.

use glam::DVec2;

/// Places are not points, so attraction levels off within about this many metres of one.
const SOFTENING: f64 = 15.0;

/// A cluster counts as one charge from this many of its radii away (Barnes and Hut).
const FAR: f64 = 5.0;

/// A tree of ever smaller clusters, each followed by those inside it.
pub(super) struct Charges(Vec<Cluster>);

struct Cluster {
    centre: DVec2,
    count: f64,
    /// The squared distance from which it counts as one.
    far: f64,
    /// The index of the first cluster that is not inside this one.
    end: usize,
}

impl Charges {
    pub(super) fn new(places: &[DVec2]) -> Self {
        let mut charges = Self(Vec::new());
        if !places.is_empty() {
            charges.add(&mut places.to_vec());
        }
        charges
    }

    fn add(&mut self, places: &mut [DVec2]) {
        let count = places.len() as f64;
        let centre = places.iter().sum::<DVec2>() / count;
        let reach = places.iter().map(|&at| (at - centre).abs()).fold(DVec2::ZERO, DVec2::max);
        let index = self.0.len();
        self.0.push(Cluster { centre, count, far: FAR * FAR * reach.length_squared(), end: 0 });
        if reach.length() > SOFTENING / FAR {
            let axis = usize::from(reach.y > reach.x);
            places.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
            let (first, second) = places.split_at_mut(places.len() / 2);
            self.add(first);
            self.add(second);
        } else {
            self.0[index].far = 0.0;
        }
        self.0[index].end = self.0.len();
    }

    pub(super) fn at(&self, point: DVec2) -> f64 {
        let (mut index, mut sum) = (0, 0.0);
        while let Some(cluster) = self.0.get(index) {
            let squared = cluster.centre.distance_squared(point);
            if squared >= cluster.far {
                sum += cluster.count / (squared + SOFTENING * SOFTENING);
                index = cluster.end;
            } else {
                index += 1;
            }
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn clusters_give_the_exact_sum_within_five_percent() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(1);
        let mut point = || DVec2::new(random.random(), random.random()) * 2000.0;
        let places: Vec<_> = (0..3000).map(|_| point()).collect();
        let charges = Charges::new(&places);
        for at in (0..200).map(|_| point() * 1.5) {
            let exact: f64 = places
                .iter()
                .map(|place| 1.0 / (place.distance_squared(at) + SOFTENING * SOFTENING))
                .sum();
            assert!((charges.at(at) / exact - 1.0).abs() < 0.05, "at {at}");
        }
        assert_eq!(Charges::new(&[]).at(DVec2::ZERO), 0.0);
    }
}
