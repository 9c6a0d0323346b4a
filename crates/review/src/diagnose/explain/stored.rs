//! Answers a flag on a module that may not be run, from what was stored when it was made.

use stillpoint_motion::{Rate, Skeleton};

use super::{Evidence, Explanation};
use crate::{
    diagnose::Meaning,
    document::{ByLayer, Finding, Flag, FlagsFile, Frame, Layer, Origin},
};

pub(super) fn explanation(file: &FlagsFile, flag: &Flag) -> Explanation {
    let rate = file.setup_of(flag).ok().and_then(|setup| setup.fps).unwrap_or(Rate::DEFAULT);
    let skeleton = Skeleton::new(Vec::new()).expect("no nodes make no loop");
    let (meaning, recorded) =
        (Meaning::of(flag, rate, &skeleton), file.recorded_findings(&flag.setup));
    let findings = recorded.as_deref().unwrap_or_default();
    let (ranked, [first, last]) = (meaning.rank(findings), meaning.window());
    let finding = ranked.first().map(|&(index, _)| findings[index].clone());
    let (origin, what) = match (&finding, meaning.rival(&ranked, findings)) {
        (Some(own), None) => (own.origin, own.summary.clone()),
        (Some(own), Some(rival)) => (
            Origin::Unclear,
            format!("{} ({}), or {} ({})", own.summary, own.origin, rival.summary, rival.origin),
        ),
        (None, _) if recorded.is_some() => {
            (Origin::Unclear, format!("no stored finding fits it in frames {first}-{last}"))
        }
        (None, _) => (Origin::Unclear, "no findings were stored with it".into()),
    };
    let is_there = |own: &&Finding| own.start.0 <= last && first <= own.end.0;
    let evidence = Evidence {
        window: [first, last].map(Frame),
        joint: finding.as_ref().map(|own| own.joint.clone()).or(flag.joint.clone()),
        layers: ByLayer::from_fn(|layer| {
            finding.as_ref().filter(|own| own.layer == layer).map(|own| own.value)
        }),
        finding,
        experiments: Vec::new(),
        remedies: Vec::new(),
        measured: Vec::new(),
        correctors: Vec::new(),
        channels: Vec::new(),
        phases: Vec::new(),
        tree: None,
        source: farthest_move(flag),
        checks: findings.iter().filter(is_there).cloned().collect(),
    };
    let summary = format!(
        "{what}; this is from the flag's stored evidence, since its module is run only with --run"
    );
    Explanation { origin, evidence: Some(evidence), ..Explanation::unreplayed(flag, summary) }
}

fn farthest_move(flag: &Flag) -> String {
    let stored = flag.snapshot();
    let joints = &stored.joints(Layer::Solved).0;
    // No name is stored for the others.
    let has_role = |joint: &str| !joint.starts_with("node:");
    let has_roles = joints.iter().any(|(joint, _)| has_role(joint));
    let gaps = joints.iter().filter(|(joint, _)| has_role(joint) == has_roles).filter_map(
        |(joint, solved)| {
            Some((joint, stored.position(Layer::Ghost, joint)?.distance((*solved).into())))
        },
    );
    match gaps.max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((joint, gap_m)) => format!(
            "on the flag's frame, {joint} was farthest from the ghost's, by {:.1} mm",
            1000.0 * gap_m
        ),
        None => "no pose was stored with the flag".into(),
    }
}
