//! The options that every command with an INPUT takes, and the review that they add up to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use stillpoint_review::{
    Checkpoint, EngineFile, Error, File, Flag, FlagsFile, Format, Input, Layer, Registry, Review,
    SOLVER_VERSION, Setup, is_module,
};

use crate::{
    disk::{self, Disk},
    flag_store,
    modules::{Modules, Permit},
    paths,
    writing::{self, Kind, paths_of},
};

pub(crate) const INPUT_HELP: &str = "A motion file, a *.solver.js, a *.setup.json, a *.flags.json, a zip of flags, a *.checkpoint.json, `demo` or `mannequin`";

/// An INPUT and its options.
#[derive(Clone, clap::Args)]
pub(crate) struct InputArgs {
    #[arg(help = INPUT_HELP)]
    pub(crate) input: PathBuf,
    #[command(flatten)]
    pub(crate) options: ReviewOptions,
}

impl InputArgs {
    pub(crate) fn open(&self) -> Result<Review> {
        Ok(self.open_with_flag()?.0)
    }

    /// With the flag that is meant, where INPUT is a flags file.
    pub(crate) fn open_with_flag(&self) -> Result<(Review, Option<Flag>)> {
        let request = self.options.resolve(&self.input, SeveralSetups::Refuse)?;
        request.warn_of_unused_checkpoint(&self.input);
        Ok((self.options.open(&request)?, request.flags.map(|(_, flag)| flag)))
    }
}

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Review options")]
pub(crate) struct ReviewOptions {
    /// Retarget the take onto this character, or onto `mannequin`
    #[arg(long, value_name = "FILE")]
    pub(crate) character: Option<PathBuf>,
    /// Your SMPL, SMPL-H or SMPL-X model file, for exact joints in a take of SMPL parameters
    #[arg(long, value_name = "FILE")]
    pub(crate) body_model: Option<PathBuf>,
    /// Review this recording of your own engine's output as the solved layer
    #[arg(long, value_name = "FILE")]
    pub(crate) against: Option<PathBuf>,
    /// Your engine's recording with its correctors off, shown as the ghost
    #[arg(long, value_name = "FILE")]
    pub(crate) ghost: Option<PathBuf>,
    /// Your engine's recording after one of its passes. Repeat it for each pass, in order
    #[arg(long, value_name = "NAME=FILE", value_parser = named_file)]
    pub(crate) pass: Vec<(String, PathBuf)>,
    /// Your engine's telemetry, as CSV or JSON Lines
    #[arg(long, value_name = "FILE")]
    pub(crate) channels: Option<PathBuf>,
    /// How far into your engine's recording the take starts
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = finite)]
    pub(crate) offset: Option<f64>,
    /// The clip's index from 0, `clip:N`, or its name. `scan` and `bake` also take `all`
    #[arg(long, value_name = "N")]
    pub(crate) clip: Option<String>,
    /// The solver's rate, such as 60 or 30000/1001 [default: the take's own, else 60]
    #[arg(long, value_name = "RATE")]
    pub(crate) fps: Option<String>,
    /// The height of the floor in the take's file [default: guessed]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = finite)]
    pub(crate) floor: Option<f64>,
    /// Take the settings from this setup file
    #[arg(long, value_name = "FILE")]
    pub(crate) setup: Option<PathBuf>,
    /// Change a setting, as in correctors.plant.weight=0.5; `inspect` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    pub(crate) set: Vec<String>,
    /// Switch off a corrector, a module's stage, `repair`, or `all`
    #[arg(long, value_name = "CORRECTOR")]
    pub(crate) off: Vec<String>,
    /// Also save the inputs and all settings to this *.setup.json
    #[arg(long, value_name = "FILE")]
    pub(crate) save_setup: Option<PathBuf>,
    /// Which actor to use, if there are several [default: the flag's or the setup's own, else the first]
    #[arg(long, value_name = "ID")]
    pub(crate) actor: Option<String>,
    /// A folder to search for input files that have moved
    #[arg(long, value_name = "DIR")]
    pub(crate) inputs: Vec<PathBuf>,
    /// Which flag of a flags file to use; `flag list` shows the ids
    #[arg(long, value_name = "ID")]
    pub(crate) flag: Option<String>,
    #[arg(long, help = RUN_HELP)]
    pub(crate) run: bool,
    /// Where INPUT is not the user's own word: the only modules that may run. Otherwise, one that is INPUT may.
    #[arg(skip)]
    pub(crate) named_modules: Option<Vec<PathBuf>>,
    #[arg(skip)]
    pub(crate) registry: Registry,
}

