//! Some frames of some joints, as numbers that can be filtered.

use std::ops::{Range, RangeInclusive};

use glam::{DQuat, DVec3, DVec4};
use stillpoint_motion::{
    Rate,
    math::{smoothstep, turn_between, turn_of, unit_rotation},
};

use super::patches::Patch;
use crate::Take;

/// A turn of one radian moves a limb about this far.
const LEVER_M: f64 = 0.4;

/// One node's rotations, each in the hemisphere of the one before, or its translations.
#[derive(Clone)]
pub(super) struct Track {
    pub(super) node: usize,
    pub(super) is_turn: bool,
    /// What a step is multiplied by, to compare with a turn in radians.
    pub(super) weight: f64,
    pub(super) values: Vec<DVec4>,
}

impl Track {
    /// Whether the two are of the same part of the same node.
    pub(super) fn is_twin_of(&self, other: &Self) -> bool {
        (self.node, self.is_turn) == (other.node, other.is_turn)
    }

    pub(super) fn turn(&self, at: usize) -> DQuat {
        unit_rotation(self.values[at])
    }

    /// A turn is about the node's own axes.
    pub(super) fn step(&self, from: usize, to: usize) -> DVec3 {
        match self.is_turn {
            true => turn_between(DQuat::IDENTITY, self.turn(from).conjugate() * self.turn(to)),
            false => (self.values[to] - self.values[from]).truncate(),
        }
    }

    /// Adds a `step` to one frame.
    pub(super) fn nudge(&mut self, at: usize, step: DVec3) {
        self.values[at] = match self.is_turn {
            true => (self.turn(at) * turn_of(step)).into(),
            false => self.values[at] + step.extend(0.0),
        };
    }

    /// Makes the rotations of the `sound` frames follow on from each other, whatever lies between them.
    pub(super) fn align(&mut self, sound: impl Iterator<Item = usize>) {
        let mut last = DVec4::ZERO;
        for at in sound.filter(|_| self.is_turn) {
            last = if last.dot(self.values[at]) < 0.0 { -self.values[at] } else { self.values[at] };
            self.values[at] = last;
        }
    }
}

/// The frames of a repair, as indices into a reel.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub(super) start: usize,
    /// Included.
    pub(super) end: usize,
    pub(super) blend: usize,
}

impl Span {
    pub(super) fn own(self) -> Range<usize> {
        self.start..self.end + 1
    }

    /// With its blends, in a reel of `len` frames.
    pub(super) fn reach(self, len: usize) -> Range<usize> {
        self.start.saturating_sub(self.blend)..len.min(self.end + 1 + self.blend)
    }

    /// 1 on its own frames, and falling to 0 over the blends.
    pub(super) fn share(self, at: usize) -> f64 {
        let outside = self.start.saturating_sub(at).max(at.saturating_sub(self.end));
        smoothstep(1.0 - outside as f64 / (self.blend + 1) as f64)
    }
}

pub(super) struct Reel {
    first_frame: u64,
    pub(super) len: usize,
    pub(super) rate: Rate,
    /// Only those that move, in the order of the nodes that were asked for.
    pub(super) tracks: Vec<Track>,
}

impl Reel {
    pub(super) fn read(take: &Take, nodes: &[usize], frames: RangeInclusive<u64>) -> Self {
        let (first_frame, mut len, rest) = (*frames.start(), 0, take.rest_poses().0);
        let of_node = |&node: &usize| {
            let above = rest.skeleton().parent(node).unwrap_or(node);
            let metres = rest.world_from_node(above).matrix3.x_axis.length();
            [(true, 1.0), (false, metres / LEVER_M)].map(|(is_turn, weight)| Track {
                node,
                is_turn,
                weight,
                values: Vec::new(),
            })
        };
        let mut tracks = Vec::from_iter(nodes.iter().flat_map(of_node));
        take.for_each_source(nodes, frames, false, |pose| {
            for track in &mut tracks {
                let local = &pose.locals()[track.node];
                let value = if track.is_turn {
                    local.rotation.into()
                } else {
                    local.translation.extend(0.0)
                };
                // A track that holds still is never spelled out.
                if track.values.len() > 1 || track.values.first() != Some(&value) {
                    track.values.resize(len, track.values.first().copied().unwrap_or(value));
                    track.values.push(value);
                }
            }
            len += 1;
        });
        tracks.retain(|track| {
            track.values.len() > 1 && track.values.iter().all(|own| own.is_finite())
        });
        tracks.iter_mut().for_each(|track| track.align(0..len));
        Self { first_frame, len, rate: take.rate(), tracks }
    }

    pub(super) fn index_of(&self, frame: u64) -> usize {
        (frame - self.first_frame) as usize
    }

    /// At least one.
    pub(super) fn frames_in(&self, duration_s: f64) -> usize {
        self.rate.frames_in(duration_s).max(1) as usize
    }

    pub(super) fn into_patch(mut self, changed: Range<usize>) -> Patch {
        for track in &mut self.tracks {
            let settled = |at| if track.is_turn { track.turn(at).into() } else { track.values[at] };
            track.values = changed.clone().map(settled).collect();
        }
        let [start, end] = [changed.start, changed.end].map(|at| self.first_frame + at as u64);
        Patch { frames: start..end, tracks: self.tracks }
    }
}
