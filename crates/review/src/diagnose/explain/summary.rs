//! An explanation in one sentence.

use stillpoint_motion::{Clip, Role, Roles};
use stillpoint_solver::Recorded;

use super::{Citation, JointMeasures, Phases, Remedy};
use crate::{
    checks::Reading,
    diagnose::{Blame, Experiment, Inquiry, Meaning, origin::Change},
    document::{Finding, Layer, Origin},
    session::Session,
};

/// With a check this near its limit, something may well be there to see.
const TOO_NEAR_TO_DISMISS: f64 = 0.85;

impl Inquiry<'_> {
    /// `rival` is a fault of another origin that is as likely to be the one meant.
    pub(super) fn summary(
        &self,
        finding: &Finding,
        fault: &Reading,
        blame: &Blame,
        remedies: &[Remedy],
        rival: Option<&Finding>,
        (channels, phases): (&[Citation], &[Phases]),
    ) -> String {
        let cure = |result: &str| {
            let those = blame.experiments.iter().filter(|experiment| experiment.result() == result);
            let changes: Vec<_> = those.map(Experiment::in_words).collect();
            (!changes.is_empty()).then(|| format!("{result} with {}", changes.join(" or ")))
        };
        let source = match self.echo_on(Layer::Source, fault) {
            Some(echo) => format!("the source has {}", fault.check.show(echo.value)),
            None => format!("the source is {}", fault.check.traits().absence),
        };
        let fate = if finding.repaired {
            "a repair takes it out"
        } else if finding.hidden {
            "the solver hides it"
        } else {
            "it reaches the solved pose"
        };
        let mut clauses = vec![finding.summary.clone()];
        match blame.origin {
            _ if blame.is_edited_in => clauses.push(
                "the setup edits the take's curves or playback, which the recording does not follow; without those edits its engine is not to blame".into(),
            ),
            Origin::Source if self.session.actor().module.is_some() => {
                clauses.extend(["it is there with only the base stages running".into(), fate.into()])
            }
            Origin::Source => clauses.extend(["it is in the source".into(), fate.into()]),
            Origin::Retarget if fault.check.traits().is_of_skin => clauses.extend([
                "it is in the ghost, so the character's own weights or morphs make it".into(),
                fate.into(),
            ]),
            Origin::Retarget => {
                clauses.extend([
                    "it is in the ghost, so the retarget makes it".into(),
                    fate.into(),
                    source,
                ]);
            }
            Origin::Solver(Recorded::NAME) if !self.session.has_own_passes() => {
                clauses.extend([
                    "it is in the recording and not in its ghost, so that engine's solver makes it"
                        .into(),
                    source,
                ]);
            }
            Origin::Solver(pass) if blame.experiments.iter().all(|own| !own.gone) && self.session.has_own_passes() => {
                clauses.extend([format!("it is in the pose after `{pass}`, and not in the one before"), source]);
            }
            _ => {
                let cure = cure("gone").or_else(|| cure("mostly gone"));
                clauses.push(cure.unwrap_or("the solver makes it, but no one corrector does".into()));
                let settings = Vec::from_iter(remedies.iter().map(Remedy::to_string));
                clauses.extend((!settings.is_empty()).then(|| format!("one setting is enough: {}", settings.join(" or "))));
                clauses.push(source);
            }
        }
        if let (Origin::Solver(blamed), Some(_)) = (blame.origin, &self.session.actor().module) {
            let is_untried = |name: &&'static str| {
                blame.experiments.iter().all(|own| own.change != Change::Off(name))
            };
            let earlier = self.session.player().correctors().take_while(|name| *name != blamed);
            clauses.extend(earlier.filter(is_untried).map(|name| {
                format!("the module does not run without `{name}`, so what that hands on may be the cause")
            }));
        }
        let is_elsewhere =
            self.session.has_own_passes() || blame.origin == Origin::Solver(Recorded::NAME);
        if matches!(blame.origin, Origin::Solver(_))
            && is_elsewhere
            && channels.len() + phases.len() > 0
        {
            let changing = phases.iter().filter(|own| own.words.len() > 1).map(Phases::to_string);
            let standing_out =
                channels.iter().filter(|own| own.stands_out).map(Citation::to_string);
            let cited = Vec::from_iter(standing_out.take(3).chain(changing.take(2)));
            clauses.push(match cited.is_empty() {
                true => "none of its channels stands out there".into(),
                false => format!("there {}", cited.join(", ")),
            });
        }
        if blame.origin == Origin::Retarget && !fault.check.traits().is_of_skin {
            clauses.extend(remapped_roles(self.session));
        }
        clauses.extend(rival.map(|rival| {
            format!(
                "but the flag may as well mean {} ({}, against {})",
                rival.summary, rival.origin, blame.origin
            )
        }));
        clauses.join("; ")
    }
}

