//! The built-in correctors.

mod avoid;
mod grip;
mod hand;
mod plant;
mod root;
mod swivel;

pub use avoid::{Avoid, AvoidSettings};
pub use grip::{Grip, GripSettings};
pub use hand::{Hand, HandSettings, HeldShape};
pub use plant::{Plant, PlantSettings};
pub use root::{Root, RootSettings};
use stillpoint_motion::{Capsule, Limb, Side};
pub use swivel::{Swivel, SwivelSettings};

use crate::{Channel, Registration};

/// In the order that they run.
pub(crate) fn built_in() -> Vec<Registration> {
    vec![
        Registration::new("root", Root::bind),
        Registration::new("avoid", Avoid::bind),
        Registration::new("plant", Plant::bind),
        Registration::new("grip", Grip::bind),
        Registration::new("swivel", Swivel::bind),
        Registration::new("hand", Hand::bind).missed_if(Hand::is_missed),
    ]
}

/// The narrowest gap between any of `parts` and any of `obstacles`, or `enough_m` if that is less.
fn clearance(parts: &[Capsule], obstacles: &[Capsule], enough_m: f64) -> f64 {
    let mut narrowest_m = enough_m;
    for obstacle in obstacles {
        for part in parts.iter().filter(|part| !part.is_surely_clear_of(obstacle, enough_m)) {
            let gap_m = part.distance_to(obstacle);
            narrowest_m = if gap_m < narrowest_m { gap_m } else { narrowest_m };
        }
    }
    narrowest_m
}

/// `channels` for the left limb and then for the right, each named after one of its three joints.
fn for_both_sides(limb: Limb, joint: usize, channels: &[Channel]) -> Vec<Channel> {
    let named = |side| {
        channels.iter().map(move |c| Channel {
            name: format!("{}.{}", limb.roles(side)[joint], c.name),
            ..c.clone()
        })
    };
    Side::BOTH.into_iter().flat_map(named).collect()
}
