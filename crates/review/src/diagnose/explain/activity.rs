//! What the correctors and the source were doing round a flag.

use std::{collections::BTreeMap, fmt};

use glam::DVec3;
use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::{Limb, Pose, Role};
use stillpoint_solver::{Channel, Player, Recorded};

use crate::{document::Joint, session::Session};

/// A smaller correction is not worth a mention.
const LEAST_CORRECTION_MM: f64 = 0.5;
/// A joint that only turns is measured this far from its centre.
const LEVER_M: f64 = 0.1;

/// What one corrector did to one joint.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Activity {
    pub corrector: String,
    /// None for a corrector of the whole body.
    pub joint: Option<String>,
    /// The largest in the window.
    pub correction_mm: f64,
    /// The phases that it went through, in order.
    pub phases: Vec<String>,
    /// On how many frames each of its limits held it back.
    pub saturated: BTreeMap<String, u32>,
}

impl fmt::Display for Activity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.corrector)?;
        self.joint.iter().try_for_each(|joint| write!(out, " {joint}"))?;
        if !self.phases.is_empty() {
            let firsts = self
                .phases
                .iter()
                .enumerate()
                .filter(|(at, own)| !self.phases[..*at].contains(own));
            write!(out, " ({})", Vec::from_iter(firsts.map(|(_, own)| &**own)).join(", "))?;
        }
        write!(out, ": up to {:.0} mm", self.correction_mm)?;
        self.saturated.iter().try_for_each(|(limit, frames)| {
            write!(
                out,
                "; at its {limit} limit on {frames} frame{}",
                if *frames == 1 { "" } else { "s" }
            )
        })
    }
}

/// Each pass's name, the index of its first channel in the telemetry, and its channels.
pub(super) fn channels_by_pass(
    player: &Player,
) -> impl Iterator<Item = (&'static str, usize, &[Channel])> {
    let passes = || player.stack().channels_by_pass();
    let mut next = player.telemetry().count() - passes().map(|(_, own)| own.len()).sum::<usize>();
    passes().map(move |(pass, channels)| {
        next += channels.len();
        (pass, next - channels.len(), channels)
    })
}

fn is_correction(channel: &Channel) -> bool {
    channel.name.ends_with("correction") && channel.unit == "mm"
}

/// As each corrector reports it. One that reports no correction is measured from the pose.
pub(super) fn of_correctors(session: &Session, [first, last]: [u64; 2]) -> Vec<Activity> {
    let (mut activities, mut channels) = (Vec::<Activity>::new(), Vec::new());
    for (index, (corrector, start, own)) in channels_by_pass(session.player()).enumerate() {
        if corrector == Recorded::NAME {
            continue;
        }
        let is_measured =
            session.has_own_passes() || own.iter().all(|channel| !is_correction(channel));
        if is_measured {
            activities.push(Activity {
                corrector: corrector.into(),
                ..measured(session, index, [first, last])
            });
        }
        for (place, channel) in (start..).zip(own) {
            let name = &channel.name[corrector.len() + 1..];
            let (joint, measure) = name
                .rsplit_once('.')
                .map_or((None, name), |(joint, measure)| (Some(joint), measure));
            let is_other =
                |last: &Activity| (&*last.corrector, last.joint.as_deref()) != (corrector, joint);
            if !is_measured && activities.last().is_none_or(is_other) {
                let joint = joint.map(str::to_owned);
                activities.push(Activity {
                    corrector: corrector.into(),
                    joint,
                    ..Activity::default()
                });
            }
            channels.push((activities.len() - 1, place, measure, channel));
        }
    }
    session.player().replay(first..=last, |_, _, telemetry| {
        for &(index, place, measure, channel) in &channels {
            let (activity, value) = (&mut activities[index], telemetry[place]);
            match (measure, channel.labels.get(value as usize)) {
                ("phase", Some(phase)) if activity.phases.last() != Some(phase) => {
                    activity.phases.push(phase.clone())
                }
                ("limit", Some(limit)) if value > 0.0 => {
                    *activity.saturated.entry(limit.clone()).or_default() += 1
                }
                _ if is_correction(channel) => {
                    activity.correction_mm = activity.correction_mm.max(value)
                }
                _ => {}
            }
        }
    });
    activities.retain(|activity| {
        activity.correction_mm > LEAST_CORRECTION_MM || !activity.saturated.is_empty()
    });
    activities
}

/// The farthest that the pass at `index` moves any of the joints that it writes, and which that is.
fn measured(session: &Session, index: usize, [first, last]: [u64; 2]) -> Activity {
    let mut most = Activity::default();
    session.player().replay_passes(first..=last, |ghost, poses| {
        let (before, after) = (index.checked_sub(1).map_or(ghost, |at| &poses[at]), &poses[index]);
        let written =
            (0..after.locals().len()).filter(|&node| before.locals()[node] != after.locals()[node]);
        for node in written {
            let point = |pose: &Pose, axis: DVec3| pose.point_on(node, axis * LEVER_M);
            let moves = DVec3::AXES.map(|axis| point(before, axis).distance(point(after, axis)));
            let moved_mm = 1000.0 * DVec3::from(moves).max_element();
            if moved_mm > most.correction_mm {
                let name = if session.has_own_passes() {
                    session.joint_label(node)
                } else {
                    session.joint_name(node)
                };
                (most.joint, most.correction_mm) = (Some(name), moved_mm);
            }
        }
    });
    most
}

/// How fast the source moves `joint`, or else its hips, and whether that limb is in contact.
pub(super) fn of_source(
    session: &Session,
    joint: Option<Joint>,
    [first, last]: [u64; 2],
) -> String {
    let node_of = |joint| match joint {
        Joint::Role(role) => Some((joint, session.actor().take.roles.get(role)?)),
        Joint::Node(node) | Joint::Morph(node, _) => {
            session.character().is_none().then_some((joint, node))
        }
    };
    let found = joint.and_then(node_of).or_else(|| node_of(Role::Hips.into()));
    let Some((joint, node)) =
        found.filter(|&(_, node)| node < session.player().source_at(0).locals().len())
    else {
        return "no joint is singled out".into();
    };
    let mut places = Vec::new();
    session.player().replay(first.saturating_sub(1)..=last, |_, layers, _| {
        places.push(layers.source.position(node))
    });
    let speeds = || places.windows(2).map(|pair| pair[0].distance(pair[1]) * session.rate.fps());
    let fastest = speeds().fold(0.0, f64::max);
    let slowest = speeds().fold(fastest, f64::min);
    let can_touch = |&(limb, _): &(Limb, _)| limb == Limb::Leg || !session.props().is_empty();
    let contact = joint.limb().filter(can_touch).map(|(limb, side)| {
        let contacts = session.player().contacts().of(limb, side).iter();
        let frames: u64 =
            contacts.map(|c| (c.end.min(last) + 1).saturating_sub(c.start.max(first))).sum();
        let what = if limb == Limb::Leg { "foot is down" } else { "hand holds a prop" };
        format!(", and that {what} on {frames} of those frames")
    });
    let (when, speed) = match first == last {
        true => (format!("on frame {first}"), format!("{fastest:.2}")),
        false => (format!("in frames {first}-{last}"), format!("{slowest:.2}-{fastest:.2}")),
    };
    format!(
        "{when} the speed of the source's {} is {speed} m/s{}",
        joint.in_words(),
        contact.unwrap_or_default()
    )
}
