use serde::{Deserialize, Serialize};

use super::{FlagsFile, Status, Verdict};
use crate::document::{Error, Frame, json};

/// An answer to a flag, or to an earlier reply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// Random.
    pub id: String,
    pub author: Option<String>,
    /// As in RFC 3339.
    pub created: String,
    pub text: String,
}

/// One change to a flags file. Writers make edits on whatever the file holds by then, and never
/// write back an older copy, so none loses another's work. An edit that is made twice counts once.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Edit {
    /// With the text of a flags file.
    Add {
        flags: String,
    },
    Remove {
        id: String,
    },
    Change {
        id: String,
        note: Option<String>,
        status: Option<Status>,
    },
    Reply {
        id: String,
        reply: Reply,
    },
    /// Takes back the reply whose own id is `reply`.
    Retract {
        id: String,
        reply: String,
    },
    /// Moves the flag's last frame.
    Extend {
        id: String,
        end: Frame,
    },
    Draw {
        id: String,
        drawing: Vec<Vec<[f64; 2]>>,
    },
    Verdict {
        verdict: Verdict,
    },
    /// What the checks found under a setup, unless that is recorded already.
    Findings {
        setup: String,
        findings: serde_json::Value,
    },
}

impl FlagsFile {
    /// An edit of a flag that is not there does nothing: another writer may have removed it.
    pub fn apply(&mut self, edit: Edit) -> Result<(), Error> {
        match edit {
            Edit::Add { flags } => self.merge(Self::read("the added flags", flags.as_bytes())?),
            Edit::Findings { setup, findings } => {
                if self.setups.contains_key(&setup) {
                    self.findings.entry(setup).or_insert(findings);
                }
            }
            Edit::Retract { id, reply } => self
                .flag_mut(&id)
                .into_iter()
                .for_each(|flag| flag.replies.retain(|held| held["id"] != reply)),
            Edit::Extend { id, end } => self
                .flag_mut(&id)
                .into_iter()
                .for_each(|flag| flag.end = Some(Frame(end.0.max(flag.frame.0)))),
            Edit::Draw { id, drawing } => {
                self.flag_mut(&id).into_iter().for_each(|flag| flag.drawing.clone_from(&drawing))
            }
            Edit::Verdict { verdict } => self.record_verdict(verdict),
            Edit::Remove { id } => self.remove(&id),
            Edit::Change { id, note, status } => {
                let Some(flag) = self.flag_mut(&id) else { return Ok(()) };
                flag.note = note.unwrap_or(std::mem::take(&mut flag.note));
                flag.status = status.unwrap_or(flag.status);
            }
            Edit::Reply { id, reply } => {
                let Some(flag) = self.flag_mut(&id) else { return Ok(()) };
                if flag.replies.iter().all(|held| held["id"] != reply.id) {
                    flag.replies.push(json::to_value(&reply));
                }
            }
        }
        Ok(())
    }
}
