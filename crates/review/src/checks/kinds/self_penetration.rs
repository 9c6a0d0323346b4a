//! Limbs inside one another.

use stillpoint_motion::{Capsule, Limb, Role, Side};

use super::{About, Built, Definition, Detail, Extent, Subject, Traits, Unit};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "self-penetration",
        unit: Unit::Metres,
        limit: 0.06,
        meaning: "How deep a limb may lie in the trunk or in the other leg, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, words| format!("is {amount} inside the {words}"),
    note_words: "self intersect clip through inside",
    traits: Traits { extent: Extent::Pair(Limb::Leg), ..Traits::USUAL },
};

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let (_, hull) = subject.body()?;
    Ok(Box::new(move |now, out| {
        let [left, right, head] = hull.trunk(now.pose);
        let mut record = |role: Role, part: &Capsule, others: &[Capsule], what| {
            let depths = others.iter().map(|other| -part.distance_to(other));
            out.record_with(role, now.here(), depths.fold(0.0, f64::max), Detail::Words(what));
        };
        // Upper arms and thighs lie against the trunk and each other in any pose.
        for side in Side::BOTH {
            let forearm = hull.limb(Limb::Arm, side, now.pose)[1];
            record(side.of(Role::LeftLowerArm), &forearm, &[left, right], "torso");
            record(side.of(Role::LeftLowerArm), &forearm, &[head], "head");
        }
        let [left_leg, right_leg] = Side::BOTH.map(|side| {
            let [thigh, shin] = hull.limb(Limb::Leg, side, now.pose);
            let radius_m = thigh.radius_m.midpoint(shin.radius_m);
            [Capsule { ends: [thigh.point_at(0.7), thigh.ends[1]], radius_m }, shin]
        });
        for part in &left_leg {
            record(Role::LeftLowerLeg, part, &right_leg, "other leg");
        }
    }))
}
