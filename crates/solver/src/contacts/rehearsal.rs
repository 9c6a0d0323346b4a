//! Tries foot contacts out on the default solver, and eases those that would do harm.
//!
//! Only a trial shows what a pin costs: a folded or a straight knee multiplies it many times over.

use glam::DVec3;
use stillpoint_motion::{Limb, Role, Side};

use super::{Contacts, anchors::Plan};
use crate::{Rig, Take, correctors, solver::Solver};

/// So that a long take opens quickly, its start stands for all of it.
const LONGEST_S: f64 = 60.0;
const MOST_ROUNDS: usize = 10;
/// A jolt is jerk above this many times the take's own worst, where it can be seen at all.
const JOLT: f64 = 1.2;
const UNSEEN_JERK_MPS3: f64 = 280.0;

/// The knee, ankle and toes of each leg on one frame.
type Legs = [[DVec3; 3]; 2];

/// Leaves `contacts` with the firmest pins of `plan` that move the legs by no more than `budget_m`
/// on average, and jolt neither.
pub(super) fn settle(
    contacts: &mut Contacts,
    mut plan: Plan,
    take: &Take,
    rig: &Rig,
    budget_m: f64,
) {
    for round in 0.. {
        contacts.feet.contacts = plan.contacts();
        let is_open =
            round < MOST_ROUNDS && contacts.feet.contacts.iter().any(|foot| !foot.is_empty());
        let Some([ghost, solved]) = is_open.then(|| play(take, contacts, rig)).flatten() else {
            return;
        };
        let (deviation_m, jolts) = (deviation(&ghost, &solved), jolts(&ghost, &solved, take));
        if deviation_m <= budget_m && jolts.is_empty() {
            return;
        }
        if deviation_m > budget_m {
            plan.shorten_reach(0.99 * budget_m / deviation_m);
        }
        plan.ease_near(&jolts);
    }
}

/// The ghost's legs and the solved ones, on every frame.
fn play(take: &Take, contacts: &Contacts, rig: &Rig) -> Option<[Vec<Legs>; 2]> {
    let stack = correctors::for_rehearsal(rig).ok()?;
    let nodes = |side: Side| {
        let [_, knee, ankle] = Limb::Leg.roles(side).map(|role| rig.node(role).ok());
        Some([knee?, ankle?, rig.node(side.of(Role::LeftToes)).ok().or(ankle)?])
    };
    let nodes = [nodes(Side::Left)?, nodes(Side::Right)?];
    let solver = Solver::new(take.clone(), contacts.clone(), stack);
    let mut paths = [Vec::new(), Vec::new()];
    let last_frame = take.last_frame().min(take.rate().frames_in(LONGEST_S));
    solver.play(
        solver.start_at(0),
        0..=last_frame,
        |_, _, _| {},
        |cursor| {
            for (path, pose) in paths.iter_mut().zip([&cursor.layers.ghost, &cursor.layers.solved])
            {
                path.push(nodes.map(|leg| leg.map(|node| pose.position(node))));
            }
        },
    );
    Some(paths)
}

fn deviation(ghost: &[Legs], solved: &[Legs]) -> f64 {
    let [ghost, solved] = [ghost, solved].map(|path| path.as_flattened().as_flattened());
    ghost.iter().zip(solved).map(|(a, b)| a.distance(*b)).sum::<f64>() / ghost.len() as f64
}

/// The foot and the frame of each.
fn jolts(ghost: &[Legs], solved: &[Legs], take: &Take) -> Vec<(usize, usize)> {
    let stride = super::runs::stride(take.rate());
    let stride_s = take.rate().seconds_at(stride as u64);
    let jerk = |path: &[Legs], foot: usize, start: usize| {
        let at = |step: usize, joint: usize| path[start + step * stride][foot][joint];
        let third = |joint| {
            (at(3, joint) - 3.0 * at(2, joint) + 3.0 * at(1, joint) - at(0, joint)).length()
        };
        (0..3).map(third).fold(0.0, f64::max) / (stride_s * stride_s * stride_s)
    };
    let mut jolts = Vec::new();
    // Frame 0 may be a T-pose. Samples that fall between a file's keys are smoother than those on them.
    for phase in 1..=stride {
        let starts = (phase..ghost.len().saturating_sub(3 * stride)).step_by(stride);
        let windows = || starts.clone().flat_map(|start| [(0, start), (1, start)]);
        let own = windows().map(|(foot, start)| jerk(ghost, foot, start)).fold(0.0, f64::max);
        let over = windows().filter(|&(foot, start)| {
            jerk(solved, foot, start) > (JOLT * own).max(UNSEEN_JERK_MPS3)
        });
        jolts.extend(over.map(|(foot, start)| (foot, start + 3 * stride / 2)));
    }
    jolts
}
