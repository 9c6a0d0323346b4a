use glam::DVec3;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use stillpoint_motion::{Pose, Rate, Side};

use crate::{Channel, Contact, Contacts, Step, Telemetry};

/// How far ahead a corrector may see.
const LOOK_AHEAD_S: f64 = 0.5;

/// One stage of the solver. All that it remembers is in `State`, which only `advance` can change.
///
/// In a step, every corrector first publishes its goals; then each in turn advances and applies.
/// Frame 0 is `init`, `goals` and `apply`. A frozen evaluation is `apply` alone.
pub trait Corrector {
    type State: Clone + Serialize + DeserializeOwned + 'static;

    fn name(&self) -> &'static str;

    /// What `apply` reports, in the order of its calls to [`Telemetry::report`].
    fn channels(&self) -> Vec<Channel> {
        Vec::new()
    }

    fn init(&self, input: &FrameInput) -> Self::State;

    fn goals(&self, _state: &Self::State, _input: &FrameInput, _goals: &mut Goals) {}

    /// `pose` is what the correctors before this one have made of the frame.
    fn advance(
        &self,
        state: &mut Self::State,
        input: &FrameInput,
        goals: &Goals,
        pose: &Pose,
        dt: Step,
    );

    fn apply(
        &self,
        state: &Self::State,
        input: &FrameInput,
        goals: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    );
}

/// Why a corrector cannot drive a rig.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CannotBind(pub String);

/// What the take gives the correctors for one frame.
pub struct FrameInput<'a> {
    pub frame: u64,
    pub rate: Rate,
    /// The take on the character, before any corrector.
    pub ghost: &'a Pose,
    pub(crate) contacts: &'a Contacts,
}

impl FrameInput<'_> {
    /// The contact that a foot is in, or else the next if it starts within half a second.
    pub fn foot_contact(&self, side: Side) -> Option<&Contact> {
        let horizon = self.frame.saturating_add(self.rate.frames_in(LOOK_AHEAD_S));
        self.contacts.current_or_next(side, self.frame).filter(|contact| contact.start <= horizon)
    }
}

/// Where a corrector wants a joint.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pin {
    /// In the world.
    pub position_m: DVec3,
}

/// What correctors tell each other. It is cleared before each step, and is part of a checkpoint.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goals {
    /// Left, then right.
    pub ankles: [Option<Pin>; 2],
}
