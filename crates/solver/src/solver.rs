use std::ops::RangeInclusive;

use stillpoint_motion::Pose;

use crate::{
    Channel, Contacts, FrameInput, Hash, HashError, Stack, Step, Take, Telemetry,
    clock::Time,
    hash::Hasher,
    stack::{Memory, Watch},
    take_state::TakeState,
};

/// Correctors have forgotten how they started by this time.
const SETTLING_S: f64 = 2.0;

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
    take_channels: Vec<Channel>,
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
}

/// Over each actor's solved pose and all its state, in turn.
pub(crate) fn hash_of<'a>(
    cursors: impl IntoIterator<Item = &'a Cursor>,
) -> Result<Hash, HashError> {
    let mut hasher = Hasher::default();
    for cursor in cursors {
        hasher.pose(&cursor.layers.solved)?;
        cursor.memory.hash(&mut hasher)?;
    }
    Ok(hasher.finish())
}

impl Solver {
    pub(crate) fn new(take: Take, contacts: Contacts, stack: Stack) -> Self {
        let take_channels =
            take.run_and_kind().map_or(Vec::new(), |(run, kind)| kind.channels(run));
        Self { take, contacts, stack, take_channels }
    }

    /// The take's, and then the correctors'.
    pub(crate) fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.take_channels.iter().chain(self.stack.channels())
    }

    /// The names of all that remember something: a run, and then the correctors.
    pub(crate) fn stages(&self) -> impl Iterator<Item = &'static str> {
        self.take.run_and_kind().map(|(_, kind)| kind.name()).into_iter().chain(self.stack.names())
    }

    fn input<'a>(
        &'a self,
        frame: u64,
        take: Option<&TakeState>,
        ghost: &'a Pose,
    ) -> FrameInput<'a> {
        let footing = take.map(|take| take.footing);
        let relief = footing.map_or_else(|| self.contacts.relief(frame), |own| own.relief);
        let (rate, contacts) = (self.take.rate(), &self.contacts);
        FrameInput { frame, rate, ghost, contacts, footing, relief }
    }

    /// A clip that is shorter than the clock holds its last frame.
    pub(crate) fn pose(
        &self,
        frame: u64,
        take: Option<&TakeState>,
        source: &mut Pose,
        ghost: &mut Pose,
    ) {
        self.take.pose(
            frame.min(self.take.last_frame()),
            take.map(|take| &take.run),
            source,
            ghost,
        );
    }

    /// One step on this solver's clock.
    pub(crate) fn step(&self) -> Time {
        Time::Advance(Step::at(self.take.rate()))
    }

    /// With correctors that have no history, except that a loop starts as it will end.
    pub(crate) fn start_at(&self, frame: u64) -> Cursor {
        let mut cursor = self.start_after(frame, None);
        let Some(lap) = self.contacts.lap.filter(|_| frame == 0) else { return cursor };
        for _ in 0..=self.take.rate().frames_in(SETTLING_S).div_ceil(lap) {
            (0..lap).for_each(|_| self.evaluate(&mut cursor, self.step()));
            cursor = self.start_after(0, Some(&cursor.memory));
        }
        cursor
    }

    fn start_after(&self, frame: u64, ended: Option<&Memory>) -> Cursor {
        let (mut source, mut ghost) = self.take.rest_poses();
        let take =
            self.take.run().map(|run| TakeState::on(frame, run, self.take.rate(), &self.contacts));
        self.pose(frame, take.as_ref(), &mut source, &mut ghost);
        if ghost.unsound_node().is_some() {
            ghost = self.take.rest_poses().1;
        }
        let mut cursor = Cursor {
            memory: self.stack.init(&self.input(frame, take.as_ref(), &ghost), take, ended),
            layers: Layers { source, solved: ghost.clone(), ghost },
            telemetry: vec![0.0; self.channels().count()],
        };
        self.evaluate(&mut cursor, Time::Frozen);
        cursor
    }

    /// Steps `cursor`, which must not be past `frames`, and visits it on each of them.
    pub(crate) fn play(
        &self,
        mut cursor: Cursor,
        frames: RangeInclusive<u64>,
        mut watch: impl Watch,
        mut visit: impl FnMut(&Cursor),
    ) {
        loop {
            if frames.contains(&cursor.memory.frame) {
                visit(&cursor);
            }
            if cursor.memory.frame >= *frames.end() {
                return;
            }
            self.evaluate_watched(&mut cursor, self.step(), &mut watch);
        }
    }

    pub(crate) fn evaluate(&self, cursor: &mut Cursor, time: Time) {
        self.evaluate_watched(cursor, time, |_, _, _| {});
    }

    /// The pose as each pass leaves it on the frame of `cursor`.
    pub(crate) fn passes(&self, cursor: &Cursor) -> Vec<Pose> {
        let mut poses = Vec::new();
        self.evaluate_watched(&mut cursor.duplicate(), Time::Frozen, |_, _, pose| {
            poses.push(pose.clone())
        });
        poses.resize(self.stack.names().count(), cursor.layers.solved.clone());
        poses
    }

    /// Evaluates, and gives a hash for each stage: of its state and of the pose that it leaves.
    pub(crate) fn trace(&self, cursor: &mut Cursor, time: Time) -> Result<Vec<Hash>, HashError> {
        let mut poses = Vec::new();
        self.evaluate_watched(cursor, time, |_, _, pose| poses.push(pose.clone()));
        if cursor.memory.take.is_some() {
            poses.insert(0, cursor.layers.ghost.clone());
        }
        let hash = |(index, pose): (usize, &Pose)| {
            let mut hasher = Hasher::default();
            hasher.pose(pose)?;
            cursor.memory.hash_state(index, &mut hasher).map(|()| hasher.finish())
        };
        poses.iter().enumerate().map(hash).collect()
    }

    pub(crate) fn evaluate_watched(&self, cursor: &mut Cursor, time: Time, watch: impl Watch) {
        let Cursor { memory, layers: Layers { source, ghost, solved }, telemetry } = cursor;
        let (own, correctors) = telemetry.split_at_mut(self.take_channels.len());
        let (rate, advances) = (self.take.rate(), matches!(time, Time::Advance(_)));
        memory.frame += u64::from(advances);
        if let Some((run, state)) = self.take.run().zip(memory.take.as_mut()) {
            if advances {
                state.advance(memory.frame, run, rate, &self.contacts);
            }
            state.report(run, rate, &mut Telemetry::new(own));
        }
        self.pose(memory.frame, memory.take.as_ref(), source, ghost);
        // Correctors that saw such a pose would never recover from it.
        if ghost.unsound_node().is_some() {
            solved.copy_from(ghost);
            return correctors.fill(0.0);
        }
        let input = self.input(memory.frame, memory.take.as_ref(), ghost);
        self.stack.evaluate(memory, &input, time, solved, correctors, watch);
    }
}
