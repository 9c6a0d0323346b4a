//! Works out which fault a flag means, from its frame, its joint and the words of its note.

use stillpoint_motion::{Limb, Rate, Role, Side, Skeleton, Sorting};

use super::note::Note;
use crate::document::{Finding, Flag, Joint, Layer, Origin};

/// People flag late, so the window reaches farther back than ahead.
const BEFORE_S: f64 = 0.5;
const AFTER_S: f64 = 0.35;

/// Two faults whose scores are closer than this are as likely as each other.
const TOO_CLOSE: f64 = 0.75;
/// Less will do where the flag names neither a joint nor what is wrong.
const VAGUE_AND_CLOSE: f64 = 0.6;
/// And less still for a fault that is nearer to the flag's joint.
const NEARER_AND_CLOSE: f64 = 0.4;
/// The solver seldom makes a fault, so one that it makes at a flag is hardly a coincidence, unless it is like a larger one.
const SOLVERS_AND_CLOSE: f64 = 0.2;

/// The severity under which a finding is faint: on the flag's joint, and on another.
const FAINT: [f64; 2] = [1.2, 1.5];

/// What a flag says about the fault that it means.
pub(crate) struct Meaning<'a> {
    rate: Rate,
    skeleton: &'a Skeleton,
    /// The first and last frame that was flagged.
    frames: [u64; 2],
    pub(crate) joint: Option<Joint>,
    pub(super) note: Note,
    /// As it was written. That of a scan's flag quotes its finding.
    text: String,
}

impl<'a> Meaning<'a> {
    /// `rate` is that of the flag's own setup, and `skeleton` the character's.
    pub(crate) fn of(flag: &Flag, rate: Rate, skeleton: &'a Skeleton) -> Self {
        Self {
            rate,
            skeleton,
            frames: [flag.frame.0, flag.end.unwrap_or(flag.frame).0.max(flag.frame.0)],
            joint: flag.joint.as_deref().and_then(Joint::from_name),
            note: Note::read(&flag.note),
            text: flag.note.clone(),
        }
    }

    /// The first and last frame that the flag may be about.
    pub(crate) fn window(&self) -> [u64; 2] {
        let [before, after] = [BEFORE_S, AFTER_S].map(|reach_s| self.rate.frames_in(reach_s));
        [self.frames[0].saturating_sub(before), self.frames[1].saturating_add(after)]
    }

    /// The indices of the `findings` that may be meant, each with a score, the likeliest first.
    pub(crate) fn rank(&self, findings: &[Finding]) -> Vec<(usize, f64)> {
        let score = |(index, finding): (usize, &Finding)| {
            // The others read the note, which is too slow for every finding of a long take.
            let fit = Some(self.by_time(finding)).filter(|&own| own > 0.0)?
                * self.by_joint(finding)
                * self.by_parts(finding)
                * self.by_words(finding);
            (fit > 0.0).then(|| (index, fit * self.salience(finding, findings)))
        };
        let mut ranked: Vec<_> = findings.iter().enumerate().filter_map(score).collect();
        ranked.order_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }

