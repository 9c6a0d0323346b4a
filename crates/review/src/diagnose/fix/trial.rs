//! One replay that tries many candidates at once, and measures only the frames round them.

use glam::Vec3;
use stillpoint_motion::{Pose, Sorting};
use stillpoint_solver::Player;

use super::change::Candidate;
use crate::{
    checks::{Meter, Reading, Subject},
    document::CheckId,
    session::Session,
};

/// The checks need to see this much on either side of what they judge, and the correctors to settle.
const MARGIN_S: f64 = 1.25;

/// The joints of a take's solved layer, thirty times a second. A change's size is measured from them.
pub(super) struct Places {
    nodes: Vec<usize>,
    stride: u64,
    places: Vec<Vec3>,
}

impl Places {
    pub(super) fn of(session: &Session) -> Self {
        let (nodes, mut places) = (session.played().figure_joints(), Vec::new());
        let stride = session.rate.frames_in(1.0 / 30.0).max(1);
        session.player().replay(0..=session.last_frame(), |frame, layers, _| {
            if frame % stride == 0 {
                places.extend(nodes.iter().map(|&node| layers.solved.position(node).as_vec3()));
            }
        });
        Self { nodes, stride, places }
    }

    fn moved_m(&self, frame: u64, pose: &Pose) -> Option<f64> {
        let old = &self.places[(frame / self.stride) as usize * self.nodes.len()..];
        let gaps = self
            .nodes
            .iter()
            .zip(old)
            .map(|(&node, old)| pose.position(node).distance(old.as_dvec3()));
        frame.is_multiple_of(self.stride).then(|| gaps.sum())
    }
}

#[derive(Default)]
pub(super) struct Trial {
    /// The first and last frame of each stretch that was measured.
    stretches: Vec<[u64; 2]>,
    /// All that is over its limit there.
    pub(super) faults: Vec<Reading>,
    /// Some frames, each with how far its joints have moved in all.
    moves: Vec<(u64, f64)>,
}

impl Trial {
    /// `player` has `candidates` in it.
    pub(super) fn of(
        session: &Session,
        mut player: Player,
        candidates: &[&Candidate],
        places: Option<&Places>,
    ) -> Self {
        let (margin, last) = (session.rate.frames_in(MARGIN_S), session.last_frame());
        let mut spans = Vec::from_iter(candidates.iter().map(|own| own.frames));
        spans.order_by_key(|span| span[0]);
        // From a whole second, the checks' windows fall as they do in a scan.
        let (mut trial, second) = (Self::default(), session.rate.frames_in(1.0).max(1));
        for [start, end] in spans {
            let [start, end] =
                [start.saturating_sub(margin) / second * second, last.min(end + margin)];
            match trial.stretches.last_mut() {
                Some(open) if start <= open[1] => open[1] = open[1].max(end),
                _ => trial.stretches.push([start, end]),
            }
        }
        let contacts = player.contacts().clone();
        let subject = Subject::played_by(session, &player, &contacts);
        for &[start, end] in &trial.stretches {
            let mut meter = Meter::within(&subject, start..=end);
            player = player.started_cold_at(start);
            player.replay(start..=end, |frame, layers, _| {
                meter.read(frame, layers);
                trial.moves.extend(
                    places.and_then(|own| Some((frame, own.moved_m(frame, &layers.solved)?))),
                );
            });
            let measured = meter.finish();
            trial
                .faults
                .extend(CheckId::all().flat_map(|check| measured.windows(check, 1.0, &subject)));
        }
        trial
    }

    pub(super) fn has_seen(&self, fault: &Reading) -> bool {
        let from = |start: u64| {
            if fault.check.traits().is_at_seam { start == 0 } else { start <= fault.start }
        };
        self.stretches.iter().any(|&[start, end]| from(start) && fault.end <= end)
    }

    /// How much the pose has changed within the frames of `candidate`.
    pub(super) fn size_of(&self, candidate: &Candidate) -> f64 {
        let [start, end] = candidate.frames;
        self.moves.iter().filter(|(frame, _)| (start..=end).contains(frame)).map(|own| own.1).sum()
    }
}
