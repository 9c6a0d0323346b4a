//! Finds joint rotations for a body of which only the positions are known.

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    Limb,
    Role::{self, *},
    Side,
    math::{
        Angle, Turn, angle_about, arc, frame_from_up_and_left, horizontal, nearest_axis,
        percentile, slerp, smoothstep,
    },
};

use super::{
    builds::Build,
    hinge::Hinge,
    layouts::{Family, Layout},
};

/// A trunk whose bones differ from a build's by more than this share of their length is of another.
const OTHER_BUILD: f64 = 0.12;
/// The most that a rig's neck leans at rest.
const MOST_LEAN_DEG: f64 = 20.0;

/// Joints that a rigid part carries: a line along it, from between two of them, and a line across it.
#[derive(Clone, Copy)]
struct Markers {
    from: [usize; 2],
    to: usize,
    across: [usize; 2],
}

impl Markers {
    fn frame(self, at: &[DVec3]) -> Option<DQuat> {
        let along = at[self.to] - at[self.from[0]].midpoint(at[self.from[1]]);
        frame_from_up_and_left(along, at[self.across[0]] - at[self.across[1]])
    }
}

/// What shows how a joint is turned.
#[derive(Clone, Copy)]
enum Aim {
    Rigid(Markers),
    /// The joint at the end of its bone.
    At(usize),
    /// The same, and it takes this share of the turn from the hips to the chest.
    Spine(usize, f64),
    /// The rest of its limb.
    Limb(Hinge),
    /// The toes.
    Foot(usize),
    /// Nothing does, so it follows its parent.
    Nothing,
}

pub(super) struct Fit {
    layout: &'static Layout,
    aims: Vec<Aim>,
    /// The joint that carries the arms.
    chest: usize,
    /// Of each joint from its parent in a T-pose, with the take's mean bone lengths.
    pub(super) offsets: Vec<DVec3>,
    /// Where that puts them.
    t_pose: Vec<DVec3>,
    /// The axis that the legs usually lie along.
    up: DVec3,
}

fn aims(layout: &Layout, build: Build, chest: usize) -> Vec<Aim> {
    let find = |role| layout.find(role);
    let both = |left| Side::BOTH.map(|side| find(side.of(left)).unwrap_or_default());
    let parent = |index: usize| layout.joints[index].parent.unwrap_or_default();
    let back = Vec::from_iter([Spine, Chest, UpperChest].into_iter().filter_map(find));
    let at_only_child = |index| match layout.children(index)[..] {
        [child] => Aim::At(child),
        _ => Aim::Nothing,
    };
    let mut aims = Vec::from_iter((0..layout.joints.len()).map(at_only_child));
    for (step, pair) in back.windows(2).enumerate() {
        aims[pair[0]] = Aim::Spine(pair[1], (step + 1) as f64 / back.len() as f64);
    }
    // A rig's first spine joint may lie anywhere near the hips, unless its build is known.
    let above = back[usize::from(build == Build::Straight && back.len() > 2)];
    aims[0] =
        Aim::Rigid(Markers { from: both(LeftUpperLeg), to: above, across: both(LeftUpperLeg) });
    let across = both(if find(LeftShoulder).is_some() { LeftShoulder } else { LeftUpperArm });
    let (from, to) = find(Neck).map_or((parent(chest), chest), |neck| (chest, neck));
    aims[chest] = Aim::Rigid(Markers { from: [from; 2], to, across });
    for (limb, side) in Limb::EACH {
        let [Some(upper), Some(middle), Some(end)] = limb.roles(side).map(find) else { continue };
        let [toes, index, to, little] =
            [LeftToes, LeftIndexProximal, LeftMiddleProximal, LeftLittleProximal]
                .map(|left| find(side.of(left)));
        let toes = toes.filter(|_| limb == Limb::Leg);
        aims[upper] =
            Aim::Limb(Hinge::new(limb, [upper, middle, end], toes, &build.offsets_m(layout)));
        match (limb, toes, index.zip(little).zip(to)) {
            (Limb::Leg, Some(toes), _) => aims[end] = Aim::Foot(toes),
            (Limb::Arm, _, Some((across, to))) => {
                aims[end] = Aim::Rigid(Markers { from: [end; 2], to, across: across.into() })
            }
            _ => {}
        }
    }
    aims
}

