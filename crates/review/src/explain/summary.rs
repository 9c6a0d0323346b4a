//! An explanation in one sentence.

use crate::{
    Check, Experiment, Layer, Origin, Symptom,
    checks::Reading,
    inquiry::{Inquiry, Meaning, Verdict},
};

/// With a check this near its limit, something may well be there to see.
const TOO_NEAR_TO_DISMISS: f64 = 0.85;

impl Inquiry<'_> {
    /// `rival` is a fault of another origin that is as likely to be the one meant.
    pub(super) fn summary(
        &self,
        symptom: &Symptom,
        fault: &Reading,
        verdict: &Verdict,
        rival: Option<(&Symptom, Origin)>,
    ) -> String {
        let changes = |gone: bool| {
            let those = verdict.experiments.iter().filter(|experiment| experiment.gone == gone);
            those.map(Experiment::in_words).collect::<Vec<_>>().join(" or ")
        };
        let source = match self.echo_on(Layer::Source, fault) {
            Some(echo) => format!("the source has {}", fault.check.show(echo.value)),
            None if matches!(fault.check, Check::Pop | Check::Jitter | Check::RootLurch) => {
                "the source is smooth".into()
            }
            None => "the source is free of it".into(),
        };
        let fate =
            if symptom.hidden { "the solver hides it" } else { "it reaches the solved pose" };
        let mut clauses = vec![symptom.summary.clone()];
        match verdict.origin {
            Origin::Source => clauses.extend(["it is in the source".into(), fate.into()]),
            Origin::Retarget => {
                clauses.extend([
                    "it is in the ghost, so the retarget makes it".into(),
                    fate.into(),
                    source,
                ]);
            }
            _ if changes(true).is_empty() => {
                clauses.extend(["the solver makes it, but no one corrector does".into(), source]);
            }
            _ => clauses.extend([format!("gone with {}", changes(true)), source]),
        }
        clauses.extend(rival.map(|(rival, origin)| {
            format!(
                "but the flag may as well mean {} ({origin}, against {})",
                rival.summary, verdict.origin
            )
        }));
        clauses.join("; ")
    }
}

/// Where no check is over its limit. `near` is what came close.
pub(super) fn without_fault(
    meaning: &Meaning,
    [first, last]: [u64; 2],
    near: &[Symptom],
) -> (Origin, String) {
    let at = meaning.joint.map(|joint| format!(" at the {}", joint.in_words())).unwrap_or_default();
    let clean = format!("no check is over its limit{at} in frames {first}-{last}");
    let Some(nearest) = meaning.rank(near).first().map(|&(index, _)| &near[index]) else {
        return (Origin::None, clean);
    };
    let is_doubtful = meaning.joint.is_some() && nearest.severity > TOO_NEAR_TO_DISMISS;
    let Symptom { check, layer, limit, summary, .. } = nearest;
    (
        if is_doubtful { Origin::Unclear } else { Origin::None },
        format!("{clean}; nearest is {check} ({layer}, limit {}): {summary}", check.show(*limit)),
    )
}
