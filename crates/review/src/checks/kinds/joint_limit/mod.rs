//! Joints past their human range.

mod rigging;

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Body, Limb, Pose, Role, Side,
    math::{Angle, smoothstep},
};

use super::{About, Built, Definition, Detail, NoteWords, Subject, Symptom, Traits, Unit};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "joint-limit",
        unit: Unit::Degrees,
        limit: 10.0,
        meaning: "How far a joint may turn past the human range, in degrees.",
        on_request: None,
    },
    gauge,
    fault: |amount, words| format!("{words} {amount} past the human range"),
    note_words: NoteWords {
        symptom: Symptom::Shape,
        telling: "hyperext",
        hinting: "twist backward broken limit",
    },
    traits: Traits::USUAL,
};

/// How far a joint can bend from its bone's line in the T-pose, and twist about it, in degrees.
struct Range {
    joint: Role,
    /// What the joint turns against.
    base: Role,
    bone: DVec3,
    bend_deg: f64,
    twist_deg: f64,
    /// For a hinge: the way that it cannot bend, and how far it gives.
    backward: Option<(DVec3, f64)>,
}

/// About what a trained dancer reaches.
fn ranges(body: &Body) -> Vec<Range> {
    let chest = body.roles().parent_of(Role::Neck).map_or(Role::Hips, |(role, _)| role);
    let range = |joint, base, bone, bend_deg, twist_deg| Range {
        joint,
        base,
        bone,
        bend_deg,
        twist_deg,
        backward: None,
    };
    let mut ranges = vec![
        range(chest, Role::Hips, DVec3::Y, 110.0, 90.0),
        range(Role::Head, chest, DVec3::Y, 90.0, 95.0),
    ];
    for side in Side::BOTH {
        let ([arm, elbow, hand], [thigh, knee, foot]) =
            (Limb::Arm.roles(side), Limb::Leg.roles(side));
        let (out, down) = (DVec3::X * side.sign(), DVec3::NEG_Y);
        // Rigs share a forearm's twist among their joints in any way, so it is not judged.
        ranges.extend([
            Range { backward: Some((DVec3::NEG_Z, 25.0)), ..range(elbow, arm, out, 165.0, 180.0) },
            range(hand, elbow, out, 100.0, 180.0),
            range(thigh, Role::Hips, down, 165.0, 110.0),
            Range { backward: Some((DVec3::Z, 10.0)), ..range(knee, thigh, down, 170.0, 90.0) },
            range(foot, knee, down, 90.0, 70.0),
        ]);
    }
    ranges
}

impl Range {
    /// How far the joint is past this range, and in what way.
    fn excess(&self, body: &Body, pose: &Pose) -> Option<(f64, &'static str)> {
        let turn = |role| Some(pose.rotation(body.roles().get(role)?) * body.joint_from_body(role));
        let turn: DQuat = turn(self.base)?.conjugate() * turn(self.joint)?;
        let bent = turn * self.bone;
        let bend_deg = bent.angle_from(self.bone).to_degrees();
        // Twist means little on a joint that is folded back on itself.
        let twist_deg = match bend_deg < 120.0 && self.twist_deg < 180.0 {
            true => 2.0 * libm::atan2(turn.xyz().dot(self.bone).abs(), turn.w.abs()).to_degrees(),
            false => 0.0,
        };
        let backward_deg = self.backward.map_or(0.0, |(way, give_deg)| {
            // Rigs roll a limb's bones in many ways, so a bend to the side counts for nothing.
            let squareness = bent.reject_from(self.bone).normalize_or_zero().dot(way);
            let is_folded = bend_deg > 150.0;
            bend_deg * smoothstep(if is_folded { 0.0 } else { (squareness - 0.6) / 0.35 })
                - give_deg
        });
        [
            (bend_deg - self.bend_deg, "bends"),
            (twist_deg - self.twist_deg, "twists"),
            (backward_deg, "bends backward"),
        ]
        .into_iter()
        .max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let (body, _) = subject.body()?;
    let (ranges, mut rigging) = (ranges(body), rigging::gauge(body));
    Ok(Box::new(move |now, out| {
        for range in &ranges {
            if let Some((excess_deg, how)) = range.excess(body, now.pose) {
                out.record_with(range.joint, now.here(), excess_deg, Detail::Words(how));
            }
        }
        rigging(now, out);
    }))
}