/// The build that has a trunk of these `lengths`, whatever its size.
fn build_of(layout: &Layout, lengths: &[f64]) -> Build {
    let trunk = [Spine, Chest, UpperChest, Neck, Head, LeftUpperLeg, LeftShoulder, LeftUpperArm];
    let trunk = Vec::from_iter(trunk.into_iter().filter_map(|role| layout.find(role)));
    let misfit = |build: Build| {
        let offsets = build.offsets_m(layout);
        let pairs = || trunk.iter().map(|&joint| [lengths[joint], offsets[joint].length()]);
        let [own, theirs] = [0, 1].map(|which| pairs().map(|pair| pair[which]).sum::<f64>());
        pairs().map(|[a, b]| (a / own - b / theirs).abs()).sum::<f64>()
    };
    let known = [Build::Smpl, Build::SmplX].map(|build| (misfit(build), build));
    let fitting =
        known.into_iter().filter(|own| own.0 < OTHER_BUILD && layout.family == Family::Smpl);
    fitting.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Build::Straight, |(_, build)| build)
}

/// `way`, from an ankle to its toes, as steep as it is where the take has that foot lowest.
fn pitched_as_flat(way: DVec3, [ankle, toes]: [usize; 2], frames: &[&[DVec3]], up: DVec3) -> DVec3 {
    let low = percentile(frames.iter().map(|at| at[ankle].dot(up)), 0.3);
    let flat = frames.iter().filter(|at| at[ankle].dot(up) <= low);
    let rise = percentile(flat.map(|at| (at[toes] - at[ankle]).normalize_or_zero().dot(up)), 0.5);
    // Otherwise it is on tiptoe or lying down throughout.
    match (-0.65..-0.1).contains(&rise) {
        true => (horizontal(way).normalize_or_zero() * (1.0 - rise * rise).sqrt()).with_y(rise),
        false => way,
    }
}

impl Fit {
    /// `frames` are a sample of the take's.
    pub(super) fn new(layout: &'static Layout, frames: &[&[DVec3]]) -> Self {
        let parent = |index: usize| layout.joints[index].parent.unwrap_or(index);
        let bone = |at: &[DVec3], index: usize| at[index] - at[parent(index)];
        let lengths = Vec::from_iter((0..layout.joints.len()).map(|index| {
            frames.iter().map(|at| bone(at, index).length()).sum::<f64>() / frames.len() as f64
        }));
        let find = |role: Role| layout.find(role).unwrap_or_default();
        let build = build_of(layout, &lengths);
        let chest = parent(layout.find(LeftShoulder).unwrap_or(find(LeftUpperArm)));
        let aims = aims(layout, build, chest);

        let mut directions = build.offsets_m(layout);
        for (limb, side) in Limb::EACH {
            let along = if limb == Limb::Leg { DVec3::NEG_Y } else { DVec3::X * side.sign() };
            limb.roles(side)[1..].iter().for_each(|&role| directions[find(role)] = along);
        }
        for (index, joint) in layout.joints.iter().enumerate().filter(|own| own.1.role.is_none()) {
            // KIT has a joint within the foot.
            let is_in_foot = matches!(aims[parent(index)], Aim::Foot(_));
            let child = layout.children(index).pop().filter(|_| is_in_foot);
            directions[index] = directions[child.or(joint.parent).unwrap_or(index)];
        }
        // On an unknown build, the take's usual way of holding its head and shoulders is its neutral one.
        for index in (1..lengths.len()).filter(|_| build == Build::Straight) {
            let is_held =
                [index, parent(index)].map(|own| layout.joints[own].role).contains(&Some(Head))
                    || Side::BOTH.iter().any(|side| index == find(side.of(LeftUpperArm)));
            let joint_role = layout.joints[index].role;
            let carrier = if is_held { chest } else { parent(index) };
            if let (Aim::Rigid(markers), true) = (aims[carrier], carrier == 0 || carrier == chest) {
                let seen = |at: &&[DVec3]| Some(markers.frame(at)?.conjugate() * bone(at, index));
                let (straight, usual) =
                    (directions[index], frames.iter().filter_map(seen).sum::<DVec3>());
                // Past what a rig's own build explains, the head is really bowed or raised.
                let is_head_of_rig = joint_role == Some(Head) && layout.find(Neck).is_some();
                let share = if is_head_of_rig {
                    MOST_LEAN_DEG.to_radians() / straight.angle_from(usual)
                } else {
                    1.0
                };
                directions[index] =
                    slerp(DQuat::IDENTITY, arc(straight, usual), share.min(1.0)) * straight;
            }
        }
        let ankles = Side::BOTH.map(|side| find(side.of(LeftFoot)));
        let legs = frames.iter().map(|at| at[0] - at[ankles[0]].midpoint(at[ankles[1]]));
        let up = nearest_axis(legs.sum());
        for ankle in ankles {
            let Aim::Foot(toes) = aims[ankle] else { continue };
            directions[toes] = pitched_as_flat(directions[toes], [ankle, toes], frames, up);
        }
        let sized = |(way, length): (DVec3, &f64)| way.normalize_or(DVec3::Y) * *length;
        let offsets = Vec::from_iter(directions.into_iter().zip(&lengths).map(sized));
        let t_pose = layout.places(&offsets);
        Self { layout, aims, chest, offsets, t_pose, up }
    }

