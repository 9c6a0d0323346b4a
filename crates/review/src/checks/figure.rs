//! The points and the bones that a figure is watched by.

use glam::{DQuat, DVec3, dvec3};
use stillpoint_motion::{Limb, Pose, Role, Side, Sorting};

use crate::{
    document::Joint,
    session::{LoadedRig, Module},
};

/// A turn that moves no other joint, such as a roll or a finger's, is measured this far from an adult's bone.
const LEVER_M: f64 = 0.07;
/// A morph's whole weight counts as a move of this length on an adult.
pub(super) const MORPH_M: f64 = 0.1;
/// How many of the markers that it carries a bone's turns are measured on.
const WITNESSES: usize = 6;

/// A point that rides on a joint. Between them, a figure's markers show every swing of its large bones.
pub(super) struct Marker {
    node: usize,
    /// Along the joint's own axes.
    offset_m: DVec3,
    /// The joint whose turning moves it.
    mover: Joint,
    /// For a knee or an elbow: that joint, and the index of the marker at the limb's end.
    pub(super) hinge: Option<(Joint, usize)>,
}

impl Marker {
    pub(super) fn position(&self, pose: &Pose) -> DVec3 {
        pose.point_on(self.node, self.offset_m)
    }
}

/// A joint whose own motion, against its parent's, is followed.
pub(super) struct Bone {
    pub(super) joint: Joint,
    pub(super) node: usize,
    /// The index of the nearest bone that carries it.
    pub(super) parent: Option<usize>,
    /// The markers that it moves itself, and the farthest of those that it carries.
    pub(super) witnesses: Vec<usize>,
    /// How far from the joint a turn of it can show.
    pub(super) reach_m: f64,
    /// How far from it a turn is measured that moves no marker.
    pub(super) lever_m: f64,
}

impl Bone {
    fn new(joint: Joint, node: usize, parent: Option<usize>, lever_m: f64) -> Self {
        Self { joint, node, parent, witnesses: Vec::new(), reach_m: lever_m, lever_m }
    }

    /// In the world. A morph is followed as a point that its weight moves along a line.
    pub(super) fn place(&self, pose: &Pose, size: f64) -> (DVec3, DQuat) {
        match self.joint {
            Joint::Morph(node, target) => {
                (DVec3::X * MORPH_M * size * pose.morph_weights(node)[target], DQuat::IDENTITY)
            }
            _ => (pose.position(self.node), pose.rotation(self.node)),
        }
    }
}

pub(super) struct Figure {
    /// The first is the root.
    pub(super) markers: Vec<Marker>,
    /// Each after its parent.
    pub(super) bones: Vec<Bone>,
}

impl Figure {
    pub(super) fn of(rig: &LoadedRig, size: f64) -> Self {
        let (markers, lever_m) = (markers_of(rig, size), LEVER_M * size);
        let rest = Pose::rest(&rig.source.model.skeleton, rig.space.world_from_model());
        let pose = rig.body.as_ref().map_or(&rest, |body| body.t_pose());
        let mut bones = bones_of(rig, lever_m);
        let mut by_mover = Vec::from_iter(0..markers.len());
        by_mover.order_by_key(|&marker| markers[marker].mover);
        for index in (0..bones.len()).rev() {
            let Bone { joint, node, parent, witnesses, reach_m, .. } = &mut bones[index];
            let away_m =
                |marker: &usize| markers[*marker].position(pose).distance(pose.position(*node));
            witnesses.order_by(|a, b| away_m(b).total_cmp(&away_m(a)));
            witnesses.dedup_by_key(|marker| markers[*marker].mover);
            witnesses.truncate(WITNESSES);
            let moved =
                &by_mover[by_mover.partition_point(|&marker| markers[marker].mover < *joint)..];
            witnesses.extend(moved.iter().take_while(|&&marker| markers[marker].mover == *joint));
            *reach_m = witnesses.iter().map(away_m).fold(lever_m, f64::max);
            if let Some((parent, carried)) = parent.map(|parent| (parent, witnesses.clone())) {
                bones[parent].witnesses.extend(carried);
            }
        }
        Self { markers, bones }
    }

