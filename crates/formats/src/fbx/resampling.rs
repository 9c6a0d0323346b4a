//! Where a take's curves need more keys than ufbx gives them, or fewer.

use glam::DQuat;
use stillpoint_motion::math::Angle;
use ufbx::{BakedKeyFlags, BakedQuat, ExtrapolationMode, Interpolation};

/// ufbx takes keys this close for an exporter's samples, and by default draws a line between them.
const CLOSE_KEYS_S: f64 = 1.0 / 19.5;
/// The most keys that either kind of resampling here may add to a take.
pub(super) const MOST_ADDED_KEYS: f64 = 8e6;
/// How much longer than the short way a turn between close keys may be, and still be meant.
const LONGEST_DETOUR_DEG: f64 = 10.0;

/// Each with the element that it drives.
fn curves(anim: &ufbx::Anim) -> impl Iterator<Item = (&ufbx::Element, &ufbx::AnimCurve)> {
    let props = (&anim.layers).into_iter().flat_map(|layer| &layer.anim_props);
    props.flat_map(|prop| {
        prop.anim_value.curves.iter().flatten().map(|own| (&*prop.element, &**own))
    })
}

/// The seconds between close keys, over all animated properties, or 0 if none of them is cubic.
pub(super) fn close_cubics_s(anim: &ufbx::Anim) -> f64 {
    let (mut total_s, mut has_cubic) = (0.0, false);
    for span in curves(anim).flat_map(|(_, curve)| curve.keyframes.windows(2)) {
        let length_s = span[1].time - span[0].time;
        if length_s <= CLOSE_KEYS_S {
            // A property's three curves share its keys.
            total_s += length_s / 3.0;
            has_cubic |= span[0].interpolation == Interpolation::Cubic;
        }
    }
    if has_cubic { total_s } else { 0.0 }
}

/// Leaves out the samples between close keys where the Euler angles jump, as from 179° to -179°.
///
/// The curve spins there, but nobody meant it to, and an engine that samples each frame never does.
pub(super) fn without_euler_jumps(keys: &[BakedQuat]) -> Vec<&BakedQuat> {
    let angle = |from: &BakedQuat, to: &BakedQuat| {
        let [from, to] = [from.value, to.value].map(|q| DQuat::from_xyzw(q.x, q.y, q.z, q.w));
        from.angle_from(to).to_degrees()
    };
    let (mut kept, mut start) = (Vec::with_capacity(keys.len()), 0);
    for (index, key) in keys.iter().enumerate() {
        if key.flags.has_any(BakedKeyFlags::KEYFRAME) {
            let span = &keys[start..=index];
            let is_sample = |key: &BakedQuat| {
                !key.flags.has_any(BakedKeyFlags::STEP_LEFT | BakedKeyFlags::STEP_RIGHT)
            };
            if span.len() > 2
                && key.time - span[0].time <= CLOSE_KEYS_S
                && span[1..span.len() - 1].iter().all(is_sample)
            {
                let path_deg: f64 = span.windows(2).map(|pair| angle(&pair[0], &pair[1])).sum();
                if path_deg > angle(&span[0], key) + LONGEST_DETOUR_DEG {
                    kept.truncate(kept.len() - (span.len() - 2));
                }
            }
            start = index;
        }
        kept.push(key);
    }
    kept
}

/// Where a take's curves repeat, mirror or slope on beyond their keys. ufbx bakes nothing there.
#[derive(Default)]
pub(super) struct Extrapolation {
    /// By element, where it has such curves: the times between which none of them extrapolates.
    keyed_s: Vec<Option<[f64; 2]>>,
    range_s: [f64; 2],
    fps: f64,
}

impl Extrapolation {
    /// Within `range_s`, to be sampled at `fps`. None if that would take too many keys.
    pub(super) fn of(
        scene: &ufbx::Scene,
        anim: &ufbx::Anim,
        range_s: [f64; 2],
        fps: f64,
    ) -> Option<Self> {
        let mut found = Self { keyed_s: vec![None; scene.elements.count], range_s, fps };
        for (element, curve) in curves(anim).filter(|(_, curve)| curve.keyframes.count > 1) {
            let edge = |beyond: &ufbx::Extrapolation, key_s, else_s| {
                if beyond.mode == ExtrapolationMode::Constant { else_s } else { key_s }
            };
            let start_s = edge(&curve.pre_extrapolation, curve.min_time, range_s[0]);
            let end_s = edge(&curve.post_extrapolation, curve.max_time, range_s[1]);
            if start_s > range_s[0] || end_s < range_s[1] {
                found.narrow(element.element_id, [start_s, end_s]);
            }
        }
        // A layer's weight moves every node, and a helper's scale those below its parent.
        for node in &scene.nodes {
            let mut follow = |cause: &ufbx::Element| {
                if let Some(keyed_s) = found.keyed_s[cause.element_id as usize] {
                    found.narrow(node.element.element_id, keyed_s);
                }
            };
            (&anim.layers).into_iter().for_each(|layer| follow(&layer.element));
            let parent = node.parent.as_deref();
            for above in [parent, parent.and_then(|parent| parent.inherit_scale_node.as_deref())] {
                if let Some(helper) = above.and_then(|above| above.scale_helper.as_deref()) {
                    follow(&helper.element);
                }
            }
        }
        // A node has three tracks, and one blend shape that repeats gives keys to all beside it.
        let mut shapes = (&scene.blend_channels).into_iter();
        let has_shapes =
            shapes.any(|shape| found.keyed_s[shape.element.element_id as usize].is_some());
        let tracks = 3 * found.keyed_s.iter().flatten().count()
            + usize::from(has_shapes) * scene.blend_channels.count;
        let keys = tracks as f64 * (range_s[1] - range_s[0]) * fps;
        (keys <= MOST_ADDED_KEYS).then_some(found)
    }

    fn narrow(&mut self, element_id: u32, [start_s, end_s]: [f64; 2]) {
        let own = self.keyed_s[element_id as usize].get_or_insert(self.range_s);
        *own = [own[0].max(start_s), own[1].min(end_s)];
    }

    /// The times at which `element` needs more keys, in order.
    pub(super) fn times_s(&self, element: &ufbx::Element) -> Vec<f64> {
        let Some(&Some([start_s, end_s])) = self.keyed_s.get(element.element_id as usize) else {
            return Vec::new();
        };
        let [first, last] = self.range_s.map(|time_s| time_s * self.fps);
        let times_s = (first.floor() as i64..=last.ceil() as i64).map(|at| at as f64 / self.fps);
        times_s.filter(|&time_s| time_s <= start_s || time_s >= end_s).collect()
    }
}
