use std::str::FromStr;

use anyhow::Result;
use stillpoint_review::Review;

/// `A..B` with B included, or `all`.
#[derive(Clone, Copy)]
pub(crate) struct Frames {
    pub(crate) first: u64,
    /// With none, to the end.
    pub(crate) last: Option<u64>,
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
    /// Refuses a frame that `review` does not have.
    pub(crate) fn last_in(self, review: &Review) -> Result<u64> {
        if self.last.is_none() {
            review.check_is_whole()?;
        }
        Ok(review.check_frame(self.last.unwrap_or(review.player().last_frame()))?)
    }

    /// Plays straight through from the live frame, where `all` starts too, and visits each of these frames.
    pub(crate) fn play(
        self,
        review: &mut Review,
        mut visit: impl FnMut(&Review) -> Result<()>,
    ) -> Result<()> {
        if self.last.is_some() && review.check_frame(self.first)? < review.player().frame() {
            review.player_mut().seek(self.first);
        }
        for frame in review.player().frame()..=self.last_in(review)? {
            if frame >= self.first {
                visit(review)?;
            }
            review.player_mut().step();
        }
        Ok(())
    }
}
