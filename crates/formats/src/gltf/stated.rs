//! What a GLB of ours states of itself, in the document's `extras`, written and read.

use std::sync::Arc;

use serde_json::{Value, json};
use stillpoint_motion::{KeyGrid, Model, Rate, Space};

const KEY: &str = "stillpoint";

/// Says that the file is already placed in the world, and that its clips were baked at `rates`.
pub(crate) fn write(extras: &mut Value, rates: &[Rate]) {
    if !extras.is_object() {
        *extras = json!({});
    }
    extras[KEY] = json!({ "fps": rates.first() });
    if rates.iter().any(|rate| *rate != rates[0]) {
        extras[KEY]["clip_fps"] = json!(rates);
    }
}

/// None for a file that we did not bake.
fn rate(extras: &Value) -> Option<Rate> {
    extras[KEY]["fps"].as_str()?.parse().ok()
}

pub(super) fn space(extras: &Value) -> Option<Space> {
    rate(extras).and(Some(Space::WORLD))
}

/// `model`, facing as it was baked, and with the same frames however few keys were kept.
pub(super) fn restore(mut model: Model, extras: &Value) -> Model {
    let Some(rate) = rate(extras) else { return model };
    // A VRM 0.x has been turned to face +Z already.
    model.declared.iter_mut().for_each(|declared| declared.faces_back = false);
    for (index, clip) in model.clips.iter_mut().map(Arc::make_mut).enumerate() {
        let own = extras[KEY]["clip_fps"][index].as_str().and_then(|own| own.parse().ok());
        let rate = own.unwrap_or(rate);
        let keys = (rate.frames_in(clip.duration_s()) as usize).saturating_add(1);
        clip.grid = Some(KeyGrid { rate, start_s: 0.0, step_s: rate.seconds_at(1), keys });
    }
    model
}
