use std::{cell::Ref, rc::Rc};

use serde::{Deserialize, Serialize, ser};
use serde_json::{Map, Value};
use stillpoint_motion::{Helpers, Pose, Role};

use crate::{
    Channel, Corrector, FrameInput, Goals, HashError, RecordedChannel, Repair, Repairing,
    Telemetry,
    clock::Time,
    erased::{AnyCorrector, AnyState},
    hash::Hasher,
    take_state::TakeState,
};

/// Correctors, in the order that they run.
#[derive(Default)]
pub struct Stack {
    passes: Vec<Pass>,
    helpers: Rc<Helpers>,
    /// It is also the first of `passes`.
    repairing: Option<Repairing>,
    /// What another engine reported, and which is no one pass's.
    log: Rc<[(Channel, RecordedChannel)]>,
}

#[derive(Clone)]
struct Pass {
    name: &'static str,
    /// A corrector remembers nothing itself, so stacks can share it.
    corrector: Rc<dyn AnyCorrector>,
    channels: Vec<Channel>,
}

/// Is given the index of a pass, the ghost, and the pose that the pass leaves.
pub(crate) trait Watch: FnMut(usize, &Pose, &Pose) {}

impl<F: FnMut(usize, &Pose, &Pose)> Watch for F {}

/// All that the solver remembers after a frame. A checkpoint is a copy of this and nothing else.
pub(crate) struct Memory {
    pub(crate) frame: u64,
    /// None for a plain clip, which remembers nothing.
    pub(crate) take: Option<TakeState>,
    goals: Goals,
    states: Vec<Box<dyn AnyState>>,
    /// Of the pass that owns each state, for messages.
    names: Rc<[&'static str]>,
}

/// A [`Memory`] in a file, without its frame.
#[derive(Serialize, Deserialize)]
struct Saved {
    take: Option<TakeState>,
    goals: Goals,
    correctors: Map<String, Value>,
}

/// Names the corrector whose state is the `cause`.
fn of_state<E: ser::Error>(name: &str, cause: E) -> E {
    E::custom(format_args!("{cause}, in the state of `{name}`"))
}

impl Stack {
    pub fn push(&mut self, corrector: impl Corrector + 'static) {
        self.push_as(corrector.name(), corrector);
    }

    pub(crate) fn push_as(&mut self, name: &'static str, corrector: impl Corrector + 'static) {
        let prefixed =
            |channel: Channel| Channel { name: format!("{name}.{}", channel.name), ..channel };
        let channels = corrector.channels().into_iter().map(prefixed).collect();
        self.passes.push(Pass { name, corrector: Rc::new(corrector), channels });
    }

    /// One with no pass yet, after whose last the IK targets and twist bones follow their limbs.
    #[doc(hidden)]
    pub fn with_helpers(helpers: Helpers) -> Self {
        Self { helpers: Rc::new(helpers), ..Self::default() }
    }

    /// With channels that come before those of the passes.
    #[doc(hidden)]
    pub fn with_log(self, log: Vec<(Channel, RecordedChannel)>) -> Self {
        Self { log: log.into(), ..self }
    }

    /// Makes a pass's channel of that `name` a choice among `words`.
    #[doc(hidden)]
    pub fn label(&mut self, name: &str, words: &[String]) {
        let channels = self.passes.iter_mut().flat_map(|pass| &mut pass.channels);
        for channel in channels.filter(|channel| channel.name == name) {
            *channel = Channel { labels: words.into(), ..Channel::choice(name, &[]) };
        }
    }

    /// How many channels [`Self::with_log`] was given.
    #[doc(hidden)]
    pub fn log_len(&self) -> usize {
        self.log.len()
    }

    /// The same passes, after the repairs of `repairing`. It must have had none.
    #[doc(hidden)]
    pub fn after_repairs(mut self, repairing: Repairing) -> Self {
        self.push(repairing.clone());
        self.passes.rotate_right(1);
        Self { repairing: Some(repairing), ..self }
    }

    #[doc(hidden)]
    pub fn repairing(&self) -> Option<&Repairing> {
        self.repairing.as_ref()
    }

    /// The same passes, but for the one of that name.
    #[doc(hidden)]
    pub fn without(&self, name: &str) -> Self {
        let passes = self.passes.iter().filter(|pass| pass.name != name).cloned().collect();
        let repairing = self.repairing.clone().filter(|_| name != Repair::PASS);
        Self { passes, helpers: self.helpers.clone(), repairing, log: self.log.clone() }
    }

