//! Trails, axes and capsules.

use glam::DVec3;
use stillpoint_motion::{Capsule, Mark, Pose, Role, Tint};

use crate::{document::Layer, scene::Framing, session::Session};

/// Each way from the live frame.
const TRAIL_S: f64 = 0.6;
const PAST: Tint = [255, 255, 255, 255];
const FUTURE: Tint = [60, 200, 150, 255];
const GHOST: Tint = [70, 125, 235, 255];
const SELECTED: Tint = [255, 165, 18, 255];
const CAPSULE: Tint = [20, 190, 170, 120];
const AXES: [(&str, Tint); 3] =
    [("X", [255, 30, 30, 255]), ("Y", [40, 220, 40, 255]), ("Z", [50, 110, 255, 255])];

/// Draws lines of about the same width on screen at any zoom.
pub(super) struct Pen {
    pub(super) marks: Vec<Mark>,
    radius_m: f64,
}

impl Pen {
    pub(super) fn seen_from(distance_m: f64) -> Self {
        Self { marks: Vec::new(), radius_m: 0.0006 * distance_m }
    }

    pub(super) fn line(&mut self, from: DVec3, to: DVec3, weight: f64, tint: Tint) {
        self.marks.push(Mark {
            shape: Capsule { ends: [from, to], radius_m: weight * self.radius_m },
            tint,
        });
    }

    /// Of the selected joint, or else of the hands and feet. The ghost's is dotted.
    pub(super) fn trails(
        &mut self,
        session: &Session,
        pass: Option<usize>,
        layer: Layer,
        frame: u64,
        selected: Option<usize>,
        with_ghost: bool,
    ) {
        let ends = [Role::LeftFoot, Role::RightFoot, Role::LeftHand, Role::RightHand]
            .into_iter()
            .filter_map(|role| session.played().roles.get(role));
        let nodes: Vec<usize> = selected.map_or_else(|| ends.collect(), |node| vec![node]);
        let stride =
            session.rate.frames_in(if selected.is_some() { 1.0 / 60.0 } else { 1.0 / 20.0 }).max(1);
        let reach = session.rate.frames_in(TRAIL_S);
        let mut last = vec![None; nodes.len()];
        let frames = frame.saturating_sub(reach)..=frame + reach;
        session.player().replay_after(pass, frames, &mut |at, layers| {
            for (&node, last) in
                nodes.iter().zip(&mut last).filter(|_| at.abs_diff(frame).is_multiple_of(stride))
            {
                let (point, tint) =
                    (layer.of(layers).position(node), if at <= frame { PAST } else { FUTURE });
                self.line(last.replace(point).unwrap_or(point), point, 0.7, tint);
                self.line(point, point, 1.5, tint);
                if with_ghost && selected.is_some() {
                    self.line(layers.ghost.position(node), layers.ghost.position(node), 1.2, GHOST);
                }
            }
        });
    }

    /// Those that the correctors keep clear of each other and of the props.
    pub(super) fn capsules(&mut self, session: &Session, pose: &Pose) {
        let parts = session.hull().into_iter().flat_map(|hull| hull.parts(pose));
        self.marks.extend(parts.map(|(_, shape)| Mark { shape, tint: CAPSULE }));
    }

    /// Returns the letters of the selected joint's.
    pub(super) fn axes(
        &mut self,
        session: &Session,
        framing: &Framing,
        pose: &Pose,
        selected: Option<usize>,
    ) -> Vec<(DVec3, String)> {
        let is_shown = |&&node: &&usize| {
            Some(node) == selected
                || session
                    .body()
                    .is_none_or(|body| body.roles().role_of(node).is_some_and(Role::is_major))
        };
        let mut letters = Vec::new();
        for &node in framing.joints.iter().filter(is_shown) {
            let length_m = framing.size_m * if Some(node) == selected { 0.09 } else { 0.035 };
            // X is the longest and Z the shortest, so that colour is not all that tells them apart.
            for ((axis, (letter, tint)), share) in
                DVec3::AXES.into_iter().zip(AXES).zip([1.0, 0.8, 0.6])
            {
                let tip = pose.position(node) + pose.rotation(node) * axis * length_m * share;
                self.line(pose.position(node), tip, 0.9, tint);
                letters.extend((Some(node) == selected).then(|| (tip, letter.into())));
            }
        }
        letters
    }

    /// Those that the joint turns.
    pub(super) fn bones_of(&mut self, framing: &Framing, pose: &Pose, node: usize) {
        for &child in
            pose.skeleton().children(node).iter().filter(|child| framing.joints.contains(child))
        {
            self.line(pose.position(node), pose.position(child), 1.2, SELECTED);
        }
    }
}
