//! Finds which of a module's objects is each node of its character's file.
//!
//! Libraries put objects of their own among the bones, and some are copies with the same names.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;
use stillpoint_motion::Skeleton;

use super::header::Object;

/// As three's loaders leave a name.
fn plain(name: &str) -> String {
    name.replace(['[', ']', '.', ':', '/'], "").replace(char::is_whitespace, "_")
}

/// For each node of `skeleton`, the index of its object. `joints` are the nodes that a skin names.
pub(super) fn by_name(
    skeleton: &Skeleton,
    joints: &BTreeSet<usize>,
    objects: &[Object],
) -> Vec<Option<usize>> {
    let (mut named, mut children) = (BTreeMap::<_, Vec<_>>::new(), vec![Vec::new(); objects.len()]);
    for (index, object) in objects.iter().enumerate() {
        named.entry(plain(&object.name)).or_default().push(index);
        object.parent.into_iter().for_each(|parent| children[parent].push(index));
    }
    let is_top = |own: &usize| objects[*own].parent.is_some_and(|above| objects[above].is_root);
    let tops = Vec::from_iter((0..objects.len()).filter(is_top));
    let mut twins = vec![None::<usize>; skeleton.nodes().len()];
    let mut is_taken = vec![false; objects.len()];
    for &node in skeleton.order() {
        let own = &skeleton.nodes()[node];
        let above = skeleton.lineage(node).find_map(|above| twins[above]);
        let name = plain(own.name.as_deref().unwrap_or_default());
        // A node with no name is known only by its place among the others.
        let candidates = match above.filter(|_| name.is_empty()) {
            Some(parent) => &children[parent][..],
            None if name.is_empty() => &tops[..],
            None => named.get(&name).map_or(&[][..], Vec::as_slice),
        };
        let misfit = |&index: &usize| {
            let object = &objects[index];
            let is_below =
                above.is_none_or(|above| lineage(objects, index).any(|own| own == above));
            let gap = DVec3::from_slice(&object.values[0]).distance(own.rest.translation);
            let has_other_children = children[index].len() != skeleton.children(node).len();
            match name.is_empty() {
                true => (
                    [object.is_hidden, gap > 1e-6, has_other_children, !object.name.is_empty()],
                    gap,
                ),
                false => {
                    let is_other_kind = object.is_skinned != joints.contains(&node);
                    ([!is_below, object.is_hidden, is_other_kind, gap > 1e-6], object.id)
                }
            }
        };
        let free = candidates.iter().copied().filter(|&index| !is_taken[index]);
        twins[node] = free.min_by(|a, b| misfit(a).partial_cmp(&misfit(b)).unwrap_or(a.cmp(b)));
        twins[node].into_iter().for_each(|index| is_taken[index] = true);
    }
    twins
}

/// The name of a joint among `twins` that another skeleton on show has too.
pub(super) fn shared_name<'a>(twins: &[Option<usize>], objects: &'a [Object]) -> Option<&'a str> {
    let is_joint = |&index: &usize| objects[index].is_skinned && !objects[index].is_hidden;
    let top = twins.iter().flatten().copied().filter(is_joint).min()?;
    let has_its_name = |&other: &usize| objects[other].name == objects[top].name;
    let is_apart = |&other: &usize| {
        lineage(objects, other).all(|own| own != top)
            && lineage(objects, top).all(|own| own != other)
    };
    let mut rivals = (0..objects.len()).filter(is_joint).filter(has_its_name).filter(is_apart);
    rivals.next().map(|_| &*objects[top].name)
}

/// `object`, then its parent, and so on.
pub(super) fn lineage(objects: &[Object], object: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(object), |&own| objects[own].parent)
}

/// The object that holds the `count` morph weights of `twin`. A mesh of several materials is a group of meshes.
pub(super) fn morph_holder(objects: &[Object], twin: usize, count: usize) -> Option<usize> {
    let children = (twin..objects.len()).filter(|&own| objects[own].parent == Some(twin));
    [twin].into_iter().chain(children).find(|&own| objects[own].values[3].len() == count)
}
