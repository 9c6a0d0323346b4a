use glam::{DMat3, DQuat, DVec3};
use stillpoint_motion::Role;

/// A tapered capsule, which may be squashed along the axes of its body part.
pub(super) struct Lump {
    pub(super) owner: Role,
    ends: [DVec3; 2],
    radii_m: [f64; 2],
    unsquash: DMat3,
    thinnest: f64,
    /// The width of the fillet where it meets the lumps added before it.
    melt_m: f64,
}

impl Lump {
    /// Only near the surface is this a true distance.
    pub(super) fn distance(&self, point: DVec3) -> f64 {
        let (point, axis) =
            (self.unsquash * (point - self.ends[0]), self.unsquash * (self.ends[1] - self.ends[0]));
        let along = (point.dot(axis) / axis.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let radius = self.radii_m[0] + (self.radii_m[1] - self.radii_m[0]) * along;
        (point.distance(axis * along) - radius) * self.thinnest
    }

    /// Scales the lump along its part's left, up and forward axes, which `turn` gives.
    pub(super) fn squash(&mut self, turn: DQuat, scale: DVec3) -> &mut Self {
        self.unsquash = DMat3::from_diagonal(scale.recip()) * DMat3::from_quat(turn.conjugate());
        self.thinnest = scale.min_element();
        self
    }

    fn reach_m(&self) -> f64 {
        let widest =
            self.unsquash.inverse().to_cols_array_2d().map(|axis| DVec3::from(axis).length());
        self.radii_m[0].max(self.radii_m[1]) * DVec3::from(widest).max_element() + self.melt_m
    }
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
        radii_m: [f64; 2],
        melt_m: f64,
    ) -> &mut Lump {
        let (radii_m, melt_m) = (radii_m.map(|radius| radius * self.size), melt_m * self.size);
        self.lumps.push_mut(Lump {
            owner,
            ends,
            radii_m,
            unsquash: DMat3::IDENTITY,
            thinnest: 1.0,
            melt_m,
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