/// A likely cause of a bad retarget: roles that the setup gives otherwise than they are guessed.
fn remapped_roles(session: &Session) -> Option<String> {
    let character = session.character().filter(|_| session.actor().recordings.ghost.is_none())?;
    let guessed = Roles::detect(&character.source.model, &Clip::REST);
    let differs = |role: &Role| {
        guessed.get(*role).is_some_and(|node| Some(node) != character.roles.get(*role))
    };
    let roles: Vec<String> = Role::ALL
        .into_iter()
        .filter(|role| role.is_major())
        .filter(differs)
        .map(|role| role.to_string())
        .collect();
    (!roles.is_empty()).then(|| {
        format!(
            "the character's {} would be guessed otherwise than the setup has it",
            roles.join(", ")
        )
    })
}

/// Where none of `findings` fits the flag. `near` is what came close to a limit.
pub(super) fn without_fault(
    meaning: &Meaning,
    [first, last]: [u64; 2],
    findings: &[Finding],
    near: &[Finding],
    measured: &[JointMeasures],
) -> (Origin, String) {
    let at = meaning.joint.map(|joint| format!(" at the {}", joint.in_words())).unwrap_or_default();
    let is_over =
        near.iter().any(|finding| finding.value > finding.limit && !finding.is_put_right());
    let (ruled_out, is_described) = (
        meaning.ruled_out(findings),
        meaning.note.tells_a_feeling || is_over && meaning.joint.is_none(),
    );
    let mut clauses = vec![match ruled_out.is_some() || is_described {
        true => format!("no finding fits the note in frames {first}-{last}"),
        false => format!("no check is over its limit{at} in frames {first}-{last}"),
    }];
    if let Some(Finding { check, layer, summary, .. }) =
        near.iter().find(|own| own.repaired && own.value > own.limit)
    {
        clauses[0] += ", once it is repaired";
        clauses.push(format!("the {layer} has a {check} that a repair takes out: {summary}"));
    }
    clauses.extend(measured.iter().map(JointMeasures::to_string));
    clauses.extend(
        ruled_out.map(|other| format!("there is something else there ({}): {other}", other.origin)),
    );
    let nearest = meaning.rank(near).first().map(|&(index, _)| &near[index]);
    clauses.extend(nearest.map(|Finding { check, layer, limit, summary, .. }| {
        format!("nearest is {check} ({layer}, limit {}): {summary}", check.show(*limit))
    }));
    let is_doubtful = ruled_out.is_some()
        || meaning.joint.is_some()
            && nearest.is_some_and(|nearest| nearest.severity > TOO_NEAR_TO_DISMISS);
    // No check measures lag, but a note that complains of it is answered where one pass causes it.
    let delays = Vec::from_iter(
        measured.iter().filter_map(|own| own.delayed_by).filter(|_| meaning.note.tells_of_lag),
    );
    let origin = match delays.first() {
        Some(pass) if delays.iter().all(|other| other == pass) => Origin::Solver(pass),
        _ if is_doubtful => Origin::Unclear,
        _ => Origin::None,
    };
    (origin, clauses.join("; "))
}
