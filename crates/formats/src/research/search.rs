//! Looks through what a file holds for its samples of motion.

use super::{
    array::Array,
    features::{self, Decoder},
    layouts::{Family, Layout},
    numbers::{Flaw, checked_turns, feet_down, unpadded},
    positions::Positions,
    recognise::{self, DOUBTFUL, Reading, UNFIT},
    smpl::{self, Parameters},
    value::{Value, joined},
};
use crate::{Place, Problem, SideFiles, limits::MOST_JOINT_FRAMES};

const MOST_SAMPLES: usize = 10_000;
/// Where a dict has one of these, its other arrays are not motion.
const MOTION_KEYS: [&str; 8] = [
    "motion",
    "posed_joints",
    "joints",
    "positions",
    "keypoints3d",
    "joints3d",
    "motions",
    "features",
];
const RATE_KEYS: [&str; 6] =
    ["mocap_framerate", "mocap_frame_rate", "fps", "frame_rate", "framerate", "frameRate"];
const TEXT_KEYS: [&str; 6] = ["text", "texts", "prompt", "prompts", "caption", "captions"];
pub(super) const GVHMR_KEY: &str = "smpl_params_global";

pub(super) enum Frames {
    Positions(Positions),
    Parameters(smpl::Sample),
}

pub(super) struct Sample<'a> {
    /// What its numbers are, such as "positions".
    pub(super) kind: &'static str,
    pub(super) layout: &'static Layout,
    pub(super) frames: Frames,
    pub(super) name: Option<String>,
    pub(super) fps: Option<f64>,
    /// Whether the left and the right foot are down, on each frame, by the file's own word.
    pub(super) contacts: Option<Vec<[bool; 2]>>,
    /// The dict that it was found in.
    pub(super) dict: &'a Value,
}

/// A dict, or the whole file, with what it and those around it say of the samples within.
#[derive(Clone)]
struct Scope<'a> {
    dict: &'a Value,
    path: String,
    /// For samples that have no prompt.
    name: Option<String>,
    fps: Option<f64>,
    /// Of the first sample here, among the texts and lengths of `dict`.
    first: usize,
}

impl Scope<'_> {
    fn problem(&self, key: &str, cause: impl ToString) -> Problem {
        let path = if key.is_empty() { self.path.clone() } else { joined(&self.path, key) };
        Problem::at(Place::Path(if path.is_empty() { "contents".into() } else { path }), cause)
    }

    /// In the one at `index` of so many `samples`.
    fn flaw(
        &self,
        key: &str,
        samples: usize,
        index: usize,
        Flaw { place, cause }: Flaw,
    ) -> Problem {
        let array = if key.is_empty() { String::new() } else { joined(&self.path, key) + ": " };
        let sample = if samples > 1 { format!("sample {index}, ") } else { String::new() };
        Problem::at(Place::Path(array + &sample + &place), cause)
    }
}

pub(super) struct Search<'a, 'b> {
    side_files: &'b mut SideFiles<'b>,
    warnings: &'b mut Vec<Problem>,
    found: Vec<Sample<'a>>,
    /// Of all that has been found.
    joint_frames: usize,
}

