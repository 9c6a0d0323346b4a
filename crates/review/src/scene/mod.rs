//! What there is to see of a session: cameras, overlays and plots. None of it changes a pose.

mod captions;
mod close_up;
mod curve_editor;
mod early_source;
mod framing;
mod overlays;
mod sides;
mod trace;

pub(crate) use self::trace::trace;
pub use self::{
    captions::{Captions, Label, LabelKind, Legend},
    curve_editor::{CurveChoice, CurveEditor, Picked, Plot},
    early_source::EarlySource,
    framing::{Framing, Viewpoint},
    overlays::{Scenery, SlideCache},
};
