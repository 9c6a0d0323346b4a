//! Telemetry and a joint's motion over time, as a timeline draws them.

use std::ops::RangeInclusive;

use glam::DVec3;
use stillpoint_motion::{Pose, math::Angle};

use crate::session::Session;

/// In degrees: between the bones that meet at `node`, or else its turn from rest.
fn angle_deg(pose: &Pose, node: usize) -> f64 {
    let (skeleton, at) = (pose.skeleton(), pose.position(node));
    let is_bone = |bone: &DVec3| bone.length() > 1e-6;
    let inner = skeleton.lineage(node).map(|up| at - pose.position(up)).find(is_bone);
    let outers = skeleton.children(node).iter().map(|&child| pose.position(child) - at);
    // Where limbs or fingers branch, no one bone carries on.
    let outer = outers.filter(|_| {
        skeleton
            .children(node)
            .iter()
            .filter(|&&child| !skeleton.children(child).is_empty())
            .count()
            < 2
    });
    match inner.zip(outer.filter(is_bone).max_by(|a, b| a.length().total_cmp(&b.length()))) {
        Some((inner, outer)) => inner.angle_from(outer),
        None => pose.locals()[node].rotation.angle_from(skeleton.nodes()[node].rest.rotation),
    }
    .to_degrees()
}

/// For each span of `stride` frames: the lowest and highest value of each series.
///
/// The series are the telemetry, and then the height (cm), speed (cm/s) and angle (degrees) of
/// `joint`, each on the source, the ghost and the solved layer. What is not known is NaN.
pub(crate) fn trace(
    session: &Session,
    frames: RangeInclusive<u64>,
    stride: u64,
    joint: Option<&str>,
) -> Vec<[f32; 2]> {
    let node = joint.and_then(|joint| session.joint_named(joint).ok());
    let shares_nodes = |name: &&str| session.character().is_none() || !name.starts_with("node:");
    let in_source =
        joint.filter(shares_nodes).and_then(|joint| session.actor().take.joint_named(joint).ok());
    let (first, width) = (*frames.start(), session.player().telemetry().count() + 9);
    let (mut spans, mut before) = (Vec::new(), [DVec3::NAN; 3]);
    session.player().replay(first.saturating_sub(1)..=*frames.end(), |frame, layers, telemetry| {
        let mut series = [[f64::NAN; 3]; 3];
        let shown = [
            (&layers.source, in_source, session.retarget_scale()),
            (&layers.ghost, node, 1.0),
            (&layers.solved, node, 1.0),
        ];
        for (layer, (pose, node, scale)) in shown.into_iter().enumerate() {
            let Some(node) = node else { continue };
            let at_cm = 100.0 * scale * pose.position(node);
            series[0][layer] = at_cm.y;
            series[1][layer] =
                at_cm.distance(std::mem::replace(&mut before[layer], at_cm)) * session.rate.fps();
            series[2][layer] = angle_deg(pose, node);
        }
        let Some(index) = frame.checked_sub(first) else { return };
        let start = (index / stride.max(1)) as usize * width;
        spans.resize(start + width, [f32::NAN; 2]);
        for ([low, high], &value) in
            spans[start..].iter_mut().zip(telemetry.iter().chain(series.as_flattened()))
        {
            (*low, *high) = (low.min(value as f32), high.max(value as f32));
        }
    });
    spans
}
