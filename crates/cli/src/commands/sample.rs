use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, bail};
use stillpoint_review::{Input, Samples, Setup, sample};

use super::{Output, columns};
use crate::{
    disk::Disk,
    options::{clip_choice, finite},
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A motion or character file
    file: PathBuf,
    /// The clip's index from 0, or its name
    #[arg(long, value_name = "N")]
    clip: Option<String>,
    /// Seconds on the file's own timeline; repeat for more samples
    #[arg(long, value_name = "T", required = true, allow_negative_numbers = true, value_parser = finite)]
    time: Vec<f64>,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let mut setup = match args.file.to_string_lossy() {
        name if name == "demo" => Setup::demo(),
        path if path.ends_with(".json") => {
            bail!("{path}: `sample` takes a motion file. Use `pose` for a setup or flags")
        }
        path => Setup::default().with_take(Input::at(path)),
    };
    if let Some(clip) = &args.clip {
        setup.set("take.clip", clip_choice(clip))?;
    }
    let samples = sample(&setup, &Disk::default(), &args.time)?;
    samples.warnings.iter().for_each(|warning| say!("warning: {warning}"));
    out.print(&samples, for_people)
}

fn for_people(samples: &Samples, out: &mut dyn Write) -> io::Result<()> {
    for sample in &samples.samples {
        writeln!(out, "At {} s: node, world position (x y z), world rotation (x y z w)", sample.t)?;
        for (index, node) in samples.nodes.iter().enumerate() {
            let name = node.name.as_deref().unwrap_or("-");
            writeln!(
                out,
                "{index:4} {name:28}{}  {}",
                columns(&sample.p[index]),
                columns(&sample.q[index])
            )?;
        }
    }
    Ok(())
}
