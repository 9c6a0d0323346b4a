//! Answers a flag from evidence: what is wrong there, and where it comes from.

mod activity;
mod changes;
mod channels;
mod doubts;
mod measures;
mod settings;
mod stored;
mod summary;

use std::{cell::LazyCell, collections::BTreeMap};

use schemars::JsonSchema;
use serde::Serialize;
use stillpoint_motion::Sorting;

use self::changes::Reopened;
pub(super) use self::changes::{check_passes_are_stored, open_export, reopen};
pub use self::{
    activity::Activity,
    channels::{Citation, Phases},
    measures::JointMeasures,
    settings::Remedy,
};
use crate::{
    checks::Reading,
    diagnose::{Comparison, Experiment, Inquiry, Meaning, Outcome, Rematch},
    document::{
        ByLayer, CheckId, Error, Failure, Finding, Flag, FlagsFile, Frame, Host, Joint, Origin,
        Setup,
    },
    session::{Session, TreeStatus},
};

/// A check that reads this share of its limit is worth a mention.
const NEAR: f64 = 0.7;

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Answers {
    pub flags: Vec<Explanation>,
    /// Where a change was tried: what it causes elsewhere in the takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new_findings: Option<Vec<Outcome>>,
    /// That a module was not run. Where a change was tried: as [`Comparison::warnings`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Explanation {
    pub id: String,
    /// Only where the setup has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    pub frame: Frame,
    pub note: String,
    /// Whether the replay gives the flag's hash.
    pub reproduced: bool,
    /// The farthest that a solved joint is from where the flag stored it.
    pub pose_gap_m: Option<f64>,
    #[schemars(with = "String")]
    pub origin: Origin,
    pub summary: String,
    /// What differs from when the flag was made.
    pub changes: Vec<String>,
    /// Why the flag could not be replayed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(flatten)]
    pub evidence: Option<Evidence>,
    /// Where a change was tried: what becomes of the flag's fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub after: Option<Outcome>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Evidence {
    /// The first and last frame that were looked at.
    pub window: [Frame; 2],
    /// The joint most likely meant.
    pub joint: Option<String>,
    /// The fault most likely meant.
    pub finding: Option<Finding>,
    /// What its check reads there on each layer. None is far under the limit.
    pub layers: ByLayer<Option<f64>>,
    pub experiments: Vec<Experiment>,
    /// The settings of the corrector that is to blame, of which any one removes the fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remedies: Vec<Remedy>,
    /// Where no finding fits the flag: the joints that it names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub measured: Vec<JointMeasures>,
    /// Those that acted in the window.
    pub correctors: Vec<Activity>,
    /// Another engine's, during the fault. Those that stand out most come first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub channels: Vec<Citation>,
    /// Likewise, its channels of words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub phases: Vec<Phases>,
    /// On the flag's frame, where the take is a tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<TreeStatus>,
    /// What the source was doing.
    pub source: String,
    /// Every check that was over or near its limit in the window, the worst first.
    pub checks: Vec<Finding>,
}

impl Answers {
    /// Replays the flag `id` of `file`, or all. One that cannot be replayed says why, and the rest go on.
    pub fn of(file: &FlagsFile, id: Option<&str>, host: &dyn Host) -> Result<Answers, Error> {
        let (mut explanations, mut warnings) = (Vec::new(), Vec::new());
        for flags in file.by_setup(id)? {
            match file
                .setup_of(flags[0])
                .map_err(Failure::from)
                .and_then(|setup| reopen(&setup, flags[0], host))
            {
                Ok(reopened) => explanations.extend(Self::explain_on(file, reopened, &flags)),
                Err(refusal @ Failure::NotAllowedToRun(_)) => {
                    explanations.extend(flags.iter().map(|flag| stored::explanation(file, flag)));
                    let warning =
                        format!("{refusal}. Its flags are answered from their stored evidence");
                    warnings.extend((!warnings.contains(&warning)).then_some(warning));
                }
                Err(error) => {
                    explanations.extend(flags.iter().map(|flag| Explanation::failed(flag, &error)))
                }
            }
        }
        let places = BTreeMap::from_iter(file.flags().iter().map(|flag| &flag.id).zip(0..));
        explanations.order_by_key(|explanation| places.get(&explanation.id).copied());
        Ok(Answers { flags: explanations, new_findings: None, warnings })
    }