pub(crate) const RUN_HELP: &str = "Run the solver modules that a flags file, a zip or a setup names. They are code, and can do all that you can";

fn named_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, path) = text.split_once('=').ok_or("expected NAME=FILE, such as ik=after-ik.bvh")?;
    Ok((name.into(), path.into()))
}

pub(crate) fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("not a finite number")
}

/// With its inputs' paths from where it is written.
pub(crate) fn write_setup(path: &Path, setup: &Setup, inputs: &[&Path]) -> Result<()> {
    let mut setup = setup.clone();
    setup.map_paths(|input| paths::for_json_file(path, input));
    writing::write(path, setup.to_json().as_bytes(), Kind::Setup, inputs)
}

/// A clip as it is typed: an index, or else a name.
pub(crate) fn clip_choice(text: &str) -> Value {
    text.parse::<u64>().map_or_else(|_| json!(text), Value::from)
}

/// What to do with a flags file that holds several setups when no flag is named.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SeveralSetups {
    Refuse,
    UseFirst,
}

/// What an INPUT and its options ask for.
pub(crate) struct Request {
    /// Before anything is guessed.
    pub(crate) setup: Setup,
    pub(crate) disk: Disk,
    /// Where INPUT is a flags file: that file, with paths from the working folder, and the flag meant.
    pub(crate) flags: Option<(FlagsFile, Flag)>,
    /// Where INPUT is one.
    pub(crate) checkpoint: Option<Checkpoint>,
    /// Where INPUT is a motion file.
    pub(crate) motion: Option<Input>,
    /// The layer to judge, unless one is named.
    pub(crate) layer: Layer,
}

impl Request {
    pub(crate) fn warn_of_unused_checkpoint(&self, input: &Path) {
        if self.checkpoint.is_some() {
            say!(
                "warning: {}: this command uses only the checkpoint's setup, played from frame 0",
                input.display()
            );
        }
    }
}

impl ReviewOptions {
    /// Reads INPUT and applies the options, but opens nothing yet.
    pub(crate) fn resolve(&self, input: &Path, several: SeveralSetups) -> Result<Request> {
        let mut request = self.read(input, several)?;
        ensure!(
            request.flags.is_some() || self.flag.is_none(),
            "--flag needs a flags file, and {} is none",
            input.display()
        );
        request.setup = self.adjust(request.setup)?;
        Ok(request)
    }

    pub(crate) fn disk(&self) -> Result<Disk> {
        self.disk_for(None)
    }

    /// One that may run `input` too, if that is a module.
    pub(crate) fn disk_for(&self, input: Option<&Path>) -> Result<Disk> {
        if let Some(missing) = self.inputs.iter().find(|folder| !folder.is_dir()) {
            bail!("--inputs {}: there is no such folder", missing.display());
        }
        let input = input.filter(|path| is_module(&path.to_string_lossy()));
        let modules =
            self.named_modules.clone().unwrap_or_else(|| Vec::from_iter(input.map(Into::into)));
        let modules = Modules::under(Permit { is_for_any: self.run, modules });
        Ok(Disk { search: self.inputs.clone(), modules, ..Disk::default() })
    }

    /// Refuses options that would be wrong for any of `inputs`.
    pub(crate) fn check(&self, inputs: &[PathBuf]) -> Result<()> {
        self.disk()?;
        // The place of one waiver depends on those that the input has.
        let is_for_any = |change: &&String| {
            change.starts_with("checks.") && !change.starts_with("checks.waivers.")
                || change.starts_with("correctors.")
        };
        let set = self.set.iter().filter(is_for_any).cloned().collect();
        // A module or a setup may have passes of any name.
        let is_motion = |path: &PathBuf| path.is_dir() || Format::is_model(&path.to_string_lossy());
        let are_ours = self.pass.is_empty() && inputs.iter().all(is_motion);
        let off = if are_ours { self.off.clone() } else { Vec::new() };
        Self { set, off, fps: self.fps.clone(), ..Self::default() }
            .adjust(Setup::new(&self.registry))?;
        self.settings().map(drop)
    }

