//! A touch that the source has, and the character misses.

use glam::DVec3;
use stillpoint_motion::{Body, Limb, Pose, Region, Role, Side, math::Angle};

use super::{About, Built, Definition, Detail, Extent, NoteWords, Subject, Symptom, Traits, Unit};
use crate::checks::hands::Hands;

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "lost-contact",
        unit: Unit::Metres,
        limit: 0.05,
        meaning: "How far a hand may miss or cross what it touches in the source, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, words| format!("{words} by {amount}, which it does not in the source"),
    note_words: NoteWords {
        symptom: Symptom::Shape,
        telling: "",
        hinting: "touch contact meet miss clap cross reach apart",
    },
    traits: Traits { extent: Extent::Pair(Limb::Arm), ..Traits::USUAL },
};

/// The source's flesh is often a guess, so an adult's hands that are this near each other touch.
const MEETS_M: f64 = 0.04;
/// Hands that are side by side and this near must at least keep their sides.
const NEAR_M: f64 = 0.12;
/// A hand touches the body when it is this near, if it stays there.
const RESTS_M: f64 = 0.02;
const SHORTEST_REST_S: f64 = 0.25;
/// An arm that is bent by less, and points down, only hangs beside its leg.
const HANGING_DEG: f64 = 45.0;

/// The way from the right shoulder to the left.
fn leftward(body: &Body, pose: &Pose) -> DVec3 {
    let shoulder =
        |side: Side| body.roles().get(side.of(Role::LeftUpperArm)).map(|node| pose.position(node));
    (shoulder(Side::Left).unwrap_or_default() - shoulder(Side::Right).unwrap_or_default())
        .normalize_or_zero()
}

fn hangs(body: &Body, side: Side, pose: &Pose) -> bool {
    let place =
        |role| body.roles().get(side.of(role)).map(|node| pose.position(node)).unwrap_or_default();
    let [shoulder, elbow, hip, knee] =
        [Role::LeftUpperArm, Role::LeftLowerArm, Role::LeftUpperLeg, Role::LeftLowerLeg].map(place);
    let forearm = body.limb_end(Limb::Arm, side, pose) - elbow;
    [elbow - shoulder, knee - hip]
        .iter()
        .all(|bone| forearm.angle_from(*bone).to_degrees() < HANGING_DEG)
}

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let original = subject.original.ok_or("it is measured on a character, against the source")?;
    let ((body, _), flesh) = (subject.body()?, subject.flesh()?);
    let (own_body, own_flesh) =
        original.body.as_ref().zip(original.flesh()).ok_or("the source is no humanoid")?;
    let (size, shortest) = (own_body.bulk(), subject.frames_in(SHORTEST_REST_S));
    let (mut source, mut hands) = (Hands::default(), Hands::default());
    // What each of the source's hands rests on, and how far the character has missed it on recent frames.
    let mut rests: [Option<(Region, Vec<f64>)>; 2] = [None, None];
    Ok(Box::new(move |now, out| {
        let original = &now.layers.source;
        source.place(own_flesh, original);
        hands.place(flesh, now.pose);
        let apart = |hands: &Hands| Some(hands.palm(Side::Left)? - hands.palm(Side::Right)?);
        if let Some((meant, apart)) = apart(&source).zip(apart(&hands)) {
            let (meant_m, spread_m) =
                (meant.dot(leftward(own_body, original)), apart.dot(leftward(body, now.pose)));
            let (gap_m, scale) = (source.gap_m(), subject.size / size);
            let is_side_by_side = gap_m < NEAR_M * size && meant_m.abs() > 0.6 * meant.length();
            if is_side_by_side && spread_m * meant_m.signum() < 0.0 {
                out.record_with(
                    Role::LeftHand,
                    now.here(),
                    (spread_m - meant_m * scale).abs(),
                    Detail::Words("crosses the other hand"),
                );
            } else if gap_m < MEETS_M * size {
                out.record_with(
                    Role::LeftHand,
                    now.here(),
                    hands.gap_m() - gap_m.max(0.0) * scale,
                    Detail::Words("misses the other hand"),
                );
            }
        }
        for (side, rest) in Side::BOTH.into_iter().zip(&mut rests) {
            let touch = own_flesh.nearest(source.of(side), RESTS_M * size, original);
            let Some((region, _)) =
                touch.filter(|_| !hangs(own_body, side, original) && !hands.of(side).is_empty())
            else {
                *rest = None;
                continue;
            };
            rest.take_if(|(earlier, _)| *earlier != region);
            let (_, gaps_m) = rest.get_or_insert((region, Vec::new()));
            let gap_m = flesh.gap_m(region, hands.of(side), now.pose);
            gaps_m.extend(gap_m.map(|gap_m| gap_m - RESTS_M * subject.size / 2.0));
            if gaps_m.len() > shortest {
                let words = match region {
                    Region::Trunk => "misses the torso",
                    Region::Head => "misses the head",
                    Region::Leg(_) => "misses the leg",
                };
                let miss_m = gaps_m.iter().copied().fold(f64::MAX, f64::min);
                out.record_with(
                    side.of(Role::LeftHand),
                    [now.ago(shortest), now.frame],
                    miss_m,
                    Detail::Words(words),
                );
                gaps_m.remove(0);
            }
        }
    }))
}