    /// Explains, and then judges again with each setup as `adjust` leaves it.
    pub fn of_change(
        file: &FlagsFile,
        id: Option<&str>,
        adjust: &dyn Fn(Setup) -> Result<Setup, Error>,
        host: &dyn Host,
    ) -> Result<Answers, Error> {
        let (mut answers, mut replayable) = (Self::of(file, id, host)?, file.clone());
        let is_asked =
            |flag: &&Flag| answers.flags.iter().any(|own| own.id == flag.id && own.error.is_none());
        file.flags()
            .iter()
            .filter(|flag| !is_asked(flag))
            .for_each(|flag| replayable.remove(&flag.id));
        let comparison = Comparison::of(&replayable, None, &Rematch::SameInputs, adjust, host)?;
        let mut new = comparison.new;
        for outcome in comparison.fixed.into_iter().chain(comparison.remaining) {
            match answers.flags.iter_mut().find(|flag| Some(&flag.id) == outcome.id.as_ref()) {
                Some(flag) => flag.after = Some(outcome),
                None => new.extend(outcome.regression.then_some(outcome)),
            }
        }
        Ok(Answers { new_findings: Some(new), warnings: comparison.warnings, ..answers })
    }

    fn explain_on(
        file: &FlagsFile,
        Reopened { mut session, changes }: Reopened,
        flags: &[&Flag],
    ) -> Vec<Explanation> {
        let replay = |flag: &&Flag| {
            check_passes_are_stored(flag)?;
            session.check_frame(flag.frame.0)?;
            session.player_mut().seek(flag.frame.0);
            changes::against_evidence(&session, flag, file.solver_version_of(flag))
        };
        let replays: Vec<Result<_, Failure>> = flags.iter().map(replay).collect();
        // A check that is costly waits for a flag that is about it.
        for check in CheckId::all().filter(|check| check.about().on_request.is_some()) {
            let is_about_it = |flag: &&Flag| {
                let shows_skin = flag.overlays.as_ref().is_some_and(|overlays| overlays.stretch);
                shows_skin && check.traits().is_of_skin
                    || Meaning::of(flag, session.rate, session.skeleton()).note.names(check)
            };
            if flags.iter().any(is_about_it) {
                session.setup.checks.switch_on(check);
            }
        }
        let inquiry = Inquiry::new(&session);
        let (faults, lanes) = (inquiry.faults(), channels::lanes_of(&session));
        let recorded = LazyCell::new(|| file.recorded_findings(&flags[0].setup));
        let explain = |(flag, replay): (&&Flag, Result<changes::Replay, Failure>)| {
            let replay = match replay {
                Ok(replay) => replay,
                Err(error) => {
                    return Explanation {
                        changes: changes.clone(),
                        ..Explanation::failed(flag, &error)
                    };
                }
            };
            let (origin, mut summary, mut evidence) = inquiry.answer(flag, &faults, &lanes);
            summary
                .extend(replay.tree.iter().map(|tree| format!("; on frame {} {tree}", flag.frame)));
            evidence.tree = replay.tree;
            let is_changed = !changes.is_empty() || !replay.is_reproduced;
            let was = is_changed.then(|| recorded.as_ref()).flatten().and_then(|recorded| {
                let meant =
                    Meaning::of(flag, session.rate, session.skeleton()).rank(recorded).first()?.0;
                (Some(&recorded[meant]) != evidence.finding.as_ref())
                    .then(|| format!("it was flagged for {}", recorded[meant]))
            });
            Explanation {
                id: flag.id.clone(),
                actor: session.others().next().map(|_| session.setup().actor_id().into()),
                frame: flag.frame,
                note: flag.note.clone(),
                reproduced: replay.is_reproduced,
                pose_gap_m: replay.pose_gap_m,
                origin,
                summary,
                changes: changes.iter().cloned().chain(replay.changes).chain(was).collect(),
                error: None,
                evidence: Some(evidence),
                after: None,
            }
        };
        flags.iter().zip(replays).map(explain).collect()
    }
}

impl Explanation {
    fn failed(flag: &Flag, error: &Failure) -> Self {
        let summary = format!("it cannot be replayed: {error}");
        Self { error: Some(error.to_string()), ..Self::unreplayed(flag, summary) }
    }

    fn unreplayed(flag: &Flag, summary: String) -> Self {
        Self {
            id: flag.id.clone(),
            actor: None,
            frame: flag.frame,
            note: flag.note.clone(),
            reproduced: false,
            pose_gap_m: None,
            origin: Origin::Unclear,
            summary,
            changes: Vec::new(),
            error: None,
            evidence: None,
            after: None,
        }
    }
}

