use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! roles {
    ($($role:ident,)*) => {
        /// A joint's humanoid meaning, named as in VRM 1.0.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        pub enum Role {
            $($role,)*
        }

        impl Role {
            /// Every role, each after its parent.
            pub const ALL: [Role; 55] = [$(Role::$role,)*];
        }
    };
}

// The two sides are listed in the same order, and a finger's three joints in a row.
roles! {
    Hips, Spine, Chest, UpperChest, Neck, Head, LeftEye, RightEye, Jaw,
    LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes, LeftShoulder, LeftUpperArm, LeftLowerArm,
    LeftHand, LeftThumbMetacarpal, LeftThumbProximal, LeftThumbDistal, LeftIndexProximal,
    LeftIndexIntermediate, LeftIndexDistal, LeftMiddleProximal, LeftMiddleIntermediate,
    LeftMiddleDistal, LeftRingProximal, LeftRingIntermediate, LeftRingDistal,
    LeftLittleProximal, LeftLittleIntermediate, LeftLittleDistal,
    RightUpperLeg, RightLowerLeg, RightFoot, RightToes, RightShoulder, RightUpperArm,
    RightLowerArm, RightHand, RightThumbMetacarpal, RightThumbProximal, RightThumbDistal,
    RightIndexProximal, RightIndexIntermediate, RightIndexDistal, RightMiddleProximal,
    RightMiddleIntermediate, RightMiddleDistal, RightRingProximal, RightRingIntermediate,
    RightRingDistal, RightLittleProximal, RightLittleIntermediate, RightLittleDistal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Left, Side::Right];

    /// The sign of X on this side of a body that faces +Z.
    pub fn sign(self) -> f64 {
        if self == Side::Left { 1.0 } else { -1.0 }
    }

    /// The role on this side that matches a role of the left arm or leg.
    pub fn of(self, left: Role) -> Role {
        let to_the_right = Role::RightUpperLeg as usize - Role::LeftUpperLeg as usize;
        if self == Side::Left { left } else { Role::ALL[left as usize + to_the_right] }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limb {
    Arm,
    Leg,
}

impl Limb {
    pub const BOTH: [Limb; 2] = [Limb::Arm, Limb::Leg];
    /// Both arms, then both legs.
    pub const EACH: [(Limb, Side); 4] = [
        (Limb::Arm, Side::Left),
        (Limb::Arm, Side::Right),
        (Limb::Leg, Side::Left),
        (Limb::Leg, Side::Right),
    ];

    /// The upper bone, the lower bone, and the hand or foot.
    pub fn roles(self, side: Side) -> [Role; 3] {
        match self {
            Limb::Arm => [Role::LeftUpperArm, Role::LeftLowerArm, Role::LeftHand],
            Limb::Leg => [Role::LeftUpperLeg, Role::LeftLowerLeg, Role::LeftFoot],
        }
        .map(|role| side.of(role))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

impl Finger {
    pub const ALL: [Finger; 5] =
        [Finger::Thumb, Finger::Index, Finger::Middle, Finger::Ring, Finger::Little];

    /// From the palm outward.
    pub fn roles(self, side: Side) -> [Role; 3] {
        let first = side.of(Role::LeftThumbMetacarpal) as usize + 3 * self as usize;
        [0, 1, 2].map(|joint| Role::ALL[first + joint])
    }
}

impl Role {
    /// The next role toward the hips, in a body that has them all.
    pub fn parent(self) -> Option<Role> {
        use Role::*;
        let side = if self < RightUpperLeg { Side::Left } else { Side::Right };
        match self {
            Hips => None,
            LeftEye | RightEye | Jaw => Some(Head),
            LeftUpperLeg | RightUpperLeg => Some(Hips),
            LeftShoulder | RightShoulder => Some(UpperChest),
            _ if Finger::ALL.iter().any(|finger| finger.roles(side)[0] == self) => {
                Some(side.of(LeftHand))
            }
            _ => Some(Role::ALL[self as usize - 1]),
        }
    }

    /// Whether it is of the trunk or a limb, and not a finger, an eye or the jaw.
    pub fn is_major(self) -> bool {
        use Role::*;
        !matches!(self, LeftEye | RightEye | Jaw)
            && !(LeftThumbMetacarpal..=LeftLittleDistal).contains(&self)
            && self < RightThumbMetacarpal
    }

    /// The role that is spelled `name`, as in `leftFoot`.
    pub fn from_name(name: &str) -> Option<Role> {
        Role::ALL.into_iter().find(|role| role.to_string() == name)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sides_fingers_and_parents_line_up() {
        assert_eq!(Side::Right.of(Role::LeftToes), Role::RightToes);
        assert_eq!(Finger::Little.roles(Side::Right)[2], Role::RightLittleDistal);
        assert_eq!(Role::RightRingProximal.parent(), Some(Role::RightHand));
        assert_eq!(Role::from_name("leftLowerArm").unwrap().parent(), Some(Role::LeftUpperArm));
    }
}
