use std::ops::RangeInclusive;

use stillpoint_motion::Pose;

use crate::{
    Contacts, FrameInput, Hash, HashError, Stack, Step, Take, clock::Time, hash::Hasher,
    stack::Memory,
};

/// The three poses of one frame. They come out of one call, so none can trail.
#[derive(Clone, Debug, PartialEq)]
pub struct Layers {
    /// The take on its own skeleton.
    pub source: Pose,
    /// The take on the character, with no corrector.
    pub ghost: Pose,
    pub solved: Pose,
}

/// What decides the poses. Playing never changes it.
pub(crate) struct Solver {
    pub(crate) take: Take,
    pub(crate) contacts: Contacts,
    pub(crate) stack: Stack,
}

/// A place in the take, with what the solver gave there.
pub(crate) struct Cursor {
    pub(crate) memory: Memory,
    pub(crate) layers: Layers,
    pub(crate) telemetry: Vec<f64>,
}

impl Cursor {
    pub(crate) fn duplicate(&self) -> Self {
        Self {
            memory: self.memory.duplicate(),
            layers: self.layers.clone(),
            telemetry: self.telemetry.clone(),
        }
    }

    pub(crate) fn hash(&self) -> Result<Hash, HashError> {
        let mut hasher = Hasher::default();
        hasher.pose(&self.layers.solved)?;
        self.memory.hash(&mut hasher)?;
        Ok(hasher.finish())
    }
}

impl Solver {
    fn input<'a>(&'a self, frame: u64, ghost: &'a Pose) -> FrameInput<'a> {
        FrameInput { frame, rate: self.take.rate(), ghost, contacts: &self.contacts }
    }

    /// One step on this solver's clock.
    pub(crate) fn step(&self) -> Time {
        Time::Advance(Step::at(self.take.rate()))
    }

    pub(crate) fn start_at(&self, frame: u64) -> Cursor {
        let (mut source, mut ghost) = self.take.rest_poses();
        self.take.pose(frame, &mut source, &mut ghost);
        let mut cursor = Cursor {
            memory: self.stack.init(&self.input(frame, &ghost)),
            layers: Layers { source, solved: ghost.clone(), ghost },
            telemetry: vec![0.0; self.stack.channels().len()],
        };
        self.evaluate(&mut cursor, Time::Frozen);
        cursor
    }

    /// Steps `cursor`, which must not be past `frames`, and visits it on each of them.
    pub(crate) fn play(
        &self,
        mut cursor: Cursor,
        frames: RangeInclusive<u64>,
        mut visit: impl FnMut(&Cursor),
    ) {
        loop {
            if frames.contains(&cursor.memory.frame) {
                visit(&cursor);
            }
            if cursor.memory.frame >= self.take.last_frame().min(*frames.end()) {
                return;
            }
            self.evaluate(&mut cursor, self.step());
        }
    }

    pub(crate) fn evaluate(&self, cursor: &mut Cursor, time: Time) {
        self.evaluate_watched(cursor, time, |_| {});
    }

    /// Evaluates, and gives a hash for each corrector: of its state and of the pose that it leaves.
    pub(crate) fn trace(&self, cursor: &mut Cursor, time: Time) -> Result<Vec<Hash>, HashError> {
        let mut poses = Vec::new();
        self.evaluate_watched(cursor, time, |pose| poses.push(pose.clone()));
        let hash = |(index, pose): (usize, &Pose)| {
            let mut hasher = Hasher::default();
            hasher.pose(pose)?;
            cursor.memory.hash_state(index, &mut hasher).map(|()| hasher.finish())
        };
        poses.iter().enumerate().map(hash).collect()
    }

    pub(crate) fn evaluate_watched(
        &self,
        cursor: &mut Cursor,
        time: Time,
        after_each: impl FnMut(&Pose),
    ) {
        let frame = cursor.memory.frame + u64::from(matches!(time, Time::Advance(_)));
        let Layers { source, ghost, solved } = &mut cursor.layers;
        self.take.pose(frame, source, ghost);
        self.stack.evaluate(
            &mut cursor.memory,
            &self.input(frame, ghost),
            time,
            solved,
            &mut cursor.telemetry,
            after_each,
        );
    }
}
