//! Foot contacts under a tree, whose future is not known: each clip's own, blended by weight.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{Progress, Rate, Role, Run, RunState, Side};

use super::{Contact, Contacts, Surface};
use crate::{corrector::LOOK_AHEAD_S, glide::Glide, relief::Relief};

/// A landing that was not seen coming is put off by this much, so that the foot can glide into it.
const LEAST_NOTICE_S: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Stance {
    #[default]
    Up,
    Landing {
        in_frames: u32,
    },
    /// With the share of the foot's slide that is cancelled.
    Down {
        is_new: bool,
        share: f64,
    },
}

/// How the feet stand on one frame of a run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Footing {
    feet: [Stance; 2],
    pub(crate) floor_velocity_mps: DVec3,
    #[serde(default)]
    pub(crate) relief: Relief,
}

impl Footing {
    /// Its end is not known, and is given as the earliest that it can be.
    pub(crate) fn contact(&self, side: Side, frame: u64) -> Option<Contact> {
        let (start, share) = match self.feet[side as usize] {
            Stance::Up => return None,
            Stance::Landing { in_frames } => (frame + u64::from(in_frames), 1.0),
            Stance::Down { is_new, share } => (frame.saturating_sub((!is_new).into()), share),
        };
        let (surface, entry) = (Surface::Ground { share }, Glide::default());
        Some(Contact { start, end: start.max(frame), surface, entry })
    }
}

impl Contacts {
    /// The share of its slide to cancel, if the foot is down in most of what is playing.
    fn bearing(&self, run: &Run, progress: &Progress, side: Side, frame: u64) -> Option<f64> {
        let (mut down, mut shares) = (0.0, 0.0);
        for part in run.contributions(progress) {
            let (contacts, at) =
                (&self.clips[part.reel].contacts[side as usize], part.frame.round() as u64);
            let contact = contacts.get(contacts.partition_point(|contact| contact.end < at));
            if let Some(&Contact { surface: Surface::Ground { share }, .. }) =
                contact.filter(|c| c.start <= at)
            {
                (down, shares) = (down + part.weight, shares + part.weight * share);
            }
        }
        let given = self.overrides.iter().rfind(|edit| {
            edit.joint == side.of(Role::LeftFoot) && (edit.start..=edit.end).contains(&frame)
        });
        match given {
            Some(edit) => edit.contact.then_some(1.0),
            None => (down > 0.5).then(|| shares / down),
        }
    }

    /// On `frame`, after `before`. With none, as it would be had the run begun earlier.
    pub(crate) fn footing(
        &self,
        run: &Run,
        state: &RunState,
        frame: u64,
        rate: Rate,
        before: Option<Footing>,
    ) -> Footing {
        if self.clips.is_empty() {
            return Footing::default();
        }
        // For each foot: in how many frames it is next down, and its share then.
        let (mut next, mut ahead) = ([None; 2], state.progress);
        for frames in 0..=rate.frames_in(LOOK_AHEAD_S) {
            for (side, next) in
                Side::BOTH.into_iter().zip(&mut next).filter(|(_, next)| next.is_none())
            {
                *next = self
                    .bearing(run, &ahead, side, frame + frames)
                    .map(|share| (frames as u32, share));
            }
            if next.iter().all(Option::is_some) {
                break;
            }
            run.foresee(&mut ahead);
        }
        let stance = |foot: usize| {
            let Some((frames, share)) = next[foot] else { return Stance::Up };
            let soonest = match before.map(|before| before.feet[foot]) {
                None => 0,
                Some(Stance::Down { .. }) if frames == 0 => {
                    return Stance::Down { is_new: false, share };
                }
                // A landing may draw near at twice the pace of time, but cannot leap.
                Some(Stance::Landing { in_frames }) => in_frames.saturating_sub(2),
                Some(_) => rate.frames_in(LEAST_NOTICE_S) as u32,
            };
            match frames.max(soonest) {
                0 => Stance::Down { is_new: true, share },
                in_frames => Stance::Landing { in_frames },
            }
        };
        let floors = run.contributions(&state.progress).map(|part| {
            run.turn_of(state, &part)
                * self.clips[part.reel].floor_velocity_mps
                * part.speed
                * part.weight
        });
        let relief = run.contributions(&state.progress).fold(Relief::default(), |sum, part| {
            sum.plus(&self.clips[part.reel].reliefs.at(part.frame), part.weight)
        });
        Footing { feet: [0, 1].map(stance), floor_velocity_mps: floors.sum(), relief }
    }

    /// Lists the contacts and the floor's velocity of a whole run, for checks and for the timeline.
    pub(super) fn observe(&mut self, run: &Run, rate: Rate, last_frame: u64) {
        let (mut state, mut before) = (run.start(), None);
        for frame in 0..=last_frame {
            let footing = self.footing(run, &state, frame, rate, before);
            for (side, seen) in Side::BOTH.into_iter().zip(&mut self.feet.contacts) {
                match (footing.contact(side, frame), seen.last_mut()) {
                    (Some(contact), _) if contact.start == frame => seen.push(contact),
                    (Some(contact), Some(last)) if contact.start < frame => last.end = frame,
                    _ => {}
                }
            }
            self.floors_mps.push(footing.floor_velocity_mps);
            before = Some(footing);
            run.advance(&mut state, frame + 1);
        }
    }
}
