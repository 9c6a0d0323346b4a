//! One curve of a review, as the page draws and edits it.

use glam::{DVec2, dvec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{ClipId, Easing, Key, KeyEdit, Keys, Property};

use crate::{
    document::{
        Error, Failure, Setup,
        setup::{TrackEdit, registered},
    },
    session::{Session, at_time, difference, keys_of},
};

/// Past this many in view, keys would only hide the line.
const MOST_SHOWN_KEYS: usize = 400;
const COLUMNS: f64 = 1500.0;
/// A press this near a key means that key.
const ON_KEY_PX: f64 = 9.0;

/// Which curve is meant.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
#[doc(hidden)]
pub enum CurveChoice {
    /// Of the take's own skeleton, over the timeline of its file.
    Joint { clip: ClipId, joint: String, property: Property },
    /// Over the seconds of the review.
    Weight { corrector: String },
}

#[derive(Clone, Copy)]
enum Place {
    Track(ClipId, usize, Property),
    Weight(&'static str),
}

/// Holds a draft, which becomes part of a setup only when it is [stored](Self::stored_in).
pub struct CurveEditor {
    place: Place,
    unedited: Keys,
    /// As the review plays it.
    played: Keys,
    draft: Keys,
}

/// What is to be seen of a curve between two times.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Plot {
    /// For each of a key's numbers: times and values to join by a line.
    #[schemars(with = "Vec<Vec<[f64; 2]>>")]
    pub lanes: Vec<Vec<DVec2>>,
    /// For each of them: the lowest and the highest value.
    pub bounds: Vec<[f64; 2]>,
    /// Empty where there are too many to tell apart.
    pub keys: Vec<ShownKey>,
    /// Of the whole curve.
    pub count: usize,
    /// The times of its first and last key.
    pub span_s: [f64; 2],
    pub is_edited: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ShownKey {
    pub index: usize,
    pub time: f64,
    pub value: Vec<f64>,
    /// In and out.
    pub tangents: [Vec<f64>; 2],
    pub easing: Easing,
    pub is_aligned: bool,
    pub is_edited: bool,
}

/// What a press on a plot means.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Picked {
    pub lane: usize,
    /// Of the nearest point of the curve.
    pub time: f64,
    pub distance_px: f64,
    /// Only where the press is on one.
    pub key: Option<usize>,
}

impl CurveEditor {
    pub(crate) fn of(session: &Session, target: &CurveChoice) -> Result<Self, Failure> {
        let own = session.actor();
        let (place, [unedited, played]) = match target {
            CurveChoice::Weight { corrector } => {
                let name = registered(corrector, &session.setup().registry)?.name;
                let full = vec![Key::linear(0.0, vec![1.0])];
                let keyed =
                    session.setup().actor().weights.0.get(corrector).unwrap_or(&full).clone();
                (Place::Weight(name), [full, keyed].map(|keys| Keys::new(keys, 1, false)))
            }
            CurveChoice::Joint { clip, joint, property } => {
                if own.character.is_some() && joint.starts_with("node:") {
                    return Err(Failure::UndrivenJoint);
                }
                let (node, skeleton) =
                    (own.take.joint_named(joint)?, &own.take.source.model.skeleton);
                let own_keys = clip
                    .among(&own.clips.unedited)
                    .and_then(|clip| keys_of(clip, skeleton, node, *property));
                // A curve that is played has forgotten its easings, so the edits are made again.
                let take = &session.setup().actor().take;
                let mut edits = take.curves.iter().filter(|edit| {
                    (edit.clip, edit.node, edit.property) == (*clip, node, *property)
                });
                let played = own_keys.clone().and_then(|keys| {
                    edits.try_fold(keys, |keys, edit| edit.made_to(&keys, take.align_rotations))
                });
                (Place::Track(*clip, node, *property), [own_keys, played])
            }
        };
        let (unedited, played) =
            (unedited.map_err(Failure::Reported)?, played.map_err(Failure::Reported)?);
        Ok(Self { place, unedited, draft: played.clone(), played })
    }

    /// Makes the draft the played curve with `edit`, so that a drag does not add up. Returns the key to select.
    pub fn try_edit(&mut self, mut edit: KeyEdit) -> Result<usize, Error> {
        if let (Place::Weight(_), KeyEdit::Move { value, .. }) = (self.place, &mut edit) {
            *value = value.clamp(0.0, 1.0);
        }
        self.draft.clone_from(&self.played);
        self.draft.edit(edit).map_err(Error::Unusable)
    }

    /// Makes the draft the file's own curve.
    pub fn revert(&mut self) {
        self.draft.clone_from(&self.unedited);
    }

    /// `setup` with the draft in it.
    pub fn stored_in(&self, mut setup: Setup) -> Setup {
        let (actor, is_edited) = (setup.actor_mut(), self.draft != self.unedited);
        match self.place {
            _ if self.draft == self.played => {}
            Place::Weight(name) if is_edited => {
                _ = actor.weights.0.insert(name.into(), self.draft.keys().into())
            }
            Place::Weight(name) => _ = actor.weights.0.remove(name),
            Place::Track(clip, node, property) => {
                let (keys, removed) = difference(&self.unedited, &self.draft);
                let edits = &mut actor.take.curves;
                edits
                    .retain(|edit| (edit.clip, edit.node, edit.property) != (clip, node, property));
                edits.extend(is_edited.then_some(TrackEdit {
                    clip,
                    node,
                    property,
                    keys,
                    removed,
                }));
            }
        }
        setup
    }

    pub fn key(&self, index: usize) -> Option<ShownKey> {
        let key = self.draft.keys().get(index)?;
        Some(ShownKey {
            index,
            time: key.time,
            value: key.value.clone(),
            tangents: self.draft.tangents(index),
            easing: key.easing,
            is_aligned: self.draft.is_aligned(index),
            is_edited: !at_time(self.unedited.keys(), key.time).contains(key),
        })
    }

    /// The last key at or before `time_s`, or else the first.
    pub fn key_at(&self, time_s: f64) -> usize {
        self.draft.keys().partition_point(|key| key.time <= time_s + 1e-6).saturating_sub(1)
    }

    pub fn plot(&self, span_s: [f64; 2]) -> Plot {
        let (keys, lanes) = (self.draft.keys(), 0..self.draft.width());
        let shown = Some(self.draft.around(span_s)).filter(|shown| shown.len() <= MOST_SHOWN_KEYS);
        Plot {
            lanes: lanes
                .clone()
                .map(|lane| thinned(self.draft.outline(lane, span_s), span_s))
                .collect(),
            bounds: lanes.map(|lane| self.draft.bounds(lane, span_s)).collect(),
            keys: shown.into_iter().flatten().filter_map(|index| self.key(index)).collect(),
            count: keys.len(),
            span_s: [keys[0].time, keys[keys.len() - 1].time],
            is_edited: self.draft != self.unedited,
        }
    }

    /// For a press at a time and a value, where a second and a unit of value are drawn `scale_px` long.
    pub fn pick(
        &self,
        lanes: &[usize],
        point: DVec2,
        scale_px: DVec2,
        span_s: [f64; 2],
    ) -> Option<Picked> {
        let lanes: Vec<usize> =
            lanes.iter().copied().filter(|&lane| lane < self.draft.width()).collect();
        let on_key = |(index, lane): (usize, usize)| {
            let key = &self.draft.keys()[index];
            let distance_px = ((dvec2(key.time, key.value[lane]) - point) * scale_px).length();
            (distance_px <= ON_KEY_PX).then_some(Picked {
                lane,
                time: key.time,
                distance_px,
                key: Some(index),
            })
        };
        let points = self
            .draft
            .around(span_s)
            .flat_map(|index| lanes.iter().map(move |&lane| (index, lane)));
        points.filter_map(on_key).min_by(|a, b| a.distance_px.total_cmp(&b.distance_px)).or_else(
            || {
                let near = self.draft.nearest(&lanes, point, scale_px, span_s)?;
                Some(Picked {
                    lane: near.lane,
                    time: near.time,
                    distance_px: near.distance_px,
                    key: None,
                })
            },
        )
    }
}

/// Keeps the first, lowest, highest and last point of each column, which draw the same line.
fn thinned(points: Vec<DVec2>, [from_s, to_s]: [f64; 2]) -> Vec<DVec2> {
    let column = |point: &DVec2| ((point.x - from_s) / (to_s - from_s) * COLUMNS).floor();
    let of_column = |points: &[DVec2]| {
        let by_value = |a: &usize, b: &usize| points[*a].y.total_cmp(&points[*b].y);
        let all = || 0..points.len();
        let extremes = [all().min_by(by_value), all().max_by(by_value)];
        let is_kept =
            |at: &usize| *at == 0 || at + 1 == points.len() || extremes.contains(&Some(*at));
        all().filter(is_kept).map(|at| points[at]).collect::<Vec<_>>()
    };
    points.chunk_by(|a, b| column(a) == column(b)).flat_map(of_column).collect()
}
