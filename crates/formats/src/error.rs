use std::fmt;

/// Where in a file something is wrong.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// Counted from 1.
    Line(usize),
    /// Counted from 0.
    Byte(usize),
    /// Into a JSON document, as in `accessors[3].count`.
    Path(String),
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Line(line) => write!(out, ":{line}"),
            Self::Byte(offset) => write!(out, ": byte {offset}"),
            Self::Path(path) => write!(out, ": {path}"),
        }
    }
}

/// An error or a warning about a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{file}{place}: {cause}")]
pub struct Problem {
    pub file: String,
    pub place: Place,
    pub cause: String,
}

impl Problem {
    pub(crate) fn at(place: Place, cause: impl ToString) -> Self {
        Self { file: String::new(), place, cause: cause.to_string() }
    }

    pub(crate) fn in_file(self, file: &str) -> Self {
        Self { file: file.to_owned(), ..self }
    }
}
