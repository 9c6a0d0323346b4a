//! What each project takes for granted in its files, and what to tell someone whose file is of none.

use stillpoint_motion::UpAxis;

use super::{
    builds::Build,
    layouts::Family,
    npy,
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

/// The way to the largest array in `value`, as Python has it, and that array's shape.
fn largest(value: &Value) -> Option<(String, Vec<usize>)> {
    if let Value::Array(array) = value {
        return Some((String::new(), array.shape().into()));
    }
    let of_child = |(key, child): (String, &Value)| {
        let (path, shape) = largest(child)?;
        let is_index = matches!(value, Value::List(_)) || key.parse::<u32>().is_ok();
        let key = if is_index { key } else { serde_json::Value::from(key).to_string() };
        Some((format!("[{key}]{path}"), shape))
    };
    let rank =
        |(_, shape): &(String, Vec<usize>)| (shape.contains(&3), super::array::count_of(shape));
    value.children().into_iter().filter_map(of_child).max_by_key(rank)
}

/// Why `file` cannot be read, with a line of Python that converts it.
pub(super) fn unknown(bytes: &[u8], file: &Value) -> String {
    let load = match file {
        Value::Array(_) if bytes.starts_with(npy::MAGIC) => "np.load(FILE)",
        _ if bytes.starts_with(npy::MAGIC) => "np.load(FILE, allow_pickle=True).tolist()",
        _ if super::archive::is_torch(bytes) => "torch.load(FILE, map_location=\"cpu\")",
        _ if super::is_array_archive(bytes) => "np.load(FILE, allow_pickle=True)",
        _ => "joblib.load(FILE)",
    };
    let (path, shape) = largest(file).unwrap_or_default();
    let to_joints = match shape[..] {
        [_, _, 3] => String::new(),
        [_, _, _, 3] => "[0]".into(),
        [_, 3, _] => ".transpose(2, 0, 1)".into(),
        [_, _, 3, _] => "[0].transpose(2, 0, 1)".into(),
        [frames, width] if width % 3 == 0 => format!(".reshape({frames}, -1, 3)"),
        _ => ".reshape(FRAMES, -1, 3)".into(),
    };
    let contents = Some(file.contents()).filter(|own| !own.is_empty()).unwrap_or("no array".into());
    format!(
        "it holds {contents}, which is no motion that Stillpoint knows: positions of 17, 21, 22, 24, 30, 52, 55 or 77 joints \
         that make a body, 263 or 251 features, or SMPL's `poses` and `trans`. If it has joint positions, list the indices \
         of SMPL's 22 joints as ORDER, and run: np.save(\"take.npy\", np.asarray({load}{path}){to_joints}[:, ORDER])"
    )
}
