//! Why a flag may not mean the likeliest fault near it.

use crate::{
    checks::{Detail, Reading},
    diagnose::{
        Inquiry, Meaning,
        origin::{Blame, NEARLY_ALL},
    },
    document::{CheckId, Finding, Layer, Origin},
};

/// What later stages add is plain to see from this severity, and from this share of the source's fault.
const PLAIN: f64 = 1.5;
const RIVALLING: f64 = 0.75;
/// A joint whose source has under this share of a reading did not get it from there.
const INHERITED: f64 = 0.3;

impl Inquiry<'_> {
    /// As a clause of the answer. `all` are the take's findings.
    pub(super) fn doubt(
        &self,
        meaning: &Meaning,
        (finding, fault): (&Finding, &Reading),
        blame: &Blame,
        all: &[Finding],
    ) -> Option<String> {
        let unfound = "so the flag may mean something that no check finds";
        Some(if meaning.is_commonplace(finding) {
            format!("it is barely over its limit, {unfound}")
        } else if meaning.is_one_of_many(finding, all) {
            format!("the take has the like in several places, {unfound}")
        } else if let Some(layer) = self.only_a_part_on(finding, fault, blame) {
            format!("the {layer} alone is within the limit, so later stages have a part in it")
        } else {
            let added =
                (finding.layer == Layer::Source).then(|| self.added_to(fault, meaning))??;
            let words = self.subjects.solved.words_for(added);
            format!("but the flag may as well mean {words}, which the source does not have")
        })
    }

    /// The layer that `fault` is put down to, if it passes its limit only by what later stages add.
    fn only_a_part_on(&self, finding: &Finding, fault: &Reading, blame: &Blame) -> Option<Layer> {
        let layer = match finding.origin {
            _ if matches!(fault.detail, Detail::Excess(_)) => return None,
            Origin::Source if !blame.is_edited_in => Layer::Source,
            Origin::Retarget => Layer::Ghost,
            _ => return None,
        };
        let is_slight = self.echo_on(layer, fault)?.ratio() < (NEARLY_ALL * fault.ratio()).min(1.0);
        is_slight.then_some(layer)
    }

    /// The worst that the solved layer has at the flag and the source's same joint has not.
    ///
    /// It need not be a finding, since a scan counts a shaking elbow as a part of shaking hips.
    fn added_to(&self, fault: &Reading, meaning: &Meaning) -> Option<&Reading> {
        // A fault of time upsets every corrector.
        if matches!(fault.detail, Detail::Held(_) | Detail::Missing(_)) {
            return None;
        }
        let slack = self.session.rate.frames_in(0.1);
        let is_inherited = |added: &Reading| {
            let frames = [added.start.saturating_sub(slack), added.end + slack];
            self.measured.source.all_within(added.check, frames).any(|own| {
                (own.joint == added.joint || added.check.is_of_whole_body())
                    && own.severity >= INHERITED * added.severity
            })
        };
        let is_in_line = |added: &Reading| {
            let skeleton = self.session.skeleton();
            meaning.joint.is_none_or(|joint| joint.is_in_line_with(added.joint, skeleton))
        };
        CheckId::all()
            .filter(|&check| !meaning.note.rules_out(check))
            .flat_map(|check| self.measured.solved.all_within(check, meaning.window()))
            .filter(|own| own.ratio() > 1.0 && own.severity > PLAIN.max(RIVALLING * fault.severity))
            .filter(|own| is_in_line(own) && !is_inherited(own))
            .max_by(|a, b| a.severity.total_cmp(&b.severity))
    }
}
