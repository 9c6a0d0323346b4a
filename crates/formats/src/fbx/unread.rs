//! Warnings about what an FBX holds that would change the picture, and is not read.

use ufbx::{ElementType, SkinningMethod};

use super::{channels_of, problem};
use crate::Problem;

/// One warning for each kind, at the first node that has it. `is_shown` is by ufbx's node numbers.
pub(super) fn warn(scene: &ufbx::Scene, is_shown: &[bool], warnings: &mut Vec<Problem>) {
    let mut report = |cause: &str, has_it: &dyn Fn(&ufbx::Node) -> bool| {
        let mut nodes = (&scene.nodes).into_iter().filter(|node| has_it(node));
        let Some(first) = nodes.next() else { return };
        let place = match nodes.count() {
            0 => first.element.name.to_string(),
            more => format!("{} and {more} more", first.element.name),
        };
        warnings.push(problem(place, cause));
    };
    for (cause, has_it) in OF_SHOWN_NODES {
        report(cause, &|node| is_shown[node.element.typed_id as usize] && has_it(node));
    }

    let (mut is_keyed, mut blinks) = (vec![false; is_shown.len()], vec![false; is_shown.len()]);
    let props = (&scene.anim_layers).into_iter().flat_map(|layer| &layer.anim_props);
    for prop in props {
        let Some(node) = ufbx::as_node(&prop.element) else { continue };
        let index = node.element.typed_id as usize;
        let mut keys = prop.anim_value.curves.iter().flatten().flat_map(|curve| &curve.keyframes);
        match &*prop.prop_name {
            "Visibility" => blinks[index] |= keys.any(|key| (key.value != 0.0) != node.visible),
            name => is_keyed[index] |= name.starts_with("Lcl ") && keys.next().is_some(),
        }
    }
    report("its visibility keys are not played, so it stays as it was saved", &|node| {
        blinks[node.element.typed_id as usize]
    });

    // An exporter that bakes a constraint into keys often writes the constraint too.
    let mut is_constrained = vec![false; is_shown.len()];
    for constraint in (&scene.constraints).into_iter().filter(|constraint| constraint.active) {
        for node in [&constraint.node, &constraint.ik_end_node].into_iter().flatten() {
            let index = node.element.typed_id as usize;
            is_constrained[index] = !is_keyed[index];
        }
    }
    report("its constraint is not solved, and it has no keys. Bake it when you export", &|node| {
        is_constrained[node.element.typed_id as usize]
    });
}

type HasIt = fn(&ufbx::Node) -> bool;

const OF_SHOWN_NODES: [(&str, HasIt); 5] = [
    (
        "its dual-quaternion skin is drawn as a linear one, so twisted joints look thinner",
        has_dual_quaternions,
    ),
    ("only the first of its skins is read", |node| {
        node.mesh.as_ref().is_some_and(|mesh| mesh.skin_deformers.count > 1)
    }),
    ("its in-between shapes are not read, so each blend shape moves in a straight line", |node| {
        channels_of(node).iter().any(|channel| channel.keyframes.count > 1)
    }),
    ("its vertex cache is not played", |node| {
        node.mesh.as_ref().is_some_and(|mesh| mesh.cache_deformers.count > 0)
    }),
    ("NURBS surfaces are not drawn. Export them as polygons", |node| {
        matches!(node.attrib_type, ElementType::NurbsSurface | ElementType::NurbsTrimSurface)
    }),
];

fn has_dual_quaternions(node: &ufbx::Node) -> bool {
    node.mesh.iter().flat_map(|mesh| &mesh.skin_deformers).any(|skin| match skin.skinning_method {
        SkinningMethod::DualQuaternion => true,
        SkinningMethod::BlendedDqLinear => skin.dq_weights.iter().any(|&weight| weight > 0.0),
        SkinningMethod::Linear | SkinningMethod::Rigid => false,
    })
}
