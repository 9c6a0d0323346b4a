//! Correctors with bugs, which are registered as a team's own would be and run at their defaults.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DQuat, DVec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{
    Pose, Role,
    math::{Turn, smoothstep},
};
use stillpoint_review::{Input, Origin, Registry, Setup};
use stillpoint_solver::{CannotBind, Corrector, FrameInput, Goals, Rig, Step, Telemetry};

use crate::{
    case::{Case, Shelf, Sighting, pick},
    corpus::FEMALE,
    takes::Take,
};

/// Each corrector does its work from this second to that, and again in every period.
const WORK_S: [f64; 2] = [1.3, 2.6];
const PERIOD_S: f64 = 3.5;

/// They all have the same settings, of which at most one has to do with the bug.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Settings {
    lean_deg: f64,
    blend_s: f64,
    damping: f64,
    filter: bool,
    short_way: bool,
    cache: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lean_deg: 3.0,
            blend_s: 0.02,
            damping: 0.2,
            filter: false,
            short_way: false,
            cache: true,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Bug {
    /// It comes in with no blend.
    Snap,
    /// Its spring rings.
    Ring,
    /// It passes on the noise of its target.
    Noise,
    /// It rolls the long way round.
    Roll,
    /// It goes on showing a pose that it has cached.
    Stale,
    /// It takes a length in the wrong unit, and lowers the body.
    Sink,
    /// It adds up an offset that should be let go.
    Creep,
    None,
}

/// Its name, its bug, its joint, the setting that accounts for it, and a reviewer's note.
const ALL: [(&str, Bug, Role, Option<&str>, &str); 9] = [
    ("aim", Bug::Snap, Role::RightUpperArm, Some("blend_s"), "the arm snaps"),
    ("look", Bug::Ring, Role::Head, Some("damping"), "the head wobbles"),
    ("reach", Bug::Noise, Role::LeftLowerArm, Some("filter"), "shaky"),
    ("wrist", Bug::Roll, Role::RightLowerArm, Some("short_way"), "twisted"),
    ("carry", Bug::Stale, Role::LeftUpperArm, Some("cache"), "the arm freezes"),
    ("terrain", Bug::Sink, Role::Hips, None, "he sinks"),
    ("balance", Bug::Creep, Role::Hips, None, "sliding"),
    ("breathe", Bug::None, Role::Spine, None, ""),
    ("shrug", Bug::None, Role::LeftUpperArm, None, ""),
];
pub(crate) const BUGS: usize = 7;

struct Buggy {
    bug: Bug,
    node: usize,
    /// The limb's own axis and one across it, as its joint sees them.
    axes: [DVec3; 2],
    settings: Settings,
}

fn bind<const INDEX: usize>(settings: &Settings, rig: &Rig) -> Result<Buggy, CannotBind> {
    let ((_, bug, role, ..), body) = (ALL[INDEX], rig.body()?);
    let node = body.roles().get(role).ok_or(CannotBind(format!("the rig has no {role}")))?;
    Ok(Buggy {
        bug,
        node,
        axes: [DVec3::X, DVec3::Z].map(|axis| body.joint_from_body(role) * axis),
        settings: settings.clone(),
    })
}

impl Corrector for Buggy {
    /// The joint's turn from its parent when the work began.
    type State = DQuat;

    fn name(&self) -> &'static str {
        "buggy"
    }

    fn init(&self, _: &FrameInput) -> DQuat {
        DQuat::IDENTITY
    }

    fn advance(&self, cached: &mut DQuat, input: &FrameInput, _: &Goals, pose: &Pose, _: Step) {
        if input.rate.seconds_at(input.frame) % PERIOD_S < WORK_S[0] {
            *cached = pose.locals()[self.node].rotation;
        }
    }

    fn apply(
        &self,
        cached: &DQuat,
        input: &FrameInput,
        _: &Goals,
        pose: &mut Pose,
        _: &mut Telemetry,
    ) {
        let (Self { node, axes: [along, across], settings, .. }, time_s) =
            (self, input.rate.seconds_at(input.frame));
        let (since_s, left_s) = (time_s % PERIOD_S - WORK_S[0], WORK_S[1] - time_s % PERIOD_S);
        let share = smoothstep(since_s.min(left_s) / 0.25);
        let mut turn = |axis: &DVec3, degrees: f64| {
            pose.set_rotation(
                *node,
                pose.rotation(*node) * DQuat::about(*axis, degrees.to_radians()),
            )
        };
        turn(across, settings.lean_deg * libm::sin(PI * time_s / PERIOD_S));
        match self.bug {
            Bug::Snap => turn(
                across,
                25.0 * smoothstep(since_s / settings.blend_s.max(1e-6)) * smoothstep(left_s / 0.6),
            ),
            Bug::Ring => turn(
                across,
                7.0 * share
                    * libm::exp(-settings.damping * TAU * since_s.max(0.0) * settings.damping)
                    * libm::sin(TAU * 4.5 * since_s),
            ),
            Bug::Noise if !settings.filter => {
                turn(across, 6.0 * share * libm::sin(TAU * 11.0 * since_s))
            }
            Bug::Roll if !settings.short_way => turn(along, 175.0 * share),
            Bug::Stale if settings.cache && since_s >= 0.0 && left_s > 0.0 => {
                let parent = pose.rotation(*node) * pose.locals()[*node].rotation.conjugate();
                pose.set_rotation(*node, parent * *cached);
            }
            Bug::Sink => pose.set_position(*node, pose.position(*node) - DVec3::Y * 0.1 * share),
            Bug::Creep => {
                let slid =
                    (time_s / PERIOD_S).floor() + smoothstep(since_s / (WORK_S[1] - WORK_S[0]));
                pose.set_position(*node, pose.position(*node) + DVec3::X * 0.3 * slid);
            }
            _ => {}
        }
    }
}

/// The built-in correctors, two harmless ones, and the one with the bug among those.
fn registry_with(bug: usize) -> Registry {
    let binds = [
        bind::<0>, bind::<1>, bind::<2>, bind::<3>, bind::<4>, bind::<5>, bind::<6>, bind::<7>,
        bind::<8>,
    ];
    [BUGS, bug, BUGS + 1]
        .into_iter()
        .fold(Registry::default(), |registry, index| registry.with(ALL[index].0, binds[index]))
}

pub(crate) fn plant<'a>(
    bug: usize,
    take: &Take,
    shelf: &Shelf<'a>,
    random: &mut Rng,
) -> Option<Case<'a>> {
    let (name, kind, joint, setting, note) = ALL[bug];
    let periods = (take.bvh.rows.len() as f64 / take.about.fps - WORK_S[1] - 0.1) / PERIOD_S;
    let start_s = (periods >= 0.0).then(|| f64::from(random.u32(..=periods as u32)) * PERIOD_S)?;
    let [start, end] = WORK_S.map(|time_s| ((start_s + time_s) * take.about.fps) as u64);
    let character = shelf.corpus.and_then(|_| pick(random, &[None, Some(FEMALE)]));
    let setup = Setup::new(&registry_with(bug))
        .with_take(Input::at(&take.file.path))
        .with_character(character.map(Input::at));
    Some(Case {
        name: format!("{} {character:?} {name}", take.file.path),
        origin: Origin::Solver(name),
        setting: setting.map(|setting| format!("correctors.{name}.{setting}")),
        note,
        shelf: Shelf { made: vec![take.file.clone()], ..*shelf },
        setup,
        sighting: Sighting { frames: [start, if kind == Bug::Snap { start } else { end }], joint },
    })
}
