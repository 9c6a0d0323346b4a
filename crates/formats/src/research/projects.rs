//! What each project takes for granted in its files.

use stillpoint_motion::UpAxis;

use super::{
    builds::Build,
    layouts::Family,
    search::{Frames, GVHMR_KEY, Sample},
    value::Value,
};
use crate::SideFiles;

/// Kimodo's demo writes the prompt into this, beside the motion.
pub(super) const PROMPT_FILE: &str = "meta.json";

pub(super) struct Customs {
    /// For a file that states none.
    pub(super) fps: f64,
    pub(super) up: Option<UpAxis>,
    /// Whether its floor is at zero, so that a sample that floats or sinks can be seen to.
    pub(super) stands_on_zero: bool,
    /// For SMPL's parameters.
    pub(super) build: Build,
}

impl Customs {
    pub(super) fn of(file: &Value, Sample { layout, frames, dict, contacts, .. }: &Sample) -> Self {
        let has_any = |keys: &[&str]| keys.iter().any(|key| dict.get(key).is_some());
        let is_gvhmr = file.get(GVHMR_KEY).is_some();
        let are_positions = matches!(frames, Frames::Positions(_));
        let model = dict.get("surface_model_type").and_then(|own| own.text_at(0));
        let is_smpl_x = is_gvhmr
            || layout.joints.len() == 55
            || model.is_some_and(|own| own.starts_with("smplx"))
            || has_any(&["pose_jaw", "jaw_pose", "expression"]);
        let is_amass = has_any(&["dmpls", "marker_data", "markers", "surface_model_type"]);
        let is_hy_motion = has_any(&["Rh"]);
        Self {
            fps: match layout.family {
                Family::Smpl if are_positions && contacts.is_none() => 20.0,
                Family::Kit => 12.5,
                _ if has_any(&["smpl_scaling"]) => 60.0,
                _ => 30.0,
            },
            up: match () {
                () if is_gvhmr || is_hy_motion || has_any(&["posed_joints"]) => Some(UpAxis::Y),
                () => is_amass.then_some(UpAxis::Z),
            },
            stands_on_zero: are_positions && layout.family != Family::Human36m,
            build: if is_smpl_x { Build::SmplX } else { Build::Smpl },
        }
    }
}

pub(super) fn prompt_beside(side_files: &mut SideFiles) -> Option<String> {
    let meta: serde_json::Value = serde_json::from_slice(&side_files(PROMPT_FILE).ok()?).ok()?;
    let texts = meta["texts"].as_array().map_or(std::slice::from_ref(&meta["text"]), Vec::as_slice);
    Some(Vec::from_iter(texts.iter().filter_map(|own| own.as_str())).join(" "))
        .filter(|own| !own.is_empty())
}
