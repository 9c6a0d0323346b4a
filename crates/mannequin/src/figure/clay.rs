use glam::{DMat3, DQuat, DVec3};
use stillpoint_motion::Role;

/// A capsule whose radius follows a smooth profile. It may be squashed along its part's axes.
pub(super) struct Lump {
    pub(super) owner: Role,
    ends: [DVec3; 2],
    /// Evenly spaced from end to end.
    radii_m: Vec<f64>,
    /// Likewise: its width over its depth.
    widths: Vec<f64>,
    unsquash: DMat3,
    thinnest: f64,
    /// The width of the fillet where it meets the lumps added before it.
    melt_m: f64,
}

impl Lump {
    /// Only near the surface is this a true distance.
    pub(super) fn distance(&self, point: DVec3) -> f64 {
        let point = self.unsquash * (point - self.ends[0]);
        let axis = self.unsquash * (self.ends[1] - self.ends[0]);
        let along = (point.dot(axis) / axis.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let out = (point - axis * along) / DVec3::new(profile(&self.widths, along), 1.0, 1.0);
        (out.length() - profile(&self.radii_m, along)) * self.thinnest
    }

    /// Scales the lump along its part's left, up and forward axes, which `turn` gives.
    pub(super) fn squash(&mut self, turn: DQuat, scale: DVec3) {
        self.unsquash = DMat3::from_diagonal(scale.recip()) * DMat3::from_quat(turn.conjugate());
        self.thinnest = scale.min_element();
    }

    /// Stretches an upright lump sideways, by factors of at least 1 from end to end.
    pub(super) fn widen(&mut self, widths: &[f64]) {
        self.widths = widths.to_vec();
    }

    fn reach_m(&self) -> f64 {
        let most = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
        1.1 * most(&self.radii_m) * most(&self.widths) + self.melt_m
    }
}

/// A cubic B-spline over evenly spaced `values`, level at both ends so that a cap shows no crease.
fn profile(values: &[f64], along: f64) -> f64 {
    let last = values.len() - 1;
    if last == 0 {
        return values[0];
    }
    let index = ((along * last as f64) as usize).min(last - 1);
    let (t, u) = (along * last as f64 - index as f64, index as f64 + 1.0 - along * last as f64);
    let mirrored = [index.abs_diff(1), index, index + 1, last - last.abs_diff(index + 2)];
    let [before, from, to, after] = mirrored.map(|index| values[index]);
    let inner = |x: f64| 4.0 + x * x * (3.0 * x - 6.0);
    (before * u * u * u + from * inner(t) + to * inner(u) + after * t * t * t) / 6.0
}

/// Lumps melted into one solid. Radii and fillets are given for an adult.
pub(super) struct Clay {
    pub(super) lumps: Vec<Lump>,
    size: f64,
    /// How far apart two lumps' surfaces can be and still share a vertex between their joints.
    pub(super) weight_blend_m: f64,
    /// The solid is cut flat below this height.
    pub(super) floor_m: f64,
}

impl Clay {
    pub(super) fn new(size: f64, weight_blend_m: f64) -> Self {
        Self { lumps: Vec::new(), size, weight_blend_m: weight_blend_m * size, floor_m: f64::MIN }
    }

    pub(super) fn add(
        &mut self,
        owner: Role,
        ends: [DVec3; 2],
        radii_m: &[f64],
        melt_m: f64,
    ) -> &mut Lump {
        self.lumps.push_mut(Lump {
            owner,
            ends,
            radii_m: radii_m.iter().map(|radius| radius * self.size).collect(),
            widths: vec![1.0],
            unsquash: DMat3::IDENTITY,
            thinnest: 1.0,
            melt_m: melt_m * self.size,
        })
    }

    /// Negative inside.
    pub(super) fn distance(&self, point: DVec3) -> f64 {
        let solid = self
            .lumps
            .iter()
            .fold(f64::MAX, |solid, lump| smooth_min(solid, lump.distance(point), lump.melt_m));
        -smooth_min(-solid, point.y - self.floor_m, 0.01 * self.size)
    }

    pub(super) fn bounds(&self) -> (DVec3, DVec3) {
        let ends = self.lumps.iter().flat_map(|lump| lump.ends.map(|end| (end, lump.reach_m())));
        ends.fold((DVec3::MAX, DVec3::MIN), |(low, high), (end, reach)| {
            (low.min(end - reach), high.max(end + reach))
        })
    }
}

fn smooth_min(a: f64, b: f64, width: f64) -> f64 {
    let overlap = (width - (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap / (4.0 * width)
}
