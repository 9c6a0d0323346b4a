//! The live frame in the numbering of the take's own file.

use stillpoint_motion::{Clip, Rate};

use super::Session;

/// Many exporters start at frame 1, which is worth no warning.
const LONGEST_USUAL_WAIT_S: f64 = 0.1;

/// A warning, where the clip of the file `name` stands still until its first key.
pub(super) fn late_start(name: &str, clip: &Clip) -> Option<String> {
    let first_s = clip.first_moving_key_s()?;
    let wait_s = first_s - clip.start_s();
    let [first_s, trim_s] = [first_s, wait_s].map(|time_s| (time_s * 1e6).round() / 1e6);
    (wait_s > LONGEST_USUAL_WAIT_S && wait_s < clip.duration_s()).then(|| format!(
        "{name}: its keys start at {first_s} s, so it stands still until then. To trim that, set playback.time to {trim_s}"
    ))
}

impl Session {
    /// The one that counts most on the live frame.
    pub(super) fn live_clip(&self) -> &Clip {
        let own = self.actor();
        self.playback().clip.map_or(&own.clip, |id| &own.clips.edited[id.0])
    }

    fn key_rate(&self) -> Rate {
        self.live_clip().key_rate().unwrap_or(self.rate)
    }

    pub(super) fn timecode(&self) -> String {
        let in_second = self.key_rate().frames_in(1.0).max(1);
        let frame = self.signed_source_frame();
        let (sign, frame) = (if frame < 0 { "-" } else { "" }, frame.unsigned_abs());
        let (seconds, frames) = (frame / in_second, frame % in_second);
        let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
        format!("{sign}{hours:02}:{minutes:02}:{:02}:{frames:02}", seconds % 60)
    }

    /// The file's own frame number at frame 0, and how much it gains in a frame.
    ///
    /// Under a tree or playback settings there is no such clock, and it is the solver's.
    pub(crate) fn source_clock(&self) -> [f64; 2] {
        match self.player().progress() {
            None => [
                self.live_clip().start_s() * self.key_rate().fps(),
                self.rate.convert(1, self.key_rate()),
            ],
            Some(_) => [0.0, 1.0],
        }
    }

    /// As released: 0 for a frame before the file's frame 0.
    pub(crate) fn source_frame(&self) -> u64 {
        self.signed_source_frame().try_into().unwrap_or(0)
    }

    /// The live frame in the file's own numbering, or in the solver's where the file has no rate.
    pub(crate) fn signed_source_frame(&self) -> i64 {
        let keyed = self.key_rate();
        let frames = match self.player().progress() {
            None => self.rate.convert(self.player().frame().min(self.last_frame()), keyed),
            Some(_) => self.playback().time * keyed.fps(),
        };
        (frames + self.live_clip().start_s() * keyed.fps()).round() as i64
    }
}
