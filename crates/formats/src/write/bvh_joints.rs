//! Which joints a BVH has, and what it calls them.

use stillpoint_motion::Skeleton;

use super::names::{own_name, tell_apart};

pub(super) struct Joint {
    /// None for a root that only holds several others together.
    pub(super) node: Option<usize>,
    /// Its place in the same list.
    pub(super) parent: Option<usize>,
    /// One word, and like no other, since other readers split at spaces and bind by name.
    pub(super) name: String,
}

/// `nodes` and what joins them, depth first. Most readers allow only one root.
pub(super) fn joints(skeleton: &Skeleton, nodes: &[usize]) -> Vec<Joint> {
    let (leads_to, order) = (skeleton.counts_within(nodes), skeleton.order());
    let top = order.iter().copied().rfind(|&node| leads_to[node] == nodes.len().max(1));
    let mut joints = Vec::new();
    if top.is_none() {
        joints.push(Joint { node: None, parent: None, name: "root".into() });
    }
    let below = top.map_or(order, |top| skeleton.subtree(top));
    for &node in below.iter().filter(|&&node| leads_to[node] > 0) {
        let parent = joints.iter().rposition(|joint| joint.node == skeleton.parent(node));
        let name = own_name(skeleton, node).map_or(format!("node{node}"), |name| {
            name.replace(|c: char| c.is_whitespace() || c.is_control() || "{}".contains(c), "_")
        });
        joints.push(Joint { node: Some(node), parent, name });
    }
    tell_apart(skeleton, &mut joints.iter_mut().map(|joint| (joint.node, &mut joint.name)));
    joints
}
