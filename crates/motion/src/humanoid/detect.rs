//! Guesses roles: the limbs first, then the trunk between them and the digits beyond them.

use super::{Finger, Limb, Role, Roles, Side, limbs_by_name, limbs_by_shape, names::Name};
use crate::{Clip, Model, Pose, Skeleton, Transform, math::percentile};

/// A skeleton, as the guessers see it.
pub(super) struct Clues<'a> {
    pub(super) skeleton: &'a Skeleton,
    pub(super) names: Vec<Name>,
    is_joint: Vec<bool>,
    /// Whether any vertex has each node as its heaviest joint.
    pub(super) carries_skin: Vec<bool>,
}

impl<'a> Clues<'a> {
    fn new(model: &'a Model) -> Self {
        let skeleton = &*model.skeleton;
        let name = |node: &crate::Node| Name::parse(node.name.as_deref().unwrap_or_default());
        let mut is_joint = vec![true; skeleton.nodes().len()];
        // In a skinned model, a mesh that is named after a limb is not that limb's joint.
        if model.parts.iter().any(|part| part.skin.is_some()) {
            for part in &model.parts {
                is_joint[part.node] = !skeleton.children(part.node).is_empty();
            }
        }
        let mut carries_skin = vec![false; is_joint.len()];
        for (part, skin) in model.parts.iter().filter_map(|part| Some((part, part.skin.as_ref()?)))
        {
            for primitive in part.primitives.iter() {
                for vertex in 0..primitive.positions.len() {
                    carries_skin
                        [skin.joints[usize::from(primitive.influences_of(vertex)[0].joint)].0] =
                        true;
                }
            }
        }
        Self {
            skeleton,
            names: skeleton.nodes().iter().map(name).collect(),
            is_joint,
            carries_skin,
        }
    }

    /// Parents first.
    pub(super) fn joints(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.skeleton.order().iter().copied().filter(|&node| self.is_joint[node])
    }

    /// The joints below `ancestor` that are no helpers, parents first.
    fn below(&self, ancestor: usize) -> impl Iterator<Item = usize> {
        let nodes = self.skeleton.subtree(ancestor)[1..].iter().copied();
        nodes.filter(|&node| self.is_joint[node] && !self.names[node].is_helper)
    }

    /// The joints between two nodes that are no helpers.
    fn between(&self, ancestor: usize, node: usize) -> Vec<usize> {
        let mut path = self.skeleton.path(ancestor, node);
        path.retain(|&on_path| on_path != node && !self.names[on_path].is_helper);
        path
    }
}

impl Roles {
    /// The file's own, or else guessed from names, then from shape. What does not stand like a person gets no roles.
    pub fn detect(model: &Model, clip: &Clip) -> Roles {
        if let Some(roles) = model.declared.as_ref().and_then(|declared| declared.roles.clone()) {
            return roles;
        }
        let clues = Clues::new(model);
        let rest = Pose::rest(&model.skeleton, Transform::IDENTITY);
        let mut named = Roles::default();
        for (limb, side) in Limb::EACH {
            limbs_by_name::find(&clues, limb, side, &mut named);
        }
        // A mesh is modelled in its rest pose, but a bare skeleton's can be any heap of bones.
        let survey = if model.has_mesh() { Vec::new() } else { clip.survey(&rest) };
        let stands = |roles: &Roles| {
            // One leg will do, since a dancer may keep the other in the air throughout.
            let upright = |pose: &Pose| {
                roles.uprightness(Side::Left, pose).max(roles.uprightness(Side::Right, pose))
            };
            let in_take = percentile(survey.iter().map(upright), 0.75);
            roles.leg_length(&rest) > 0.0 && upright(&rest).max(in_take) > 0.75
        };
        let by_shape = |pose: &Pose| complete(&clues, limbs_by_shape::find(&clues, pose)?, &rest);
        complete(&clues, named, &rest)
            .or_else(|| by_shape(&rest).filter(|roles| roles.is_standing_pose(&rest)))
            .or_else(|| by_shape(survey.first().unwrap_or(&rest)))
            .filter(stands)
            .unwrap_or_default()
    }

    /// Whether the bones that bend the torso's skin lie beside those with roles, as in a control rig.
    pub fn leaves_spine_behind(&self, model: &Model) -> bool {
        let clues = Clues::new(model);
        let spine: Vec<_> = clues
            .joints()
            .filter(|&node| clues.carries_skin[node] && clues.names[node].is(&["spine"]))
            .collect();
        let is_led = |&node: &usize| {
            self.get(Role::Spine).is_some_and(|base| clues.skeleton.is_within(node, base))
        };
        spine.len() > 1 && !spine.iter().any(is_led)
    }
}

