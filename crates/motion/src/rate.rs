use std::{borrow::Cow, fmt, str::FromStr};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Frames a second, as an exact fraction in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    frames: u32,
    seconds: u32,
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is no frame rate: give one from 0.01 to 10000, such as 60, 29.97 or 30000/1001")]
pub struct RateError(String);

impl Rate {
    /// The rate of a take that has none of its own.
    pub const DEFAULT: Self = Self { frames: 60, seconds: 1 };

    fn new(frames: u64, seconds: u64) -> Option<Self> {
        let (mut divisor, mut rest) = (frames, seconds);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let lowest = |term: u64| u32::try_from(term.checked_div(divisor)?).ok();
        let rate = Self { frames: lowest(frames)?, seconds: lowest(seconds)? };
        (0.01..=10_000.0).contains(&rate.fps()).then_some(rate)
    }

    /// The whole or NTSC rate within 0.01% of one frame in `frame_time_s`, else that rate itself.
    pub fn from_frame_time(frame_time_s: f64) -> Option<Self> {
        Self::standard(1.0 / frame_time_s)
            .or_else(|| Self::new(10_000_000, (frame_time_s * 1e7).round() as u64))
    }

    fn from_fps(fps: f64) -> Option<Self> {
        Self::standard(fps).or_else(|| Self::new((fps * 1e5).round() as u64, 100_000))
    }

    pub(crate) fn standard(fps: f64) -> Option<Self> {
        let ntsc = [24, 30, 48, 60, 120, 240].map(|whole| Self::new(whole * 1000, 1001));
        let candidates = [Self::new(fps.round() as u64, 1)].into_iter().chain(ntsc);
        candidates.flatten().find(|rate| (fps / rate.fps() - 1.0).abs() <= 1e-4)
    }

    pub fn fps(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// The time at which `frame` falls.
    pub fn seconds_at(self, frame: u64) -> f64 {
        self.convert(frame, Self { frames: 1, seconds: 1 })
    }

    /// Where `frame` falls among the frames of `other`. Exact wherever the two coincide.
    pub fn convert(self, frame: u64, other: Self) -> f64 {
        let above = u128::from(frame) * u128::from(self.seconds) * u128::from(other.frames);
        let below = u128::from(self.frames) * u128::from(other.seconds);
        if above % below == 0 { (above / below) as f64 } else { above as f64 / below as f64 }
    }

    /// The whole number of frames nearest to `duration_s`.
    pub fn frames_in(self, duration_s: f64) -> u64 {
        (duration_s * self.fps()).round() as u64
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.seconds {
            1 => write!(out, "{}", self.frames),
            seconds => write!(out, "{}/{seconds}", self.frames),
        }
    }
}

impl FromStr for Rate {
    type Err = RateError;

    fn from_str(text: &str) -> Result<Self, RateError> {
        let whole = |term: &str| term.trim().parse().ok();
        let rate = match text.split_once('/') {
            Some((frames, seconds)) => {
                whole(frames).zip(whole(seconds)).and_then(|(f, s)| Self::new(f, s))
            }
            None => text.trim().parse().ok().and_then(Self::from_fps),
        };
        rate.ok_or_else(|| RateError(text.to_owned()))
    }
}

impl Serialize for Rate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a frame rate such as 60 or \"30000/1001\"")]
        enum Written {
            Number(f64),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(fps) => fps.to_string().parse(),
            Written::Text(text) => text.parse(),
        }
        .map_err(de::Error::custom)
    }
}

impl JsonSchema for Rate {
    fn schema_name() -> Cow<'static, str> {
        "Rate".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Frames a second: a number, or a fraction such as \"30000/1001\".",
            "type": ["string", "number"],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounded_frame_times_give_the_standard_rate() {
        let cases = [(0.008333, "120"), (0.016667, "60"), (0.0333667, "30000/1001"), (0.01, "100")];
        for (frame_time_s, rate) in cases {
            assert_eq!(Rate::from_frame_time(frame_time_s).unwrap().to_string(), rate);
        }
        assert_eq!(Rate::from_frame_time(0.0333).unwrap().to_string(), "10000/333");
    }

    #[test]
    fn parses_numbers_and_fractions_only_in_range() {
        for (text, rate) in [("29.97", "30000/1001"), ("120/2", "60"), ("12.5", "25/2")] {
            assert_eq!(text.parse::<Rate>().unwrap().to_string(), rate);
        }
        for text in ["0", "-30", "1/0", "0/0", "NaN", "inf", "1e9", "fast"] {
            assert!(text.parse::<Rate>().is_err(), "{text}");
        }
    }

    #[test]
    fn an_hour_of_ntsc_frames_does_not_drift() {
        let ntsc: Rate = "30000/1001".parse().unwrap();
        assert_eq!(ntsc.seconds_at(120_000), 4004.0);
        assert_eq!(ntsc.convert(120_001, "60000/1001".parse().unwrap()), 240_002.0);
    }
}
