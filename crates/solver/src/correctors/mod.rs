//! The built-in correctors. They run in the order root, avoid, plant, grip, swivel, hand.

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

use crate::Channel;

/// Telemetry reports this where nothing is near.
const CLEAR_M: f64 = 1.0;

/// The narrowest gap between any of `parts` and any of `obstacles`.
fn clearance<'a>(parts: &[Capsule], obstacles: impl IntoIterator<Item = &'a Capsule>) -> f64 {
    let gaps = obstacles
        .into_iter()
        .flat_map(|obstacle| parts.iter().map(|part| part.gap_to(obstacle).distance_m));
    gaps.fold(CLEAR_M, f64::min)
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
