use crate::stack::Memory;

/// A step through a long take costs up to a third more, since its keys are packed and not in the cache.
/// Its checkpoints stand that much closer, so that a seek takes no longer.
fn closest_interval(frames: u64) -> u64 {
    if frames < 1 << 16 { 32 } else { 24 }
}

/// Copies of the solver's memory at evenly spaced frames, unbroken from the first.
///
/// Every slot is made up front, so that recording during a step allocates nothing.
pub(crate) struct Checkpoints {
    first_frame: u64,
    interval: u64,
    /// Each with its size in bytes.
    slots: Vec<(Memory, usize)>,
    recorded: usize,
    used_bytes: usize,
    budget_bytes: usize,
}

impl Checkpoints {
    /// The interval doubles until the slots up to `last_frame` fit in `budget_bytes`.
    pub(crate) fn new(first: &Memory, last_frame: u64, budget_bytes: usize) -> Self {
        let (span, size) = (last_frame - first.frame, first.size_bytes());
        let mut interval = closest_interval(span);
        while span / interval >= (budget_bytes / size).max(2) as u64 {
            interval *= 2;
        }
        let slots = Vec::from_iter((0..=span / interval).map(|_| (first.duplicate(), size)));
        let used_bytes = slots.len() * size;
        Self { first_frame: first.frame, interval, slots, recorded: 1, used_bytes, budget_bytes }
    }

    /// Keeps `memory` if its frame is the next one due.
    pub(crate) fn offer(&mut self, memory: &Memory) {
        if Some(memory.frame) != self.next_due() {
            return;
        }
        let (slot, size) = &mut self.slots[self.recorded];
        slot.copy_from(memory);
        self.used_bytes -= std::mem::replace(size, memory.size_bytes());
        self.used_bytes += *size;
        self.recorded += 1;
        // A state on the heap can grow as the take plays.
        while self.used_bytes > self.budget_bytes && self.slots.len() > 2 {
            self.drop_every_other();
        }
    }

    fn drop_every_other(&mut self) {
        self.slots = std::mem::take(&mut self.slots).into_iter().step_by(2).collect();
        self.used_bytes = self.slots.iter().map(|(_, size)| size).sum();
        (self.interval, self.recorded) = (2 * self.interval, self.recorded.div_ceil(2));
    }

    pub(crate) fn forget_after(&mut self, frame: u64) {
        let kept = (frame - self.first_frame) / self.interval + 1;
        self.recorded = self.recorded.min(kept as usize);
    }

    /// The first frame that should have a checkpoint and has none yet.
    pub(crate) fn next_due(&self) -> Option<u64> {
        (self.recorded < self.slots.len())
            .then(|| self.first_frame + self.recorded as u64 * self.interval)
    }

    /// The last one at or before `frame`, or else the first.
    pub(crate) fn at_or_before(&self, frame: u64) -> &Memory {
        let index = frame.saturating_sub(self.first_frame) / self.interval;
        &self.slots[index.min(self.recorded as u64 - 1) as usize].0
    }
}
