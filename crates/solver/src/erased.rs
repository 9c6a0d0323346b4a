//! Correctors and their states with their types erased, so that one stack can hold any of them.

use std::any::Any;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use stillpoint_motion::{Pose, Role};

use crate::{Corrector, FrameInput, Goals, HashError, Telemetry, clock::Time, hash::Hasher};

const OWN_STATE: &str = "a stack's memory holds each corrector's own state";

pub(crate) trait AnyState: Any {
    fn duplicate(&self) -> Box<dyn AnyState>;
    fn copy_from(&mut self, other: &dyn Any);
    fn save(&self) -> serde_json::Result<Value>;
    fn load(&mut self, saved: &Value) -> serde_json::Result<()>;
    fn hash(&self, hasher: &mut Hasher) -> Result<(), HashError>;
    /// With about what it holds on the heap.
    fn size_bytes(&self) -> usize;
}

impl<State: Clone + Serialize + DeserializeOwned + 'static> AnyState for State {
    fn save(&self) -> serde_json::Result<Value> {
        serde_json::to_value(self)
    }

    fn load(&mut self, saved: &Value) -> serde_json::Result<()> {
        *self = Self::deserialize(saved)?;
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

    fn size_bytes(&self) -> usize {
        // Only what has to be dropped can own any heap.
        size_of::<Self>() + if std::mem::needs_drop::<Self>() { Hasher::weigh(self) } else { 0 }
    }
}

/// A [`Corrector`] with its state's type erased.
pub(crate) trait AnyCorrector {
    fn follower(&self) -> Option<Role>;
    fn init(&self, input: &FrameInput) -> Box<dyn AnyState>;
    fn lap(&self, ended: &dyn Any, fresh: &mut dyn Any);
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
    fn follower(&self) -> Option<Role> {
        Corrector::follower(self)
    }

    fn init(&self, input: &FrameInput) -> Box<dyn AnyState> {
        Box::new(Corrector::init(self, input))
    }

    fn lap(&self, ended: &dyn Any, fresh: &mut dyn Any) {
        let fresh: &mut C::State = fresh.downcast_mut().expect(OWN_STATE);
        *fresh = self.lapped(ended.downcast_ref().expect(OWN_STATE), fresh.clone());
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
