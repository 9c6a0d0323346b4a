use glam::{DQuat, DVec3, dvec3};
use stillpoint_motion::{Limb, Role, Side, math::horizontal};

use super::{armature::Armature, clay::Clay};

/// All but the hands and the visor.
pub(super) fn body(armature: &Armature) -> Clay {
    let mut clay = Clay::new(armature.body.size(), 0.035);
    trunk(armature, &mut clay);
    head(armature, &mut clay);
    for side in Side::BOTH {
        arm(armature, side, &mut clay);
        leg(armature, side, &mut clay);
        foot(armature, side, &mut clay);
    }
    clay.floor_m = armature.limb(Limb::Leg, Side::Left)[2].y - armature.body.ankle_height_m();
    clay
}

/// A dark face plate, which shows where the head faces.
pub(super) fn visor(armature: &Armature) -> Clay {
    let mut clay = Clay::new(armature.body.size(), 0.01);
    let centre = skull(armature) + dvec3(0.0, -0.014, 0.03) * armature.body.size();
    clay.add(Role::Head, [centre; 2], &[0.072], 0.01)
        .squash(DQuat::IDENTITY, dvec3(1.0, 0.55, 1.04));
    clay
}

fn middle(armature: &Armature, limb: Limb) -> DVec3 {
    armature.limb(limb, Side::Left)[0].midpoint(armature.limb(limb, Side::Right)[0])
}

/// The centre of the braincase. Rigs disagree on where the head joint is, so it is only a bound.
fn skull(armature: &Armature) -> DVec3 {
    let (shoulders, size) = (middle(armature, Limb::Arm), armature.body.size());
    let joint = armature.position(Role::Head).unwrap_or(shoulders);
    let height =
        (joint.y + 0.05 * size).clamp(shoulders.y + 0.225 * size, shoulders.y + 0.27 * size);
    joint.midpoint(shoulders).with_y(height) + DVec3::Z * 0.012 * size
}

fn trunk(armature: &Armature, clay: &mut Clay) {
    let size = armature.body.size();
    let (pelvis, shoulders) = (middle(armature, Limb::Leg), middle(armature, Limb::Arm));
    let at = |share: f64, forward: f64| pelvis.lerp(shoulders, share) + DVec3::Z * forward * size;
    let half_width =
        |limb| (armature.limb(limb, Side::Left)[0] - middle(armature, limb)).length() / size;
    let hips = (half_width(Limb::Leg) + 0.055).clamp(0.13, 0.17);
    let chest = (half_width(Limb::Arm) - 0.04).clamp(0.115, 0.16);
    let depths = [0.1, 0.098, 0.086, 0.082, 0.094, 0.11, 0.106];
    let widths = [hips, hips, 0.122, 0.108, 0.122, chest, chest];
    let stretch: Vec<f64> = widths.iter().zip(depths).map(|(width, depth)| width / depth).collect();
    clay.add(Role::Hips, [at(0.06, -0.012), at(0.84, 0.006)], &depths, 0.01).widen(&stretch);
    for side in Side::BOTH {
        let seat = at(0.0, -0.042) + DVec3::X * side.sign() * 0.06 * size;
        clay.add(Role::Hips, [seat; 2], &[0.07], 0.03);
    }
}

fn head(armature: &Armature, clay: &mut Clay) {
    let at = |offset: DVec3| skull(armature) + offset * armature.body.size();
    let collar = middle(armature, Limb::Arm) - DVec3::Z * 0.012 * armature.body.size();
    clay.add(Role::Neck, [collar, at(dvec3(0.0, -0.07, -0.016))], &[0.066, 0.044, 0.044], 0.035);
    clay.add(Role::Head, [at(DVec3::ZERO); 2], &[0.092], 0.015)
        .squash(DQuat::IDENTITY, dvec3(0.84, 0.95, 1.04));
    let face = at(dvec3(0.0, -0.05, 0.028));
    clay.add(Role::Head, [face; 2], &[0.062], 0.03).squash(DQuat::IDENTITY, dvec3(0.88, 1.25, 1.0));
}

fn arm(armature: &Armature, side: Side, clay: &mut Clay) {
    let [shoulder, elbow, wrist] = armature.limb(Limb::Arm, side);
    let [upper, lower, _] = Limb::Arm.roles(side);
    let nape = middle(armature, Limb::Arm) + dvec3(0.0, 0.04, -0.018) * armature.body.size();
    let slope = [nape.lerp(shoulder, 0.2), nape.lerp(shoulder, 0.72)];
    clay.add(side.of(Role::LeftShoulder), slope, &[0.038], 0.04);
    let deltoid = shoulder.lerp(elbow, 0.03);
    clay.add(upper, [deltoid, elbow], &[0.052, 0.052, 0.043, 0.044, 0.037, 0.032], 0.02);
    let forearm = [elbow, elbow.lerp(wrist, 0.96)];
    clay.add(lower, forearm, &[0.031, 0.04, 0.036, 0.028, 0.023, 0.022], 0.002);
}

fn leg(armature: &Armature, side: Side, clay: &mut Clay) {
    let [hip, knee, ankle] = armature.limb(Limb::Leg, side);
    let [upper, lower, _] = Limb::Leg.roles(side);
    clay.add(
        upper,
        [hip.lerp(knee, 0.06), knee],
        &[0.075, 0.082, 0.077, 0.066, 0.053, 0.047],
        0.022,
    );
    clay.add(lower, [knee, ankle], &[0.048, 0.045, 0.047, 0.039, 0.031, 0.027, 0.028], 0.002);
    let behind = DVec3::NEG_Z * 0.016 * armature.body.size();
    let calf = [knee.lerp(ankle, 0.2) + behind, knee.lerp(ankle, 0.55) + behind];
    clay.add(lower, calf, &[0.036, 0.044, 0.018], 0.02);
}

fn foot(armature: &Armature, side: Side, clay: &mut Clay) {
    let (body, role) = (armature.body, side.of(Role::LeftFoot));
    let (size, ankle) = (body.size(), armature.limb(Limb::Leg, side)[2]);
    let to_ball = horizontal(body.ankle_to_ball(side));
    let forward = to_ball.normalize_or(DVec3::Z) * size;
    let above_floor =
        |point: DVec3, height: f64| point.with_y(ankle.y - body.ankle_height_m() + height * size);
    let heel = above_floor(ankle - forward * 0.02, 0.027);
    let ball = above_floor(ankle + to_ball.clamp_length(0.1 * size, 0.17 * size), 0.015);
    let flat = dvec3(1.0, 0.55, 0.8);
    clay.add(role, [ankle, heel], &[0.028, 0.034], 0.012);
    clay.add(role, [ankle, ball], &[0.029, 0.022], 0.015);
    clay.add(role, [heel, ball], &[0.03, 0.042], 0.015).squash(DQuat::IDENTITY, flat);
    let tip = above_floor(ball + forward * 0.045, 0.012);
    clay.add(side.of(Role::LeftToes), [ball, tip], &[0.041, 0.031], 0.004)
        .squash(DQuat::IDENTITY, flat);
}
