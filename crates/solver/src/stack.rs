use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use stillpoint_motion::Pose;

use crate::{
    Channel, Corrector, FrameInput, Goals, HashError, Telemetry,
    clock::Time,
    erased::{AnyCorrector, AnyState},
    hash::Hasher,
    take_state::TakeState,
};

/// Correctors, in the order that they run.
#[derive(Default)]
pub struct Stack {
    /// Each with the number of its channels.
    correctors: Vec<(Box<dyn AnyCorrector>, usize)>,
    channels: Vec<Channel>,
}

/// All that the solver remembers after a frame. A checkpoint is a copy of this and nothing else.
pub(crate) struct Memory {
    pub(crate) frame: u64,
    /// None for a plain clip, which remembers nothing.
    pub(crate) take: Option<TakeState>,
    goals: Goals,
    states: Vec<Box<dyn AnyState>>,
}

/// A [`Memory`] in a file, without its frame.
#[derive(Serialize, Deserialize)]
struct Saved {
    take: Option<TakeState>,
    goals: Goals,
    correctors: Map<String, Value>,
}

impl Stack {
    pub fn push(&mut self, corrector: impl Corrector + 'static) {
        let channels = corrector.channels();
        let count = channels.len();
        let prefixed = |channel: Channel| Channel {
            name: format!("{}.{}", corrector.name(), channel.name),
            ..channel
        };
        self.channels.extend(channels.into_iter().map(prefixed));
        self.correctors.push((Box::new(corrector), count));
    }

    pub(crate) fn channels(&self) -> &[Channel] {
        &self.channels
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.correctors.iter().map(|(corrector, _)| corrector.name())
    }

    pub(crate) fn init(&self, input: &FrameInput, take: Option<TakeState>) -> Memory {
        let states = self.correctors.iter().map(|(corrector, _)| corrector.init(input)).collect();
        let mut memory = Memory { frame: input.frame, take, goals: Goals::default(), states };
        self.publish_goals(&mut memory, input);
        memory
    }

    /// Makes `solved` of the ghost. Only an advancing `time` changes `memory`.
    pub(crate) fn evaluate(
        &self,
        memory: &mut Memory,
        input: &FrameInput,
        time: Time,
        solved: &mut Pose,
        mut telemetry: &mut [f64],
        mut after_each: impl FnMut(&Pose),
    ) {
        if let Time::Advance(_) = time {
            self.publish_goals(memory, input);
        }
        solved.copy_from(input.ghost);
        for ((corrector, channels), state) in self.correctors.iter().zip(&mut memory.states) {
            let own;
            (own, telemetry) = telemetry.split_at_mut(*channels);
            corrector.evaluate(
                &mut **state,
                input,
                &memory.goals,
                time,
                solved,
                &mut Telemetry::new(own),
            );
            after_each(solved);
        }
        solved.settle();
    }

    pub(crate) fn save(&self, memory: &Memory) -> serde_json::Result<Value> {
        let states =
            self.names().zip(&memory.states).map(|(name, state)| Ok((name.into(), state.save()?)));
        let correctors = states.collect::<serde_json::Result<_>>()?;
        serde_json::to_value(Saved { take: memory.take.clone(), goals: memory.goals, correctors })
    }

    /// An error leaves `memory` half read.
    pub(crate) fn load(&self, memory: &mut Memory, saved: &Value) -> Result<(), String> {
        let saved = Saved::deserialize(saved).map_err(|error| error.to_string())?;
        for (name, state) in self.names().zip(&mut memory.states) {
            let own = saved.correctors.get(name).ok_or(format!("it holds nothing of `{name}`"))?;
            state.load(own).map_err(|error| format!("`{name}`: {error}"))?;
        }
        (memory.take, memory.goals) = (saved.take, saved.goals);
        Ok(())
    }

    fn publish_goals(&self, memory: &mut Memory, input: &FrameInput) {
        memory.goals = Goals::default();
        for ((corrector, _), state) in self.correctors.iter().zip(&memory.states) {
            corrector.goals(&**state, input, &mut memory.goals);
        }
    }
}

impl Memory {
    pub(crate) fn duplicate(&self) -> Self {
        let states = self.states.iter().map(|state| state.duplicate()).collect();
        Self { states, take: self.take.clone(), ..*self }
    }

    /// Allocates nothing, so long as no state does.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        (self.frame, self.goals) = (other.frame, other.goals);
        self.take.iter_mut().zip(&other.take).for_each(|(own, other)| own.copy_from(other));
        for (state, other) in self.states.iter_mut().zip(&other.states) {
            state.copy_from(&**other);
        }
    }

    /// The take's state where it has one, and then each corrector's.
    fn stages(&self) -> impl Iterator<Item = &dyn AnyState> {
        let take = self.take.iter().map(|take| take as &dyn AnyState);
        take.chain(self.states.iter().map(|state| &**state))
    }

    /// Passes each stage's state through JSON. Returns the index of the first that does not come back.
    pub(crate) fn round_trip(&mut self) -> Option<usize> {
        let take = self.take.iter_mut().map(|take| take as &mut dyn AnyState);
        take.chain(self.states.iter_mut().map(|state| &mut **state)).position(|state| {
            let text = state.save().map(|value| value.to_string());
            text.and_then(|text| state.load(&serde_json::from_str(&text)?)).is_err()
        })
    }

    pub(crate) fn hash_state(&self, stage: usize, hasher: &mut Hasher) -> Result<(), HashError> {
        self.stages().nth(stage).map_or(Ok(()), |state| state.hash(hasher))
    }

    pub(crate) fn size_bytes(&self) -> usize {
        let boxed = |state: &dyn AnyState| size_of_val(state) + size_of::<Box<dyn AnyState>>();
        size_of::<Self>()
            + self.take.as_ref().map_or(0, |take| take.run.size_bytes())
            + self.states.iter().map(|state| boxed(&**state)).sum::<usize>()
    }

    pub(crate) fn hash(&self, hasher: &mut Hasher) -> Result<(), HashError> {
        (self.frame, self.goals).serialize(&mut *hasher)?;
        self.stages().try_for_each(|state| state.hash(hasher))
    }
}
