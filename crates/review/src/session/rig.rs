use std::sync::Arc;

use stillpoint_motion::{
    Body, Clip, Flesh, Guess, Node, Physique, Retarget, Rigged, Role, Roles, Space,
};

use super::LoadedModel;
use crate::document::{
    Failure,
    setup::{IndexOrName, RetargetMethod, RoleMap, SpaceSetup},
    suggest,
};

/// Bones that differ by less than this share of the longest are the same bones.
const SAME_BONE: f64 = 0.02;

/// A model with its roles and space settled.
#[derive(Clone)]
pub(crate) struct LoadedRig {
    pub(crate) source: LoadedModel,
    pub(crate) roles: Roles,
    pub(crate) space: Space,
    /// Only for a humanoid.
    pub(crate) body: Option<Body>,
    /// The other likely reading of each part of its space that was guessed.
    pub(crate) rivals: SpaceSetup,
    /// Of `body`, on the mesh of `source`.
    pub(crate) physique: Option<Arc<Physique>>,
}

/// The given value, or else a guess, whose rival is noted.
fn given_or<T: Copy>(
    given: &mut Option<T>,
    rival: &mut Option<T>,
    guess: impl FnOnce() -> Guess<T>,
) -> T {
    *given.get_or_insert_with(|| {
        let guess = guess();
        *rival = guess.rival;
        guess.value
    })
}

impl LoadedModel {
    fn physique(&self, clip: &Clip, roles: &Roles, space: Space) -> Option<Arc<Physique>> {
        let key = (roles.clone(), space, clip.tracks.is_empty());
        let last = self.last_body.lock().ok().and_then(|last| last.clone());
        if let Some((_, known)) = last.filter(|(own, _)| *own == key) {
            return Some(known);
        }
        let body = Body::measure(&self.model, clip, roles, space)?;
        // Any other body is measured in part from its clip.
        let is_of_mesh = self.model.has_mesh() && !body.is_from_take();
        let physique = Arc::new(Physique::new(body, &self.model.parts));
        if let (true, Ok(mut last)) = (is_of_mesh, self.last_body.lock()) {
            *last = Some((key, physique.clone()));
        }
        Some(physique)
    }
}

impl LoadedRig {
    /// Guesses what `roles` and `space` leave open, and writes every value back into them.
    pub(crate) fn settle(
        source: LoadedModel,
        clip: &Clip,
        role_map: &mut RoleMap,
        given: &mut SpaceSetup,
    ) -> Result<Self, Failure> {
        let (model, roles) = (&source.model, source.roles(clip, role_map)?);
        *role_map = Role::ALL
            .into_iter()
            .map(|role| (role, roles.get(role).map(IndexOrName::Index)))
            .collect();
        model.stated_space().into_iter().for_each(|stated| given.fill_from(stated));
        let mut rivals = SpaceSetup::default();
        let mut space = Space {
            metres_per_unit: given_or(
                &mut given.metres_per_unit,
                &mut rivals.metres_per_unit,
                || Guess::of_unit(model, clip, &roles),
            ),
            up: given_or(&mut given.up, &mut rivals.up, || Guess::of_up(model, clip, &roles)),
            floor_m: 0.0,
        };
        let physique = source.physique(clip, &roles, space);
        let body = physique.as_ref().map(|own| own.body().clone());
        space.floor_m = given_or(&mut given.floor_m, &mut rivals.floor_m, || {
            Guess::of_floor(space, model, clip, body.as_ref())
        });
        Ok(Self { source, roles, space, body, rivals, physique })
    }

    /// The same body and space, on another file of this skeleton.
    pub(super) fn moved_to(&self, source: LoadedModel) -> Self {
        let physique =
            self.body.clone().map(|body| Physique::new(body, &source.model.parts).into());
        Self { source, physique, ..self.clone() }
    }

    /// Only for a humanoid.
    pub(crate) fn flesh(&self) -> Option<&Flesh> {
        self.physique.as_deref().map(Physique::flesh)
    }

