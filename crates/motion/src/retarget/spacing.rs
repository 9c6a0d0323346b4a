//! Holds the arms of a bulky character away from its trunk and its head.
//!
//! A slim performer's arms would lie inside such a body in most poses. That is a matter of build, so the
//! retarget answers for it, and leaves only the rest to the solver.

use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

use crate::{
    Body, Flesh, Limb, Pose, Region, Role, Roles, Side,
    math::{outer, smoothstep, turn_of},
};

/// As shares of the arm: a part that is bulkier by the first is left alone, and by the second is answered in full.
const BULKIER: [f64; 2] = [0.18, 0.28];
/// Keeps a nearly straight arm from rolling about itself.
const DAMPING: f64 = 0.15;
/// An arm leaves the head in so many steps, since each only follows the tangent.
const STEPS: usize = 3;

/// A joint, from which points are seen as they would stand in the T-pose.
#[derive(Clone, Debug)]
struct Frame {
    node: usize,
    joint_from_body: DQuat,
    /// From the joint to the middle of its part.
    middle_m: DVec3,
}

/// The level space round the trunk is stretched, so that the performer's skin would lie on the character's.
#[derive(Clone, Debug)]
struct Trunk {
    frame: Frame,
    /// Half the width and the depth that the performer's poses leave room for.
    slim_m: DVec2,
    /// How much more the character has.
    growth_m: DVec2,
    /// The stretch sets in between these heights, on the way down from the shoulders.
    onset_m: [f64; 2],
}

#[derive(Clone, Debug)]
struct Head {
    frame: Frame,
    half_m: DVec3,
    share: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Spacing {
    trunk: Option<Trunk>,
    head: Option<Head>,
}

/// What the spacing needs of one body, in its T-pose.
struct Build {
    shoulder: DVec3,
    arm_m: f64,
    /// Each as its middle and half its extent.
    trunk: [DVec3; 2],
    head: [DVec3; 2],
}

fn joints(roles: &Roles, side: Side, pose: &Pose) -> [DVec3; 3] {
    let [upper, lower, _] = Limb::Arm.roles(side);
    let [shoulder, elbow] = [upper, lower].map(|role| pose.position(roles.core(role)));
    [shoulder, elbow, roles.limb_end(Limb::Arm, side, pose)]
}

impl Build {
    fn of((body, flesh): (&Body, &Flesh)) -> Option<Self> {
        let [shoulder, elbow, wrist] = joints(body.roles(), Side::Left, body.t_pose());
        let arm_m = shoulder.distance(elbow) + elbow.distance(wrist);
        let beside_arms_m = shoulder.y - arm_m..shoulder.y - 0.3 * arm_m;
        Some(Self {
            shoulder,
            arm_m,
            trunk: flesh.girth(Region::Trunk, beside_arms_m, body.t_pose())?,
            head: flesh.girth(Region::Head, f64::MIN..f64::MAX, body.t_pose())?,
        })
    }

    /// How far the shoulder stands out beyond a part.
    fn overhang_m(&self, [middle, half_m]: [DVec3; 2]) -> f64 {
        self.shoulder.x - middle.x - half_m.x
    }
}

impl Frame {
    fn of(body: &Body, (role, node): (Role, usize), middle: DVec3) -> Self {
        let middle_m = middle - body.t_pose().position(node);
        Self { node, joint_from_body: body.joint_from_body(role), middle_m }
    }