    /// The same passes, with each of `others` in the place of its namesake.
    #[doc(hidden)]
    pub fn with_replacements(&self, others: &Self) -> Self {
        let newest = |own: &Pass| others.pass(own.name).unwrap_or(own).clone();
        let passes = self.passes.iter().map(newest).collect();
        let (repairing, log) = (self.repairing.clone(), self.log.clone());
        Self { passes, helpers: self.helpers.clone(), repairing, log }
    }

    /// See [`Corrector::follower`].
    #[doc(hidden)]
    pub fn follower_of(&self, name: &str) -> Option<Role> {
        self.pass(name)?.corrector.follower()
    }

    /// Each pass's name and channels. They are the last of a player's telemetry.
    #[doc(hidden)]
    pub fn channels_by_pass(&self) -> impl Iterator<Item = (&'static str, &[Channel])> {
        self.passes.iter().map(|pass| (pass.name, &pass.channels[..]))
    }

    fn pass(&self, name: &str) -> Option<&Pass> {
        self.passes.iter().find(|pass| pass.name == name)
    }

    pub(crate) fn channels(&self) -> impl Iterator<Item = &Channel> {
        let logged = self.log.iter().map(|(channel, _)| channel);
        logged.chain(self.passes.iter().flat_map(|pass| &pass.channels))
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.passes.iter().map(|pass| pass.name)
    }

    /// The motion for the correctors to follow, where that is not the ghost.
    fn repaired(&self, input: &FrameInput) -> Option<Ref<'_, Pose>> {
        self.repairing.as_ref()?.pose_on(input.frame, input.ghost)
    }

    /// `ended` is what a lap of a loop has left.
    pub(crate) fn init(
        &self,
        input: &FrameInput,
        take: Option<TakeState>,
        ended: Option<&Memory>,
    ) -> Memory {
        let repaired = self.repaired(input);
        let input = &FrameInput { ghost: repaired.as_deref().unwrap_or(input.ghost), ..*input };
        let states = self.passes.iter().map(|pass| pass.corrector.init(input)).collect();
        let mut memory = Memory {
            frame: input.frame,
            take,
            goals: Goals::default(),
            states,
            names: self.names().collect(),
        };
        for ((pass, fresh), ended) in self
            .passes
            .iter()
            .zip(&mut memory.states)
            .zip(ended.iter().flat_map(|ended| &ended.states))
        {
            pass.corrector.lap(&**ended, &mut **fresh);
        }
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
        mut watch: impl Watch,
    ) {
        let (ghost, repaired) = (input.ghost, self.repaired(input));
        let input = &FrameInput { ghost: repaired.as_deref().unwrap_or(ghost), ..*input };
        if let Time::Advance(_) = time {
            self.publish_goals(memory, input);
        }
        let logged;
        (logged, telemetry) = telemetry.split_at_mut(self.log.len());
        for (value, (_, samples)) in logged.iter_mut().zip(&*self.log) {
            *value = samples.at(input.rate.seconds_at(input.frame));
        }
        solved.copy_from(input.ghost);
        for (index, (pass, state)) in self.passes.iter().zip(&mut memory.states).enumerate() {
            let own;
            (own, telemetry) = telemetry.split_at_mut(pass.channels.len());
            pass.corrector.evaluate(
                &mut **state,
                input,
                &memory.goals,
                time,
                solved,
                &mut Telemetry::new(own),
            );
            watch(index, ghost, solved);
        }
        self.helpers.follow(input.ghost, solved);
        solved.settle();
    }

    pub(crate) fn save(&self, memory: &Memory) -> serde_json::Result<Value> {
        let states = self.names().zip(&memory.states).map(|(name, state)| {
            Ok((name.into(), state.save().map_err(|cause| of_state(name, cause))?))
        });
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
        for (pass, state) in self.passes.iter().zip(&memory.states) {
            pass.corrector.goals(&**state, input, &mut memory.goals);
        }
    }
}

impl Memory {
    pub(crate) fn duplicate(&self) -> Self {
        let states = self.states.iter().map(|state| state.duplicate()).collect();
        Self { states, take: self.take.clone(), names: self.names.clone(), ..*self }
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
        let boxed = |state: &dyn AnyState| state.size_bytes() + size_of::<Box<dyn AnyState>>();
        size_of::<Self>()
            + self.take.as_ref().map_or(0, |take| take.run.size_bytes())
            + self.states.iter().map(|state| boxed(&**state)).sum::<usize>()
    }

    pub(crate) fn hash(&self, hasher: &mut Hasher) -> Result<(), HashError> {
        (self.frame, self.goals).serialize(&mut *hasher)?;
        self.take.iter().try_for_each(|take| take.hash(hasher))?;
        let mut states = self.names.iter().zip(&self.states);
        states
            .try_for_each(|(name, state)| state.hash(hasher).map_err(|cause| of_state(name, cause)))
    }
}
