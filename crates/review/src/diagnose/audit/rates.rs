//! Plays a module at half its rate, and holds that against the same moments at its own.

use super::{
    Auditor, StageCheck,
    gap::{self, Gap},
    pauses::with_stop,
};
use crate::session::Probe;

/// A joint whose own transform differs by less moves alike at both rates.
const LEAST_M: f64 = 0.001;
/// What starts at a time falls on another frame at another rate, so a joint may be this many frames early or late.
const SLACK: u64 = 2;
/// Only a part of its motion is then early or late, so it may miss each of those frames by this share of how far it goes in them.
const SHARE_OF_TRAVEL: f64 = 0.25;

impl Auditor<'_> {
    pub(super) fn rates(&self) -> Vec<StageCheck> {
        // A pass that adds to the pose would add twice as much in two steps.
        let is_no_pass =
            |name: &str| self.module.stages.iter().all(|own| own.base || own.name != name);
        self.by_stage(&self.straight(2), is_no_pass, |stage, straight, halved| {
            let (frame, gap) = gap::worst(beyond_timing(straight, halved));
            with_stop(StageCheck::of(stage, frame, gap), halved, false)
        })
    }
}

/// For each frame on which there are any, the gap of the objects that are not just early or late, and of what hangs from them.
fn beyond_timing(straight: &Probe, halved: &Probe) -> impl Iterator<Item = (u64, Gap)> {
    let mut own = halved.rest.clone();
    let mut near = [(); 2 * SLACK as usize + 1].map(|()| straight.rest.clone());
    halved.rows.iter().enumerate().filter_map(move |(index, row)| {
        let frames = (0..=2 * SLACK).map(|step| (row.frame + step).saturating_sub(SLACK));
        let rows = frames.map(|frame| gap::row_of(straight, frame)).collect::<Option<Vec<_>>>()?;
        halved.pose(index, &mut own);
        rows.into_iter().zip(&mut near).for_each(|(row, pose)| straight.pose(row, pose));
        let (same, skeleton) = (&near[SLACK as usize], own.skeleton());
        let mut differs = vec![false; own.locals().len()];
        for &node in skeleton.order() {
            let gaps = |from| near.iter().map(move |pose| gap::of_node(from, pose, node));
            let least_m = LEAST_M + SHARE_OF_TRAVEL * gaps(same).fold(0.0, f64::max);
            differs[node] = skeleton.parent(node).is_some_and(|parent| differs[parent])
                || gaps(&own).all(|gap_m| gap_m > least_m);
        }
        differs.contains(&true).then(|| (row.frame, Gap::among(same, &own, |node| differs[node])))
    })
}
