use std::io::{self, Write};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;
use stillpoint_review::{Flag, Layer, PoseLine, has_ending};

use super::{Output, columns, frames::Frames, one_line};
use crate::{
    options::InputArgs,
    resume::{ResumeArgs, Start},
};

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
    if let Some(flag) = flag_that_may_not_run(args)? {
        return stored(&flag, out);
    }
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

/// The flag that is meant, where only its own frame is asked for, and its module may not be run.
fn flag_that_may_not_run(args: &Args) -> Result<Option<Flag>> {
    let InputArgs { input, options } = &args.input.input;
    let name = input.to_string_lossy();
    if options.run
        || options.changes_setup()
        || args.frames.is_some()
        || !has_ending(&name, &["json", "zip"])
    {
        return Ok(None);
    }
    let Ok(flags) = options.read_flags(input, &mut options.disk()?) else { return Ok(None) };
    let is_one = options.flag.is_some()
        || flags.flags().windows(2).all(|pair| pair[0].has_setup_of(&pair[1]));
    let flag = flags
        .flags()
        .iter()
        .find(|flag| is_one && options.flag.as_ref().is_none_or(|id| *id == flag.id));
    let is_of_module =
        |flag: &&Flag| flags.setup_of(flag).is_ok_and(|setup| setup.modules().next().is_some());
    Ok(flag
        .filter(is_of_module)
        .filter(|flag| args.frame.is_none_or(|frame| frame == flag.frame.0))
        .cloned())
}

fn stored(flag: &Flag, out: &mut Output) -> Result<()> {
    say!(
        "warning: the solver module of flag {} is run only with --run, so this is the pose that the flag has stored",
        flag.id
    );
    let mut line =
        json!({ "frame": flag.frame, "seconds": flag.seconds, "hash": flag.hash, "stored": true });
    for layer in Layer::ALL.map(|layer| layer.to_string()) {
        line[&layer] = flag.evidence[&layer].clone();
    }
    out.print(&line, |line, out| {
        writeln!(
            out,
            "frame {:<6} {}",
            flag.frame,
            one_line(flag.hash.as_deref().unwrap_or_default())
        )?;
        writeln!(out, "{:24}{:>30}{:>32}", "joint", "ghost (m)", "solved (m)")?;
        line["solved"].as_object().into_iter().flatten().try_for_each(|(joint, _)| {
            let [ghost, solved] = ["ghost", "solved"].map(|layer| {
                columns(&Vec::<f64>::deserialize(&line[layer][joint]).unwrap_or_default())
            });
            writeln!(out, "{:24}{ghost}  {solved}", one_line(joint))
        })
    })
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
