//! A user's solver module as a take. Its state cannot be saved, so every pose is from one unbroken
//! run of a fresh instance, and the run's poses are kept. Any other question is another run.

mod clips;
mod doubts;
mod figure;
mod header;
mod log;
mod request;
mod reruns;
mod settings;
mod tape;
mod twins;

use std::sync::Arc;

use glam::DVec3;
use stillpoint_motion::{Capsule, Clip, Guess, Rate};
use stillpoint_solver::{Channel, RecordedChannel, RecordedPass, Recording, Stack, Take};

use self::{clips::Clips, figure::Figure, header::Object, tape::Tape};
pub use self::{header::Reads, settings::Stage};
pub(crate) use self::{
    header::{Param, StopKind},
    request::{ALL_STAGES, Plan, Request, Row},
    reruns::{Probe, Variant},
};
use super::{LoadedModel, LoadedRig, Loader};
use crate::document::{
    Failure, Job, Runner, file_name, json,
    setup::{ActorSetup, ModelRef, SpaceSetup},
};

/// A smaller difference between the module's floor and its feet is worth no warning.
const LEAST_FLOOR_GAP_M: f64 = 0.08;

/// What Stillpoint warns that it does not read of a character. A module's own libraries do.
const SIMULATED: [&str; 3] = ["spring bones", "VRMC_springBone", "VRMC_node_constraint"];

pub(crate) struct Module {
    name: String,
    runner: Arc<dyn Runner>,
    /// With all that it has loaded pinned.
    job: Job,
    /// The run on screen.
    main: Request,
    rate: Rate,
    last_frame: u64,
    figure: Figure,
    objects: Vec<Object>,
    pub(crate) params: Vec<Param>,
    pub(crate) stages: Vec<Stage>,
    /// The pose after each pass that is on.
    passes: Vec<(&'static str, Arc<Clip>)>,
    /// Until it is bound.
    log: Vec<(Channel, RecordedChannel)>,
    /// In the units and axes of its figure.
    pub(super) props: Vec<Capsule>,
    /// The path that it loads its character by.
    pub(crate) character: Option<String>,
    /// Why its run ended early, if it did.
    pub(crate) stop: Option<String>,
    /// Those nodes that any stage moves, and the morph targets likewise, each with its node and its name.
    pub(crate) moving: Vec<usize>,
    pub(crate) moving_morphs: Vec<(usize, usize, String)>,
}

impl Module {
    /// Runs the module that is the take of `actor`, and its ghost. The model has the ghost as its one clip.
    pub(super) fn load(
        actor: &ActorSetup,
        input: usize,
        rate: Rate,
        loader: &mut Loader,
    ) -> Result<(Self, LoadedModel), Failure> {
        let (index, runner, mut job) = loader.fetch_module(input)?;
        let name = job.module.name().to_owned();
        let of_module = |cause: Failure| cause.of(&name);
        settings::check_applies(actor).map_err(of_module)?;
        let main = Request::main(actor, rate);
        let jobs = [&main, &main.ghost()]
            .map(|own| Job { request: json::to_value(own).to_string(), ..job.clone() });
        let mut tapes = Vec::new();
        for (run, is_main) in runner.run(&jobs).into_iter().zip([true, false]) {
            let run = run.map_err(Failure::Reported)?;
            run.loaded.iter().for_each(|(path, file)| loader.pin(&mut job, index, path, file));
            tapes.push(Tape::read(&run.tape, is_main).map_err(of_module)?);
        }
        let [tape, ghost] =
            <[Tape; 2]>::try_from(tapes).map_err(|_| of_module(Failure::BadTape))?;

        // A bad parameter is the likeliest cause of any failure that follows.
        let in_setup = |bad| LoadedModel::error_in(&name, actor, bad);
        tape.header
            .params
            .iter()
            .try_for_each(|own| settings::check_params(own, actor))
            .map_err(in_setup)?;
        let stages = tape
            .header
            .made
            .as_ref()
            .map(|made| settings::stages_of(made, actor))
            .transpose()
            .map_err(in_setup)?;
        let (rows, stop) = match (tape.header.rows, ghost.header.rows) {
            (rows, fewer) if fewer < rows => {
                let stop = ghost.header.stop.as_ref();
                (
                    fewer,
                    stop.map(|own| {
                        format!("with only its base stages running, {}", own.in_words())
                    }),
                )
            }
            (rows, _) => (rows, tape.header.stop.as_ref().map(|own| own.in_words())),
        };
        let (Some((made, stages)), 1..) = (tape.header.made.as_ref().zip(stages), rows) else {
            return Err(of_module(stop.map_or(Failure::BadTape, Failure::RunStopped)));
        };
        if !reruns::are_same(tape.objects(), ghost.objects()) {
            return Err(of_module(Failure::UnsteadyFigure));
        }

        let figure = match &made.character {
            Some(path) => {
                let earlier = std::mem::take(&mut loader.warnings);
                let model = loader.load_for_module(&mut job, index, path)?;
                loader.warnings.retain(|own| !SIMULATED.iter().any(|what| own.contains(what)));
                loader.warnings.splice(0..0, earlier);
                Figure::of_character(&made.nodes, file_name(path), model)
            }
            None => Figure::of_joints(&made.nodes),
        };
        let (figure, frames) = (figure.map_err(of_module)?, [0, rows as u64 - 1]);
        let (ghost_clip, passes) = {
            let mut clips = Clips::new(&figure, &tape, rate, frames);
            let names = stages.iter().filter(|own| own.enabled && !own.base).map(|own| own.name);
            let passes = names.zip(tape.after_each_pass(&ghost));
            let passes = passes.map(|(name, motion)| Ok((name, clips.of(&motion)?)));
            let passes = passes.collect::<Result<Vec<_>, Failure>>().map_err(of_module)?;
            (clips.of(&ghost.motion()).map_err(of_module)?, passes)
        };

        loader.warnings.extend(
            stop.iter()
                .map(|stop| format!("{name}: {stop}. The review ends on frame {}", frames[1])),
        );
        loader.warnings.extend(
            doubts::of([&tape, &ghost], &figure, &stages)
                .into_iter()
                .map(|doubt| format!("{name}: {doubt}")),
        );
        let is_taken = |own: &str| {
            ["frame", "seconds"].contains(&own)
                || stages.iter().any(|stage| own.strip_suffix(".correction") == Some(stage.name))
        };
        let place =
            |end: [f64; 3]| figure.model_from_scene.to_affine().transform_point3(DVec3::from(end));
        let props = made
            .props
            .iter()
            .map(|own| Capsule { ends: own.ends.map(place), radius_m: own.radius_m });
        let mut model = figure.model.clone();
        model.clips = vec![ghost_clip];
        let module = Self {
            log: log::of(&tape, rate, is_taken),
            props: props.collect(),
            moving: figure.moving_nodes(&tape),
            moving_morphs: figure.moving_morphs(&tape),
            character: made.character.clone(),
            objects: made.nodes.clone(),
            params: tape.header.params.clone().unwrap_or_default(),
            name: name.clone(),
            runner,
            job,
            main,
            rate,
            last_frame: frames[1],
            figure,
            stages,
            passes,
            stop,
        };
        Ok((
            module,
            LoadedModel {
                name,
                origin: ModelRef::Input(index),
                model,
                last_body: Default::default(),
            },
        ))
    }

