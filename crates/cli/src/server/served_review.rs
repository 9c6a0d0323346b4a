//! What `open` serves: the review as its files now are, and the flags file.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use serde_json::Value;
use stillpoint_review::{
    Error, File, FlagsFile, Host, Input, MemoryHost, Review, file_name, is_module,
    page::{Launch, NamedFile, Saved, ServedFlags, ServerState},
};

use super::{
    loads::{Loads, Served},
    take_folder::{TakeFolder, key_of},
    watch::{Watch, stamp},
};
use crate::{
    disk, flag_store,
    modules::{Modules, Permit},
    options::{InputArgs, Request, SeveralSetups},
    paths,
    scanning::files_in,
    writing::{self, Kind},
};

pub(crate) struct ServedReview {
    args: InputArgs,
    flags_path: PathBuf,
    /// What the page is to open. It is there from the start.
    launch: Option<Launch>,
    /// Why the files, as they now are, cannot be opened.
    error: Option<String>,
    watch: Watch,
    /// What a solver module that is being edited has loaded.
    loads: Option<Loads>,
    /// The hashes of the modules that the page may run.
    allowed: BTreeSet<String>,
    /// With the folder, all that the page may fetch.
    files: MemoryHost,
    takes: TakeFolder,
    /// The hashes of flagged inputs that have been looked for.
    sought: BTreeSet<String>,
    /// The inputs of the flags, with paths from the working folder.
    flagged: Vec<Input>,
    /// Of the flags file, when its inputs were last looked for.
    flags_stamp: String,
    /// The flags as they were last written here, as text too, so that the next edit need not parse them.
    written: Option<(String, FlagsFile)>,
    /// The stamp of each flagged file when it was last checked, by its hash and its path.
    checked: BTreeMap<(String, PathBuf), String>,
    /// The inputs of each flag that the page has deleted, so that Undo finds the same files.
    deleted: BTreeMap<String, Vec<Input>>,
}

impl ServedReview {
    pub(crate) fn open(mut args: InputArgs, flags_path: Option<PathBuf>) -> Result<Self> {
        let mut name = file_name(&args.input.to_string_lossy()).to_owned();
        let mut takes = TakeFolder::default();
        if args.input.is_dir() {
            name = format!("{}.folder", file_name(&args.input.canonicalize()?.to_string_lossy()));
            takes = TakeFolder::of(&args.input);
            args.input = first_take(&args)?;
        }
        let request = args.options.resolve(&args.input, SeveralSetups::UseFirst)?;
        let review = (!is_unasked(&request)).then(|| args.options.open(&request)).transpose()?;
        super::page::check_can_play(&request.setup)?;
        let is_flags_json = request.flags.is_some() && flag_store::read_own(&args.input).is_ok();
        let stem = [
            ".setup.json",
            ".checkpoint.json",
            ".flags.zip",
            ".solver.js",
            ".solver.mjs",
            ".solver.ts",
        ]
        .iter()
        .find_map(|ending| name.strip_suffix(ending));
        let stem = stem.or(name.rsplit_once('.').map(|(stem, _)| stem)).unwrap_or(&name);
        let usual = if is_flags_json {
            args.input.clone()
        } else {
            format!("flags/{stem}.flags.json").into()
        };
        let mut served = Self {
            flags_path: flags_path.unwrap_or(usual),
            launch: None,
            error: None,
            watch: Watch::default(),
            loads: None,
            allowed: BTreeSet::new(),
            files: request.disk.held.clone(),
            takes,
            sought: BTreeSet::new(),
            flagged: Vec::new(),
            flags_stamp: String::new(),
            written: None,
            checked: BTreeMap::new(),
            deleted: BTreeMap::new(),
            args,
        };
        // Flags that came from elsewhere, as in a zip, join the file that is being written.
        if let Some((flags, _)) =
            request.flags.clone().filter(|_| served.flags_path != served.args.input)
        {
            served.gather(flags.inputs(), &request.disk);
            flag_store::edit(&served.flags_path, |held| {
                held.merge_new(served.located(flags, held)?);
                Ok(())
            })?;
        }
        served.flags_stamp = stamp(&served.flags_path);
        served.look_for_inputs(&flag_store::read_own(&served.flags_path)?)?;
        served.adopt(request, &review.as_ref().map(inputs_of).unwrap_or_default());
        Ok(served)
    }

