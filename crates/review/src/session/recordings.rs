//! Puts what another engine recorded on the take's clock and on the character.

use std::{collections::BTreeMap, sync::Arc};

use stillpoint_motion::{Clip, Rate};
use stillpoint_solver::{Recorded, RecordedChannel, RecordedPass, Recording, Stack, Take};

use super::{LoadedRig, Loader};
use crate::document::{
    BadValue, Failure, Layer, lasting_name,
    setup::{ActorSetup, IndexOrName, ModelRef, PassFile, Placement, SpaceSetup},
};

/// By this many of the take's own frames, a recording is longer only through rounding.
const ROUNDING_FRAMES: f64 = 2.0;

/// A recording, loaded.
pub(crate) struct LoadedRecording {
    pub(crate) rig: LoadedRig,
    clip: Arc<Clip>,
    offset_s: f64,
}

#[derive(Default)]
pub(crate) struct Recordings {
    /// In order.
    pub(crate) passes: Vec<(&'static str, LoadedRecording)>,
    against: Option<LoadedRecording>,
    pub(crate) ghost: Option<LoadedRecording>,
    /// The name of the file that the channels came from.
    pub(crate) channels_name: Option<String>,
    channels: Vec<RecordedChannel>,
    /// Of those channels that have words.
    words: BTreeMap<String, Vec<String>>,
    /// Whether the setup says which part of a longer recording is meant.
    is_part_chosen: bool,
    /// That of the take's keys.
    take_rate: Option<Rate>,
    /// The rate, the take's own last frame, and the review's. Known once it is bound.
    ends: Option<(Rate, u64, u64)>,
}

/// The passes that show what was recorded.
pub(crate) struct BoundRecordings {
    passes: Vec<RecordedPass>,
    rest: Recorded,
    words: BTreeMap<String, Vec<String>>,
}

impl BoundRecordings {
    pub(crate) fn push_onto(self, stack: &mut Stack) {
        self.passes.into_iter().for_each(|pass| stack.push(pass));
        if self.rest.motion.is_some() || !self.rest.channels.is_empty() {
            stack.push(self.rest);
        }
        for (name, words) in self.words {
            stack.label(&format!("{}.{name}", Recorded::NAME), &words);
        }
    }
}

/// A value for `take.duration_s`, in hundredths, that reaches `frame`.
fn duration_to(frame: u64, rate: Rate) -> f64 {
    (100.0 * rate.seconds_at(frame)).ceil() / 100.0
}

impl LoadedRecording {
    /// `kin` are the rigs whose space and roles it shares, where it has their skeleton.
    fn load(
        asked: &mut crate::document::setup::Recording,
        kin: &[&LoadedRig],
        rate: Option<Rate>,
        loader: &mut Loader,
    ) -> Result<Self, Failure> {
        let source = loader.load(ModelRef::Input(asked.input))?;
        let (index, clip) = source.clip_at(asked.clip.as_ref(), rate)?;
        if clip.duration_s() == 0.0 {
            return Err(Failure::StillRecording.of(&source.name));
        }
        if let ModelRef::Input(input) = source.origin {
            (asked.input, asked.clip) = (input, index.map(IndexOrName::Index));
        }
        let (mut roles, mut space) = (asked.roles.clone(), asked.space);
        let mut rig = LoadedRig::settle(source, &clip, &mut roles, &mut space)?;
        let is_free = asked.roles.is_empty() && asked.space == SpaceSetup::default();
        match kin.iter().find(|kin| is_free && kin.has_skeleton_of(&rig)) {
            Some(&kin) => rig = kin.moved_to(rig.source),
            None => (asked.roles, asked.space) = (roles, space),
        }
        Ok(Self { rig, clip, offset_s: asked.offset_s })
    }

    /// On the take's clock.
    fn last_frame(&self, rate: Rate) -> u64 {
        rate.frames_in(self.clip.duration_s() - self.offset_s)
    }

