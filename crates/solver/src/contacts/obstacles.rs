//! Moves footprints out of props. A planted foot cannot give way later.

use glam::DVec3;
use stillpoint_motion::{Capsule, Limb, Side, math::horizontal};

use super::{Contact, Surface, feet::Footfalls};
use crate::{Rig, Take, foot::Foot};

/// A foot rolls and pivots where it stands, so each contact is looked at this often.
const LOOKS: u64 = 8;
/// A foot stands on a prop if its way out is steeper than the angle of this sine.
const STEEPEST: f64 = 0.5;

pub(super) fn step_clear(take: &Take, rig: &Rig, feet: &mut Footfalls) {
    let (Ok(body), Ok(hull), false) = (rig.body(), rig.hull(), rig.props.is_empty()) else {
        return;
    };
    let (mut source, mut ghost) = take.rest_poses();
    for (side, contacts) in Side::BOTH.into_iter().zip(&mut feet.contacts) {
        let Some(foot) = Foot::of(body, side) else { continue };
        for Contact { start, end, surface, entry } in contacts {
            let Surface::Ground { share } = *surface else { continue };
            let mut first_ball = None;
            for look in 0..=LOOKS {
                let since = (*end - *start) * look / LOOKS;
                take.pose(*start + since, None, &mut source, &mut ghost);
                let (ball, shin) = (foot.tread(&ghost).ball, hull.limb(Limb::Leg, side, &ghost)[1]);
                let carried = feet.floor_velocity_mps * take.rate().seconds_at(since);
                let slid = horizontal(ball - *first_ball.get_or_insert(ball)) - carried;
                // The knee can still turn away.
                let ankle = Capsule { ends: [shin.point_at(0.7), shin.ends[1]], ..shin };
                for part in [ankle, hull.extremity(Limb::Leg, side, &ghost)] {
                    for prop in &rig.props {
                        entry.position += way_out(part.moved(entry.position - share * slid), prop);
                    }
                }
            }
        }
    }
}

fn way_out(part: Capsule, prop: &Capsule) -> DVec3 {
    let gap = part.gap_to(prop);
    match gap.distance_m < 0.0 && gap.away.y.abs() < STEEPEST {
        true => horizontal(gap.away) * -gap.distance_m,
        false => DVec3::ZERO,
    }
}
