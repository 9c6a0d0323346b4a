//! Closes a cycle, so that its last frame is its first one lap on, and both move alike.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3};
use stillpoint_formats::Play;
use stillpoint_motion::{Pose, Transform};

use super::{
    armature::Armature,
    mend::{Mend, Place, Spread},
    planted::Planted,
    stance::{Stance, angle_near, put, world_of},
};
use crate::session::Session;

/// How long a difference in velocity is eased over, on each side of the seam.
const KINK_S: f64 = 0.12;
/// A cycle that turns or travels less than this only sways, and must not drift. The travel is an adult's.
const SWAY_DEG: f64 = 8.0;
const SWAY_M: f64 = 0.03;

/// What a mend is of.
#[derive(Clone, Copy)]
enum Track {
    Local(usize),
    Scale(usize),
    Morph(usize, usize),
}

impl Track {
    fn read(self, pose: &Pose) -> Place {
        match self {
            Self::Local(node) => (pose.locals()[node].translation, pose.locals()[node].rotation),
            Self::Scale(node) => (pose.locals()[node].scale, DQuat::IDENTITY),
            Self::Morph(node, target) => {
                (DVec3::X * pose.morph_weights(node)[target], DQuat::IDENTITY)
            }
        }
    }
}

pub(super) struct Seam {
    /// Takes a frame to the same one of the next cycle.
    pub(super) lap: Stance,
    pub(super) travel_m: f64,
    even: Spread,
    locals: Vec<(Track, Mend)>,
    /// The nodes that may travel are closed in the world, each after its parent.
    worlds: Vec<(usize, Mend)>,
    limbs: Vec<(Planted, Mend, Spread)>,
}

impl Seam {
    /// `play` visits `frames` of `session`, of which there must be six.
    pub(super) fn of(
        session: &Session,
        frames: Range<u64>,
        play: &Play,
        armature: &Armature,
    ) -> Self {
        let (last, limbs) =
            ((frames.end - frames.start - 1) as usize, Planted::all_of(session, frames));
        let at_ends = [0, 1, 2, last - 2, last - 1, last];
        let (mut ends, mut tracks, mut frame) = (Vec::new(), vec![Vec::new(); limbs.len()], 0);
        play(&mut |pose| {
            ends.extend(at_ends.contains(&frame).then(|| pose.clone()));
            limbs.iter().zip(&mut tracks).for_each(|(limb, track)| track.push(limb.place(pose)));
            frame += 1;
        });
        let (lap, travel_m) =
            lap_between([0, 5].map(|at| armature.stance(&ends[at]).0), armature.size);
        let kink_frames = (KINK_S * session.rate.fps()).max(4.0).min(last as f64 / 2.0);
        let even = Spread { gaps: None, last, kinks: [(0.5, kink_frames); 2] };
        let (locals, worlds) = (Vec::new(), Vec::new());
        let mut seam = Self { lap, travel_m, even, locals, worlds, limbs: Vec::new() };
        let shares = at_ends.map(|frame| seam.even.at(frame));
        let mend = |read: &dyn Fn(&Pose) -> Place, lap| {
            Mend::new(std::array::from_fn(|at| read(&ends[at])), shares, lap)
        };

        let skeleton = armature.rest.skeleton();
        for &node in skeleton.order() {
            let bears_hips =
                |above| above != armature.hips && skeleton.is_within(armature.hips, above);
            let may_travel = skeleton.parent(node).is_none_or(bears_hips);
            if may_travel {
                let [travels, stays] =
                    [lap, Stance::default()].map(|lap| mend(&|pose| place_of(pose, node), lap));
                let is_left = node != armature.hips
                    && stays.gap_m(armature.size) <= travels.gap_m(armature.size);
                seam.worlds.push((node, if is_left { stays } else { travels }));
            }
            let morphs =
                (0..armature.rest.morph_weights(node).len()).map(|at| Track::Morph(node, at));
            for track in morphs
                .chain([Track::Scale(node)])
                .chain((!may_travel).then_some(Track::Local(node)))
            {
                let own = mend(&|pose| track.read(pose), Stance::default());
                seam.locals.extend(own.is_needed().then_some((track, own)));
            }
        }
        for (limb, track) in limbs.into_iter().zip(tracks) {
            let own = limb.spread(&track, &seam.even);
            let shares = at_ends.map(|frame| own.at(frame));
            seam.limbs.push((limb, Mend::new(at_ends.map(|at| track[at]), shares, lap), own));
        }
        seam
    }

    /// `frame` counts from the start of the cycle.
    pub(super) fn close(&self, frame: usize, pose: &mut Pose) {
        let (open, shares) = (pose.clone(), self.even.at(frame));
        let closed =
            |(track, mend): &(Track, Mend)| (*track, mend.apply(track.read(&open), shares));
        let mut morphs = Vec::new();
        pose.edit_locals(|locals| {
            for (track, (value, rotation)) in self.locals.iter().map(closed) {
                match track {
                    Track::Local(node) => {
                        (locals[node].translation, locals[node].rotation) = (value, rotation)
                    }
                    Track::Scale(node) => locals[node].scale = value,
                    Track::Morph(node, target) => morphs.push((node, target, value.x)),
                }
            }
        });
        morphs
            .into_iter()
            .for_each(|(node, target, weight)| pose.set_morph_weight(node, target, weight));
        for &(node, mend) in &self.worlds {
            let (translation, rotation) = mend.apply(place_of(&open, node), shares);
            let now = place_of(pose, node);
            let [to, from] = [(translation, rotation), now]
                .map(|(at, turn)| DAffine3::from_rotation_translation(turn, at));
            put(pose, node, to * from.inverse() * pose.world_from_node(node));
        }
        for (limb, mend, own) in &self.limbs {
            limb.set_place(pose, mend.apply(limb.place(&open), own.at(frame)));
        }
    }

    /// The most that closing moves a planted hand or foot during one contact. `play` is of the open cycle.
    pub(super) fn slide_m(&self, play: &Play) -> f64 {
        let (mut frame, mut worst_m, mut landings) = (0, 0.0, vec![None; self.limbs.len()]);
        play(&mut |open| {
            let mut closed = open.clone();
            self.close(frame, &mut closed);
            for ((limb, ..), landing) in self.limbs.iter().zip(&mut landings) {
                let offset = limb.place(&closed).0 - limb.place(open).0;
                *landing = limb.is_down[frame].then(|| landing.unwrap_or(offset));
                worst_m = landing.map_or(0.0, |landing| offset.distance(landing)).max(worst_m);
            }
            frame += 1;
        });
        worst_m
    }
}

fn place_of(pose: &Pose, node: usize) -> Place {
    let Transform { translation, rotation, .. } = world_of(pose, node);
    (translation, rotation)
}

/// With how far it travels.
fn lap_between([first, last]: [Stance; 2], size: f64) -> (Stance, f64) {
    let turn = angle_near(last.heading - first.heading, 0.0);
    let heading = if turn.abs() > SWAY_DEG.to_radians() { turn } else { 0.0 };
    let travels = first.place_m.distance(last.place_m) > SWAY_M * size;
    let end_m = if travels { last.place_m } else { first.place_m };
    let turned = Stance { heading, ..Stance::default() }.carry(first);
    (Stance { place_m: end_m - turned.place_m, heading }, first.place_m.distance(end_m))
}
