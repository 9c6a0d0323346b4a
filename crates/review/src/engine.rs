//! Puts what another engine recorded on the take's clock and on the character.

use std::sync::Arc;

use stillpoint_motion::{Clip, Node, Rate, Retarget};
use stillpoint_solver::{Recorded, RecordedChannel, Recording, Take};

use crate::{
    Error,
    cast::{Loader, Rig},
    setup::{self, Actor, IndexOrName, Origin, Placement, SpaceSetup},
};

/// Bones that differ by less than this share of the longest are the same bones.
const SAME_BONE: f64 = 0.02;

/// A recording, loaded.
pub(crate) struct Reel {
    pub(crate) rig: Rig,
    clip: Arc<Clip>,
    offset_s: f64,
}

#[derive(Default)]
pub(crate) struct Engine {
    pub(crate) against: Option<Reel>,
    pub(crate) ghost: Option<Reel>,
    /// The name of the file that the channels came from.
    pub(crate) channels_name: Option<String>,
    channels: Vec<RecordedChannel>,
}

impl Rig {
    /// Whether a pose of one is a pose of the other.
    pub(crate) fn has_skeleton_of(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|rig| rig.source.model.skeleton.nodes());
        let bone = |node: &Node| node.parent.map(|_| node.rest.translation).unwrap_or_default();
        let slack = SAME_BONE * own.iter().map(|node| bone(node).length()).fold(0.0, f64::max);
        let is_same = |(a, b): (&Node, &Node)| {
            (&a.name, a.parent, a.morph_weights.len()) == (&b.name, b.parent, b.morph_weights.len())
                && bone(a).distance(bone(b)) <= slack
        };
        own.len() == other.len() && own.iter().zip(other).all(is_same)
    }
}

impl Reel {
    /// `kin` are the rigs whose space and roles it shares, where it has their skeleton.
    fn load(
        asked: &mut setup::Recording,
        kin: &[&Rig],
        rate: Option<Rate>,
        loader: &mut Loader,
    ) -> Result<Self, Error> {
        let source = loader.load(Origin::Input(asked.input))?;
        let (index, clip) = source.clip_at(asked.clip.as_ref(), rate)?;
        if clip.duration_s() == 0.0 {
            return Err(Error::Unusable(format!(
                "{}: it holds no motion, so it is no recording",
                source.name
            )));
        }
        if let Origin::Input(input) = source.origin {
            (asked.input, asked.clip) = (input, index.map(IndexOrName::Index));
        }
        let (mut roles, mut space) = (asked.roles.clone(), asked.space);
        let mut rig = Rig::settle(source, &clip, &mut roles, &mut space)?;
        let is_free = asked.roles.is_empty() && asked.space == SpaceSetup::default();
        match kin.iter().find(|kin| is_free && kin.has_skeleton_of(&rig)) {
            Some(&kin) => rig = Rig { source: rig.source, ..kin.clone() },
            None => (asked.roles, asked.space) = (roles, space),
        }
        Ok(Self { rig, clip, offset_s: asked.offset_s })
    }

    /// Ends `take` where this recording ends, if that is sooner.
    fn play(
        &self,
        take: Take,
        played: &Rig,
        placement: Placement,
        warnings: &mut Vec<String>,
    ) -> Result<(Take, Recording), Error> {
        let (name, rate) = (&self.rig.source.name, take.rate());
        let mut own = Take::new(self.clip.clone(), rate, placement.rest_pose(&self.rig))
            .starting_at(self.offset_s);
        if !self.rig.has_skeleton_of(played) {
            let retarget = Retarget::new(self.rig.humanoid()?, played.humanoid()?);
            own = own.retargeted(retarget, placement.rest_pose(played), placement.origin());
        }
        let (duration_s, end_s) = (self.clip.duration_s(), rate.seconds_at(take.last_frame()));
        if self.offset_s >= duration_s || self.offset_s < -end_s {
            let offset_s = self.offset_s;
            return Err(Error::Unusable(format!(
                "{name}: it lasts {duration_s:.2} s, so at an offset of {offset_s} s it misses the take"
            )));
        }
        let last = rate.frames_in(duration_s - self.offset_s);
        if last + 1 < take.last_frame() {
            warnings.push(format!(
                "{name}: it ends on frame {last} of the take's {}, and so does the review",
                take.last_frame()
            ));
        }
        Ok((take.ending_by(last), Recording::new(own)))
    }
}

