//! Edges of the skin that stretch, and seams that open.

use stillpoint_mesh::Stretch;
use stillpoint_motion::Sorting;

use super::{About, Built, Definition, NoteWords, Subject, Symptom, Traits, Unit};
use crate::document::Joint;

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "mesh-stretch",
        unit: Unit::Times,
        limit: 5.0,
        meaning: "How many times its rest length an edge of the skin may be. It is costly, and off by default.",
        on_request: Some(
            "it runs on request: give --mesh-stretch, or set checks.mesh-stretch.enabled",
        ),
    },
    gauge,
    fault: |amount, _| format!("an edge of the skin stretches to {amount} its length"),
    note_words: NoteWords {
        symptom: Symptom::Shape,
        telling: "",
        hinting: "skin mesh stretch tear torn rip needle sliver crack vert weld",
    },
    traits: Traits { is_of_skin: true, ..Traits::USUAL },
};

/// How far a seam may open, on an adult.
pub(crate) const GAP_LIMIT_M: f64 = 0.001;

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let surface = subject.skin.ok_or("the source has no skin")?.welded();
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
    joints.order_by(Ord::cmp);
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
        if now.frame == subject.last_frame {
            out.record_stretch(stretch.report());
        }
    }))
}