    /// The reviewer has agreed in the page to run the modules of what was opened.
    pub(super) fn permit(&mut self) -> Result<()> {
        let mut request = self.args.options.resolve(&self.args.input, SeveralSetups::UseFirst)?;
        let modules = request.setup.modules().map(|own| PathBuf::from(&own.path));
        self.args.options.named_modules = Some(modules.collect());
        request.disk.modules = Modules::under(Permit { is_for_any: true, ..Permit::default() });
        let files = request.setup.inputs().iter().map(|input| request.disk.read(input));
        let files = files.collect::<Result<Vec<_>, _>>().map_err(anyhow::Error::msg)?;
        let inputs = Vec::from_iter(files.into_iter().zip(request.setup.loaded_paths()));
        self.adopt(request, &inputs);
        Ok(())
    }

    /// A file that the module on screen loads by `path`, and that the page lacks.
    pub(super) fn load(&mut self, path: &str) -> Result<NamedFile> {
        let loads = self.loads.as_mut().context("no solver module is being edited")?;
        let file = loads.read(path)?;
        self.watch.add(Path::new(&file.path));
        let named = NamedFile { name: path.into(), ..describe(&file, true) };
        self.files.add(file);
        for launch in self.launch.iter_mut() {
            launch.inputs.retain(|own| own.name != path);
            launch.inputs.push(named.clone());
        }
        Ok(named)
    }

    pub(crate) fn flags_path(&self) -> &Path {
        &self.flags_path
    }

    fn adopt(
        &mut self,
        Request { mut setup, flags, layer, checkpoint, disk, .. }: Request,
        inputs: &[Served],
    ) {
        // A flag's setup never changes, and nor may its inputs.
        let is_watched = flags.is_none() && checkpoint.is_none();
        if is_watched {
            let given = [Some(&self.args.input), self.args.options.setup.as_ref()];
            given.into_iter().flatten().for_each(|path| self.watch.add(path));
            inputs.iter().for_each(|(file, _)| self.watch.add(Path::new(&file.path)));
            disk.modules.sources().iter().for_each(|path| self.watch.add(path));
        }
        let files = Vec::from_iter(inputs.iter().map(|(file, _)| file.clone()));
        let unasked = setup
            .modules()
            .filter(|_| inputs.is_empty())
            .map(|own| file_name(&own.path).into())
            .collect();
        let edited = setup.modules().next().filter(|_| is_watched && !inputs.is_empty());
        self.loads = edited
            .map(|module| Loads::of(module, inputs.iter().filter_map(|(_, path)| path.clone())));
        let permitted = setup.modules().filter(|own| disk.modules.may_run(own));
        self.allowed
            .extend(permitted.filter_map(|own| Some(disk.read(own).ok()?.sha256().to_owned())));
        files.iter().for_each(|file| self.files.add(file.clone()));
        setup.identify_inputs(&files);
        let named = |(file, path): &Served| {
            let own = describe(file, is_watched);
            NamedFile { name: path.clone().unwrap_or(own.name), ..own }
        };
        setup.map_paths(|path| file_name(path).into());
        self.launch = Some(Launch {
            setup: setup.to_json(),
            inputs: inputs.iter().map(named).collect(),
            unasked,
            layer,
            flag: flags.map(|(_, flag)| flag.id),
            checkpoint: checkpoint.map(|mut checkpoint| {
                checkpoint.map_paths(|path| file_name(path).into());
                checkpoint.to_json()
            }),
        });
    }

    fn reload(&mut self) -> Result<()> {
        self.keep_flagged_files().unwrap_or_else(|error| say!("warning: {error:#}"));
        let mut request = self.args.options.resolve(&self.args.input, SeveralSetups::UseFirst)?;
        request.setup = request.setup.following_paths();
        let inputs = match &self.loads {
            _ if is_unasked(&request) => Vec::new(),
            // The page is about to run it, and says what goes wrong.
            Some(loads) => loads.inputs_of(&request)?,
            None => inputs_of(&Review::open(&request.setup, &request.disk)?),
        };
        // Of all the earlier exports, only those that were flagged are of any more use.
        let flagged = flag_store::read_own(&self.flags_path).unwrap_or_default().inputs();
        let is_needed = |file: &&File| flagged.iter().any(|input| file.satisfies(input));
        self.files = self.files.files().iter().filter(is_needed).cloned().collect();
        self.adopt(request, &inputs);
        Ok(())
    }

