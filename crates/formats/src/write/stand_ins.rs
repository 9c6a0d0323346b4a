//! Where a standard joint lies, on a body that may lack it.

use glam::DVec3;
use stillpoint_motion::{
    Body, Limb, Pose,
    Role::{self, *},
    Side,
};

const TRUNK: [Role; 6] = [Hips, Spine, Chest, UpperChest, Neck, Head];

/// In the world. `role` is one of the body's own, or else of the trunk or a limb.
pub(super) fn position(body: &Body, role: Role, pose: &Pose) -> DVec3 {
    let own = |role| body.roles().get(role).map(|node| pose.position(node));
    let of = |role| position(body, role, pose);
    let side = if role < RightUpperLeg { Side::Left } else { Side::Right };
    own(role).unwrap_or_else(|| match role {
        LeftHand | RightHand => body.limb_end(Limb::Arm, side, pose),
        LeftFoot | RightFoot => body.limb_end(Limb::Leg, side, pose),
        LeftShoulder | RightShoulder => of(UpperChest).midpoint(of(side.of(LeftUpperArm))),
        LeftToes | RightToes => {
            let turn = body
                .roles()
                .parent_of(role)
                .map(|(above, node)| pose.rotation(node) * body.joint_from_body(above));
            of(side.of(LeftFoot)) + turn.unwrap_or_default() * body.ankle_to_ball(side)
        }
        Head => {
            let shoulders = of(LeftUpperArm).midpoint(of(RightUpperArm));
            own(Neck).unwrap_or(shoulders) + 0.2 * (shoulders - of(Hips))
        }
        // Evenly between the nearest below it and the nearest above.
        _ => {
            let at = role as usize;
            let below = (0..at).rfind(|&at| own(TRUNK[at]).is_some()).unwrap_or(0);
            let above = (at..5).find(|&at| own(TRUNK[at]).is_some()).unwrap_or(5);
            of(TRUNK[below]).lerp(of(TRUNK[above]), (at - below) as f64 / (above - below) as f64)
        }
    })
}

/// A warning, if `body` lacks any of `roles`.
pub(super) fn warning(body: &Body, roles: &[Role]) -> Option<String> {
    let lacking = roles.iter().filter(|&&role| body.roles().get(role).is_none());
    let names = Vec::from_iter(lacking.map(Role::to_string)).join(", ");
    (!names.is_empty())
        .then(|| format!("the character has no {names}, so each is placed by the joints round it"))
}
