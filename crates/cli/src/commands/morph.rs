use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use stillpoint_review::{HandsReport, SolveOptions};

use super::{Output, Status};
use crate::{
    disk,
    options::InputArgs,
    writing::{self, Kind, paths_of},
};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Add flat, relaxed, fist and grip morph targets for both hands to a character
    Solve(Solve),
    /// Measure the hand shapes of a finished file
    Verify(InputArgs),
}

#[derive(clap::Args)]
pub(crate) struct Solve {
    /// The .glb to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// JSON with angles to use in place of the usual ones
    #[arg(long, value_name = "FILE")]
    shapes: Option<PathBuf>,
    /// Only add a 3 cm bump on the left palm, to test that morphs reach your engine
    #[arg(long)]
    selftest_bump: bool,
    /// Leave coincident vertices apart, to see the tearing that welding prevents
    #[arg(long)]
    no_weld: bool,
    /// The most smoothing iterations for one shape. Reaching it is a failure
    #[arg(long, value_name = "N", default_value_t = SolveOptions::default().most_iterations)]
    max_iterations: usize,
    #[command(flatten)]
    pub(crate) input: InputArgs,
}

pub(crate) fn run(command: &Command, out: &mut Output) -> Result<()> {
    let report = match command {
        Command::Solve(args) => solve(args)?,
        Command::Verify(input) => input.open()?.verify_hands()?,
    };
    out.raise(Status::Failed, !report.passed);
    out.print(&report, for_people)
}

fn solve(args: &Solve) -> Result<HandsReport> {
    let is_glb = |ending: &std::ffi::OsStr| {
        ending.eq_ignore_ascii_case("glb") || ending.eq_ignore_ascii_case("vrm")
    };
    ensure!(
        args.output.extension().is_some_and(is_glb),
        "{}: the name must end in .glb or .vrm",
        args.output.display()
    );
    let mut options = SolveOptions {
        welds: !args.no_weld,
        most_iterations: args.max_iterations,
        is_selftest: args.selftest_bump,
        ..SolveOptions::default()
    };
    if let Some(file) = args.shapes.as_deref().map(disk::read_file).transpose()? {
        options.read_shapes(&file.path, &file.bytes)?;
    }
    let review = args.input.open()?;
    let (glb, report) = review.solve_hands(&options)?;
    writing::write(&args.output, &glb, Kind::Model, &paths_of(review.files()))?;
    Ok(report)
}

fn for_people(report: &HandsReport, out: &mut dyn Write) -> io::Result<()> {
    for shape in &report.shapes {
        let verdict = if shape.passed { "pass" } else { "FAIL" };
        writeln!(
            out,
            "{:16}{verdict}  {} vertices in {} islands",
            shape.name, shape.region_vertices, shape.islands
        )?;
        shape
            .solving
            .iter()
            .try_for_each(|solving| writeln!(out, "  before      {}", solving.before))?;
        writeln!(
            out,
            "  {:12}{}",
            if shape.solving.is_some() { "after" } else { "stretch" },
            shape.after
        )?;
        let tips = shape
            .fingertips
            .iter()
            .map(|tip| format!("{:?} {:.1}", tip.finger, 100.0 * tip.travel_m).to_lowercase());
        writeln!(out, "  fingertips  {} cm, on a body of 1.8 m", Vec::from_iter(tips).join(", "))?;
        if let Some(solving) = &shape.solving {
            let [dense, sparse, quantised] =
                [solving.bytes.dense, solving.bytes.sparse, solving.bytes.quantised];
            writeln!(
                out,
                "  {} iteration{}; {sparse} bytes sparse ({dense} dense, {quantised} quantised)",
                solving.iterations,
                if solving.iterations == 1 { "" } else { "s" }
            )?;
        }
        shape
            .failures
            .iter()
            .try_for_each(|failure| writeln!(out, "  It fails, because {failure}."))?;
    }
    let passed = report.shapes.iter().filter(|shape| shape.passed).count();
    writeln!(out, "\n{passed} of {} shapes pass.", report.shapes.len())
}
