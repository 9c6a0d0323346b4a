use glam::{DQuat, DVec3};
use stillpoint_motion::math::smoothstep;

pub(super) const DURATION_S: f64 = 20.0;
const SAMPLES_A_SECOND: f64 = 240.0;

/// Seconds, metres a second and degrees to the left: out, round, back, a turn on the spot, and home.
const KEYS: [[f64; 3]; 12] = [
    [0.0, 0.0, 0.0],
    [0.7, 0.0, 0.0],
    [2.0, 1.1, 0.0],
    [3.5, 1.1, 0.0],
    [7.0, 0.9, 180.0],
    [8.5, 1.1, 180.0],
    [10.2, 0.0, 180.0],
    [12.6, 0.0, 45.0],
    [13.8, 1.0, 45.0],
    [17.0, 0.9, -90.0],
    [19.0, 0.0, -20.0],
    [DURATION_S, 0.0, -20.0],
];

/// Where the performer is over the floor, and which way they face.
pub(super) struct Route {
    positions: Vec<DVec3>,
}

impl Route {
    pub(super) fn new() -> Self {
        let mut route = Self { positions: vec![DVec3::ZERO] };
        for sample in 0..(DURATION_S * SAMPLES_A_SECOND) as usize {
            let time_s = sample as f64 / SAMPLES_A_SECOND;
            let velocity = route.heading(time_s) * DVec3::Z * route.speed_mps(time_s);
            route.positions.push(route.positions[sample] + velocity / SAMPLES_A_SECOND);
        }
        route
    }

    pub(super) fn position(&self, time_s: f64) -> DVec3 {
        let place = time_s.clamp(0.0, DURATION_S) * SAMPLES_A_SECOND;
        let sample = (place as usize).min(self.positions.len() - 2);
        self.positions[sample].lerp(self.positions[sample + 1], place - sample as f64)
    }

    pub(super) fn speed_mps(&self, time_s: f64) -> f64 {
        eased(1, time_s)
    }

    pub(super) fn heading(&self, time_s: f64) -> DQuat {
        DQuat::from_rotation_y(eased(2, time_s).to_radians())
    }
}

fn eased(column: usize, time_s: f64) -> f64 {
    let next = KEYS.partition_point(|key| key[0] <= time_s).clamp(1, KEYS.len() - 1);
    let (from, to) = (KEYS[next - 1], KEYS[next]);
    from[column] + (to[column] - from[column]) * smoothstep((time_s - from[0]) / (to[0] - from[0]))
}
