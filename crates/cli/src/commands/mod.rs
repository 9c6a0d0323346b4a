pub(crate) mod audit;
pub(crate) mod bake;
pub(crate) mod capture;
pub(crate) mod checkpoint;
pub(crate) mod compare;
pub(crate) mod explain;
pub(crate) mod fix;
pub(crate) mod flag;
pub(crate) mod frames;
pub(crate) mod inspect;
pub(crate) mod morph;
pub(crate) mod open;
pub(crate) mod pose;
pub(crate) mod sample;
pub(crate) mod scan;
pub(crate) mod schema;
pub(crate) mod telemetry;

use std::io::{self, BufWriter, Stdout, Write};

use anyhow::Result;
use serde::Serialize;

/// The exit status of a command that has a result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Fine,
    Failed,
    /// For some of the inputs.
    Unusable,
}

/// Standard output, as JSON lines or as text for people.
pub(crate) struct Output {
    json: bool,
    pub(crate) status: Status,
    stdout: BufWriter<Stdout>,
}

impl Output {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, status: Status::Fine, stdout: BufWriter::new(io::stdout()) }
    }

    /// Raises the exit status to `status`, if `condition` holds.
    fn raise(&mut self, status: Status, condition: bool) {
        self.status = self.status.max(if condition { status } else { Status::Fine });
    }

    fn print<T: Serialize>(
        &mut self,
        result: &T,
        for_people: impl FnOnce(&T, &mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        match self.json {
            true => writeln!(self.stdout, "{}", serde_json::to_string(result)?)?,
            false => for_people(result, &mut self.stdout)?,
        }
        Ok(())
    }

    pub(crate) fn flush(&mut self) -> Result<()> {
        Ok(self.stdout.flush()?)
    }
}

/// A note is someone else's text, and must not steer the terminal.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Numbers in columns of one width.
fn columns(numbers: &[f64]) -> String {
    numbers.iter().map(|number| format!(" {number:9.4}")).collect()
}

/// Whether stdout's reader has all that it wants, as with `| head`.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
}