fn complete(clues: &Clues, mut roles: Roles, rest: &Pose) -> Option<Roles> {
    let fork = |left: Role| {
        clues.skeleton.common_ancestor(roles.get(left)?, roles.get(Side::Right.of(left))?)
    };
    let (leg_fork, arm_fork) = (fork(Role::LeftUpperLeg)?, fork(Role::LeftUpperArm)?);
    let fork = clues.skeleton.common_ancestor(leg_fork, arm_fork)?;
    // A Biped hangs its thighs from the first spine joint, one below the pelvis.
    let is_pelvis = |&node: &usize| clues.names[node].is(&["hips", "hip", "pelvis"]);
    roles.set(Role::Hips, clues.skeleton.lineage(fork).take(2).find(is_pelvis).or(Some(fork)));
    find_trunk(clues, fork, arm_fork, &mut roles, rest);
    for side in Side::BOTH {
        let clavicles = clues.between(arm_fork, roles.get(side.of(Role::LeftUpperArm))?);
        roles.set(side.of(Role::LeftShoulder), clavicles.first().copied());
        find_toes(clues, side, &mut roles, rest);
        find_fingers(clues, side, &mut roles);
    }
    roles.first_missing().is_none().then_some(roles)
}

fn find_trunk(clues: &Clues, base: usize, arm_fork: usize, roles: &mut Roles, rest: &Pose) {
    let mut spine = clues.skeleton.path(base, arm_fork);
    spine.retain(|&node| !clues.names[node].is(&["hips", "pelvis", "neck"]));
    let chosen = match spine[..] {
        [first, .., last] if spine.len() > 3 => vec![first, spine[(spine.len() - 1) / 2], last],
        _ => spine,
    };
    for (role, &node) in [Role::Spine, Role::Chest, Role::UpperChest].into_iter().zip(&chosen) {
        roles.set(role, Some(node));
    }
    let top = chosen.last().copied().unwrap_or(base);
    let named = clues.below(top).find(|&node| clues.names[node].is(&["head"]));
    let Some(head) = named.or_else(|| unnamed_head(clues, arm_fork, roles, rest)) else { return };
    roles.set(Role::Head, Some(head));
    let necks = clues.between(top, head);
    let named_neck = necks.iter().find(|&&node| clues.names[node].is(&["neck"]));
    roles.set(Role::Neck, named_neck.or(necks.first()).copied());
    let face = [
        (Role::LeftEye, Some(Side::Left), "eye"),
        (Role::RightEye, Some(Side::Right), "eye"),
        (Role::Jaw, None, "jaw"),
    ];
    for (role, side, word) in face {
        let fits = |&node: &usize| clues.names[node].side == side && clues.names[node].is(&[word]);
        roles.set(role, clues.below(head).find(fits));
    }
}

/// Where the branch that rises highest between the arms ends or forks, within three joints.
fn unnamed_head(clues: &Clues, arm_fork: usize, roles: &Roles, rest: &Pose) -> Option<usize> {
    let arms = [Role::LeftUpperArm, Role::RightUpperArm].map(|role| roles.get(role));
    let is_arm = |branch| arms.iter().flatten().any(|&arm| clues.skeleton.is_within(arm, branch));
    let height = |node| rest.position(node).dot(roles.trunk(rest));
    let branches =
        clues.below(arm_fork).filter(|&n| clues.skeleton.parent(n) == Some(arm_fork) && !is_arm(n));
    let branches = branches.filter(|&node| clues.names[node].side.is_none());
    let neck = branches.max_by(|&a, &b| height(a).total_cmp(&height(b)))?;
    let is_end_site = |node: usize| {
        clues.skeleton.nodes()[node].name.is_none() && clues.skeleton.children(node).is_empty()
    };
    let only_child = |&node: &usize| match clues.skeleton.children(node) {
        &[child] if !is_end_site(child) && !clues.names[child].is_helper => Some(child),
        _ => None,
    };
    std::iter::successors(Some(neck), only_child).take(3).last()
}

fn find_toes(clues: &Clues, side: Side, roles: &mut Roles, rest: &Pose) {
    let Some(foot) = roles.get(side.of(Role::LeftFoot)) else { return };
    let is_joint = |&node: &usize| {
        let unnamed_tip =
            clues.skeleton.nodes()[node].name.is_none() && clues.skeleton.children(node).is_empty();
        let is_heel = clues.names[node].is(&["heel"]);
        !unnamed_tip && !is_heel && rest.position(node) != rest.position(foot)
    };
    let named = clues.below(foot).find(|&node| clues.names[node].is(&["toe", "toes", "ball"]));
    roles.set(side.of(Role::LeftToes), named.or_else(|| clues.below(foot).find(is_joint)));
}

fn find_fingers(clues: &Clues, side: Side, roles: &mut Roles) {
    let Some(hand) = roles.get(side.of(Role::LeftHand)) else { return };
    let words: [&[&str]; 5] = [&["thumb"], &["index"], &["mid"], &["ring"], &["pinky", "little"]];
    // Searching from the little finger gives `RingPinky` to it alone.
    let finger_of = |node: usize| {
        let word = &clues.names[node].word;
        let in_palm = ["inhand", "carpal", "palm"].iter().any(|part| word.contains(part));
        let index = words.iter().rposition(|words| words.iter().any(|w| word.contains(w)))?;
        Some(Finger::ALL[index]).filter(|&finger| finger == Finger::Thumb || !in_palm)
    };
    for finger in Finger::ALL {
        let joints = clues.below(hand).filter(|&node| finger_of(node) == Some(finger));
        for (role, node) in finger.roles(side).into_iter().zip(joints) {
            roles.set(role, Some(node));
        }
    }
}