    /// Copies each flagged file that has been overwritten or removed, and so exists only in memory.
    ///
    /// It is called every so often, whether or not a page is open.
    pub(super) fn keep_flagged_files(&mut self) -> Result<()> {
        let flags_stamp = stamp(&self.flags_path);
        if self.flags_stamp != flags_stamp {
            self.flags_stamp = flags_stamp;
            self.look_for_inputs(&flag_store::read_own(&self.flags_path)?)?;
        }
        for input in &self.flagged {
            let Some(file) = self
                .files
                .files()
                .iter()
                .find(|file| input.sha256.as_deref() == Some(file.sha256()))
            else {
                continue;
            };
            let path = paths::meant_by(&input.path).remove(0);
            let (key, now) = ((file.sha256().into(), path.clone()), stamp(&path));
            let is_lost = || !disk::read_file(&path).is_ok_and(|own| own.sha256() == file.sha256());
            if self.checked.insert(key, now.clone()) != Some(now) && is_lost() {
                flag_store::keep(&self.flags_path, file)?;
            }
        }
        Ok(())
    }

    /// The page asks for this every so often, and so learns of every change.
    pub(super) fn state(&mut self) -> Result<ServerState> {
        if self.watch.has_changed() {
            self.error = self.reload().err().map(|error| format!("{error:#}"));
            // What mends a module may be a file that it has never had, or that is not there yet.
            let suspects =
                self.loads.iter().filter(|_| self.error.is_some()).flat_map(Loads::suspects);
            suspects.for_each(|path| self.watch.add(&path));
        }
        let whole_path = std::path::absolute(&self.flags_path).unwrap_or_default();
        Ok(ServerState {
            launch: self.launch.clone().context("nothing is open")?,
            error: self.error.clone(),
            files: self.files.files().iter().map(|file| describe(file, false)).collect(),
            folder: self.takes.list(),
            allowed: self
                .files
                .files()
                .iter()
                .filter(|file| is_module(&file.path))
                .map(|file| file.sha256().to_owned())
                .filter(|own| self.args.options.run || self.allowed.contains(own))
                .collect(),
            flags: ServedFlags {
                name: file_name(&self.flags_path.to_string_lossy()).into(),
                key: key_of(&whole_path),
                stamp: stamp(&self.flags_path),
            },
        })
    }

    pub(super) fn file(&self, sha256: &str) -> Option<File> {
        self.held(sha256).cloned().or_else(|| self.takes.file(sha256))
    }

    fn held(&self, sha256: &str) -> Option<&File> {
        self.files.files().iter().find(|file| file.sha256() == sha256)
    }

    /// The flags file, for the page.
    pub(super) fn flags(&mut self) -> Result<String> {
        let mut flags = flag_store::read_own(&self.flags_path)?;
        self.look_for_inputs(&flags)?;
        flags.map_paths(|path| file_name(&paths::from_flags_file(&self.flags_path, path)).into());
        Ok(flags.to_json())
    }

    fn look_for_inputs(&mut self, flags: &FlagsFile) -> Result<()> {
        let mut disk = self.args.options.disk()?;
        disk.search.push(flag_store::inputs_folder(&self.flags_path));
        self.flagged = flags.inputs();
        for input in &mut self.flagged {
            input.path = paths::from_flags_file(&self.flags_path, &input.path);
        }
        self.gather(self.flagged.clone(), &disk);
        Ok(())
    }

    fn gather(&mut self, inputs: Vec<Input>, host: &dyn Host) {
        for input in inputs {
            let is_new = input
                .sha256
                .clone()
                .is_some_and(|hash| self.sought.insert(hash.clone()) && self.held(&hash).is_none());
            is_new
                .then(|| host.read(&input).ok())
                .flatten()
                .into_iter()
                .for_each(|file| self.files.add(file));
        }
    }

