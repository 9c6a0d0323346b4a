use std::io::{self, Write};

use anyhow::{Context, Result};
use stillpoint_review::PoseLine;

use super::{Output, columns, frames::Frames};
use crate::resume::{ResumeArgs, Start};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Play straight through frames A..B (B included), or `all`
    #[arg(long, value_name = "A..B|all", conflicts_with_all = ["frame", "via"])]
    frames: Option<Frames>,
    /// Seek to this frame [default: the flag's, or the checkpoint's]
    #[arg(long, value_name = "N")]
    frame: Option<u64>,
    /// Seek to each of these frames first
    #[arg(long, value_name = "F,F,...", value_delimiter = ',')]
    via: Vec<u64>,
    /// Add the nodes that have no role, and rotations
    #[arg(long)]
    all_joints: bool,
    #[command(flatten)]
    pub(crate) input: ResumeArgs,
}

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (mut review, start) = args.input.open()?;
    if let Some(frames) = args.frames {
        return frames.play(&mut review, |review| {
            out.print(&review.pose_line(args.all_joints)?, as_summary)
        });
    }
    let (own_frame, flag) = match start {
        Start::Plain => (None, None),
        Start::Flag(flag) => (Some(flag.frame.0), Some(flag)),
        Start::Checkpoint => (Some(review.player().frame()), None),
    };
    let frame = args.frame.or(own_frame).context("give --frame N, or --frames A..B or all")?;
    for &stop in args.via.iter().chain([&frame]) {
        if review.check_frame(stop)? != review.player().frame() {
            review.player_mut().seek(stop);
        }
    }
    let line = review.pose_line(args.all_joints)?;
    if let Some(flag) = flag.filter(|flag| {
        flag.frame == line.frame && flag.hash.as_ref().is_some_and(|hash| *hash != line.hash)
    }) {
        say!("warning: this is not the frame that flag {} recorded: the hashes differ", flag.id);
    }
    out.print(&line, as_table)
}

/// One line, which names the joint that the solver moved farthest.
fn as_summary(line: &PoseLine, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "frame {:<6} {:8.3} s  {}", line.frame, line.seconds, line.hash)?;
    line.tree.iter().try_for_each(|tree| write!(out, "  in {}", tree.state))?;
    line.events.iter().try_for_each(|event| write!(out, "  {event}"))?;
    let gap_m = |a: &[f64; 3], b: &[f64; 3]| {
        (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f64>().sqrt()
    };
    let joints = line.positions.ghost.0.iter().zip(&line.positions.solved.0);
    match joints
        .map(|((joint, ghost), (_, solved))| (joint, gap_m(ghost, solved)))
        .max_by(|a, b| a.1.total_cmp(&b.1))
    {
        Some((joint, gap_m)) if gap_m > 0.0 => {
            writeln!(out, "  {joint} corrected by {:.1} mm", gap_m * 1000.0)
        }
        _ => writeln!(out),
    }
}

fn as_table(line: &PoseLine, out: &mut dyn Write) -> io::Result<()> {
    as_summary(line, out)?;
    writeln!(out, "{:24}{:>30}{:>32}{:>32}", "joint", "source (m)", "ghost (m)", "solved (m)")?;
    for ((joint, ghost), (_, solved)) in line.positions.ghost.0.iter().zip(&line.positions.solved.0)
    {
        let source = line.positions.source.0.iter().find(|(name, _)| name == joint);
        let source = source.map(|(_, position)| columns(position)).unwrap_or_default();
        writeln!(out, "{joint:24}{source:30}  {}  {}", columns(ghost), columns(solved))?;
    }
    Ok(())
}
