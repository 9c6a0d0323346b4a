use std::path::PathBuf;

use anyhow::Result;
use stillpoint_review::{Checkpoint, Flag, Review};

use crate::{
    disk,
    options::{InputArgs, SeveralSetups},
};

/// An INPUT that can be continued from a checkpoint.
#[derive(clap::Args)]
pub(crate) struct ResumeArgs {
    /// Continue from this checkpoint [default: INPUT, if that is one]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) input: InputArgs,
}

impl ResumeArgs {
    pub(crate) fn open(&self) -> Result<(Review, Start)> {
        let InputArgs { input, options } = &self.input;
        let mut request = options.resolve(input, SeveralSetups::Refuse)?;
        if let Some(file) = self.checkpoint.as_deref().map(disk::read_file).transpose()? {
            request.checkpoint = Some(Checkpoint::read(&file.path, &file.bytes)?);
        }
        let mut review = options.open(&request)?;
        let Some(checkpoint) = &request.checkpoint else {
            return Ok((
                review,
                request.flags.map_or(Start::Plain, |(_, flag)| Start::Flag(flag.into())),
            ));
        };
        let known = review.warnings().len();
        review.restore(checkpoint)?;
        review.warnings()[known..].iter().for_each(|warning| say!("warning: {warning}"));
        Ok((review, Start::Checkpoint))
    }
}

/// What a review was opened from.
pub(crate) enum Start {
    Plain,
    Flag(Box<Flag>),
    Checkpoint,
}
