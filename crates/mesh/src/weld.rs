use std::collections::BTreeMap;

use glam::DVec3;

/// For each point, the first point that it is joined to by steps of at most `within`.
pub(crate) fn first_twins(points: &[DVec3], within: f64) -> Vec<usize> {
    // Cells are much wider than a step, so that most points need to look in only their own.
    let cell_of = |point: DVec3| (point / (16.0 * within)).floor().as_i64vec3();
    let mut cells: BTreeMap<[i64; 3], Vec<usize>> = BTreeMap::new();
    let mut firsts = Vec::from_iter(0..points.len());
    for (index, &point) in points.iter().enumerate().filter(|(_, point)| point.is_finite()) {
        let (low, high) = (cell_of(point - within), cell_of(point + within));
        let near = (low.x..=high.x)
            .flat_map(|x| {
                (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| [x, y, z]))
            })
            .filter_map(|cell| cells.get(&cell))
            .flatten();
        let mut is_copy = false;
        for &other in near.filter(|&&other| points[other].distance(point) <= within) {
            let [a, b] = [index, other].map(|at| root(&mut firsts, at));
            firsts[a.max(b)] = a.min(b);
            is_copy |= points[other] == point;
        }
        if !is_copy {
            cells.entry(cell_of(point).into()).or_default().push(index);
        }
    }
    (0..points.len()).map(|index| root(&mut firsts, index)).collect()
}

fn root(firsts: &mut [usize], mut index: usize) -> usize {
    while firsts[index] != index {
        firsts[index] = firsts[firsts[index]];
        index = firsts[index];
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_across_cell_walls_and_no_farther_than_asked() {
        let points = [-0.4, 5.0, 0.4, 6.1, 5.0, 1.2].map(|x| DVec3::X * x);
        assert_eq!(first_twins(&points, 1.0), [0, 1, 0, 3, 1, 0]);
    }
}
