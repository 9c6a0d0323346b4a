//! The joints of a user's own SMPL, SMPL-H or SMPL-X model file.

use glam::DVec3;

use super::{builds::Build, layouts::Layout, value::Value};

const MOST_VERTICES: usize = 100_000;
/// SMPL-X keeps its expressions after this many shapes.
const MOST_BETAS: usize = 300;

pub(super) struct BodyModel {
    layout: &'static Layout,
    /// Where each joint is, and how far each beta moves it.
    joints: Vec<(DVec3, Vec<DVec3>)>,
}

/// For each joint, the vertices that it is a mean of, with their weights.
fn regressor(value: &Value, vertices: usize) -> Option<Vec<Vec<(usize, f64)>>> {
    let is_sound = |joints| Layout::with(joints).is_some();
    if let Some(dense) = value.to_array() {
        let weights =
            |joint| dense.row(joint).numbers().into_iter().enumerate().filter(|own| own.1 != 0.0);
        let fits = dense.shape() == [dense.rows(), vertices] && is_sound(dense.rows());
        return fits.then(|| (0..dense.rows()).map(|joint| weights(joint).collect()).collect());
    }
    // SciPy's sparse matrix, by columns.
    let numbers = |keys: &[&str]| {
        let (_, array) =
            value.array_under(keys).filter(|own| own.1.count() < 100 * MOST_VERTICES)?;
        Some(array.numbers())
    };
    let (weights, joints, starts) =
        (numbers(&["data"])?, numbers(&["indices"])?, numbers(&["indptr"])?);
    let count =
        Some(*numbers(&["_shape", "shape"])?.first()? as usize).filter(|&own| is_sound(own))?;
    let (mut rows, mut entries) = (vec![Vec::new(); count], joints.into_iter().zip(weights));
    for (vertex, range) in starts.windows(2).enumerate().take(vertices) {
        for (joint, weight) in entries.by_ref().take((range[1] - range[0]) as usize) {
            rows.get_mut(joint as usize)?.push((vertex, weight));
        }
    }
    Some(rows)
}

impl BodyModel {
    pub(super) fn read(file: &Value) -> Option<Self> {
        let (_, template) = file.array_under(&["v_template"])?;
        let (_, shapes) = file.array_under(&["shapedirs"])?;
        let (&[vertices @ ..=MOST_VERTICES, 3], &[shaped, 3, _]) =
            (template.shape(), shapes.shape())
        else {
            return None;
        };
        let shapes = shapes.cut(2, MOST_BETAS).arranged(&[Some(0), Some(2), Some(1)]);
        let (template, rows) =
            (template.points(), regressor(file.get("J_regressor")?, vertices.min(shaped))?);
        let joint = |row: &Vec<(usize, f64)>| {
            let (mut place, mut moves) = (DVec3::ZERO, vec![DVec3::ZERO; shapes.shape()[1]]);
            for &(vertex, weight) in row {
                place += template[vertex] * weight;
                moves
                    .iter_mut()
                    .zip(shapes.row(vertex).points())
                    .for_each(|(sum, own)| *sum += own * weight);
            }
            (place.is_finite() && moves.iter().all(|own| own.is_finite())).then_some((place, moves))
        };
        Some(Self {
            layout: Layout::with(rows.len())?,
            joints: rows.iter().map(joint).collect::<Option<_>>()?,
        })
    }

    /// Of each joint of `layout` from its parent. One that the model lacks, such as a finger, keeps ours.
    pub(super) fn offsets_m(&self, layout: &Layout, betas: &[f64]) -> Vec<DVec3> {
        let place = |index: usize| {
            let name = &layout.joints[index].name;
            let (place, moves) =
                &self.joints[self.layout.joints.iter().position(|own| own.name == *name)?];
            Some(moves.iter().zip(betas).fold(*place, |sum, (way, beta)| sum + *way * *beta))
        };
        let offset = |(index, ours): (usize, DVec3)| {
            let from = layout.joints[index].parent.map_or(Some(DVec3::ZERO), place);
            place(index).zip(from).map_or(ours, |(own, from)| own - from)
        };
        Build::Smpl.offsets_m(layout).into_iter().enumerate().map(offset).collect()
    }
}
