//! The repairs that may remove a fault. Those that change the fewest joints and frames come first.

use glam::DVec3;
use stillpoint_motion::{Limb, Role, Sorting};
use stillpoint_solver::{
    Repair,
    RepairKind::{self, *},
    Repaired, Way,
};

use super::{
    change::{Candidate, Change},
    clues::{Clues, Stall},
};
use crate::{
    checks::{Detail, Jump, Reading},
    document::Joint,
    session::Session,
};

/// Frames that are wrong for no longer than this are a spike. A longer stay has motion worth keeping.
const LONGEST_SPIKE_S: f64 = 0.04;
/// No more than this is thrown away and made anew, unless it is frozen.
const LONGEST_BRIDGE_S: f64 = 0.3;
/// A foot is followed for at least this long on each side of its fault.
const LEAD_S: f64 = 0.1;
/// A jump that is never undone is eased out over this long.
const EASE_S: f64 = 1.0;
/// No joint rolls this far between two keys, in radians.
const FLIP: f64 = 1.0;
/// From gentle to strong.
const SMOOTH_HZ: [f64; 2] = [6.0, 3.5];

/// Faults of time come first, then jumps, since either would spoil the filters. Within each, what carries the rest.
pub(super) fn turn_of(fault: &Reading) -> (u8, Joint, u64) {
    let rank = match fault.detail {
        Detail::Held(_) | Detail::Missing(_) => 0,
        Detail::Jump(..) => 1,
        _ if fault.check.traits().is_sudden => 2,
        _ => 3,
    };
    (rank, fault.joint, fault.start)
}

pub(super) fn candidates(
    session: &Session,
    repaired: &Repaired,
    fault: &Reading,
) -> Vec<Candidate> {
    let clues = Clues { session, repaired, fault };
    let Some(node) = clues.node_of(fault.joint) else { return Vec::new() };
    let frames = [fault.start, fault.end];
    let repairs = match (fault.detail, fault.check.id()) {
        (Detail::Jump(Jump::FirstFrame | Jump::LastFrame, ..), _) => clues.for_end(node),
        (Detail::Jump(..), _) => clues.for_jump(node),
        (Detail::Held(words), _) => clues.for_freeze(node, words),
        (Detail::Missing(_), _) => vec![
            Repair::new(Retime, None, frames),
            Repair::new(Offset, None, [fault.start, fault.end + clues.frames_in(EASE_S / 2.0)]),
            clues.smooth(None, frames, SMOOTH_HZ[0]),
        ],
        (Detail::Hertz(hertz), _) => clues.for_wobble(node, hertz),
        (_, "jitter") => clues.for_shake(node),
        (_, "twist") => clues.for_twist(node),
        (_, "root-lurch") => {
            Vec::from(SMOOTH_HZ.map(|hertz| clues.smooth(Some(node), clues.widened(0.1), hertz)))
        }
        (Detail::Words("sideways"), "drift") => clues.for_drift(Way::Sideways),
        (_, "drift") => clues.for_drift(Way::Vertical),
        (_, "foot-skate") => clues.for_foot(node, Way::Sideways, [0.25, 0.5]),
        (_, "ground-penetration") => clues.for_foot(node, Way::Vertical, [0.4, 0.8]),
        _ => Vec::new(),
    };
    // A second `fill` of the same frames would throw away those that the first has kept.
    let made = &session.setup().actor().take.repairs;
    let is_made = |own: &Repair| made.contains(&Repair { fps: Some(session.rate), ..own.clone() });
    let is_first =
        |&index: &usize| !repairs[..index].contains(&repairs[index]) && !is_made(&repairs[index]);
    let of = |index: usize| Candidate::of(vec![Change::Repair(repairs[index].clone())], session);
    (0..repairs.len()).filter(is_first).map(of).collect()
}

fn carried(repair: Repair) -> Repair {
    Repair { carried: Some(true), ..repair }
}

