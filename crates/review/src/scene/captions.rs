//! The words on a picture. The page and `capture` only letter them.

use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Framing, Scenery};
use crate::{
    document::{GhostPlace, Layer},
    session::Session,
};

/// The share of the character's size at which the shader's heat is at its hottest.
const HOTTEST: f64 = 0.057;

#[doc(hidden)]
#[derive(Debug, Serialize, JsonSchema)]
pub struct Captions {
    /// What is behind the camera has none. One may lie outside the picture.
    pub labels: Vec<Label>,
    /// Only where the solved figure is tinted.
    pub legend: Option<Legend>,
}

#[doc(hidden)]
#[derive(Debug, Serialize, JsonSchema)]
pub struct Label {
    pub kind: LabelKind,
    /// The point that it is about, in pixels from the picture's top left corner.
    pub at: [f64; 2],
    pub text: String,
}

/// A slide's words go to the left or to the right of its marker. `actor` is another actor's id.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LabelKind {
    Source,
    Solved,
    Ghost,
    Selected,
    SlideLeft,
    SlideRight,
    Axis,
    Actor,
}

/// What the two ends of the heat colours mean.
#[doc(hidden)]
#[derive(Debug, Serialize, JsonSchema)]
pub struct Legend {
    pub low: String,
    pub high: String,
}

impl Scenery {
    /// For a viewer with this `right`, whose picture has a point of the world where `project` says.
    pub(crate) fn captions_in(
        &self,
        session: &Session,
        framing: &Framing,
        right: DVec3,
        project: &dyn Fn(DVec3) -> Option<DVec2>,
    ) -> Captions {
        let mut labels = Vec::new();
        let mut add = |kind, point, text: &str| {
            if let Some(at) = project(point) {
                labels.push(Label { kind, at: at.into(), text: text.into() });
            }
        };
        let overhead = framing.centre(&self.layers.ghost) + DVec3::Y * 0.58 * framing.size_m;
        let [to_source, to_ghost] = framing.sides_in(session, &self.layers, right, self.eye);
        if self.overlays.source {
            add(LabelKind::Source, to_source.transform_point3(overhead), "Source");
        }
        add(LabelKind::Solved, overhead, &self.solved_name(session));
        if self.overlays.ghost == GhostPlace::Beside {
            add(LabelKind::Ghost, to_ghost.transform_point3(overhead), "Ghost");
        }
        for ((index, actor), pose) in session.others().zip(&self.others) {
            add(
                LabelKind::Actor,
                framing.over_head(actor, pose),
                &session.setup().actors[index].id,
            );
        }
        if let Some(node) = self.selected {
            add(LabelKind::Selected, self.layers.solved.position(node), &session.joint_label(node));
        }
        let (slides, axes) = self.labels.split_at(self.slide_count.min(self.labels.len()));
        for (index, (point, text)) in slides.iter().enumerate() {
            // The words of two feet, or of two hands, point away from each other.
            let partner = slides.get(index ^ 1);
            let is_right = partner.is_some_and(|(other, _)| (*point - *other).dot(right) > 0.0);
            add(if is_right { LabelKind::SlideRight } else { LabelKind::SlideLeft }, *point, text);
        }
        for (point, letter) in axes {
            add(LabelKind::Axis, *point, letter);
        }
        Captions { labels, legend: self.legend(framing) }
    }

    fn solved_name(&self, session: &Session) -> String {
        match self.pass.and_then(|pass| session.player().correctors().nth(pass)) {
            _ if self.layer == Layer::Source => "Source".into(),
            _ if self.layer == Layer::Ghost => "Ghost".into(),
            Some(pass) => format!("After {pass}"),
            None if session.actors.len() > 1 => session.setup().actor_id().into(),
            None => "Solved".into(),
        }
    }

    fn legend(&self, framing: &Framing) -> Option<Legend> {
        if self.stretch.is_some() {
            return Some(Legend { low: "1×".into(), high: "5× or torn".into() });
        }
        self.overlays.heat.then(|| Legend {
            low: "0".into(),
            high: format!("{:.0} cm from the ghost", 100.0 * HOTTEST * framing.size_m),
        })
    }
}