impl Engine {
    /// Loads what `actor` names, and writes every guess back into it. `rate` is the one asked for.
    pub(crate) fn load(
        actor: &mut Actor,
        take: &Rig,
        take_clip: &Clip,
        rate: Option<Rate>,
        loader: &mut Loader,
    ) -> Result<Self, Error> {
        let mut engine = Self::default();
        if let Some(asked) = &mut actor.against {
            engine.against = Some(Reel::load(asked, &[take], rate, loader)?);
        }
        if let Some(asked) = &mut actor.ghost {
            let cause = || {
                format!(
                    "{}: a recorded ghost needs that engine's output too. Give it with --against",
                    take.source.name
                )
            };
            let against = engine.against.as_ref().ok_or_else(|| Error::Unusable(cause()))?;
            let ghost = Reel::load(asked, &[&against.rig, take], rate, loader)?;
            engine.ghost = Some(Reel { offset_s: ghost.offset_s + against.offset_s, ..ghost });
        }
        if let Some(asked) = &mut actor.channels {
            let file;
            (asked.input, file) = loader.fetch(asked.input)?;
            let read = stillpoint_formats::read_channels(&file.path, &file.bytes)?;
            loader.warnings.extend(read.warnings.iter().map(ToString::to_string));
            let (clip, offset_s) = engine
                .against
                .as_ref()
                .map_or((take_clip, 0.0), |reel| (&reel.clip, reel.offset_s));
            let fps = if read.counts_frames {
                clip.key_rate().or(rate).unwrap_or(Rate::DEFAULT).fps()
            } else {
                1.0
            };
            let on_clock = |(name, mut samples): (String, Vec<(f64, f64)>)| {
                samples
                    .iter_mut()
                    .for_each(|(time, _)| *time = *time / fps - asked.offset_s - offset_s);
                RecordedChannel { name, samples }
            };
            engine.channels = read.columns.into_iter().map(on_clock).collect();
            let samples = || engine.channels.iter().flat_map(|channel| &channel.samples);
            let within = samples()
                .filter(|(time_s, _)| (0.0..=take_clip.duration_s()).contains(time_s))
                .count();
            if 20 * within < samples().count() {
                loader.warnings.push(format!("{}: hardly any of its rows falls within the take. Set channels.offset_s to the time at which the recording starts. If its clock is in milliseconds, name that column time_ms", file.name()));
            }
            engine.channels_name = Some(file.name().into());
        }
        Ok(engine)
    }

    /// At least `own`, and fast enough to show every frame that was recorded.
    pub(crate) fn rate_for(&self, own: Rate) -> Rate {
        let recorded = self.against.as_ref().and_then(|reel| reel.clip.key_rate());
        recorded.filter(|rate| rate.fps() > own.fps()).unwrap_or(own)
    }

    /// The first frame that every recording has.
    pub(crate) fn first_frame(&self, rate: Rate) -> u64 {
        let frames = |reel: &Reel| (-reel.offset_s * rate.fps() - 1e-6).ceil().max(0.0) as u64;
        self.against.iter().chain(&self.ghost).map(frames).max().unwrap_or(0)
    }

    /// `take` with the recorded ghost, and the corrector that shows the rest.
    pub(crate) fn bind(
        &mut self,
        mut take: Take,
        played: &Rig,
        placement: Placement,
        warnings: &mut Vec<String>,
    ) -> Result<(Take, Option<Recorded>), Error> {
        if let Some(reel) = &self.ghost {
            let (cut, ghost) = reel.play(take, played, placement, warnings)?;
            take = cut.with_ghost(ghost);
        }
        let mut recorded = Recorded { motion: None, channels: std::mem::take(&mut self.channels) };
        if let Some(reel) = &self.against {
            let motion;
            (take, motion) = reel.play(take, played, placement, warnings)?;
            recorded.motion = Some(motion);
        }
        Ok((take, (recorded.motion.is_some() || !recorded.channels.is_empty()).then_some(recorded)))
    }
}
