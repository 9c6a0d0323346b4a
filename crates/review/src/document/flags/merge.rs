//! Joins two copies of a flag, field by field.

use std::cmp::Ordering;

use serde_json::{Value, json};

use super::{Flag, Status};
use crate::document::{Failure, json};

/// A reply that was written by hand may have no id.
pub(super) fn reply_key(reply: &Value) -> Value {
    reply.get("id").unwrap_or(reply).clone()
}

impl Flag {
    /// Takes from `other` each field that was edited later there, and loses nothing that was written.
    ///
    /// Where neither says when, the one that holds more wins: resolved over open, and a range over a frame.
    pub(super) fn merge(&mut self, mut other: Self) {
        let order = |field: &str| other.edited.get(field).cmp(&self.edited.get(field));
        let [note, status, end, drawing] = ["note", "status", "end", "drawing"].map(order);
        let holds =
            |one: &Self, part: &Self| part.drawing.iter().all(|it| one.drawing.contains(it));
        let is_one_picture = (&self.camera, self.drawn_on()) == (&other.camera, other.drawn_on());
        let strokes = match !holds(self, &other) && !holds(&other, self) && is_one_picture {
            true => [&self.drawing[..], &other.drawing].concat(),
            false => Vec::new(),
        };

        if status.then((other.status == Status::Resolved).cmp(&false)).is_gt() {
            self.status = other.status;
        }
        if drawing.then(other.drawing.len().cmp(&self.drawing.len())).is_gt() {
            let drawn_on = other.drawn_on();
            (self.drawing, self.camera) = (other.drawing.split_off(0), other.camera.take());
            (self.overlays, self.drawing_frame) = (other.overlays.take(), Some(drawn_on));
        }
        for stroke in strokes {
            self.drawing.extend((!self.drawing.contains(&stroke)).then_some(stroke));
        }
        let drawn_on = self.drawn_on();
        if end.then(other.end.cmp(&self.end)).is_gt() {
            self.move_to(&other);
        }
        self.drawing_frame = Some(drawn_on).filter(|&on| on != self.frame && self.has_drawing());

        for reply in other.replies {
            match self.replies.iter_mut().find(|own| reply_key(own) == reply_key(&reply)) {
                Some(own) if reply["edited"].as_str() > own["edited"].as_str() => *own = reply,
                Some(_) => {}
                None => self.replies.push(reply),
            }
        }
        if note == Ordering::Less || (note.is_eq() && other.note.is_empty()) {
            // A note that was never edited there is only an older copy of this one.
            if other.edited.contains_key("note") {
                self.keep_note("Other", &other.note, other.author.as_deref());
            }
        } else {
            let (earlier, author) =
                (std::mem::replace(&mut self.note, other.note), self.author.clone());
            self.keep_note("Earlier", &earlier, author.as_deref());
        }
        self.joint = self.joint.take().or(other.joint);
        for (field, time) in other.edited {
            let own = self.edited.entry(field).or_default();
            *own = time.max(own.clone());
        }
        for (key, value) in other.unknown {
            self.unknown.entry(key).or_insert(value);
        }
    }

    fn has_drawing(&self) -> bool {
        !self.drawing.is_empty()
    }

    fn drawn_on(&self) -> crate::document::Frame {
        self.drawing_frame.unwrap_or(self.frame)
    }

    /// Takes the range of `other`, and the evidence of its first frame where that is another.
    fn move_to(&mut self, other: &Self) {
        self.end = other.end;
        if self.frame != other.frame {
            (self.frame, self.seconds) = (other.frame, other.seconds);
            (self.source_frame, self.timecode) = (other.source_frame, other.timecode.clone());
            self.negative_source_frame = other.negative_source_frame;
            (self.hash, self.evidence) = (other.hash.clone(), other.evidence.clone());
        }
    }

    /// Keeps a note as a reply, unless the present note or a reply says as much.
    pub(super) fn keep_note(&mut self, which: &str, note: &str, author: Option<&str>) {
        let is_kept = |reply: &Value| {
            let text = reply["text"].as_str().and_then(|text| text.split_once(" note: "));
            text.is_some_and(|(_, kept)| kept == note)
        };
        if !self.note.contains(note) && !self.replies.iter().any(is_kept) {
            self.replies.push(json!({ "author": author, "text": format!("{which} note: {note}") }));
        }
    }

    /// Gives a field a value, or with null its default, and says when that was.
    pub(super) fn set(
        &mut self,
        field: &str,
        value: Value,
        time: Option<String>,
    ) -> Result<(), Failure> {
        let mut flag = json::to_value(self);
        if let Some(fields) = flag.as_object_mut() {
            match value {
                Value::Null => fields.shift_remove(field),
                value => fields.insert(field.into(), value),
            };
        }
        *self = json::typed("the flag", "", &flag)?;
        match time {
            Some(time) => self.edited.insert(field.into(), time),
            None => self.edited.remove(field),
        };
        Ok(())
    }
}
