//! Limbs that are not built as their roles say, which is how a wrong role map shows.
//!
//! Ranges between roles cannot show that: by its roles, such a body copies the source exactly.

use stillpoint_motion::{Body, Limb, Pose, Side, math::Angle};

use crate::checks::{gauge::Gauge, reading::Detail};

/// A knee or an elbow divides its limb no more unevenly than this.
const MOST_UNEVEN: f64 = 3.0;
/// Nor is a leg more than this many times as long as its twin.
const MOST_UNEQUAL: f64 = 1.15;

#[derive(Clone, Copy)]
enum Defect {
    /// The limb is on the other side of the body, or the body's back is taken for its front.
    Reversed,
    /// Its knee or elbow is at one end of it.
    Uneven,
    /// It is the longer leg. On both feet, the hips would tilt by this many radians.
    Longer(f64),
    /// Its hand or foot is part of this other limb.
    HangsFrom(Limb, Side),
}

/// The upper and the lower bone.
fn bones(body: &Body, (limb, side): (Limb, Side), pose: &Pose) -> [glam::DVec3; 2] {
    let place = |joint: usize| {
        body.roles()
            .get(limb.roles(side)[joint])
            .map(|node| pose.position(node))
            .unwrap_or_default()
    };
    [place(1) - place(0), body.limb_end(limb, side, pose) - place(1)]
}

fn defect_of(body: &Body, (limb, side): (Limb, Side)) -> Option<Defect> {
    let (pose, node) =
        (body.t_pose(), |limb: Limb, side, joint: usize| body.roles().get(limb.roles(side)[joint]));
    // The legs decide which way the T-pose faces, so with theirs swapped the toes point backward.
    let faces_back =
        Side::BOTH.into_iter().all(|side| body.ankle_to_ball(side).z < -0.04 * body.size());
    let [left, right] = [node(Limb::Arm, Side::Left, 0)?, node(Limb::Arm, Side::Right, 0)?];
    let is_crossed = pose.position(left).x < pose.position(right).x - 0.04 * body.size();
    let [upper_m, lower_m] = bones(body, (limb, side), pose).map(|bone| bone.length());
    let holds_end = |&(other_limb, other_side): &(Limb, Side)| {
        let nodes = node(limb, side, 2).zip(node(other_limb, other_side, 0));
        (other_limb, other_side) != (limb, side)
            && nodes.is_some_and(|(end, top)| pose.skeleton().is_within(end, top))
    };
    let is_reversed = if limb == Limb::Leg { faces_back } else { is_crossed };
    (is_reversed.then_some(Defect::Reversed))
        .or(Limb::EACH
            .into_iter()
            .find(holds_end)
            .map(|(limb, side)| Defect::HangsFrom(limb, side)))
        .or((upper_m.max(lower_m) > MOST_UNEVEN * upper_m.min(lower_m)).then_some(Defect::Uneven))
        .or_else(|| tilt_of_hips(body, side).filter(|_| limb == Limb::Leg).map(Defect::Longer))
}

/// None unless the leg on that `side` is much the longer.
fn tilt_of_hips(body: &Body, side: Side) -> Option<f64> {
    let pose = body.t_pose();
    let lengths_m = Side::BOTH
        .map(|side| bones(body, (Limb::Leg, side), pose).iter().map(|bone| bone.length()).sum());
    let [own_m, other_m]: [f64; 2] = [lengths_m[side as usize], lengths_m[1 - side as usize]];
    let [left, right] = Side::BOTH.map(|side| body.roles().get(Limb::Leg.roles(side)[0]));
    let width_m = pose.position(left?).distance(pose.position(right?));
    (own_m > MOST_UNEQUAL * other_m).then(|| libm::atan2(own_m - other_m, width_m))
}

pub(super) fn gauge(body: &Body) -> Gauge<'_> {
    let defects = Limb::EACH.map(|limb| Some((limb, defect_of(body, limb)?)));
    Box::new(move |now, out| {
        for ((limb, side), defect) in defects.into_iter().flatten() {
            let [upper, lower] = bones(body, (limb, side), now.pose);
            let (joint, angle, what) = match defect {
                Defect::Reversed => {
                    (0, std::f64::consts::PI, "has the other side's role, and is turned")
                }
                Defect::Uneven => {
                    (1, upper.angle_from(lower), "is at an end of its limb, and bends there")
                }
                Defect::Longer(tilt) => (
                    0,
                    tilt,
                    "is in a leg that is built over 15% longer than the other, enough to tilt the hips",
                ),
                Defect::HangsFrom(limb, side) => {
                    let holder = bones(body, (limb, side), now.pose)[1];
                    (
                        2,
                        lower.angle_from(holder),
                        "hangs from another limb, and is wrenched from it",
                    )
                }
            };
            out.record_with(
                limb.roles(side)[joint],
                now.here(),
                angle.to_degrees(),
                Detail::Excess(what),
            );
        }
    })
}
