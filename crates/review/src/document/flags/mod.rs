//! Flags, and the files that carry them.

mod edit;
mod flag;
mod merge;
mod patch;
mod snapshot;
mod verdict;
mod zip;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use stillpoint_motion::Sorting;
use stillpoint_solver::{Registry, SOLVER_VERSION};

pub(crate) use self::snapshot::Snapshot;
pub use self::{
    edit::{Edit, Reply},
    flag::{Flag, NewFlag, Status},
    patch::Patch,
    verdict::Verdict,
};
use crate::document::{
    CheckId, Error, Failure, Finding, Input, Origin, Setup, json, lasting_name, setup::schema_text,
    sha256,
};

const FORMAT: &str = "stillpoint.flags";
const VERSION: u32 = 1;

/// Flags, with the setups that they were made under. Unknown fields survive a rewrite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FlagsFile {
    #[serde(rename = "$schema", default = "schema_name")]
    schema: String,
    /// Always `stillpoint.flags`.
    format: String,
    version: u32,
    /// Hashes compare only within one solver version.
    solver_version: u32,
    /// Kept as they were read, because a stored setup never changes.
    #[schemars(with = "BTreeMap<String, Setup>")]
    setups: Map<String, Value>,
    flags: Vec<Flag>,
    /// The takes that were approved, or sent back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    verdicts: Vec<Verdict>,
    /// For each setup: what the checks found in the whole take, which `compare` starts from.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "BTreeMap<String, Vec<Finding>>")]
    findings: BTreeMap<String, Value>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
    /// For messages.
    #[serde(skip)]
    file: String,
    /// The correctors that its setups can name.
    #[serde(skip)]
    registry: Registry,
}

fn schema_name() -> String {
    "flags.schema.json".into()
}

impl Default for FlagsFile {
    fn default() -> Self {
        Self {
            schema: schema_name(),
            format: FORMAT.into(),
            version: VERSION,
            solver_version: SOLVER_VERSION,
            setups: Map::new(),
            flags: Vec::new(),
            verdicts: Vec::new(),
            findings: BTreeMap::new(),
            unknown: Map::new(),
            file: "the flags".into(),
            registry: Registry::default(),
        }
    }
}

impl FlagsFile {
    /// Whether a file is named as a flags file, or is JSON that says it is one.
    pub fn is_json_in(file: &str, bytes: &[u8]) -> bool {
        json::is_of_format(file, bytes, FORMAT)
    }

    pub fn read(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        let value = json::parse(file, bytes)?;
        json::check_header(file, "", &value, FORMAT, VERSION)?;
        let read = Self { file: file.into(), ..json::typed(file, "", &value)? };
        let mut ids = BTreeSet::new();
        for (index, flag) in read.flags.iter().enumerate() {
            if !read.setups.contains_key(&flag.setup) {
                return Err(Failure::at(
                    file,
                    format!("flags[{index}].setup"),
                    format!("`setups` has no `{}`", flag.setup),
                )
                .into());
            }
            if !ids.insert(&flag.id) {
                return Err(Failure::at(
                    file,
                    format!("flags[{index}].id"),
                    format!("an earlier flag is `{}` too", flag.id),
                )
                .into());
            }
        }
        Ok(read)
    }

    /// With its setups read for the correctors of `registry`.
    #[must_use]
    pub fn with_registry(self, registry: &Registry) -> Self {
        Self { registry: registry.clone(), ..self }
    }

    pub fn to_json(&self) -> String {
        json::to_text(self)
    }

    /// The JSON Schema of a flags file.
    pub fn schema() -> String {
        Self::schema_with(&Registry::default())
    }

    /// As [`Self::schema`], for the correctors of `registry`.
    pub fn schema_with(registry: &Registry) -> String {
        schema_text::<Self>(registry)
    }

    pub fn flags(&self) -> &[Flag] {
        &self.flags
    }

    pub fn flag(&self, id: &str) -> Result<&Flag, Error> {
        Ok(&self.flags[self.index_of(id)?])
    }