    /// Makes `writes`, for a page that has the flags file as it was at the stamp `known`.
    pub(super) fn edit(&mut self, writes: &[Value], known: Option<&str>) -> Result<Saved> {
        let lock = (!writes.is_empty()).then(|| writing::lock(&self.flags_path)).transpose()?;
        let (mut now, mut conflicts) = (stamp(&self.flags_path), Vec::new());
        let mut is_known = known == Some(&now);
        if lock.is_some() {
            // A stamp can miss an edit that keeps the length, so the text is compared.
            let is_there = |text: &String| {
                std::fs::read(&self.flags_path).is_ok_and(|own| own == text.as_bytes())
            };
            let written = self.written.take().filter(|(text, _)| is_there(text));
            let mut held =
                written.map_or_else(|| flag_store::read_own(&self.flags_path), |own| Ok(own.1))?;
            let touched = FlagsFile::touched_by(writes).into_iter();
            let inputs = Vec::from_iter(touched.map(|id| (held.only(&id), id)));
            conflicts = held.write_all(writes, &mut |added, held| {
                let keys = |own: &FlagsFile| {
                    Vec::from_iter(own.flags().iter().map(|flag| flag.setup.clone()))
                };
                let sent = keys(&added);
                let placed = self
                    .located(added, held)
                    .map_err(|error| Error::Unusable(format!("{error:#}")))?;
                // A flag on an identical copy of a take is given a setup of its own.
                is_known &= keys(&placed) == sent;
                Ok(placed)
            })?;
            // The page has made them one by one, and may have given way differently.
            is_known &= conflicts.is_empty();
            let text = held.to_json();
            writing::write(&self.flags_path, text.as_bytes(), Kind::Flags, &[])?;
            let is_gone = |(was, id): &(FlagsFile, String)| {
                !was.flags().is_empty() && held.flags().iter().all(|own| own.id != *id)
            };
            self.deleted
                .extend(inputs.into_iter().filter(is_gone).map(|(was, id)| (id, was.inputs())));
            now = stamp(&self.flags_path);
            self.look_for_inputs(&held)?;
            (self.flags_stamp, self.written) = (now.clone(), Some((text, held)));
        }
        let flags = (!is_known).then(|| self.flags()).transpose()?;
        Ok(Saved { stamp: now, conflicts, flags })
    }

    /// `flags` with paths from the flags file. An input that is only in memory is written beside it.
    fn located(&self, mut flags: FlagsFile, held: &FlagsFile) -> Result<FlagsFile> {
        let (known, mut failure) = (held.inputs(), Ok(()));
        // The page may name only its own files, and no path on this machine.
        flags.map_paths(|path| file_name(path).into());
        let restored = flags.flags().iter().filter_map(|flag| self.deleted.get(&flag.id));
        let restored = Vec::from_iter(restored.flatten());
        flags.locate_inputs(|sha256| {
            if let Some(own) = restored.iter().find(|own| own.sha256.as_deref() == Some(sha256)) {
                return Some(own.path.clone());
            }
            let Some(file) = self.file(sha256) else {
                return Some(
                    known
                        .iter()
                        .find(|input| input.sha256.as_deref() == Some(sha256))?
                        .path
                        .clone(),
                );
            };
            let path = if paths::meant_by(&file.path)[0].is_file() {
                Ok(file.path.clone().into())
            } else {
                flag_store::keep(&self.flags_path, &file)
            };
            let path: PathBuf = path.map_err(|error| failure = Err(error)).ok()?;
            Some(paths::for_json_file(&self.flags_path, &path.to_string_lossy()))
        });
        failure.map(|()| flag_store::apart(flags, &self.flags_path, held))
    }

    /// Keeps a file that was dropped on the page and flagged there, so that the flag can be replayed.
    pub(super) fn keep_upload(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = File::new(name, bytes);
        file.path = flag_store::keep(&self.flags_path, &file)?.to_string_lossy().into();
        self.files.add(file);
        Ok(())
    }
}

/// Code that nobody has asked for waits until the page has.
fn is_unasked(request: &Request) -> bool {
    request.setup.modules().any(|own| !request.disk.modules.may_run(own))
}

/// The first of a folder's takes that can be opened. The others' errors wait until they are chosen.
fn first_take(InputArgs { input, options }: &InputArgs) -> Result<PathBuf> {
    let mut tries = files_in(std::slice::from_ref(input)).into_iter().map(|(path, listed)| {
        listed?;
        let request = options.resolve(&path, SeveralSetups::UseFirst)?;
        Review::open(&request.setup, &request.disk)?;
        Ok(path)
    });
    let first = tries.next().unwrap_or_else(|| Ok(input.clone()));
    first.or_else(|error| tries.find(Result::is_ok).unwrap_or(Err(error)))
}

fn inputs_of(review: &Review) -> Vec<Served> {
    review.files().iter().cloned().zip(review.setup().loaded_paths()).collect()
}

/// One that `is_watched` is known by its place, through every export.
fn describe(file: &File, is_watched: bool) -> NamedFile {
    let key = is_watched.then(|| key_of(&paths::real(&paths::meant_by(&file.path)[0])));
    NamedFile { name: file.name().into(), sha256: file.sha256().into(), key, size: None }
}
