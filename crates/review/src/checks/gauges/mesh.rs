//! Edges of the skin that stretch, and seams that open.

use stillpoint_mesh::Stretch;

use super::{Built, Subject};
use crate::checks::Joint;

/// How far a seam may open, on an adult.
pub(crate) const GAP_LIMIT_M: f64 = 0.001;

pub(super) fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let review = subject.review;
    if !std::ptr::eq(subject.rig, review.played()) {
        return Err("the source has no skin");
    }
    let surface = review.surface();
    if surface.is_empty() {
        return Err("the character has no mesh");
    }
    let (rig, mut stretch) = (subject.rig, Stretch::new(surface));
    let joint_of = move |node: usize| {
        let role = rig
            .source
            .model
            .skeleton
            .lineage(node)
            .filter_map(|up| rig.roles.role_of(up))
            .find(|role| role.is_major());
        role.map_or(Joint::Node(node), Joint::Role)
    };
    let mut joints = Vec::from_iter((0..rig.source.model.skeleton.nodes().len()).map(joint_of));
    let movers =
        Vec::from_iter((0..surface.vertex_count()).map(|vertex| joints[surface.mover_of(vertex)]));
    joints.sort_unstable();
    joints.dedup();
    let owners =
        Vec::from_iter(movers.iter().map(|joint| joints.partition_point(|other| other < joint)));
    Ok(Box::new(move |now, out| {
        if now.pose.unsound_node().is_none() {
            let (mut ratios, mut gaps_m) = (vec![0f64; joints.len()], vec![0f64; joints.len()]);
            let keep = |most: &mut [f64], vertex: usize, value: f64| {
                most[owners[vertex]] = most[owners[vertex]].max(value)
            };
            let points = surface.posed(now.pose);
            stretch.read(
                now.frame,
                &points,
                |at, ratio| keep(&mut ratios, at, ratio),
                |at, gap_m| keep(&mut gaps_m, at, gap_m),
            );
            for ((&joint, ratio), gap_m) in joints.iter().zip(ratios).zip(gaps_m) {
                out.record(joint, now.here(), ratio);
                out.record_gap(joint, now.here(), gap_m, GAP_LIMIT_M * subject.size);
            }
        }
        if now.frame == review.last_frame() {
            out.record_stretch(stretch.report());
        }
    }))
}
