//! Takes the solved motion away as a file.

use glam::DVec3;
use stillpoint_formats::{BvhWriter, ClipHeader, GlbWriter};
use stillpoint_motion::Transform;

use crate::{
    Error, Review,
    setup::{Origin, SideFile},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BakeFormat {
    /// With the character, placed as `pose` reports it.
    Glb,
    /// In the units and axes of a BVH that is played on its own skeleton; else in centimetres with Y up.
    Bvh,
}

impl Review {
    /// The solved motion of straight playback, one key a frame. The live frame is left alone.
    pub fn bake(&self, format: BakeFormat) -> Result<Vec<u8>, Error> {
        let (rig, placement) = (self.played(), self.setup().actor().placement);
        let (rest, world_from_model) = (placement.rest_pose(rig), placement.world_from_model(rig));
        let name = self.clip.name.as_deref().unwrap_or(&self.take.source.name);
        let header = ClipHeader { name, rate: self.rate, rest: &rest, world_from_model };
        if format == BakeFormat::Bvh {
            let centimetres = Transform { scale: DVec3::splat(0.01), ..Transform::IDENTITY };
            let keeps_space = self.character().is_none() && rig.source.model.declared.is_none();
            let (nodes, space) = match keeps_space {
                true => ((0..rest.locals().len()).collect(), rig.space.world_from_model()),
                false => (rig.figure_joints(), centimetres),
            };
            let mut writer = BvhWriter::new(header, &nodes, space);
            self.player().replay(0..=u64::MAX, |_, layers, _| writer.push(&layers.solved));
            return Ok(writer.finish());
        }
        let mut writer = match rig.source.origin {
            Origin::Input(of)
                if rig.source.model.has_mesh()
                    && GlbWriter::can_extend(&self.files()[of].bytes) =>
            {
                let mut side_file = |uri: &str| {
                    let wanted = Some(SideFile { of, uri: uri.into() });
                    let index =
                        self.setup().inputs().iter().position(|input| input.side_file == wanted);
                    index
                        .map(|index| self.files()[index].bytes.clone())
                        .ok_or(format!("{uri} is missing"))
                };
                GlbWriter::into_file(
                    header,
                    &rig.source.name,
                    &self.files()[of].bytes,
                    &mut side_file,
                )?
            }
            _ => GlbWriter::with_parts(header, &self.parts()),
        };
        self.player().replay(0..=u64::MAX, |_, layers, _| writer.push(&layers.solved));
        Ok(writer.finish())
    }
}
