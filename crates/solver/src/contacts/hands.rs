use glam::DVec3;
use stillpoint_motion::{Body, Capsule, Role, Side};

use super::{Contact, ContactSettings, Surface, runs};
use crate::Take;

/// Each hand's contacts. `bodies` are the source's and the character's.
pub(super) fn label(
    take: &Take,
    bodies: [&Body; 2],
    props: &[Capsule],
    settings: &ContactSettings,
) -> Option<[Vec<Contact>; 2]> {
    let palms = |body: &Body| Some([body.palm(Side::Left)?, body.palm(Side::Right)?]);
    let (source_palms, palms) =
        (palms(bodies[0]).filter(|_| !props.is_empty())?, palms(bodies[1])?);
    let mut paths: [(Vec<DVec3>, Vec<DVec3>, Vec<_>); 2] = Default::default();
    take.in_outline(bodies, Role::is_major).for_each_frame(|source, ghost| {
        for (hand, (in_source, in_ghost, turns)) in paths.iter_mut().enumerate() {
            in_source.push(take.retargeted_point(source_palms[hand].position(source)));
            in_ghost.push(palms[hand].position(ghost));
            turns.push(palms[hand].turn(ghost));
        }
    });

    let (rate, size) = (take.rate(), bodies[1].size());
    Some(Side::BOTH.map(|side| {
        let (in_source, in_ghost, turns) = &paths[side as usize];
        // A character of other proportions may miss a prop that the performer clearly held.
        let distance = |prop: &Capsule, frame: usize| {
            let [source, ghost] =
                [in_source, in_ghost].map(|path| Capsule::ball(path[frame], 0.0).distance_to(prop));
            source.min(ghost)
        };
        let nearest = |frame| {
            (0..props.len())
                .min_by(|&a, &b| distance(&props[a], frame).total_cmp(&distance(&props[b], frame)))
        };
        let excess = |(frame, velocity): (usize, DVec3)| {
            let near = props.iter().map(|prop| distance(prop, frame)).fold(f64::MAX, f64::min);
            (near / settings.grip_distance_m).max(velocity.length() / settings.grip_speed_mps)
                / size
        };
        let excesses = runs::velocities(in_source, rate).into_iter().enumerate().map(excess);
        let contact = |run: std::ops::Range<usize>| {
            let (palm, index) =
                (in_ghost[run.start], nearest(run.start.midpoint(run.end - 1)).unwrap_or_default());
            let surface = Surface::Prop { index, palm, turn: turns[run.start] };
            let entry = runs::entry(&in_ghost[run.clone()], palm, rate);
            Contact { start: run.start as u64, end: run.end as u64 - 1, surface, entry }
        };
        runs::label(excesses, side.of(Role::LeftHand), rate, settings)
            .into_iter()
            .map(contact)
            .collect()
    }))
}
