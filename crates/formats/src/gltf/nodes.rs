use glam::{DAffine3, DMat4, DQuat, DVec3};
use stillpoint_motion::{Node, Skeleton, Transform, math::unit_rotation};

use super::{
    document::{self, Document},
    follow, problem,
};
use crate::Problem;

pub(super) fn skeleton(document: &Document) -> Result<Skeleton, Problem> {
    crate::limits::check_nodes(document.nodes.len()).map_err(|cause| problem("nodes", cause))?;
    let mut nodes = Vec::new();
    for (index, node) in document.nodes.iter().enumerate() {
        let morph_weights = morph_weights(document, node, &format!("nodes[{index}].mesh"))?;
        nodes.push(Node { name: node.name.clone(), parent: None, rest: rest(node), morph_weights });
    }
    for (index, node) in document.nodes.iter().enumerate() {
        let path = format!("nodes[{index}].children");
        for &child in &node.children {
            follow(&nodes, "nodes", child, &path)?;
            if let Some(other) = nodes[child].parent.replace(index).filter(|&other| other != index)
            {
                return Err(problem(
                    path,
                    format!("node {child} is already a child of node {other}"),
                ));
            }
        }
    }
    Skeleton::new(nodes).map_err(|error| problem("nodes", error))
}

pub(super) fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

fn rest(node: &document::Node) -> Transform {
    match &node.matrix {
        Some(columns) => Transform::from_affine(affine(columns)),
        None => Transform {
            translation: node.translation.into(),
            rotation: node.rotation.map_or(DQuat::IDENTITY, |xyzw| unit_rotation(xyzw.into())),
            scale: node.scale.map_or(DVec3::ONE, DVec3::from),
        },
    }
}

fn morph_weights(
    document: &Document,
    node: &document::Node,
    path: &str,
) -> Result<Vec<f64>, Problem> {
    let Some(mesh) = node.mesh.0 else { return Ok(Vec::new()) };
    let mesh = follow(&document.meshes, "meshes", mesh, path)?;
    let mut weights = node.weights.as_ref().unwrap_or(&mesh.weights).clone();
    weights.resize(
        mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0),
        0.0,
    );
    Ok(weights)
}
