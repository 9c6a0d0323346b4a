//! The options that every command with an INPUT takes, and the review that they add up to.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use stillpoint_review::{File, Flag, FlagsFile, Input, Review, SOLVER_VERSION, Setup};

use crate::disk::{self, Disk};

pub(crate) const INPUT_HELP: &str =
    "A motion file, a *.setup.json, a *.flags.json, a zip of flags, or `demo`";

/// An INPUT and its options.
#[derive(clap::Args)]
pub(crate) struct InputArgs {
    #[arg(help = INPUT_HELP)]
    input: PathBuf,
    #[command(flatten)]
    options: ReviewOptions,
}

impl InputArgs {
    pub(crate) fn open(&self) -> Result<Review> {
        Ok(self.options.open(&self.input, SeveralSetups::Refuse)?.review)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Review options")]
pub(crate) struct ReviewOptions {
    /// Retarget the take onto this character
    #[arg(long, value_name = "FILE")]
    character: Option<PathBuf>,
    /// The clip's index from 0, or its name
    #[arg(long, value_name = "N")]
    clip: Option<String>,
    /// The solver's rate, such as 60 or 30000/1001 [default: the take's own, else 60]
    #[arg(long, value_name = "RATE")]
    fps: Option<String>,
    /// The height of the floor in the take's file [default: guessed]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, value_parser = finite)]
    floor: Option<f64>,
    /// Take the settings from this setup file
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,
    /// Change a setting, as in correctors.plant.weight=0.5; `inspect` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Switch off a corrector, or `all`
    #[arg(long, value_name = "CORRECTOR")]
    off: Vec<String>,
    /// Write the setup, with every value spelled out
    #[arg(long, value_name = "FILE")]
    save_setup: Option<PathBuf>,
    /// The actor that is meant [default: the first]
    #[arg(long, value_name = "ID")]
    actor: Option<String>,
    /// Where to find inputs that have moved, by their SHA-256
    #[arg(long, value_name = "DIR")]
    inputs: Vec<PathBuf>,
    /// The flag whose setup is meant, where INPUT is a flags file
    #[arg(long, value_name = "ID")]
    flag: Option<String>,
}

pub(crate) fn finite(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or("not a finite number")
}

/// A clip as it is typed: an index, or else a name.
pub(crate) fn clip_choice(text: &str) -> Value {
    text.parse::<u64>().map_or_else(|_| json!(text), Value::from)
}

/// What to do with a flags file that holds several setups when no flag is named.
#[derive(PartialEq)]
pub(crate) enum SeveralSetups {
    Refuse,
    UseFirst,
}

pub(crate) struct Opened {
    pub(crate) review: Review,
    /// Before anything was guessed.
    pub(crate) asked: Setup,
    pub(crate) disk: Disk,
    /// Where INPUT is a flags file: that file, with paths from the working folder, and the flag meant.
    pub(crate) flags: Option<(FlagsFile, Flag)>,
}

impl ReviewOptions {
    /// Opens the review, and prints its warnings.
    pub(crate) fn open(&self, input: &Path, several: SeveralSetups) -> Result<Opened> {
        if let Some(missing) = self.inputs.iter().find(|folder| !folder.is_dir()) {
            bail!("--inputs {}: there is no such folder", missing.display());
        }
        let mut disk = Disk { search: self.inputs.clone(), ..Disk::default() };
        let (mut asked, flags) = self.starting_setup(input, several, &mut disk)?;
        ensure!(
            flags.is_some() || self.flag.is_none(),
            "--flag needs a flags file, and {} is none",
            input.display()
        );
        asked = self.adjust(asked)?;
        let review = Review::open(&asked, &disk)?;
        review.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        if let Some(path) = &self.save_setup {
            let is_other = |file: File| {
                !file.bytes.is_empty()
                    && Setup::read("", &file.bytes).is_err()
                    && !file.path.ends_with(".setup.json")
            };
            ensure!(
                !disk::read_file(path).is_ok_and(is_other),
                "{}: it is no setup file, and is left as it is. Choose another name",
                path.display()
            );
            disk::create_folder_of(path)?;
            let mut setup = review.setup().clone();
            setup.map_paths(|input| disk::for_json_file(path, input));
            disk::write_result(path, setup.to_json().as_bytes(), review.files())?;
        }
        Ok(Opened { review, asked, disk, flags })
    }

    fn starting_setup(
        &self,
        input: &Path,
        several: SeveralSetups,
        disk: &mut Disk,
    ) -> Result<(Setup, Option<(FlagsFile, Flag)>)> {
        let settings = self
            .setup
            .as_deref()
            .map(|path| read_setup(path, &disk::read_file(path)?))
            .transpose()?;
        if input == Path::new("demo") {
            return Ok((settings.unwrap_or_default().with_demo(), None));
        }
        let file = disk::read_file(input)?;
        let is_json = input.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"));
        let (mut setup, flags) =
            if FlagsFile::is_zip(&file.bytes) || FlagsFile::is_json_in(&file.path, &file.bytes) {
                let flags = read_flags(input, &file, disk)?;
                let flag = self.chosen_flag(input, &flags, several)?;
                (flags.setup_of(&flag)?, Some((flags, flag)))
            } else if is_json {
                let setup = read_setup(input, &file)?;
                ensure!(
                    setup.names_a_take(),
                    "{}: inputs: it names no file. Give it to a take with --setup",
                    file.path
                );
                (setup, None)
            } else {
                return Ok((settings.unwrap_or_default().with_take(Input::of(&file)), None));
            };
        if let Some(settings) = settings {
            setup.adopt_settings(&settings);
        }
        Ok((setup, flags))
    }

    fn chosen_flag(&self, input: &Path, flags: &FlagsFile, several: SeveralSetups) -> Result<Flag> {
        let name = input.display();
        let flag = match &self.flag {
            Some(id) => flags.flag(id)?,
            None => flags.flags().first().with_context(|| format!("{name}: it holds no flags"))?,
        };
        if self.flag.is_none()
            && several == SeveralSetups::Refuse
            && flags.flags().iter().any(|other| other.setup != flag.setup)
        {
            bail!(
                "{name}: it holds several setups. Choose one with --flag ID; `stillpoint flag list {name}` shows the ids"
            );
        }
        let version = flags.solver_version_of(flag);
        if version != SOLVER_VERSION {
            eprintln!(
                "warning: {name}: flagged with solver version {version}; this is {SOLVER_VERSION}, so hashes may differ"
            );
        }
        Ok(flag.clone())
    }

    fn adjust(&self, mut setup: Setup) -> Result<Setup> {
        if let Some(id) = self.actor.as_deref().filter(|&id| id != setup.actor_id()) {
            bail!("there is no actor `{id}`: the setup's actor is `{}`", setup.actor_id());
        }
        if let Some(path) = &self.character {
            setup = setup.with_character(Some(Input::at(path.to_string_lossy())));
        }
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
        self.off.iter().try_for_each(|corrector| setup.switch_off(corrector))?;
        Ok(setup)
    }
}

fn read_setup(path: &Path, file: &File) -> Result<Setup> {
    let mut setup = Setup::read(&file.path, &file.bytes)?;
    setup.map_paths(|input| disk::from_json_file(path, input));
    Ok(setup)
}

/// Reads a flags file or a zip of one, whose inputs `disk` then supplies.
pub(crate) fn read_flags(path: &Path, file: &File, disk: &mut Disk) -> Result<FlagsFile> {
    let mut flags;
    (flags, disk.unzipped) = FlagsFile::read_json_or_zip(&file.path, &file.bytes)?;
    flags.map_paths(|input| disk::from_json_file(path, input));
    Ok(flags)
}
