//! Which joints a BVH has, and what it calls them.

use std::collections::{BTreeMap, BTreeSet};

use stillpoint_motion::Skeleton;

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
    let leads_to =
        |ancestor: usize| nodes.iter().filter(|&&node| skeleton.is_within(node, ancestor)).count();
    let order = skeleton.order();
    let top = order.iter().copied().rfind(|&node| leads_to(node) == nodes.len().max(1));
    let mut joints = Vec::new();
    if top.is_none() {
        joints.push(Joint { node: None, parent: None, name: "root".into() });
    }
    let below = top.map_or(order, |top| skeleton.subtree(top));
    for &node in below.iter().filter(|&&node| leads_to(node) > 0) {
        let parent = joints.iter().rposition(|joint| joint.node == skeleton.parent(node));
        let name = own_name(skeleton, Some(node)).map_or(format!("node{node}"), |name| {
            name.replace(|c: char| c.is_whitespace() || c.is_control() || "{}".contains(c), "_")
        });
        joints.push(Joint { node: Some(node), parent, name });
    }
    tell_apart(skeleton, &mut joints);
    joints
}

fn own_name(skeleton: &Skeleton, node: Option<usize>) -> Option<&str> {
    skeleton.nodes()[node?].name.as_deref().filter(|name| !name.is_empty())
}

/// A name that can be written as it is stays with the first joint that has it.
fn tell_apart(skeleton: &Skeleton, joints: &mut [Joint]) {
    let (mut taken, mut others) = (BTreeSet::new(), Vec::new());
    for joint in joints {
        let is_own = own_name(skeleton, joint.node) == Some(&joint.name);
        if !(is_own && taken.insert(joint.name.clone())) {
            others.push(joint);
        }
    }
    let mut counts = BTreeMap::new();
    for Joint { name, .. } in others {
        let (stem, count) = (name.clone(), counts.entry(name.clone()).or_insert(1));
        while !taken.insert(name.clone()) {
            *count += 1;
            *name = format!("{stem}_{count}");
        }
    }
}

/// A warning, if any of the joints for `nodes` cannot keep its name.
pub(super) fn renaming(skeleton: &Skeleton, nodes: &[usize]) -> Option<String> {
    let joints = joints(skeleton, nodes);
    let mut renamed = joints.iter().filter_map(|Joint { node, name, .. }| {
        own_name(skeleton, *node).filter(|own| own != name).map(|own| (own, name))
    });
    let (own, written) = renamed.next()?;
    let others = match renamed.count() {
        0 => String::new(),
        more => format!(", and {more} more joints are renamed too"),
    };
    Some(format!(
        "`{}` is written as `{written}`{others}. Other programs need each name in a BVH to be one word, and like no other. A .glb keeps every name",
        own.replace(char::is_control, " ")
    ))
}
