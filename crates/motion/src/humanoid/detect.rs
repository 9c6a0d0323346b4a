//! Guesses roles: the limbs first, then the trunk between them and the digits beyond them.

use std::{cell::LazyCell, slice};

use super::{
    Finger, Limb, Role, Roles, Side, limbs_by_name, limbs_by_shape, names::Name, person, reference,
    trunk,
};
use crate::{Clip, Model, Pose, Skeleton, Transform};

/// A skeleton, as the guessers see it.
pub(super) struct Clues<'a> {
    pub(super) skeleton: &'a Skeleton,
    pub(super) names: Vec<Name>,
    pub(super) rest: Pose,
    pub(super) is_joint: Vec<bool>,
    /// Whether any vertex has each node as its heaviest joint.
    pub(super) carries_skin: Vec<bool>,
}

impl<'a> Clues<'a> {
    fn new(model: &'a Model) -> Self {
        let skeleton = &*model.skeleton;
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
            names: skeleton.nodes().iter().map(Name::of).collect(),
            rest: Pose::rest(&model.skeleton, Transform::IDENTITY),
            is_joint,
            carries_skin,
        }
    }

    /// Parents first.
    pub(super) fn joints(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.skeleton.order().iter().copied().filter(|&node| self.is_joint[node])
    }

    /// The joints below `ancestor` that are no helpers, parents first.
    pub(super) fn below(&self, ancestor: usize) -> impl Iterator<Item = usize> {
        let nodes = self.skeleton.subtree(ancestor)[1..].iter().copied();
        nodes.filter(|&node| self.is_joint[node] && !self.names[node].is_helper)
    }

    /// The joints between two nodes that are no helpers.
    pub(super) fn between(&self, ancestor: usize, node: usize) -> Vec<usize> {
        let mut path = self.skeleton.path(ancestor, node);
        path.retain(|&on_path| on_path != node && !self.names[on_path].is_helper);
        path
    }
}

impl Roles {
    /// The file's own, or else guessed from names, then from shape. An animal gets no roles.
    pub fn detect(model: &Model, clip: &Clip) -> Roles {
        if let Some(roles) = model.declared.as_ref().and_then(|declared| declared.roles.clone()) {
            return roles;
        }
        let clues = Clues::new(model);
        let mut named = Roles::default();
        for (limb, side) in Limb::EACH {
            limbs_by_name::find(&clues, limb, side, &mut named);
        }
        let built = Vec::from_iter(
            [clues.rest.clone()].into_iter().chain(reference::bind_pose(model, &clues.rest)),
        );
        let survey = LazyCell::new(|| clip.survey(&clues.rest));
        let by_shape = |poses: &[Pose]| complete(&clues, limbs_by_shape::find(&clues, poses)?);
        // A bare skeleton's rest pose can be any heap of bones.
        let as_built =
            |pose| by_shape(slice::from_ref(pose)).filter(|it| it.is_standing_pose(pose));
        complete(&clues, named)
            .or_else(|| built.iter().find_map(as_built))
            .or_else(|| by_shape(&survey))
            .filter(|roles| person::is_one(&clues, roles, &built, &survey))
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

fn complete(clues: &Clues, mut roles: Roles) -> Option<Roles> {
    trunk::find(clues, &mut roles)?;
    for side in Side::BOTH {
        find_toes(clues, side, &mut roles, &clues.rest);
        find_fingers(clues, side, &mut roles);
    }
    Some(roles)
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
    // A Biped numbers its fingers from 0, and some rigs from 1.
    let number_of = |node: usize| {
        let name = clues.skeleton.nodes()[node].name.as_deref()?.to_ascii_lowercase();
        name.split_once("finger")?.1.chars().next()?.to_digit(10)
    };
    let has = |number| clues.below(hand).any(|node| number_of(node) == Some(number));
    let first = if has(0) { Some(0) } else { has(5).then_some(1) };
    // Searching from the little finger gives `RingPinky` to it alone.
    let finger_of = |node: usize| {
        let word = &clues.names[node].word;
        let in_palm = ["inhand", "carpal", "palm"].iter().any(|part| word.contains(part));
        let index = words.iter().rposition(|words| words.iter().any(|w| word.contains(w)));
        let index = index.or_else(|| Some(number_of(node)?.checked_sub(first?)? as usize))?;
        Finger::ALL.get(index).copied().filter(|&finger| finger == Finger::Thumb || !in_palm)
    };
    for finger in Finger::ALL {
        let joints = clues.below(hand).filter(|&node| finger_of(node) == Some(finger));
        for (role, node) in finger.roles(side).into_iter().zip(joints) {
            roles.set(role, Some(node));
        }
    }
}
