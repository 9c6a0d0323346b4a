//! Tells the faults of another engine from those that edits to its take have made.
//!
//! A recording is what it is. A curve or a playback setting changes only the ghost that it is held against.

use super::Inquiry;
use crate::{
    checks::Reading,
    document::{Layer, Origin, setup::Playback},
    session::Session,
};

/// The recording against the take as its file has it.
pub(super) struct Unedited {
    last_frame: u64,
    /// Those that the engine is blamed for.
    faults: Vec<Reading>,
}

impl Unedited {
    /// None unless the take is edited, and is the ghost of a recording.
    fn of(session: &Session) -> Option<Self> {
        let mut setup = session.setup().clone();
        setup.actor().output().filter(|_| setup.actor().ghost.is_none())?;
        let actor = setup.actor_mut();
        let (curves, playback) = (std::mem::take(&mut actor.take.curves), actor.playback.take());
        if curves.is_empty() && playback.as_ref().is_none_or(Playback::is_plain) {
            return None;
        }
        actor.take.duration_s.take_if(|_| playback.is_some());
        let plain = session.reopened(&setup).ok()?;
        let inquiry = Inquiry::new(&plain);
        let checks = inquiry.layers_and_checks().filter(|(layer, _)| *layer == Layer::Solved);
        let faults = checks.flat_map(|(layer, check)| inquiry.windows(layer, check, 1.0));
        let is_the_engines = |fault: &Reading| {
            matches!(inquiry.trace(Layer::Solved, fault).origin, Origin::Solver(_))
        };
        Some(Self {
            last_frame: plain.last_frame(),
            faults: faults.filter(is_the_engines).collect(),
        })
    }
}

impl Inquiry<'_> {
    /// Whether the engine would be free of blame for `fault`, had its take not been edited.
    pub(super) fn comes_with_edits(&self, fault: &Reading) -> bool {
        let is_same = |other: &Reading| {
            other.check == fault.check
                && other.frames_from(fault.start, fault.end) == 0
                && fault.check.is_same_place(other.joint, fault.joint, self.session.skeleton())
        };
        let unedited = self.unedited.get_or_init(|| Unedited::of(self.session)).as_ref();
        unedited.is_some_and(|own| fault.start <= own.last_frame && !own.faults.iter().any(is_same))
    }
}