    /// Of what [`Self::rank`] gave, the likeliest finding of another origin that may as well be meant as the first.
    pub(crate) fn rival<'f>(
        &self,
        ranked: &[(usize, f64)],
        findings: &'f [Finding],
    ) -> Option<&'f Finding> {
        let (&(best, top), others) = ranked.split_first()?;
        let is_vague = self.joint.is_none()
            && self.note.joints().is_empty()
            && !self.note.names(findings[best].check);
        let is_close = |&&(index, score): &&(usize, f64)| {
            let is_nearer = self.by_joint(&findings[index]) > self.by_joint(&findings[best]);
            let [meant, other] = [best, index].map(|index| &findings[index]);
            let is_solvers = |finding: &Finding| matches!(finding.origin, Origin::Solver(_));
            let is_suspect = is_solvers(other)
                && !is_solvers(meant)
                && other.check != meant.check
                && !(meant.origin == Origin::Retarget && is_cause_of(meant, other, self.skeleton));
            score
                > top
                    * if is_suspect {
                        SOLVERS_AND_CLOSE
                    } else if is_nearer {
                        NEARER_AND_CLOSE
                    } else if is_vague {
                        VAGUE_AND_CLOSE
                    } else {
                        TOO_CLOSE
                    }
        };
        let mut rivals = others.iter().filter(is_close).map(|&(index, _)| &findings[index]);
        rivals.find(|other| ![findings[best].origin, Origin::Unclear].contains(&other.origin))
    }

    /// Of what is `near` its limit at the flag, the worst that a later stage makes, if it shows about as much as `meant`.
    ///
    /// A long finding takes in what a later stage adds to a part of it, so [`Self::rank`] may not list that.
    pub(crate) fn later_rival<'f>(
        &self,
        meant: &Finding,
        near: &'f [Finding],
    ) -> Option<&'f Finding> {
        let stage = |finding: &Finding| match finding.origin {
            Origin::Source | Origin::Unclear => 0,
            Origin::Retarget => 1,
            _ => 2,
        };
        let is_in_line = |other: &Finding| {
            let joints = meant.joint().zip(other.joint());
            joints.is_some_and(|(a, b)| a.is_in_line_with(b, self.skeleton))
        };
        near.iter().find(|other| {
            other.layer == Layer::Solved
                && stage(other) > stage(meant)
                && other.severity > TOO_CLOSE * meant.severity
                && self.by_joint(other) * self.by_parts(other) > 0.0
                && (!self.note.rules_out(other.check) || is_in_line(other))
        })
    }

    /// Whether `finding` is so faint a fault of the source that most takes have some, and the note does not name it.
    pub(crate) fn is_commonplace(&self, finding: &Finding) -> bool {
        let faint = FAINT[usize::from(self.by_joint(finding) < 1.0)];
        finding.origin == Origin::Source
            && finding.severity < faint
            && !self.note.names(finding.check)
    }

    /// Whether the flag points at no fault in particular, and the take has several like `finding`.
    pub(crate) fn is_one_of_many(&self, finding: &Finding, all: &[Finding]) -> bool {
        finding.origin == Origin::Source
            && self
                .joint
                .is_none_or(|joint| Some(joint) != finding.joint() || joint == Role::Hips.into())
            && !self.note.names(finding.check)
            && likes_of(finding, all).count() >= 3
    }

    /// The worst of `findings` that is there at the time, but is not what the note complains of.
    pub(crate) fn ruled_out<'f>(&self, findings: &'f [Finding]) -> Option<&'f Finding> {
        let is_there = |finding: &&Finding| {
            self.by_time(finding) > 0.0 && self.by_joint(finding) * self.by_parts(finding) > 0.0
        };
        let there = findings.iter().filter(|finding| !finding.is_put_right()).filter(is_there);
        there.max_by(|a, b| a.severity.total_cmp(&b.severity))
    }

    /// Its own joint, or else those that its note names.
    pub(crate) fn joints(&self) -> Vec<Joint> {
        self.joint.map_or_else(|| self.note.joints(), |joint| vec![joint])
    }

    /// Whether the flag is on the twin of the limb that has `finding`.
    pub(crate) fn is_on_other_side(&self, finding: &Finding) -> bool {
        let Some((limb, side)) = finding.joint().and_then(Joint::limb) else { return false };
        let other = if side == Side::Left { Side::Right } else { Side::Left };
        let named = Vec::from_iter(self.joints().into_iter().filter_map(Joint::limb));
        !finding.check.is_of_both(limb)
            && named.contains(&(limb, other))
            && !named.contains(&(limb, side))
    }

    /// Whether `finding` is a faint one, of a joint that only carries the flag's or hangs from it.
    pub(crate) fn is_far_fetched(&self, finding: &Finding) -> bool {
        self.by_joint(finding) <= 0.3 && finding.severity < 2.5
    }

    /// Whether the note says something else than `finding`, and of another joint.
    pub(crate) fn is_a_stretch(&self, finding: &Finding) -> bool {
        let named = self.note.joints();
        self.joint.is_none()
            && !self.note.describes(finding.check)
            && !named.is_empty()
            && finding.joint().is_some_and(|joint| !named.contains(&joint))
    }

    fn by_time(&self, finding: &Finding) -> f64 {
        let ([first, last], [start, end]) = (self.window(), [finding.start.0, finding.end.0]);
        let apart = start.saturating_sub(self.frames[1]).max(self.frames[0].saturating_sub(end));
        match end >= first && start <= last {
            true => 1.0 - 1.2 * self.rate.seconds_at(apart),
            // A loop's seam is at its first frame as much as at its last.
            false => f64::from(finding.check.traits().is_at_seam && first == 0),
        }
    }

    fn by_joint(&self, finding: &Finding) -> f64 {
        let Some((named, found)) = self.joint.zip(finding.joint()) else { return 1.0 };
        match (named.limb(), found.limb()) {
            _ if named == found => 1.0,
            (Some(a), Some(b)) if a == b => 0.7,
            // A fault of the whole body shows anywhere. Any other is seen where it is.
            _ if found.carries(named, self.skeleton) => {
                if finding.severity > 3.0 || finding.check.is_of_whole_body() { 0.6 } else { 0.3 }
            }
            // The wrong side is an easy slip, and hips that sink or slide show in the feet.
            _ if self.is_on_other_side(finding) => 0.15,
            (Some(a), Some(b)) if a.0 == b.0 => 0.35,
            (_, Some((Limb::Arm, _))) if named.carries(found, self.skeleton) => 0.25,
            _ if named.carries(found, self.skeleton) => 0.6,
            // A joint with no role on a humanoid could be anywhere.
            _ if matches!((named, found), (Joint::Node(_), Joint::Role(_))) => 0.5,
            _ => 0.0,
        }
    }

    fn by_parts(&self, finding: &Finding) -> f64 {
        let (Some(found), named) = (finding.joint(), self.note.joints()) else { return 1.0 };
        let names_side = found.limb().is_some_and(|(_, side)| self.note.names_side(side));
        let is_of_feet = |joint: &Joint| joint.limb().is_some_and(|(limb, _)| limb == Limb::Leg);
        match found {
            _ if self.joint.is_none() && self.is_on_other_side(finding) => 0.15,
            Joint::Node(_)
                if finding
                    .summary
                    .split(',')
                    .next()
                    .is_some_and(|name| self.note.is_about(name)) =>
            {
                2.0
            }
            _ if self.note.names_part_of(found) => {
                if names_side {
                    1.8
                } else {
                    1.5
                }
            }
            _ if named.is_empty() || self.joint.is_some() => {
                if names_side {
                    1.2
                } else {
                    1.0
                }
            }
            Joint::Node(_) => 0.3,
            _ if named.iter().any(|&joint| found.carries(joint, self.skeleton)) => 0.7,
            // Hips that sink or slide show in the feet.
            _ if named.contains(&Role::Hips.into()) && is_of_feet(&found) => 0.5,
            _ => 0.0,
        }
    }

    fn by_words(&self, finding: &Finding) -> f64 {
        let is_unseen = finding.is_put_right() && !self.note.says(&finding.layer.to_string());
        match self.note.names(finding.check) {
            _ if is_unseen || self.note.rules_out(finding.check) => 0.0,
            true if self.text.contains(&finding.summary) => 100.0,
            true => 4.0,
            false => 1.0,
        }
    }

    /// How likely it is to be what made someone stop at this moment.
    fn salience(&self, finding: &Finding, all: &[Finding]) -> f64 {
        let overlaps = |other: &Finding| other.start <= finding.end && finding.start <= other.end;
        let is_upset_by =
            |other: &Finding| overlaps(other) && is_cause_of(other, finding, self.skeleton);
        let prior = match finding.origin {
            // Whoever has changed a setting is looking for what that did.
            _ if finding.tuned => 3.0,
            Origin::Source => self.rarity(finding, all),
            // A fault that is handed on upsets what comes after it in other ways too.
            _ if all.iter().any(is_upset_by) => 0.4,
            Origin::Retarget => 1.5 * self.rarity(finding, all).sqrt(),
            // It is what sets the solved figure apart from the ghost beside it.
            _ => 3.0,
        };
        let seen = if finding.hidden { 0.7 } else { finding.check.traits().salience };
        (0.4 + libm::log(finding.severity.max(1.0))) * prior * seen
    }

    /// What a take does for seconds on end is not what makes someone flag one moment of it.
    fn rarity(&self, finding: &Finding, all: &[Finding]) -> f64 {
        let seconds = |other: &Finding| {
            self.rate.seconds_at(other.end.0.saturating_sub(other.start.0)).max(0.3)
        };
        (1.0 / likes_of(finding, all).map(seconds).sum::<f64>()).clamp(0.3, 1.0)
    }
}

