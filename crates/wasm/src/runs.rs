//! Runs of solver modules. The core cannot wait for a worker, so it lists the runs that it wants, and is called again once it has them.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
};

use serde_json::json;
use stillpoint_review::{Host, Input, Job, Run, Runner};
use wasm_bindgen::prelude::*;

use crate::{from_js, library::Library};

#[derive(Debug, Default)]
pub(crate) struct Runs(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    /// The hashes of the modules that may run.
    allowed: BTreeSet<String>,
    /// By the text of their jobs.
    done: BTreeMap<String, Result<Run, String>>,
    wanted: Vec<String>,
}

impl Runs {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Runner for Runs {
    /// One with no hash is known only once it is read, and whoever runs it then checks again.
    fn may_run(&self, module: &Input) -> bool {
        module.sha256.as_ref().is_none_or(|sha256| self.state().allowed.contains(sha256))
    }

    fn run(&self, jobs: &[Job]) -> Vec<Result<Run, String>> {
        let mut state = self.state();
        let run = |Job { module, folder, pinned, request }: &Job| {
            let job = json!({ "module": Input::of(module), "folder": folder, "pinned": pinned, "request": request });
            let job = job.to_string();
            let done = state.done.get(&job).cloned();
            let is_new = done.is_none() && !state.wanted.contains(&job);
            state.wanted.extend(is_new.then_some(job));
            done.unwrap_or_else(|| Err(format!("{} has not been run yet", module.name())))
        };
        jobs.iter().map(run).collect()
    }
}

#[wasm_bindgen]
impl Library {
    /// Lets the module of that hash be opened.
    pub fn allow(&mut self, sha256: String) {
        self.runs.state().allowed.insert(sha256);
    }

    /// The job of each run that has been wanted since this was last called, as JSON.
    #[wasm_bindgen(js_name = takeWantedRuns)]
    pub fn take_wanted_runs(&mut self) -> Vec<String> {
        std::mem::take(&mut self.runs.state().wanted)
    }

    /// The files that it has `loaded` must be in the library.
    #[wasm_bindgen(js_name = addRun)]
    pub fn add_run(
        &mut self,
        job: String,
        tape: &[u8],
        #[wasm_bindgen(unchecked_param_type = "[string, {path: string, sha256: string}][]")] loaded: JsValue,
    ) -> Result<(), JsError> {
        let loaded = from_js::<Vec<(String, Input)>>(loaded)?.into_iter();
        let loaded = loaded.map(|(path, input)| Ok((path, self.host.read(&input)?)));
        let run = loaded.collect::<Result<_, _>>().map(|loaded| Run { tape: tape.into(), loaded });
        self.runs.state().done.insert(job, run);
        Ok(())
    }

    #[wasm_bindgen(js_name = forgetRuns)]
    pub fn forget_runs(&mut self) {
        self.runs.state().done.clear();
    }
}

#[wasm_bindgen(js_name = isModule)]
pub fn is_module(name: &str) -> bool {
    stillpoint_review::is_module(name)
}
