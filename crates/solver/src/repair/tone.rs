//! A steady swing that is laid over a joint's own motion.

use std::{f64::consts::TAU, ops::Range};

use glam::DVec3;

/// Accelerations are taken over this long, so that noise does not drown a wobble.
const INSTANT_S: f64 = 1.0 / 30.0;
const STEP_HZ: f64 = 0.02;
/// A wobble may change its size and its pace over this long.
const STEADY_S: f64 = 1.5;

/// It is fitted to accelerations, in which the large, slow motion counts for little.
pub struct Tone {
    pub hertz: f64,
    fps: f64,
    stride: usize,
    /// On each frame. They are 0 where the ends are too near.
    accelerations: Vec<DVec3>,
    /// The frames that it is fitted to.
    frames: Range<usize>,
}

impl Tone {
    /// Where a wobble is looked for, if nobody says.
    pub const WOBBLE_HZ: [f64; 2] = [3.0, 6.5];

    pub(super) fn highest_hz(fps: f64) -> f64 {
        0.45 * fps / (INSTANT_S * fps).round().max(1.0)
    }

    /// Within a `band` of hertz and over `frames`, of the motion that takes these `steps` from frame 0. None where those are too few.
    pub fn strongest(
        steps: &[DVec3],
        fps: f64,
        frames: Range<usize>,
        band: [f64; 2],
    ) -> Option<Self> {
        let stride = (INSTANT_S * fps).round().max(1.0) as usize;
        let acceleration = |at: usize| {
            let both = steps.get(at.checked_sub(stride)?..at + stride)?;
            Some(both[stride..].iter().sum::<DVec3>() - both[..stride].iter().sum::<DVec3>())
        };
        let accelerations =
            (0..=steps.len()).map(|at| acceleration(at).unwrap_or_default()).collect();
        let frames =
            frames.start.max(stride)..frames.end.min((steps.len() + 1).saturating_sub(stride));
        let mut tone = Self { hertz: band[0], fps, stride, accelerations, frames };
        let all = (0..).map(|index| band[0] + STEP_HZ * f64::from(index));
        let power = |hertz| {
            tone.hertz = hertz;
            let [sine, cosine] = tone.parts(tone.frames.clone(), |_| 1.0);
            (hertz, sine.length_squared() + cosine.length_squared())
        };
        let within = all.take_while(|&hertz| hertz <= band[1].min(Self::highest_hz(fps)));
        tone.hertz = within.map(power).max_by(|a, b| a.1.total_cmp(&b.1))?.0;
        (tone.frames.len() as f64 * tone.hertz >= fps).then_some(tone)
    }

    fn wave(&self, at: usize, [sine, cosine]: [DVec3; 2]) -> DVec3 {
        let (a, b) = libm::sincos(TAU * self.hertz * at as f64 / self.fps);
        sine * a + cosine * b
    }

    /// How much of its sine and of its cosine the accelerations of `frames` have, by least squares.
    fn parts(&self, frames: Range<usize>, weight: impl Fn(usize) -> f64) -> [DVec3; 2] {
        let (mut products, mut sine, mut cosine) = (DVec3::ZERO, DVec3::ZERO, DVec3::ZERO);
        for at in frames.step_by(self.stride) {
            let ((a, b), weight) =
                (libm::sincos(TAU * self.hertz * at as f64 / self.fps), weight(at));
            products += weight * DVec3::new(a * a, a * b, b * b);
            sine += weight * a * self.accelerations[at];
            cosine += weight * b * self.accelerations[at];
        }
        let [aa, ab, bb] = products.to_array();
        let determinant = (aa * bb - ab * ab).max(0.05 * (aa + bb) * (aa + bb)).max(1e-12);
        [(sine * bb - cosine * ab) / determinant, (cosine * aa - sine * ab) / determinant]
    }

    /// The run of frames from which taking it out helps most.
    pub fn extent(&self) -> Range<usize> {
        let parts = self.parts(self.frames.clone(), |_| 1.0);
        let (mut best, mut most, mut start, mut sum) = (self.frames.clone(), 0.0, 0, 0.0);
        for (at, own) in self.accelerations.iter().enumerate() {
            sum += own.length_squared() - own.distance_squared(self.wave(at, parts));
            if sum <= 0.0 {
                (start, sum) = (at + 1, 0.0);
            } else if sum > most {
                (best, most) = (start..at + 1, sum);
            }
        }
        best
    }

    /// Its swing on each of `frames`.
    pub(super) fn followed(&self, frames: Range<usize>) -> Vec<DVec3> {
        let gain = 2.0 * libm::cos(TAU * self.hertz * self.stride as f64 / self.fps) - 2.0;
        let reach = (STEADY_S * self.fps).max(4.0) as usize;
        let hop = reach / 4;
        let near = |knot: usize| {
            let middle = (frames.start + knot * hop).clamp(self.frames.start, self.frames.end);
            let window = middle.saturating_sub(reach).max(self.frames.start)
                ..self.frames.end.min(middle + reach);
            self.parts(window, |at| 1.0 - at.abs_diff(middle) as f64 / reach as f64)
        };
        let knots = Vec::from_iter((0..frames.len() / hop + 2).map(near));
        let swing = |(index, at): (usize, usize)| {
            let [from, to] = [0, 1].map(|next| self.wave(at, knots[index / hop + next]));
            from.lerp(to, (index % hop) as f64 / hop as f64) / gain
        };
        frames.enumerate().map(swing).collect()
    }
}
