//! The parameters of SMPL, SMPL-H and SMPL-X: a turn for each joint, and where the body is.

use glam::{DQuat, DVec3};
use stillpoint_motion::{Transform, math::turn_of};

use super::{
    array::Array,
    body_model::BodyModel,
    builds::Build,
    layouts::Layout,
    legs,
    numbers::matrix_turns,
    takes::{Keys, Rig},
    value::Value,
};

/// The names that projects give to each part. Those in the world come before those in a camera's space.
pub(super) const POSES: [&str; 6] =
    ["pose_world", "poses", "smpl_poses", "pose", "pose_aa", "fullpose"];
const ROOT: [&str; 2] = ["root_orient", "global_orient"];
const BODY: [&str; 2] = ["pose_body", "body_pose"];
const TRAVEL: [&str; 7] = [
    "trans_world",
    "trans",
    "transl",
    "smpl_trans",
    "root_trans",
    "translation",
    "root_translation",
];
const BODY_JOINTS: usize = 22;

/// The turns of some joints, `[samples, frames, joints, 3 or 9]`: an axis as long as the angle, or a matrix.
fn turns_in(array: &Array, counts: &[usize]) -> Option<Array> {
    let shape = array.shape();
    let tails =
        counts.iter().flat_map(|&count| [vec![count, 3, 3], vec![count, 3], vec![3 * count]]);
    let tail =
        tails.into_iter().find(|tail| shape.ends_with(tail) && shape.len() <= tail.len() + 2)?;
    let mut leading = (0..shape.len() - tail.len()).rev();
    let (frames, samples) = (leading.next(), leading.next());
    let own = (shape.len() - tail.len()..shape.len()).map(Some);
    let array = array.arranged(&Vec::from_iter([samples, frames].into_iter().chain(own)));
    Some(if tail.len() == 1 { array.split(2, 3) } else { array })
}

/// Of `[frames, joints, ...]`.
fn decoded(turns: &Array) -> Vec<DQuat> {
    match turns.shape() {
        [_, _, 3, 3] => matrix_turns(turns),
        _ => turns.points().into_iter().map(turn_of).collect(),
    }
}