    /// The turn that moves the elbow and the wrist most nearly by what `wanted` gives for their places.
    /// That is also told which of the two is the elbow.
    fn turn(&self, pose: &Pose, arm: [DVec3; 3], wanted: impl Fn(DVec3, bool) -> DVec3) -> DQuat {
        let axes = pose.rotation(self.node) * self.joint_from_body;
        let (mut torque, mut inertia) = (DVec3::ZERO, DMat3::IDENTITY * (2.0 + DAMPING));
        for (joint, is_elbow) in [(arm[1], true), (arm[2], false)] {
            let place = axes.conjugate() * (joint - pose.position(self.node)) - self.middle_m;
            // A folded arm has its wrist at its shoulder, with no leverage.
            let reach_m = joint.distance(arm[0]).max(arm[1].distance(arm[0]));
            let lever = (joint - arm[0]) / reach_m;
            torque += lever.cross(axes * wanted(place, is_elbow)) / reach_m;
            inertia -= outer(lever);
        }
        turn_of(inertia.inverse() * torque)
    }
}

impl Trunk {
    /// Its way leans to the left by `lean`, in half widths.
    fn stretch_m(&self, place: DVec3, lean: f64) -> DVec3 {
        let (way, radii) = (place.xz() / self.slim_m).normalize_and_length();
        let outside_m = (radii - 1.0) * (way * self.slim_m).length();
        let by_m = (way * radii + DVec2::X * lean).clamp_length_max(1.0) * self.growth_m;
        let [high_m, low_m] = self.onset_m;
        DVec3::new(by_m.x, 0.0, by_m.y)
            * (1.0 - smoothstep(outside_m / (2.5 * self.growth_m.max_element())))
            * smoothstep((high_m - place.y) / (high_m - low_m))
    }
}

impl Head {
    /// It leans to the arm's own side, so that an arm never has two ways out to choose from.
    fn way_out_m(&self, side: Side, place: DVec3) -> DVec3 {
        let (radii, way) = (place / self.half_m, place / self.half_m + DVec3::X * side.sign());
        let depth = (1.0 - radii.length()).max(0.0);
        way / way.length().max(1.0) * self.half_m * self.share * depth * smoothstep(5.0 * depth)
    }
}

impl Spacing {
    pub(super) fn new(source: (&Body, &Flesh), target: (&Body, &Flesh)) -> Option<Self> {
        let (from, to, body) = (Build::of(source)?, Build::of(target)?, target.0);
        let scale = Some(to.arm_m / from.arm_m).filter(|scale| scale.is_normal())?;
        let share = |growth_m: f64| {
            let share = smoothstep((growth_m / to.arm_m - BULKIER[0]) / (BULKIER[1] - BULKIER[0]));
            (share > 0.0).then_some(share)
        };
        let wider_m = |own, theirs| scale * from.overhang_m(theirs) - to.overhang_m(own);
        let [middle, half_m] = to.trunk;
        let growth_m =
            DVec2::new(wider_m(to.trunk, from.trunk), half_m.z - scale * from.trunk[1].z)
                .clamp(DVec2::ZERO, 0.7 * half_m.xz());
        let chest = body.roles().parent_of(Role::LeftShoulder)?;
        let head = (Role::Head, body.roles().get(Role::Head)?);
        Some(Self {
            trunk: share(growth_m.max_element()).map(|share| Trunk {
                frame: Frame::of(body, chest, middle),
                slim_m: half_m.xz() - growth_m,
                growth_m: growth_m * share,
                onset_m: [0.0, 0.35].map(|down| to.shoulder.y - down * to.arm_m - middle.y),
            }),
            head: share(wider_m(to.head, from.head)).map(|share| Head {
                frame: Frame::of(body, head, to.head[0]),
                half_m: to.head[1],
                share,
            }),
        })
    }

    /// Each arm turns as a whole at its shoulder, so its elbow and wrist bend as the performer's do.
    pub(super) fn apply(&self, roles: &Roles, pose: &mut Pose) {
        for side in Side::BOTH.into_iter().filter(|_| self.trunk.is_some() || self.head.is_some()) {
            let upper = roles.core(side.of(Role::LeftUpperArm));
            if !pose.is_in_focus(upper) {
                continue;
            }
            let (arm, mut turn) = (joints(roles, side, pose), DQuat::IDENTITY);
            if let Some(trunk) = &self.trunk {
                // An elbow keeps to its own side, so its way need not follow every shiver of the take.
                let lean = |is_elbow| 2.0 * f64::from(is_elbow) * side.sign();
                turn = trunk
                    .frame
                    .turn(pose, arm, |place, is_elbow| trunk.stretch_m(place, lean(is_elbow)));
            }
            for head in self.head.iter().flat_map(|head| [head; STEPS]) {
                let turned = arm.map(|joint| arm[0] + turn * (joint - arm[0]));
                turn = head.frame.turn(pose, turned, |place, _| head.way_out_m(side, place)) * turn;
            }
            if turn != DQuat::IDENTITY {
                pose.set_rotation(upper, turn * pose.rotation(upper));
            }
        }
    }
}
