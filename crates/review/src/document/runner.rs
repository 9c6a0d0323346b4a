//! How a front end runs a solver module for the core, which runs no JavaScript itself.

use std::{collections::BTreeMap, fmt::Debug, panic::RefUnwindSafe, sync::Arc};

use super::{File, Input};

const MODULE_ENDINGS: [&str; 3] = [".solver.js", ".solver.mjs", ".solver.ts"];

/// Whether a file is named as a user's solver module is.
#[doc(hidden)]
pub fn is_module(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    MODULE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// One run of a fresh instance of a module.
#[doc(hidden)]
#[derive(Clone)]
pub struct Job {
    /// Its bundle.
    pub module: File,
    /// What its paths start from. It is empty, or ends in a slash.
    pub folder: String,
    /// The files that it must be given, by the paths that it loads them by.
    pub pinned: BTreeMap<String, Input>,
    /// JSON, as `host/messages.ts` describes it.
    pub request: String,
}

impl Job {
    /// The file that the module means by `path`.
    pub fn input(&self, path: &str) -> Input {
        self.pinned.get(path).cloned().unwrap_or_else(|| Input::at(self.folder.clone() + path))
    }
}

#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Run {
    /// As `host/supervise.js` writes it.
    pub tape: Arc<[u8]>,
    /// Each with the path that it was loaded by.
    pub loaded: Vec<(String, File)>,
}

#[doc(hidden)]
pub trait Runner: Debug + Send + Sync + RefUnwindSafe {
    /// Whether the user has asked for this code to be run.
    fn may_run(&self, module: &Input) -> bool;

    /// For each job, its run or why there is none. A module's own failure is a part of its tape.
    fn run(&self, jobs: &[Job]) -> Vec<Result<Run, String>>;
}
