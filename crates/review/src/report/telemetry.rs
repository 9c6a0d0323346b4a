use serde_json::{Map, Value, json};

use crate::{Error, Frame, Review, error::suggest};

impl Review {
    /// The indices of the channels that have one of `names`, or start with one and a dot. All, for none.
    pub fn channels_named(&self, names: &[String]) -> Result<Vec<usize>, Error> {
        let known: Vec<&str> =
            self.player().telemetry().map(|(channel, _)| channel.name.as_str()).collect();
        let mut chosen = Vec::new();
        for name in names {
            let fits = |index: &usize| {
                known[*index]
                    .strip_prefix(name)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            };
            let found: Vec<usize> = (0..known.len()).filter(fits).collect();
            if found.is_empty() {
                return Err(Error::Unusable(format!(
                    "no running corrector has a channel `{name}`. {}",
                    suggest(name, known)
                )));
            }
            chosen.extend(found);
        }
        Ok(if names.is_empty() { (0..known.len()).collect() } else { chosen })
    }

    /// `frame`, `seconds`, and the channels `chosen` by name. A choice is given as its label.
    pub fn telemetry_row(&self, chosen: &[usize]) -> Map<String, Value> {
        let (frame, all) = (self.player().frame(), self.player().telemetry().collect::<Vec<_>>());
        let clock = [
            ("frame".into(), json!(Frame(frame))),
            ("seconds".into(), json!(self.rate.seconds_at(frame))),
        ];
        let cell = |&index: &usize| {
            let (channel, value) = all[index];
            (
                channel.name.clone(),
                channel.labels.get(value as usize).map_or(json!(value), |label| json!(label)),
            )
        };
        clock.into_iter().chain(chosen.iter().map(cell)).collect()
    }
}
