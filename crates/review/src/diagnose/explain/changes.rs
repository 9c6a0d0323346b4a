//! Replays a flag whose inputs or solver may have changed, and says what differs.

use stillpoint_motion::{Limb, Sorting};
use stillpoint_solver::SOLVER_VERSION;

use crate::{
    document::{ByName, Failure, Flag, Host, Input, Layer, Setup, Snapshot, file_name},
    session::{Session, TreeStatus},
};

/// Smaller differences are rounding.
const SAME: f64 = 1e-9;

pub(crate) struct Reopened {
    pub(crate) session: Session,
    /// A sentence for each input that is not the one that was flagged.
    pub(crate) changes: Vec<String>,
}

/// Opens the `setup` of `flag`. Where an original input is gone, what is now at its path is used.
pub(crate) fn reopen(setup: &Setup, flag: &Flag, host: &dyn Host) -> Result<Reopened, Failure> {
    let error = match Session::open(setup, host) {
        Ok(session) => return Ok(Reopened { session, changes: Vec::new() }),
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
    Ok(Reopened { session: open_export(&setup, flag, host)?, changes })
}

/// Opens a flag's setup on newer files. Its roles, units and floor are kept while the bones are
/// those that `flag` saw, and are guessed again otherwise.
pub(crate) fn open_export(setup: &Setup, flag: &Flag, host: &dyn Host) -> Result<Session, Failure> {
    match Session::open(setup, host) {
        Ok(session) if have_same_bones(&flag.snapshot(), &session.snapshot()) => Ok(session),
        _ => Session::open(&setup.clone().without_guesses(), host),
    }
}

fn have_same_bones(then: &Snapshot, now: &Snapshot) -> bool {
    Limb::EACH.into_iter().all(|(limb, side)| {
        let [upper, lower, _] = limb.roles(side).map(|role| role.to_string());
        [Layer::Source, Layer::Ghost].into_iter().all(|layer| {
            let length = |own: &Snapshot| {
                Some(own.position(layer, &upper)?.distance(own.position(layer, &lower)?))
            };
            length(then)
                .zip(length(now))
                .is_none_or(|(then, now)| (now - then).abs() <= 0.05 * then)
        })
    })
}

/// Refuses a flag whose replay would lack a pass, and so blame another for its faults.
pub(crate) fn check_passes_are_stored(flag: &Flag) -> Result<(), Failure> {
    flag.snapshot()
        .pushed
        .into_iter()
        .next()
        .map_or(Ok(()), |name| Err(Failure::PushedCorrector(name)))
}

pub(crate) struct Replay {
    pub(crate) is_reproduced: bool,
    pub(crate) pose_gap_m: Option<f64>,
    pub(crate) tree: Option<TreeStatus>,
    pub(crate) changes: Vec<String>,
}

/// Holds the live frame of `session` against what `flag` stored.
pub(crate) fn against_evidence(
    session: &Session,
    flag: &Flag,
    solver_version: u32,
) -> Result<Replay, Failure> {
    let (then, now) = (flag.snapshot(), session.snapshot());
    let is_reproduced = flag.hash == Some(session.hash()?);
    let widest = |layer: Layer| {
        let gaps = then.joints(layer).0.iter().filter_map(|(joint, then)| {
            Some((joint, now.position(layer, joint)?.distance((*then).into())))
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
    changes.extend(changed_channels(&then.telemetry, &now.telemetry));
    if !is_reproduced && changes.is_empty() {
        changes.push(match flag.hash {
            Some(_) => "the hash differs, though the stored poses and telemetry do not".into(),
            None => "the flag has no hash to check".into(),
        });
    }
    Ok(Replay {
        is_reproduced,
        pose_gap_m: widest(Layer::Solved).map(|(_, gap_m)| gap_m),
        tree: session.tree_status(),
        changes,
    })
}

fn changed_channels(then: &ByName<f64>, now: &ByName<f64>) -> Option<String> {
    let mut changed: Vec<_> = then
        .0
        .iter()
        .filter_map(|(name, then)| Some((name, *then, *now.get(name)?)))
        .filter(|(_, then, now)| (then - now).abs() > SAME)
        .collect();
    changed.order_by(|a, b| (b.1 - b.2).abs().total_cmp(&(a.1 - a.2).abs()));
    let most: Vec<_> = changed
        .iter()
        .take(3)
        .map(|(name, then, now)| format!("{name} from {then:.2} to {now:.2}"))
        .collect();
    (!most.is_empty()).then(|| {
        format!("{} telemetry channels differ, most of all {}", changed.len(), most.join(", "))
    })
}
