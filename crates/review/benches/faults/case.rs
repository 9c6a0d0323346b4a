//! A take with one fault planted in it, and what tells where that fault shows.

use glam::DVec3;
use stillpoint_motion::{Role, Side};
use stillpoint_review::{File, Host, Input, Layer, Origin, Review, Setup};

use crate::{corpus::Corpus, takes::Take};

const MOST_DRAWS: usize = 200;

/// The corpus, and files that were made from it.
#[derive(Clone)]
pub(crate) struct Shelf<'a> {
    pub(crate) corpus: Option<&'a Corpus>,
    pub(crate) made: Vec<File>,
}

impl Host for Shelf<'_> {
    fn read(&self, input: &Input) -> Result<File, String> {
        let made = self.made.iter().find(|file| file.path == input.path);
        made.cloned().map_or_else(|| self.corpus.ok_or("there is no corpus")?.read(input), Ok)
    }
}

pub(crate) struct Case<'a> {
    pub(crate) name: String,
    pub(crate) origin: Origin,
    /// The one that accounts for the fault, if any does.
    pub(crate) setting: Option<String>,
    /// What a reviewer might write of it.
    pub(crate) note: &'static str,
    pub(crate) shelf: Shelf<'a>,
    pub(crate) setup: Setup,
    pub(crate) sighting: Sighting,
}

/// Where a person would see a fault.
#[derive(Clone, Copy)]
pub(crate) struct Sighting {
    pub(crate) frames: [u64; 2],
    pub(crate) joint: Role,
}

/// The major joints of one layer on every frame. No check has a part in what is read from them.
pub(crate) struct Film {
    pub(crate) fps: f64,
    roles: Vec<Role>,
    frames: Vec<Vec<DVec3>>,
}

impl Film {
    pub(crate) fn of(review: &Review, layer: Layer) -> Self {
        let all = Role::ALL.into_iter().filter(|role| role.is_major());
        let (roles, nodes): (Vec<_>, Vec<_>) = all
            .filter_map(|role| Some((role, review.joint_named(&role.to_string()).ok()?)))
            .unzip();
        Self::of_nodes(review, layer, roles, &nodes)
    }

    pub(crate) fn of_nodes(
        review: &Review,
        layer: Layer,
        roles: Vec<Role>,
        nodes: &[usize],
    ) -> Self {
        let mut frames = Vec::new();
        review.player().replay(0..=u64::MAX, |_, layers, _| {
            let pose = if layer == Layer::Solved { &layers.solved } else { &layers.ghost };
            frames.push(nodes.iter().map(|&node| pose.position(node)).collect());
        });
        Self { fps: review.inspect().fps, roles, frames }
    }

    pub(crate) fn at(&self, frame: usize, role: Role) -> DVec3 {
        self.roles
            .iter()
            .position(|&own| own == role)
            .map_or(DVec3::NAN, |index| self.frames[frame][index])
    }

    /// The frame and joint on which `measure` is greatest, if it reaches `least`. The ends are left out.
    pub(crate) fn worst(
        &self,
        least: f64,
        measure: impl Fn(usize, Role) -> f64,
    ) -> Option<Sighting> {
        let margin = (0.2 * self.fps) as usize;
        let places = (margin..self.frames.len().saturating_sub(margin))
            .flat_map(|frame| self.roles.iter().map(move |&role| (frame, role)));
        let measured = places.map(|(frame, role)| (measure(frame, role), frame as u64, role));
        let (_, frame, joint) =
            measured.filter(|(value, ..)| *value >= least).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Sighting { frames: [frame; 2], joint })
    }
}

pub(crate) fn between(random: &mut fastrand::Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

pub(crate) fn pick<T: Clone>(random: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[random.u32(..choices.len() as u32) as usize].clone()
}

/// The first of some random takes that `plant` has room in.
pub(crate) fn draw<'a, T>(
    takes: &'a [Take],
    random: &mut fastrand::Rng,
    plant: impl Fn(&Take, &mut fastrand::Rng) -> Option<T>,
) -> Option<(&'a Take, T)> {
    (0..MOST_DRAWS).find_map(|_| {
        let take = random.choice(takes)?;
        Some((take, plant(take, random)?))
    })
}

/// The joint at the top of the arm or leg that `joint` is part of. None for the trunk and the head.
pub(crate) fn part_of(joint: &str) -> Option<Role> {
    let tops =
        Side::BOTH.map(|side| [Role::LeftShoulder, Role::LeftUpperLeg].map(|role| side.of(role)));
    std::iter::successors(Role::from_name(joint), |role| role.parent())
        .find(|role| tops.as_flattened().contains(role))
}
