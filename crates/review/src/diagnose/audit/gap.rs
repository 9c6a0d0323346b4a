//! How far one pose of a module's objects is from another.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::{Pose, math::Angle};

use crate::session::{Probe, Row};

/// A smaller gap is rounding.
const LEAST_M: f64 = 1e-5;
/// A turn, and a morph's whole weight, count as they would show this far away.
const LEVER_M: f64 = 0.1;

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub(super) struct Gap {
    /// The farthest that any object is from its place.
    moved_m: f64,
    /// The most that any is turned against its parent.
    turned_deg: f64,
    /// The largest difference of a morph's weight.
    morphed: f64,
    /// The name of the object whose own transform differs most.
    joint: Option<String>,
}

/// How far the own transform of `node` differs, in metres.
pub(super) fn of_node(one: &Pose, other: &Pose, node: usize) -> f64 {
    let [own, others] = [one, other].map(|pose| pose.locals()[node]);
    let morphs = one.morph_weights(node).iter().zip(other.morph_weights(node));
    let morphed = morphs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    if own == others {
        return LEVER_M * morphed;
    }
    let parent = one.skeleton().parent(node).unwrap_or(node);
    let shift_m = one
        .world_from_node(parent)
        .transform_vector3(own.translation - others.translation)
        .length();
    let growth = own.scale.distance(others.scale)
        / own.scale.length().max(others.scale.length()).max(f64::MIN_POSITIVE);
    shift_m.max(LEVER_M * own.rotation.angle_from(others.rotation).max(morphed).max(growth))
}

impl Gap {
    pub(super) fn of(one: &Pose, other: &Pose) -> Self {
        Self::among(one, other, |_| true)
    }

    pub(super) fn among(one: &Pose, other: &Pose, counts: impl Fn(usize) -> bool) -> Self {
        let (mut gap, mut worst_m) = (Self::default(), 0.0);
        let locals = one.locals().iter().zip(other.locals()).enumerate();
        for (node, (own, others)) in locals.filter(|(node, _)| counts(*node)) {
            gap.moved_m = gap.moved_m.max(one.position(node).distance(other.position(node)));
            if own.rotation != others.rotation {
                gap.turned_deg =
                    gap.turned_deg.max(own.rotation.angle_from(others.rotation).to_degrees());
            }
            let own_m = of_node(one, other, node);
            if own_m > worst_m {
                let name = one.skeleton().nodes()[node].name.clone();
                (worst_m, gap.joint) = (own_m, name.or(Some("an object with no name".into())));
            }
        }
        let morphs = one.all_morph_weights().iter().zip(other.all_morph_weights());
        gap.morphed = morphs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        // A bone that only grows moves nothing that is listed.
        if worst_m > gap.shown_m() {
            gap.moved_m = worst_m;
        }
        gap
    }

    /// Its largest part, as a length.
    pub(super) fn shown_m(&self) -> f64 {
        self.moved_m.max(LEVER_M * self.turned_deg.to_radians().max(self.morphed))
    }

    pub(super) fn is_seen(&self) -> bool {
        self.shown_m() > LEAST_M
    }

    pub(super) fn is_nothing(&self) -> bool {
        self.joint.is_none()
    }
}

impl fmt::Display for Gap {
    /// Such as "14 mm and 2.1 degrees, most of all at leftKnee".
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            (1000.0 * self.moved_m, self.moved_m, " mm"),
            (self.turned_deg, LEVER_M * self.turned_deg.to_radians(), " degrees"),
            (self.morphed, LEVER_M * self.morphed, " of a morph's weight"),
        ];
        let seen = parts.into_iter().filter(|(_, shown_m, _)| *shown_m > LEAST_M);
        let words = seen.map(|(amount, _, unit)| format!("{}{unit}", rounded(amount)));
        out.write_str(&Vec::from_iter(words).join(" and "))?;
        self.joint
            .iter()
            .try_for_each(|joint| write!(out, ", most of all at {}", joint.escape_debug()))
    }
}

/// To two digits, or to a whole number.
pub(super) fn rounded(amount: f64) -> f64 {
    if amount >= 10.0 { amount.round() } else { format!("{amount:.1e}").parse().unwrap_or(amount) }
}

/// The index of the row of a run with no pause that holds `frame`.
pub(super) fn row_of(straight: &Probe, frame: u64) -> Option<usize> {
    straight.rows.binary_search_by_key(&frame, |row| row.frame).ok()
}

/// For each frame of `other` that `straight` has too, outside its pauses.
pub(super) fn between<'a>(
    straight: &'a Probe,
    other: &'a Probe,
) -> impl Iterator<Item = (u64, Gap)> + 'a {
    let [mut one, mut two] = [straight, other].map(|run| run.rest.clone());
    let played = other.rows.iter().enumerate().filter(|(_, row)| !row.is_paused);
    played.filter_map(move |(index, &Row { frame, .. })| {
        straight.pose(row_of(straight, frame)?, &mut one);
        other.pose(index, &mut two);
        Some((frame, Gap::of(&one, &two)))
    })
}

/// With its frame.
pub(super) fn worst(gaps: impl Iterator<Item = (u64, Gap)>) -> (Option<u64>, Gap) {
    let worst =
        gaps.reduce(|worst, own| if own.1.shown_m() > worst.1.shown_m() { own } else { worst });
    worst.map_or_else(Default::default, |(frame, gap)| (Some(frame), gap))
}
