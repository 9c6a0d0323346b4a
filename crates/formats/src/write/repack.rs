//! Makes a glTF's binary chunk anew, of only the bytes that are read.
//!
//! Dropping whole views is not enough, since many exporters put meshes and clips in one view.

use std::ops::Range;

use serde_json::{Value, json};
use stillpoint_motion::Sorting;

use super::{
    document::items,
    unused::{Unknown, at, visit},
};

struct View<'a> {
    bytes: &'a [u8],
    stride: Option<usize>,
    /// The parts that are read, in order and apart once they have been merged.
    runs: Vec<Range<usize>>,
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or(0).try_into().unwrap_or(usize::MAX)
}

/// Never too few. A small matrix counts with the most padding that it can have.
fn element_bytes(accessor: &Value) -> usize {
    let lanes = match accessor["type"].as_str() {
        Some("SCALAR") => 1,
        Some("VEC2") => 2,
        Some("VEC3") => 3,
        Some("VEC4") => 4,
        _ => 16,
    };
    match number(&accessor["componentType"]) {
        5120 | 5121 => lanes,
        5122 | 5123 => 2 * lanes,
        _ => 4 * lanes,
    }
}

impl View<'_> {
    /// Runs are cut at whole strides, which keeps what is in them aligned.
    fn mark(&mut self, accessor: &Value) {
        let (start, size) = (number(&accessor["byteOffset"]), element_bytes(accessor));
        let steps = number(&accessor["count"]).saturating_sub(1);
        let length = steps.saturating_mul(self.stride.unwrap_or(size)).saturating_add(size);
        let (grain, all) = (self.stride.unwrap_or(4), self.bytes.len());
        let end = start.saturating_add(length).checked_next_multiple_of(grain).unwrap_or(all);
        self.runs.push((start / grain * grain).min(all)..end.min(all));
    }

    fn mark_all(&mut self) {
        self.runs.push(0..self.bytes.len());
    }

    fn merge_runs(&mut self) {
        // No accessor reads it, so it is an image or a compressed mesh.
        if self.runs.is_empty() {
            self.mark_all();
        }
        self.runs.order_by_key(|run| run.start);
        self.runs.dedup_by(|next, run| {
            let touches = next.start <= run.end;
            if touches {
                run.end = run.end.max(next.end);
            }
            touches
        });
    }

    /// Where the byte at `offset` lies once only the runs are left.
    fn moved(&self, offset: usize) -> usize {
        self.runs.iter().map(|run| offset.clamp(run.start, run.end) - run.start).sum()
    }
}

/// Every view of `json` must be used, and lie in `binary`. They are moved to the chunk that is returned.
pub(super) fn repack(json: &mut Value, binary: &[u8], unknown: &Unknown) -> Vec<u8> {
    let view = |view: &Value| View {
        bytes: &binary[number(&view["byteOffset"])..][..number(&view["byteLength"])],
        stride: Some(number(&view["byteStride"])).filter(|&stride| stride > 0),
        runs: Vec::new(),
    };
    let mut views = Vec::from_iter(items(&json["bufferViews"]).iter().map(view));
    let reach = unknown.reach(views.len());
    views[..reach].iter_mut().for_each(View::mark_all);
    visit(json, "accessors/*/sparse/*/bufferView", &mut |index| {
        at(&mut views, index).into_iter().for_each(View::mark_all);
    });
    for accessor in items(&json["accessors"]) {
        at(&mut views, &accessor["bufferView"]).into_iter().for_each(|view| view.mark(accessor));
    }
    views.iter_mut().for_each(View::merge_runs);

    visit(json, "accessors/*", &mut |accessor| {
        if let Some(view) = at(&mut views, &accessor["bufferView"]) {
            visit(accessor, "byteOffset", &mut |offset| {
                *offset = json!(view.moved(number(offset)))
            });
        }
    });
    let mut packed = Vec::new();
    for (index, View { bytes, runs, .. }) in views.into_iter().enumerate() {
        let start = packed.len();
        runs.into_iter().for_each(|run| packed.extend_from_slice(&bytes[run]));
        let view = &mut json["bufferViews"][index];
        (view["byteOffset"], view["byteLength"]) = (json!(start), json!(packed.len() - start));
        packed.resize(packed.len().next_multiple_of(4), 0);
    }
    packed
}