    /// Whether any option would change a stored setup.
    pub(crate) fn changes_setup(&self) -> bool {
        let Self { character, clip, fps, floor, setup, set, off, .. } = self;
        let given =
            [character.is_some(), clip.is_some(), fps.is_some(), floor.is_some(), setup.is_some()];
        given.contains(&true)
            || self.offset.is_some()
            || self.body_model.is_some()
            || set.len() + off.len() + self.pass.len() + self.engine_files().count() > 0
    }

    /// The files that the options name.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let Self { character, body_model, against, ghost, channels, setup, .. } = self;
        [character, body_model, against, ghost, channels, setup]
            .into_iter()
            .filter_map(Option::as_deref)
            .chain(self.pass.iter().map(|(_, path)| path.as_path()))
    }

    fn engine_files(&self) -> impl Iterator<Item = (EngineFile, &PathBuf)> {
        let files = [
            (EngineFile::Against, &self.against),
            (EngineFile::Ghost, &self.ghost),
            (EngineFile::Channels, &self.channels),
        ];
        files.into_iter().filter_map(|(which, path)| Some((which, path.as_ref()?)))
    }

    /// Opens the review, prints its warnings, and saves its setup where that is asked for.
    pub(crate) fn open(&self, request: &Request) -> Result<Review> {
        let review = Review::open(&request.setup, &request.disk)?;
        review.warnings().iter().for_each(|warning| say!("warning: {warning}"));
        self.save_setup_of(&review)?;
        Ok(review)
    }

    pub(crate) fn save_setup_of(&self, review: &Review) -> Result<()> {
        let save = |path| write_setup(path, review.setup(), &paths_of(review.files()));
        self.save_setup.as_deref().map_or(Ok(()), save)
    }

    fn settings(&self) -> Result<Option<Setup>> {
        self.setup.as_deref().map(|path| self.read_setup(path, &disk::read_file(path)?)).transpose()
    }

    /// INPUT with the settings of `--setup`, and no other option.
    pub(crate) fn read(&self, input: &Path, several: SeveralSetups) -> Result<Request> {
        let (mut settings, disk) = (self.settings()?, self.disk_for(Some(input))?);
        // Settings that lack the actor are for whichever is chosen.
        settings.iter_mut().for_each(|settings| _ = self.choose_actor(settings));
        let mut request = Request {
            setup: Setup::new(&self.registry),
            disk,
            flags: None,
            checkpoint: None,
            motion: None,
            layer: Layer::Solved,
        };
        if input == Path::new("mannequin") {
            request.setup.set("take.input", "mannequin".into())?;
            return Ok(request);
        }
        if input == Path::new("demo") {
            return Ok(Request { setup: settings.unwrap_or(request.setup).with_demo(), ..request });
        }
        let file = request.disk.read_input(input)?;
        if FlagsFile::is_zip(&file.bytes) || FlagsFile::is_json_in(&file.path, &file.bytes) {
            let flags =
                flag_store::parse(input, &file, &mut request.disk)?.with_registry(&self.registry);
            let flag = self.chosen_flag(input, &flags, several)?;
            request.setup = flags.setup_of(&flag)?;
            request.flags = Some((flags, flag));
        } else if Checkpoint::is_in(&file.path, &file.bytes) {
            let mut checkpoint =
                Checkpoint::read(&file.path, &file.bytes)?.with_registry(&self.registry);
            checkpoint.map_paths(|path| paths::from_json_file(input, path));
            (request.setup, request.checkpoint) = (checkpoint.setup()?, Some(checkpoint));
        } else if input.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json")) {
            request.setup = self.read_setup(input, &file)?;
            ensure!(
                request.setup.names_a_take(),
                "{}: inputs: it names no file. Give it to a take with --setup",
                file.path
            );
        } else {
            // Our correctors must not hide the faults of a file that comes with nothing else.
            let is_bare = settings.is_none()
                && self.character.is_none()
                && self.against.is_none()
                && self.pass.is_empty()
                && !is_module(&file.path);
            let (layer, motion) =
                (if is_bare { Layer::Source } else { Layer::Solved }, Input::of(&file));
            let setup = settings.unwrap_or(request.setup).with_take(motion.clone());
            request.disk.held.add(file);
            return Ok(Request { setup, layer, motion: Some(motion), ..request });
        }
        self.choose_actor(&mut request.setup)?;
        settings.iter().for_each(|settings| request.setup.adopt_settings(settings));
        Ok(request)
    }

    fn chosen_flag(&self, input: &Path, flags: &FlagsFile, several: SeveralSetups) -> Result<Flag> {
        let name = input.display();
        let flag = match &self.flag {
            Some(id) => flags.flag(id)?,
            None => flags.flags().first().with_context(|| format!("{name}: it holds no flags"))?,
        };
        if self.flag.is_none()
            && several == SeveralSetups::Refuse
            && flags.flags().iter().any(|other| !other.has_setup_of(flag))
        {
            bail!(
                "{name}: it holds several setups. Choose one with --flag ID; `stillpoint flag list {name}` shows the ids"
            );
        }
        let version = flags.solver_version_of(flag);
        if version != SOLVER_VERSION {
            say!(
                "warning: {name}: flagged with solver version {version}; this is {SOLVER_VERSION}, so hashes may differ"
            );
        }
        Ok(flag.clone())
    }

    /// Applies every option to a setup that was stored with a flag.
    pub(crate) fn adjust_stored(&self, mut setup: Setup) -> Result<Setup, Error> {
        let settings = self.settings().map_err(|error| Error::Unusable(format!("{error:#}")))?;
        settings.iter().for_each(|settings| setup.adopt_settings(settings));
        self.adjust(setup).map_err(|error| Error::Unusable(format!("{error:#}")))
    }

    fn choose_actor(&self, setup: &mut Setup) -> Result<(), Error> {
        self.actor.iter().try_for_each(|id| setup.choose(id))
    }

    fn adjust(&self, mut setup: Setup) -> Result<Setup> {
        self.choose_actor(&mut setup)?;
        if self.character.as_deref() == Some(Path::new("mannequin")) {
            setup = setup.with_character(None);
            setup.set("character.input", "mannequin".into())?;
        } else if let Some(path) = &self.character {
            setup = setup.with_character(Some(Input::at(path.to_string_lossy())));
        }
        if let Some(path) = &self.body_model {
            setup = setup.with_body_model(Some(Input::at(path.to_string_lossy())));
        }
        for (which, path) in self.engine_files() {
            setup = setup.with_engine_file(which, Some(Input::at(path.to_string_lossy())));
        }
        for (name, path) in &self.pass {
            ensure!(
                self.pass.iter().filter(|(own, _)| own == name).count() == 1,
                "--pass: two are named `{name}`"
            );
            setup = setup.with_pass(name, Input::at(path.to_string_lossy()))?;
        }
        self.offset.iter().try_for_each(|&offset_s| setup.set_offset(offset_s))?;
        let shorthands = [
            ("take.clip", self.clip.as_deref().map(clip_choice)),
            ("fps", self.fps.as_deref().map(Value::from)),
            ("take.space.floor_m", self.floor.map(Value::from)),
        ];
        for (key, value) in shorthands.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            setup.set(key, value)?;
        }
        for change in &self.set {
            let (key, value) = change
                .split_once('=')
                .with_context(|| format!("--set {change}: expected KEY=VALUE"))?;
            setup.set(key, serde_json::from_str(value).unwrap_or_else(|_| json!(value)))?;
        }
        let is_idle = |name: &&str| {
            let is_set = |key: &str| {
                self.set
                    .iter()
                    .any(|change| change.starts_with(&format!("correctors.{name}.{key}")))
            };
            is_set("") && !is_set("enabled") && setup.enabled_correctors().all(|own| own != *name)
        };
        ensure!(
            !setup.plays_module()
                || self.set.iter().all(|change| !change.starts_with("correctors.")),
            "--set: Stillpoint's correctors do not run on a solver module. Set its own parameters, as in params.NAME=VALUE"
        );
        for name in self.registry.names().filter(is_idle) {
            say!(
                "warning: `{name}` is off, so its settings change nothing. Add --set correctors.{name}.enabled=true"
            );
        }
        self.off.iter().try_for_each(|corrector| setup.switch_off(corrector))?;
        Ok(setup)
    }

    fn read_setup(&self, path: &Path, file: &File) -> Result<Setup> {
        let mut setup = Setup::read_with(&self.registry, &file.path, &file.bytes)?;
        setup.map_paths(|input| paths::from_json_file(path, input));
        Ok(setup)
    }

    /// A flags file or a zip of one, with paths from the working folder. `disk` then finds its inputs.
    pub(crate) fn read_flags(&self, path: &Path, disk: &mut Disk) -> Result<FlagsFile> {
        Ok(flag_store::read(path, disk)?.with_registry(&self.registry))
    }
}
