use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint::solver::{
    CannotBind, Channel, Corrector, FrameInput, Goals, Limb, Pose, Rig, Side, Step, Telemetry,
    ik::TwoBones, math::DVec3, motor::Motor,
};

/// Lifts the left hand for a while, as if to wave.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Settings {
    /// When the hand starts to rise.
    start_s: f64,
    /// When it starts to sink again.
    end_s: f64,
    #[schemars(range(min = 0, max = 1))]
    height_m: f64,
    /// How long the hand takes to get there. The default is too short, so the hand pops.
    #[schemars(range(min = 0.001, max = 10))]
    lag_s: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { start_s: 1.0, end_s: 3.0, height_m: 0.12, lag_s: 0.001 }
    }
}

pub(crate) struct Lift {
    settings: Settings,
    arm: TwoBones,
}

impl Lift {
    pub(crate) fn bind(settings: &Settings, rig: &Rig) -> Result<Self, CannotBind> {
        Ok(Self { settings: settings.clone(), arm: TwoBones::bind(rig, Limb::Arm, Side::Left)? })
    }
}

impl Corrector for Lift {
    /// How far the hand has risen. Nothing is remembered anywhere else.
    type State = Motor;

    fn name(&self) -> &'static str {
        "lift"
    }

    fn channels(&self) -> Vec<Channel> {
        vec![Channel::new("height", "mm")]
    }

    fn init(&self, _: &FrameInput) -> Motor {
        Motor::default()
    }

    fn advance(&self, height: &mut Motor, input: &FrameInput, _: &Goals, _: &Pose, dt: Step) {
        let Settings { start_s, end_s, height_m, lag_s } = self.settings;
        let is_up = (start_s..end_s).contains(&input.rate.seconds_at(input.frame));
        height.follow(if is_up { height_m } else { 0.0 }, lag_s, dt.seconds());
    }

    fn apply(
        &self,
        height: &Motor,
        _: &FrameInput,
        _: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        self.arm.reach(pose, pose.position(self.arm.end) + DVec3::Y * height.position);
        out.report(1000.0 * height.position);
    }
}
