use std::sync::Arc;

use glam::{DAffine3, DVec3};
use stillpoint_motion::{Influence, Material, Part, Pose, Primitive, Skin};

/// A tapered bone from each node to each child, for a rig with no mesh that is no humanoid.
pub fn sticks(pose: &Pose) -> Part {
    some_sticks(pose, |_| true)
}

/// As [`sticks`], from only the nodes that are chosen.
#[doc(hidden)]
pub fn some_sticks(pose: &Pose, is_chosen: impl Fn(usize) -> bool) -> Part {
    let nodes = 0..pose.locals().len().min(usize::from(u16::MAX));
    let mut primitive =
        Primitive::new(Vec::new(), Vec::new(), Material::plain(crate::figure::SKIN));
    for node in nodes.clone().filter(|&node| is_chosen(node)) {
        let node_from_world = pose.world_from_node(node).inverse();
        let children = pose.skeleton().children(node);
        let mut ends: Vec<DVec3> =
            children.iter().map(|&c| node_from_world.transform_point3(pose.position(c))).collect();
        if ends.is_empty() && pose.skeleton().parent(node).is_none() {
            ends.push(node_from_world.transform_vector3(DVec3::Y * 0.2));
        }
        for end in ends {
            let Some(along) = end.try_normalize() else { continue };
            let (across, depth) = along.any_orthonormal_pair();
            let waist =
                [across, depth, -across, -depth].map(|out| end * 0.2 + out * end.length() * 0.1);
            let first = primitive.positions.len() as u32;
            primitive
                .positions
                .extend([DVec3::ZERO, end].iter().chain(&waist).map(|point| point.as_vec3()));
            primitive.influences.extend([Influence { joint: node as u16, weight: 1.0 }; 6]);
            for corner in 0..4 {
                let (this, next) = (first + 2 + corner, first + 2 + (corner + 1) % 4);
                primitive.triangles.extend([[first, next, this], [first + 1, this, next]]);
            }
        }
    }
    let skin = Skin { joints: nodes.map(|node| (node, DAffine3::IDENTITY)).collect() };
    Part { node: 0, primitives: [primitive].into(), skin: Some(Arc::new(skin)) }
}
