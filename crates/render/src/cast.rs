//! The actors' bodies on the GPU.

use std::sync::Arc;

use stillpoint_motion::{Figure, Lineup, Part, Pose};

use crate::{
    meshes::{Mesh, Uploader},
    palette::{Instance, Look, Palette},
};

/// A part, and the actors that are drawn with it.
struct Piece {
    part: Part,
    /// Of those primitives that have triangles.
    meshes: Vec<(usize, Mesh)>,
    /// 0 is the solved figure, and the rest are the others in turn.
    actors: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Cast {
    pieces: Vec<Piece>,
}

/// Morphs are written into the vertices, so a mesh that has any serves one actor.
fn can_share(a: &Part, b: &Part) -> bool {
    Arc::ptr_eq(&a.primitives, &b.primitives)
        && a.node == b.node
        && a.primitives.iter().all(|primitive| primitive.morphs.is_empty())
}

impl Cast {
    pub(crate) fn upload(bodies: Vec<Vec<Part>>, uploader: &mut Uploader) -> Self {
        let mut pieces: Vec<Piece> = Vec::new();
        for (actor, parts) in bodies.into_iter().enumerate() {
            for part in parts {
                if let Some(piece) = pieces.iter_mut().find(|piece| can_share(&piece.part, &part)) {
                    piece.actors.push(actor);
                    continue;
                }
                let drawable = part.primitives.iter().enumerate();
                let meshes = drawable
                    .filter(|(_, primitive)| !primitive.triangles.is_empty())
                    .map(|(index, primitive)| {
                        (index, uploader.upload(primitive, part.skin.is_some()))
                    })
                    .collect();
                pieces.push(Piece { part, meshes, actors: vec![actor] });
            }
        }
        Self { pieces }
    }

    pub(crate) fn meshes(&self) -> impl Iterator<Item = &Mesh> {
        self.pieces.iter().flat_map(|piece| &piece.meshes).map(|(_, mesh)| mesh)
    }

    /// The instances of each of [`Self::meshes`].
    pub(crate) fn place(
        &mut self,
        scene: &Lineup,
        palette: &mut Palette,
        queue: &wgpu::Queue,
    ) -> Vec<Vec<Instance>> {
        let mut batches = Vec::new();
        for Piece { part, meshes, actors } in &mut self.pieces {
            let mut place = |figure: Figure| {
                let joints = part.palette(figure.pose).into_iter();
                palette.extend(joints.map(|joint| figure.shown_from_world * joint))
            };
            let (mut placed, mut morphed): (_, Option<&Pose>) = (Vec::new(), None);
            if actors[0] == 0 {
                let heat = scene
                    .heat_against
                    .map(|pose| Look::Heat(place(Figure { pose, ..scene.solved })));
                placed.push((place(scene.solved), heat.unwrap_or(Look::Solved)));
                placed.extend(scene.ghost.map(|ghost| (place(ghost), Look::Ghost)));
                placed.extend(
                    scene.veils.iter().map(|&(veil, tint)| (place(veil), Look::Veil(tint))),
                );
                morphed = Some(scene.solved.pose);
            }
            for &other in actors.iter().filter_map(|actor| scene.others.get(actor.checked_sub(1)?))
            {
                placed.push((place(other), Look::Solved));
                morphed = Some(other.pose);
            }
            for (index, mesh) in meshes {
                let primitive = &part.primitives[*index];
                morphed
                    .iter()
                    .for_each(|pose| mesh.morph(queue, primitive, pose.morph_weights(part.node)));
                let instance = |&(first, look): &_| {
                    Instance::new(first, look, primitive.material.alpha_cutoff)
                };
                batches.push(placed.iter().map(instance).collect());
            }
        }
        batches
    }
}
