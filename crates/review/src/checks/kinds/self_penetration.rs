//! Limbs and hands inside the body, or inside one another.

use stillpoint_motion::{Capsule, Limb, Region, Role, Side};

use super::{About, Built, Definition, Detail, Extent, NoteWords, Subject, Symptom, Traits, Unit};
use crate::checks::hands::{Hands, name_of};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "self-penetration",
        unit: Unit::Metres,
        limit: 0.06,
        meaning: "How deep a limb may lie in the trunk or in the other leg, in metres. A hand may lie in two thirds of that.",
        on_request: None,
    },
    gauge,
    fault: |amount, words| format!("is {amount} inside the {words}"),
    note_words: NoteWords {
        symptom: Symptom::Shape,
        telling: "intersect clipp buried penetrat inside",
        hinting: "self clip through inside",
    },
    traits: Traits {
        extent: Extent::Pair(Limb::Leg),
        carrier_share: Some(1.0),
        salience: 0.8,
        ..Traits::USUAL
    },
};

/// A hand is out of sight at a depth that a thick limb is not, so it is allowed this share of the limit.
const OF_HAND: f64 = 2.0 / 3.0;
/// No more of a wrist's or a forearm's radius counts toward its depth.
const THICKEST_M: f64 = 0.025;
const THICKEST_LEG_M: f64 = 0.065;
/// Two wrists that pass right through each other count as this deep, on an adult.
const THROUGH_M: f64 = 0.09;

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let ((_, hull), flesh, mut hands) = (subject.body()?, subject.flesh()?, Hands::default());
    Ok(Box::new(move |now, out| {
        hands.place(flesh, now.pose);
        // Upper arms and thighs lie against the trunk and each other in any pose.
        let forearms = Side::BOTH.map(|side| hull.limb(Limb::Arm, side, now.pose)[1]);
        for (side, forearm) in Side::BOTH.into_iter().zip(&forearms) {
            let balls = [0.15, 0.45, 0.75]
                .map(|along| Capsule::ball(forearm.point_at(along), forearm.radius_m));
            let depths =
                [(Role::LeftLowerArm, &balls[..], 1.0), (Role::LeftHand, hands.of(side), OF_HAND)]
                    .map(|(role, balls, share)| {
                        let (region, gap_m) = flesh.nearest(balls, 0.0, now.pose)?;
                        // A stylised arm is so thick that its side is in the body in most poses, and nobody minds.
                        let gap_m =
                            gap_m + (balls[0].radius_m - THICKEST_M * subject.size).max(0.0);
                        // So does a forearm that leans on a thigh.
                        (role == Role::LeftHand || !matches!(region, Region::Leg(_)))
                            .then_some(())?;
                        Some((side.of(role), -gap_m, share, name_of(region)))
                    });
            let worst =
                depths.into_iter().flatten().max_by(|a, b| (a.1 / a.2).total_cmp(&(b.1 / b.2)));
            if let Some((role, depth_m, share, region)) = worst {
                out.record_against(share, role.into(), now.here(), depth_m, Detail::Words(region));
            }
        }
        if let [Some(left), Some(right)] =
            Side::BOTH.map(|side| wrist(hands.of(side), &forearms[side as usize]))
        {
            let share = (left[0].radius_m + right[0].radius_m) / (THROUGH_M * subject.size);
            let detail = Detail::Words("other hand or its wrist");
            out.record_against(
                share,
                Role::LeftHand.into(),
                now.here(),
                depth_m(&left, &right),
                detail,
            );
        }
        let [left, right] = Side::BOTH.map(|side| {
            let [thigh, shin] = hull.limb(Limb::Leg, side, now.pose);
            // Legs that are thick enough to touch at rest are measured as an adult's.
            let thinned = |radius_m: f64| radius_m.min(THICKEST_LEG_M * subject.size);
            let radius_m = thinned(thigh.radius_m.midpoint(shin.radius_m));
            [
                Capsule { ends: [thigh.point_at(0.7), thigh.ends[1]], radius_m },
                Capsule { radius_m: thinned(shin.radius_m), ..shin },
            ]
        });
        out.record_with(
            Role::LeftLowerLeg,
            now.here(),
            depth_m(&left, &right),
            Detail::Words("other leg"),
        );
    }))
}

/// From the forearm to the palm. Fingers interlace, so they do not count.
fn wrist(hand: &[Capsule], forearm: &Capsule) -> Option<[Capsule; 2]> {
    let [wrist, palm, ..] = hand else { return None };
    Some(
        [forearm.point_at(0.25), palm.ends[0]]
            .map(|end| Capsule { ends: [wrist.ends[0], end], ..*wrist }),
    )
}

fn depth_m(left: &[Capsule; 2], right: &[Capsule; 2]) -> f64 {
    left.iter()
        .flat_map(|left| right.iter().map(move |right| -left.distance_to(right)))
        .fold(0.0, f64::max)
}
