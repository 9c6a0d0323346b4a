use serde_json::{Map, Value, json};

use crate::{
    document::{Failure, Frame, suggest},
    session::Session,
};

/// The indices of the channels that have one of `names`, or start with one and a dot. All, for none.
pub(crate) fn channels_named(session: &Session, names: &[String]) -> Result<Vec<usize>, Failure> {
    let known: Vec<&str> =
        session.player().telemetry().map(|(channel, _)| channel.name.as_str()).collect();
    let mut chosen = Vec::new();
    for name in names {
        let fits = |index: &usize| {
            known[*index]
                .strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let found: Vec<usize> = (0..known.len()).filter(fits).collect();
        if found.is_empty() {
            return Err(Failure::NoSuchChannel { name: name.clone(), hint: suggest(name, known) });
        }
        chosen.extend(found);
    }
    Ok(if names.is_empty() { (0..known.len()).collect() } else { chosen })
}

/// `frame`, `seconds`, and the channels `chosen` by name. A choice is given as its label.
pub(crate) fn telemetry_row(session: &Session, chosen: &[usize]) -> Map<String, Value> {
    let (frame, all) = (session.player().frame(), session.player().telemetry().collect::<Vec<_>>());
    let clock = [
        ("frame".into(), json!(Frame(frame))),
        ("seconds".into(), json!(session.rate.seconds_at(frame))),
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
