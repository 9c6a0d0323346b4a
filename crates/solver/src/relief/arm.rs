//! An arm that is turned at its joints. Unlike a target for its wrist, that never makes a straight elbow snap.

use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};
use stillpoint_motion::{
    Capsule, Limb, Pose, Role,
    math::{Angle, Turn, outer, turn_of},
};

use crate::{CannotBind, Rig, ik::TwoBones};

/// How readily the shoulder, the elbow and the wrist give. A wrist has little leverage, and needs more.
const GIVE: [f64; 3] = [1.0, 1.5, 3.0];
/// The most that one push turns any joint, in radians.
const LONGEST_STEP: f64 = 0.2;
const MOST_BEND: f64 = 2.6;
const MOST_WRIST: f64 = 0.7;

/// Beyond the take's own pose, in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ArmTurn {
    /// As an axis that is as long as its angle, along the chest's axes.
    shoulder: DVec3,
    /// Toward a fold.
    elbow: f64,
    /// As the shoulder's.
    wrist: DVec3,
}

impl ArmTurn {
    /// With `share` of `other` added.
    pub(crate) fn plus(self, other: &Self, share: f64) -> Self {
        Self {
            shoulder: self.shoulder + share * other.shoulder,
            elbow: self.elbow + share * other.elbow,
            wrist: self.wrist + share * other.wrist,
        }
    }

