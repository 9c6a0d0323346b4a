//! What a reviewer can lay over the picture. None of it changes a pose.

mod marks;
mod slides;

use glam::{DAffine3, DVec3};
use stillpoint_motion::{Figure, Lineup, Pose, Tint};
use stillpoint_solver::{Layers, Player};

use self::marks::Pen;
pub use self::slides::SlideCache;
use crate::{
    checks::GAP_LIMIT_M,
    document::{GhostPlace, Layer, Overlays},
    scene::{Framing, sides::Eye},
    session::Session,
};

const GHOST_VEIL: Tint = [25, 70, 170, 128];
/// How far from the live frame each onion skin is.
const ONION: [(f64, Tint); 4] = [
    (-0.2, [190, 60, 30, 64]),
    (-0.1, [190, 60, 30, 64]),
    (0.1, [30, 160, 110, 64]),
    (0.2, [30, 160, 110, 64]),
];

/// All that one picture shows.
pub struct Scenery {
    pub layers: Layers,
    /// Words, and the points that they are about.
    pub labels: Vec<(DVec3, String)>,
    /// The first of `labels` are of slides, and the rest of axes.
    pub(super) slide_count: usize,
    pub(super) others: Vec<Pose>,
    pub(super) stretch: Option<Vec<Vec<Vec<f32>>>>,
    pub(super) overlays: Overlays,
    /// The place of the chosen pass among those that run.
    pub(super) pass: Option<usize>,
    pub(super) selected: Option<usize>,
    /// The one that the middle figure shows, and that `layers` has in the solved one's place.
    pub(super) layer: Layer,
    pub(super) eye: Option<Eye>,
    onion: Vec<(Pose, Tint)>,
    pen: Pen,
}

/// The poses of any frame, with the solved one as `pass` leaves it.
fn layers_after(player: &Player, pass: Option<usize>, frame: u64) -> Layers {
    let mut found = None;
    if pass.is_some() {
        player.replay_after(pass, frame..=frame, &mut |_, layers| found = Some(layers.clone()));
    }
    found.unwrap_or_else(|| player.layers_at(frame))
}

impl Scenery {
    /// Of `frame`, for a camera that is `distance_m` off. `layer` must be a pose of the character.
    pub(crate) fn of(
        session: &Session,
        framing: &Framing,
        overlays: &Overlays,
        layer: Layer,
        frame: u64,
        distance_m: f64,
        slides: &mut SlideCache,
    ) -> Self {
        let player = session.player();
        let pass = player.correctors().position(|name| Some(name) == overlays.pass.as_deref());
        let mut layers = layers_after(player, pass, frame);
        if layer != Layer::Solved {
            layers.solved = layer.of(&layers).clone();
        }
        let skin = |(seconds, tint): (f64, Tint)| {
            let other = frame.checked_add_signed((seconds * session.rate.fps()).round() as i64)?;
            (overlays.onion && session.check_frame(other).is_ok())
                .then(|| (layer.of(&layers_after(player, pass, other)).clone(), tint))
        };
        let selected = overlays.selected.as_ref().and_then(|joint| session.joint_named(joint).ok());
        let (mut pen, mut labels) = (Pen::seen_from(distance_m), Vec::new());
        if overlays.trails {
            pen.trails(session, pass, layer, frame, selected, overlays.ghost != GhostPlace::Hidden);
        }
        if overlays.markers && layer == Layer::Solved {
            labels.extend(slides.draw(session, pass, frame, &mut pen));
        }
        let slide_count = labels.len();
        if overlays.capsules {
            pen.capsules(session, &layers.solved);
        }
        if overlays.axes {
            labels.extend(pen.axes(session, framing, &layers.solved, selected));
        }
        selected.into_iter().for_each(|node| pen.bones_of(framing, &layers.solved, node));
        let stretch = overlays.stretch.then(|| session.surface()).filter(|skin| !skin.is_empty());
        let gap_m = GAP_LIMIT_M * session.body().map_or(1.0, |body| body.bulk());
        Self {
            stretch: stretch.map(|skin| skin.heat(&skin.posed(&layers.solved), gap_m)),
            layers,
            labels,
            slide_count,
            pass,
            selected,
            layer,
            eye: None,
            others: session.others_at(frame),
            overlays: overlays.clone(),
            onion: ONION.into_iter().filter_map(skin).collect(),
            pen,
        }
    }

    /// Leaves the other actors out.
    #[doc(hidden)]
    pub fn hide_others(&mut self) {
        self.others.clear();
    }

    /// Has a camera at `eye_m`, which looks at `target_m`, see the side figures as it sees the middle one.
    #[doc(hidden)]
    pub fn look_from(&mut self, eye_m: DVec3, target_m: DVec3) {
        self.eye = (target_m - eye_m).try_normalize().map(|ahead| Eye { at_m: eye_m, ahead });
    }

    /// The side figures stand along the viewer's `right`, so that no orbit hides one behind another.
    pub(crate) fn lineup_in<'a>(
        &'a self,
        session: &'a Session,
        framing: &'a Framing,
        right: DVec3,
    ) -> Lineup<'a> {
        let Overlays { ghost, source, heat, .. } = self.overlays;
        let onion = self.onion.iter().map(|(pose, tint)| (pose, *tint));
        let veils = (ghost == GhostPlace::Over)
            .then_some((&self.layers.ghost, GHOST_VEIL))
            .into_iter()
            .chain(onion);
        Lineup {
            veils: veils
                .map(|(pose, tint)| (Figure { pose, shown_from_world: DAffine3::IDENTITY }, tint))
                .collect(),
            heat_against: heat.then_some(&self.layers.ghost),
            stretch: self.stretch.as_deref(),
            marks: self.pen.marks.clone(),
            ..framing.lineup_in(
                session,
                &self.layers,
                &self.others,
                framing.sides_in(session, &self.layers, right, self.eye),
                source,
                ghost == GhostPlace::Beside,
            )
        }
    }
}
