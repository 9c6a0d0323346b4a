//! The page's own files: those of the folder that `STILLPOINT_PAGE` names, or else those built in.

use std::{borrow::Cow, env, fs, path::PathBuf};

use anyhow::{Result, bail};
use stillpoint_review::{Registry, Setup};

// `BuiltIn`, for the folder that the build script has chosen.
include!(concat!(env!("OUT_DIR"), "/built_in.rs"));
embed!();

fn own_folder() -> Option<PathBuf> {
    env::var_os("STILLPOINT_PAGE").filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// Only a name that the page's folder lists is looked up, so no request can name another path.
pub(super) fn file(name: &str) -> Option<Cow<'static, [u8]>> {
    let Some(folder) = own_folder() else {
        return Some(BuiltIn::get(&BuiltIn::iter().find(|known| known == name)?)?.data);
    };
    let entry = folder.read_dir().ok()?.flatten().find(|entry| entry.file_name() == name)?;
    fs::read(entry.path()).ok().map(Cow::Owned)
}

/// Refuses to serve where there is no page.
fn check_is_there() -> Result<()> {
    match (file("index.html"), own_folder()) {
        (Some(_), _) => Ok(()),
        (None, Some(folder)) => bail!("STILLPOINT_PAGE: {} has no index.html", folder.display()),
        (None, None) => bail!(
            "this stillpoint was built without its page. Every other command works. To get the page, run `./x install` \
             in a clone of the project, or `cargo install --git` with its default features and a network"
        ),
    }
}

/// Refuses a review that the built-in page cannot play, since it would show other frames.
pub(super) fn check_can_play(setup: &Setup) -> Result<()> {
    let built_in = Registry::default();
    let is_added = |name: &&str| built_in.names().all(|own| own != *name);
    match setup.enabled_correctors().filter(|_| !setup.plays_module()).find(is_added) {
        Some(name) if own_folder().is_none() => bail!(
            "the page runs its own solver, which lacks `{name}`. Set STILLPOINT_PAGE to a page that is built with it \
             (see \"In the page\" in docs/extending.md), or give --off {name}"
        ),
        _ => check_is_there(),
    }
}
