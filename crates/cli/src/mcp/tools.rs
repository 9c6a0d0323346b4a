//! What each tool does. Replies are kept short, since an agent pays for every word.

use std::{collections::BTreeSet, fs, path::PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use stillpoint_review::{
    Flag, FlagsFile, Review, Status, csv_line,
    diagnosis::{self, Answers, CheckResult, Explanation},
};

use super::{Args, requests::*};
use crate::{
    commands::frames::Frames,
    commands::telemetry::csv_heading,
    disk::Disk,
    flag_store::Answer,
    options::{ReviewOptions, SeveralSetups},
    pictures::{Photographer, Shot, pictured_frame, spread},
};

const MOST_ROWS: u64 = 240;
pub(super) const MOST_FINDINGS: usize = 15;
/// On each side of a flag.
const TELEMETRY_FRAMES: u64 = 20;

pub(super) struct OpenedFlags {
    pub(super) path: PathBuf,
    pub(super) flags: FlagsFile,
    disk: Disk,
}

impl Args {
    /// Each flags file as it is now, or only the one that holds the flag `id`.
    pub(super) fn flags_files(&self, id: Option<&str>) -> Result<Vec<OpenedFlags>> {
        let mut paths = match fs::read_dir(&self.flags) {
            Ok(entries) => entries
                .flatten()
                .map(|entry| entry.path())
                .filter(|path| path.to_string_lossy().ends_with(".flags.json"))
                .collect(),
            // Nothing has been flagged yet.
            Err(_) => Vec::from_iter(self.flags.exists().then(|| self.flags.clone())),
        };
        paths.sort();
        let read = |path: PathBuf| {
            let options = self.options(&Changes::default());
            let mut disk = options.disk()?;
            Ok(OpenedFlags { flags: options.read_flags(&path, &mut disk)?, path, disk })
        };
        let Some(id) = id else { return paths.into_iter().map(read).collect() };
        let holder = paths.into_iter().flat_map(read).find(|file| file.flags.flag(id).is_ok());
        let missing = || {
            format!("{}: there is no flag `{id}`. list_flags gives the ids", self.flags.display())
        };
        Ok(vec![holder.with_context(missing)?])
    }

    pub(super) fn options(&self, Changes { set, off }: &Changes) -> ReviewOptions {
        let set = set.iter().map(|(key, value)| format!("{key}={value}")).collect();
        ReviewOptions {
            set,
            off: off.clone(),
            inputs: self.inputs.clone(),
            run: self.run,
            named_modules: Some(self.modules.clone()),
            registry: self.registry.clone(),
            ..ReviewOptions::default()
        }
    }

    /// As a command would be given it.
    pub(super) fn input_of(&self, take: &Take) -> Result<(PathBuf, ReviewOptions)> {
        let options = ReviewOptions {
            flag: take.id.clone(),
            character: take.character.clone(),
            clip: take.clip.clone(),
            ..self.options(&take.changes)
        };
        ensure!(
            take.id.is_some() != take.input.is_some(),
            "give either a flag's `id`, or an `input`"
        );
        let input = match &take.input {
            Some(input) => input.clone(),
            None => self.flags_files(take.id.as_deref())?.remove(0).path,
        };
        Ok((input, options))
    }

    pub(super) fn open(
        &self,
        take: &Take,
    ) -> Result<(Review, Option<Flag>, stillpoint_review::Layer)> {
        let (input, options) = self.input_of(take)?;
        let request = options.resolve(&input, SeveralSetups::Refuse)?;
        Ok((options.open(&request)?, request.flags.map(|(_, flag)| flag), request.layer))
    }
}

/// Without the fields that say nothing.
pub(super) fn compact(mut object: Value) -> Value {
    if let Value::Object(fields) = &mut object {
        fields.retain(|_, value| !value.is_null() && *value != json!([]));
    }
    object
}

/// With `warnings`, where there are any.
pub(super) fn warned(mut object: Value, warnings: impl IntoIterator<Item = String>) -> Value {
    let warnings = Vec::from_iter(warnings);
    if !warnings.is_empty() {
        object["warnings"] = warnings.into();
    }
    object
}

pub(super) fn lines(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

pub(super) fn list_flags(args: &Args, request: &ListFlags) -> Result<Value> {
    const USUAL_LIMIT: usize = 200;
    let files = args.flags_files(None)?;
    let all = files.iter().flat_map(|own| own.flags.flags().iter().map(|flag| (&own.flags, flag)));
    let all = all.filter(|(_, flag)| request.status.is_none_or(|status| status == flag.status));
    let (offset, total) = (request.offset.unwrap_or(0), all.clone().count());
    let page = all.skip(offset).take(request.limit.map_or(USUAL_LIMIT, usize::from));
    let listed = Vec::from_iter(page.map(|(flags, flag)| {
        compact(json!({
            "id": flag.id,
            "take": flags.setup_of(flag).ok().map(|setup| setup.take_name().to_owned()),
            "clip": flag.clip_name,
            "frames": flag.frames(),
            "joint": flag.joint,
            "status": flag.status,
            "note": flag.note,
            "replies": flag.reply_lines(),
        }))
    }));
    Ok(match offset.saturating_add(listed.len()) {
        next if next < total => json!({ "flags": listed, "total": total, "next_offset": next }),
        _ => json!({ "flags": listed }),
    })
}

fn brief(flag: &Explanation, in_full: bool) -> Value {
    let evidence = flag.evidence.as_ref().filter(|_| in_full);
    compact(json!({
        "id": flag.id,
        "origin": flag.origin,
        "summary": flag.summary,
        "reproduced": flag.reproduced,
        "changes": flag.changes,
        "after": flag.after.as_ref().map(|after| format!("{}: {after}", after.status)),
        "joint": evidence.map(|evidence| &evidence.joint),
        "tried": evidence.map(|evidence| lines(&evidence.experiments)),
        "acted": evidence.map(|evidence| lines(&evidence.correctors)),
        "channels": evidence.map(|evidence| [lines(&evidence.channels), lines(&evidence.phases)].concat()),
        "source": evidence.map(|evidence| &evidence.source),
        "checks": evidence.map(|evidence| lines(&evidence.checks)),
    }))
}

/// The files to answer from. Where no flag is named, resolved flags are left out.
fn unresolved_flags(args: &Args, id: Option<&str>) -> Result<Vec<OpenedFlags>> {
    let mut files = args.flags_files(id)?;
    for OpenedFlags { flags, .. } in files.iter_mut().filter(|_| id.is_none()) {
        let resolved = flags.flags().iter().filter(|flag| flag.status == Status::Resolved);
        resolved
            .map(|flag| flag.id.clone())
            .collect::<Vec<_>>()
            .iter()
            .for_each(|id| flags.remove(id));
    }
    Ok(files)
}

pub(super) fn explain(args: &Args, Explain { id }: &Explain) -> Result<Value> {
    let (mut flags, mut warnings) = (Vec::new(), BTreeSet::new());
    for file in unresolved_flags(args, id.as_deref())? {
        let answers = Answers::of(&file.flags, id.as_deref(), &file.disk)?;
        flags.extend(answers.flags.iter().map(|flag| brief(flag, id.is_some())));
        warnings.extend(answers.warnings);
    }
    Ok(warned(json!({ "flags": flags }), warnings))
}

pub(super) fn try_settings(
    args: &Args,
    TrySettings { id, changes }: &TrySettings,
) -> Result<Value> {
    let (options, files) = (args.options(changes), unresolved_flags(args, id.as_deref())?);
    if !options.changes_setup() {
        let flag = files
            .iter()
            .flat_map(|file| file.flags.flags())
            .find(|flag| id.as_ref().is_none_or(|id| *id == flag.id));
        let take = Take {
            id: flag.map(|flag| flag.id.clone()),
            input: flag.is_none().then(|| "demo".into()),
            character: None,
            clip: None,
            changes: Changes::default(),
        };
        let settings = args.open(&take)?.0.inspect().settings.into_iter();
        return Ok(Value::Object(settings.map(|setting| (setting.key, setting.value)).collect()));
    }
    let (mut flags, mut new, mut warnings) = (Vec::new(), Vec::new(), BTreeSet::new());
    for file in files {
        let answers = Answers::of_change(
            &file.flags,
            id.as_deref(),
            &|setup| options.adjust_stored(setup),
            &file.disk,
        )?;
        flags.extend(answers.flags.iter().map(|flag| brief(flag, false)));
        new.extend(lines(&answers.new_findings.unwrap_or_default()));
        warnings.extend(answers.warnings);
    }
    let count = new.len();
    new.truncate(MOST_FINDINGS);
    Ok(warned(json!({ "flags": flags, "new_finding_count": count, "new_findings": new }), warnings))
}

pub(super) fn scan(args: &Args, request: &Scan) -> Result<Value> {
    let (review, _, layer) = args.open(&request.take)?;
    let scan = diagnosis::Scan::of_whole(&review, request.layer.unwrap_or(layer))?;
    let worst = |check: &CheckResult| {
        let [value, limit] =
            [(*check.worst.of(scan.layer))?, check.limit?].map(|value| check.id.show(value));
        Some((check.id.to_string(), json!(format!("{value}, limit {limit}"))))
    };
    let (findings, failures) = (scan.ranked_findings(), scan.failures().len());
    let shown = findings
        .iter()
        .take(MOST_FINDINGS)
        .map(|finding| format!("{} ({})", finding, finding.origin));
    Ok(compact(json!({
        "layer": scan.layer,
        "passed": scan.passed(),
        "worst": Value::Object(scan.checks.iter().filter_map(worst).collect()),
        "finding_count": failures,
        "waived_count": Some(findings.len() - failures).filter(|&count| count > 0),
        "findings": shown.collect::<Vec<_>>(),
        "warnings": scan.warnings,
    })))
}

pub(super) fn frames_of(text: &str) -> Result<Frames> {
    text.parse().map_err(|cause| anyhow!("frames: {cause}"))
}

/// To two decimals, and with none where it is whole.
fn rounded(value: Value) -> Value {
    match value.as_f64().filter(|_| value.is_f64()).map(|number| (number * 100.0).round() / 100.0) {
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        number => number.map_or(value, Value::from),
    }
}

pub(super) fn telemetry(args: &Args, request: &Telemetry) -> Result<String> {
    let (mut review, flag, _) = args.open(&request.take)?;
    if request.channels.is_empty() {
        let channels = review
            .player()
            .telemetry()
            .map(|(channel, _)| format!("{} ({})", channel.name, channel.unit));
        return Ok(format!(
            "Name some of these channels: {}",
            channels.collect::<Vec<_>>().join(", ")
        ));
    }
    let round_flag = flag.map(|flag| Frames {
        first: flag.frame.0.saturating_sub(TELEMETRY_FRAMES),
        last: Some(flag.frame.0.saturating_add(TELEMETRY_FRAMES).min(review.player().last_frame())),
    });
    let frames = request
        .frames
        .as_deref()
        .map(frames_of)
        .transpose()?
        .or(round_flag)
        .context("give `frames`")?;
    ensure!(
        frames.last_in(&review)?.saturating_sub(frames.first) < MOST_ROWS,
        "ask for at most {MOST_ROWS} frames at a time"
    );
    let (chosen, mut rows) = (review.channels_named(&request.channels)?, Vec::new());
    frames.play(&mut review, |review| {
        let mut row = review.telemetry_row(&chosen);
        row.shift_remove("seconds");
        rows.extend(rows.is_empty().then(|| csv_heading(&row)));
        rows.push(csv_line(&Vec::from_iter(row.into_values().map(rounded))));
        Ok(())
    })?;
    Ok(rows.concat().trim_end().into())
}

/// A PNG, in Base64.
pub(super) fn capture(args: &Args, request: &Capture) -> Result<String> {
    let (mut review, flag, _) = args.open(&request.take)?;
    let frames = match request.frames.as_deref().map(frames_of).transpose()? {
        Some(frames) => spread(frames.first, frames.last_in(&review)?, 8),
        None => vec![
            request
                .frame
                .or(flag.as_ref().map(pictured_frame))
                .context("give `frame` or `frames`")?,
        ],
    };
    let shot = Shot { frames, view: &request.view, flag: flag.as_ref(), alone: None, size: None };
    Ok(BASE64_STANDARD.encode(Photographer::new()?.take(&mut review, &shot)?))
}

pub(super) fn answer(
    args: &Args,
    id: &str,
    text: Option<String>,
    author: Option<String>,
    resolved: Option<bool>,
) -> Result<Value> {
    let answer = Answer { text, author: author.or(Some("agent".into())), resolved };
    let OpenedFlags { path, flags, disk } = args.flags_files(Some(id))?.remove(0);
    // Judging takes a while. It comes first, so that a call that is cancelled meanwhile writes nothing.
    let is_resolving = resolved == Some(true);
    let doubt = if is_resolving { flags.doubt_about(flags.flag(id)?, &disk) } else { None };
    let flag = answer.give(&path, id)?;
    Ok(warned(
        json!({ "id": flag.id, "status": flag.status, "replies": flag.replies.len() }),
        doubt,
    ))
}
