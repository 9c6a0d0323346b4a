//! Puts a player's promises to the test, corrector by corrector.

use serde::Serialize;
use stillpoint_motion::Pose;

use crate::{
    Hash, HashError, Player,
    clock::Time,
    solver::{Cursor, Solver, hash_of},
};

const PROBES: u64 = 24;
const FROZEN_EVALUATIONS: usize = 30;
const CONTINUED_STEPS: u64 = 40;
const SEEKS: u32 = 200;
const REWINDS_S: [f64; 5] = [0.0, 0.5, 1.5, 5.0, 15.0];

#[derive(Debug, Serialize)]
pub struct Audit {
    /// Whether frozen evaluations hold still.
    pub frozen: Vec<CorrectorCheck>,
    /// Whether a restored checkpoint continues as playback did.
    pub checkpoints: Vec<CorrectorCheck>,
    pub seeks: SeekCheck,
    /// What a player without checkpoints would get wrong of the chosen actor. It has no bearing on passing.
    pub horizon: Vec<Horizon>,
}

#[derive(Debug, Serialize)]
pub struct CorrectorCheck {
    /// Only where there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    /// Or `tree` or `playback`, for a take that remembers something.
    pub corrector: &'static str,
    pub ok: bool,
    /// The first frame on which it failed.
    pub frame: Option<u64>,
}

/// Random seeks, against straight playback.
#[derive(Debug, Serialize)]
pub struct SeekCheck {
    pub tried: u32,
    pub mismatches: u32,
}

/// The worst gap of any joint from playback, after a jump that replays only this much history.
#[derive(Debug, Serialize)]
pub struct Horizon {
    pub rewind_seconds: f64,
    /// The larger of the two below.
    pub worst_gap_m: f64,
    /// With every corrector started afresh at the rewind.
    pub fresh_gap_m: f64,
    /// With the state that was held at some other frame carried over.
    pub held_gap_m: f64,
}

impl Audit {
    pub fn passed(&self) -> bool {
        self.frozen.iter().chain(&self.checkpoints).all(|check| check.ok)
            && self.seeks.mismatches == 0
    }
}

impl Player {
    /// Audits every actor's whole stack, a user's own correctors included. It leaves the player on some other frame.
    pub fn audit(&mut self) -> Result<Audit, HashError> {
        // Straight playback comes first, so that no probe can have disturbed hidden state.
        let solvers = || self.actors.iter().map(|actor| &actor.solver);
        let mut cursors: Vec<Cursor> = solvers().map(|solver| solver.start_at(0)).collect();
        let (mut hashes, mut probes) = (Vec::new(), Vec::from_iter(solvers().map(|_| Vec::new())));
        for frame in 0..=self.length {
            for ((solver, cursor), probes) in solvers().zip(&mut cursors).zip(&mut probes) {
                if frame > 0 {
                    solver.evaluate(cursor, solver.step());
                }
                if frame % (self.length / PROBES).max(1) == 0 {
                    probes.push(cursor.duplicate());
                }
            }
            hashes.push(hash_of(&cursors)?);
        }

        let (mut frozen, mut checkpoints, mut horizons) = (Vec::new(), Vec::new(), Vec::new());
        for (actor, probes) in self.actors.iter().zip(&probes) {
            let (solver, first) = (&actor.solver, frozen.len());
            let name = (self.actors.len() > 1).then_some(&actor.name);
            let passing = |corrector| CorrectorCheck {
                actor: name.cloned(),
                corrector,
                ok: true,
                frame: None,
            };
            frozen.extend(solver.stages().map(passing));
            checkpoints.extend(solver.stages().map(passing));
            for probe in probes {
                let steps = CONTINUED_STEPS.min(self.length - probe.memory.frame);
                blame(&mut frozen[first..], drifter(solver, probe)?, probe);
                blame(&mut checkpoints[first..], diverger(solver, probe, steps)?, probe);
            }
            if std::ptr::eq(actor, self.chosen()) {
                horizons = REWINDS_S.map(|rewind_s| horizon(solver, probes, rewind_s)).into();
            }
        }
        Ok(Audit { frozen, checkpoints, horizon: horizons, seeks: self.check_seeks(&hashes)? })
    }

    fn check_seeks(&mut self, hashes: &[Hash]) -> Result<SeekCheck, HashError> {
        let (mut mismatches, mut random) = (0, 1u64);
        for _ in 0..SEEKS {
            random = random
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1_442_695_040_888_963_407);
            let frame = (random >> 32) % hashes.len() as u64;
            self.seek(frame);
            mismatches += u32::from(self.hash()? != hashes[frame as usize]);
        }
        Ok(SeekCheck { tried: SEEKS, mismatches })
    }
}

fn blame(checks: &mut [CorrectorCheck], culprit: Option<usize>, probe: &Cursor) {
    if let Some(check) = culprit.map(|index| &mut checks[index]).filter(|check| check.ok) {
        (check.ok, check.frame) = (false, Some(probe.memory.frame));
    }
}

/// Those after the first corrector that differs only inherit its fault.
fn first_difference(a: &[Hash], b: &[Hash]) -> Option<usize> {
    a.iter().zip(b).position(|(a, b)| a != b)
}

fn drifter(solver: &Solver, probe: &Cursor) -> Result<Option<usize>, HashError> {
    let mut cursor = probe.duplicate();
    let first = solver.trace(&mut cursor, Time::Frozen)?;
    for _ in 0..FROZEN_EVALUATIONS {
        if let Some(index) = first_difference(&first, &solver.trace(&mut cursor, Time::Frozen)?) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// Continues twice from one checkpoint: once as it is, and once after a trip through JSON.
fn diverger(solver: &Solver, probe: &Cursor, steps: u64) -> Result<Option<usize>, HashError> {
    let run = |mut cursor: Cursor| {
        (0..steps).map(|_| solver.trace(&mut cursor, solver.step())).collect::<Result<Vec<_>, _>>()
    };
    let mut restored = probe.duplicate();
    if let Some(index) = restored.memory.round_trip() {
        return Ok(Some(index));
    }
    let (first, second) = (run(probe.duplicate())?, run(restored)?);
    Ok(first.iter().zip(&second).find_map(|(a, b)| first_difference(a, b)))
}

fn horizon(solver: &Solver, probes: &[Cursor], rewind_seconds: f64) -> Horizon {
    let (mut fresh_gap_m, mut held_gap_m) = (0f64, 0f64);
    for (index, probe) in probes.iter().enumerate() {
        let start = probe.memory.frame.saturating_sub(solver.take.rate().frames_in(rewind_seconds));
        let gap_from = |mut cursor: Cursor| {
            solver.evaluate(&mut cursor, Time::Frozen);
            while cursor.memory.frame < probe.memory.frame {
                solver.evaluate(&mut cursor, solver.step());
            }
            worst_gap(&cursor.layers.solved, &probe.layers.solved)
        };
        let mut held = probes[(index + probes.len() / 2) % probes.len()].duplicate();
        let fresh = solver.start_at(start);
        (held.memory.frame, held.memory.take) = (start, fresh.memory.take.clone());
        fresh_gap_m = fresh_gap_m.max(gap_from(fresh));
        held_gap_m = held_gap_m.max(gap_from(held));
    }
    Horizon { rewind_seconds, worst_gap_m: fresh_gap_m.max(held_gap_m), fresh_gap_m, held_gap_m }
}

fn worst_gap(a: &Pose, b: &Pose) -> f64 {
    a.positions().zip(b.positions()).map(|(a, b)| a.distance(b)).fold(0.0, f64::max)
}
