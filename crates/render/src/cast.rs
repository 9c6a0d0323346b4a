//! The actors' bodies on the GPU.

use std::sync::Arc;

use stillpoint_motion::{Figure, Lineup, Part};

use crate::{
    meshes::{Mesh, Uploader},
    palette::{Instance, Look, Palette},
};

/// Who is drawn with a piece.
#[derive(Clone, Copy)]
enum Wearer {
    /// With the piece's place among its parts. It lends the piece to its veils too.
    Solved(usize),
    Ghost,
    Other(usize),
}

struct Piece {
    part: Part,
    /// Of those primitives that have triangles.
    meshes: Vec<(usize, Mesh)>,
    wearers: Vec<Wearer>,
}

#[derive(Default)]
pub(crate) struct Cast {
    pieces: Vec<Piece>,
}

/// Morphs are written into the vertices, so a mesh that has any serves one figure.
fn can_share(a: &Part, b: &Part) -> bool {
    Arc::ptr_eq(&a.primitives, &b.primitives)
        && a.node == b.node
        && a.primitives.iter().all(|primitive| primitive.morphs.is_empty())
}

impl Cast {
    pub(crate) fn upload(bodies: Vec<Vec<Part>>, uploader: &mut Uploader) -> Self {
        let mut cast = Self::default();
        for (actor, parts) in bodies.iter().enumerate() {
            for (index, part) in parts.iter().enumerate() {
                cast.add(
                    part,
                    actor.checked_sub(1).map_or(Wearer::Solved(index), Wearer::Other),
                    uploader,
                );
                if actor == 0 {
                    cast.add(part, Wearer::Ghost, uploader);
                }
            }
        }
        cast
    }

    fn add(&mut self, part: &Part, wearer: Wearer, uploader: &mut Uploader) {
        if let Some(piece) = self.pieces.iter_mut().find(|piece| can_share(&piece.part, part)) {
            return piece.wearers.push(wearer);
        }
        let drawable =
            part.primitives.iter().enumerate().filter(|(_, own)| !own.triangles.is_empty());
        let meshes =
            drawable.map(|(index, own)| (index, uploader.upload(own, part.skin.is_some())));
        self.pieces.push(Piece {
            part: part.clone(),
            meshes: meshes.collect(),
            wearers: vec![wearer],
        });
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
        for Piece { part, meshes, wearers } in &mut self.pieces {
            let mut place = |figure: Figure| {
                let joints = part.palette(figure.pose).into_iter();
                palette.extend(joints.map(|joint| figure.shown_from_world * joint))
            };
            let (mut figures, mut stretch) = (Vec::new(), None);
            for wearer in wearers {
                match *wearer {
                    Wearer::Solved(index) => {
                        stretch = scene.stretch.map(|parts| &parts[index]);
                        let heat = scene
                            .heat_against
                            .map(|pose| Look::Heat(place(Figure { pose, ..scene.solved })));
                        figures.push((
                            scene.solved,
                            stretch.map(|_| Look::Stretch).or(heat).unwrap_or(Look::Solved),
                        ));
                        figures.extend(
                            scene.veils.iter().map(|&(veil, tint)| (veil, Look::Veil(tint))),
                        );
                    }
                    Wearer::Ghost => figures.extend(scene.ghost.map(|ghost| (ghost, Look::Ghost))),
                    Wearer::Other(index) => {
                        figures.extend(scene.others.get(index).map(|&other| (other, Look::Solved)))
                    }
                }
            }
            let placed =
                Vec::from_iter(figures.iter().map(|&(figure, look)| (place(figure), look)));
            for (index, mesh) in meshes {
                let primitive = &part.primitives[*index];
                if let Some((figure, _)) = figures.first() {
                    let stretch = stretch.map_or(&[][..], |primitives| &primitives[*index]);
                    mesh.morph(queue, primitive, figure.pose.morph_weights(part.node), stretch);
                }
                let instance = |&(first, look): &_| {
                    Instance::new(first, look, primitive.material.alpha_cutoff)
                };
                batches.push(placed.iter().map(instance).collect());
            }
        }
        batches
    }
}
