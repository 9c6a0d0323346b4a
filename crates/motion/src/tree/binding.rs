//! Checks a tree, and resolves its names and times against a file's clips and a clock.

use std::sync::Arc;

use super::{
    ANY_STATE, Comparison, MOST_PARAMETERS, Parameter, Transition, Tree, TreeState,
    reel::{Reel, ticks_in},
};
use crate::{Clip, ClipId, Rate};

const LONGEST_NAME: usize = 60;
/// A clip that claims more has a broken key time.
const MOST_FRAMES: u64 = 4_000_000;

/// What is wrong with a tree, at a dotted path into it.
#[derive(Debug, PartialEq)]
pub struct TreeError {
    pub path: String,
    pub cause: String,
}

fn at<T>(path: impl ToString, found: Result<T, impl ToString>) -> Result<T, TreeError> {
    found.map_err(|cause| TreeError { path: path.to_string(), cause: cause.to_string() })
}

/// How a run begins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start {
    /// How far into the first state's clip. With none, at the end that it plays from.
    pub time_s: Option<f64>,
    /// The hips, where the model is a humanoid.
    pub hips: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Machine {
    pub(super) rate: Rate,
    /// Each clip that is played, once.
    pub(super) reels: Vec<Reel>,
    pub(super) initial: usize,
    pub(super) dials: Vec<Dial>,
    pub(super) states: Vec<State>,
    pub(super) edges: Vec<Edge>,
}

#[derive(Clone, Debug)]
pub(super) struct Dial {
    pub(super) name: String,
    first: f64,
    pub(super) most_a_step: f64,
    /// Each with its first frame.
    pub(super) keys: Vec<(u64, f64)>,
}

#[derive(Clone, Debug)]
pub(super) struct State {
    pub(super) name: String,
    /// Each reel, with its threshold.
    pub(super) reels: Vec<(usize, f64)>,
    pub(super) dial: usize,
    pub(super) speed: f64,
    /// In ticks.
    pub(super) stride: i64,
    pub(super) loops: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub(super) from: Option<usize>,
    pub(super) to: usize,
    pub(super) conditions: Vec<(usize, Comparison, f64)>,
    pub(super) least_frames: u32,
    pub(super) fade_frames: u32,
}

/// The first frame at or after `time_s`.
fn frame_at(time_s: f64, rate: Rate) -> u64 {
    (time_s * rate.fps() - 1e-6).ceil() as u64
}

impl Dial {
    fn bind(parameter: &Parameter, path: &str, rate: Rate) -> Result<Self, TreeError> {
        let Parameter { name, value, max_rate, keys, .. } = parameter;
        if let Some(before) = keys.windows(2).position(|pair| pair[1][0] < pair[0][0]) {
            return at(
                format!("{path}.keys[{}]", before + 1),
                Err("it comes before the key ahead of it"),
            );
        }
        if let Some(key) = keys.iter().position(|[_, value]| value.abs() > 1e9) {
            return at(
                format!("{path}.keys[{key}]"),
                Err("its value is outside the range -1e9 to 1e9"),
            );
        }
        Ok(Self {
            name: name.clone(),
            first: *value,
            most_a_step: max_rate.map_or(f64::MAX, |most| most * rate.seconds_at(1)),
            keys: keys.iter().map(|&[time_s, value]| (frame_at(time_s, rate), value)).collect(),
        })
    }

    pub(super) fn wanted_on(&self, frame: u64) -> f64 {
        let next = self.keys.partition_point(|&(from, _)| from <= frame);
        next.checked_sub(1).map_or(self.first, |key| self.keys[key].1)
    }
}

/// The names of a tree's states, or of its parameters.
struct Names<'a> {
    what: &'static str,
    names: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn new(what: &'static str, names: impl Iterator<Item = &'a String>) -> Result<Self, TreeError> {
        let names: Vec<&str> = names.map(String::as_str).collect();
        for (index, &name) in names.iter().enumerate() {
            let cause = match name {
                _ if names[..index].contains(&name) => format!("an earlier {what} is `{name}` too"),
                ANY_STATE => "`*` stands for any state, so it can name nothing".into(),
                _ if name.trim().is_empty() => {
                    format!("a {what} needs a name")
                }
                // Names become columns and cells of telemetry.
                _ if name.chars().count() > LONGEST_NAME
                    || name.contains(|c: char| c.is_control() || ",\"".contains(c)) =>
                {
                    format!("a name has up to {LONGEST_NAME} letters, and no comma or quote")
                }
                _ => continue,
            };
            return at(format!("{what}s[{index}].name"), Err(cause));
        }
        Ok(Self { what, names })
    }

    fn find(&self, name: &str) -> Result<usize, String> {
        self.names.iter().position(|own| *own == name).ok_or_else(|| {
            let known = if self.names.is_empty() { "none".into() } else { self.names.join(", ") };
            format!("there is no {} `{name}`. The tree has {known}", self.what)
        })
    }
}