/// Those of its check and layer that are about as bad, itself included.
fn likes_of<'f>(finding: &Finding, all: &'f [Finding]) -> impl Iterator<Item = &'f Finding> {
    all.iter().filter(|other| {
        (other.check, other.layer) == (finding.check, finding.layer)
            && other.severity > 0.7 * finding.severity
    })
}

fn is_cause_of(earlier: &Finding, later: &Finding, skeleton: &Skeleton) -> bool {
    let is_sudden = |finding: &Finding| finding.check.traits().is_sudden;
    let comes_first = match later.origin {
        Origin::Retarget => {
            earlier.origin == Origin::Source && is_sudden(earlier) && is_sudden(later)
        }
        _ => matches!(earlier.origin, Origin::Source | Origin::Retarget),
    };
    // The solver answers a fault of one leg with the hips and the other leg, too.
    let is_below = |joint: Joint| {
        joint == Role::Hips.into() || joint.limb().is_some_and(|(limb, _)| limb == Limb::Leg)
    };
    let is_linked = |(a, b): (Joint, Joint)| {
        is_below(a) && is_below(b)
            || a.limb().is_some_and(|limb| b.limb() == Some(limb))
                && earlier.origin == Origin::Retarget
            || a.is_in_line_with(b, skeleton) && is_sudden(earlier) && is_sudden(later)
    };
    comes_first
        && !earlier.is_put_right()
        && earlier.severity > 1.5f64.max(0.5 * later.severity)
        && earlier.joint().zip(later.joint()).is_some_and(is_linked)
}
