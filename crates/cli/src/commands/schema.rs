use std::io::Write;

use anyhow::Result;
use stillpoint_review::{Checkpoint, FlagsFile, Registry, Setup};

use super::Output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The kind of file
    kind: Kind,
    #[arg(skip)]
    pub(crate) registry: Registry,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Setup,
    Flags,
    Checkpoint,
    /// What the page's JavaScript types are made from
    #[value(hide = true)]
    Page,
}

pub(crate) fn run(Args { kind, registry }: &Args, out: &mut Output) -> Result<()> {
    let schema = match kind {
        Kind::Setup => Setup::schema_with(registry),
        Kind::Flags => FlagsFile::schema_with(registry),
        Kind::Checkpoint => Checkpoint::schema_with(registry),
        Kind::Page => stillpoint_review::page::page_schema(),
    };
    Ok(out.stdout.write_all(schema.as_bytes())?)
}
