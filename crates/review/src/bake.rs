//! Takes the solved motion away as a file.

use glam::DVec3;
use serde::Serialize;
use stillpoint_formats::{BvhWriter, ClipHeader, GlbWriter};
use stillpoint_motion::{Pose, Thinning, Transform};

use crate::{
    Error, Review,
    setup::{Origin, TakeKind},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BakeFormat {
    /// With the character, placed as `pose` reports it.
    Glb,
    /// In the units and axes of a BVH that is played on its own skeleton; else in centimetres with Y up.
    Bvh,
}

/// What fitting fewer keys saved.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Reduction {
    pub keys_before: usize,
    pub keys_after: usize,
    pub bytes_before: usize,
    pub bytes_after: usize,
    /// The farthest that a joint or the skin can be from the solved motion, on any frame.
    pub worst_error_mm: f64,
}

impl Review {
    /// The solved motion of straight playback, one key a frame. The live frame is left alone.
    pub fn bake(&self, format: BakeFormat) -> Result<Vec<u8>, Error> {
        let (rig, rest) = (self.played(), self.setup().actor().placement.rest_pose(self.played()));
        if format == BakeFormat::Glb {
            return Ok(self.glb_writer(&rest)?.finish());
        }
        let centimetres = Transform { scale: DVec3::splat(0.01), ..Transform::IDENTITY };
        let keeps_space = self.character().is_none() && rig.source.model.declared.is_none();
        let (nodes, space) = match keeps_space {
            true => ((0..rest.locals().len()).collect(), rig.space.world_from_model()),
            false => (rig.figure_joints(), centimetres),
        };
        let mut writer = BvhWriter::new(self.clip_header(&rest), &nodes, space);
        self.for_each_solved(|pose| writer.push(pose))?;
        Ok(writer.finish())
    }

    /// As a GLB with only the keys that keep every joint and the skin within `tolerance_m`.
    pub fn bake_reduced(&self, tolerance_m: f64) -> Result<(Vec<u8>, Reduction), Error> {
        let rest = self.setup().actor().placement.rest_pose(self.played());
        let writer = self.glb_writer(&rest)?;
        let (clip, bytes_before) = (writer.clip(), writer.clone().finish().len());
        let Thinning { kept, worst_error_m } =
            Thinning::within(tolerance_m, &clip, &rest, &self.parts());
        let bytes = writer.finish_with(&kept);
        let reduction = Reduction {
            keys_before: clip.tracks.len() * (self.last_frame() as usize + 1),
            keys_after: kept.iter().map(Vec::len).sum(),
            bytes_before,
            bytes_after: bytes.len(),
            worst_error_mm: 1000.0 * worst_error_m,
        };
        Ok((bytes, reduction))
    }

    fn clip_header<'a>(&'a self, rest: &'a Pose) -> ClipHeader<'a> {
        let (own, actor) = (self.own(), self.setup().actor());
        let name = own.clip.name.as_deref().filter(|_| actor.take.kind == TakeKind::Clip);
        let world_from_model = actor.placement.world_from_model(self.played());
        ClipHeader {
            name: name.unwrap_or(&own.take.source.name),
            rate: self.rate,
            rest,
            world_from_model,
        }
    }

    fn for_each_solved(&self, mut visit: impl FnMut(&Pose)) -> Result<(), Error> {
        self.check_is_replayable("baked")?;
        let mut unsound = None;
        self.player().replay(0..=self.last_frame(), |frame, layers, _| {
            match layers.solved.unsound_node() {
                None => visit(&layers.solved),
                Some(node) => _ = unsound.get_or_insert((frame, node)),
            }
        });
        unsound.map_or(Ok(()), |(frame, node)| Err(self.own().unsound(self.played(), frame, node)))
    }

    fn glb_writer<'a>(&'a self, rest: &'a Pose) -> Result<GlbWriter<'a>, Error> {
        let (rig, header) = (self.played(), self.clip_header(rest));
        let mut writer = match rig.source.origin {
            Origin::Input(of)
                if rig.source.model.has_mesh()
                    && GlbWriter::can_extend(&self.files()[of].bytes) =>
            {
                GlbWriter::into_file(
                    header,
                    &rig.source.name,
                    &self.files()[of].bytes,
                    &mut |uri| self.side_file(of, uri),
                )?
            }
            _ => GlbWriter::with_parts(header, &self.parts()),
        };
        self.for_each_solved(|pose| writer.push(pose))?;
        Ok(writer)
    }
}
