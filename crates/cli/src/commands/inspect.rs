use std::io::{self, Write};

use anyhow::Result;
use stillpoint_review::{Inspection, Overview, RetargetMethod};

use super::{Output, one_line};
pub(crate) use crate::options::InputArgs as Args;

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<()> {
    out.print(&args.open()?.overview(), for_people)
}

fn for_people(overview: &Overview, out: &mut dyn Write) -> io::Result<()> {
    let inspection = &overview.inspection;
    let Inspection { take, frames, fps, .. } = inspection;
    writeln!(out, "{}: {frames} frames at {} fps", take.name, (fps * 1000.0).round() / 1000.0)?;
    if let Some(arrays) = &overview.arrays {
        let body = arrays.body_model.as_ref().map(|name| format!(", on {}", one_line(name)));
        let rate = if arrays.has_rate {
            ""
        } else {
            " It states no rate, so give --fps if it has another."
        };
        writeln!(out, "It is read as {}{}.{rate}", arrays.read_as, body.unwrap_or_default())?;
        if let Some(share) = arrays.contact_agreement {
            writeln!(
                out,
                "Our foot contacts agree with {:.0}% of the file's own labels.",
                100.0 * share
            )?;
        }
    }
    if inspection.floor_velocity_mps != [0.0; 3] {
        let [x, _, z] = inspection.floor_velocity_mps;
        writeln!(
            out,
            "It moves on the spot, over a floor that runs at ({x:.2}, {z:.2}) m/s in X and Z."
        )?;
    }
    match overview.retarget {
        Some(RetargetMethod::Names) => {
            writeln!(out, "It is retargeted by names: each joint plays the keys of its namesake.")?
        }
        Some(_) => writeln!(
            out,
            "It is retargeted by roles: each joint of the body turns as the take's does."
        )?,
        None => {}
    }
    if inspection.actors.len() > 1 {
        writeln!(out, "\nActors (choose one with --actor ID)")?;
        for actor in &inspection.actors {
            let mark = if actor.id == inspection.actor { '*' } else { ' ' };
            writeln!(out, "{mark} {:16} {}: {}", one_line(&actor.id), actor.take, actor.plays)?;
        }
    }
    if let Some(module) = &overview.module {
        writeln!(out, "\nStages (switch one off with --off NAME)")?;
        for stage in &module.stages {
            let kind = if stage.base {
                "base: the ghost runs it too"
            } else if stage.enabled {
                "pass"
            } else {
                "pass, off"
            };
            writeln!(out, "  {:24} {kind}", stage.name)?;
        }
    }
    if !overview.passes.is_empty() {
        writeln!(out, "\nRecorded passes")?;
        let mut passes = inspection.correctors.iter().zip(&overview.passes);
        passes.try_for_each(|(name, file)| writeln!(out, "  {name:24} {}", one_line(file)))?;
    }
    writeln!(out, "\nClips")?;
    for clip in &inspection.clips {
        let mark = if Some(clip.index) == inspection.clip { '*' } else { ' ' };
        writeln!(
            out,
            "{mark} {:3} {:8.2} s  {}",
            clip.index,
            clip.duration,
            clip.name.as_deref().unwrap_or_default()
        )?;
    }
    if inspection.clips.is_empty() {
        writeln!(out, "  none: it stands in its rest pose")?;
    }
    for rig in [take]
        .into_iter()
        .chain(&inspection.character)
        .chain(&inspection.against)
        .chain(&inspection.ghost)
    {
        writeln!(out, "\nRoles in {} ({} nodes)", rig.name, rig.nodes)?;
        rig.roles
            .iter()
            .try_for_each(|(role, node)| writeln!(out, "  {:24} {node}", role.to_string()))?;
        if !rig.is_humanoid {
            writeln!(out, "  It is no humanoid.")?;
        }
    }
    writeln!(out, "\nSettings (change one with --set KEY=VALUE)")?;
    for setting in &inspection.settings {
        let line = format!("  {:44} {} {}", setting.key, setting.value, setting.unit);
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "\nTelemetry")?;
    for channel in &inspection.telemetry {
        let unit =
            if channel.labels.is_empty() { channel.unit.into() } else { channel.labels.join(", ") };
        writeln!(out, "{}", one_line(format!("  {:44} {unit}", channel.name).trim_end()))?;
    }
    Ok(())
}
