//! What the correctors and the source were doing round a flag.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;
use stillpoint_motion::{Limb, Role};
use stillpoint_solver::{Channel, Recorded};

use crate::{Review, checks::Joint};

/// A smaller correction is not worth a mention.
const LEAST_CORRECTION_MM: f64 = 0.5;

/// What one corrector did to one joint.
#[derive(Debug, Default, Serialize)]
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
        write!(out, " ({}): up to {:.0} mm", self.phases.join(", "), self.correction_mm)?;
        self.saturated.iter().try_for_each(|(limit, frames)| {
            write!(
                out,
                "; at its {limit} limit on {frames} frame{}",
                if *frames == 1 { "" } else { "s" }
            )
        })
    }
}

pub(super) fn of_correctors(review: &Review, [first, last]: [u64; 2]) -> Vec<Activity> {
    let mut activities: Vec<Activity> = Vec::new();
    let mut channels = Vec::new();
    let is_ours = |(channel, _): &(&Channel, f64)| !channel.name.starts_with(Recorded::NAME);
    let run = review.player().take().run_and_kind();
    let is_of_run = |name: &str| run.is_some_and(|(_, kind)| name.starts_with(kind.name()));
    let first_own = review.player().telemetry().take_while(|(own, _)| is_of_run(&own.name)).count();
    for (channel, _) in review.player().telemetry().skip(first_own).take_while(is_ours) {
        let (owner, measure) = channel.name.rsplit_once('.').unwrap_or_default();
        let (corrector, joint) =
            owner.split_once('.').map_or((owner, None), |(c, joint)| (c, Some(joint)));
        if activities
            .last()
            .is_none_or(|last| (&*last.corrector, last.joint.as_deref()) != (corrector, joint))
        {
            let joint = joint.map(str::to_owned);
            activities.push(Activity { corrector: corrector.into(), joint, ..Activity::default() });
        }
        channels.push((activities.len() - 1, measure, &channel.labels));
    }
    review.player().replay(first..=last, |_, _, telemetry| {
        for (&(index, measure, labels), &value) in channels.iter().zip(&telemetry[first_own..]) {
            let activity = &mut activities[index];
            match (measure, labels.get(value as usize)) {
                ("phase", Some(phase)) if activity.phases.last() != Some(phase) => {
                    activity.phases.push(phase.clone())
                }
                ("limit", Some(limit)) if value > 0.0 => {
                    *activity.saturated.entry(limit.clone()).or_default() += 1
                }
                _ if measure.ends_with("correction") => {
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

/// How fast the source moves `joint`, or else its hips, and whether that limb is in contact.
pub(super) fn of_source(review: &Review, joint: Option<Joint>, [first, last]: [u64; 2]) -> String {
    let node_of = |joint| match joint {
        Joint::Role(role) => Some((joint, review.own().take.roles.get(role)?)),
        Joint::Node(node) => review.character().is_none().then_some((joint, node)),
    };
    let found = joint.and_then(node_of).or_else(|| node_of(Role::Hips.into()));
    let Some((joint, node)) =
        found.filter(|&(_, node)| node < review.player().source_at(0).locals().len())
    else {
        return "no joint is singled out".into();
    };
    let mut places = Vec::new();
    review.player().replay(first.saturating_sub(1)..=last, |_, layers, _| {
        places.push(layers.source.position(node))
    });
    let speeds = || places.windows(2).map(|pair| pair[0].distance(pair[1]) * review.rate.fps());
    let fastest = speeds().fold(0.0, f64::max);
    let slowest = speeds().fold(fastest, f64::min);
    let can_touch = |&(limb, _): &(Limb, _)| limb == Limb::Leg || !review.props().is_empty();
    let contact = joint.limb().filter(can_touch).map(|(limb, side)| {
        let contacts = review.player().contacts().of(limb, side).iter();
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
