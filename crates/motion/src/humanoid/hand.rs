//! A hand's finger bones, and how they turn to make a shape.

use glam::{DAffine3, DQuat, DVec3};

use super::{Body, Finger, HandShape, Role, Side};
use crate::{
    Pose,
    math::{Turn, arc},
};

/// A last bone with no joint at its end is taken for this share of the one before.
const LAST_BONE: f64 = 0.8;
/// A thumb curls across the palm, and this much toward the knuckles.
const THUMB_FORWARD: f64 = 0.45;

/// One bone of a finger, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Phalanx {
    pub finger: Finger,
    pub node: usize,
    /// From the palm outward.
    pub ends: [DVec3; 2],
    /// 0 for the one at the palm.
    joint: usize,
}

/// A hand as it stands in one pose.
#[derive(Clone, Debug)]
pub struct Hand {
    pub node: usize,
    pub wrist: DVec3,
    /// Finger by finger from the thumb, each from the palm outward.
    pub bones: Vec<Phalanx>,
    /// From the wrist to the knuckles.
    along: DVec3,
    /// Toward the thumb.
    across: DVec3,
    /// The way that the palm faces.
    pub palmward: DVec3,
}

impl Body {
    /// None where it has no finger of at least two joints.
    pub fn hand(&self, side: Side, pose: &Pose) -> Option<Hand> {
        let node = self.roles().get(side.of(Role::LeftHand))?;
        let bones = Vec::from_iter(
            Finger::ALL.into_iter().flat_map(|finger| self.phalanges(finger, side, pose)),
        );
        let is_knuckle = |bone: &&Phalanx| bone.joint == 0 && bone.finger != Finger::Thumb;
        let knuckles = Vec::from_iter(bones.iter().filter(is_knuckle).map(|bone| bone.ends[0]));
        let (wrist, width) = (pose.position(node), *knuckles.first()? - *knuckles.last()?);
        let along =
            (knuckles.iter().sum::<DVec3>() / knuckles.len() as f64 - wrist).try_normalize()?;
        // A mitten has no row of knuckles to show which way it faces.
        let across =
            if knuckles.len() > 1 { width } else { self.palm(side)?.turn(pose) * DVec3::Z };
        let across = across.reject_from_normalized(along).try_normalize()?;
        Some(Hand {
            node,
            wrist,
            bones,
            along,
            across,
            palmward: along.cross(across) * side.sign(),
        })
    }

    fn phalanges(&self, finger: Finger, side: Side, pose: &Pose) -> Vec<Phalanx> {
        let nodes = Vec::from_iter(
            finger.roles(side).into_iter().filter_map(|role| self.roles().get(role)),
        );
        let [.., before, last] = nodes[..] else { return Vec::new() };
        let bone = pose.position(last) - pose.position(before);
        // Rigs lay each bone along the same axis of its joint, so the last one's turn shows its way.
        let onward = pose.rotation(last) * pose.rotation(before).conjugate() * bone;
        let onward = if onward.dot(bone) > 0.5 * bone.length_squared() { onward } else { bone };
        let ends = pose
            .skeleton()
            .children(last)
            .iter()
            .map(|&end| pose.position(end) - pose.position(last));
        let is_tip = |end: &DVec3| (0.3..1.5).contains(&(end.dot(bone) / bone.length_squared()));
        let tip = pose.position(last) + ends.into_iter().find(is_tip).unwrap_or(onward * LAST_BONE);
        let phalanx = |(joint, &node): (usize, &usize)| {
            let end = nodes.get(joint + 1).map_or(tip, |&next| pose.position(next));
            Phalanx { finger, node, ends: [pose.position(node), end], joint }
        };
        let bones = Vec::from_iter(nodes.iter().enumerate().map(phalanx));
        if bones.iter().all(|bone| bone.ends[0].distance(bone.ends[1]) > 1e-6) {
            bones
        } else {
            Vec::new()
        }
    }
}

impl Hand {
    /// The outermost bone of each finger.
    pub fn tips(&self) -> impl Iterator<Item = &Phalanx> {
        self.bones.chunk_by(|a, b| a.finger == b.finger).filter_map(<[_]>::last)
    }

    /// From the wrist to where each finger starts.
    pub fn palm_bones(&self) -> impl Iterator<Item = [DVec3; 2]> {
        self.bones.iter().filter(|bone| bone.joint == 0).map(|bone| [self.wrist, bone.ends[0]])
    }

    /// For each of its bones, the move in the world that takes it into `shape`.
    pub fn moves(&self, shape: &HandShape) -> Vec<DAffine3> {
        let of_finger = |bones: &[Phalanx]| self.finger_moves(bones, shape);
        self.bones.chunk_by(|a, b| a.finger == b.finger).flat_map(of_finger).collect()
    }

    /// The way that a finger points before it curls, what it curls toward, and by how much.
    fn aim(&self, finger: Finger, shape: &HandShape) -> (DVec3, DVec3, [f64; 3]) {
        let between = |from: DVec3, to: DVec3, degrees: f64| {
            from * libm::cos(degrees.to_radians()) + to * libm::sin(degrees.to_radians())
        };
        if finger == Finger::Thumb {
            let (thumb, [first, second]) = (&shape.thumb, shape.thumb.curl_deg);
            let aside = between(self.across, self.palmward, thumb.opposition_deg);
            return (
                between(self.along, aside, thumb.spread_deg),
                self.along * THUMB_FORWARD - self.across,
                [0.0, first, second],
            );
        }
        let place = f64::from(finger as u8) - 2.5;
        let curls = shape.curl_deg.map(|curl| curl + place * shape.cascade_deg);
        (between(self.along, self.across, -place * shape.spread_deg), self.palmward, curls)
    }

    fn finger_moves(&self, bones: &[Phalanx], shape: &HandShape) -> Vec<DAffine3> {
        let (straight, toward, curls_deg) = self.aim(bones[0].finger, shape);
        let way = |bone: &Phalanx| (bone.ends[1] - bone.ends[0]).normalize();
        let mut line = way(&bones[0]).lerp(straight, shape.straighten);
        let (axis, mut moved) = (line.cross(toward).normalize_or_zero(), DAffine3::IDENTITY);
        // A thumb of two joints has lost the one in the palm, and a finger the one at the tip.
        let skipped = if bones[0].finger == Finger::Thumb { 3 - bones.len() } else { 0 };
        let turn = |bone: &Phalanx| {
            let (pivot, now) =
                (moved.transform_point3(bone.ends[0]), moved.transform_vector3(way(bone)));
            let from = if bone.joint == 0 { line } else { now.lerp(line, shape.straighten) };
            let curl = DQuat::about(axis, curls_deg[bone.joint + skipped].to_radians());
            let turn = curl * arc(now, from);
            line = turn * now;
            moved = DAffine3::from_rotation_translation(turn, pivot - turn * pivot) * moved;
            moved
        };
        bones.iter().map(turn).collect()
    }
}
