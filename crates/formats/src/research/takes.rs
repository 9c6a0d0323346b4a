//! Gathers the keys of takes, and makes a model of them.

use std::sync::Arc;

use glam::{DQuat, DVec3};
use stillpoint_motion::{
    ArraySource, Clip, Curve, Declared, Interpolation, KeyGrid, Model, Node, Property, Rate, Roles,
    Skeleton, Track, Transform, UpAxis, math::arc,
};

use super::layouts::Layout;

pub(super) struct Rig {
    pub(super) layout: &'static Layout,
    /// Of each joint from its parent, in a T-pose with Y up.
    pub(super) offsets: Vec<DVec3>,
    /// Whether the file gives its rotations, and not only positions.
    pub(super) has_turns: bool,
}

/// The translations and the rotations of each joint.
pub(super) struct Keys(Vec<[Vec<f64>; 2]>);

impl Keys {
    pub(super) fn new(joints: usize) -> Self {
        Self(vec![Default::default(); joints])
    }

    pub(super) fn push(&mut self, locals: &[Transform]) {
        for ([places, turns], local) in self.0.iter_mut().zip(locals) {
            places.extend(local.translation.to_array());
            turns.extend(local.rotation.to_array());
        }
    }

    /// The sum over all frames of the way that the hips hold the trunk.
    fn upward(&self) -> DVec3 {
        self.0[0][1].as_chunks().0.iter().map(|&turn| DQuat::from_array(turn) * DVec3::Y).sum()
    }

    /// Every joint has a key on every frame, so that an edit of one key changes one frame.
    fn into_clip(self, name: Option<String>, rate: Rate) -> Result<Clip, String> {
        let keys = self.0[0][0].len() / 3;
        let grid = KeyGrid { rate, start_s: 0.0, step_s: rate.seconds_at(1), keys };
        let (times_s, mut tracks) = (grid.times_s(), Vec::new());
        for (node, [places, turns]) in self.0.into_iter().enumerate() {
            for (property, values, width) in
                [(Property::Translation, places, 3), (Property::Rotation, turns, 4)]
            {
                let curve = Curve::new(times_s.clone(), values, width, Interpolation::Linear);
                tracks.push(Track { node, property, curve: curve.map_err(|own| own.to_string())? });
            }
        }
        Ok(Clip { name, tracks, grid: Some(grid) })
    }
}

pub(super) struct Take {
    pub(super) name: Option<String>,
    pub(super) rate: Rate,
    pub(super) keys: Keys,
}

impl Rig {
    /// `up` is the axis that the file's project uses, where that is known.
    pub(super) fn into_model(
        self,
        takes: Vec<Take>,
        up: Option<UpAxis>,
        source: ArraySource,
    ) -> Result<Model, String> {
        let Self { layout, offsets, has_turns } = self;
        let upward: DVec3 = takes.iter().map(|take| take.keys.upward()).sum();
        let is_on_z = upward.normalize_or_zero().z > 0.8;
        // Positions may be those of someone who lies with Y up.
        let up = up.unwrap_or(if is_on_z && has_turns { UpAxis::Z } else { UpAxis::Y });
        let stand = arc(DVec3::Y, if up == UpAxis::Z { DVec3::Z } else { DVec3::Y });
        let lowest = layout.places(&offsets).iter().map(|own| own.y).fold(0.0, f64::min);
        let (mut nodes, mut roles) = (Vec::new(), Roles::default());
        for (index, (joint, offset)) in layout.joints.iter().zip(offsets).enumerate() {
            let rest = match joint.parent {
                Some(_) => Transform::from_translation(offset),
                None => Transform {
                    rotation: stand,
                    ..Transform::from_translation(stand * DVec3::Y * -1.02 * lowest)
                },
            };
            nodes.push(Node::new(Some(joint.name.clone()), joint.parent, rest));
            joint.role.into_iter().for_each(|role| roles.set(role, Some(index)));
        }
        let clip = |Take { name, rate, keys }| keys.into_clip(name, rate).map(Arc::new);
        let clips = takes.into_iter().map(clip).collect::<Result<_, _>>()?;
        let skeleton = Skeleton::new(nodes).map_err(|error| error.to_string())?;
        Ok(Model {
            skeleton: Arc::new(skeleton.made_up_for(source)),
            clips,
            parts: Vec::new(),
            declared: Some(Declared {
                up,
                roles: Some(roles),
                is_bare_positions: !has_turns,
                ..Declared::METRES
            }),
        })
    }
}