    /// As [`LoadedRig::settle`], but in the module's own world, whose floor is at 0.
    pub(super) fn settle(
        &self,
        source: LoadedModel,
        ghost: &Clip,
        actor: &mut ActorSetup,
    ) -> Result<LoadedRig, Failure> {
        let SpaceSetup { metres_per_unit, up, floor_m } = &mut actor.take.space;
        let is_floor_open = floor_m.is_none();
        metres_per_unit.get_or_insert(self.figure.space.metres_per_unit);
        up.get_or_insert(self.figure.space.up);
        floor_m.get_or_insert(0.0);
        let mut rig = LoadedRig::settle(source, ghost, &mut actor.roles, &mut actor.take.space)?;
        if let Some(body) = rig.body.as_ref().filter(|_| is_floor_open) {
            let guess_m = Guess::of_floor(rig.space, &rig.source.model, ghost, Some(body)).value;
            rig.rivals.floor_m = Some(guess_m).filter(|own| own.abs() > LEAST_FLOOR_GAP_M);
        }
        Ok(rig)
    }

    /// Its passes and its channels, for the `take` of its ghost. Their lanes measure `joints`.
    pub(super) fn bind(&mut self, take: &Take, joints: &[usize]) -> Stack {
        let mut stack = Stack::default().with_log(std::mem::take(&mut self.log));
        for (name, clip) in &self.passes {
            stack.push(RecordedPass::new(name, Recording::new(take.of_clip(clip)), joints));
        }
        stack
    }

    pub(crate) fn runner(&self) -> Arc<dyn Runner> {
        self.runner.clone()
    }

    /// Refuses where its run ended early.
    pub(crate) fn check_is_whole(&self) -> Result<(), Failure> {
        let Some(stop) = &self.stop else { return Ok(()) };
        let (last, part_s) =
            (self.last_frame, (1e4 * self.rate.seconds_at(self.last_frame)).floor() / 1e4);
        let words =
            format!("{stop}. To use only frames 0 to {last}, set take.duration_s to {part_s}");
        Err(Failure::RunStopped(words).of(&self.name))
    }
}