impl<'a> Search<'a, '_> {
    pub(super) fn run(
        file: &'a Value,
        side_files: &mut SideFiles,
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<Sample<'a>>, Problem> {
        let side_files = &mut |uri: &str| side_files(uri);
        let mut search = Search { side_files, warnings, found: Vec::new(), joint_frames: 0 };
        let scope = Scope { dict: file, path: String::new(), name: None, fps: None, first: 0 };
        if !search.in_value(&scope, "", file)? {
            search.in_dict(scope)?;
        }
        Ok(search.found)
    }

    fn in_dict(&mut self, mut scope: Scope<'a>) -> Result<(), Problem> {
        let dict = scope.dict;
        let rate = RATE_KEYS.iter().find_map(|&key| Some((key, dict.get(key)?.to_number()?)));
        if let Some((key, fps)) = rate.filter(|(_, fps)| !(0.01..=10_000.0).contains(fps)) {
            return Err(scope.problem(key, format!("{fps} is no number of frames a second")));
        }
        scope.fps = rate.map(|(_, fps)| fps).or(scope.fps);
        if let Some(inner) = dict.get(GVHMR_KEY) {
            return self.in_dict(Scope {
                dict: inner,
                path: joined(&scope.path, GVHMR_KEY),
                ..scope
            });
        }
        // Some call their positions poses.
        let poses =
            dict.array_under(&smpl::POSES).and_then(|(_, own)| recognise::as_positions(&own));
        if let Some(parameters) =
            Parameters::find(dict).filter(|_| poses.is_none_or(|own| own.misfit > DOUBTFUL))
        {
            return self.parameters(&scope, &parameters);
        }
        for key in MOTION_KEYS {
            if dict.get(key).map_or(Ok(false), |value| self.in_value(&scope, key, value))? {
                return Ok(());
            }
        }
        let children = dict.children();
        let holders = children.iter().filter(|(_, own)| match own {
            Value::Array(array) => array.shape().len() > 1,
            _ => matches!(own, Value::Dict(_) | Value::List(_)),
        });
        let is_one_of_many = holders.count() > 1;
        for (key, value) in children {
            let name =
                is_one_of_many.then(|| joined(scope.name.as_deref().unwrap_or_default(), &key));
            let named = Scope { name: name.or(scope.name.clone()), ..scope.clone() };
            if !self.in_value(&named, &key, value)?
                && matches!(value, Value::Dict(_) | Value::List(_))
            {
                self.in_dict(Scope { dict: value, path: joined(&scope.path, &key), ..named })?;
            }
        }
        Ok(())
    }

    /// Whether `value`, which is under `key`, is an array of motion, or a list of those of unlike lengths.
    fn in_value(&mut self, scope: &Scope<'a>, key: &str, value: &Value) -> Result<bool, Problem> {
        if let Some(array) = value.to_array() {
            return self.in_array(scope, key, &array);
        }
        let Value::List(items) = value else { return Ok(false) };
        let before = self.found.len();
        for (index, item) in items.iter().enumerate() {
            let scope = Scope { first: self.found.len() - before, ..scope.clone() };
            let key = joined(key, &index.to_string());
            item.to_array().map_or(Ok(false), |array| self.in_array(&scope, &key, &array))?;
        }
        Ok(self.found.len() > before)
    }

    fn in_array(&mut self, scope: &Scope<'a>, key: &str, array: &Array) -> Result<bool, Problem> {
        // The first release opened this shape whatever it held.
        let is_usual = key.is_empty() && matches!(array.shape(), [_, 22, 3] | [1, _, 22, 3]);
        if let Some(reading) =
            recognise::as_positions(array).filter(|own| own.misfit < UNFIT || is_usual)
        {
            return self.positions(scope, key, &reading).map(|()| true);
        }
        let Some((layout, all)) = features::arranged(array) else { return Ok(false) };
        let lengths = self.lengths(scope, key, [all.shape()[0], all.shape()[1]], layout)?;
        let decoder = Decoder::new(layout, &all.cut(1, lengths[0]), self.side_files);
        let decoder = decoder.map_err(|cause| scope.problem(key, cause))?;
        let doubt = decoder.doubt(&all.row(0).cut(0, lengths[0]));
        self.warnings.extend(doubt.map(|cause| scope.problem(key, cause)));
        let kind = if decoder.is_normalised() { "normalised features" } else { "features" };
        for (index, length) in lengths.into_iter().enumerate() {
            let points = decoder.positions(&all.row(index).cut(0, length));
            let points =
                unpadded(layout, points).map_err(|own| scope.flaw(key, all.rows(), index, own))?;
            self.add(
                scope,
                index,
                kind,
                layout,
                Frames::Positions(Positions { points, turns: None }),
            );
        }
        Ok(true)
    }

    fn positions(
        &mut self,
        scope: &Scope<'a>,
        key: &str,
        reading: &Reading,
    ) -> Result<(), Problem> {
        let Reading { layout, positions: all, misfit } = reading;
        let (count, [samples, frames]) = (layout.joints.len(), [all.shape()[0], all.shape()[1]]);
        let lengths = self.lengths(scope, key, [samples, frames], layout)?;
        // Joints that are estimated from a video keep their distances less well.
        if *misfit > DOUBTFUL * if layout.family == Family::Human36m { 1.7 } else { 1.0 } {
            let cause = format!(
                "it is read as {}, but its bones then change their length or differ between the sides. Are its joints in another order?",
                layout.in_words()
            );
            self.warnings.push(scope.problem(key, cause));
        }
        // Kimodo's, each with a first axis for the samples.
        let beside = |key: &str, has_shape: &dyn Fn(&[usize]) -> bool| {
            let own = scope.dict.get(key)?.to_array()?;
            let axes = Vec::from_iter([None].into_iter().chain((0..own.shape().len()).map(Some)));
            [own.arranged(&axes), own]
                .into_iter()
                .find(|own| own.shape().strip_prefix(&[samples, frames]).is_some_and(has_shape))
        };
        let turns = beside("global_rot_mats", &|rest| rest == [count, 3, 3]);
        let contacts = beside("foot_contacts", &|rest| matches!(rest, [2 | 4 | 6]));
        for (index, length) in lengths.into_iter().enumerate() {
            let own = |array: &Array| array.row(index).cut(0, length);
            let points = unpadded(layout, own(all).points())
                .map_err(|own| scope.flaw(key, samples, index, own))?;
            let own = |array: &Array| own(array).cut(0, points.len() / count);
            let (turns, contacts) = (turns.as_ref().map(own), contacts.as_ref().map(own));
            let kind = if turns.is_some() { "positions and rotations" } else { "positions" };
            let turns = turns.as_ref().map(|own| checked_turns(layout, own)).transpose();
            let turns = turns.map_err(|own| scope.flaw("global_rot_mats", samples, index, own))?;
            self.add(scope, index, kind, layout, Frames::Positions(Positions { points, turns }))
                .contacts = contacts.as_ref().map(feet_down);
        }
        Ok(())
    }

    fn parameters(&mut self, scope: &Scope<'a>, parameters: &Parameters) -> Result<(), Problem> {
        let problem = |cause| scope.problem("", cause);
        let lengths =
            self.lengths(scope, "", parameters.size().map_err(problem)?, parameters.layout)?;
        if !parameters.has_travel() {
            let cause = "it has no `trans`, so the hips stay in one place. If one of these is its travel, rename that";
            self.warnings.push(problem(format!("{cause}: {}", scope.dict.contents())));
        }
        for (index, length) in lengths.into_iter().enumerate() {
            let sample = parameters.sample(index, length).map_err(problem)?;
            self.add(scope, index, "parameters", parameters.layout, Frames::Parameters(sample));
        }
        Ok(())
    }

    /// Of each of `samples`, which are padded to `frames`. They are counted against the limits before any is decoded.
    fn lengths(
        &mut self,
        scope: &Scope,
        key: &str,
        [samples, frames]: [usize; 2],
        layout: &Layout,
    ) -> Result<Vec<usize>, Problem> {
        let added = samples.saturating_mul(frames).saturating_mul(layout.joints.len());
        self.joint_frames = self.joint_frames.saturating_add(added);
        if samples > MOST_SAMPLES - self.found.len() {
            return Err(scope.problem(
                key,
                format!("there are over {MOST_SAMPLES} samples, which is the limit"),
            ));
        }
        if self.joint_frames > MOST_JOINT_FRAMES {
            let cause = format!(
                "its frames times its joints come to {}, and the limit here is {MOST_JOINT_FRAMES}. Save fewer in a file",
                self.joint_frames
            );
            return Err(scope.problem(key, cause));
        }
        let Some((key, stated)) = scope.dict.array_under(&["lengths", "length"]) else {
            return Ok(vec![frames; samples]);
        };
        let stated = if stated.count() <= MOST_SAMPLES { stated.numbers() } else { Vec::new() };
        let own = match stated[..] {
            [length] => vec![length; samples],
            _ => Vec::from_iter(stated.iter().skip(scope.first).take(samples).copied()),
        };
        let are_counts = stated.iter().all(|&length| length >= 1.0 && length.fract() == 0.0);
        if !are_counts || own.len() < samples {
            let cause =
                "it is no count of frames for each sample, so the samples are not cut to it";
            self.warnings.push(scope.problem(key, cause));
            return Ok(vec![frames; samples]);
        }
        // MDM's own player stops at the last frame too.
        Ok(own.into_iter().map(|length| frames.min(length as usize)).collect())
    }

    fn add(
        &mut self,
        scope: &Scope<'a>,
        index: usize,
        kind: &'static str,
        layout: &'static Layout,
        frames: Frames,
    ) -> &mut Sample<'a> {
        let prompt =
            TEXT_KEYS.iter().find_map(|&key| scope.dict.get(key)?.text_at(scope.first + index));
        let name = match (prompt, &scope.name) {
            (Some(prompt), Some(key)) if key.parse::<usize>().is_err() => {
                Some(format!("{key}: {prompt}"))
            }
            (prompt, key) => prompt.or(key.clone()),
        };
        self.found.push_mut(Sample {
            kind,
            layout,
            frames,
            name,
            fps: scope.fps,
            contacts: None,
            dict: scope.dict,
        })
    }
}
