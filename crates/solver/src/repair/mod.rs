//! Edits of a take that are kept beside it. Unlike correctors, they may see what comes later, so
//! each is worked out once, and playing only looks the result up.

mod filter;
mod gaps;
mod guides;
mod level;
mod likeness;
mod offset;
mod pass;
mod patches;
mod reel;
mod retime;
mod settings;
mod smooth;
mod sympathy;
mod tone;
mod untwist;

use std::ops::RangeInclusive;

use glam::DVec3;
use stillpoint_motion::{Body, Rate, Role};

pub(crate) use self::patches::Patches;
use self::{
    guides::Guides,
    reel::{Reel, Span},
};
pub use self::{
    pass::Repairing,
    settings::{Repair, RepairKind, Way},
    tone::Tone,
};
use crate::Take;

/// How many sound frames a repair looks at, on each side of the frames that it changes.
fn context(rate: Rate) -> usize {
    rate.frames_in(0.3).max(4) as usize
}

/// A plain clip, and the repairs that have been made to it so far.
#[derive(Clone)]
pub struct Repaired<'a> {
    take: Take,
    body: Option<&'a Body>,
    /// After a reference pose, which says nothing of the motion.
    first_frame: u64,
    /// Frames from one of the file's keys to the next.
    key_stride: usize,
}

impl<'a> Repaired<'a> {
    /// `body` is that of the take's own skeleton.
    pub fn new(take: Take, body: Option<&'a Body>, first_frame: u64, key_stride: usize) -> Self {
        Self { take, body, first_frame, key_stride }
    }

    /// Its source and its ghost are the repaired motion.
    pub fn take(&self) -> &Take {
        &self.take
    }

    /// The first after any reference pose.
    pub fn first_frame(&self) -> u64 {
        self.first_frame
    }

    /// Makes one more, whose joint is `node` and whose frames count at the take's rate. An error changes nothing.
    pub fn add(&mut self, repair: &Repair, node: Option<usize>) -> Result<(), &'static str> {
        use RepairKind::*;
        let (rate, last_frame) = (self.take.rate(), self.take.last_frame());
        let start = repair.start.max(if repair.kind == Spike { 0 } else { self.first_frame });
        let end = repair.end.unwrap_or(last_frame).min(last_frame);
        if start > end {
            return Ok(());
        }
        let blend = rate.frames_in(repair.blend_s());
        if repair.kind == Level {
            let frames = self.around(start..=end, rate.frames_in(level::WINDOW_S));
            let shift = level::shift(self, repair, node, frames, [start, end])?;
            self.take.patches_mut().shift(shift);
            return Ok(());
        }
        let nodes = self.nodes_of(node, repair.is_carried());
        let frames = self.around(start..=end, blend + context(rate) as u64);
        let mut reel = Reel::read(&self.take, &nodes, frames.clone());
        let span =
            Span { start: reel.index_of(start), end: reel.index_of(end), blend: blend as usize };
        let changed = match repair.kind {
            Spike => gaps::replace(&mut reel, span, &Guides::default()),
            Fill => {
                let guides = Guides::find(self, &nodes, [start, end], &frames);
                gaps::fill(&mut reel, span, &guides)
            }
            Offset => {
                let beyond = repair.end.map_or(0, |asked| asked - end);
                offset::remove(&mut reel, span, self.key_stride, beyond)
            }
            Smooth => {
                Ok(smooth::low_pass(&mut reel, span, repair.hertz.unwrap_or(smooth::USUAL_HZ)))
            }
            Notch => smooth::notch(&mut reel, span, repair.hertz),
            Retime => retime::restore(&mut reel, span, repair.missing_s),
            Untwist | Level => {
                let node = node.ok_or("it needs a joint")?;
                untwist::unwind(&mut reel, span, node, &self.take.rest_poses().0)
            }
        }?;
        self.take.patches_mut().replace(reel.into_patch(changed));
        Ok(())
    }

    /// For each part of the joint's own motion: its step from each of `frames` to the next.
    ///
    /// A turn is in radians about the joint's own axes, and a move counts as the turn of a limb that goes as far.
    pub fn steps(&self, node: usize, frames: RangeInclusive<u64>) -> Vec<Vec<DVec3>> {
        let reel = Reel::read(&self.take, &self.nodes_of(Some(node), false), frames);
        let steps = |track: &reel::Track| {
            (1..reel.len).map(|at| track.step(at - 1, at) * track.weight).collect()
        };
        reel.tracks.iter().map(steps).collect()
    }

    /// Where `node` is in the world on each of `frames`.
    pub fn path(&self, node: usize, frames: RangeInclusive<u64>) -> Vec<DVec3> {
        let mut path = Vec::new();
        self.take.for_each_source(&[node], frames, true, |pose| path.push(pose.position(node)));
        path
    }

    /// How far `node` is rolled about its own bone on each of `frames`, in radians and with no wrapping.
    pub fn rolls(&self, node: usize, frames: RangeInclusive<u64>) -> Vec<f64> {
        let (reel, rest) = (Reel::read(&self.take, &[node], frames), self.take.rest_poses().0);
        untwist::rolls(&reel, node, &rest).map_or(Vec::new(), |(_, rolls)| rolls)
    }

    /// `frames`, and as much of `margin` on each side as the take has.
    pub fn around(&self, frames: RangeInclusive<u64>, margin: u64) -> RangeInclusive<u64> {
        let (start, end) = frames.into_inner();
        start.saturating_sub(margin).max(self.first_frame.min(start))
            ..=end.saturating_add(margin).min(self.take.last_frame())
    }

    /// A role takes in the nodes without one between it and its parent's role, and those that hang from it.
    fn nodes_of(&self, node: Option<usize>, is_carried: bool) -> Vec<usize> {
        let skeleton = self.take.source_skeleton();
        let Some(node) = node else { return skeleton.order().into() };
        let role_of = |node| -> Option<Role> { self.body?.roles().role_of(node) };
        let has_role = role_of(node).is_some();
        let is_own = |&below: &usize| {
            is_carried
                || below == node
                || has_role
                    && skeleton.lineage(below).find(|&up| role_of(up).is_some()) == Some(node)
        };
        let above =
            skeleton.lineage(node).skip(1).take_while(|&up| has_role && role_of(up).is_none());
        skeleton.subtree(node).iter().copied().filter(is_own).chain(above).collect()
    }
}
