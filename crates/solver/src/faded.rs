use std::cell::RefCell;

use stillpoint_motion::{Curve, Pose, Role};

use crate::{Channel, Corrector, FrameInput, Goals, Step, Telemetry};

/// A corrector whose effect is keyed over time. It runs on underneath, whatever its weight.
pub struct Faded<C> {
    corrector: C,
    weight: Curve,
    /// The pose that the corrector was given. It carries nothing over.
    before: RefCell<Option<Pose>>,
}

impl<C> Faded<C> {
    /// `weight` is over the seconds of the clock, and counts from 0 to 1.
    pub fn new(corrector: C, weight: Curve) -> Self {
        Self { corrector, weight, before: RefCell::default() }
    }

    fn weight_on(&self, input: &FrameInput) -> f64 {
        // Unlike `clamp`, this also turns the NaN of an absurd tangent into a weight.
        f64::min(self.weight.scalar_at(input.rate.seconds_at(input.frame)), 1.0).max(0.0)
    }
}

impl<C: Corrector> Corrector for Faded<C> {
    type State = C::State;

    fn name(&self) -> &'static str {
        self.corrector.name()
    }

    fn follower(&self) -> Option<Role> {
        self.corrector.follower()
    }

    fn channels(&self) -> Vec<Channel> {
        [vec![Channel::new("weight", "")], self.corrector.channels()].concat()
    }

    fn init(&self, input: &FrameInput) -> C::State {
        self.before.replace(Some(input.ghost.clone()));
        self.corrector.init(input)
    }

    fn lapped(&self, ended: &C::State, fresh: C::State) -> C::State {
        self.corrector.lapped(ended, fresh)
    }

    fn goals(&self, state: &C::State, input: &FrameInput, goals: &mut Goals) {
        let mut in_full = *goals;
        self.corrector.goals(state, input, &mut in_full);
        goals.mix_in(&in_full, self.weight_on(input));
    }

    fn advance(
        &self,
        state: &mut C::State,
        input: &FrameInput,
        goals: &Goals,
        pose: &Pose,
        dt: Step,
    ) {
        self.corrector.advance(state, input, goals, pose, dt);
    }

    fn apply(
        &self,
        state: &C::State,
        input: &FrameInput,
        goals: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        let (weight, mut before) = (self.weight_on(input), self.before.borrow_mut());
        let mut before = before.as_mut().filter(|_| weight < 1.0);
        out.report(weight);
        before.iter_mut().for_each(|before| before.copy_from(pose));
        self.corrector.apply(state, input, goals, pose, out);
        before.into_iter().for_each(|before| pose.mix_in(before, 1.0 - weight));
    }
}
