//! Whether a flag that is being resolved still has its fault.

use super::{Comparison, Fate, Outcome, Rematch};
use crate::document::{Error, Flag, FlagsFile, Host, Input, Setup, setup::ModelRef};

/// What is now at the path of `input`, if that is not what was flagged.
fn newer_export(input: &Input, host: &dyn Host) -> Option<Input> {
    let file = host.read(&Input::at(&input.path)).ok()?;
    (!file.satisfies(input)).then(|| Input::of(&file))
}

impl FlagsFile {
    /// Why `flag` may not be fixed, under its own settings and on the newest export of each input.
    #[doc(hidden)]
    pub fn doubt_about(&self, flag: &Flag, host: &dyn Host) -> Option<String> {
        let unjudged = |why| Some(format!("flag {} could not be judged: {why}", flag.id));
        let outcome = match self.judge_newest(flag, host) {
            Ok(outcome) => outcome?,
            Err(error) => return unjudged(error.to_string()),
        };
        match &outcome.after {
            _ if outcome.status == Fate::Fixed => None,
            Some(fault) if fault.waived => None,
            Some(fault) => Some(format!(
                "the fault of flag {} is still there, under the flag's own settings: {fault}",
                flag.id
            )),
            None => unjudged(outcome.summary),
        }
    }

    fn judge_newest(&self, flag: &Flag, host: &dyn Host) -> Result<Option<Outcome>, Error> {
        let follow = |mut setup: Setup| {
            for input in &mut setup.inputs {
                if let Some(newer) = newer_export(input, host) {
                    input.sha256 = newer.sha256;
                }
            }
            Ok(setup)
        };
        let setup = self.setup_of(flag)?;
        let export = match setup.actor().take.input {
            ModelRef::Input(at) => setup.inputs().get(at).and_then(|own| newer_export(own, host)),
            _ => None,
        };
        let rematch = export.as_ref().map_or(Rematch::Setup(&setup), Rematch::Export);
        let judged = Comparison::of(self, Some(&flag.id), &rematch, &follow, host)?;
        Ok(judged.fixed.into_iter().chain(judged.remaining).find(|own| own.id.is_some()))
    }
}
