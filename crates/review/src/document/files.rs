use std::sync::{Arc, Mutex, OnceLock};

use sha2::{Digest, Sha256};
use stillpoint_formats::{BvhStream, Loaded};
use stillpoint_motion::{Physique, Roles, Space};

use super::{Input, Runner};

/// The SHA-256 that a file is known by, of bytes that come in pieces.
#[derive(Default)]
pub struct FileHasher(Sha256);

impl FileHasher {
    pub fn update(&mut self, bytes: &[u8]) {
        // A browser optimises a WebAssembly function only between calls, so one long call would stay slow.
        bytes.chunks(1 << 16).for_each(|chunk| self.0.update(chunk));
    }

    /// As 64 hex digits.
    pub fn finish(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    let mut hasher = FileHasher::default();
    hasher.update(bytes);
    hasher.finish()
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The bytes of a side file, or why there are none.
type SideAnswer = Result<Arc<[u8]>, String>;

/// What a mesh's body was measured from: its roles, its unit and up axis, and whether the clip was a rest pose.
pub(crate) type BodyKey = (Roles, Space, bool);

/// The body that was last measured on a model's mesh. Its other clips, and later edits, need not measure it again.
pub(crate) type LastBody = Arc<Mutex<Option<(BodyKey, Arc<Physique>)>>>;

/// A file as a model, with the other files that went into that.
#[derive(Debug)]
pub(crate) struct Reading {
    pub(crate) loaded: Loaded,
    /// Each side file that was asked for, and what was then given.
    pub(crate) sides: Vec<(String, SideAnswer)>,
    pub(crate) last_body: LastBody,
}

/// An input's bytes, and where they were found.
#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    pub bytes: Arc<[u8]>,
    sha256: String,
    /// What the bytes were first read as.
    pub(crate) reading: Arc<OnceLock<Reading>>,
    /// And on a body model, with that model's hash.
    pub(crate) on_body: Arc<OnceLock<(String, Loaded)>>,
}

impl File {
    pub fn new(path: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self::with_sha256(path.into(), sha256(&bytes), bytes)
    }

    /// For bytes that have been hashed before. The hash is taken on trust.
    pub fn with_sha256(path: String, sha256: String, bytes: Arc<[u8]>) -> Self {
        Self { path, sha256, bytes, reading: Arc::default(), on_body: Arc::default() }
    }

    /// A take that has been read to its end, unless it must be read whole. It plays, but has no `bytes`.
    pub fn of_stream(path: String, sha256: String, stream: BvhStream) -> Option<Self> {
        let (loaded, last_body) = (stream.finish(&path)?, LastBody::default());
        let reading = Arc::new(Reading { loaded, sides: Vec::new(), last_body }.into());
        Some(Self { path, sha256, bytes: Arc::default(), reading, on_body: Arc::default() })
    }

    pub fn is_streamed(&self) -> bool {
        self.bytes.is_empty() && self.reading.get().is_some()
    }

    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    /// Whether these are the bytes that `input` means. Any bytes are, if it gives no hash.
    pub fn satisfies(&self, input: &Input) -> bool {
        input.sha256.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(&self.sha256))
    }
}

/// Supplies the bytes of inputs.
pub trait Host {
    /// A file that [satisfies](File::satisfies) `input`, or a message that names it and says why not.
    fn read(&self, input: &Input) -> Result<File, String>;

    /// With none, no solver module can be opened.
    #[doc(hidden)]
    fn runner(&self) -> Option<Arc<dyn Runner>> {
        None
    }
}

/// Files held in memory, found by hash, or else by path or bare name. The newest is preferred.
#[derive(Clone, Debug, Default)]
pub struct MemoryHost {
    files: Vec<File>,
    runner: Option<Arc<dyn Runner>>,
}

impl MemoryHost {
    #[doc(hidden)]
    pub fn with_runner(self, runner: Option<Arc<dyn Runner>>) -> Self {
        Self { runner, ..self }
    }

    pub fn add(&mut self, file: File) {
        self.files.retain(|held| (&held.path, &held.sha256) != (&file.path, &file.sha256));
        self.files.push(file);
    }

    pub fn retain(&mut self, keep: impl Fn(&File) -> bool) {
        self.files.retain(keep);
    }

    pub fn files(&self) -> &[File] {
        &self.files
    }
}

impl FromIterator<File> for MemoryHost {
    fn from_iter<Files: IntoIterator<Item = File>>(files: Files) -> Self {
        Self { files: files.into_iter().collect(), runner: None }
    }
}

impl Host for MemoryHost {
    fn runner(&self) -> Option<Arc<dyn Runner>> {
        self.runner.clone()
    }

    fn read(&self, input: &Input) -> Result<File, String> {
        let name = file_name(&input.path);
        let fitting = || self.files.iter().rev().filter(|file| file.satisfies(input));
        let found = fitting()
            .find(|file| file.path == input.path)
            .or_else(|| fitting().find(|file| file.name().eq_ignore_ascii_case(name)))
            .or_else(|| fitting().find(|_| input.sha256.is_some()));
        found.cloned().ok_or_else(|| match self.files.iter().any(|file| file.name() == name) {
            true => format!(
                "{name} is here, but its SHA-256 is not the one recorded. Add the original file"
            ),
            false => format!("{name} is missing. Add it together with the file that names it"),
        })
    }
}
