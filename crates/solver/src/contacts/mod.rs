//! When each foot is on the ground. Labelled once from the take, before any solving.

mod label;
mod settings;

use glam::DVec3;
pub use settings::{ContactOverride, ContactSettings};
use stillpoint_motion::{Body, Role, Side, math::horizontal};

use crate::{Take, foot::Foot, glide::Glide};

/// A run of frames through which a foot should hold still.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub start: u64,
    /// Included.
    pub end: u64,
    /// The height of the ground here: 0, unless the foot is on a step.
    pub(crate) ground_m: f64,
    /// The correction at `start` that spreads the contact's slide evenly to both sides.
    pub(crate) entry: Glide,
}

/// The contacts of both feet, each in order.
#[derive(Clone, Debug, Default)]
pub struct Contacts([Vec<Contact>; 2]);

impl Contacts {
    /// Labels the take on its own body, `source`, and measures each contact on `character`.
    pub fn label(take: &Take, source: &Body, character: &Body, settings: &ContactSettings) -> Self {
        let mut contacts = Self::default();
        let feet = |body| Some([Foot::of(body, Side::Left)?, Foot::of(body, Side::Right)?]);
        let Some((source_feet, ghost_feet)) = feet(source).zip(feet(character)) else {
            return contacts;
        };
        let [source_trails, ghost_trails] = trails(take, source_feet, ghost_feet);
        let mut labels = label::label(&source_trails, take.rate(), source.size(), settings);
        for side in Side::BOTH {
            let down = &mut labels[side as usize];
            for edit in
                settings.overrides.iter().filter(|edit| edit.joint == side.of(Role::LeftFoot))
            {
                let frames = down
                    .iter_mut()
                    .zip(0..)
                    .filter(|(_, frame)| (edit.start..=edit.end).contains(frame));
                frames.for_each(|(label, _)| *label = edit.contact);
            }
            let step_m = 2.0 * settings.height_m * character.size();
            let measure = |run| measure(&ghost_trails[side as usize], run, take, step_m);
            contacts.0[side as usize] = label::runs(down, true).map(measure).collect();
        }
        contacts
    }

    pub fn of_foot(&self, side: Side) -> &[Contact] {
        &self.0[side as usize]
    }

    pub(crate) fn current_or_next(&self, side: Side, frame: u64) -> Option<&Contact> {
        let contacts = self.of_foot(side);
        contacts.get(contacts.partition_point(|contact| contact.end < frame))
    }
}

/// For each frame: X and Z are how far a foot has slid in all, and Y is its height.
type Trail = Vec<DVec3>;

/// The trails of both feet, for the source and then for the ghost.
fn trails(take: &Take, source_feet: [Foot; 2], ghost_feet: [Foot; 2]) -> [[Trail; 2]; 2] {
    let (mut source, mut ghost) = take.rest_poses();
    let mut trails: [[Trail; 2]; 2] = Default::default();
    let mut earlier = None;
    for frame in 0..=take.last_frame() {
        take.pose(frame, &mut source, &mut ghost);
        let treads = [
            source_feet.map(|foot| foot.tread(&source)),
            ghost_feet.map(|foot| foot.tread(&ghost)),
        ];
        let before = earlier.replace(treads).unwrap_or(treads);
        for (index, trail) in trails.as_flattened_mut().iter_mut().enumerate() {
            let tread = treads.as_flattened()[index];
            let slid = trail.last().copied().unwrap_or_default()
                + tread.slide_since(&before.as_flattened()[index]);
            trail.push(slid.with_y(tread.height()));
        }
    }
    trails
}

fn measure(trail: &[DVec3], run: std::ops::Range<usize>, take: &Take, step_m: f64) -> Contact {
    let held = &trail[run.clone()];
    let (low, high) =
        held.iter().fold((held[0], held[0]), |(low, high), &p| (low.min(p), high.max(p)));
    let ground_m = if low.y > step_m { low.y } else { 0.0 };
    let anchor = horizontal(low.midpoint(high)) + DVec3::Y * ground_m;

    // Differences over a thirtieth of a second keep the noise of fast captures out.
    let stride = take.rate().frames_in(1.0 / 30.0).max(1);
    let stride_s = take.rate().seconds_at(stride);
    let [first, second, third] =
        [0, 1, 2].map(|n| anchor - held[(n * stride as usize).min(held.len() - 1)]);
    let acceleration = (third - 2.0 * second + first) / (stride_s * stride_s);
    let velocity = (second - first) / stride_s - acceleration * stride_s / 2.0;
    let entry = Glide { position: first, velocity, acceleration };
    Contact { start: run.start as u64, end: run.end as u64 - 1, ground_m, entry }
}
