//! Adds a corrector of your own to the demo. Seeking, telemetry and the audit come with it.
//!
//!     cargo run --release --package stillpoint-review --example own_corrector

use std::error::Error;

use glam::DQuat;
use stillpoint_motion::{
    Pose,
    math::{Angle, slerp},
};
use stillpoint_review::{MemoryHost, Review, Setup};
use stillpoint_solver::{Channel, Corrector, FrameInput, Goals, Step, Telemetry};

/// Makes the head trail the take's, as if it were heavy.
struct HeavyHead {
    head: usize,
    lag_s: f64,
}

impl Corrector for HeavyHead {
    /// The head's rotation in the world. Nothing is remembered anywhere else.
    type State = DQuat;

    fn name(&self) -> &'static str {
        "heavy_head"
    }

    fn channels(&self) -> Vec<Channel> {
        vec![Channel::new("lag", "deg")]
    }

    fn init(&self, input: &FrameInput) -> DQuat {
        input.ghost.rotation(self.head)
    }

    fn advance(&self, rotation: &mut DQuat, _: &FrameInput, _: &Goals, pose: &Pose, dt: Step) {
        let share = dt.seconds() / (self.lag_s + dt.seconds());
        *rotation = slerp(*rotation, pose.rotation(self.head), share);
    }

    fn apply(
        &self,
        rotation: &DQuat,
        _: &FrameInput,
        _: &Goals,
        pose: &mut Pose,
        out: &mut Telemetry,
    ) {
        out.report(rotation.angle_from(pose.rotation(self.head)).to_degrees());
        pose.set_rotation(self.head, *rotation);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut review = Review::open(&Setup::demo(), &MemoryHost::default())?;
    let head = review.joint_named("head")?;
    review.player_mut().push(HeavyHead { head, lag_s: 0.2 });

    review.player_mut().seek(330);
    let row = review.telemetry_row(&review.channels_named(&["heavy_head".into()])?);
    println!("On frame 330 the head trails by {} degrees.", row["heavy_head.lag"]);

    if !review.player_mut().audit()?.passed() {
        return Err("the audit failed".into());
    }
    println!("The audit passed.");
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
