//! Finds where people of one kind stand together, such as a queue.

use std::collections::HashMap;

use bevy::math::{IVec3, Vec3, ivec3};

/// Points in cells that touch are together. Storeys are more than two cells apart.
const CELL: Vec3 = Vec3::new(1.3, 1.3, 1.2);

/// The largest comes first.
pub fn clusters<T: Copy>(points: &[T], place: impl Fn(&T) -> Vec3) -> Vec<Vec<T>> {
    let cell_of = |point: T| (place(&point) / CELL).floor().as_ivec3();
    let mut cells: HashMap<IVec3, Vec<T>> = HashMap::new();
    points.iter().for_each(|&point| cells.entry(cell_of(point)).or_default().push(point));
    let mut found = Vec::new();
    for &point in points {
        let (mut cluster, mut open) = (Vec::new(), vec![cell_of(point)]);
        while let Some(cell) = open.pop() {
            if let Some(mut within) = cells.remove(&cell) {
                cluster.append(&mut within);
                open.extend((0..27).map(|n| cell + ivec3(n % 3, n / 3 % 3, n / 9) - 1));
            }
        }
        found.extend((!cluster.is_empty()).then_some(cluster));
    }
    found.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
    found
}

#[cfg(test)]
mod tests {
    use bevy::math::vec3;

    use super::*;

    #[test]
    fn a_file_up_a_stair_is_one_cluster_and_files_on_two_storeys_are_two() {
        let file = |slope: f32, z: f32| {
            (0..20u8).map(f32::from).map(move |place| vec3(place * 0.6, 0.0, z + place * slope))
        };
        let sizes = |points: Vec<Vec3>| {
            clusters(&points, |&at| at).iter().map(Vec::len).collect::<Vec<_>>()
        };
        assert_eq!(sizes(file(0.35, 0.0).chain([Vec3::Y * 9.0]).collect()), [20, 1]);
        assert_eq!(sizes(file(0.0, 0.0).take(8).chain(file(0.0, 2.8)).collect()), [20, 8]);
    }
}
