//! Finds the takes that a scan is to cover, and spreads them over the cores.

use std::{
    collections::BTreeMap,
    fs,
    num::NonZero,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Mutex,
    thread,
};

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;
use rayon::prelude::*;
use stillpoint_formats::holds_no_motion;
use stillpoint_review::{
    File, FlagsFile, Format, Layer, Review, check_size, count_clips,
    diagnosis::{Scan, ScannedTake},
    has_ending, is_module,
};
use walkdir::WalkDir;

use crate::options::{Request, ReviewOptions, SeveralSetups};

/// One of several even parts of a scan.
#[derive(Clone, Copy)]
pub(crate) struct Shard {
    /// From 0.
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(part, count)| part.parse().ok().zip(count.parse().ok()));
        match parts {
            Some((part @ 1.., count)) if part <= count => Ok(Self { index: part - 1, count }),
            _ => Err("expected I/N with I from 1 to N, such as 2/8"),
        }
    }
}

pub(crate) struct Job<'a> {
    pub(crate) options: &'a ReviewOptions,
    pub(crate) layer: Option<Layer>,
    pub(crate) shard: Option<Shard>,
    /// The most threads to use. By default, one a core.
    pub(crate) jobs: Option<NonZero<usize>>,
    /// Whether each finding is to be made a flag too.
    pub(crate) makes_flags: bool,
    pub(crate) progress: &'a ProgressBar,
}

pub(crate) struct Scanned {
    pub(crate) take: ScannedTake,
    pub(crate) flags: Option<FlagsFile>,
    /// The paths of the files that it was read from.
    pub(crate) inputs: Vec<PathBuf>,
    /// Of its solver modules, where it has flags.
    pub(crate) bundles: Vec<File>,
}

/// The files in and below `folder` whose paths `is_meant` picks, in the order of their names.
pub(crate) fn files_under(folder: &Path, is_meant: fn(&str) -> bool) -> Vec<(PathBuf, Result<()>)> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown);
    let is_wanted = |path: &Path| path.is_file() && is_meant(&path.to_string_lossy());
    entries
        .filter_map(|entry| match entry {
            Ok(entry) => is_wanted(entry.path()).then(|| (entry.into_path(), Ok(()))),
            Err(error) => Some((error.path().unwrap_or(folder).into(), Err(anyhow!("{error}")))),
        })
        .collect()
}

/// Researchers keep weights and settings in files of the same kinds as their takes.
fn is_other_data(path: &Path) -> bool {
    let is_too_large = fs::metadata(path).is_ok_and(|file| check_size(file.len()).is_err());
    has_ending(&path.to_string_lossy(), &["npz", "pkl", "pt"])
        && (is_too_large || fs::read(path).is_ok_and(|bytes| holds_no_motion(&bytes)))
}

/// Each of `inputs`, with a folder's motion files in its place.
pub(crate) fn files_in(inputs: &[PathBuf]) -> Vec<(PathBuf, Result<()>)> {
    let endings = Format::model_endings();
    let of_input = |input: &PathBuf| {
        if !input.is_dir() {
            return vec![(input.clone(), Ok(()))];
        }
        let found = files_under(input, Format::is_model);
        let none = || anyhow!("{}: it holds no .{} file", input.display(), endings.join(", ."));
        if found.is_empty() { vec![(input.clone(), Err(none()))] } else { found }
    };
    inputs.iter().flat_map(of_input).collect()
}

