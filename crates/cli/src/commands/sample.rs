use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, Result, anyhow, bail};
use stillpoint_review::{Input, Samples, Setup, sample};

use super::{Output, columns};
use crate::{
    disk::Disk,
    options::{clip_choice, finite},
};

#[derive(clap::Args)]
#[command(override_usage = "stillpoint sample [OPTIONS] <FILE> --time <T>...")]
pub(crate) struct Args {
    /// A motion or character file
    file: Option<PathBuf>,
    /// The clip's index from 0, or its name
    #[arg(long, value_name = "N")]
    clip: Option<String>,
    /// Seconds on the file's own timeline; give several for more samples
    #[arg(long, value_name = "T", required = true, num_args = 1.., allow_negative_numbers = true)]
    time: Vec<String>,
}

impl Args {
    /// In `--time 0 walk.bvh`, the parser takes the file for another time.
    fn file_and_times(&self) -> Result<(PathBuf, Vec<f64>)> {
        let mut words = self.time.clone();
        let file = self.file.clone().or_else(|| {
            let at = words.iter().skip(1).rposition(|word| word.parse::<f64>().is_err())?;
            Some(words.remove(at + 1).into())
        });
        let time = |word: &String| finite(word).map_err(|cause| anyhow!("--time {word}: {cause}"));
        let times = words.iter().map(time).collect::<Result<_>>()?;
        Ok((file.context("`sample` needs a motion or character file")?, times))
    }
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (file, times) = args.file_and_times()?;
    let mut setup = match file.to_string_lossy() {
        name if name == "demo" => Setup::demo(),
        path if path.ends_with(".json") => {
            bail!("{path}: `sample` takes a motion file. Use `pose` for a setup or flags")
        }
        path => Setup::default().with_take(Input::at(path)),
    };
    if let Some(clip) = &args.clip {
        setup.set("take.clip", clip_choice(clip))?;
    }
    let samples = sample(&setup, &Disk::default(), &times)?;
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