    /// Ends `take` where this recording ends, if that is sooner.
    fn play(
        &self,
        take: Take,
        played: &LoadedRig,
        placement: Placement,
        warnings: &mut Vec<String>,
    ) -> Result<(Take, Recording), Failure> {
        let (name, rate) = (&self.rig.source.name, take.rate());
        let mut own = Take::new(self.clip.clone(), rate, placement.rest_pose(&self.rig))
            .starting_at(self.offset_s);
        if !self.rig.has_skeleton_of(played) {
            let retarget = self.rig.retarget_to(played, &mut None)?;
            own = own.retargeted(retarget, placement.rest_pose(played), placement.origin());
        }
        let (duration_s, end_s) = (self.clip.duration_s(), rate.seconds_at(take.last_frame()));
        if self.offset_s >= duration_s || self.offset_s < -end_s {
            let offset_s = self.offset_s;
            return Err(Failure::RecordingMissesTake { duration_s, offset_s }.of(name));
        }
        let last = self.last_frame(rate);
        if last + 1 < take.last_frame() {
            warnings.push(format!(
                "{name}: it ends on frame {last} of the take's {}, and so does the review",
                take.last_frame()
            ));
        }
        if last > take.last_frame() + 1 {
            warnings.push(format!(
                "{name}: it runs to frame {last}, but the take ends on frame {}, so the rest is not reviewed. To review it all, set take.duration_s to {:.2}, and playback.loop if the take loops",
                take.last_frame(),
                duration_to(last, rate)
            ));
        }
        Ok((take.ending_by(last), Recording::new(own)))
    }
}

impl Recordings {
    /// Loads what `actor` names, and writes every guess back into it. `rate` is the one asked for.
    pub(crate) fn load(
        actor: &mut ActorSetup,
        take: &LoadedRig,
        take_clip: &Clip,
        rate: Option<Rate>,
        loader: &mut Loader,
    ) -> Result<Self, Failure> {
        let is_part_chosen = actor.take.duration_s.is_some()
            || actor.output().is_some_and(|recording| recording.offset_s > 0.0);
        let mut recordings =
            Self { is_part_chosen, take_rate: take_clip.key_rate(), ..Self::default() };
        for index in 0..actor.passes.len() {
            let name = &actor.passes[index].name;
            let is_taken = recordings.passes.iter().any(|(own, _)| own == name);
            let cause = PassFile::check_name(name).err().map(|cause| cause.to_string());
            if let Some(cause) =
                cause.or(is_taken.then(|| format!("an earlier pass is `{name}` too")))
            {
                return Err(take
                    .source
                    .error_at(actor, BadValue::new(format!("passes[{index}].name"), cause)));
            }
            let PassFile { name, recording } = &mut actor.passes[index];
            let kin = Vec::from_iter(
                [take].into_iter().chain(recordings.passes.first().map(|(_, own)| &own.rig)),
            );
            let recording = LoadedRecording::load(recording, &kin, rate, loader)?;
            recordings.passes.push((lasting_name(name), recording));
        }
        if let Some(asked) = &mut actor.against {
            let kin =
                Vec::from_iter([take].into_iter().chain(recordings.output().map(|own| &own.rig)));
            recordings.against = Some(LoadedRecording::load(asked, &kin, rate, loader)?);
        }
        if let Some(asked) = &mut actor.ghost {
            let against = recordings
                .output()
                .ok_or_else(|| Failure::GhostWithoutOutput.of(&take.source.name))?;
            let ghost = LoadedRecording::load(asked, &[&against.rig, take], rate, loader)?;
            recordings.ghost =
                Some(LoadedRecording { offset_s: ghost.offset_s + against.offset_s, ..ghost });
        }
        if let Some(asked) = &mut actor.channels {
            let file;
            (asked.input, file) = loader.fetch(asked.input)?;
            let log = stillpoint_formats::read_log(&file.path, &file.bytes)?;
            let read = log.channels;
            recordings.words = log.words;
            loader.warnings.extend(read.warnings.iter().map(ToString::to_string));
            let (clip, offset_s) = recordings
                .output()
                .map_or((take_clip, 0.0), |recording| (&recording.clip, recording.offset_s));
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
            recordings.channels = read.columns.into_iter().map(on_clock).collect();
            let samples = || recordings.channels.iter().flat_map(|channel| &channel.samples);
            let within = samples()
                .filter(|(time_s, _)| (0.0..=take_clip.duration_s()).contains(time_s))
                .count();
            if 20 * within < samples().count() {
                loader.warnings.push(format!("{}: hardly any of its rows falls within the take. Set channels.offset_s to the time at which the recording starts. If its clock is in milliseconds, name that column time_ms", file.name()));
            }
            recordings.channels_name = Some(file.name().into());
        }
        Ok(recordings)
    }

