//! Pairs the nodes of two rigs by name, and finds how far their bones agree.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::{
    Limb, Node, Pose, Roles, Skeleton,
    math::{Angle, percentile},
};

/// Two bones are the same where they differ by less than these shares of their own length and of the longest bone's.
const SAME_BONE: [f64; 2] = [0.02, 0.005];
/// A share of the longest bone.
const NEAR_BONE: f64 = 0.04;
/// The bones of one family of rigs point within this of each other, along their parents' axes.
const KIN_BONE_DEG: f64 = 20.0;
/// Of nodes with one name, no more than these are looked through.
const MOST_NAMESAKES: usize = 256;

/// A target node that takes the local transform of a source node.
#[derive(Clone, Debug)]
pub(super) struct Copied {
    pub(super) node: usize,
    pub(super) twin: usize,
    /// What the twin's translation and scale are multiplied by. With none, the node keeps its own.
    pub(super) translation: Option<f64>,
    pub(super) scale: Option<DVec3>,
}

impl Copied {
    /// `target` is left to be placed.
    pub(super) fn write(&self, source: &Pose, target: &mut Pose) {
        let (from, to) = (&source.locals()[self.twin], &mut target.locals_mut()[self.node]);
        to.rotation = from.rotation;
        to.translation = self.translation.map_or(to.translation, |by| from.translation * by);
        to.scale = self.scale.map_or(to.scale, |by| from.scale * by);
    }
}

/// Exporters add and drop namespaces, and change case and punctuation.
fn key_of(node: &Node) -> String {
    let name = node.name.as_deref().unwrap_or_default();
    let name = name.rsplit([':', '|']).next().unwrap_or(name).trim_start_matches("mixamorig");
    name.chars()
        .filter(|letter| letter.is_alphanumeric())
        .map(|it| it.to_ascii_lowercase())
        .collect()
}

/// Whether it is an elbow, a wrist, a knee or an ankle.
pub(super) fn ends_a_limb_bone(roles: &Roles, node: usize) -> bool {
    let ends = Limb::EACH.into_iter().flat_map(|(limb, side)| limb.roles(side).into_iter().skip(1));
    ends.into_iter().any(|role| roles.get(role) == Some(node))
}

pub(super) struct Twins<'a> {
    /// Both in metres.
    source: &'a Pose,
    target: &'a Pose,
    /// By target node.
    twins: Vec<Option<usize>>,
    /// The target's bones over the source's.
    pub(super) scale: f64,
    longest_m: f64,
}

/// The length in metres of a unit of `node`'s translation.
fn unit_m(pose: &Pose, node: usize) -> f64 {
    pose.world_from_parent(node).0.x_axis.length()
}

/// In metres along its parent's axes: as it rests, and as `pose` has it.
fn bones(pose: &Pose, node: usize) -> [DVec3; 2] {
    [pose.skeleton().nodes()[node].rest, pose.locals()[node]]
        .map(|own| own.translation * unit_m(pose, node))
}

impl<'a> Twins<'a> {
    pub(super) fn new(source: &'a Pose, target: &'a Pose) -> Self {
        let (from, to) = (source.skeleton(), target.skeleton());
        let mut by_key = BTreeMap::<String, Vec<usize>>::new();
        for &node in from.order() {
            by_key.entry(key_of(&from.nodes()[node])).or_default().push(node);
        }
        let (mut twins, mut is_taken) =
            (vec![None; to.nodes().len()], vec![false; from.nodes().len()]);
        // Of a joint and a mesh with one name, the joint is the one whose parent has the right name too.
        let parent_key = |skeleton: &Skeleton, node| {
            skeleton.parent(node).map(|parent| key_of(&skeleton.nodes()[parent]))
        };
        let mut is_promised = vec![false; from.nodes().len()];
        for &node in to.order() {
            if let Some(&[only]) = by_key.get(&key_of(&to.nodes()[node])).map(Vec::as_slice) {
                is_promised[only] |= parent_key(from, only) == parent_key(to, node);
            }
        }
        for &node in to.order() {
            let key = key_of(&to.nodes()[node]);
            let namesakes = by_key.get(&key).map_or(&[][..], Vec::as_slice);
            let mut free =
                namesakes.iter().copied().take(MOST_NAMESAKES).filter(|&own| !is_taken[own]);
            let parent = to.parent(node).and_then(|parent| twins[parent]);
            twins[node] = match namesakes.len() == 1 && !key.is_empty() {
                true => free.find(|&own| {
                    !is_promised[own] || parent_key(from, own) == parent_key(to, node)
                }),
                false => free.find(|&own| {
                    from.parent(own) == parent && (parent.is_some() || !key.is_empty())
                }),
            };
            twins[node].into_iter().for_each(|twin| is_taken[twin] = true);
        }
        let mut own = Self { source, target, twins, scale: 1.0, longest_m: 0.0 };
        let lengths = |node| {
            Some([bones(source, own.linked(node)?), bones(target, node)].map(|it| it[1].length()))
        };
        let lengths = Vec::from_iter((0..to.nodes().len()).filter_map(lengths));
        let ratios = lengths.iter().map(|[from, to]| to / from).filter(|ratio| ratio.is_normal());
        let scale = percentile(ratios, 0.5);
        own.scale = if scale == 0.0 || (scale - 1.0).abs() < SAME_BONE[0] { 1.0 } else { scale };
        own.longest_m = percentile(lengths.iter().map(|[_, to]| *to), 0.95);
        own
    }

