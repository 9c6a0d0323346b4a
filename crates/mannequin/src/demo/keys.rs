/// Seconds and values, joined by a curve that flows through them and never overshoots.
pub(super) struct Keys(pub(super) &'static [(f64, f64)]);

impl Keys {
    pub(super) fn at(&self, time_s: f64) -> f64 {
        let keys = self.0;
        let next = keys.partition_point(|key| key.0 <= time_s);
        if next == 0 || next == keys.len() {
            return keys[next.saturating_sub(1)].1;
        }
        let (from, to) = (keys[next - 1], keys[next]);
        let (length_s, t) = (to.0 - from.0, (time_s - from.0) / (to.0 - from.0));
        let u = 1.0 - t;
        let tangents = self.slope(next - 1) * u - self.slope(next) * t;
        from.1 + (to.1 - from.1) * t * t * (3.0 - 2.0 * t) + tangents * length_s * t * u
    }

    /// For keys in degrees.
    pub(super) fn radians_at(&self, time_s: f64) -> f64 {
        self.at(time_s).to_radians()
    }

    /// Level at the ends and at each turning point.
    fn slope(&self, index: usize) -> f64 {
        let Some([before, key, after]) = self.0.get(index.wrapping_sub(1)..index + 2) else {
            return 0.0;
        };
        let (into, out) =
            ((key.1 - before.1) / (key.0 - before.0), (after.1 - key.1) / (after.0 - key.0));
        if into * out > 0.0 { 2.0 * into * out / (into + out) } else { 0.0 }
    }
}
