//! The `stillpoint` command.

mod commands;
mod disk;
mod options;
mod server;

use std::{io, process::ExitCode};

use clap::{Parser, Subcommand};

use crate::commands::{audit, bake, flag, inspect, open, pose, sample, telemetry};

/// Review motion through a live solver, with exact pause, step and seek.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 fine, 1 an audit failed, 2 an input or the call was unusable."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print JSON instead of text for people
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Review a take in the browser
    Open(open::Args),
    /// Show a take's clips, what was guessed about it, and every setting
    Inspect(inspect::Args),
    /// Print a file's joints as written, in its own units and axes
    Sample(sample::Args),
    /// Print the source, ghost and solved poses of frames, with their hashes
    Pose(pose::Args),
    /// Write the correctors' channels, frame by frame, as CSV or JSON Lines
    Telemetry(telemetry::Args),
    /// Check that pausing, restoring and seeking are exact, corrector by corrector
    Audit(audit::Args),
    /// Write the solved motion to a GLB or a BVH
    Bake(bake::Args),
    /// Add and list flags
    #[command(subcommand)]
    Flag(flag::Command),
}

fn main() -> ExitCode {
    let Cli { command, json } = Cli::parse();
    let out = &mut commands::Output::new(json);
    let result = match command {
        Command::Open(args) => open::run(&args, out),
        Command::Inspect(args) => inspect::run(&args, out),
        Command::Sample(args) => sample::run(&args, out),
        Command::Pose(args) => pose::run(&args, out),
        Command::Telemetry(args) => telemetry::run(&args, out),
        Command::Audit(args) => audit::run(&args, out),
        Command::Bake(args) => bake::run(&args, out),
        Command::Flag(command) => flag::run(command, out),
    };
    match result.and_then(|()| out.flush()) {
        Ok(()) => ExitCode::from(u8::from(out.has_failure)),
        // The reader has all that it wants, as with `| head`.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
