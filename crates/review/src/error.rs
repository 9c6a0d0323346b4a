use stillpoint_formats::{Place, Problem};

/// Why an input or a request cannot be used. The message is meant for the person who gave it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// At a known place in a file.
    #[error(transparent)]
    InFile(#[from] Problem),
    #[error("{0}")]
    Unusable(String),
}

impl Error {
    /// At a dotted `path` into the JSON of `file`.
    pub(crate) fn at(file: &str, path: impl ToString, cause: impl ToString) -> Self {
        Self::InFile(Problem {
            file: file.into(),
            place: Place::Path(path.to_string()),
            cause: cause.to_string(),
        })
    }
}

/// A sentence that offers the name nearest to `given`, or all of them where none is near.
pub(crate) fn suggest<'a>(given: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&given.to_lowercase(), &name.to_lowercase());
    match names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(name) if likeness(name) > 0.8 || names.len() > 12 => format!("Did you mean `{name}`?"),
        Some(_) => format!("The choices are: {}.", names.join(", ")),
        None => "There are none to choose from.".into(),
    }
}