    fn find(&self, id: &str) -> Option<&Flag> {
        self.flags.iter().find(|flag| flag.id == id)
    }

    /// A file of the flag `id` alone, with its setup and findings.
    #[doc(hidden)]
    pub fn only(&self, id: &str) -> Self {
        let mut only = Self { solver_version: self.solver_version, ..Self::default() };
        if let Some(flag) = self.find(id) {
            let key = &flag.setup;
            only.setups.extend(self.setups.get(key).map(|setup| (key.clone(), setup.clone())));
            only.findings.extend(self.findings.get(key).map(|found| (key.clone(), found.clone())));
            only.flags.push(flag.clone());
            only.unknown.clone_from(&self.unknown);
        }
        only
    }

    /// As [`Self::only`], with the verdicts.
    #[doc(hidden)]
    pub fn part(&self, id: &str) -> Self {
        Self { verdicts: self.verdicts.clone(), ..self.only(id) }
    }

    /// As JSON, for one who has it but for the flags `changed`, and has findings under the keys `found`.
    ///
    /// Any other flag is only its id, and a setup or findings that they have is null.
    #[doc(hidden)]
    pub fn abridged(&self, changed: &BTreeSet<String>, found: &BTreeSet<String>) -> Value {
        let is_changed = |flag: &&Flag| changed.contains(&flag.id);
        let setups =
            BTreeSet::from_iter(self.flags.iter().filter(is_changed).map(|flag| &flag.setup));
        let entry = |(key, value): (&String, &Value), is_new: bool| {
            (key.clone(), if is_new { value.clone() } else { Value::Null })
        };
        let mut abridged = json::to_value(&Self {
            setups: self.setups.iter().map(|own| entry(own, setups.contains(own.0))).collect(),
            findings: self.findings.iter().map(|own| entry(own, !found.contains(own.0))).collect(),
            unknown: self.unknown.clone(),
            ..self.part("")
        });
        let flag = |flag: &Flag| {
            if is_changed(&flag) { json::to_value(flag) } else { flag.id.as_str().into() }
        };
        abridged["flags"] = self.flags.iter().map(flag).collect();
        abridged
    }

    /// Gives fields of a flag new values, at `time`. One that is not there is left so.
    #[doc(hidden)]
    pub fn revise(
        &mut self,
        id: &str,
        fields: Map<String, Value>,
        time: &str,
    ) -> Result<(), Error> {
        let Some(flag) = self.flag_mut(id) else { return Ok(()) };
        for (field, value) in fields {
            let before = flag.clone();
            flag.set(&field, value, before.edited.get(&field).cloned())?;
            if *flag != before && ["note", "status", "end", "drawing"].contains(&field.as_str()) {
                flag.edited.insert(field, time.into());
            }
        }
        Ok(())
    }

    fn flag_mut(&mut self, id: &str) -> Option<&mut Flag> {
        self.flags.iter_mut().find(|flag| flag.id == id)
    }

    fn index_of(&self, id: &str) -> Result<usize, Failure> {
        self.flags.iter().position(|flag| flag.id == id).ok_or_else(|| {
            Failure::no_such("flag", id, self.flags.iter().map(|flag| flag.id.as_str()))
                .of(&self.file)
        })
    }

    /// The flag `id`, or all of them, in groups that share a setup and an actor.
    pub(crate) fn by_setup(&self, id: Option<&str>) -> Result<Vec<Vec<&Flag>>, Failure> {
        if let Some(id) = id {
            return Ok(vec![vec![self.flag(id)?]]);
        }
        let of_setup = |setup: &String| {
            let mut flags = Vec::from_iter(self.flags.iter().filter(|flag| flag.setup == *setup));
            let is_shared = self.setups[setup]["actors"].get(1).is_some();
            let actor = |flag: &Flag| flag.actor.clone().filter(|_| is_shared);
            flags.order_by_key(|flag| actor(flag));
            Vec::from_iter(flags.chunk_by(|a, b| actor(a) == actor(b)).map(Vec::from))
        };
        Ok(self.setups.keys().flat_map(of_setup).collect())
    }

