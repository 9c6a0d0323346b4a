//! One file for each check. A new one needs only its own, and a place in the list here.

mod deviation;
mod foot_skate;
mod grip_gap;
mod ground_penetration;
mod hover;
mod jitter;
mod joint_limit;
mod loop_seam;
mod mesh_stretch;
mod pop;
mod prop_penetration;
mod root_lurch;
mod self_penetration;

pub(crate) use self::mesh_stretch::GAP_LIMIT_M;
use super::{
    Subject,
    definition::{Definition, Extent, Traits},
    gauge::{Built, Gauge, off_segment},
    reading::Detail,
};
use crate::document::{About, CheckId, CheckList, Unit};

/// In the order of a scan.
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