impl Edge {
    fn bind(
        Transition { from, to, conditions, min_time_s, crossfade_s }: &Transition,
        path: &str,
        [states, dials]: [&Names; 2],
        rate: Rate,
    ) -> Result<Self, TreeError> {
        let condition = |(index, condition): (usize, &super::Condition)| {
            let path = format!("{path}.conditions[{index}].parameter");
            Ok((at(path, dials.find(&condition.parameter))?, condition.op, condition.value))
        };
        let from = (from != ANY_STATE).then(|| states.find(from)).transpose();
        Ok(Self {
            from: at(format!("{path}.from"), from)?,
            to: at(format!("{path}.to"), states.find(to))?,
            conditions: conditions.iter().enumerate().map(condition).collect::<Result<_, _>>()?,
            least_frames: frame_at(*min_time_s, rate) as u32,
            fade_frames: rate.frames_in(*crossfade_s) as u32,
        })
    }
}

impl Machine {
    pub(super) fn bind(tree: &Tree, clips: &[Arc<Clip>], rate: Rate) -> Result<Self, TreeError> {
        let states = Names::new("state", tree.states.iter().map(|state| &state.name))?;
        let dials = Names::new("parameter", tree.parameters.iter().map(|dial| &dial.name))?;
        if !(1..=16).contains(&tree.states.len()) {
            return at("states", Err("a tree needs 1 to 16 states"));
        }
        if tree.parameters.len() > MOST_PARAMETERS {
            return at("parameters", Err("a tree can have up to 16"));
        }
        let initial = tree.initial.as_deref().map_or(Ok(0), |name| states.find(name));
        let mut machine = Self {
            rate,
            reels: Vec::new(),
            initial: at("initial", initial)?,
            dials: Vec::new(),
            states: Vec::new(),
            edges: Vec::new(),
        };
        for (index, parameter) in tree.parameters.iter().enumerate() {
            machine.dials.push(Dial::bind(parameter, &format!("parameters[{index}]"), rate)?);
        }
        for (index, state) in tree.states.iter().enumerate() {
            machine.add_state(state, &format!("states[{index}]"), &dials, clips)?;
        }
        for (index, transition) in tree.transitions.iter().enumerate() {
            let path = format!("transitions[{index}]");
            machine.edges.push(Edge::bind(transition, &path, [&states, &dials], rate)?);
        }
        Ok(machine)
    }

    fn add_state(
        &mut self,
        TreeState { name, clip, blend, speed, loops }: &TreeState,
        path: &str,
        dials: &Names,
        clips: &[Arc<Clip>],
    ) -> Result<(), TreeError> {
        let (mut reels, mut dial) = (Vec::new(), 0);
        match (clip, blend) {
            (Some(clip), None) => {
                reels.push((at(format!("{path}.clip"), self.reel(*clip, clips))?, 0.0))
            }
            (None, Some(blend)) if !blend.clips.is_empty() => {
                dial = at(format!("{path}.blend.parameter"), dials.find(&blend.parameter))?;
                for (index, blended) in blend.clips.iter().enumerate() {
                    let path = format!("{path}.blend.clips[{index}]");
                    if reels.last().is_some_and(|&(_, before)| blended.threshold <= before) {
                        return at(
                            format!("{path}.threshold"),
                            Err("it must be above the one before it"),
                        );
                    }
                    let reel = at(format!("{path}.clip"), self.reel(blended.clip, clips))?;
                    reels.push((reel, blended.threshold));
                }
            }
            _ => {
                return at(
                    path,
                    Err("a state has either a `clip`, or a `blend` with at least one"),
                );
            }
        }
        let (name, speed, loops) = (name.clone(), *speed, *loops);
        self.states.push(State { name, reels, dial, speed, stride: ticks_in(speed), loops });
        Ok(())
    }

    fn reel(&mut self, id: ClipId, clips: &[Arc<Clip>]) -> Result<usize, String> {
        let clip = id.among(clips)?;
        if clip.last_frame(self.rate) >= MOST_FRAMES {
            return Err(format!("{id} runs past the limit of {MOST_FRAMES} frames"));
        }
        Ok(self.reels.iter().position(|reel| reel.id == id).unwrap_or_else(|| {
            self.reels.push(Reel::new(id, clip.clone(), self.rate));
            self.reels.len() - 1
        }))
    }
}