    /// The setup that `flag` was made under. Its paths are relative to this file.
    pub fn setup_of(&self, flag: &Flag) -> Result<Setup, Error> {
        let stored = self.setups.get(&flag.setup).unwrap_or(&Value::Null);
        let mut setup = Setup::from_stored(
            &self.registry,
            &self.file,
            &format!("setups.{}.", flag.setup),
            stored,
        )?;
        if let Some(id) = flag.actor.as_ref().filter(|_| setup.actors.len() > 1) {
            let place = format!("the actor of flag {}", flag.id);
            setup.choose(id).map_err(|error| Failure::at(&self.file, place, error))?;
        }
        Ok(setup)
    }

    /// The checks that did not exist when the setup of `flag` was stored.
    pub(crate) fn checks_newer_than(&self, flag: &Flag) -> Vec<CheckId> {
        let stored = self.setups.get(&flag.setup).map_or(&Value::Null, |setup| &setup["checks"]);
        // Stillpoint writes out every check that it has. A person leaves out what is as usual.
        let is_written_out = stored.get("loops").is_some();
        CheckId::all().filter(|check| is_written_out && stored.get(check.id()).is_none()).collect()
    }

    /// The solver version that gave the hash of `flag`.
    pub fn solver_version_of(&self, flag: &Flag) -> u32 {
        flag.solver_version.unwrap_or(self.solver_version)
    }

    /// A file of one flag, which was made under `setup`.
    pub(crate) fn of_one(flag: Flag, setup: &Setup) -> Self {
        let setups = Map::from_iter([(flag.setup.clone(), json::to_value(setup))]);
        Self { setups, flags: vec![flag], ..Self::default() }.with_registry(&setup.registry)
    }

    /// Keeps `findings` beside the flags of `setup`.
    pub(crate) fn keep_findings(&mut self, setup: &Setup, findings: &[Finding]) {
        self.findings.insert(setup.id(), json::to_value(&findings));
    }

    /// What the checks found under the setup with the key `setup`, where that was recorded.
    pub(crate) fn recorded_findings(&self, setup: &str) -> Option<Vec<Finding>> {
        let read_setup = Setup::from_stored(&self.registry, "", "", self.setups.get(setup)?);
        let has_own_passes = read_setup.is_ok_and(|own| own.names_own_passes());
        let read = |stored: &Value| {
            let name = stored["origin"].as_str()?;
            let origin = match name.strip_prefix("solver:").filter(|_| has_own_passes) {
                Some(pass) => Origin::Solver(lasting_name(pass)),
                None => Origin::named(name, &self.registry),
            };
            Some(Finding { origin, ..Finding::deserialize(stored).ok()? })
        };
        self.findings.get(setup)?.as_array()?.iter().map(read).collect()
    }

    /// Adds those flags of `other` that this file lacks, and leaves the rest as they are.
    pub fn merge_new(&mut self, mut other: Self) {
        let is_held = |flag: &&Flag| self.find(&flag.id).is_some();
        let held: Vec<String> =
            other.flags.iter().filter(is_held).map(|flag| flag.id.clone()).collect();
        held.iter().for_each(|id| other.remove(id));
        self.merge(other);
    }

    /// With a key of its own for each setup that `held` has on other files of the same bytes.
    ///
    /// `is_other_file` is given an input of `held` and its twin here. The new key is the old one, a hyphen, and a hash of the paths.
    #[doc(hidden)]
    pub fn apart_from(
        mut self,
        held: &Self,
        is_other_file: impl Fn(&Input, &Input) -> bool,
    ) -> Self {
        let inputs =
            |setup: &Value| Vec::<Input>::deserialize(&setup["inputs"]).unwrap_or_default();
        for (key, setup) in self.setups.clone() {
            let earlier = held.setups.get(&key).map(inputs).unwrap_or_default();
            if earlier.iter().zip(&inputs(&setup)).any(|(earlier, new)| is_other_file(earlier, new))
            {
                let new = format!(
                    "{}-{}",
                    id_of(&setup),
                    &sha256(setup["inputs"].to_string().as_bytes())[..6]
                );
                self.setups.shift_remove(&key);
                self.setups.insert(new.clone(), setup);
                self.flags
                    .iter_mut()
                    .filter(|flag| flag.setup == key)
                    .for_each(|flag| flag.setup = new.clone());
                let findings =
                    self.findings.remove(&key).or_else(|| held.findings.get(&key).cloned());
                self.findings.extend(findings.map(|findings| (new, findings)));
            }
        }
        self
    }

