//! The `stillpoint` command, as a library, so that a team can build its own with its own correctors.
//!
//! Implement [`solver::Corrector`], add it with [`Registry::with`], and hand that to [`run`] from `main`.

#![deny(clippy::print_stderr, clippy::print_stdout, reason = "they panic at a closed pipe")]

/// Writes a line to stderr, if anyone still reads it.
macro_rules! say {
    ($($words:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!(std::io::stderr(), $($words)*);
    }};
}

mod commands;
mod disk;
mod examples;
mod flag_store;
mod mcp;
mod modules;
mod options;
mod paths;
mod pictures;
mod resume;
mod scanning;
mod server;
mod writing;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
pub use stillpoint_solver::{self as solver, Registry};

use crate::commands::{
    audit, bake, capture, checkpoint, compare, explain, fix, flag, inspect, morph, open, pose,
    sample, scan, schema, telemetry,
};

/// Find what is wrong with a character's motion, and where the fault comes from.
#[derive(Parser)]
#[command(
    name = "stillpoint",
    version,
    after_help = "Examples:\n  stillpoint open\n  stillpoint scan takes/ -o report.html\n  stillpoint explain review.flags.json\n\nExit status: 0 if all is well, 1 if a fault is found or left, 2 if an input or an option cannot be used."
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
    /// Find the correctors or solver stages that go wrong on a pause or a seek
    Audit(audit::Args),
    /// Export the solved motion as GLB, FBX, BVH, VRMA or NumPy
    Bake(bake::Args),
    /// Find faults, such as sliding feet and pops, in takes or whole folders
    Scan(scan::Args),
    /// Say what is wrong at each flag, and where it comes from
    Explain(explain::Args),
    /// Remove the faults that `scan` finds, and save the changes as a setup
    Fix(fix::Args),
    /// Say which flags a new export or setup fixes, and which faults are new
    Compare(compare::Args),
    /// Draw a frame or a filmstrip to a PNG
    Capture(capture::Args),
    /// Let an agent read and answer flags, over MCP on stdio
    Mcp(mcp::Args),
    /// Save the complete state at a frame, to continue from it elsewhere
    #[command(subcommand)]
    Checkpoint(checkpoint::Command),
    /// Give a character hand shapes that do not tear its skin, or measure them
    #[command(subcommand)]
    Morph(morph::Command),
    /// Add, list, answer and export flags, which are notes on frames
    #[command(subcommand)]
    Flag(flag::Command),
    /// Print the JSON Schema of a setup, flags or checkpoint file
    Schema(schema::Args),
    /// Print a script that lets a shell complete commands and options
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// Where a command that reads setups keeps the correctors that they can name.
    fn registry_mut(&mut self) -> Option<&mut Registry> {
        let options = match self {
            Self::Open(open::Args { options, .. })
            | Self::Scan(scan::Args { options, .. })
            | Self::Explain(explain::Args { options, .. })
            | Self::Compare(compare::Args { options, .. }) => options,
            Self::Inspect(input)
            | Self::Audit(input)
            | Self::Bake(bake::Args { input, .. })
            | Self::Fix(fix::Args { input, .. })
            | Self::Capture(capture::Args { input, .. })
            | Self::Morph(
                morph::Command::Verify(input) | morph::Command::Solve(morph::Solve { input, .. }),
            ) => &mut input.options,
            Self::Pose(pose::Args { input, .. })
            | Self::Telemetry(telemetry::Args { input, .. })
            | Self::Checkpoint(checkpoint::Command::Save(checkpoint::Save { input, .. })) => {
                &mut input.input.options
            }
            Self::Flag(flag::Command::Add(args)) => &mut args.options,
            Self::Flag(flag::Command::Export(flag::ExportArgs { replaying, .. }))
            | Self::Flag(flag::Command::Resolve(flag::ResolveArgs { replaying, .. })) => {
                return Some(&mut replaying.registry);
            }
            Self::Mcp(mcp::Args { registry, .. }) | Self::Schema(schema::Args { registry, .. }) => {
                return Some(registry);
            }
            Self::Flag(flag::Command::List { .. } | flag::Command::Reply { .. })
            | Self::Sample(_)
            | Self::Completions { .. } => return None,
        };
        Some(&mut options.registry)
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // clap would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "stillpoint", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Runs the command that this process was started with, on the correctors of `registry`.
pub fn run(registry: Registry) -> ExitCode {
    let matches = examples::added_to(Cli::command(), "").get_matches();
    let Cli { mut command, json } =
        Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    command.registry_mut().into_iter().for_each(|own| own.clone_from(&registry));
    if matches!(command, Command::Capture(_) | Command::Mcp(_) | Command::Flag(_)) {
        pictures::start_again_if_headless();
    }
    let out = &mut commands::Output::new(json);
    let result = match command {
        Command::Open(args) => open::run(&args, out),
        Command::Inspect(args) => inspect::run(&args, out),
        Command::Sample(args) => sample::run(&args, out),
        Command::Pose(args) => pose::run(&args, out),
        Command::Telemetry(args) => telemetry::run(&args, out),
        Command::Audit(args) => audit::run(&args, out),
        Command::Bake(args) => bake::run(&args, out),
        Command::Scan(args) => scan::run(&args, out),
        Command::Explain(args) => explain::run(&args, out),
        Command::Fix(args) => fix::run(&args, out),
        Command::Compare(args) => compare::run(&args, out),
        Command::Capture(args) => capture::run(&args, out),
        Command::Mcp(args) => mcp::run(args),
        Command::Checkpoint(command) => checkpoint::run(&command, out),
        Command::Morph(command) => morph::run(&command, out),
        Command::Flag(command) => flag::run(command, out),
        Command::Schema(args) => schema::run(&args, out),
        Command::Completions { shell } => completions(shell),
    };
    match result.and_then(|()| out.flush()) {
        Err(error) if commands::is_closed_pipe(&error) => ExitCode::from(out.status as u8),
        Ok(()) => ExitCode::from(out.status as u8),
        Err(error) => {
            say!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