/// The arrays of a dict that holds SMPL's parameters.
pub(super) struct Parameters {
    pub(super) layout: &'static Layout,
    /// Each with its key, in the order of the joints.
    parts: Vec<(&'static str, Array)>,
    /// `[samples, frames, 1, 3]`.
    travel: Option<(&'static str, Array)>,
    /// AIST++ stores its travel in the units of its cameras.
    travel_scale: f64,
    betas: Option<Array>,
}

/// One sample of them.
pub(super) struct Sample {
    /// Frame after frame.
    turns: Vec<DQuat>,
    travel: Vec<DVec3>,
    betas: Vec<f64>,
}

impl Parameters {
    pub(super) fn find(dict: &Value) -> Option<Self> {
        let part = |keys: &[&'static str], counts: &[usize]| {
            keys.iter().find_map(|&key| Some((key, turns_in(&dict.get(key)?.to_array()?, counts)?)))
        };
        let cut =
            |(key, own): (_, Array)| (key, own.cut(2, if own.shape()[2] == 23 { 21 } else { 22 }));
        let body = part(&BODY, &[21, 23]);
        let root = part(&ROOT, &[1]).map(|(key, own)| {
            // `[frames, 3, 3]` is a matrix a frame where the body has matrices, and no batch.
            let are_matrices = body.as_ref().is_some_and(|own| own.1.shape().len() == 5);
            match (are_matrices, own.shape()) {
                (true, [_, 3, 1, 3]) => {
                    (key, own.arranged(&[None, Some(0), Some(2), Some(1), Some(3)]))
                }
                _ => (key, own),
            }
        });
        let parts = match (root, body) {
            (Some(root), Some(body)) => {
                let each = || {
                    Some(vec![
                        part(&["left_hand_pose"], &[15])?,
                        part(&["right_hand_pose"], &[15])?,
                    ])
                };
                let hands = part(&["pose_hand"], &[30]).map(|both| vec![both]).or_else(each);
                [vec![root, cut(body)], hands.unwrap_or_default()].concat()
            }
            // SMPL's two hand joints turn nothing that a character has.
            _ => part(&POSES, &[22, 24, 52, 55])
                .map(|own| vec![if own.1.shape()[2] == 24 { cut(own) } else { own }])?,
        };
        Some(Self {
            layout: Layout::with(parts.iter().map(|(_, own)| own.shape()[2]).sum())?,
            parts,
            travel: part(&TRAVEL, &[1]).filter(|(_, own)| own.shape().len() == 4),
            travel_scale: dict.get("smpl_scaling").and_then(Value::to_number).unwrap_or(1.0),
            betas: dict.array_under(&["betas"]).map(|(_, own)| own),
        })
    }

    /// How many samples it has, and how many frames each.
    pub(super) fn size(&self) -> Result<[usize; 2], String> {
        let size = |array: &Array| [array.shape()[0], array.shape()[1]];
        let (first, own) = (self.parts[0].0, size(&self.parts[0].1));
        match self.parts.iter().chain(&self.travel).find(|(_, other)| size(other) != own) {
            None => Ok(own),
            Some((key, other)) => {
                let frames = |[samples, frames]: [usize; 2]| samples.saturating_mul(frames);
                Err(format!(
                    "`{first}` has {} frames, but `{key}` has {}",
                    frames(own),
                    frames(size(other))
                ))
            }
        }
    }

    pub(super) fn has_travel(&self) -> bool {
        self.travel.is_some()
    }

    /// The first `frames` of the sample at `index`.
    pub(super) fn sample(&self, index: usize, frames: usize) -> Result<Sample, String> {
        let sound = |(key, array): &(&str, Array), limit: f64| {
            let own = array.row(index).cut(0, frames);
            let numbers = own.numbers();
            match numbers.iter().position(|number| number.is_nan() || number.abs() > limit) {
                None => Ok(own),
                Some(at) => Err(format!(
                    "`{key}` has {} on frame {}, which is no number of radians or metres",
                    numbers[at],
                    at / (numbers.len() / frames)
                )),
            }
        };
        let parts = self.parts.iter().map(|part| sound(part, 20.0).map(|own| decoded(&own)));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        let of_frame =
            |frame| parts.iter().flat_map(move |own| own.chunks(own.len() / frames).nth(frame));
        let travel = match &self.travel {
            Some(travel) => sound(travel, 1e12)?.points(),
            None => vec![DVec3::ZERO; frames],
        };
        let mut betas = self.betas.clone();
        while let Some(own) = betas.take_if(|own| own.shape().len() > 1) {
            let is_by_sample = own.rows() == self.parts[0].1.rows();
            betas = Some(own.row(if is_by_sample { index } else { own.rows() / 2 }));
        }
        let scale = Some(self.travel_scale).filter(|own| (1e-6..1e6).contains(own)).unwrap_or(1.0);
        Ok(Sample {
            turns: (0..frames).flat_map(of_frame).flatten().copied().collect(),
            travel: travel.into_iter().map(|own| own / scale).collect(),
            betas: betas
                .filter(|own| own.count() <= 1000)
                .map(|own| own.numbers())
                .unwrap_or_default(),
        })
    }
}

/// The body that a file's takes play on.
pub(super) enum Body<'a> {
    /// Ours, with legs that are fitted to each take, which has this many frames a second.
    Own(Build, f64),
    Named(&'a BodyModel),
}

/// The skeleton that `samples` share, and the keys of each. There is at least one.
pub(super) fn takes(
    layout: &'static Layout,
    samples: Vec<Sample>,
    body: &Body,
) -> (Rig, Vec<Keys>) {
    let (count, mut first) = (layout.joints.len(), None);
    let keys = |Sample { turns, travel, betas }| {
        let offsets = match *body {
            Body::Own(build, fps) => {
                let mut offsets = build.offsets_m(layout);
                offsets[0] = build.rest_pelvis_m();
                legs::fit(&mut offsets[..BODY_JOINTS], &turns, &travel, fps);
                offsets
            }
            Body::Named(model) => model.offsets_m(layout, &betas),
        };
        let mut keys = Keys::new(count);
        for (turns, travel) in turns.chunks_exact(count).zip(travel) {
            let local = |(&offset, &rotation)| Transform {
                rotation,
                ..Transform::from_translation(offset)
            };
            let mut locals = Vec::from_iter(offsets.iter().zip(turns).map(local));
            // The body turns about its pelvis, so the way from `trans` to that does not turn.
            locals[0].translation += travel;
            keys.push(&locals);
        }
        first.get_or_insert(offsets);
        keys
    };
    let keys = samples.into_iter().map(keys).collect();
    (Rig { layout, offsets: first.unwrap_or_default(), has_turns: true }, keys)
}
