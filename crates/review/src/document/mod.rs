//! What is stored and sent: setups, flags, findings and checkpoints, and edits to them. Data only.

mod by_name;
mod check;
mod checkpoint;
mod corrections;
mod error;
mod files;
mod finding;
mod flags;
mod frame;
mod joint;
pub(crate) mod json;
mod layer;
mod limits;
mod pass_name;
mod runner;
pub(crate) mod setup;
mod view;
mod waiver;

pub(crate) use self::{
    by_name::{ByName, PerLayer},
    check::{About, CheckList, Unit},
    checkpoint::SavedActor,
    corrections::{Scope, WAIVERS, is_within, joined, key_in_file, key_of_character},
    error::{BadValue, Failure, suggest},
    files::{LastBody, Reading, sha256},
    flags::Snapshot,
    joint::Joint,
    limits::Limits,
    pass_name::lasting_name,
    waiver::Waiver,
};
pub use self::{
    check::CheckId,
    checkpoint::{Checkpoint, PlaybackState},
    corrections::{Corrections, NamedFile, TakeId},
    error::Error,
    files::{File, FileHasher, Host, MemoryHost, file_name},
    finding::{Finding, Origin},
    flags::{Edit, Flag, FlagsFile, NewFlag, Patch, Reply, Status, Verdict},
    frame::Frame,
    layer::{ByLayer, Layer},
    runner::{Job, Run, Runner, is_module},
    setup::{EngineFile, Input, Setting, Setup},
    view::{Camera, GhostPlace, Overlays},
};