    /// With the morphs that `module` moves and, on a humanoid, the joints that have no role, such as hair and tails.
    pub(super) fn with_extras(mut self, rig: &LoadedRig, module: &Module, size: f64) -> Self {
        let skeleton = &rig.source.model.skeleton;
        let (rest, joints) =
            (Pose::rest(skeleton, rig.space.world_from_model()), rig.figure_joints());
        let is_extra = |node: &&usize| {
            rig.body.is_some()
                && rig.roles.role_of(**node).is_none()
                && [&joints, &module.moving].iter().all(|all| all.binary_search(node).is_ok())
        };
        let mut indices = vec![None; skeleton.nodes().len()];
        self.bones.iter().enumerate().for_each(|(index, bone)| indices[bone.node] = Some(index));
        for &node in skeleton.order().iter().filter(is_extra) {
            let below = skeleton
                .subtree(node)
                .iter()
                .map(|&own| rest.position(own).distance(rest.position(node)));
            // One that carries a limb shows there, as a part of that limb's motion.
            if skeleton.subtree(node).iter().all(|&own| rig.roles.role_of(own).is_none()) {
                let parent = skeleton.lineage(node).find_map(|above| indices[above]);
                indices[node] = Some(self.bones.len());
                self.bones.push(Bone::new(
                    Joint::Node(node),
                    node,
                    parent,
                    below.fold(LEVER_M * size, f64::max),
                ));
            }
        }
        let morphs = module.moving_morphs.iter().filter(|_| !self.bones.is_empty());
        let morphs = Vec::from_iter(
            morphs.map(|&(node, target, _)| Bone::new(Joint::Morph(node, target), node, None, 0.0)),
        );
        self.bones.extend(morphs);
        self
    }

    /// The joint to name for a marker that is off by `amount(marker)`.
    pub(super) fn culprit(&self, marker: usize, amount: impl Fn(usize) -> f64) -> Joint {
        self.bent_hinge(marker, amount).unwrap_or(self.markers[marker].mover)
    }

    /// A knee that moves between a steady hip and ankle is the knee's own doing.
    pub(super) fn bent_hinge(&self, marker: usize, amount: impl Fn(usize) -> f64) -> Option<Joint> {
        let (hinge, end) = self.markers[marker].hinge?;
        (amount(end) < 0.4 * amount(marker)).then_some(hinge)
    }
}

/// Eyes dart and jaws chatter, so a humanoid's are left out.
fn bones_of(rig: &LoadedRig, lever_m: f64) -> Vec<Bone> {
    let skeleton = &rig.source.model.skeleton;
    let mut indices = vec![None; skeleton.nodes().len()];
    let mut bones = Vec::new();
    let mut add = |joint, node: usize, parent: &dyn Fn(&[Option<usize>]) -> Option<usize>| {
        bones.push(Bone::new(joint, node, parent(&indices), lever_m));
        indices[node] = Some(bones.len() - 1);
    };
    if rig.body.is_some() {
        let is_of_face = |role| matches!(role, Role::LeftEye | Role::RightEye | Role::Jaw);
        for (role, node) in rig.roles.iter().filter(|&(role, _)| !is_of_face(role)) {
            add(role.into(), node, &|indices| indices[rig.roles.parent_of(role)?.1]);
        }
    } else {
        let joints = rig.figure_joints();
        for &node in skeleton.order().iter().filter(|node| joints.binary_search(node).is_ok()) {
            add(Joint::Node(node), node, &|indices| {
                skeleton.lineage(node).find_map(|up| indices[up])
            });
        }
    }
    bones
}

fn markers_of(rig: &LoadedRig, size: f64) -> Vec<Marker> {
    let marker = |node, offset_m, mover| Marker { node, offset_m, mover, hinge: None };
    let Some(body) = &rig.body else {
        let axes = [DVec3::ZERO, DVec3::X, DVec3::Y].map(|axis| axis * 0.15 * size);
        let of_node = |node| axes.map(|offset_m| marker(node, offset_m, Joint::Node(node)));
        return rig.figure_joints().into_iter().flat_map(of_node).collect();
    };
    let roles = body.roles();
    let placed: Vec<(Role, usize)> = roles.iter().filter(|(role, _)| role.is_major()).collect();
    let at_joint = |&(role, node): &(Role, usize)| {
        let mover = roles.parent_of(role).map_or(role, |(parent, _)| parent);
        let limb =
            Limb::EACH.map(|(limb, side)| limb.roles(side)).into_iter().find(|l| l[1] == role);
        let end = limb.and_then(|limb| placed.iter().position(|&(role, _)| role == limb[2]));
        Marker {
            hinge: end.map(|end| (role.into(), end)),
            ..marker(node, DVec3::ZERO, mover.into())
        }
    };
    // Turning these moves no other joint, or none by much.
    let middle = [
        (Role::Hips, dvec3(0.0, 0.0, 0.15)),
        (Role::Hips, dvec3(0.0, 0.15, 0.0)),
        (Role::Head, dvec3(0.0, 0.2, 0.0)),
        (Role::Head, dvec3(0.0, 0.05, 0.12)),
    ];
    let sides = Side::BOTH.into_iter().flat_map(|side| {
        [
            (side.of(Role::LeftHand), dvec3(0.12 * side.sign(), 0.0, 0.0)),
            (side.of(Role::LeftHand), dvec3(0.04 * side.sign(), 0.0, 0.05)),
            (side.of(Role::LeftFoot), dvec3(0.0, -0.05, 0.13)),
        ]
    });
    let tips = middle.into_iter().chain(sides).filter_map(|(role, offset)| {
        Some(marker(roles.get(role)?, body.joint_from_body(role) * offset * size, role.into()))
    });
    placed.iter().map(at_joint).chain(tips).collect()
}