impl Clues<'_> {
    /// In the take's own skeleton. A character that is no humanoid follows its namesakes there.
    fn node_of(&self, joint: Joint) -> Option<usize> {
        let take = &self.session.actor().take;
        match joint {
            Joint::Role(role) => take.roles.get(role),
            Joint::Morph(..) => None,
            Joint::Node(node) if self.session.character().is_none() => Some(node),
            Joint::Node(node) => {
                let name = &self.session.skeleton().nodes().get(node)?.name;
                take.source.model.skeleton.nodes().iter().position(|own| own.name == *name)
            }
        }
    }

    fn parent_of(&self, node: usize) -> Option<usize> {
        let take = &self.session.actor().take;
        match take.roles.role_of(node) {
            Some(role) => take.roles.parent_of(role).map(|(_, parent)| parent),
            None => take.source.model.skeleton.parent(node),
        }
    }

    /// The top of the fault's arm or leg, or else its own `node`.
    fn top(&self, node: usize) -> usize {
        let top = self.fault.joint.limb().map(|(limb, side)| Limb::roles(limb, side)[0]);
        top.and_then(|role| self.node_of(role.into())).unwrap_or(node)
    }

    fn repair(&self, kind: RepairKind, node: Option<usize>, frames: [u64; 2]) -> Repair {
        Repair::new(kind, node.map(|node| self.session.actor().take.joint_name(node)), frames)
    }

    fn smooth(&self, node: Option<usize>, frames: [u64; 2], hertz: f64) -> Repair {
        Repair { hertz: Some(hertz), ..self.repair(Smooth, node, frames) }
    }

    /// All of the fault's limb, or for a fault of the trunk the whole body. One limb is no reason to dull the rest.
    fn smooth_widely(&self, node: usize, frames: [u64; 2], hertz: f64) -> Repair {
        match self.fault.joint.limb() {
            Some(_) => carried(self.smooth(Some(self.top(node)), frames, hertz)),
            None => self.smooth(None, frames, hertz),
        }
    }

    fn widened(&self, by_s: f64) -> [u64; 2] {
        self.repaired
            .around(self.fault.start..=self.fault.end, self.frames_in(by_s))
            .into_inner()
            .into()
    }

    fn for_end(&self, node: usize) -> Vec<Repair> {
        let (key, last) = (self.session.key_stride() as u64, self.session.last_frame());
        let frames = if self.fault.start == 0 {
            [0, key.max(self.repaired.first_frame()) - 1]
        } else {
            [(last + 1).saturating_sub(key), last]
        };
        let nodes = [Some(node), self.parent_of(node), None];
        nodes.map(|node| self.repair(Spike, node, frames)).into()
    }

    fn for_jump(&self, node: usize) -> Vec<Repair> {
        // A knee that jumps between a steady hip and ankle may be turned by its thigh.
        let nodes = [Some(node), self.parent_of(node)].into_iter().flatten();
        let mut leaps = Vec::from_iter(nodes.filter_map(|node| Some((node, self.leap(node)?))));
        leaps.order_by(|a, b| b.1.size.total_cmp(&a.1.size));
        let (key, ease) = (self.session.key_stride() as u64, self.frames_in(EASE_S));
        let mut repairs = Vec::new();
        if let Some((node, leap)) = leaps.first() {
            let [start, end] = leap.until_undone.unwrap_or([leap.frame, leap.frame + ease]);
            let is_brief = end - start < self.frames_in(LONGEST_SPIKE_S).max(2 * key - 1);
            let own = self.repair(if is_brief { Spike } else { Offset }, Some(*node), [start, end]);
            let limb = Repair {
                joint: self.repair(Spike, Some(self.top(*node)), [0; 2]).joint,
                ..own.clone()
            };
            let sticks = matches!(self.fault.detail, Detail::Jump(Jump::Sticks, ..));
            match leap.is_clear || sticks && leap.until_undone.is_some() {
                true => repairs.extend([own.clone(), carried(own), carried(limb)]),
                false => repairs.push(self.smooth(Some(*node), self.widened(0.1), SMOOTH_HZ[0])),
            }
        }
        let frames = self.widened(LONGEST_SPIKE_S);
        if frames[1] - frames[0] <= self.frames_in(LONGEST_BRIDGE_S) {
            repairs.push(carried(self.repair(Spike, Some(self.top(node)), frames)));
        }
        repairs.push(carried(self.smooth(Some(self.top(node)), frames, SMOOTH_HZ[0])));
        repairs.push(self.smooth_widely(node, frames, SMOOTH_HZ[1]));
        repairs
    }

    /// The frames of a freeze, from the key that they repeat. That one is wrong too where a lost limb has dropped to its rest pose.
    fn with_held(&self, [start, end]: [u64; 2]) -> [u64; 2] {
        [start.saturating_sub(self.session.key_stride() as u64), end]
    }

    fn for_freeze(&self, node: usize, words: &str) -> Vec<Repair> {
        if !words.contains("whole body") {
            let frames = [self.fault.start, self.fault.end];
            let frames = if words.contains("straight") { frames } else { self.with_held(frames) };
            // The hips carry the whole body, which moves on.
            let is_root = self.parent_of(node).is_none();
            let fill = |node| Repair {
                carried: is_root.then_some(false),
                ..self.repair(Fill, Some(node), frames)
            };
            return vec![fill(node), fill(self.top(node))];
        }
        let tops = Limb::EACH.into_iter().flat_map(|(limb, side)| limb.roles(side));
        let nodes = Vec::from_iter(tops.filter_map(|role| self.node_of(role.into())).chain([node]));
        let (frames, stall) = self.stall(&nodes);
        let waited_s = self.session.rate.seconds_at(frames[1] + 1 - frames[0]);
        let missing_s = Some((-waited_s.min(10.0) * 1e4).round() / 1e4);
        // Over less time, the change of pace upsets fewer steps.
        let retimed = |blend_s| Repair { missing_s, blend_s, ..Repair::new(Retime, None, frames) };
        let filled = Repair::new(Fill, None, self.with_held(frames));
        match stall {
            Stall::Wait => [None, Some(0.5), Some(0.25)].map(retimed).into(),
            // The lively motion round a lull keeps its pace.
            Stall::Lull => vec![retimed(Some(0.25)), filled],
            Stall::Lost => vec![filled],
        }
    }

    fn for_wobble(&self, node: usize, hertz: f64) -> Vec<Repair> {
        let Reading { start, end, .. } = *self.fault;
        // A tone that lasts for only a small part of the wobble is the motion's own, as a wave is.
        let is_it = |&([first, last], _): &([u64; 2], f64)| {
            2 * last.min(end).saturating_sub(first.max(start)) > end - start
        };
        let (frames, hertz) =
            self.wobble(node, hertz).filter(is_it).unwrap_or(([start, end], hertz));
        let notch =
            |frames| Repair { hertz: Some(hertz), ..self.repair(Notch, Some(node), frames) };
        vec![notch(frames), notch(self.widened(0.2))]
    }

    fn for_shake(&self, node: usize) -> Vec<Repair> {
        let [gentle, strong] = SMOOTH_HZ;
        let frames = self.widened(0.03);
        // A knee's bend plane is turned by its thigh.
        let is_plane = matches!(self.fault.detail, Detail::Turns(_));
        vec![
            self.smooth(Some(if is_plane { self.top(node) } else { node }), frames, gentle),
            carried(self.smooth(Some(self.top(node)), frames, gentle)),
            self.smooth_widely(node, frames, gentle),
            self.smooth_widely(node, frames, strong),
        ]
    }

    fn for_twist(&self, node: usize) -> Vec<Repair> {
        let nodes = [Some(node), self.parent_of(node)].into_iter().flatten();
        let found = nodes
            .filter_map(|node| Some(self.repair(Untwist, Some(node), self.twisted_frames(node)?)));
        // One that comes and goes at once is an offset, and keeps the joint's own roll.
        let leap = self.leap(node).filter(|leap| leap.size > FLIP);
        let flipped =
            leap.and_then(|leap| Some(self.repair(Offset, Some(node), leap.until_undone?)));
        flipped
            .into_iter()
            .chain(found)
            .chain([self.repair(Untwist, Some(node), self.widened(0.2))])
            .collect()
    }

    /// A take that walks on the spot is meant to creep.
    fn can_level(&self, way: Way) -> bool {
        way == Way::Vertical
            || self.session.player().contacts().floor_velocity_mps(self.fault.peak) == DVec3::ZERO
    }

    fn for_drift(&self, way: Way) -> Vec<Repair> {
        let level =
            |by_s| Repair { way: Some(way), ..Repair::new(Level, None, self.widened(by_s)) };
        let Some(hips) = self.node_of(Role::Hips.into()).filter(|_| self.can_level(way)) else {
            return Vec::new();
        };
        [1.0, 0.0, 3.0]
            .map(level)
            .into_iter()
            .filter(|repair| self.keeps_pace(hips, repair))
            .collect()
    }

    /// Each of `margins` is a share of the fault's own length.
    fn for_foot(&self, node: usize, way: Way, margins: [f64; 2]) -> Vec<Repair> {
        let is_foot = matches!(self.fault.joint, Joint::Role(Role::LeftFoot | Role::RightFoot));
        let Some(hips) = self.node_of(Role::Hips.into()).filter(|_| is_foot && self.can_level(way))
        else {
            return Vec::new();
        };
        let duration_s = self.session.rate.seconds_at(self.fault.end + 1 - self.fault.start);
        let level = |share: f64| Repair {
            way: Some(way),
            ..self.repair(Level, Some(node), self.widened((share * duration_s).max(LEAD_S)))
        };
        margins.map(level).into_iter().filter(|repair| self.steadies(hips, repair)).collect()
    }
}