    /// One that could not be seen comes to nothing, which spares all work on it.
    pub(crate) fn scaled(self, by: f64) -> Self {
        let is_seen = by * (self.shoulder.length() + self.elbow.abs() + self.wrist.length()) > 1e-4;
        Self::default().plus(&self, if is_seen { by } else { 0.0 })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Arm {
    pub(crate) bones: TwoBones,
    chest: usize,
}

/// An arm as a pose has it, and a turn of it.
#[derive(Clone, Copy)]
pub(super) struct Bent {
    joints: [DVec3; 3],
    chest: DQuat,
    /// The elbow's axis, and how far it is bent.
    hinge: (DVec3, f64),
    pub(super) turn: ArmTurn,
    /// What that does to each bone in the world, and where it leaves the joint that the bone starts at.
    moves: [(DQuat, DVec3); 3],
}

impl Arm {
    pub(crate) fn bind_both(rig: &Rig) -> Result<[Self; 2], CannotBind> {
        let roles = rig.body()?.roles();
        let chest = roles.parent_of(Role::LeftShoulder).ok_or(CannotBind::missing(Role::Hips))?.1;
        Ok(TwoBones::bind_both(rig, Limb::Arm)?.map(|bones| Self { bones, chest }))
    }

    pub(super) fn bent(&self, pose: &Pose, turn: ArmTurn) -> Bent {
        let chain = self.bones.chain(pose);
        let [shoulder, elbow, wrist] = chain.joints;
        let hinge = (chain.hinge(), (elbow - shoulder).angle_from(wrist - elbow));
        Bent {
            joints: chain.joints,
            chest: pose.rotation(self.chest),
            hinge,
            turn,
            moves: Default::default(),
        }
        .with(turn)
    }

    pub(crate) fn turn(&self, pose: &mut Pose, turn: ArmTurn) {
        let (moves, TwoBones { upper, lower, end, .. }) = (self.bent(pose, turn).moves, self.bones);
        let turned = |(node, bone): (usize, usize)| (node, moves[bone].0 * pose.rotation(node));
        pose.set_chain(&[(upper, 0), (lower, 1), (end, 2)].map(turned));
    }
}

impl Bent {
    pub(super) fn with(self, turn: ArmTurn) -> Self {
        let ([shoulder, elbow, wrist], (axis, bend)) = (self.joints, self.hinge);
        // An elbow that is all but straight opens less and less.
        let opened = if turn.elbow < 0.0 {
            bend * libm::tanh(turn.elbow / bend.max(1e-6))
        } else {
            turn.elbow
        };
        let upper = turn_of(self.chest * turn.shoulder);
        let lower = upper * DQuat::about(axis, opened);
        let elbow_now = shoulder + upper * (elbow - shoulder);
        let moves = [
            (upper, shoulder),
            (lower, elbow_now),
            (turn_of(self.chest * turn.wrist) * lower, elbow_now + lower * (wrist - elbow)),
        ];
        Self { turn, moves, ..self }
    }

    /// Where a `point` of the unturned arm's upper bone (0), forearm (1) or hand (2) now is.
    pub(super) fn place(&self, bone: usize, point: DVec3) -> DVec3 {
        self.moves[bone].1 + self.moves[bone].0 * (point - self.joints[bone])
    }

    /// Likewise, of a whole `part`.
    pub(super) fn placed(&self, bone: usize, part: Capsule) -> Capsule {
        Capsule { ends: part.ends.map(|end| self.place(bone, end)), ..part }
    }

    pub(super) fn elbow_move(&self) -> DVec3 {
        self.moves[1].1 - self.joints[1]
    }

    /// How far the shoulder's turn would move a half-bent arm. A folded one hides a large turn, until it opens.
    pub(super) fn sweep_m(&self) -> f64 {
        1.4 * self.joints[0].distance(self.joints[1]) * self.turn.shoulder.length()
    }

    /// Moves such a point of the hand about `by`, and no other way, with the shoulder and the elbow.
    pub(super) fn carry(&mut self, point: DVec3, by: DVec3) {
        let (point, reach_m) = (self.place(2, point), self.joints[0].distance(self.joints[1]));
        let (lever, swing) = (
            point - self.joints[0],
            (self.moves[0].0 * self.hinge.0).cross(point - self.moves[1].1),
        );
        // Damped least squares.
        let leverage = DMat3::IDENTITY * (lever.length_squared() + 0.02 * reach_m * reach_m)
            - outer(lever)
            + outer(swing);
        let force = leverage.inverse() * by;
        let (shoulder, elbow) = (lever.cross(force), swing.dot(force));
        let share = (LONGEST_STEP / elbow.abs().max(shoulder.length()).max(1e-9)).min(1.0);
        self.turn_by(share * shoulder, share * elbow, DVec3::ZERO);
    }

    /// The turns of the shoulder and the wrist are in the world.
    fn turn_by(&mut self, shoulder: DVec3, elbow: f64, wrist: DVec3) {
        let (back, bend) = (self.chest.conjugate(), self.hinge.1);
        *self = self.with(ArmTurn {
            shoulder: self.turn.shoulder + back * shoulder,
            elbow: (self.turn.elbow + elbow).min((MOST_BEND - bend).max(0.0)).max(-bend),
            wrist: (self.turn.wrist + back * wrist).clamp_length_max(MOST_WRIST),
        });
    }

    /// Turns the joints by the least that moves such a point about `by`.
    pub(super) fn push(&mut self, bone: usize, point: DVec3, by: DVec3) {
        let ((way, length_m), point) = (by.normalize_and_length(), self.place(bone, point));
        let lever = |joint: usize| {
            if joint <= bone { (point - self.moves[joint].1).cross(way) } else { DVec3::ZERO }
        };
        let (shoulder, elbow, wrist) =
            (lever(0), lever(1).dot(self.moves[0].0 * self.hinge.0), lever(2));
        let reach_m = self.joints[0].distance(self.joints[1]);
        let leverage = GIVE[0] * shoulder.length_squared()
            + GIVE[1] * elbow * elbow
            + GIVE[2] * wrist.length_squared();
        let effort = length_m / (leverage + 0.03 * reach_m * reach_m);
        let effort = effort.min(LONGEST_STEP / (GIVE[2] * leverage).sqrt().max(1e-9));
        // A straight arm that is pressed along itself has no leverage until it has begun to fold.
        let fold = 2.5 * length_m / reach_m
            * (way.dot((self.joints[0] - point).normalize_or_zero()) - 0.8).max(0.0);
        self.turn_by(
            shoulder * GIVE[0] * effort,
            elbow * GIVE[1] * effort + fold.min(LONGEST_STEP),
            wrist * GIVE[2] * effort,
        );
    }
}
