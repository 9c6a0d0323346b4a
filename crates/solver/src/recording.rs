use std::cell::RefCell;

use glam::DVec3;
use stillpoint_motion::Pose;

use crate::{Channel, Corrector, FrameInput, Goals, Step, Take, Telemetry};

/// Motion that another engine made, on this solver's clock.
#[derive(Clone)]
pub struct Recording {
    take: Box<Take>,
    /// Where its own skeleton is posed on the way to the character. It carries nothing over.
    scratch: RefCell<Pose>,
}

impl Recording {
    /// The ghost of `take` is what was recorded.
    pub fn new(take: Take) -> Self {
        Self { scratch: RefCell::new(take.rest_poses().0), take: Box::new(take) }
    }

    pub(crate) fn pose(&self, frame: u64, character: &mut Pose) {
        self.take.pose(frame, None, &mut self.scratch.borrow_mut(), character);
    }
}

/// One of another engine's channels: a name, and values that each hold until the next.
pub struct RecordedChannel {
    pub name: String,
    /// Each with its time on the solver's clock, in order.
    pub samples: Vec<(f64, f64)>,
}

impl RecordedChannel {
    /// A time that was rounded in the file still falls on its frame.
    const ROUNDING_S: f64 = 0.001;

    pub(crate) fn at(&self, time_s: f64) -> f64 {
        let next = self.samples.partition_point(|&(then_s, _)| then_s <= time_s + Self::ROUNDING_S);
        self.samples.get(next.saturating_sub(1)).map_or(0.0, |&(_, value)| value)
    }
}

/// Stands in for all of another engine's correctors: it shows their output and their telemetry.
pub struct Recorded {
    /// With none, the pose is left as it is.
    pub motion: Option<Recording>,
    pub channels: Vec<RecordedChannel>,
}

impl Recorded {
    pub const NAME: &str = "recorded";
}

impl Corrector for Recorded {
    type State = ();

    fn name(&self) -> &'static str {
        Self::NAME
    }

    fn channels(&self) -> Vec<Channel> {
        self.channels.iter().map(|channel| Channel::new(&channel.name, "")).collect()
    }

    fn init(&self, _: &FrameInput) {}

    fn advance(&self, (): &mut (), _: &FrameInput, _: &Goals, _: &Pose, _: Step) {}

    fn apply(&self, (): &(), input: &FrameInput, _: &Goals, pose: &mut Pose, out: &mut Telemetry) {
        self.motion.iter().for_each(|motion| motion.pose(input.frame, pose));
        let time_s = input.rate.seconds_at(input.frame);
        self.channels.iter().for_each(|channel| out.report(channel.at(time_s)));
    }
}

/// One pass of another engine: it shows the pose that the engine had after it.
#[doc(hidden)]
pub struct RecordedPass {
    name: &'static str,
    motion: Recording,
    /// Each joint that its lane measures, and where that was before the pass. It carries nothing over.
    joints: RefCell<Vec<(usize, [DVec3; 2])>>,
    /// So are the morph weights.
    weights: RefCell<Vec<f64>>,
}

impl RecordedPass {
    /// A joint that only turns is measured this far from its centre, and a morph's whole weight counts as this.
    const LEVER_M: f64 = 0.1;

    pub fn new(name: &'static str, motion: Recording, joints: &[usize]) -> Self {
        let joints = joints.iter().map(|&node| (node, [DVec3::ZERO; 2]));
        Self { name, motion, joints: RefCell::new(joints.collect()), weights: RefCell::default() }
    }

    fn points(pose: &Pose, node: usize) -> [DVec3; 2] {
        [DVec3::Y, DVec3::Z].map(|axis| pose.point_on(node, axis * Self::LEVER_M))
    }
}

impl Corrector for RecordedPass {
    type State = ();

    fn name(&self) -> &'static str {
        self.name
    }

    fn channels(&self) -> Vec<Channel> {
        vec![Channel::new("correction", "mm")]
    }

    fn init(&self, _: &FrameInput) {}

    fn advance(&self, (): &mut (), _: &FrameInput, _: &Goals, _: &Pose, _: Step) {}

    fn apply(&self, (): &(), input: &FrameInput, _: &Goals, pose: &mut Pose, out: &mut Telemetry) {
        let mut joints = self.joints.borrow_mut();
        joints.iter_mut().for_each(|(node, before)| *before = Self::points(pose, *node));
        let mut weights = self.weights.borrow_mut();
        pose.all_morph_weights().clone_into(&mut weights);
        self.motion.pose(input.frame, pose);
        let morphed =
            weights.iter().zip(pose.all_morph_weights()).map(|(a, b)| Self::LEVER_M * (a - b));
        let moves = joints.iter().flat_map(|&(node, before)| {
            let after = Self::points(pose, node);
            [0, 1].map(|point| before[point].distance_squared(after[point]))
        });
        out.report(1000.0 * moves.chain(morphed.map(|own| own * own)).fold(0.0, f64::max).sqrt());
    }
}