    /// The one that is the solved layer.
    pub(crate) fn output(&self) -> Option<&LoadedRecording> {
        self.against.as_ref().or(self.passes.last().map(|(_, recording)| recording))
    }

    /// At least `own`, and fast enough to show every frame that was recorded.
    pub(crate) fn rate_for(&self, own: Rate) -> Rate {
        let recorded = self.output().and_then(|recording| recording.clip.key_rate());
        recorded.filter(|rate| rate.fps() > own.fps()).unwrap_or(own)
    }

    /// The first frame that every recording has.
    pub(crate) fn first_frame(&self, rate: Rate) -> u64 {
        let frames = |recording: &LoadedRecording| {
            (-recording.offset_s * rate.fps() - 1e-6).ceil().max(0.0) as u64
        };
        let passes = self.passes.iter().map(|(_, recording)| recording);
        passes.chain(&self.against).chain(&self.ghost).map(frames).max().unwrap_or(0)
    }

    /// Refuses where the recording that is `layer` runs on past the review, and nobody asked for that.
    pub(crate) fn check_is_whole(&self, layer: Layer) -> Result<(), Failure> {
        let recording = match layer {
            Layer::Source => None,
            Layer::Ghost => self.ghost.as_ref(),
            Layer::Solved => self.output(),
        };
        let (Some(recording), Some((rate, take_end, end))) = (recording, self.ends) else {
            return Ok(());
        };
        let last = recording.last_frame(rate);
        let slack = rate.frames_in(ROUNDING_FRAMES / self.take_rate.unwrap_or(rate).fps());
        if self.is_part_chosen || last <= end + slack.max(ROUNDING_FRAMES as u64) {
            return Ok(());
        }
        let [whole_s, part_s] = [last, end].map(|frame| duration_to(frame, rate));
        let cause = match end < take_end {
            true => Failure::RecordingOutlastsOther { last, end, part_s },
            false => Failure::RecordingOutlastsTake { last, end, whole_s, part_s },
        };
        Err(cause.of(&recording.rig.source.name))
    }

    /// `take` with the recorded ghost, and the passes that show the rest.
    pub(crate) fn bind(
        &mut self,
        mut take: Take,
        played: &LoadedRig,
        placement: Placement,
        warnings: &mut Vec<String>,
    ) -> Result<(Take, BoundRecordings), Failure> {
        let take_end = take.last_frame();
        if let Some(recording) = &self.ghost {
            let (cut, ghost) = recording.play(take, played, placement, warnings)?;
            take = cut.with_ghost(ghost);
        }
        let (mut passes, joints) = (Vec::new(), played.figure_joints());
        for (name, recording) in &self.passes {
            let motion;
            (take, motion) = recording.play(take, played, placement, warnings)?;
            passes.push(RecordedPass::new(name, motion, &joints));
        }
        let mut recorded = Recorded { motion: None, channels: std::mem::take(&mut self.channels) };
        if let Some(recording) = &self.against {
            let motion;
            (take, motion) = recording.play(take, played, placement, warnings)?;
            recorded.motion = Some(motion);
        }
        self.ends = Some((take.rate(), take_end, take.last_frame()));
        Ok((
            take,
            BoundRecordings { passes, rest: recorded, words: std::mem::take(&mut self.words) },
        ))
    }
}