    /// From this rig to `target`. Where `method` is left open, the one that is used is written into it.
    pub(crate) fn retarget_to(
        &self,
        target: &Self,
        method: &mut Option<RetargetMethod>,
    ) -> Result<Retarget, Failure> {
        let by_name = || {
            let [from, to] = [self, target].map(|rig| Rigged {
                model: &rig.source.model,
                space: rig.space,
                body: rig.body.as_ref(),
            });
            Retarget::by_name(from, to)
        };
        let by_name = match method {
            Some(RetargetMethod::Names) => {
                Some(by_name().ok_or_else(|| Failure::NoNamesakes.of(&target.source.name))?)
            }
            Some(RetargetMethod::Roles) => None,
            // Animals have no roles, so one of a family can only go by names.
            None => by_name().filter(|way| {
                way.is_within_one_skeleton()
                    || self.body.is_none() && target.body.is_none() && way.carries_most_joints()
            }),
        };
        *method =
            Some(if by_name.is_some() { RetargetMethod::Names } else { RetargetMethod::Roles });
        let by_role = || {
            let (from, to) = (self.humanoid()?, target.humanoid()?);
            // Only a mesh shows how bulky a character is.
            let flesh = target.source.model.has_mesh().then(|| self.flesh().zip(target.flesh()));
            Ok(match flesh.flatten() {
                Some((own, theirs)) => Retarget::spaced((from, own), (to, theirs)),
                None => Retarget::new(from, to),
            })
        };
        by_name.map_or_else(by_role, Ok)
    }

    /// The body, which retargeting cannot do without.
    pub(crate) fn humanoid(&self) -> Result<&Body, Failure> {
        self.body.as_ref().ok_or_else(|| {
            self.roles
                .first_missing()
                .map_or(Failure::NoLegs, Failure::MissingRole)
                .of(&self.source.name)
        })
    }

    /// By its role, or as `node:INDEX` where it has none.
    pub(crate) fn joint_name(&self, node: usize) -> String {
        self.roles.role_of(node).map_or_else(|| format!("node:{node}"), |role| role.to_string())
    }

    pub(crate) fn joint_named(&self, name: &str) -> Result<usize, Failure> {
        let by_index = name.strip_prefix("node:").and_then(|index| index.parse().ok());
        let (nodes, role) = (self.source.model.skeleton.nodes(), Role::from_name(name));
        let mut namesakes =
            (0..nodes.len()).filter(|&node| nodes[node].name.as_deref() == Some(name));
        let by_name = namesakes.next().filter(|_| role.is_none() && namesakes.next().is_none());
        let (node, count) = (by_index.or_else(|| self.roles.get(role?)).or(by_name), nodes.len());
        node.filter(|&node| node < count).ok_or_else(|| {
            let roles: Vec<String> = self.roles.iter().map(|(role, _)| role.to_string()).collect();
            let hint =
                match roles.is_empty() || by_index.is_some() || Role::from_name(name).is_some() {
                    true => format!("Give node:0 to node:{}.", count - 1),
                    false => suggest(name, roles.iter().map(String::as_str)),
                };
            Failure::NoSuchName { what: "joint", name: name.into(), hint }.of(&self.source.name)
        })
    }

    /// Whether a pose of one is a pose of the other.
    pub(crate) fn has_skeleton_of(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|rig| rig.source.model.skeleton.nodes());
        let bone = |node: &Node| node.parent.map(|_| node.rest.translation).unwrap_or_default();
        let slack = SAME_BONE * own.iter().map(|node| bone(node).length()).fold(0.0, f64::max);
        let is_same = |(a, b): (&Node, &Node)| {
            (&a.name, a.parent, a.morph_weights.len()) == (&b.name, b.parent, b.morph_weights.len())
                && bone(a).distance(bone(b)) <= slack
        };
        own.len() == other.len() && own.iter().zip(other).all(is_same)
    }

    /// No roots on the floor, controls or meshes.
    pub(crate) fn figure_joints(&self) -> Vec<usize> {
        let model = &self.source.model;
        let skins = model.parts.iter().filter_map(|part| part.skin.as_deref());
        let skinned: Vec<usize> =
            skins.flat_map(|skin| skin.joints.iter().map(|&(node, _)| node)).collect();
        let hips = self.roles.get(Role::Hips);
        let in_body = |node| hips.is_none_or(|hips| model.skeleton.is_within(node, hips));
        let is_joint = |&node: &usize| {
            self.roles.role_of(node).is_some()
                || in_body(node) && (skinned.is_empty() || skinned.contains(&node))
        };
        (0..model.skeleton.nodes().len()).filter(is_joint).collect()
    }
}
