//! Solver modules: which of them may run, and their bundles and runs, which Node makes.

mod node;

use std::{
    collections::{BTreeMap, VecDeque},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use anyhow::{Result, bail};
use stillpoint_review::{File, Host, Input, Job, Run, Runner};

use crate::{
    disk::{self, Disk},
    paths,
};

/// How every bundle that `host/node/bundle.js` makes starts.
const BUNDLE_MARK: &[u8] = b"// Bundled by Stillpoint.";
/// Of runs that are kept in case they are asked for again.
const MOST_KEPT_BYTES: usize = 256 << 20;

/// The code that the user has asked to run. Even bundling a module runs the esbuild that lies beside it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Permit {
    pub(crate) is_for_any: bool,
    pub(crate) modules: Vec<PathBuf>,
}

/// A module as it was when it was first read.
#[derive(Clone, Debug)]
struct Bundle {
    file: Result<File, String>,
    /// The user's own files that it is made of.
    sources: Vec<PathBuf>,
}

#[derive(Debug, Default)]
pub(crate) struct Modules {
    permit: Permit,
    /// By real path.
    bundles: Mutex<BTreeMap<PathBuf, Bundle>>,
    /// Each with its module's hash and its request, the oldest first.
    runs: Mutex<VecDeque<((String, String), Run)>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Modules {
    pub(crate) fn under(permit: Permit) -> Arc<Self> {
        Arc::new(Self { permit, ..Self::default() })
    }

    fn is_named(&self, path: &Path) -> bool {
        self.permit.is_for_any
            || self.permit.modules.iter().any(|own| paths::real(own) == paths::real(path))
    }

    /// Whether it is one of those that are named, as that now is.
    pub(crate) fn may_run(&self, module: &Input) -> bool {
        let is_its_bundle = |path: &PathBuf| self.read(path).is_ok_and(|own| own.satisfies(module));
        match module.sha256 {
            _ if self.permit.is_for_any => true,
            Some(_) => self.permit.modules.iter().any(is_its_bundle),
            None => self.is_named(Path::new(&module.path)),
        }
    }

    /// The bundle of the module at `path`.
    pub(crate) fn read(&self, path: &Path) -> Result<File> {
        let written = disk::read_file(path)?;
        if written.bytes.starts_with(BUNDLE_MARK) {
            return Ok(written);
        }
        if !self.is_named(path) {
            bail!(
                "{} is code, and is neither bundled nor run unless you give --run",
                path.display()
            );
        }
        let bundle = locked(&self.bundles)
            .entry(paths::real(path))
            .or_insert_with(|| node::bundle(path))
            .clone();
        let mut file =
            bundle.file.map_err(|cause| anyhow::anyhow!("{}: {cause}", path.display()))?;
        file.path = written.path;
        Ok(file)
    }

    /// The user's own files that the modules read so far are made of.
    pub(crate) fn sources(&self) -> Vec<PathBuf> {
        locked(&self.bundles).values().flat_map(|own| own.sources.clone()).collect()
    }

    fn run(&self, job: &Job, disk: &Disk) -> Result<Run, String> {
        let key = (job.module.sha256().to_owned(), job.request.clone());
        let has_same_files = |run: &Run| {
            run.loaded.iter().all(|(path, file)| {
                let input = job.input(path);
                file.satisfies(&input) && (input.sha256.is_some() || input.path == file.path)
            })
        };
        if let Some((_, run)) =
            locked(&self.runs).iter().find(|(own, run)| *own == key && has_same_files(run))
        {
            return Ok(run.clone());
        }
        let run = node::run(job, &|path| disk.read(&job.input(path)))
            .map_err(|error| format!("{}: {error:#}", job.module.name()))?;
        let mut runs = locked(&self.runs);
        runs.push_back((key, run.clone()));
        while runs.iter().map(|(_, own)| own.tape.len()).sum::<usize>() > MOST_KEPT_BYTES {
            runs.pop_front();
        }
        Ok(run)
    }
}

impl Runner for Disk {
    fn may_run(&self, module: &Input) -> bool {
        self.modules.may_run(module)
    }

    fn run(&self, jobs: &[Job]) -> Vec<Result<Run, String>> {
        thread::scope(|scope| {
            let threads =
                Vec::from_iter(jobs.iter().map(|job| scope.spawn(|| self.modules.run(job, self))));
            threads
                .into_iter()
                .map(|own| own.join().unwrap_or(Err("a run failed".into())))
                .collect()
        })
    }
}
