use std::sync::Arc;

use js_sys::Uint8Array;
use stillpoint_review::{BvhStream, File, FileHasher, Host, Input, MemoryHost};
use wasm_bindgen::prelude::*;

use crate::runs::Runs;

/// Refuses a file that is too large, before it is read.
#[wasm_bindgen(js_name = checkSize)]
pub fn check_size(name: &str, bytes: f64) -> Result<(), JsError> {
    stillpoint_review::check_size(bytes as u64)
        .map_err(|cause| JsError::new(&format!("{name}: {cause}")))
}

/// A file's SHA-256, from its pieces.
#[wasm_bindgen]
#[derive(Default)]
pub struct Hasher(FileHasher);

#[wasm_bindgen]
impl Hasher {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    /// Frees it.
    pub fn finish(self) -> String {
        self.0.finish()
    }
}

/// A long BVH, as far as its pieces have been read. Where there is none, the file must be read whole.
#[wasm_bindgen]
pub struct Stream(BvhStream);

#[wasm_bindgen]
impl Stream {
    pub fn begin(piece: &[u8], file_bytes: usize) -> Option<Self> {
        BvhStream::begin(piece, file_bytes).map(Self)
    }

    /// Frees it, and gives the next.
    #[wasm_bindgen(js_name = readOn)]
    pub fn read_on(self, piece: &[u8]) -> Option<Self> {
        self.0.read_on(piece).map(Self)
    }
}

/// The files that the page holds.
#[wasm_bindgen]
pub struct Library {
    pub(crate) host: MemoryHost,
    /// It is also the runner of `host`.
    pub(crate) runs: Arc<Runs>,
}

impl Default for Library {
    fn default() -> Self {
        let runs = Arc::new(Runs::default());
        Self { host: MemoryHost::default().with_runner(Some(runs.clone())), runs }
    }
}

#[wasm_bindgen]
impl Library {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns the file's SHA-256.
    pub fn add(&mut self, name: &str, bytes: &[u8]) -> String {
        let file = File::new(name, bytes);
        let sha256 = file.sha256().into();
        self.host.add(file);
        sha256
    }

    /// For a copy of a file of another library.
    #[wasm_bindgen(js_name = addCopy)]
    pub fn add_copy(&mut self, name: String, sha256: String, bytes: &[u8]) {
        self.host.add(File::with_sha256(name, sha256, bytes.into()));
    }

    /// Frees `stream`. The library gets its take and none of its bytes, or else this gives false.
    #[wasm_bindgen(js_name = addStream)]
    pub fn add_stream(&mut self, name: String, sha256: String, stream: Stream) -> bool {
        File::of_stream(name, sha256, stream.0).map(|file| self.host.add(file)).is_some()
    }

    /// Of all that it holds.
    pub fn hashes(&self) -> Vec<String> {
        self.host.files().iter().map(|file| file.sha256().into()).collect()
    }

    pub fn size(&self, sha256: &str) -> usize {
        self.host
            .files()
            .iter()
            .find(|file| file.sha256() == sha256)
            .map_or(0, |file| file.bytes.len())
    }

    /// Each path that it holds those bytes under.
    pub fn paths(&self, sha256: &str) -> Vec<String> {
        self.host
            .files()
            .iter()
            .filter(|file| file.sha256() == sha256)
            .map(|file| file.path.clone())
            .collect()
    }

    pub fn remove(&mut self, sha256: &str) {
        self.host.retain(|file| file.sha256() != sha256);
    }

    pub fn bytes(&self, sha256: String) -> Option<Uint8Array> {
        let mut input = Input::default();
        input.sha256 = Some(sha256);
        let file = self.host.read(&input).ok().filter(|file| !file.is_streamed())?;
        Some(Uint8Array::from(&file.bytes[..]))
    }
}