    /// Adds the flags of `other`, whose paths must be relative to the same folder as these.
    ///
    /// A flag that both have is merged field by field, and of two verdicts the later counts.
    pub fn merge(&mut self, mut other: Self) {
        if self.flags.is_empty() {
            self.solver_version = other.solver_version;
        }
        self.registry.widen_to(&other.registry);
        for (id, setup) in std::mem::take(&mut other.setups) {
            let clashes = self.setups.get(&id).is_some_and(|held| id_of(held) != id_of(&setup));
            let new_id = if clashes { id_of(&setup) } else { id.clone() };
            other
                .flags
                .iter_mut()
                .filter(|flag| flag.setup == id)
                .for_each(|flag| flag.setup = new_id.clone());
            if let Some(findings) = other.findings.remove(&id) {
                self.findings.entry(new_id.clone()).or_insert(findings);
            }
            // The two differ only in their paths, and the newer are likelier to hold.
            self.setups.insert(new_id, setup);
        }
        for mut flag in std::mem::take(&mut other.flags) {
            flag.solver_version =
                Some(other.solver_version_of(&flag)).filter(|&v| v != self.solver_version);
            match self.flag_mut(&flag.id) {
                Some(held) => held.merge(flag),
                None => self.flags.push(flag),
            }
        }
        for verdict in other.verdicts {
            let is_later = |own: &Verdict| own.is_on(&verdict) && own.created > verdict.created;
            if !self.verdicts.iter().any(is_later) {
                self.record_verdict(verdict);
            }
        }
        self.unknown.extend(other.unknown);
    }

    /// Removes a flag if it is there, and its setup if no other flag needs that.
    pub fn remove(&mut self, id: &str) {
        let Ok(index) = self.index_of(id) else { return };
        let setup = self.flags.remove(index).setup;
        if self.flags.iter().all(|flag| flag.setup != setup) {
            self.setups.shift_remove(&setup);
            self.findings.remove(&setup);
        }
    }

    /// The inputs of every setup that can be read.
    pub fn inputs(&self) -> Vec<Input> {
        let listed = self
            .setups
            .values()
            .filter_map(|setup| serde_json::from_value::<Vec<Input>>(setup["inputs"].clone()).ok());
        listed.flatten().collect()
    }

    /// Gives each input the path that `locate` knows for its SHA-256.
    pub fn locate_inputs(&mut self, mut locate: impl FnMut(&str) -> Option<String>) {
        let lists =
            self.setups.values_mut().filter_map(|setup| setup.get_mut("inputs")?.as_array_mut());
        for input in lists.flatten() {
            if let Some(path) = input["sha256"].as_str().and_then(&mut locate) {
                input["path"] = path.into();
            }
        }
    }

    /// Rewrites each input's path, as when the file moves to another folder.
    pub fn map_paths(&mut self, map: impl Fn(&str) -> String) {
        for path in self.setups.values_mut().flat_map(json::input_paths) {
            *path = map(path);
        }
    }
}

impl Setup {
    /// The key in `setups` of flags that are made under it.
    pub(crate) fn id(&self) -> String {
        id_of(&json::to_value(self))
    }
}

/// From all of a setup but its paths, which are only hints.
fn id_of(setup: &Value) -> String {
    let mut setup = setup.clone();
    json::input_paths(&mut setup).for_each(String::clear);
    sha256(setup.to_string().as_bytes())[..12].into()
}
