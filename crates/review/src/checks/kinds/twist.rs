//! A limb that rolls about its own bone further than skin can follow.

use glam::{DQuat, DVec3};
use stillpoint_motion::{Limb, Model, Part, Pose, Role, Side, math::arc};

use super::{About, Built, Definition, Detail, NoteWords, Subject, Symptom, Traits, Unit};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "twist",
        unit: Unit::Degrees,
        limit: 130.0,
        meaning: "How far a limb's bone may roll about itself from the T-pose, in degrees.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("has its bone twisted by {amount}"),
    note_words: NoteWords {
        symptom: Symptom::Shape,
        telling: "twisted candy",
        hinting: "twist roll flip wring wrung pinch collaps",
    },
    traits: Traits { carrier_share: Some(1.0), salience: 2.5, ..Traits::USUAL },
};

/// A shoulder or a hip rolls by itself as it swings in a circle, so it is allowed this many times the limit.
const OF_BALL_JOINT: f64 = 1.15;

/// How far `turn` rolls about `bone`, in degrees. That means little where it folds the bone back on itself.
fn roll_deg(turn: DQuat, bone: DVec3) -> f64 {
    let along = turn.xyz().dot(bone) * turn.w.signum();
    let is_folded = along * along + turn.w * turn.w < 0.12;
    if is_folded { 0.0 } else { 2.0 * libm::atan2(along, turn.w.abs()).to_degrees() }
}

/// Whether a vertex of a skin follows `node`.
fn has_skin(model: &Model, node: usize) -> bool {
    model.parts.iter().any(|part| {
        let joint = part.skin.iter().flat_map(|skin| &skin.joints).position(|own| own.0 == node);
        let mut influences = part.primitives.iter().flat_map(|primitive| &primitive.influences);
        joint.is_some_and(|joint| {
            influences.any(|own| usize::from(own.joint) == joint && own.weight > 0.0)
        })
    })
}

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let (body, _) = subject.body()?;
    if subject.original.unwrap_or(subject.rig).source.model.is_bare_positions() {
        return Err("bare positions do not show how a bone is rolled");
    }
    let every = subject.key_stride as u64;
    let rest = Pose::rest(&subject.rig.source.model.skeleton, subject.rig.space.world_from_model());
    // A robot's limb of rigid parts has no skin to wring.
    let model = &subject.rig.source.model;
    let is_rigid = |&(limb, side): &(Limb, Side)| {
        let node = body.roles().get(limb.roles(side)[0]).unwrap_or_default();
        let is_on_it =
            |part: &Part| part.skin.is_none() && model.skeleton.is_within(part.node, node);
        model.parts.iter().any(is_on_it) && !has_skin(model, node)
    };
    let limbs = Vec::from_iter(Limb::EACH.into_iter().filter(|limb| !is_rigid(limb)));
    Ok(Box::new(move |now, out| {
        if now.frame % every != 0 {
            return;
        }
        for &(limb, side) in &limbs {
            let [upper, lower, end] = limb.roles(side);
            let (top, bone) = if limb == Limb::Arm {
                (side.of(Role::LeftShoulder), DVec3::X)
            } else {
                (upper, DVec3::Y)
            };
            let roll = |parent: Role, own: Role| {
                let [from, to] = [body.roles().get(parent)?, body.roles().get(own)?];
                let turn = |pose: &Pose| pose.rotation(from).conjugate() * pose.rotation(to);
                // A T-pose that is estimated from the take has taken in the twist.
                let unturned =
                    if body.is_from_take() && own != upper { &rest } else { body.t_pose() };
                let frame = body.joint_from_body(own);
                let turned =
                    frame.conjugate() * turn(unturned).conjugate() * turn(now.pose) * frame;
                // Far from the T-pose, an arm that swings in a circle rolls as it goes. From the middle of its reach it does not.
                let from_middle =
                    arc(DVec3::new(side.sign(), 0.3, 1.0), bone * side.sign()) * turned;
                let other_deg = if (limb, own) == (Limb::Arm, upper) {
                    roll_deg(from_middle, bone).abs()
                } else {
                    f64::MAX
                };
                Some(roll_deg(turned, bone).min(other_deg).max(-other_deg))
            };
            let base = body.roles().parent_of(top).map_or(Role::Hips, |(role, _)| role);
            let [of_upper, of_lower, of_end] = [(base, upper), (upper, lower), (lower, end)]
                .map(|(parent, own)| roll(parent, own).unwrap_or(0.0));
            out.record_against(
                OF_BALL_JOINT,
                upper.into(),
                now.here(),
                of_upper.abs(),
                Detail::None,
            );
            // Rigs share a forearm's roll between its two ends in any way.
            let joint = if of_lower.abs() >= of_end.abs() { lower } else { end };
            out.record(
                joint,
                now.here(),
                (of_lower + of_end).abs().min(180.0).max(of_lower.abs()).max(of_end.abs()),
            );
        }
    }))
}
