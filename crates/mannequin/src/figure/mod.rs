//! The mannequin's skin: soft shapes placed on a skeleton, melted together and meshed.

mod armature;
mod clay;
mod hand;
mod surface;
mod torso_and_limbs;

use std::sync::Arc;

use stillpoint_motion::{Body, Part, Side};

use self::armature::Armature;

pub(crate) const SKIN: [f32; 4] = [0.8, 0.74, 0.66, 1.0];
const VISOR: [f32; 4] = [0.03, 0.035, 0.045, 1.0];
const GLOVE: [f32; 4] = [0.36, 0.33, 0.3, 1.0];

/// The mannequin, fitted to `body` and skinned to its joints.
pub fn figure(body: &Body) -> Part {
    let armature = Armature::new(body);
    let mesh =
        |clay, cell_m: f64, color| surface::mesh(&clay, &armature, cell_m * body.size(), color);
    let primitives = [
        mesh(torso_and_limbs::body(&armature), 0.015, SKIN),
        mesh(torso_and_limbs::visor(&armature), 0.007, VISOR),
        mesh(hand::hand(&armature, Side::Left), 0.0045, GLOVE),
        mesh(hand::hand(&armature, Side::Right), 0.0045, GLOVE),
    ];
    Part { node: 0, primitives: primitives.into(), skin: Some(Arc::new(armature.skin())) }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use stillpoint_motion::{Clip, Model, Roles, Space};

    use super::*;

    #[test]
    fn is_closed_stands_on_the_floor_and_uses_every_finger() {
        let bare = crate::mannequin();
        let roles = Roles::detect(&bare, &Clip::REST);
        let body = Body::measure(&bare, &Clip::REST, &roles, Space::WORLD).unwrap();
        let part = figure(&body);
        let mut used = BTreeSet::new();
        for primitive in &*part.primitives {
            let edges = primitive.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
            let edges: BTreeSet<_> = edges.collect();
            assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
            used.extend(primitive.influences.iter().filter(|i| i.weight > 0.5).map(|i| i.joint));
        }
        assert!(used.len() >= 50, "{used:?}");

        let (low, high) = Model { parts: vec![part], ..bare }.bounds(body.t_pose());
        assert!(low.y.abs() < 0.005, "{low}");
        assert!((1.7..1.8).contains(&high.y), "{high}");
    }
}