impl Inquiry<'_> {
    fn answer(
        &self,
        flag: &Flag,
        (findings, faults): &(Vec<Finding>, Vec<Reading>),
        lanes: &[channels::Lane],
    ) -> (Origin, String, Evidence) {
        let session: &Session = self.session;
        let meaning = Meaning::of(flag, session.rate, session.skeleton());
        let window = meaning.window().map(|frame| frame.min(session.last_frame()));
        let (ranked, near) = (meaning.rank(findings), self.near_limits(window));
        let trace = |index: usize| self.trace(findings[index].layer, &faults[index]);
        let best = ranked.first().map(|&(index, _)| index);
        let (fault, blame) = (best.map(|index| &faults[index]), best.map(trace));
        let span = fault.map_or(window, |fault| {
            [fault.start.max(window[0]).min(fault.end), fault.end.min(window[1]).max(fault.start)]
        });
        let correctors =
            activity::of_correctors(session, [span[0].min(window[0]), span[1].max(window[1])]);
        let (channels, phases) = (channels::cite(lanes, span), channels::phases(lanes, span));
        let joint = fault.map(|fault| fault.joint).or(meaning.joint);

        let remedies = match fault.zip(blame.as_ref().map(|blame| blame.origin)) {
            Some((fault, Origin::Solver(corrector))) => self.remedies(corrector, fault),
            _ => Vec::new(),
        };
        let named = meaning.joints();
        let measured = if fault.is_none() { self.measures(&named, window) } else { Vec::new() };

        let (origin, summary) = match best.zip(blame.as_ref()) {
            Some((index, blame)) => {
                let rival = meaning
                    .rival(&ranked, findings)
                    .or_else(|| meaning.later_rival(&findings[index], &near));
                let mut summary = self.summary(
                    &findings[index],
                    &faults[index],
                    blame,
                    &remedies,
                    rival,
                    (&channels, &phases),
                );
                if !meaning.note.describes(findings[index].check) {
                    summary += "; the note does not describe this, so it is only the likeliest fault there";
                }
                let doubt = match rival {
                    None => {
                        self.doubt(&meaning, (&findings[index], &faults[index]), blame, findings)
                    }
                    Some(_) => None,
                };
                summary.extend(doubt.iter().map(|doubt| format!("; {doubt}")));
                let is_on_other_side = meaning.is_on_other_side(&findings[index]);
                match named
                    .first()
                    .filter(|_| is_on_other_side || meaning.is_far_fetched(&findings[index]))
                {
                    Some(joint) => {
                        let (joint, origin) = (joint.in_words(), blame.origin);
                        let place =
                            if is_on_other_side { "on the other side" } else { "elsewhere" };
                        (
                            Origin::Unclear,
                            format!(
                                "nothing as bad is found at the {joint}; {place} ({origin}): {summary}"
                            ),
                        )
                    }
                    None if rival.is_some()
                        || doubt.is_some()
                        || meaning.is_a_stretch(&findings[index]) =>
                    {
                        (Origin::Unclear, summary)
                    }
                    None => (blame.origin, summary),
                }
            }
            None => summary::without_fault(&meaning, window, findings, &near, &measured),
        };
        let evidence = Evidence {
            window: window.map(Frame),
            joint: joint.as_ref().map(Joint::to_string),
            finding: best.map(|index| findings[index].clone()),
            layers: ByLayer::from_fn(|layer| Some(self.echo_on(layer, fault?)?.value)),
            experiments: blame.map(|blame| blame.experiments).unwrap_or_default(),
            remedies,
            measured,
            correctors,
            channels,
            phases,
            tree: None,
            source: activity::of_source(session, joint, span),
            checks: near,
        };
        (origin, summary, evidence)
    }

    fn near_limits(&self, [first, last]: [u64; 2]) -> Vec<Finding> {
        let worst = |(layer, check)| {
            let windows = self.measured.of(layer).windows_within(
                check,
                NEAR,
                [first, last],
                self.subjects.of(layer),
            );
            windows.first().map(|reading| self.finding(layer, reading))
        };
        let mut near: Vec<Finding> = self.layers_and_checks().filter_map(worst).collect();
        near.order_by(|a, b| b.severity.total_cmp(&a.severity));
        near
    }
}
