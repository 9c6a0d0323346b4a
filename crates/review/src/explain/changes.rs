//! Replays a flag whose inputs or solver may have changed, and says what differs.

use glam::DVec3;
use serde_json::Value;
use stillpoint_motion::Limb;
use stillpoint_solver::SOLVER_VERSION;

use crate::{Error, Flag, Host, Input, Layer, Review, Setup, TreeStatus, file_name, json};

/// Smaller differences are rounding.
const SAME: f64 = 1e-9;

pub(crate) struct Reopened {
    pub(crate) review: Review,
    /// A sentence for each input that is not the one that was flagged.
    pub(crate) changes: Vec<String>,
}

/// Opens the `setup` of `flag`. Where an original input is gone, what is now at its path is used.
pub(crate) fn reopen(setup: &Setup, flag: &Flag, host: &dyn Host) -> Result<Reopened, Error> {
    let error = match Review::open(setup, host) {
        Ok(review) => return Ok(Reopened { review, changes: Vec::new() }),
        Err(error) => error,
    };
    let (mut setup, mut changes) = (setup.clone(), Vec::new());
    for input in &mut setup.inputs {
        if host.read(input).is_err() && host.read(&Input::at(&input.path)).is_ok() {
            changes.push(format!("{} has changed since it was flagged", file_name(&input.path)));
            input.sha256 = None;
        }
    }
    if changes.is_empty() {
        return Err(error);
    }
    Ok(Reopened { review: Review::open_export(&setup, flag, host)?, changes })
}

impl Review {
    /// Opens a flag's setup on newer files. Its roles, units and floor are kept while the bones are
    /// those that `flag` saw, and are guessed again otherwise.
    pub(crate) fn open_export(setup: &Setup, flag: &Flag, host: &dyn Host) -> Result<Self, Error> {
        match Self::open(setup, host) {
            Ok(review) if review.has_bones_of(&flag.evidence) => Ok(review),
            _ => Self::open(&setup.clone().without_guesses(), host),
        }
    }

    fn has_bones_of(&self, evidence: &Value) -> bool {
        let now = json::to_value(&self.positions(false));
        let length = |poses: &Value, layer: &str, [from, to]: [String; 2]| {
            Some(point(&poses[layer][from])?.distance(point(&poses[layer][to])?))
        };
        Limb::EACH.into_iter().all(|(limb, side)| {
            let [upper, lower, _] = limb.roles(side);
            ["source", "ghost"].into_iter().all(|layer| {
                let [then, now] = [evidence, &now]
                    .map(|poses| length(poses, layer, [upper, lower].map(|r| r.to_string())));
                then.zip(now).is_none_or(|(then, now)| (now - then).abs() <= 0.05 * then)
            })
        })
    }
}

fn point(value: &Value) -> Option<DVec3> {
    serde_json::from_value(value.clone()).ok()
}

pub(crate) struct Replay {
    pub(crate) is_reproduced: bool,
    pub(crate) pose_gap_m: Option<f64>,
    pub(crate) tree: Option<TreeStatus>,
    pub(crate) changes: Vec<String>,
}

/// Holds the live frame of `review` against what `flag` stored.
pub(crate) fn against_evidence(
    review: &Review,
    flag: &Flag,
    solver_version: u32,
) -> Result<Replay, Error> {
    let (now, is_reproduced) = (review.evidence(), flag.hash == Some(review.hash()?));
    let widest = |layer: Layer| {
        let stored = flag.evidence[layer.to_string()].as_object().into_iter().flatten();
        let gaps = stored.filter_map(|(joint, then)| {
            Some((joint, point(then)?.distance(point(&now[layer.to_string()][joint])?)))
        });
        gaps.max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let mut changes = Vec::new();
    if solver_version != SOLVER_VERSION {
        changes.push(format!(
            "it was flagged with solver version {solver_version}, and this is {SOLVER_VERSION}"
        ));
    }
    changes.extend(Layer::ALL.into_iter().filter_map(|layer| {
        let (joint, gap_m) = widest(layer).filter(|&(_, gap_m)| gap_m > SAME)?;
        Some(format!("the {layer} pose differs by up to {:.1} mm, at {joint}", gap_m * 1000.0))
    }));
    changes.extend(changed_channels(&flag.evidence["telemetry"], &now["telemetry"]));
    if !is_reproduced && changes.is_empty() {
        changes.push(match flag.hash {
            Some(_) => "the hash differs, though the stored poses and telemetry do not".into(),
            None => "the flag has no hash to check".into(),
        });
    }
    Ok(Replay {
        is_reproduced,
        pose_gap_m: widest(Layer::Solved).map(|(_, gap_m)| gap_m),
        tree: review.tree_status(),
        changes,
    })
}

fn changed_channels(then: &Value, now: &Value) -> Option<String> {
    let mut changed: Vec<_> = (then.as_object()?.iter())
        .filter_map(|(name, then)| Some((name, then.as_f64()?, now[name].as_f64()?)))
        .filter(|(_, then, now)| (then - now).abs() > SAME)
        .collect();
    changed.sort_by(|a, b| (b.1 - b.2).abs().total_cmp(&(a.1 - a.2).abs()));
    let most: Vec<_> = changed
        .iter()
        .take(3)
        .map(|(name, then, now)| format!("{name} from {then:.2} to {now:.2}"))
        .collect();
    (!most.is_empty()).then(|| {
        format!("{} telemetry channels differ, most of all {}", changed.len(), most.join(", "))
    })
}
