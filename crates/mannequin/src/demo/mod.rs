//! The demo take: a pole routine, by a performer whose proportions are not the mannequin's.

mod feet;
mod keys;
mod performer;
mod routine;

use std::sync::{Arc, LazyLock};

use glam::DVec3;
use stillpoint_motion::{
    Capsule, Clip, Curve, Interpolation, KeyGrid, Model, Pose, Property, Rate, Track,
};

use self::performer::Performer;

/// The pole of the routine, in the take's own coordinates.
pub const DEMO_POLE: Capsule = Capsule {
    ends: [DVec3::ZERO, DVec3::new(0.0, routine::POLE_HEIGHT_M, 0.0)],
    radius_m: routine::POLE_RADIUS_M,
};

/// A model with one clip and no mesh.
pub fn demo() -> Model {
    // Each changed setting opens it again.
    static DEMO: LazyLock<Model> = LazyLock::new(perform);
    DEMO.clone()
}

fn perform() -> Model {
    let (rate, performer) = (Rate::DEFAULT, Performer::new());
    let keys = rate.frames_in(routine::DURATION_S) as usize + 1;
    let grid = KeyGrid { rate, start_s: 0.0, step_s: rate.seconds_at(1), keys };
    let times_s = grid.times_s();
    let poses: Vec<Pose> = times_s.iter().map(|&time_s| performer.pose_at(time_s)).collect();

    let track = |node: usize, property, values: Vec<f64>| {
        let width = values.len() / keys;
        let curve = Curve::new(times_s.clone(), values, width, Interpolation::Linear);
        Track { node, property, curve: curve.expect("the routine is finite") }
    };
    let locals = |node: usize| poses.iter().map(move |pose| pose.locals()[node]);
    let travel =
        track(0, Property::Translation, locals(0).flat_map(|l| l.translation.to_array()).collect());
    let turns = (0..poses[0].locals().len()).map(|node| {
        track(node, Property::Rotation, locals(node).flat_map(|l| l.rotation.to_array()).collect())
    });
    let clip = Clip {
        name: Some("Pole routine".into()),
        tracks: turns.chain([travel]).collect(),
        grid: Some(grid),
    };
    Model { clips: vec![Arc::new(clip)], ..performer.model }
}
