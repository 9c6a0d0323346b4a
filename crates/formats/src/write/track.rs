//! The keys of one property, as they come. Most never change, and those take no memory.

#[derive(Clone, Default)]
pub(super) struct Keys {
    /// Only the first key, for as long as all are alike.
    values: Vec<f32>,
    width: usize,
    count: usize,
}

impl Keys {
    pub(super) fn push(&mut self, key: &[f32]) {
        let is_same = |(own, new): (&f32, &f32)| own.to_bits() == new.to_bits();
        if self.count == 0 {
            (self.values, self.width) = (key.into(), key.len());
        } else if self.changes() {
            self.values.extend_from_slice(key);
        } else if !self.values.iter().zip(key).all(is_same) {
            self.values = self.values.repeat(self.count);
            self.values.extend_from_slice(key);
        }
        self.count += 1;
    }

    pub(super) fn changes(&self) -> bool {
        self.values.len() > self.width
    }

    pub(super) fn is_always(&self, key: &[f32]) -> bool {
        self.values.chunks(self.width.max(1)).all(|own| own == key)
    }

    pub(super) fn at(&self, frame: usize) -> &[f32] {
        &self.values[if self.changes() { frame * self.width } else { 0 }..][..self.width]
    }
}
