//! The names of passes that are known only once a setup is read.

use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

/// The released `Origin` holds a name that lasts for ever. Each is kept once, however often it comes.
pub(crate) fn lasting_name(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let lasting = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(lasting);
    lasting
}
