//! One file for each check. A new one needs only its own, and a place in the list here.

mod deviation;
mod drift;
mod foot_skate;
mod freeze;
mod grip_gap;
mod ground_penetration;
mod hover;
mod jitter;
mod joint_limit;
mod loop_seam;
mod lost_contact;
mod mesh_stretch;
mod pop;
mod prop_penetration;
mod root_lurch;
mod self_penetration;
mod skip;
mod twist;
mod wobble;

use stillpoint_motion::math::runs;

pub(crate) use self::{
    foot_skate::{SKIM_M, slide_between},
    mesh_stretch::GAP_LIMIT_M,
};
use super::{
    Subject,
    definition::{Definition, Extent, NoteWords, Symptom, Traits},
    gauge::{Built, Gauge, mean, of_passages, off_segment},
    meter::Recorder,
    passage::{Course, Departure, Passage, Track},
    reading::Detail,
};
use crate::document::{About, CheckId, CheckList, Unit};

/// In the order of a scan. Programs rely on it, so a new check goes last.
static ALL: &[Definition] = &[
    foot_skate::CHECK,
    ground_penetration::CHECK,
    hover::CHECK,
    grip_gap::CHECK,
    prop_penetration::CHECK,
    self_penetration::CHECK,
    pop::CHECK,
    jitter::CHECK,
    root_lurch::CHECK,
    joint_limit::CHECK,
    deviation::CHECK,
    loop_seam::CHECK,
    mesh_stretch::CHECK,
    freeze::CHECK,
    skip::CHECK,
    twist::CHECK,
    wobble::CHECK,
    drift::CHECK,
    lost_contact::CHECK,
];

impl CheckList for CheckId {
    fn about_nth(index: usize) -> Option<&'static About> {
        ALL.get(index).map(|check| &check.about)
    }
}

impl CheckId {
    pub(crate) fn definition(self) -> &'static Definition {
        &ALL[self.index()]
    }
}
