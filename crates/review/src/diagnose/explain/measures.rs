//! What can be measured on the joints that a flag names, where no finding fits it.

use std::fmt;

use glam::DVec3;
use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::Role;
use stillpoint_solver::Player;

use crate::{diagnose::Inquiry, document::Joint};

/// How far the solved joint is looked for behind and ahead of the ghost's.
const LONGEST_LAG_S: f64 = 0.4;
/// A shorter lag cannot be felt.
const LEAST_LAG_S: f64 = 0.04;

/// One joint of the character, over the frames that were looked at.
#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct JointMeasures {
    pub joint: String,
    /// The lowest and the highest, on the solved layer.
    pub speed_mps: [f64; 2],
    /// The farthest that it is from the ghost's.
    pub deviation_m: f64,
    /// How long it trails the ghost's; below 0 where it leads.
    pub lag_s: f64,
    /// The only pass without which it does not trail.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delayed_by: Option<&'static str>,
}

impl fmt::Display for JointMeasures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Self { speed_mps: [slowest, fastest], lag_s, .. }, off_cm) =
            (self, 100.0 * self.deviation_m);
        let joint = Joint::from_name(&self.joint).map_or(self.joint.clone(), Joint::in_words);
        write!(
            out,
            "{joint}: {slowest:.2}-{fastest:.2} m/s, up to {off_cm:.1} cm from the ghost's, and "
        )?;
        match lag_s {
            _ if lag_s.abs() < LEAST_LAG_S => write!(out, "in time with it"),
            ..0.0 => write!(out, "{:.2} s ahead of it", -lag_s),
            _ => write!(out, "{lag_s:.2} s behind it"),
        }?;
        self.delayed_by.iter().try_for_each(|pass| write!(out, ", but not with `{pass}` off"))
    }
}

impl Inquiry<'_> {
    /// Of those `joints` that the character has.
    pub(super) fn measures(&self, joints: &[Joint], window: [u64; 2]) -> Vec<JointMeasures> {
        let measure = |joint: &Joint| {
            let node = self.session.joint_named(&joint.to_string()).ok()?;
            let own = self.measure(self.session.player(), node, window);
            let lags_without = |pass: &&str| {
                self.measure(&self.session.player_without(pass), node, window).lag_s
                    > 0.5 * own.lag_s
            };
            let suspects = self.conduct.active.iter().copied().filter(|_| own.lag_s >= LEAST_LAG_S);
            let delays = Vec::from_iter(suspects.filter(|pass| !lags_without(pass)));
            Some(JointMeasures {
                delayed_by: delays.first().copied().filter(|_| delays.len() == 1),
                ..own
            })
        };
        joints.iter().filter_map(measure).collect()
    }

    fn measure(&self, player: &Player, node: usize, [first, last]: [u64; 2]) -> JointMeasures {
        let (rate, mut paths) = (self.session.rate, Vec::<[DVec3; 3]>::new());
        let reach = rate.frames_in(LONGEST_LAG_S);
        // Against the hips, or the body's travel would drown a limb's timing.
        let hips = self.session.played().roles.get(Role::Hips).filter(|&hips| hips != node);
        player.replay(first.saturating_sub(reach)..=last + reach, |_, layers, _| {
            let [ghost, solved] = [&layers.ghost, &layers.solved].map(|pose| pose.position(node));
            let carried = hips.map_or(DVec3::ZERO, |hips| layers.ghost.position(hips));
            paths.push([ghost, solved, carried]);
        });
        let window = first.min(reach) as usize
            ..paths.len().min((first.min(reach) + last - first + 1) as usize);
        let speeds = || {
            paths[window.clone()]
                .windows(2)
                .map(|pair| pair[0][1].distance(pair[1][1]) * rate.fps())
        };
        let mismatch = |lag: i64| {
            let gap = |at: usize| {
                let ([_, solved, carried], [ghost, _, then]) =
                    (paths[at], paths[(at as i64 - lag).clamp(0, paths.len() as i64 - 1) as usize]);
                solved - carried - (ghost - then)
            };
            // An offset that holds is no lag.
            let usual = window.clone().map(gap).sum::<DVec3>() / window.len() as f64;
            window.clone().map(|at| gap(at).distance_squared(usual)).sum::<f64>()
        };
        let best =
            (-(reach as i64)..=reach as i64).min_by(|&a, &b| mismatch(a).total_cmp(&mismatch(b)));
        let fastest = speeds().fold(0.0, f64::max);
        JointMeasures {
            joint: self.session.joint_name(node),
            speed_mps: [speeds().fold(fastest, f64::min), fastest],
            deviation_m: paths[window.clone()]
                .iter()
                .map(|[ghost, solved, _]| ghost.distance(*solved))
                .fold(0.0, f64::max),
            lag_s: best.filter(|&lag| mismatch(lag) < 0.5 * mismatch(0)).unwrap_or(0) as f64
                / rate.fps(),
            delayed_by: None,
        }
    }
}
