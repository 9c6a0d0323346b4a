use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use stillpoint_motion::{Clip, Rate};

use crate::{Error, Frame, Overlays, Review, json};

/// A reviewer's note on a frame, with all that is needed to see that frame again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Flag {
    /// Random.
    pub id: String,
    /// A key of `setups`.
    pub setup: String,
    #[serde(default)]
    pub actor: Option<String>,
    pub frame: Frame,
    /// The last frame that is meant.
    #[serde(default)]
    pub end: Option<Frame>,
    #[serde(default)]
    pub seconds: Option<f64>,
    /// The nearest frame at the rate that the file was keyed at, counted from 0.
    #[serde(default)]
    pub source_frame: Option<Frame>,
    /// That frame as HH:MM:SS:FF, with no frames dropped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timecode: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clip_name: Option<String>,
    /// A role, or `node:INDEX` of the character.
    #[serde(default)]
    pub joint: Option<String>,
    #[serde(default)]
    pub note: String,
    #[serde(default)]
    pub author: Option<String>,
    /// As in RFC 3339.
    #[serde(default)]
    pub created: Option<String>,
    #[serde(default)]
    pub status: Status,
    #[serde(default)]
    pub camera: Option<Camera>,
    /// What the page was showing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overlays: Option<Overlays>,
    /// Strokes over the camera's picture. The largest centred 1.55:1 frame spans Y from -1 at its top to 1.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drawing: Vec<Vec<[f64; 2]>>,
    /// Of the solved pose and all the solver's state at `frame`.
    #[serde(default)]
    pub hash: Option<String>,
    /// Given only where it is not the file's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solver_version: Option<u32>,
    /// As the reviewer saw them: `source`, `ghost` and `solved` positions by joint, and `telemetry`.
    #[serde(default)]
    pub evidence: Value,
    /// Each has `author`, `created` and `text`.
    #[serde(default)]
    pub replies: Vec<Value>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Open,
    Resolved,
}

impl std::fmt::Display for Status {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

/// An orbit about a point in the world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Camera {
    pub target_m: [f64; 3],
    /// At 0 the camera is on the +Z side of the target, and at 90 on the +X side.
    pub yaw_deg: f64,
    /// Above the horizon.
    pub pitch_deg: f64,
    pub distance_m: f64,
    /// Whether the target moves with the character.
    pub follow: bool,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// What a reviewer says of the live frame. The host supplies the random id and the time.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct NewFlag {
    pub id: String,
    pub created: Option<String>,
    pub note: String,
    pub author: Option<String>,
    pub end: Option<Frame>,
    pub joint: Option<String>,
    pub camera: Option<Camera>,
    pub overlays: Option<Overlays>,
}

impl Camera {
    /// One that follows the character.
    pub(crate) fn following(
        target_m: [f64; 3],
        yaw_deg: f64,
        pitch_deg: f64,
        distance_m: f64,
    ) -> Self {
        Self { target_m, yaw_deg, pitch_deg, distance_m, follow: true, unknown: Map::new() }
    }
}

impl Flag {
    /// Such as `12`, or `12..20` for a range.
    pub fn frames(&self) -> String {
        match self.end.filter(|&end| end != self.frame) {
            Some(end) => format!("{}..{end}", self.frame),
            None => self.frame.to_string(),
        }
    }

    pub(super) fn of_live_frame(
        review: &Review,
        setup: String,
        new: NewFlag,
    ) -> Result<Self, Error> {
        let frame = review.player().frame();
        let end = review.check_frame(new.end.map_or(frame, |end| end.0))?;
        if end < frame {
            return Err(Error::Unusable(format!(
                "the flag ends at frame {end}, before it starts at frame {frame}"
            )));
        }
        let joint = new.joint.map(|name| review.joint_named(&name)).transpose()?;
        Ok(Self {
            id: new.id,
            setup,
            actor: Some(review.setup().actor_id().into()),
            frame: Frame(frame),
            end: Some(Frame(end)),
            seconds: Some(review.rate.seconds_at(frame)),
            source_frame: Some(Frame(review.source_frame())),
            timecode: Some(review.timecode()),
            clip_name: review.live_clip().name.clone(),
            joint: joint.map(|node| review.joint_name(node)),
            note: new.note,
            author: new.author,
            created: new.created,
            status: Status::Open,
            camera: new.camera,
            overlays: new.overlays,
            drawing: Vec::new(),
            hash: Some(review.hash()?),
            solver_version: None,
            evidence: review.evidence(),
            replies: Vec::new(),
            unknown: Map::new(),
        })
    }

    /// Becomes `newer`, but keeps the replies, unknown fields and differing note that it had.
    pub(super) fn update(&mut self, newer: Self) {
        let older = std::mem::replace(self, newer);
        let note = (older.note != self.note && !older.note.is_empty()).then(
            || json!({ "author": older.author, "text": format!("Earlier note: {}", older.note) }),
        );
        for reply in older.replies.into_iter().chain(note) {
            if !self.replies.contains(&reply) {
                self.replies.push(reply);
            }
        }
        if self.drawing.is_empty() {
            self.drawing = older.drawing;
        }
        for (key, value) in older.unknown {
            self.unknown.entry(key).or_insert(value);
        }
    }
}

impl Review {
    /// The live frame's three poses and its telemetry, as a flag stores them.
    pub(crate) fn evidence(&self) -> Value {
        let telemetry =
            self.player().telemetry().map(|(channel, value)| (channel.name.clone(), json!(value)));
        let mut evidence = json::to_value(&self.positions(self.body().is_none()));
        evidence["telemetry"] = Value::Object(telemetry.collect());
        evidence
    }

    /// The one that counts most on the live frame.
    fn live_clip(&self) -> &Clip {
        let own = self.own();
        self.playback().clip.map_or(&own.clip, |id| &own.clips.edited[id.0])
    }

    fn key_rate(&self) -> Rate {
        self.live_clip().key_rate().unwrap_or(self.rate)
    }

    fn timecode(&self) -> String {
        let in_second = self.key_rate().frames_in(1.0).max(1);
        let (seconds, frames) = (self.source_frame() / in_second, self.source_frame() % in_second);
        format!("{:02}:{:02}:{:02}:{frames:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    }

    /// The file's own frame number at frame 0, and how much it gains in a frame.
    ///
    /// Under a tree or playback settings there is no such clock, and it is the solver's.
    pub fn source_clock(&self) -> [f64; 2] {
        match self.player().progress() {
            None => [
                self.live_clip().start_s() * self.key_rate().fps(),
                self.rate.convert(1, self.key_rate()),
            ],
            Some(_) => [0.0, 1.0],
        }
    }

    /// The live frame in the file's own numbering, or in the solver's where the file has no rate.
    pub fn source_frame(&self) -> u64 {
        let keyed = self.key_rate();
        let frames = match self.player().progress() {
            None => self.rate.convert(self.player().frame().min(self.last_frame()), keyed),
            Some(_) => self.playback().time * keyed.fps(),
        };
        (frames + self.live_clip().start_s() * keyed.fps()).round() as u64
    }
}
