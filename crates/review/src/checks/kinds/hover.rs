//! Hanging above the floor.

use std::collections::VecDeque;

use stillpoint_motion::{Limb, Role, Side};

use super::{About, Built, Definition, Extent, Subject, Traits, Unit};
use crate::checks::floor::{joint_heights, lowest, soles};

pub(super) const CHECK: Definition = Definition {
    about: About {
        id: "hover",
        unit: Unit::Metres,
        limit: 0.04,
        meaning: "How far above the floor a body that is not jumping may hang, in metres.",
        on_request: None,
    },
    gauge,
    fault: |amount, _| format!("hangs {amount} above the floor"),
    note_words: "hover float hang",
    traits: Traits { needs_motion: true, extent: Extent::Body, ..Traits::USUAL },
};

/// No stride keeps a body off the floor this long, unless it is falling freely.
const HOVER_S: f64 = 0.4;
/// An adult who is higher than this stands on something, if the feet ever reach the floor.
const HIGHEST_HOVER_M: f64 = 0.25;
/// Hips that sink faster and faster, by more than this, are in flight.
const FALLING_MPS2: f64 = 3.0;
/// The flesh round an adult's joint.
const FLESH_M: f64 = 0.1;

fn gauge<'a>(subject: &'a Subject) -> Built<'a> {
    let (soles, half) = (soles(subject)?, subject.frames_in(HOVER_S / 2.0));
    let half_s = subject.rate.seconds_at(half as u64);
    let lands = Side::BOTH.into_iter().any(|side| !subject.contacts.of(Limb::Leg, side).is_empty());
    let mut clearances: VecDeque<(Role, f64)> = VecDeque::new();
    Ok(Box::new(move |now, out| {
        let feet = Side::BOTH
            .map(|side| (side.of(Role::LeftFoot), lowest(&soles[side as usize], now.pose)));
        let flesh =
            joint_heights(subject, now.pose).map(|(role, y)| (role, y - FLESH_M * subject.size));
        clearances.extend(feet.into_iter().chain(flesh).min_by(|a, b| a.1.total_cmp(&b.1)));
        if clearances.len() > 2 * half + 1 {
            clearances.pop_front();
        }
        let Some(hips) = now.recent::<3>(half).map(|places| places.map(|markers| markers[0].y))
        else {
            return;
        };
        let is_falling =
            2.0 * hips[1] - hips[0] - hips[2] > FALLING_MPS2 * subject.size * half_s * half_s;
        let hangs =
            Side::BOTH.into_iter().any(|side| subject.is_in_contact(Limb::Arm, side, now.frame));
        let climbs = lands
            && clearances.iter().any(|&(_, height_m)| height_m > HIGHEST_HOVER_M * subject.size);
        let nearest = clearances.iter().min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some(&(role, height_m)) = nearest.filter(|_| !is_falling && !hangs && !climbs) {
            out.record(role, [now.ago(2 * half), now.frame], height_m);
        }
    }))
}
