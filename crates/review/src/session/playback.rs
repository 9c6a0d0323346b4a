//! What an actor is playing on the live frame: its clip and time, and the state of its tree.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::{ClipId, Comparison, Parameter, Progress};
use stillpoint_solver::{RunKind, Take};

use super::{Actor, Session};
use crate::document::{ByName, Failure, PlaybackState, setup::frame_of_key};

#[derive(Debug, Serialize, JsonSchema)]
pub struct TreeStatus {
    /// The one that was entered last.
    pub state: String,
    pub time_in_state_s: f64,
    #[schemars(with = "std::collections::BTreeMap<String, f64>")]
    pub parameters: ByName<f64>,
    /// The oldest first.
    pub clips: Vec<PlayingClip>,
    /// The share of the pose that is held over from fades which were interrupted.
    pub held_weight: f64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct PlayingClip {
    pub state: String,
    pub clip: ClipId,
    pub name: Option<String>,
    /// In seconds from the clip's start.
    pub time: f64,
    pub weight: f64,
}

/// The control that steers one parameter of a tree.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Slider {
    name: String,
    /// What its keys ask for on the live frame. One with a `max_rate` may still be on its way there.
    value: f64,
    /// These reach past every threshold.
    min: f64,
    max: f64,
    /// Of the blends and the conditions that it steers.
    thresholds: Vec<f64>,
}

impl fmt::Display for TreeStatus {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { state, time_in_state_s, .. } = self;
        let mut earlier: Vec<_> =
            self.clips.iter().map(|clip| format!("`{}`", clip.state)).collect();
        earlier.dedup();
        earlier.pop();
        earlier.extend((self.held_weight > 0.0).then(|| "an interrupted fade".into()));
        match earlier.is_empty() {
            true => write!(out, "the tree has been in `{state}` for {time_in_state_s:.2} s")?,
            false => write!(
                out,
                "the tree is {time_in_state_s:.2} s into a crossfade from {} to `{state}`",
                earlier.join(" and ")
            )?,
        }
        let share = |clip: &PlayingClip| {
            let name = clip.name.clone().unwrap_or_else(|| clip.clip.to_string());
            format!("{:.0}% {name} at {:.2} s", 100.0 * clip.weight, clip.time)
        };
        write!(out, " ({})", self.clips.iter().map(share).collect::<Vec<_>>().join(", "))
    }
}

impl Actor {
    pub(crate) fn playback_on(
        &self,
        frame: u64,
        take: &Take,
        progress: Option<&Progress>,
    ) -> PlaybackState {
        let own = self.clip_index.map(ClipId);
        let (clip, time, (speed, loops)) = match take.run_and_kind().zip(progress) {
            None => (own, take.rate().seconds_at(frame.min(take.last_frame())), (1.0, false)),
            Some(((run, kind), progress)) => {
                let part = run.leading(progress);
                let clip = if kind == RunKind::Tree { Some(part.clip) } else { own };
                (clip, part.frame / take.rate().fps(), run.pace_of(part.state))
            }
        };
        PlaybackState { clip, time: time.min(self.duration_of(clip)), speed, loops }
    }

    /// A rate that is not the file's rounded frame time can stretch a clip by a little.
    pub(crate) fn duration_of(&self, clip: Option<ClipId>) -> f64 {
        let clip = clip.and_then(|id| self.clips.edited.get(id.0));
        clip.map_or(0.0, |clip| match clip.grid {
            Some(grid) => grid.rate.seconds_at(grid.keys.saturating_sub(1) as u64),
            None => clip.duration_s(),
        })
    }
}

impl Session {
    pub(crate) fn playback(&self) -> PlaybackState {
        let player = self.player();
        self.actor().playback_on(player.frame(), player.take(), player.progress())
    }

