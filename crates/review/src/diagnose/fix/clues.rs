//! Where exactly a fault lies in the take's own joints. A finding tells only where it passes a limit.

use std::ops::RangeInclusive;

use glam::DVec3;
use stillpoint_motion::math::percentile;
use stillpoint_solver::{Repair, Repaired, Tone};

use crate::{checks::Reading, session::Session};

/// A fault may reach this far beyond its finding.
const REACH_S: f64 = 3.0;
/// A smaller step is rounding, in radians.
const NOTHING: f64 = 2e-6;
/// Joints that turn more slowly than this on average all but stand, in radians a second.
const SLOW: f64 = 0.25;
/// A jump among others of this share of its size is a part of a shake.
const UNSTEADY: f64 = 0.15;
/// A twist ends where the roll has come back by this much, and slowed to the second, in radians a second.
const TWIST: [f64; 2] = [1.0, 1.5];
/// Levelling may move a body this many times as fast as its drift was measured.
const QUICKEST_LEVEL: f64 = 3.0;

pub(super) struct Clues<'a> {
    pub(super) session: &'a Session,
    pub(super) repaired: &'a Repaired<'a>,
    pub(super) fault: &'a Reading,
}

/// What the frames of a freeze stand for.
#[derive(Clone, Copy)]
pub(super) enum Stall {
    /// Motion that went on unseen.
    Lost,
    /// Time too much.
    Wait,
    /// The same, but of a body that all but stands, or is in a lull.
    Lull,
}

/// A joint's sharpest jump during a fault.
pub(super) struct Leap {
    pub(super) size: f64,
    /// The first frame after it.
    pub(super) frame: u64,
    /// Whether the motion round it is steady enough to measure it by.
    pub(super) is_clear: bool,
    /// The frames between it and the nearest jump that undoes it, if any does.
    pub(super) until_undone: Option<[u64; 2]>,
}

