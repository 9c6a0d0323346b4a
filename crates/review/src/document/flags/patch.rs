//! The difference between two states of a flags file, field by field.
//!
//! Each change holds the value that it replaces. So it can be reversed, and it does not overwrite
//! what someone else has written since.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use stillpoint_motion::Sorting;

use super::{Edit, Flag, FlagsFile, Verdict, merge::reply_key};
use crate::document::{Error, json};

const WHOLE: &str = "flag";
const REPLY: &str = "replies";
const VERDICT: &str = "verdict";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Patch(Vec<Change>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Change {
    /// A flag's id. Empty for a verdict.
    flag: String,
    field: String,
    /// The place in its list of a flag, a reply or a verdict.
    at: usize,
    /// Before and after. Null is nothing, and a whole flag is a flags file that holds it alone.
    values: [Value; 2],
    /// When the field was edited, before and after.
    times: [Option<String>; 2],
}

impl Change {
    fn of(flag: &str, field: &str, at: usize, values: [Value; 2]) -> Self {
        Self { flag: flag.into(), field: field.into(), at, values, ..Self::default() }
    }
}

/// What turns one list into another, where `key` tells its items apart.
fn list_changes(lists: [&Value; 2], key: fn(&Value) -> Value) -> Vec<(usize, [Value; 2])> {
    let [before, after] = lists.map(|list| list.as_array().map_or(&[][..], Vec::as_slice));
    let [in_before, in_after] = [before, after].map(|list| {
        let mut by_key = BTreeMap::new();
        by_key.extend(list.iter().map(|item| (key(item).to_string(), item)));
        by_key
    });
    let is_gone = |(_, old): &(usize, &Value)| !in_after.contains_key(&key(old).to_string());
    let gone = before.iter().enumerate().rev().filter(is_gone);
    let mut changes = Vec::from_iter(gone.map(|(at, old)| (at, [old.clone(), Value::Null])));
    for (at, new) in after.iter().enumerate() {
        let old = in_before.get(&key(new).to_string()).copied().unwrap_or(&Value::Null);
        changes.extend((old != new).then(|| (at, [old.clone(), new.clone()])));
    }
    changes
}

/// Returns false where the list holds neither the old value nor the new.
fn change_list(list: &mut Vec<Value>, change: &Change, key: fn(&Value) -> Value) -> bool {
    let [from, to] = &change.values;
    let found = list.iter().position(|own| key(own) == key(if to.is_null() { from } else { to }));
    let held = found.map_or(&Value::Null, |at| &list[at]);
    let is_newer = to["created"].as_str() > held["created"].as_str().max(from["created"].as_str());
    if held != from && !is_newer {
        return held == to;
    }
    let at = found.inspect(|&at| _ = list.remove(at)).unwrap_or(change.at.min(list.len()));
    if !to.is_null() {
        list.insert(at, to.clone());
    }
    true
}

fn verdict_key(verdict: &Value) -> Value {
    ["take", "sha256", "clip", "buffers"].map(|field| verdict[field].clone()).to_vec().into()
}

impl Patch {
    pub fn between(before: &FlagsFile, after: &FlagsFile) -> Self {
        let alone = |file: &FlagsFile, flag: &Flag| json::to_value(&file.only(&flag.id));
        let mut changes = Vec::new();
        for (at, old) in before.flags.iter().enumerate().rev() {
            if after.find(&old.id).is_none() {
                changes.push(Change::of(&old.id, WHOLE, at, [alone(before, old), Value::Null]));
            }
        }
        for (at, new) in after.flags.iter().enumerate() {
            match before.find(&new.id) {
                None => {
                    changes.push(Change::of(&new.id, WHOLE, at, [Value::Null, alone(after, new)]))
                }
                Some(old) if old != new => changes.extend(field_changes(old, new)),
                Some(_) => {}
            }
        }
        if before.verdicts != after.verdicts {
            let [old, new] = [before, after].map(|file| json::to_value(&file.verdicts));
            let verdicts = list_changes([&old, &new], verdict_key).into_iter();
            changes.extend(verdicts.map(|(at, values)| Change::of("", VERDICT, at, values)));
        }
        Self(changes)
    }

    /// For all of `whole`, where it was made from a `part` that has only some of its flags.
    #[must_use]
    pub fn within(mut self, whole: &FlagsFile, part: &FlagsFile) -> Self {
        let others = whole.flags.len().saturating_sub(part.flags.len());
        for change in self.0.iter_mut().filter(|own| own.field == WHOLE && others > 0) {
            change.at = whole
                .flags
                .iter()
                .position(|own| own.id == change.flag)
                .unwrap_or(change.at + others);
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[must_use]
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        for change in &mut self.0 {
            change.values.reverse();
            change.times.reverse();
        }
        self
    }

    /// Such as "2 new flags, 1 note and 1 reply".
    pub fn in_words(&self) -> String {
        let words = [
            (WHOLE, "new flag", "new flags"),
            ("note", "note", "notes"),
            ("status", "status", "statuses"),
            ("end", "range", "ranges"),
            ("drawing", "drawing", "drawings"),
            (REPLY, "reply", "replies"),
            (VERDICT, "verdict", "verdicts"),
        ];
        let counted = |(field, one, several)| {
            let count = self.0.iter().filter(|change| change.field == field).count();
            (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { several }))
        };
        let mut parts = Vec::from_iter(words.into_iter().filter_map(counted));
        let last = parts.pop().unwrap_or_default();
        if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
    }
}

fn field_changes(old: &Flag, new: &Flag) -> Vec<Change> {
    let values = [old, new].map(json::to_value);
    let mut fields = Vec::from_iter(values.iter().filter_map(Value::as_object).flatten());
    fields.order_by_key(|(field, _)| *field);
    fields.dedup_by_key(|(field, _)| *field);
    let mut changes = Vec::new();
    for (field, _) in fields.into_iter().filter(|(field, _)| *field != "edited") {
        let [from, to] = [&values[0][field], &values[1][field]];
        let times = [old, new].map(|flag| flag.edited.get(field).cloned());
        if field == REPLY {
            let replies = list_changes([from, to], reply_key).into_iter();
            changes.extend(replies.map(|(at, values)| Change::of(&new.id, REPLY, at, values)));
        } else if from != to || times[0] != times[1] {
            let values = [from.clone(), to.clone()];
            changes.push(Change { times, ..Change::of(&new.id, field, 0, values) });
        }
    }
    changes
}

/// Readies flags to join a file, which it is also given.
type Placer<'a> = &'a mut dyn FnMut(FlagsFile, &FlagsFile) -> Result<FlagsFile, Error>;

impl FlagsFile {
    /// Each of `writes` is an [`Edit`], or `{"kind": "patch", "patch": TEXT}` with a patch's JSON.
    ///
    /// Returns a sentence for each change that gave way to someone else's.
    #[doc(hidden)]
    pub fn write_all(&mut self, writes: &[Value], place: Placer) -> Result<Vec<String>, Error> {
        const NAME: &str = "the edits";
        // Only the last word on a field counts, as when a note was saved while it was being typed.
        let mut refused = BTreeMap::new();
        for write in writes {
            let Some(patch) = write["patch"].as_str() else {
                match json::typed(NAME, "", write)? {
                    Edit::Add { flags } => {
                        self.merge(place(Self::read("the added flags", flags.as_bytes())?, self)?)
                    }
                    edit => self.apply(edit)?,
                }
                continue;
            };
            let Patch(changes) = json::typed(NAME, "", &json::parse(NAME, patch.as_bytes())?)?;
            for change in changes {
                let key = (change.flag.clone(), change.field.clone(), change.at);
                match self.make(&change, place)? {
                    true => refused.remove(&key),
                    false => refused.insert(key, change),
                };
            }
        }
        Ok(refused.into_values().filter_map(|change| self.give_way(change)).collect())
    }

    /// The ids of the flags that `writes` may change, which are as [`Self::write_all`] takes them.
    #[doc(hidden)]
    pub fn touched_by(writes: &[Value]) -> BTreeSet<String> {
        let within = |text: &Value| {
            serde_json::from_str(text.as_str().unwrap_or_default()).unwrap_or(Value::Null)
        };
        let ids = |list: &Value, key: &str| {
            Vec::from_iter(list.as_array().into_iter().flatten().map(|own| own[key].clone()))
        };
        let of_write = |write: &Value| {
            [
                ids(&within(&write["patch"]), "flag"),
                ids(&within(&write["flags"])["flags"], "id"),
                vec![write["id"].clone()],
            ]
            .concat()
        };
        writes.iter().flat_map(of_write).filter_map(|id| id.as_str().map(String::from)).collect()
    }

    /// Returns false where someone else has changed the same thing.
    fn make(&mut self, change: &Change, place: Placer) -> Result<bool, Error> {
        let Change { flag: id, field, at, values: [from, to], times } = change;
        if field == VERDICT {
            let meant: Verdict =
                json::typed(&self.file, "verdicts", if to.is_null() { from } else { to })?;
            let found = self.verdicts.iter().position(|own| own.is_on(&meant));
            let mut held = Vec::from_iter(found.map(|at| json::to_value(&self.verdicts[at])));
            let is_made = change_list(&mut held, change, verdict_key);
            let start = found.unwrap_or((*at).min(self.verdicts.len()));
            let now: Vec<Verdict> = json::typed(&self.file, "verdicts", &held.into())?;
            self.verdicts.splice(start..start + usize::from(found.is_some()), now);
            return Ok(is_made);
        }
        let file = self.file.clone();
        let Some(flag) = self.flag_mut(id) else {
            if field == WHOLE && !to.is_null() {
                self.merge(place(Self::read(&file, to.to_string().as_bytes())?, self)?);
                let last = self.flags.len().saturating_sub(1);
                self.flags[(*at).min(last)..].rotate_right(usize::from(last > 0));
            }
            return Ok(field == WHOLE);
        };
        if field == REPLY {
            return Ok(change_list(&mut flag.replies, change, reply_key));
        }
        let held = json::to_value(flag);
        if field == WHOLE {
            let is_as_it_was = |field| held[field] == from["flags"][0][field];
            let goes = to.is_null() && ["note", "drawing", REPLY].into_iter().all(is_as_it_was);
            if goes {
                self.remove(id);
            }
            return Ok(goes || !to.is_null());
        }
        let time = flag.edited.get(field).cloned();
        let is_untouched = held[field] == *from && time == times[0];
        let is_newer = time != times[0] && times[1] > time.max(times[0].clone());
        if !is_untouched && !is_newer {
            return Ok(held[field] == *to);
        }
        let unseen = (field == "note" && held[field] != *from).then(|| mem::take(&mut flag.note));
        flag.set(field, to.clone(), times[1].clone())?;
        unseen.into_iter().for_each(|note| flag.keep_note("Earlier", &note, None));
        Ok(true)
    }

    /// Keeps a note that lost as a reply, and says what happened.
    fn give_way(
        &mut self,
        Change { flag, field, values: [from, to], .. }: Change,
    ) -> Option<String> {
        if field == VERDICT {
            let take = to["take"].as_str().or(from["take"].as_str())?;
            return Some(format!(
                "The verdict on {take} was changed elsewhere, and that one stays."
            ));
        }
        let text = to.as_str().filter(|_| field == "note").or(to["text"].as_str());
        let Some(flag) = self.flag_mut(&flag) else {
            return text.map(|text| format!("A flag was deleted elsewhere as you wrote: {text}"));
        };
        let whose = format!("the flag on frame {}", flag.frame);
        let what = match field.as_str() {
            WHOLE => return Some(format!("Someone has added to {whose}, so it is kept.")),
            "note" => {
                flag.keep_note("Other", text?, None);
                return Some(format!(
                    "The note of {whose} was changed elsewhere. That one stays, and yours is kept under it."
                ));
            }
            "end" => "The range",
            "status" => "The status",
            "drawing" => "The drawing",
            REPLY => "A reply",
            _ => return None,
        };
        Some(format!("{what} of {whose} was changed elsewhere, and that change stays."))
    }
}
