//! One clip, as an FBX's animation stack with one layer.

use glam::DVec3;
use stillpoint_motion::{Pose, Rate};

use super::{
    objects::Objects,
    records::Value::*,
    skeleton::{Model, PROPERTIES},
};
use crate::{
    fbx::stated,
    write::{Play, track::Keys},
};

const TICKS_A_SECOND: f64 = 46_186_158_000.0;
const AXES: [&str; 3] = ["d|X", "d|Y", "d|Z"];
/// The flag of a key that leads to the next in a straight line.
const LINEAR: i32 = 4;
/// Two slopes, the two usual tangent weights as one number, and the velocities. Straight keys use none.
const KEY_DATA: [u32; 4] = [0, 0, 0x0d05_0d05, 0];

pub(super) struct Stack {
    pub(super) name: String,
    pub(super) rate: Rate,
    pub(super) frames: usize,
    /// Each is of a model and one of [`PROPERTIES`], by their places.
    pub(super) tracks: Vec<(usize, usize, Keys)>,
}

impl Stack {
    pub(super) fn of(name: &str, rate: Rate, play: &Play, models: &[Model], rest: &Pose) -> Self {
        let at_rest = Vec::from_iter(models.iter().map(|model| model.values(rest, DVec3::ZERO)));
        let (mut values, mut frames) = (at_rest.clone(), 0);
        let mut keys = vec![<[Keys; 3]>::default(); models.len()];
        play(&mut |pose| {
            frames += 1;
            for ((model, values), keys) in models.iter().zip(&mut values).zip(&mut keys) {
                *values = model.values(pose, values[1]);
                (0..3).for_each(|at| keys[at].push(&values[at].as_vec3().to_array()));
            }
        });
        let mut tracks = Vec::new();
        for (model, keys) in keys.into_iter().enumerate() {
            for (property, keys) in keys.into_iter().enumerate() {
                // A bone with no curves would stay as the clip before this one left it.
                // And three.js would take a scale from the bind pose, which has none.
                let own = &models[model];
                let is_needed = own.is_bone && (property < 2 || own.bone_scale != 1.0);
                if is_needed || !keys.is_always(&at_rest[model][property].as_vec3().to_array()) {
                    tracks.push((model, property, keys));
                }
            }
        }
        Self { name: name.replace(char::is_control, " "), rate, frames, tracks }
    }

    fn time_of(&self, frame: usize) -> i64 {
        (self.rate.seconds_at(frame as u64) * TICKS_A_SECOND).round() as i64
    }

    pub(super) fn end(&self) -> i64 {
        self.time_of(self.frames.saturating_sub(1))
    }

    /// `ids` are those of the models.
    pub(super) fn write(&self, objects: &mut Objects, ids: &[i64]) {
        let stack = objects.open(["AnimationStack", "AnimStack", ""], &self.name);
        let (start, end) = ([Long(0)], [Long(self.end())]);
        objects.file.properties(&[
            (["LocalStart", "KTime", "Time", ""], &start),
            (["LocalStop", "KTime", "Time", ""], &end),
            (["ReferenceStart", "KTime", "Time", ""], &start),
            (["ReferenceStop", "KTime", "Time", ""], &end),
            ([stated::PROPERTY, "KString", "", "U"], &[Text(&self.rate.to_string())]),
        ]);
        objects.file.close();
        let layer = objects.open(["AnimationLayer", "AnimLayer", ""], "BaseLayer");
        objects.close_under(stack, "");

        let all = Vec::from_iter(0..self.frames);
        let ends = [0, self.frames.saturating_sub(1)];
        let [all, ends] = [&all[..], &ends[..self.frames.min(2)]].map(|frames| {
            (frames, Vec::from_iter(frames.iter().map(|&frame| self.time_of(frame).to_le_bytes())))
        });
        for (model, property, keys) in &self.tracks {
            let (frames, times) = if keys.changes() { &all } else { &ends };
            let firsts = [0, 1, 2].map(|axis| [Double(keys.at(0)[axis].into())]);
            let kind = ["T", "R", "S"][*property];
            let node = objects.open(["AnimationCurveNode", "AnimCurveNode", ""], kind);
            let rows = [0, 1, 2].map(|axis| ([AXES[axis], "Number", "", "A"], &firsts[axis][..]));
            objects.file.properties(&rows);
            objects.close_under(layer, "");
            objects.connect(node, ids[*model], PROPERTIES[*property]);
            for axis in 0..3 {
                let values =
                    Vec::from_iter(frames.iter().map(|&at| keys.at(at)[axis].to_le_bytes()));
                objects.open(["AnimationCurve", "AnimCurve", ""], "");
                let file = &mut objects.file;
                file.leaf("Default", &firsts[axis]);
                file.ints(&[("KeyVer", 4008)]);
                for (name, kind, bytes) in [
                    ("KeyTime", b'l', times.as_flattened()),
                    ("KeyValueFloat", b'f', values.as_flattened()),
                    ("KeyAttrFlags", b'i', &LINEAR.to_le_bytes()),
                    ("KeyAttrDataFloat", b'f', KEY_DATA.map(u32::to_le_bytes).as_flattened()),
                    ("KeyAttrRefCount", b'i', &(frames.len() as i32).to_le_bytes()),
                ] {
                    file.leaf(name, &[Array(kind, bytes)]);
                }
                objects.close_under(node, AXES[axis]);
            }
        }
    }
}
