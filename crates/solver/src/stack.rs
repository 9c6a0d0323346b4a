use std::any::Any;

use serde::{Serialize, de::DeserializeOwned};
use stillpoint_motion::Pose;

use crate::{
    Channel, Corrector, FrameInput, Goals, HashError, Telemetry, clock::Time, hash::Hasher,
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
    goals: Goals,
    states: Vec<Box<dyn AnyState>>,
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

    pub(crate) fn init(&self, input: &FrameInput) -> Memory {
        let states = self.correctors.iter().map(|(corrector, _)| corrector.init(input)).collect();
        let mut memory = Memory { frame: input.frame, goals: Goals::default(), states };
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
            memory.frame = input.frame;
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
        Self { states: self.states.iter().map(|state| state.duplicate()).collect(), ..*self }
    }

    /// Allocates nothing, so long as no state does.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        (self.frame, self.goals) = (other.frame, other.goals);
        for (state, other) in self.states.iter_mut().zip(&other.states) {
            state.copy_from(&**other);
        }
    }

    /// Passes each state through JSON. Returns the index of the first that does not come back.
    pub(crate) fn round_trip(&mut self) -> Option<usize> {
        self.states.iter_mut().position(|state| state.round_trip().is_err())
    }

    pub(crate) fn hash_state(&self, index: usize, hasher: &mut Hasher) -> Result<(), HashError> {
        self.states[index].hash(hasher)
    }

    pub(crate) fn size_bytes(&self) -> usize {
        let boxed = |state: &dyn AnyState| size_of_val(state) + size_of::<Box<dyn AnyState>>();
        size_of::<Self>() + self.states.iter().map(|state| boxed(&**state)).sum::<usize>()
    }

    pub(crate) fn hash(&self, hasher: &mut Hasher) -> Result<(), HashError> {
        (self.frame, self.goals).serialize(&mut *hasher)?;
        self.states.iter().try_for_each(|state| state.hash(hasher))
    }
}

const OWN_STATE: &str = "a stack's memory holds each corrector's own state";

trait AnyState: Any {
    fn duplicate(&self) -> Box<dyn AnyState>;
    fn copy_from(&mut self, other: &dyn Any);
    fn round_trip(&mut self) -> serde_json::Result<()>;
    fn hash(&self, hasher: &mut Hasher) -> Result<(), HashError>;
}

impl<State: Clone + Serialize + DeserializeOwned + 'static> AnyState for State {
    fn round_trip(&mut self) -> serde_json::Result<()> {
        *self = serde_json::from_str(&serde_json::to_string(self)?)?;
        Ok(())
    }

    fn duplicate(&self) -> Box<dyn AnyState> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, other: &dyn Any) {
        self.clone_from(other.downcast_ref().expect(OWN_STATE));
    }

    fn hash(&self, hasher: &mut Hasher) -> Result<(), HashError> {
        self.serialize(hasher)
    }
}

/// A [`Corrector`] with its state's type erased.
trait AnyCorrector {
    fn name(&self) -> &'static str;
    fn init(&self, input: &FrameInput) -> Box<dyn AnyState>;
    fn goals(&self, state: &dyn Any, input: &FrameInput, goals: &mut Goals);
    fn evaluate(
        &self,
        state: &mut dyn Any,
        input: &FrameInput,
        goals: &Goals,
        time: Time,
        pose: &mut Pose,
        out: &mut Telemetry,
    );
}

impl<C: Corrector> AnyCorrector for C {
    fn name(&self) -> &'static str {
        Corrector::name(self)
    }

    fn init(&self, input: &FrameInput) -> Box<dyn AnyState> {
        Box::new(Corrector::init(self, input))
    }

    fn goals(&self, state: &dyn Any, input: &FrameInput, goals: &mut Goals) {
        Corrector::goals(self, state.downcast_ref().expect(OWN_STATE), input, goals);
    }

    fn evaluate(
        &self,
        state: &mut dyn Any,
        input: &FrameInput,
        goals: &Goals,
        time: Time,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        let state = state.downcast_mut().expect(OWN_STATE);
        if let Time::Advance(dt) = time {
            self.advance(state, input, goals, pose, dt);
        }
        self.apply(state, input, goals, pose, out);
    }
}