    fn rigid(&self, index: usize, at: &[DVec3]) -> Option<DQuat> {
        let Aim::Rigid(markers) = self.aims[index] else { return None };
        Some(markers.frame(at)? * markers.frame(&self.t_pose)?.conjugate())
    }

    /// How each joint is turned from the T-pose, when the joints are `at` these places.
    pub(super) fn turns(&self, at: &[DVec3]) -> Vec<DQuat> {
        let mut turns: Vec<DQuat> = Vec::with_capacity(at.len());
        for (index, joint) in self.layout.joints.iter().enumerate() {
            let carried = joint.parent.map_or(DQuat::IDENTITY, |parent| turns[parent]);
            let bones =
                |child: usize| (self.t_pose[child] - self.t_pose[index], at[child] - at[index]);
            let aimed = |from: DQuat, child| arc(from * bones(child).0, bones(child).1) * from;
            turns.push(match self.aims[index] {
                Aim::Nothing => carried,
                Aim::Rigid(_) => self.rigid(index, at).unwrap_or(carried),
                Aim::Spine(child, share) => {
                    let chest = self.rigid(self.chest, at).unwrap_or(carried);
                    aimed(slerp(turns[0], chest, share), child)
                }
                Aim::At(child) => {
                    // A forearm takes half of the roll of a hand whose knuckles are known.
                    let (own, axis) = (aimed(carried, child), bones(child).1.normalize_or_zero());
                    let hand = self.rigid(child, at).map_or(own, |hand| aimed(hand, child));
                    let roll = angle_about(axis, own * DVec3::Z, hand * DVec3::Z);
                    DQuat::about(axis, 0.5 * roll * smoothstep(3.0 - roll.abs())) * own
                }
                Aim::Limb(hinge) => hinge.rolled(aimed(carried, hinge.middle()), at),
                Aim::Foot(toes) => self.levelled(aimed(carried, toes), carried, bones(toes)),
            });
        }
        turns
    }

    /// A foot under an upright shin lies flat from side to side. One that leaned with the shin would stand on its edge.
    fn levelled(&self, foot: DQuat, shin: DQuat, (rest, now): (DVec3, DVec3)) -> DQuat {
        let frames =
            frame_from_up_and_left(now, self.up).zip(frame_from_up_and_left(rest, DVec3::Y));
        let is_under = smoothstep(((shin * DVec3::Y).dot(self.up) - 0.3) / 0.4);
        // On tiptoe, the toes no longer show which way the foot faces.
        let is_seen = smoothstep((now.normalize_or_zero().cross(self.up).length() - 0.55) / 0.3);
        frames.map_or(foot, |(now, rest)| {
            let level = now * rest.conjugate();
            // Toes that have passed under the ankle would turn the foot about.
            let is_ahead = smoothstep((level * DVec3::X).dot(foot * DVec3::X) / 0.5);
            slerp(foot, level, is_under * is_seen * is_ahead)
        })
    }
}
