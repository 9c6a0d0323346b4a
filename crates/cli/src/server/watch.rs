//! Tells when files have changed. It looks when it is asked, which works on network drives too.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// Differs whenever the file at `path` has been written, replaced or removed.
pub(super) fn stamp(path: &Path) -> String {
    let of = |file: fs::Metadata| {
        format!("{:?} {:?} {}", file.modified().ok(), file.created().ok(), file.len())
    };
    fs::metadata(path).map(of).unwrap_or_default()
}

#[derive(Default)]
pub(super) struct Watch {
    paths: Vec<PathBuf>,
    /// When the files were last read.
    read: Vec<String>,
    /// At the last look.
    seen: Vec<String>,
}

impl Watch {
    /// Starts to watch `path`, as it is now.
    pub(super) fn add(&mut self, path: &Path) {
        if !self.paths.iter().any(|watched| watched == path) {
            self.paths.push(path.into());
            self.read.push(stamp(path));
        }
    }

    /// True once for each change, when two looks agree, so that an export has had time to finish.
    pub(super) fn has_changed(&mut self) -> bool {
        let now: Vec<String> = self.paths.iter().map(|path| stamp(path)).collect();
        let has_changed = now != self.read && now == self.seen;
        if has_changed {
            self.read.clone_from(&now);
        }
        self.seen = now;
        has_changed
    }
}
