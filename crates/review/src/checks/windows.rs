//! From readings to a few windows, one for each fault.

use stillpoint_motion::{Role, Skeleton, Sorting};

use super::{
    Measurements, Reading, Subject,
    definition::Extent,
    film::MARGIN_S,
    reading::{Detail, Jump},
};
use crate::document::CheckId;

/// Readings of one joint that are closer in time than this are one fault.
const MERGE_GAP_S: f64 = 0.25;

impl Measurements {
    /// The windows in which `check` passes `share` of its limit, the worst first.
    pub(crate) fn windows(&self, check: CheckId, share: f64, subject: &Subject) -> Vec<Reading> {
        windows_of(self.readings(check).iter(), check, share, subject)
    }

    /// The same, of the readings that touch frames `first` to `last`.
    pub(crate) fn windows_within(
        &self,
        check: CheckId,
        share: f64,
        frames: [u64; 2],
        subject: &Subject,
    ) -> Vec<Reading> {
        windows_of(self.within(check, frames), check, share, subject)
    }
}

fn windows_of<'a>(
    readings: impl Iterator<Item = &'a Reading>,
    check: CheckId,
    share: f64,
    subject: &Subject,
) -> Vec<Reading> {
    let mut over: Vec<Reading> = readings.filter(|own| own.ratio() > share).copied().collect();
    let place = |reading: &Reading| {
        ((check.traits().extent != Extent::Body).then_some(reading.joint), reading.is_sideways())
    };
    over.order_by_key(|reading| (place(reading), reading.start));
    let (mut windows, gap) = (Vec::<Reading>::new(), subject.rate.frames_in(MERGE_GAP_S));
    for reading in over {
        match windows.last_mut() {
            Some(last) if place(last) == place(&reading) && reading.start <= last.end + gap => {
                last.absorb(&reading);
            }
            _ => windows.push(reading),
        }
    }
    if check.traits().carrier_share.is_some() {
        windows = under_their_carriers(
            windows,
            subject.instant() as u64,
            &subject.rig.source.model.skeleton,
        );
    }
    if check.traits().is_sudden || check.traits().is_at_seam {
        windows = as_one_where_all_over(windows, subject.instant() as u64);
    }
    windows.order_by(|a, b| b.severity.total_cmp(&a.severity));
    windows
}

impl Reading {
    /// A brief fault of the hips does not account for a long one of a hand, nor a long and faint
    /// one for a short and violent one.
    fn accounts_for(&self, other: &Self, skeleton: &Skeleton) -> bool {
        let covers = |a: &Self, b: &Self| 3 * (a.end - a.start + 2) >= b.end - b.start;
        let carries = self.joint.carries(other.joint, skeleton);
        let is_alongside = self.joint.limb().is_some_and(|limb| other.joint.limb() == Some(limb));
        let share = self.check.traits().carrier_share.unwrap_or(1.0);
        let leads = match carries {
            true => self.severity >= share * other.severity,
            // Such as two fingers, or a wrist that flicks as its elbow twitches.
            false if other.joint.carries(self.joint, skeleton) => {
                other.severity < share * self.severity
            }
            false => is_alongside && self.severity >= other.severity,
        };
        leads && covers(self, other) && (covers(other, self) || other.severity <= self.severity)
    }

    fn absorb(&mut self, other: &Self) {
        // A bend plane that turns back and forth is the cause of its joint's shaking, and says more.
        let rank = |reading: &Self| {
            let is_plane = matches!(reading.detail, Detail::Turns(_)) && reading.ratio() > 1.0;
            let fits = !is_plane || self.joint.limb().is_some();
            // Limbs that stop with the whole body also seem to run straight, and for a little longer.
            let is_stop =
                matches!(reading.detail, Detail::Held(words) if words.contains("whole body"));
            (
                fits,
                is_plane && reading.joint == self.joint,
                matches!(reading.detail, Detail::Jump(Jump::Sticks, ..)),
                reading.detail.severity(reading.ratio()) * if is_stop { 1.3 } else { 1.0 },
            )
        };
        let told = if rank(other) > rank(self) { *other } else { *self };
        let (start, end) = (self.start.min(other.start), self.end.max(other.end));
        // A stop that two passages each saw a part of lasts as long as both.
        let is_one_stop = matches!(told.detail, Detail::Held(_))
            && (self.joint, self.detail) == (other.joint, other.detail)
            && (self.value.max(other.value) >= MARGIN_S)
            && self.frames_from(other.start, other.end) == 0;
        let longer = if is_one_stop {
            (end + 1 - start) as f64 / (told.end + 1 - told.start) as f64
        } else {
            1.0
        };
        *self = Self {
            value: told.value * longer,
            joint: self.joint,
            start,
            end,
            severity: self.severity.max(other.severity),
            ..told
        };
    }
}

/// A popping thigh takes its shin and foot along, and that is one fault: the thigh's.
fn under_their_carriers(
    mut windows: Vec<Reading>,
    slack: u64,
    skeleton: &Skeleton,
) -> Vec<Reading> {
    windows.order_by_key(|window| (window.start, window.joint));
    let (mut done, mut open) = (Vec::new(), Vec::<Reading>::new());
    for mut window in windows {
        done.extend(open.extract_if(.., |earlier| earlier.end + slack < window.start));
        let carrier = open.iter_mut().find(|earlier| earlier.accounts_for(&window, skeleton));
        if let Some(carrier) = carrier {
            carrier.absorb(&window);
            continue;
        }
        let carrier = window;
        open.extract_if(.., |earlier| carrier.accounts_for(earlier, skeleton))
            .for_each(|carried| window.absorb(&carried));
        open.push(window);
    }
    done.extend(open);
    done
}

/// What happens to three or more limbs at once happens to the whole body.
fn as_one_where_all_over(mut windows: Vec<Reading>, slack: u64) -> Vec<Reading> {
    windows.order_by_key(|window| window.start);
    let mut merged = Vec::new();
    for together in
        windows.chunk_by(|a, b| b.start - a.start <= slack && a.end.abs_diff(b.end) <= slack)
    {
        let is_first_there = |&index: &usize| {
            together[..index].iter().all(|other| other.joint.limb() != together[index].joint.limb())
        };
        if (0..together.len()).filter(is_first_there).count() < 3 {
            merged.extend(together);
            continue;
        }
        let mut whole = Reading { joint: Role::Hips.into(), ..together[0] };
        together.iter().for_each(|window| whole.absorb(window));
        merged.push(whole);
    }
    merged
}