impl Clues<'_> {
    pub(super) fn frames_in(&self, duration_s: f64) -> u64 {
        self.session.rate.frames_in(duration_s)
    }

    fn around(&self, margin_s: f64) -> RangeInclusive<u64> {
        let margin = self.frames_in(margin_s).max(4 * self.session.key_stride() as u64);
        self.repaired.around(self.fault.start..=self.fault.end, margin)
    }

    /// None for a joint that holds still.
    pub(super) fn leap(&self, node: usize) -> Option<Leap> {
        let (frames, key) = (self.around(REACH_S), self.session.key_stride());
        let (first, Reading { start, end, .. }) = (*frames.start(), *self.fault);
        let of_track = |steps: Vec<DVec3>| {
            // The first step after each key, less the median of those round it.
            let keys =
                (0..steps.len()).filter(|at| (first + *at as u64).is_multiple_of(key as u64));
            let kink = |at: usize| {
                let near =
                    || (at.saturating_sub(2 * key)..steps.len().min(at + 2 * key + 1)).step_by(key);
                let usual =
                    [0, 1, 2].map(|axis| percentile(near().map(|other| steps[other][axis]), 0.5));
                (first + at as u64 + 1, steps[at] - DVec3::from(usual))
            };
            let kinks = Vec::from_iter(keys.map(kink));
            let during = kinks.iter().filter(|(frame, _)| (start..=end + 1).contains(frame));
            let &(frame, own) = during.max_by(|a, b| a.1.length().total_cmp(&b.1.length()))?;
            // Near half a turn, the way back may be the way on.
            let undoes = |other: DVec3| {
                (own + other).length() < 0.6 * own.length()
                    || own.length().min(other.length()) > 2.5
            };
            let partners = kinks.iter().filter(|&&(then, other)| then != frame && undoes(other));
            let partner = partners.map(|(then, _)| *then).min_by_key(|then| then.abs_diff(frame));
            let until_undone =
                partner.map(|then| [then.min(frame), then.max(frame) + key as u64 - 2]);
            let beside = kinks.iter().filter(|(then, _)| {
                then.abs_diff(frame) <= self.frames_in(0.15).max(4 * key as u64)
            });
            let is_clear =
                percentile(beside.map(|(_, other)| other.length()), 0.6) < UNSTEADY * own.length();
            Some(Leap { size: own.length() * key as f64, frame, is_clear, until_undone })
        };
        let leaps = self.repaired.steps(node, frames).into_iter().filter_map(of_track);
        leaps.max_by(|a, b| a.size.total_cmp(&b.size))
    }

    /// The frames of a freeze with the repeated frames beside it.
    pub(super) fn stall(&self, nodes: &[usize]) -> ([u64; 2], Stall) {
        let (frames, key) = (self.around(1.0), self.session.key_stride());
        let tracks = Vec::from_iter(
            nodes.iter().flat_map(|&node| self.repaired.steps(node, frames.clone())),
        );
        let size = |frame: u64| {
            let at = frame.checked_sub(frames.start() + 1).filter(|_| frame <= *frames.end())?;
            Some(tracks.iter().map(|steps| steps[at as usize].length()).sum::<f64>())
        };
        let repeats =
            |frame: &u64| size(*frame).is_some_and(|size| size < NOTHING * tracks.len() as f64);
        let (near, mut start, mut end) =
            (self.frames_in(0.1).max(2), self.fault.start, self.fault.end);
        while let Some(earlier) = (start.saturating_sub(near)..start).find(repeats) {
            start = earlier;
        }
        while let Some(later) = (end + 1..=end + near).rfind(repeats) {
            end = later;
        }
        let usual =
            [start.saturating_sub(1), end + 1 + key as u64].map(|frame| size(frame).unwrap_or(0.0));
        let usual = usual[0].max(usual[1]);
        let catches_up = size(end + 1).is_some_and(|out| out > 1.5 * usual);
        let lively = percentile(frames.clone().filter(|at| !repeats(at)).filter_map(size), 0.7);
        let is_slow =
            usual * self.session.rate.fps() < SLOW * nodes.len() as f64 || usual < 0.5 * lively;
        let stall = match (!catches_up && (start..=end).all(|frame| repeats(&frame)), is_slow) {
            (false, _) => Stall::Lost,
            (true, false) => Stall::Wait,
            (true, true) => Stall::Lull,
        };
        ([start, end], stall)
    }

    /// From where `node` starts to roll over to where it has come back.
    pub(super) fn twisted_frames(&self, node: usize) -> Option<[u64; 2]> {
        let frames = self.around(REACH_S);
        let (first, rolls) = (*frames.start(), self.repaired.rolls(node, frames));
        let peak = (self.fault.peak - first) as usize;
        let (worst, least_step) = (*rolls.get(peak)?, TWIST[1] / self.session.rate.fps());
        let edge = |outward: Vec<usize>| {
            let away = |at: usize| (rolls[at] - worst).abs();
            let is_sound = |pair: &&[usize]| {
                away(pair[0]) > TWIST[0] && away(pair[1]) - away(pair[0]) < least_step
            };
            outward.windows(2).find(is_sound).map(|pair| first + pair[0] as u64)
        };
        match (edge((0..=peak).rev().collect()), edge((peak..rolls.len()).collect())) {
            (None, None) => None,
            (before, after) => Some([
                before.map_or(first, |sound| sound + 1),
                after.map_or(first + rolls.len() as u64, |sound| sound) - 1,
            ]),
        }
    }

    /// The frames and the exact pace of a wobble of `node` at about `hertz`.
    pub(super) fn wobble(&self, node: usize, hertz: f64) -> Option<([u64; 2], f64)> {
        let (frames, fps) = (self.around(REACH_S), self.session.rate.fps());
        let (first, steps) =
            (*frames.start(), self.repaired.steps(node, frames).into_iter().next()?);
        let (mut extent, mut hertz) =
            ((self.fault.start - first) as usize..(self.fault.end + 1 - first) as usize, hertz);
        // The longer the stretch, the better its pace is known, and so the farther it can be followed.
        for _ in 0..3 {
            let tone = Tone::strongest(&steps, fps, extent, [hertz - 0.3, hertz + 0.3])?;
            (extent, hertz) = (tone.extent(), tone.hertz);
        }
        // It ends at half its size, which is the middle of a blend.
        let inset = self.frames_in(0.04).min(extent.len() as u64 / 4);
        let frames = [first + extent.start as u64 + inset, first + extent.end as u64 - 1 - inset];
        Some((frames, (hertz * 100.0).round() / 100.0))
    }

    /// Whether `repair` moves the `hips` about as slowly as they drift. A quicker one takes out a climb or a step as well.
    pub(super) fn keeps_pace(&self, hips: usize, repair: &Repair) -> bool {
        let mut after = self.repaired.clone();
        if self.session.actor().make_repair(&mut after, repair).is_err() {
            return false;
        }
        let frames = || repair.start..=repair.end.unwrap_or(self.session.last_frame());
        let [old, new] = [self.repaired, &after].map(|take| take.path(hips, frames()));
        let shifts = Vec::from_iter(old.iter().zip(new).map(|(old, new)| new - old));
        // The fault was measured on the character.
        let most_m = QUICKEST_LEVEL * self.fault.value / self.session.retarget_scale();
        let second = self.frames_in(1.0).max(1) as usize;
        shifts.windows(second + 1).all(|own| own[0].distance(own[second]) <= most_m)
    }

    /// Whether `repair`, which moves the whole body, steadies the `hips`. Then the body went astray, and not just a foot.
    pub(super) fn steadies(&self, hips: usize, repair: &Repair) -> bool {
        let (mut after, stride) =
            (self.repaired.clone(), self.frames_in(1.0 / 15.0).max(1) as usize);
        let roughness = |take: &Repaired| {
            let path = take.path(hips, self.around(0.5));
            let bends = path
                .windows(2 * stride + 1)
                .map(|own| (own[0] + own[2 * stride]).distance_squared(2.0 * own[stride]));
            bends.sum::<f64>()
        };
        self.session.actor().make_repair(&mut after, repair).is_ok()
            && roughness(&after) < roughness(self.repaired)
    }
}
