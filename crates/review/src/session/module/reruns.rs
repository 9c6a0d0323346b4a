//! Further runs of a module: with a stage off, with another parameter, or under other clocks.

use std::sync::Arc;

use serde_json::Value;
use stillpoint_motion::{Clip, Pose, Space};
use stillpoint_solver::{Player, RecordedPass, Recording, Stack};

use super::{
    Module, Plan, Request, Row,
    clips::Clips,
    figure::Figure,
    header::{Header, Object},
    tape::Tape,
};
use crate::{
    document::{Failure, Job, json},
    session::Session,
};

/// How many runs are held at once.
const BATCH: usize = 4;

/// One thing that is changed for a run.
#[derive(Clone)]
pub(crate) enum Variant<'a> {
    Off(&'a str),
    Param(&'a str, Value),
}

/// A run, with the pose of every one of the module's objects.
pub(crate) struct Probe {
    pub(crate) header: Header,
    /// Those that it has reached.
    pub(crate) rows: Vec<Row>,
    clip: Arc<Clip>,
    /// In metres.
    pub(crate) rest: Pose,
}

impl Probe {
    pub(crate) fn pose(&self, row: usize, pose: &mut Pose) {
        let rate = self.clip.key_rate().unwrap_or(stillpoint_motion::Rate::DEFAULT);
        self.clip.sample(self.clip.time_of(row as u64, rate), pose);
    }
}

/// Whether the poses of one are poses of the other.
pub(super) fn are_same(one: &[Object], other: &[Object]) -> bool {
    let is_same =
        |(a, b): (&Object, &Object)| (a.parent, a.values[3].len()) == (b.parent, b.values[3].len());
    one.len() == other.len() && one.iter().zip(other).all(is_same)
}

impl Module {
    /// The run on screen, but by another `plan`.
    pub(crate) fn request(&self, plan: Plan) -> Request {
        let mut request = self.main.clone();
        (request.plan, request.is_main) = (plan, false);
        request
    }

    fn run(&self, requests: &[Request]) -> impl Iterator<Item = Result<Tape, Failure>> + use<'_> {
        let job =
            |request| Job { request: json::to_value(request).to_string(), ..self.job.clone() };
        self.runner.run(&Vec::from_iter(requests.iter().map(job))).into_iter().map(|run| {
            let tape = Tape::read(&run.map_err(Failure::Reported)?.tape, false)?;
            match &tape.header.stop {
                Some(stop) if tape.header.rows == 0 => Err(Failure::RunStopped(stop.in_words())),
                _ if !are_same(tape.objects(), &self.objects) => Err(Failure::UnsteadyFigure),
                _ => Ok(tape),
            }
        })
    }
}

impl Session {
    /// Hands `visit` the index and a player of each of `variants` that runs through `frames`. It is true of those frames alone.
    pub(crate) fn play_variants(
        &self,
        variants: &[Variant],
        frames: [u64; 2],
        mut visit: impl FnMut(usize, Player),
    ) {
        let Some(module) = &self.actor().module else { return };
        let request = |variant: &Variant| {
            let mut request = module.request(Plan::straight(frames));
            match variant.clone() {
                Variant::Off(stage) => _ = request.stages.insert(stage.into(), false),
                Variant::Param(name, value) => _ = request.params.insert(name.into(), value),
            }
            request
        };
        let player = |tape: Result<Tape, Failure>| {
            let tape = tape.ok().filter(|tape| tape.header.stop.is_none())?;
            let clip =
                Clips::new(&module.figure, &tape, module.rate, frames).of(&tape.motion()).ok()?;
            let (motion, mut stack) =
                (Recording::new(self.player().take().of_clip(&clip)), Stack::default());
            stack.push(RecordedPass::new("variant", motion, &[]));
            Some(self.player().with_stack(stack))
        };
        let requests = Vec::from_iter(variants.iter().map(request));
        let tapes = requests.chunks(BATCH).flat_map(|batch| module.run(batch));
        tapes
            .map(player)
            .enumerate()
            .for_each(|(index, own)| own.into_iter().for_each(|own| visit(index, own)));
    }

    /// Runs the chosen actor's `module` for each of `requests`, side by side.
    pub(crate) fn probe(
        &self,
        module: &Module,
        requests: &[Request],
    ) -> Vec<Result<Probe, Failure>> {
        let scene_m =
            self.actor().take.space.metres_per_unit * module.figure.model_from_scene.scale.x;
        let world_from_scene =
            Space { metres_per_unit: scene_m, ..Space::WORLD }.world_from_model();
        let probe = |(tape, request): (Result<Tape, Failure>, &Request)| {
            let tape = tape?;
            let figure = Figure::of(tape.objects(), 0..tape.objects().len())?;
            let last = tape.header.rows.checked_sub(1).ok_or(Failure::BadTape)?;
            let clip =
                Clips::new(&figure, &tape, module.rate, [0, last as u64]).of(&tape.motion())?;
            let rows = request.plan.rows().take(tape.header.rows).collect();
            let rest = Pose::rest(&figure.model.skeleton, world_from_scene);
            Ok(Probe { header: tape.header, rows, clip, rest })
        };
        module.run(requests).zip(requests).map(probe).collect()
    }
}