impl Job<'_> {
    /// Hands each take to `take` in the order of `inputs`, however many threads there are, and keeps none.
    pub(crate) fn run(
        &self,
        inputs: &[PathBuf],
        take: impl FnMut(Scanned) -> Result<()> + Send,
    ) -> Result<()> {
        let files = files_in(inputs);
        // Every clip is a piece of work, but only reading a file tells how many it has.
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let work = if self.options.clip.as_deref() == Some("all") {
            files.len().max(cores)
        } else {
            files.len()
        };
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(cores, NonZero::get).min(work));
        threads.build()?.install(|| self.scan(inputs, files, take))
    }

    fn scan(
        &self,
        inputs: &[PathBuf],
        files: Vec<(PathBuf, Result<()>)>,
        take: impl FnMut(Scanned) -> Result<()> + Send,
    ) -> Result<()> {
        self.progress.set_length(files.len() as u64);
        // The place that is due, those that are done before their turn, and their taker.
        let line = Mutex::new((0, BTreeMap::new(), take));
        files.into_iter().enumerate().par_bridge().try_for_each(|(place, (path, listed))| {
            let mut takes =
                listed.and_then(|()| self.of_file(place, &path)).unwrap_or_else(|error| {
                    Vec::from_iter(self.is_mine(place).then(|| failure(&path, &error)))
                });
            let is_unread = matches!(&takes[..], [only] if only.take.error.is_some());
            if is_unread && !inputs.contains(&path) && is_other_data(&path) {
                takes.clear();
                let cause =
                    "it is left out, since no motion is found in it. `inspect` lists what it holds";
                self.progress.suspend(|| say!("warning: {}: {cause}", path.display()));
            }
            self.progress.inc(1);
            let (due, early, take) = &mut *line.lock().map_err(|error| anyhow!("{error}"))?;
            early.insert(place, takes);
            while let Some(takes) = early.remove(due) {
                takes.into_iter().try_for_each(&mut *take)?;
                *due += 1;
            }
            Ok(())
        })
    }

    fn is_mine(&self, place: usize) -> bool {
        self.shard.is_none_or(|Shard { index, count }| place % count == index)
    }

    fn of_file(&self, place: usize, path: &Path) -> Result<Vec<Scanned>> {
        let mut options = self.options.clone();
        let is_all = options.clip.take_if(|clip| clip == "all").is_some();
        if !is_all && !self.is_mine(place) {
            return Ok(Vec::new());
        }
        let request = options.resolve(path, SeveralSetups::Refuse)?;
        request.warn_of_unused_checkpoint(path);
        let count = if is_all { count_clips(&request.setup, &request.disk)? } else { 0 };
        if self.options.clip.is_none()
            && Format::is_model(&path.to_string_lossy())
            && let Ok(count @ 2..) = count_clips(&request.setup, &request.disk)
        {
            let cause =
                format!("only one of its {count} clips is scanned. Add --clip all for the rest");
            self.progress.suspend(|| say!("warning: {}: {cause}", path.display()));
        }
        let clips: Vec<_> = (0..count.max(1)).filter(|clip| self.is_mine(place + clip)).collect();
        self.progress.inc_length(clips.len() as u64);
        let of_clip = |clip: usize| {
            let scanned = self.of_take(path, &request, (count > 0).then_some(clip));
            self.progress.inc(1);
            scanned.unwrap_or_else(|error| {
                failure(path, &if is_all { error.context(format!("clip {clip}")) } else { error })
            })
        };
        Ok(clips.into_par_iter().map(of_clip).collect())
    }

    fn of_take(&self, path: &Path, request: &Request, clip: Option<usize>) -> Result<Scanned> {
        let mut setup = request.setup.clone();
        clip.into_iter().try_for_each(|clip| setup.set("take.clip", clip.into()))?;
        let mut review = Review::open(&setup, &request.disk)?;
        self.options.save_setup_of(&review)?;
        let layer = self.layer.unwrap_or(request.layer);
        let (scan, flags) = match self.makes_flags {
            true => {
                Scan::with_flags(&mut review, layer).map(|(scan, flags)| (scan, Some(flags)))?
            }
            false => (Scan::of_whole(&review, layer)?, None),
        };
        let inputs = review.files().iter().map(|file| file.path.as_str().into()).collect();
        let is_kept = |file: &&File| {
            is_module(&file.path) && flags.as_ref().is_some_and(|own| !own.flags().is_empty())
        };
        Ok(Scanned {
            bundles: review.files().iter().filter(is_kept).cloned().collect(),
            take: ScannedTake::new(path.to_string_lossy().into(), Ok(scan)),
            flags,
            inputs,
        })
    }
}

fn failure(path: &Path, error: &anyhow::Error) -> Scanned {
    let take = ScannedTake::new(path.to_string_lossy().into(), Err(format!("{error:#}")));
    Scanned { take, flags: None, inputs: Vec::new(), bundles: Vec::new() }
}
