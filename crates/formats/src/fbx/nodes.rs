use glam::{DAffine3, DQuat, DVec3, DVec4};
use stillpoint_motion::{Node, Skeleton, Transform, math::unit_rotation};

use super::{affine, channels_of, index_of, problem, vector};
use crate::{Problem, limits};

/// The skeleton, and each node's transform where no take drives it.
///
/// A file is saved in whatever pose the artist left it in. Retargeting needs the one that the skin
/// was modelled in, so that is the rest pose.
pub(super) fn skeleton(scene: &ufbx::Scene) -> Result<(Skeleton, Vec<Transform>), Problem> {
    let all: Vec<&ufbx::Node> = (&scene.nodes).into_iter().skip(1).collect();
    limits::check_nodes(all.len()).map_err(|cause| problem("Objects", cause))?;
    let mut nodes = Vec::new();
    for node in &all {
        let ufbx::Transform { translation, rotation: q, scale } = node.local_transform;
        let (turn, signs) = unmirroring(node);
        let rest = Transform {
            translation: vector(translation),
            rotation: unit_rotation(DVec4::new(q.x, q.y, q.z, q.w)) * turn,
            scale: vector(scale) * signs,
        };
        let morph_weights: Vec<f64> =
            channels_of(node).iter().map(|channel| channel.weight).collect();
        if !rest.to_affine().is_finite() || !morph_weights.iter().all(|weight| weight.is_finite()) {
            return Err(problem(
                &node.element.name,
                "it holds a value that is not a finite number",
            ));
        }
        let parent = node.parent.as_deref().and_then(index_of);
        nodes.push(Node { name: Some(node.element.name.to_string()), parent, rest, morph_weights });
    }
    let unposed = nodes.iter().map(|node| node.rest).collect();
    for (bound, node) in bind_pose(scene, &nodes).into_iter().flatten().zip(&mut nodes) {
        node.rest = bound;
    }
    Ok((Skeleton::new(nodes).map_err(|error| problem("Connections", error))?, unposed))
}

/// A half turn and signs for the scale, which together change nothing, and leave any mirroring to X.
///
/// A joint's rotation is then the one that its matrix gives.
pub(super) fn unmirroring(node: &ufbx::Node) -> (DQuat, DVec3) {
    let ufbx::Vec3 { y, z, .. } = node.local_transform.scale;
    let axis = match (y < 0.0, z < 0.0) {
        (false, false) => return (DQuat::IDENTITY, DVec3::ONE),
        (true, true) => DVec3::X,
        (false, true) => DVec3::Y,
        (true, false) => DVec3::Z,
    };
    (DQuat::from_vec4(axis.extend(0.0)), 2.0 * axis - 1.0)
}

/// None where it cannot be trusted, as when the rig was scaled after it was bound.
fn bind_pose(scene: &ufbx::Scene, nodes: &[Node]) -> Option<Vec<Transform>> {
    let mut bound = vec![None; nodes.len()];
    for cluster in &scene.skin_clusters {
        if let Some(bone) = cluster.bone_node.as_deref().and_then(index_of) {
            bound[bone].get_or_insert(affine(&cluster.bind_to_world));
        }
    }
    // ufbx lists each node after its parent.
    let mut worlds: Vec<DAffine3> = Vec::new();
    let local = |(node, bound): (&Node, Option<DAffine3>)| {
        let parent =
            node.parent.map_or(Some(DAffine3::IDENTITY), |parent| worlds.get(parent).copied())?;
        worlds.push(bound.unwrap_or(parent * node.rest.to_affine()));
        let local =
            bound.map_or(node.rest, |world| Transform::from_affine(parent.inverse() * world));
        let fits = local.scale.abs_diff_eq(node.rest.scale, 0.05 * node.rest.scale.length());
        (fits && local.translation.is_finite()).then_some(local)
    };
    nodes.iter().zip(bound).map(local).collect()
}