    /// None for a take that is no tree.
    pub(crate) fn tree_status(&self) -> Option<TreeStatus> {
        let (run, _) =
            self.player().take().run_and_kind().filter(|(_, kind)| *kind == RunKind::Tree)?;
        let progress = self.player().progress()?;
        let state_name = |state: usize| run.state_names().nth(state).unwrap_or_default().to_owned();
        let clips = run.contributions(progress).map(|part| PlayingClip {
            state: state_name(part.state),
            clip: part.clip,
            name: self.actor().clips.edited[part.clip.0].name.clone(),
            time: part.frame / self.rate.fps(),
            weight: part.weight,
        });
        let parameters = run.parameter_names().enumerate();
        Some(TreeStatus {
            state: state_name(progress.state()),
            time_in_state_s: self.rate.seconds_at(progress.frames_in_state()),
            parameters: ByName(
                parameters.map(|(at, name)| (name.into(), progress.parameter(at))).collect(),
            ),
            clips: clips.collect(),
            held_weight: progress.still_weight(),
        })
    }

    pub(crate) fn sliders(&self) -> Vec<Slider> {
        let Some(tree) = &self.setup().actor().take.tree else { return Vec::new() };
        let has_begun = |key: &&[f64; 2]| frame_of_key(key[0], self.rate) <= self.player().frame();
        let slider = |Parameter { name, value, min, max, keys, .. }: &Parameter| {
            let blends = tree.states.iter().flat_map(|state| &state.blend);
            let clips = blends.filter(|own| own.parameter == *name).flat_map(|own| &own.clips);
            let mut thresholds = Vec::from_iter(clips.map(|clip| clip.threshold));
            let value = keys.iter().rfind(has_begun).map_or(*value, |key| key[1]);
            let (mut ends, past) = (vec![*min, *max, value], 0.1 * (max - min).abs().max(0.1));
            let conditions = tree.transitions.iter().flat_map(|own| &own.conditions);
            for condition in conditions.filter(|own| own.parameter == *name) {
                thresholds.push(condition.value);
                match condition.op {
                    Comparison::Gt if condition.value >= *max => ends.push(condition.value + past),
                    Comparison::Lt if condition.value <= *min => ends.push(condition.value - past),
                    _ => {}
                }
            }
            let end = |pick: fn(f64, f64) -> f64| {
                ends.iter().chain(&thresholds).copied().fold(value, pick)
            };
            Slider { name: name.clone(), value, min: end(f64::min), max: end(f64::max), thresholds }
        };
        tree.parameters.iter().map(slider).collect()
    }

    /// Where `clip` is on its file's timeline, if it is playing.
    pub(crate) fn time_in(&self, clip: ClipId) -> Option<f64> {
        let (player, own) = (self.player(), self.actor());
        let Some((run, progress)) = player.take().run().zip(player.progress()) else {
            let frame = player.frame().min(self.last_frame());
            return (own.clip_index == Some(clip.0)).then(|| own.clip.time_of(frame, self.rate));
        };
        run.contributions(progress)
            .filter(|part| part.clip == clip)
            .last()
            .map(|part| run.time_of(&part))
    }

    /// Keys a parameter of the tree on the next frame, and drops its later keys, without opening
    /// the setup again. Checks and the lists of contacts need that to be done afterwards.
    pub(crate) fn record(&mut self, parameter: &str, value: f64) -> Result<(), Failure> {
        let refusal = |cause| Err(Failure::CannotRecord { parameter: parameter.into(), cause });
        let names = self.player().take().run().into_iter().flat_map(|run| run.parameter_names());
        let Some(index) = names.into_iter().position(|name| name == parameter) else {
            return refusal("no tree that is playing has that parameter");
        };
        // Grips are labelled over the whole run, so a new future can change the past.
        if !self.props().is_empty() || self.player().first_frame() > 0 {
            return refusal("with props, or after a checkpoint, the setup must be opened again");
        }
        if !(-1e9..=1e9).contains(&value) {
            return refusal("the value is outside the range -1e9 to 1e9");
        }
        let (rate, frame) = (self.rate, self.player().frame());
        if let Some(tree) = &mut self.setup.actor_mut().take.tree {
            let keys = &mut tree.parameters[index].keys;
            keys.retain(|key| frame_of_key(key[0], rate) <= frame);
            keys.push([rate.seconds_at(frame + 1), value]);
        }
        self.player_mut().key_parameter(index, value);
        Ok(())
    }
}
