//! The live frame in the numbering of the take's own file.

use stillpoint_motion::{Clip, Rate};

use super::Session;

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
        let (seconds, frames) = (self.source_frame() / in_second, self.source_frame() % in_second);
        format!("{:02}:{:02}:{:02}:{frames:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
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

    /// The live frame in the file's own numbering, or in the solver's where the file has no rate.
    pub(crate) fn source_frame(&self) -> u64 {
        let keyed = self.key_rate();
        let frames = match self.player().progress() {
            None => self.rate.convert(self.player().frame().min(self.last_frame()), keyed),
            Some(_) => self.playback().time * keyed.fps(),
        };
        (frames + self.live_clip().start_s() * keyed.fps()).round() as u64
    }
}
