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

/// A dark band where the eyes would be, which shows where the head faces.
pub(super) fn visor(armature: &Armature) -> Clay {
    let mut clay = Clay::new(armature.body.size(), 0.01);
    let at = |x| skull(armature) + dvec3(x, -0.008, 0.042) * armature.body.size();
    clay.add(Role::Head, [at(-0.012), at(0.012)], [0.056; 2], 0.01)
        .squash(DQuat::IDENTITY, dvec3(1.0, 0.5, 0.98));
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
        (joint.y + 0.05 * size).clamp(shoulders.y + 0.235 * size, shoulders.y + 0.29 * size);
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
    let mut section = |ends, radii: [f64; 2], half_width: f64, melt| {
        clay.add(Role::Hips, ends, radii, melt)
            .squash(DQuat::IDENTITY, dvec3(half_width / radii[0], 1.0, 1.0));
    };
    section([at(0.05, -0.01), at(0.2, -0.005)], [0.098, 0.088], hips, 0.01);
    section([at(0.25, 0.0), at(0.5, 0.005)], [0.08, 0.08], 0.108, 0.04);
    section([at(0.8, 0.008), at(0.6, 0.012)], [0.104, 0.094], chest, 0.04);
    for side in Side::BOTH {
        let seat = at(-0.02, -0.04) + DVec3::X * side.sign() * 0.062 * size;
        clay.add(Role::Hips, [seat; 2], [0.072; 2], 0.025);
    }
}

fn head(armature: &Armature, clay: &mut Clay) {
    let at = |offset: DVec3| skull(armature) + offset * armature.body.size();
    let collar = middle(armature, Limb::Arm) - DVec3::Z * 0.015 * armature.body.size();
    clay.add(Role::Neck, [collar, at(dvec3(0.0, -0.08, -0.018))], [0.052, 0.042], 0.03);
    clay.add(Role::Head, [at(DVec3::ZERO); 2], [0.092; 2], 0.012)
        .squash(DQuat::IDENTITY, dvec3(0.83, 1.0, 1.03));
    let jaw = [at(dvec3(0.0, -0.025, 0.02)), at(dvec3(0.0, -0.095, 0.048))];
    clay.add(Role::Head, jaw, [0.064, 0.03], 0.02);
}

fn arm(armature: &Armature, side: Side, clay: &mut Clay) {
    let [shoulder, elbow, wrist] = armature.limb(Limb::Arm, side);
    let [upper, lower, _] = Limb::Arm.roles(side);
    let nape = middle(armature, Limb::Arm) + dvec3(0.0, 0.025, -0.02) * armature.body.size();
    clay.add(
        side.of(Role::LeftShoulder),
        [nape.lerp(shoulder, 0.3), nape.lerp(shoulder, 0.8)],
        [0.04, 0.04],
        0.03,
    );
    clay.add(upper, [shoulder, shoulder.lerp(elbow, 0.3)], [0.052, 0.044], 0.018);
    clay.add(upper, [shoulder.lerp(elbow, 0.5), elbow], [0.042, 0.032], 0.012);
    clay.add(lower, [elbow, elbow.lerp(wrist, 0.25)], [0.031, 0.037], 0.008);
    clay.add(lower, [elbow.lerp(wrist, 0.28), elbow.lerp(wrist, 0.96)], [0.036, 0.022], 0.004);
}

fn leg(armature: &Armature, side: Side, clay: &mut Clay) {
    let [hip, knee, ankle] = armature.limb(Limb::Leg, side);
    let [upper, lower, _] = Limb::Leg.roles(side);
    let forward = DVec3::Z * armature.body.size();
    let thigh = hip.lerp(knee, 0.3) + forward * 0.01;
    clay.add(upper, [hip.lerp(knee, 0.04), thigh], [0.074, 0.076], 0.02);
    clay.add(upper, [thigh, knee], [0.075, 0.047], 0.005);
    let calf = knee.lerp(ankle, 0.3) - forward * 0.012;
    clay.add(lower, [knee, calf], [0.045, 0.053], 0.01);
    clay.add(lower, [calf, ankle], [0.052, 0.027], 0.005);
}

fn foot(armature: &Armature, side: Side, clay: &mut Clay) {
    let (body, role) = (armature.body, side.of(Role::LeftFoot));
    let (size, ankle) = (body.size(), armature.limb(Limb::Leg, side)[2]);
    let to_ball = horizontal(body.joint_from_body(role).conjugate() * body.sole(side).ball_m);
    let forward = to_ball.normalize_or(DVec3::Z) * size;
    let above_floor =
        |point: DVec3, height: f64| point.with_y(ankle.y - body.ankle_height_m() + height * size);
    let heel = above_floor(ankle - forward * 0.02, 0.027);
    let ball = above_floor(ankle + to_ball.clamp_length(0.1 * size, 0.17 * size), 0.015);
    let flat = dvec3(1.0, 0.55, 0.8);
    clay.add(role, [ankle, heel], [0.028, 0.034], 0.012);
    clay.add(role, [ankle, ball], [0.029, 0.022], 0.015);
    clay.add(role, [heel, ball], [0.03, 0.042], 0.015).squash(DQuat::IDENTITY, flat);
    let tip = above_floor(ball + forward * 0.045, 0.012);
    clay.add(side.of(Role::LeftToes), [ball, tip], [0.041, 0.031], 0.004)
        .squash(DQuat::IDENTITY, flat);
}
