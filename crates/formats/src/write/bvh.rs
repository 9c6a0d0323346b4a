use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DMat3, DQuat, DVec3};
use stillpoint_motion::{Pose, Transform};

use super::ClipHeader;

/// Gathers poses, then writes them as a BVH whose zero pose is the character's rest pose.
pub struct BvhWriter<'a> {
    header: ClipHeader<'a>,
    world_from_file: Transform,
    /// Depth first: each node, with its parent's place in this list.
    joints: Vec<(usize, Option<usize>)>,
    /// For each frame and joint: the position, and the Z, X and Y rotations.
    rows: Vec<Vec<[DVec3; 2]>>,
}

impl<'a> BvhWriter<'a> {
    /// Writes `nodes`, and what joins them under one root, in the units and axes of `world_from_file`.
    pub fn new(header: ClipHeader<'a>, nodes: &[usize], world_from_file: Transform) -> Self {
        let skeleton = header.rest.skeleton();
        let leads_to = |ancestor: usize| {
            nodes.iter().filter(|&&node| skeleton.is_within(node, ancestor)).count()
        };
        let top = skeleton.order().iter().copied().rfind(|&node| leads_to(node) == nodes.len());
        let mut joints: Vec<(usize, Option<usize>)> = Vec::new();
        for &node in top
            .map_or(skeleton.order(), |top| skeleton.subtree(top))
            .iter()
            .filter(|&&node| leads_to(node) > 0)
        {
            joints.push((
                node,
                joints.iter().rposition(|&(other, _)| Some(other) == skeleton.parent(node)),
            ));
        }
        Self { header, world_from_file, joints, rows: Vec::new() }
    }

    /// BVH has no scale, so each joint's place is worked back from the world.
    fn locals(&self, pose: &Pose) -> Vec<(DVec3, DQuat)> {
        let (file_from_world, to_file): (DAffine3, _) =
            (self.world_from_file.to_affine().inverse(), self.world_from_file.rotation.conjugate());
        let placed = |node| {
            let at_rest =
                self.header.world_from_model.rotation.conjugate() * self.header.rest.rotation(node);
            (
                file_from_world.transform_point3(pose.position(node)),
                to_file * pose.rotation(node) * at_rest.conjugate(),
            )
        };
        let local = |&(node, parent): &(usize, Option<usize>)| {
            let ((position, rotation), (origin, frame)) = (
                placed(node),
                parent.map(|parent| placed(self.joints[parent].0)).unwrap_or_default(),
            );
            (frame.conjugate() * (position - origin), frame.conjugate() * rotation)
        };
        self.joints.iter().map(local).collect()
    }

    pub fn push(&mut self, pose: &Pose) {
        let channels = |(joint, (position, rotation)): (usize, (DVec3, DQuat))| {
            let before = self.rows.last().map_or(DVec3::ZERO, |row| row[joint][1]);
            [position, euler_near(rotation, before)]
        };
        let row = self.locals(pose).into_iter().enumerate().map(channels).collect();
        self.rows.push(row);
    }

    pub fn finish(self) -> Vec<u8> {
        let (nodes, rest) = (self.header.rest.skeleton().nodes(), self.locals(self.header.rest));
        let numbers = |vector: DVec3| {
            vector.to_array().map(|value| ((value * 1e6).round() / 1e6 + 0.0).to_string()).join(" ")
        };
        let (mut text, mut open, mut columns) =
            (String::from("HIERARCHY\n"), Vec::new(), Vec::new());
        for (joint, &(node, parent)) in self.joints.iter().enumerate() {
            while open.last().copied() != parent {
                open.pop();
                text += &format!("{}}}\n", "\t".repeat(open.len()));
            }
            let is_leaf = self.joints.get(joint + 1).is_none_or(|next| next.1 != Some(joint));
            let moves = parent.is_none()
                || self.rows.iter().any(|row| !row[joint][0].abs_diff_eq(rest[joint].0, 1e-5));
            let (indent, offset) = ("\t".repeat(open.len()), numbers(rest[joint].0));
            if is_leaf && !moves && nodes[node].name.is_none() {
                text += &end_site(&indent, &offset);
                continue;
            }
            let name = nodes[node]
                .name
                .clone()
                .filter(|name| !name.is_empty())
                .unwrap_or(format!("node{node}"));
            let name = name.replace(|c: char| c.is_whitespace() || "{}".contains(c), "_");
            let (keyword, offset) =
                if parent.is_none() { ("ROOT", "0 0 0".into()) } else { ("JOINT", offset) };
            let positions = if moves { "6 Xposition Yposition Zposition" } else { "3" };
            text += &format!("{indent}{keyword} {name}\n{indent}{{\n{indent}\tOFFSET {offset}\n");
            text += &format!("{indent}\tCHANNELS {positions} Zrotation Xrotation Yrotation\n");
            if is_leaf {
                text += &end_site(&format!("{indent}\t"), "0 0 0");
            }
            open.push(joint);
            columns.extend(moves.then_some((joint, 0)).into_iter().chain([(joint, 1)]));
        }
        (0..open.len()).rev().for_each(|depth| text += &format!("{}}}\n", "\t".repeat(depth)));
        text += &format!(
            "MOTION\nFrames: {}\nFrame Time: {:.10}\n",
            self.rows.len(),
            self.header.rate.seconds_at(1)
        );
        for row in &self.rows {
            let value = |&(joint, kind): &(usize, usize)| {
                numbers(if kind == 0 { row[joint][0] } else { row[joint][1].map(f64::to_degrees) })
            };
            text += &(columns.iter().map(value).collect::<Vec<_>>().join(" ") + "\n");
        }
        text.into_bytes()
    }
}

fn end_site(indent: &str, offset: &str) -> String {
    format!("{indent}End Site\n{indent}{{\n{indent}\tOFFSET {offset}\n{indent}}}\n")
}

/// The Z, X and Y angles of `rotation` that lie nearest to `before`, so that curves have no flips.
fn euler_near(rotation: DQuat, before: DVec3) -> DVec3 {
    let angles = zxy_angles(rotation);
    let twins = [angles, DVec3::new(angles.x + PI, PI - angles.y, angles.z + PI)];
    let [first, second] = twins.map(|angles| angles + ((before - angles) / TAU).round() * TAU);
    if first.distance(before) <= second.distance(before) { first } else { second }
}

fn zxy_angles(rotation: DQuat) -> DVec3 {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_quat(rotation.normalize());
    let level = y_axis.truncate().length();
    let x = libm::atan2(y_axis.z, level);
    // At a pole the other two turn about one axis, so the first takes it all.
    match level > 1e-9 {
        true => DVec3::new(libm::atan2(-y_axis.x, y_axis.y), x, libm::atan2(-x_axis.z, z_axis.z)),
        false => DVec3::new(libm::atan2(x_axis.y, x_axis.x), x, 0.0),
    }
}
