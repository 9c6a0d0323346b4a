pub(crate) mod audit;
pub(crate) mod bake;
pub(crate) mod flag;
mod frames;
pub(crate) mod inspect;
pub(crate) mod open;
pub(crate) mod pose;
pub(crate) mod sample;
pub(crate) mod telemetry;

use std::io::{self, BufWriter, StdoutLock, Write};

use anyhow::Result;
use serde::Serialize;

/// Standard output, as JSON lines or as text for people.
pub(crate) struct Output {
    json: bool,
    /// Whether the result is one that exits with status 1.
    pub(crate) has_failure: bool,
    stdout: BufWriter<StdoutLock<'static>>,
}

impl Output {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, has_failure: false, stdout: BufWriter::new(io::stdout().lock()) }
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

/// Numbers in columns of one width.
fn columns(numbers: &[f64]) -> String {
    numbers.iter().map(|number| format!(" {number:9.4}")).collect()
}
