//! What a bake is asked for, and what it says of itself.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use stillpoint_formats::{Format, Writer};

use crate::document::{Error, Failure, Host, Setup, setup::TakeKind};

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BakeOptions {
    /// The first and the last.
    pub frames: Option<[u64; 2]>,
    /// Whether a reference pose at the start is left out, where no frames are given.
    pub skips_t_pose: bool,
    #[serde(rename = "loop")]
    pub loops: bool,
    pub root_motion: RootMotion,
    pub no_mesh: bool,
    pub reduce_mm: Option<f64>,
}

/// Where the travel and the turns go: left as they are, onto the root bone, or nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum RootMotion {
    #[default]
    Keep,
    Extract,
    InPlace,
}

impl FromStr for RootMotion {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::deserialize(&serde_json::Value::from(text))
            .map_err(|_| "expected keep, extract or in-place")
    }
}

impl BakeOptions {
    /// The writer for a file at `path`, unless it cannot do what is asked. No take is needed to say so.
    pub fn writer_for(&self, path: &str, has_many_clips: bool) -> Result<Writer, Error> {
        let writer = Format::writer_of(path).map_err(Error::Unusable)?;
        let ending = writer.ending;
        let refusal = if self.reduce_mm.is_some_and(|mm| mm < 0.0 || !mm.is_finite()) {
            "--reduce: the error cannot be below 0 mm".into()
        } else if self.reduce_mm.is_some() && !writer.has_mesh {
            let others = Format::written_endings(|own| own.has_mesh);
            format!(
                "--reduce: a .{ending} gets every frame, so only a {others} can have fewer keys"
            )
        } else if has_many_clips && !writer.has_many_clips {
            let others = Format::written_endings(|own| own.has_many_clips);
            format!("{path}: a .{ending} holds one clip. Choose one, or write a {others}")
        } else if self.frames.is_some_and(|[first, last]| first > last) {
            "--frames: the range ends before it starts".into()
        } else {
            return Ok(writer);
        };
        Err(Error::Unusable(refusal))
    }
}

/// `setup` with each clip of its take's file in turn.
pub fn each_clip(setup: &Setup, host: &dyn Host) -> Result<Vec<Setup>, Error> {
    let count = crate::export::count_clips(setup, host)?;
    if count < 2 {
        return Ok(vec![setup.clone()]);
    }
    let actor = setup.actor();
    if actor.take.kind == TakeKind::Tree || actor.output().is_some() {
        return Err(Failure::NoClipsToBake.of(setup.take_name()).into());
    }
    let with_clip = |clip: usize| {
        let mut setup = setup.clone();
        setup.set("take.clip", clip.into())?;
        // It would overrule the take's.
        setup.actor_mut().playback.iter_mut().for_each(|playback| playback.clip = None);
        Ok(setup)
    };
    (0..count).map(with_clip).collect()
}

/// A baked file, and what `bake --json` says of it.
#[derive(Debug, Serialize)]
pub struct Baked {
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// Of all clips together.
    pub frames: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reduction: Option<Reduction>,
    pub clips: Vec<BakedClip>,
    /// The name of the bone that travel and turn were put on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_bone: Option<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct BakedClip {
    pub name: String,
    /// In the take's own numbering.
    pub first_frame: u64,
    pub last_frame: u64,
    #[serde(rename = "loop", skip_serializing_if = "Option::is_none")]
    pub cycle: Option<Cycle>,
}

/// What was done to make a loop.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cycle {
    /// How far apart the joints were at its two ends, before the seam was closed: the root mean square.
    pub seam_cm: f64,
    /// The most that closing it has moved a planted hand or foot during one contact.
    pub slide_cm: f64,
    /// In one cycle.
    pub travel_m: f64,
    /// Likewise, to the left.
    pub turn_deg: f64,
}

/// What fitting fewer keys saved.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Reduction {
    pub keys_before: usize,
    pub keys_after: usize,
    pub bytes_before: usize,
    pub bytes_after: usize,
    /// The farthest that a joint or the skin can be from the solved motion, on any frame.
    pub worst_error_mm: f64,
}

impl Baked {
    /// A sentence on each loop, on the root bone, and on fewer keys.
    pub fn notes(&self) -> Vec<String> {
        let of_loop = |BakedClip { name, first_frame, last_frame, cycle }: &BakedClip| {
            let Cycle { seam_cm, travel_m, turn_deg, .. } = cycle.as_ref()?;
            Some(format!(
                "`{name}` loops frames {first_frame}..{last_frame}, with a seam of {seam_cm:.1} cm closed. A cycle travels {travel_m:.2} m and turns {turn_deg:.0}°"
            ))
        };
        let mut notes = Vec::from_iter(self.clips.iter().filter_map(of_loop));
        notes.extend(self.root_bone.iter().map(|name| format!("Travel and turn are on `{name}`")));
        if let Some(Reduction {
            keys_before,
            keys_after,
            bytes_before,
            bytes_after,
            worst_error_mm,
        }) = self.reduction
        {
            let saved = 100.0 * (1.0 - keys_after as f64 / keys_before as f64);
            notes.push(format!("Kept {keys_after} of {keys_before} keys ({saved:.1}% fewer), within {worst_error_mm:.3} mm"));
            notes.push(format!("The file has {bytes_after} bytes instead of {bytes_before}"));
        }
        notes
    }
}
