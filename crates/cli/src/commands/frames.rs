use std::str::FromStr;

use anyhow::Result;
use stillpoint_review::Review;

/// `A..B` with B included, or `all`.
#[derive(Clone, Copy)]
pub(super) struct Frames {
    first: u64,
    /// With none, to the end.
    last: Option<u64>,
}

impl FromStr for Frames {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = text
            .split_once("..")
            .and_then(|(first, last)| first.parse().ok().zip(last.parse().ok()));
        match range {
            Some((first, last)) if first <= last => Ok(Self { first, last: Some(last) }),
            Some(_) => Err("the range ends before it starts"),
            None if text == "all" => Ok(Self { first: 0, last: None }),
            None => Err("expected a range such as 10..20, or `all`"),
        }
    }
}

impl Frames {
    /// Plays straight through from frame 0, where `review` must be, and visits each of these frames.
    pub(super) fn play(
        self,
        review: &mut Review,
        mut visit: impl FnMut(&Review) -> Result<()>,
    ) -> Result<()> {
        let last = review.check_frame(self.last.unwrap_or(review.player().last_frame()))?;
        for frame in 0..=last {
            if frame >= self.first {
                visit(review)?;
            }
            review.player_mut().step();
        }
        Ok(())
    }
}
