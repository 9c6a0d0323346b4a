//! Gives each call a process of its own, since only that can be stopped wherever it has got to.

use std::{
    ffi::OsString,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
};

use anyhow::{Context, Result};
use rmcp::{
    ErrorData,
    model::{CallToolRequestParams, CallToolResult},
};
use serde::Deserialize;
use serde_json::json;

use super::Args;

/// This program again, serving one call over its stdio. Dropping it ends it.
struct Worker(Child);

impl Drop for Worker {
    fn drop(&mut self) {
        // Files are replaced in one step, so a kill leaves each whole.
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Response {
    Done { result: CallToolResult },
    Refused { error: ErrorData },
}

/// The outer error is the worker's own failure. Once this future is dropped, nothing more of the call runs.
pub(super) async fn call(
    args: &Args,
    request: CallToolRequestParams,
) -> Result<Result<CallToolResult, ErrorData>> {
    let mut command = Command::new(&args.program);
    command.args(["mcp", "--worker"]);
    for folder in &args.inputs {
        // Joined, since a folder's name may start with a hyphen.
        command.arg(OsString::from_iter(["--inputs=".as_ref(), folder.as_os_str()]));
    }
    command.args(args.run.then_some("--run"));
    command.arg("--").args(&args.paths).stdin(Stdio::piped()).stdout(Stdio::piped());
    let unstarted = || format!("{}: cannot be started", args.program.display());
    let mut worker = Worker(command.spawn().with_context(unstarted)?);
    let (mut stdin, stdout) =
        worker.0.stdin.take().zip(worker.0.stdout.take()).with_context(unstarted)?;
    let params =
        json!({ "name": request.name, "arguments": request.arguments.unwrap_or_default() });
    let message = json!({ "jsonrpc": "2.0", "id": 0, "method": "tools/call", "params": params });
    let exchange = tokio::task::spawn_blocking(move || {
        // Its input stays open meanwhile: the end of that tells it that the server is gone.
        stdin.write_all(format!("{message}\n").as_bytes()).ok()?;
        let mut lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
        // A team's corrector may print lines of its own.
        lines.find_map(|line| serde_json::from_slice(&line).ok())
    });
    Ok(
        match exchange
            .await?
            .context("the call ended with no answer. The server's stderr says why")?
        {
            Response::Done { result } => Ok(result),
            Response::Refused { error } => Err(error),
        },
    )
}
