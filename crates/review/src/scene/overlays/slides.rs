//! Where each foot was planted and each hand took hold, and how far it slid from there.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Capsule, Limb, Pose, Side, Tint,
    math::{Turn, horizontal},
};

use super::marks::Pen;
use crate::session::Session;

/// How long a marker stays after its contact has ended.
const LINGERS_S: f64 = 1.0;
/// A longer contact is measured in pieces, since each is replayed whole.
const LONGEST_S: f64 = 10.0;
/// For an adult.
const IN_HAND_M: f64 = 0.1;
const HOLDING: Tint = [70, 235, 140, 255];
const LEFT_BEHIND: Tint = [70, 110, 95, 255];
const SLIDE: Tint = [255, 40, 60, 255];

/// The paths of the contacts on screen. It must be emptied when the review changes.
#[derive(Default)]
pub struct SlideCache {
    /// The pass that they were measured after.
    pass: Option<usize>,
    /// By place in [`Limb::EACH`] and first frame.
    paths: BTreeMap<(usize, u64), Vec<[DVec3; 2]>>,
}

/// The prop that a hand has in its palm in `pose`.
fn held(session: &Session, (limb, side): (Limb, Side), pose: &Pose) -> Option<Capsule> {
    let body = session.body().filter(|_| limb == Limb::Arm)?;
    let palm = Capsule::ball(body.palm(side)?.position(pose), 0.0);
    let gap_m = |prop: &Capsule| palm.distance_to(prop);
    let nearest = session.props().iter().min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
    nearest.filter(|prop| gap_m(prop) < IN_HAND_M * body.size()).copied()
}

/// The heel and the ball of a foot, or the palm twice.
///
/// A hand that swivels round what it has `held` does not slide, so it counts by its place along that.
fn touching(
    session: &Session,
    (limb, side): (Limb, Side),
    held: Option<Capsule>,
    pose: &Pose,
) -> [DVec3; 2] {
    let along = |palm| held.map_or(palm, |prop| prop.point_at(prop.nearest_along(palm)));
    let points = session.body().and_then(|body| match limb {
        Limb::Leg => body.sole(side).map(|sole| sole.points(pose).map(horizontal)),
        Limb::Arm => body.palm(side).map(|palm| [along(palm.position(pose)); 2]),
    });
    points.unwrap_or_default()
}

/// For each frame, where the slide has got to, on the solved layer and on the ghost.
fn path(
    session: &Session,
    pass: Option<usize>,
    limb: (Limb, Side),
    start: u64,
    end: u64,
) -> Vec<[DVec3; 2]> {
    let (mut path, mut before) = (Vec::<[DVec3; 2]>::new(), None);
    let prop = held(session, limb, &session.player().layers_at(start.midpoint(end)).solved);
    session.player().replay_after(pass, start..=end, &mut |frame, layers| {
        let floor_mps =
            session.player().contacts().floor_velocity_mps(frame) * f64::from(limb.0 == Limb::Leg);
        let now = [&layers.solved, &layers.ghost].map(|pose| touching(session, limb, prop, pose));
        let slid = |layer: usize, before: [[DVec3; 2]; 2]| {
            // A foot that rolls about its heel or its ball does not slide.
            let [heel, ball] = [0, 1]
                .map(|at| now[layer][at] - before[layer][at] - floor_mps / session.rate.fps());
            path[path.len() - 1][layer] + if heel.length() < ball.length() { heel } else { ball }
        };
        let next = [0, 1].map(|layer| before.map_or(now[layer][1], |before| slid(layer, before)));
        path.push(next);
        before = Some(now);
    });
    path
}

impl SlideCache {
    /// Returns each marker's words.
    pub(super) fn draw(
        &mut self,
        session: &Session,
        pass: Option<usize>,
        frame: u64,
        pen: &mut Pen,
    ) -> Vec<(DVec3, String)> {
        if pass != self.pass {
            *self = Self { pass, ..Self::default() };
        }
        let (mut known, mut labels) = (std::mem::take(&mut self.paths), Vec::new());
        let (rate, size) = (session.rate, session.body().map_or(1.0, |body| body.size()));
        for (index, limb) in Limb::EACH.into_iter().enumerate() {
            let contacts = session.player().contacts().of(limb.0, limb.1).iter();
            for contact in
                contacts.filter(|c| c.start <= frame && frame <= c.end + rate.frames_in(LINGERS_S))
            {
                let (until, piece) = (frame.min(contact.end), rate.frames_in(LONGEST_S).max(1));
                let start = until - (until - contact.start) % piece;
                let whole = known.remove(&(index, start)).unwrap_or_else(|| {
                    path(session, pass, limb, start, contact.end.min(start + piece))
                });
                let whole = self.paths.entry((index, start)).or_insert(whole);
                let Some(so_far) = whole.get(..=(until - start) as usize) else { continue };
                let ([anchor, ghost_anchor], [now, ghost_now]) =
                    (so_far[0], so_far[so_far.len() - 1]);
                let is_holding = frame <= contact.end;
                let corner = |at: u8| {
                    anchor
                        + DQuat::about_y(f64::from(at) * std::f64::consts::TAU / 16.0)
                            * DVec3::X
                            * 0.045
                            * size
                };
                // A marker that has been left behind is dashed.
                for at in (0..16).step_by(if is_holding { 1 } else { 2 }) {
                    pen.line(
                        corner(at),
                        corner(at + 1),
                        0.8,
                        if is_holding { HOLDING } else { LEFT_BEHIND },
                    );
                }
                let points: Vec<_> = so_far
                    .iter()
                    .step_by(so_far.len().div_ceil(24))
                    .map(|at| at[0])
                    .chain([now])
                    .collect();
                points.windows(2).for_each(|pair| pen.line(pair[0], pair[1], 1.3, SLIDE));
                let [own, ghost] =
                    [anchor.distance(now), ghost_anchor.distance(ghost_now)].map(|m| 1000.0 * m);
                labels.extend(
                    is_holding.then(|| (anchor, format!("slid {own:.0} mm, ghost {ghost:.0}"))),
                );
            }
        }
        labels
    }
}
