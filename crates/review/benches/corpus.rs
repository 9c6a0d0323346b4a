//! The real files that the benchmarks run on.

use std::{fs, path::PathBuf};

use serde_json::Value;
use stillpoint_review::{File, Host, Input, Review, Setup};

pub(crate) const FEMALE: &str = "gltf/characters/m2m-female.glb";
pub(crate) const KNIGHT: &str = "gltf/characters/kaykit-knight.glb";
pub(crate) fn setup_of(take: &str, character: Option<&str>, changes: &[(&str, Value)]) -> Setup {
    let mut setup =
        if take == "demo" { Setup::demo() } else { Setup::default().with_take(Input::at(take)) };
    if let Some(character) = character {
        setup = setup.with_character(Some(Input::at(character)));
    }
    changes.iter().for_each(|(key, value)| setup.set(key, value.clone()).expect("the key exists"));
    setup
}

pub(crate) fn header(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

pub(crate) struct Corpus(PathBuf);

impl Host for Corpus {
    fn read(&self, input: &Input) -> Result<File, String> {
        let bytes = fs::read(self.0.join(&input.path))
            .map_err(|error| format!("{}: {error}", input.path))?;
        Ok(File::new(&input.path, bytes))
    }
}

impl Corpus {
    pub(crate) fn from_environment() -> Option<Self> {
        let folder = std::env::var_os("STILLPOINT_CORPUS");
        if folder.is_none() {
            eprintln!("Set STILLPOINT_CORPUS to the folder of the motion corpus.");
        }
        Some(Self(folder?.into()))
    }

    pub(crate) fn open(
        &self,
        take: &str,
        character: Option<&str>,
        changes: &[(&str, Value)],
    ) -> Review {
        Review::open(&setup_of(take, character, changes), self)
            .unwrap_or_else(|error| panic!("{error}"))
    }

    /// In order. `folder` is one of the corpus's, or any other by its whole path.
    pub(crate) fn bvh_files(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(folder)).expect("the folder is there").flatten();
        let paths = entries.map(|entry| format!("{folder}/{}", entry.file_name().display()));
        let mut files = Vec::from_iter(paths.filter(|path| path.ends_with(".bvh")));
        files.sort();
        files
    }
}

/// What follows `name` in an argument that starts with it.
pub(crate) fn option(name: &str) -> Option<String> {
    std::env::args().find_map(|argument| Some(argument.strip_prefix(name)?.to_owned()))
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Half {
    /// The one to look at while changing a check.
    Tuning,
    /// The one whose figures are published.
    Reported,
}

impl Half {
    pub(crate) fn asked_for() -> Self {
        if option("--tuning").is_some() { Self::Tuning } else { Self::Reported }
    }

    /// Of the corpus's BVH files. With `--takes=FOLDER`, all that are there instead.
    pub(crate) fn of_captures(self, corpus: &Corpus) -> Vec<String> {
        match option("--takes=") {
            Some(folder) => corpus.bvh_files(&folder),
            None => self.of([corpus.bvh_files("bvh"), corpus.bvh_files("takes")].concat()),
        }
    }

    /// Every other one.
    pub(crate) fn of<T>(self, all: impl IntoIterator<Item = T>) -> Vec<T> {
        all.into_iter().skip(self as usize).step_by(2).collect()
    }
}
