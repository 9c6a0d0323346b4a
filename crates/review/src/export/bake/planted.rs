//! Closes a hand's or a foot's track while it is in the air, so that it holds still where it is planted.

use std::ops::Range;

use glam::DVec3;
use stillpoint_motion::{Limb, Pose, Side, math::runs};
use stillpoint_solver::ik::TwoBones;

use super::mend::{Place, Spread};
use crate::session::Session;

pub(super) struct Planted {
    /// None where the end does not hang from the limb, as in a rig of IK controls.
    limb: Option<TwoBones>,
    end: usize,
    /// From that joint to the point that it rolls about, along its axes.
    pivot_m: DVec3,
    /// On each frame of the cycle.
    pub(super) is_down: Vec<bool>,
}

impl Planted {
    /// Those that touch something in `frames`.
    pub(super) fn all_of(session: &Session, frames: Range<u64>) -> Vec<Self> {
        let planted = |(limb, side): (Limb, Side)| {
            let (body, role) = (session.body()?, limb.roles(side)[2]);
            let contacts = session.player().contacts().of(limb, side);
            let is_down = |frame| contacts.iter().any(|own| (own.start..=own.end).contains(&frame));
            let to_pivot = if limb == Limb::Leg { body.ankle_to_ball(side) } else { DVec3::ZERO };
            let own = Self {
                limb: TwoBones::bind(&session.actor().solver_rig, limb, side).ok(),
                end: body.roles().get(role)?,
                pivot_m: body.joint_from_body(role) * to_pivot,
                is_down: frames.clone().map(is_down).collect(),
            };
            own.is_down.contains(&true).then_some(own)
        };
        Limb::EACH.into_iter().filter_map(planted).collect()
    }

    pub(super) fn place(&self, pose: &Pose) -> Place {
        (pose.point_on(self.end, self.pivot_m), pose.rotation(self.end))
    }

    /// As nearly as the limb reaches.
    pub(super) fn set_place(&self, pose: &mut Pose, (pivot, rotation): Place) {
        let target = pivot - rotation * self.pivot_m;
        pose.set_rotation(self.end, rotation);
        match self.limb {
            Some(limb) => limb.reach(pose, target),
            None => pose.set_position(self.end, target),
        }
    }

    /// How the offsets of its `track` are spread, where `even` is how the body's are.
    pub(super) fn spread(&self, track: &[Place], even: &Spread) -> Spread {
        let (last, is_down) = (even.last, &self.is_down);
        let start = is_down.iter().take_while(|&&own| own == is_down[0]).count();
        let end = is_down.iter().rev().take_while(|&&own| own == is_down[last]).count();
        // A kink is eased in the air, if it can be. One right at a landing is that landing.
        let weight = |frames, at: usize| match (frames, is_down[at]) {
            (..3, _) => 0.0,
            (_, true) => f64::from(is_down[0] && is_down[last] && start.min(end) >= 3),
            (_, false) => 1.0,
        };
        let (weights, frames) = ([weight(start, 0), weight(end, last)], [start, end]);
        let kinks = [0, 1].map(|at| {
            (
                weights[at] / f64::max(weights[0] + weights[1], 1.0),
                even.kinks[at].1.min(frames[at] as f64),
            )
        });
        Spread { gaps: self.shares_of_gap(track), last, kinks }
    }

    /// Each frame's shares of the gap: the start's fades through the first swing, and the end's grows
    /// through the last, each as fast as the foot itself moves. None if it is never lifted.
    fn shares_of_gap(&self, track: &[Place]) -> Option<Vec<[f64; 2]>> {
        let steps = 0..track.len() - 1;
        let is_free = |step: usize| !(self.is_down[step] && self.is_down[step + 1]);
        let swings = Vec::from_iter(runs(steps.clone(), is_free));
        let (first, last) = (swings.first()?, swings.last()?);
        let mut gone_m = vec![0.0];
        for step in steps.clone() {
            gone_m.push(gone_m[step] + track[step].0.distance(track[step + 1].0) + 1e-6);
        }
        let length_m = |swing: &Range<usize>| gone_m[swing.end] - gone_m[swing.start];
        let through = |swing: &Range<usize>, frame: usize| {
            ((gone_m[frame] - gone_m[swing.start]) / length_m(swing)).clamp(0.0, 1.0)
        };
        // A swing that the seam cuts takes the gap by its length on either side.
        let [before_m, after_m] = [(last, last.end == steps.end), (first, first.start == 0)]
            .map(|(swing, is_cut)| 1e-9 + if is_cut { length_m(swing) } else { 0.0 });
        let of_start = after_m / (before_m + after_m);
        let shares =
            |at| [of_start * (1.0 - through(first, at)), (1.0 - of_start) * through(last, at)];
        Some((0..track.len()).map(shares).collect())
    }
}
