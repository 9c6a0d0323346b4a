//! Primitives that are compressed with Draco.

use std::collections::BTreeMap;

use draco_core::{DecoderBuffer, Mesh, MeshDecoder};

use super::{accessors::Accessors, document::Document, problem};
use crate::Problem;

/// The numbers of each accessor that Draco stands in for, by its index.
pub(super) fn unpack(
    document: &Document,
    accessors: &Accessors,
) -> Result<BTreeMap<usize, Vec<f64>>, Problem> {
    let mut unpacked = BTreeMap::new();
    for (mesh_index, mesh) in document.meshes.iter().enumerate() {
        for (index, primitive) in mesh.primitives.iter().enumerate() {
            let Some(packed) = &primitive.extensions.draco else { continue };
            let path = format!("meshes[{mesh_index}].primitives[{index}]");
            let (mut mesh, bytes) = (Mesh::new(), accessors.view(packed.buffer_view, &path)?);
            let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes), &mut mesh);
            decoded.map_err(|error| {
                problem(&path, format!("its Draco data cannot be decoded: {error}"))
            })?;
            let corners = mesh.faces().iter().flatten().map(|point| f64::from(point.0));
            unpacked.extend(primitive.indices.0.map(|accessor| (accessor, corners.collect())));
            for (name, &accessor) in &primitive.attributes.indices {
                let Some(&id) = packed.attributes.indices.get(name) else { continue };
                let attribute =
                    u32::try_from(id).ok().and_then(|id| mesh.attribute_by_unique_id(id));
                let attribute = attribute
                    .ok_or_else(|| problem(&path, format!("its Draco data has no {name}")))?;
                let numbers =
                    attribute.read_f32s(mesh.num_points(), attribute.num_components().into());
                unpacked.insert(accessor, numbers.into_iter().map(f64::from).collect());
            }
        }
    }
    Ok(unpacked)
}
