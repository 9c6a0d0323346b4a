use glam::DVec3;
use serde::{Deserialize, Serialize};
use stillpoint_motion::{
    Body, Pose, Role, Side, Sole,
    math::{horizontal, smoothstep},
};

/// A foot of one body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Foot {
    sole: Sole,
    node: usize,
    /// How far the sole may press into the floor: as far as leaves the toe joint well above it.
    pub(crate) cushion_m: f64,
    /// The ball bears the weight alone once it is less than this above the heel.
    roll_height_m: f64,
}

/// Where a foot's sole is on one frame, in the world.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Tread {
    pub(crate) heel: DVec3,
    /// Lowered to the sole, so that its height is 0 on the floor.
    pub(crate) ball: DVec3,
    /// 0 while the foot rocks on its heel, and 1 when it is flat or on its ball.
    pub(crate) on_ball: f64,
    #[serde(default)]
    pub(crate) ankle: DVec3,
}

impl Foot {
    pub(crate) fn of(body: &Body, side: Side) -> Option<Self> {
        let (sole, size) = (body.sole(side)?, body.size());
        Some(Self {
            sole,
            node: body.roles().get(side.of(Role::LeftFoot))?,
            cushion_m: (sole.ball_height_m - 0.015 * size).clamp(0.005 * size, 0.02 * size),
            roll_height_m: 0.04 * size,
        })
    }

    pub(crate) fn tread(&self, pose: &Pose) -> Tread {
        let [heel, ball] = self.sole.points(pose);
        let on_ball = smoothstep(2.0 - (ball.y - heel.y) / self.roll_height_m);
        Tread { heel, ball, on_ball, ankle: pose.position(self.node) }
    }
}

impl Tread {
    /// The height of the heel or of the ball, whichever is lower.
    pub(crate) fn lowest(&self) -> f64 {
        self.heel.y.min(self.ball.y)
    }

    /// About how far it has turned on the floor, in radians.
    pub(crate) fn swivel_since(&self, earlier: &Tread) -> f64 {
        let [from, to] = [earlier, self].map(|tread| horizontal(tread.ball - tread.heel));
        from.cross(to).y / (from.length() * to.length()).max(1e-6)
    }

    /// How far the point that bears the weight has moved over the floor. Rolling is no slide.
    pub(crate) fn slide_since(&self, earlier: &Tread) -> DVec3 {
        horizontal((self.heel - earlier.heel).lerp(self.ball - earlier.ball, self.on_ball))
    }
}
