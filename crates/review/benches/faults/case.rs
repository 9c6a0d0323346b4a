//! A take with one fault planted in it, and what tells where that fault shows.

use glam::DVec3;
use stillpoint_motion::Role;
use stillpoint_review::{File, Host, Input, Layer, Origin, Review, Setup};

use crate::corpus::Corpus;

/// The corpus, and files that were made from it.
#[derive(Clone)]
pub(crate) struct Shelf<'a> {
    pub(crate) corpus: &'a Corpus,
    pub(crate) made: Vec<File>,
}

impl Host for Shelf<'_> {
    fn read(&self, input: &Input) -> Result<File, String> {
        let made = self.made.iter().find(|file| file.path == input.path);
        made.cloned().map_or_else(|| self.corpus.read(input), Ok)
    }
}

pub(crate) struct Case<'a> {
    pub(crate) kind: &'static str,
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) shelf: Shelf<'a>,
    pub(crate) untouched: Setup,
    pub(crate) faulty: Setup,
    /// The layer that a scan would judge.
    pub(crate) layer: Layer,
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