    pub(super) fn of(&self, node: usize) -> Option<usize> {
        self.twins[node]
    }

    /// Its twin, where their parents are twins too.
    pub(super) fn linked(&self, node: usize) -> Option<usize> {
        let parent = self.twins[self.target.skeleton().parent(node)?]?;
        self.twins[node].filter(|&twin| self.source.skeleton().parent(twin) == Some(parent))
    }

    /// Whether it lies where its twin does, seen from their parents.
    pub(super) fn fits(&self, node: usize) -> bool {
        let own = bones(self.target, node)[0];
        let slack_m = SAME_BONE[0] * own.length() + SAME_BONE[1] * self.longest_m;
        let is_same = |bone: &DVec3| (bone * self.scale).distance(own) <= slack_m;
        self.linked(node).is_some_and(|twin| bones(self.source, twin).iter().any(is_same))
    }

    /// Whether it lies no farther from its twin than keys may shift a joint of the trunk.
    pub(super) fn is_near(&self, node: usize) -> bool {
        let own = bones(self.target, node)[0];
        let is_near =
            |bone: &DVec3| (bone * self.scale).distance(own) <= NEAR_BONE * self.longest_m;
        self.linked(node).is_some_and(|twin| bones(self.source, twin).iter().any(is_near))
    }

    /// What turns a translation of `twin` into one of `node`.
    pub(super) fn units(&self, node: usize, twin: usize) -> Option<f64> {
        let by = self.scale * unit_m(self.source, twin) / unit_m(self.target, node);
        // The same units must give the very same numbers.
        Some(if (by - 1.0).abs() < 1e-4 { 1.0 } else { by }).filter(|by| by.is_normal())
    }

    /// Whether the joints of the body have the same names in both rigs, and each passes `agrees`.
    pub(super) fn have_one_body(
        &self,
        source: &Roles,
        target: &Roles,
        agrees: impl Fn(usize) -> bool,
    ) -> bool {
        let skeleton = self.target.skeleton();
        target.iter().filter(|(role, _)| role.is_major()).all(|(role, node)| {
            let Some(twin) = source.get(role) else {
                return self.of(node).is_some() || role.parent().is_some();
            };
            // A joint that hangs from elsewhere is moved there by its keys.
            let hangs =
                target.parent_of(role).is_some_and(|(_, above)| skeleton.is_within(node, above));
            self.of(node) == Some(twin) && (!hangs || agrees(node))
        })
    }

    /// Whether the two differ in their proportions at most.
    pub(super) fn have_same_axes(&self, source: &Roles, target: &Roles) -> bool {
        let points_alike = |node| {
            let own = bones(self.target, node)[0];
            // The hip sockets and collarbones sit wherever a build puts them.
            let limit_deg =
                if ends_a_limb_bone(target, node) { KIN_BONE_DEG } else { 2.0 * KIN_BONE_DEG };
            let is_alike =
                |twin| bones(self.source, twin)[1].angle_from(own).to_degrees() < limit_deg;
            own.length() < 0.1 * self.longest_m || self.linked(node).is_some_and(is_alike)
        };
        self.have_one_body(source, target, points_alike)
    }

    /// The branches off the body, such as fingers or a face, that are the same in both rigs.
    pub(super) fn shared_parts(
        &self,
        roles: &Roles,
        has_same_axes: impl Fn(usize) -> bool,
    ) -> Vec<Copied> {
        let skeleton = self.target.skeleton();
        let body =
            Vec::from_iter(roles.iter().filter(|(role, _)| role.is_major()).map(|(_, node)| node));
        let mut copies = Vec::new();
        for &joint in &body {
            let branches = skeleton.children(joint).iter().copied();
            let branches =
                branches.filter(|&start| !body.iter().any(|&own| skeleton.is_within(own, start)));
            let paired = |start| {
                skeleton.subtree(start).iter().copied().filter(|&node| self.of(node).is_some())
            };
            let is_same =
                |&start: &usize| self.fits(start) && paired(start).all(|node| self.fits(node));
            let shared = Vec::from_iter(branches.filter(is_same));
            // Three that lie alike show that the joint has the same axes in both.
            if shared.len() > 2 || has_same_axes(joint) {
                copies.extend(shared.into_iter().flat_map(paired).filter_map(|node| {
                    let twin = self.of(node)?;
                    Some(Copied { node, twin, translation: self.units(node, twin), scale: None })
                }));
            }
        }
        copies
    }
}
