use glam::{DAffine3, DQuat, DVec3};
use stillpoint_motion::{Pose, Space, Transform};

use super::{
    ClipHeader, Written,
    bvh_joints::{Joint, joints},
    euler::zxy_near,
    names::renaming,
};
use crate::{Writer, bvh::stated};

pub(crate) const BVH: Writer = Writer {
    ending: "bvh",
    holds: "The skeleton and its motion, as text",
    has_mesh: false,
    has_many_clips: false,
    is_of_roles: false,
    bytes_a_key: 120,
    write: |baking| {
        let mut writer = BvhWriter::new(baking.header, baking.joints, baking.world_from_file);
        baking.play(&mut |pose| writer.push(pose));
        let names = writer.joints.iter().filter_map(|own| Some((own.node?, own.name.as_str())));
        let rule = "each name in a BVH to be one word, and like no other";
        let warnings = Vec::from_iter(renaming(baking.header.rest.skeleton(), names, rule));
        Ok(Written { bytes: writer.finish(), warnings, saving: None })
    },
};

/// A joint that shifts by less than this share of the skeleton's size is still: 0.2 mm for an adult.
const STILL_WITHIN: f64 = 1e-4;

/// Gathers poses, then writes them as a BVH whose zero pose is the character's rest pose.
pub struct BvhWriter<'a> {
    header: ClipHeader<'a>,
    world_from_file: Transform,
    /// Takes the placement's turn off the rest pose, and stands it up in the file's axes.
    zero_from_rest: DQuat,
    joints: Vec<Joint>,
    /// For each frame and joint: the position, and the Z, X and Y rotations.
    rows: Vec<Vec<[DVec3; 2]>>,
}

/// The space that `world_from_own` is, but for any turn and travel on the floor.
fn space_of(world_from_own: Transform) -> Option<Space> {
    let Transform { translation, rotation, scale } = world_from_own;
    let with = |(_, up)| Space { metres_per_unit: scale.x, up, floor_m: -translation.y };
    stated::MARKS.map(with).into_iter().find(|space| {
        let up = space.world_from_model().rotation.conjugate() * DVec3::Y;
        (rotation * up).abs_diff_eq(DVec3::Y, 1e-9)
    })
}

impl<'a> BvhWriter<'a> {
    /// Writes `nodes`, and what joins them under one root, in the units and axes of `world_from_file`.
    pub fn new(header: ClipHeader<'a>, nodes: &[usize], world_from_file: Transform) -> Self {
        let upright = space_of(header.world_from_model).map_or(DQuat::IDENTITY, |space| {
            world_from_file.rotation.conjugate() * space.world_from_model().rotation
        });
        Self {
            header,
            world_from_file,
            zero_from_rest: upright * header.world_from_model.rotation.conjugate(),
            joints: joints(header.rest.skeleton(), nodes),
            rows: Vec::new(),
        }
    }

    /// BVH has no scale, so each joint's place is worked back from the world.
    fn locals(&self, pose: &Pose) -> Vec<(DVec3, DQuat)> {
        let (file_from_world, to_file): (DAffine3, _) =
            (self.world_from_file.to_affine().inverse(), self.world_from_file.rotation.conjugate());
        let placed = |node| {
            let at_rest = self.zero_from_rest * self.header.rest.rotation(node);
            (
                file_from_world.transform_point3(pose.position(node)),
                to_file * pose.rotation(node) * at_rest.conjugate(),
            )
        };
        let local = |joint: &Joint| {
            let parent = joint.parent.and_then(|parent| self.joints[parent].node);
            let [(position, rotation), (origin, frame)] =
                [joint.node, parent].map(|node| node.map(placed).unwrap_or_default());
            (frame.conjugate() * (position - origin), frame.conjugate() * rotation)
        };
        self.joints.iter().map(local).collect()
    }

    pub fn push(&mut self, pose: &Pose) {
        let channels = |(joint, (position, rotation)): (usize, (DVec3, DQuat))| {
            let before = self.rows.last().map_or(DVec3::ZERO, |row| row[joint][1]);
            [position, zxy_near(rotation, before)]
        };
        let row = self.locals(pose).into_iter().enumerate().map(channels).collect();
        self.rows.push(row);
    }

