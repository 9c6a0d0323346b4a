use std::{iter::successors, ops::Range};

use crate::{ArraySource, Space, Transform};

/// A joint, or any other node of a file's hierarchy.
#[derive(Clone, Debug)]
pub struct Node {
    /// For display and for guessing roles. Names may repeat, so nothing is bound by them.
    pub name: Option<String>,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// The rest weight of each morph target of this node's mesh.
    pub morph_weights: Vec<f64>,
}

impl Node {
    pub fn new(name: Option<String>, parent: Option<usize>, rest: Transform) -> Self {
        Self { name, parent, rest, morph_weights: Vec::new() }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SkeletonError {
    #[error("node {0} has a parent that does not exist")]
    MissingParent(usize),
    #[error("node {0} has a loop among its parents")]
    Cycle(usize),
}

/// A forest of nodes, kept in the file's own order.
#[derive(Debug)]
pub struct Skeleton {
    nodes: Vec<Node>,
    /// The nodes' own, packed closely because every step reads them all.
    parents: Vec<Option<u32>>,
    children: Vec<Vec<usize>>,
    /// Depth first, so that each subtree is one run that starts with its root.
    order: Vec<usize>,
    subtrees: Vec<Range<usize>>,
    morph_starts: Vec<usize>,
    /// Kept here because the released `Model` cannot gain a field.
    pub(crate) stated_space: Option<Space>,
    /// Likewise.
    pub(crate) array_source: Option<ArraySource>,
}

impl Skeleton {
    pub fn new(nodes: Vec<Node>) -> Result<Self, SkeletonError> {
        let mut children = vec![Vec::new(); nodes.len()];
        let mut pending = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            match node.parent {
                Some(parent) => {
                    children.get_mut(parent).ok_or(SkeletonError::MissingParent(index))?.push(index)
                }
                None => pending.push(index),
            }
        }
        pending.reverse();
        let mut order = Vec::with_capacity(nodes.len());
        let mut subtrees = vec![0..0; nodes.len()];
        while let Some(index) = pending.pop() {
            subtrees[index] = order.len()..order.len() + 1;
            order.push(index);
            pending.extend(children[index].iter().rev());
        }
        if let Some(unreached) = subtrees.iter().position(Range::is_empty) {
            return Err(SkeletonError::Cycle(unreached));
        }
        for &index in order.iter().rev() {
            if let Some(parent) = nodes[index].parent {
                subtrees[parent].end = subtrees[parent].end.max(subtrees[index].end);
            }
        }
        let mut morph_starts = vec![0];
        for (index, node) in nodes.iter().enumerate() {
            morph_starts.push(morph_starts[index] + node.morph_weights.len());
        }
        let parents = nodes.iter().map(|node| node.parent.map(|parent| parent as u32)).collect();
        Ok(Self {
            nodes,
            parents,
            children,
            order,
            subtrees,
            morph_starts,
            stated_space: None,
            array_source: None,
        })
    }

    /// With what [`Model::stated_space`](crate::Model::stated_space) is to give.
    #[doc(hidden)]
    pub fn stating(self, stated_space: Option<Space>) -> Self {
        Self { stated_space, ..self }
    }

    /// As the skeleton of a file that has none.
    #[doc(hidden)]
    pub fn made_up_for(self, source: ArraySource) -> Self {
        Self { array_source: Some(source), ..self }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    #[inline]
    pub fn parent(&self, node: usize) -> Option<usize> {
        self.parents[node].map(|parent| parent as usize)
    }

    pub fn children(&self, node: usize) -> &[usize] {
        &self.children[node]
    }

    /// Every node, each after its parent.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// `node` and all below it, each after its parent.
    pub fn subtree(&self, node: usize) -> &[usize] {
        &self.order[self.subtrees[node].clone()]
    }

    /// Where in [`Self::order`] its subtree lies.
    pub(crate) fn run_of(&self, node: usize) -> Range<usize> {
        self.subtrees[node].clone()
    }

    /// Whether `node` is `ancestor` or lies below it.
    pub fn is_within(&self, node: usize, ancestor: usize) -> bool {
        self.subtrees[ancestor].contains(&self.subtrees[node].start)
    }

    /// For each node, how many of `nodes` are it or lie below it.
    #[doc(hidden)]
    pub fn counts_within(&self, nodes: &[usize]) -> Vec<usize> {
        let mut counts = vec![0; self.nodes.len()];
        nodes.iter().for_each(|&node| counts[node] += 1);
        for &node in self.order.iter().rev() {
            self.parent(node).into_iter().for_each(|parent| counts[parent] += counts[node]);
        }
        counts
    }

    /// `node`, then its parent, and so on to the root.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(node), |&node| self.parent(node))
    }

    pub(crate) fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        self.lineage(a).find(|&ancestor| self.is_within(b, ancestor))
    }

    /// The nodes below `ancestor` that lead to `node`, which comes last.
    pub(crate) fn path(&self, ancestor: usize, node: usize) -> Vec<usize> {
        let mut path: Vec<_> = self.lineage(node).take_while(|&n| n != ancestor).collect();
        path.reverse();
        path
    }

    pub(crate) fn morph_range(&self, node: usize) -> Range<usize> {
        self.morph_starts[node]..self.morph_starts[node + 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_parents(parents: &[Option<usize>]) -> Result<Skeleton, SkeletonError> {
        Skeleton::new(parents.iter().map(|&p| Node::new(None, p, Transform::IDENTITY)).collect())
    }

    #[test]
    fn orders_children_that_are_listed_before_their_parents() {
        let skeleton = with_parents(&[Some(2), None, Some(1), Some(1)]).unwrap();
        assert_eq!(skeleton.order(), [1, 2, 0, 3]);
        assert_eq!(skeleton.subtree(2), [2, 0]);
        assert_eq!(skeleton.common_ancestor(0, 3), Some(1));
    }

    #[test]
    fn refuses_loops_and_missing_parents() {
        assert_eq!(with_parents(&[None, Some(2), Some(1)]).err(), Some(SkeletonError::Cycle(1)));
        assert_eq!(with_parents(&[Some(7)]).err(), Some(SkeletonError::MissingParent(0)));
    }
}
