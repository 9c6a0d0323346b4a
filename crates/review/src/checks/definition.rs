//! All that there is to say of one check. Each file in `kinds/` says it of its own.

use stillpoint_motion::{Limb, Skeleton};

use super::{Reading, Subject, gauge::Built};
use crate::document::{About, CheckId, Joint};

pub(crate) struct Definition {
    pub(super) about: About,
    pub(super) gauge: for<'a> fn(&'a Subject) -> Built<'a>,
    /// What is wrong with a joint, from the amount and any words of the reading's own.
    pub(super) fault: fn(amount: &str, words: &str) -> String,
    pub(crate) note_words: NoteWords,
    pub(crate) traits: Traits,
}

/// The starts of the words that point at a check in a flag's note, with spaces between.
pub(crate) struct NoteWords {
    pub(crate) symptom: Symptom,
    /// Those that can only mean a fault, and so rule out the checks of other symptoms.
    pub(crate) telling: &'static str,
    /// Those that may as well describe the motion.
    pub(crate) hinting: &'static str,
}

/// What a fault looks like. People use the words for one check of a symptom for the others too.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Symptom {
    /// In the flow of the motion.
    Break,
    /// The body against the floor.
    Floor,
    /// A pose that cannot be.
    Shape,
}

/// How its faults behave, which is what merging and diagnosing them goes by.
pub(crate) struct Traits {
    /// Whether a take of a few frames is too short for it.
    pub(super) needs_motion: bool,
    pub(crate) extent: Extent,
    /// For a fault that shows in all the joints that its own carries: the share of their severity at which it is named for that joint.
    pub(super) carrier_share: Option<f64>,
    /// Whether it is for the solver to pass it, since a take knows nothing of the setup's props.
    pub(crate) is_of_props: bool,
    /// Whether the character's weights and morphs make it, and not its joints.
    pub(crate) is_of_skin: bool,
    /// Whether it lies between the last frame and the first.
    pub(crate) is_at_seam: bool,
    /// Whether it comes at once, and so upsets what is made of it in the same way.
    pub(crate) is_sudden: bool,
    /// Whether an animator may have meant this reading, in a take that was keyed by hand.
    pub(crate) may_be_style: fn(&Reading) -> bool,
    /// How readily it makes someone stop and flag.
    pub(crate) salience: f64,
    /// What a layer is that does not have it.
    pub(crate) absence: &'static str,
}

/// What a reading on one joint stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extent {
    /// That joint, with those above and below it.
    Joint,
    /// The same, but both limbs where it is of this kind of limb.
    Pair(Limb),
    /// The worst joint of all, which may be another on each layer.
    WorstJoint,
    /// The whole body, whichever joint it names.
    Body,
}

impl Traits {
    pub(super) const USUAL: Self = Self {
        needs_motion: false,
        extent: Extent::Joint,
        carrier_share: None,
        is_of_props: false,
        is_of_skin: false,
        is_at_seam: false,
        is_sudden: false,
        may_be_style: |_| false,
        salience: 1.0,
        absence: "free of it",
    };

    /// For a break in the motion of a joint.
    pub(super) const SUDDEN: Self = Self {
        needs_motion: true,
        carrier_share: Some(0.55),
        is_sudden: true,
        may_be_style: |_| true,
        salience: 1.3,
        absence: "smooth",
        ..Self::USUAL
    };
}

impl CheckId {
    pub(crate) fn traits(self) -> &'static Traits {
        &self.definition().traits
    }

    /// Whether readings on these two joints may be of one fault.
    pub(crate) fn is_same_place(self, a: Joint, b: Joint, skeleton: &Skeleton) -> bool {
        matches!(self.traits().extent, Extent::WorstJoint | Extent::Body)
            || a.is_in_line_with(b, skeleton)
    }

    /// Whether the joint that a reading names says nothing of the fault.
    pub(crate) fn is_of_whole_body(self) -> bool {
        self.traits().extent == Extent::Body
    }

    /// Whether a reading on one `limb` is as much of its twin.
    pub(crate) fn is_of_both(self, limb: Limb) -> bool {
        [Extent::Body, Extent::Pair(limb)].contains(&self.traits().extent)
    }
}