    /// How far a joint may shift through rounding alone, in the file's unit.
    fn noise(&self) -> f64 {
        let nodes = self.joints.iter().filter_map(|joint| joint.node);
        let [low, high] = corners(&mut nodes.map(|node| self.header.rest.position(node)));
        (STILL_WITHIN * low.distance(high) / self.world_from_file.scale.x.abs()).max(1e-6)
    }

    /// Where `joint` stays throughout, if it does. That need not be where it rests.
    fn held_at(&self, joint: usize, rest: DVec3, noise: f64) -> Option<DVec3> {
        let [low, high] = corners(&mut self.rows.iter().map(|row| row[joint][0]));
        let fits = |place: &DVec3| place.abs_diff_eq(low, noise) && place.abs_diff_eq(high, noise);
        if self.rows.is_empty() {
            Some(rest)
        } else {
            [rest, low.midpoint(high)].into_iter().find(fits)
        }
    }

    /// Each joint's `OFFSET`, and whether it has position channels.
    ///
    /// Some readers add those to the offset and others replace it, so they agree only on a zero.
    fn offsets(&self) -> Vec<(DVec3, bool)> {
        let (noise, file) = (self.noise(), self.world_from_file);
        let space = space_of(file).filter(|space| space.world_from_model() == file);
        let offset = |(joint, (rest, _))| match self.held_at(joint, rest, noise) {
            Some(place) if joint > 0 => (rounded(place), false),
            _ => {
                let meant =
                    |space| if joint == 0 { stated::statement(space) } else { rounded(rest) };
                (space.map(meant).map(stated::tucked).unwrap_or_default(), true)
            }
        };
        self.locals(self.header.rest).into_iter().enumerate().map(offset).collect()
    }

    pub fn finish(self) -> Vec<u8> {
        let nodes = self.header.rest.skeleton().nodes();
        let (mut text, mut open, mut columns) =
            (String::from("HIERARCHY\n"), Vec::new(), Vec::new());
        for (joint, (offset, moves)) in self.offsets().into_iter().enumerate() {
            let Joint { node, parent, name } = &self.joints[joint];
            while open.last() != parent.as_ref() {
                open.pop();
                text += &format!("{}}}\n", "\t".repeat(open.len()));
            }
            let is_leaf = self.joints.get(joint + 1).is_none_or(|next| next.parent != Some(joint));
            let (indent, offset) = ("\t".repeat(open.len()), numbers(offset));
            if is_leaf && !moves && node.is_some_and(|node| nodes[node].name.is_none()) {
                text += &end_site(&indent, &offset);
                continue;
            }
            let keyword = if parent.is_none() { "ROOT" } else { "JOINT" };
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
            "MOTION\nFrames: {}\nFrame Time: {}\n",
            self.rows.len(),
            self.header.rate.seconds_at(1)
        );
        for row in &self.rows {
            let value = |&(joint, kind): &(usize, usize)| {
                let [position, angles] = row[joint];
                numbers(rounded(if kind == 0 { position } else { angles.map(f64::to_degrees) }))
            };
            text += &(columns.iter().map(value).collect::<Vec<_>>().join(" ") + "\n");
        }
        text.into_bytes()
    }
}

/// The lowest and the highest corner of a box round `points`.
fn corners(points: &mut dyn Iterator<Item = DVec3>) -> [DVec3; 2] {
    let first = points.next().unwrap_or_default();
    points.fold([first; 2], |[low, high], point| [low.min(point), high.max(point)])
}

fn rounded(vector: DVec3) -> DVec3 {
    vector.map(|value| (value * 1e6).round() / 1e6 + 0.0)
}

fn numbers(DVec3 { x, y, z }: DVec3) -> String {
    format!("{x} {y} {z}")
}

fn end_site(indent: &str, offset: &str) -> String {
    format!("{indent}End Site\n{indent}{{\n{indent}\tOFFSET {offset}\n{indent}}}\n")
}
