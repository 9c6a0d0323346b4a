//! The skeletons that research code writes, each with its joints in their order.

use std::sync::LazyLock;

use glam::DVec3;
use stillpoint_motion::{
    Finger,
    Role::{self, *},
    Side,
};

#[derive(Clone)]
pub(super) struct Joint {
    pub(super) name: String,
    /// It comes before its children.
    pub(super) parent: Option<usize>,
    pub(super) role: Option<Role>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    Smpl,
    Lafan,
    Kit,
    Human36m,
    Soma,
}

#[derive(Clone)]
pub(super) struct Layout {
    /// Such as "SMPL's".
    pub(super) owner: &'static str,
    pub(super) family: Family,
    pub(super) joints: Vec<Joint>,
    /// How many joints an array of it may have. Those past its own are landmarks on the skin.
    pub(super) counts: Vec<usize>,
}

/// Where two have as many joints, the likelier comes first.
pub(super) static LAYOUTS: LazyLock<[Layout; 9]> = LazyLock::new(|| {
    [smpl(), smpl_24(), smpl_h(), smpl_x(), lafan(), kit(), human_36m(), soma(false), soma(true)]
        .map(|own| Layout { counts: [&[own.joints.len()], &own.counts[..]].concat(), ..own })
});

impl Layout {
    /// The likeliest that has `count` joints.
    pub(super) fn with(count: usize) -> Option<&'static Self> {
        LAYOUTS.iter().find(|own| own.joints.len() == count)
    }

    pub(super) fn find(&self, role: Role) -> Option<usize> {
        self.joints.iter().position(|joint| joint.role == Some(role))
    }

    pub(super) fn children(&self, parent: usize) -> Vec<usize> {
        (0..self.joints.len()).filter(|&own| self.joints[own].parent == Some(parent)).collect()
    }

    /// The same joint on the other side, or else itself.
    pub(super) fn twin(&self, index: usize) -> usize {
        let name = &self.joints[index].name;
        let sides = [("left", "right"), ("right", "left"), ("Left", "Right"), ("Right", "Left")];
        let other =
            sides.iter().find_map(|(own, other)| Some([other, name.strip_prefix(own)?].concat()));
        self.joints.iter().position(|joint| Some(&joint.name) == other.as_ref()).unwrap_or(index)
    }

    /// Where each joint is, given its offset from its parent.
    pub(super) fn places(&self, offsets: &[DVec3]) -> Vec<DVec3> {
        let mut places: Vec<DVec3> = Vec::new();
        for (joint, &offset) in self.joints.iter().zip(offsets) {
            places.push(joint.parent.map_or(DVec3::ZERO, |parent| places[parent] + offset));
        }
        places
    }

    pub(super) fn in_words(&self) -> String {
        format!("{} {} joints", self.owner, self.joints.len())
    }

    fn new(owner: &'static str, family: Family, hips: &str) -> Self {
        let joints = vec![Joint { name: hips.into(), parent: None, role: Some(Hips) }];
        Self { owner, family, joints, counts: Vec::new() }
    }

    fn add(&mut self, name: String, parent: usize, role: Option<Role>) -> usize {
        self.joints.push(Joint { name, parent: Some(parent), role });
        self.joints.len() - 1
    }

    /// Adds joints that hang one from the other, and gives the last. Each takes the next of `roles`, unless its name ends in `?`.
    ///
    /// On a side, `roles` are the left ones, and each name gets that side's word before it.
    fn chain(&mut self, parent: usize, side: Option<Side>, names: &str, roles: &[Role]) -> usize {
        let mut roles = roles.iter().map(|&role| side.map_or(role, |side| side.of(role)));
        names.split(' ').fold(parent, |parent, name| {
            let word = match (side, name.starts_with(char::is_lowercase)) {
                (None, _) => "",
                (Some(Side::Left), true) => "left_",
                (Some(Side::Right), true) => "right_",
                (Some(Side::Left), false) => "Left",
                (Some(Side::Right), false) => "Right",
            };
            let role = if name.ends_with('?') { None } else { roles.next() };
            self.add(format!("{word}{}", name.trim_end_matches('?')), parent, role)
        })
    }

    /// The same chain on the left and then on the right.
    fn pair(&mut self, parents: [usize; 2], name: &str, role: &[Role]) {
        for (side, parent) in Side::BOTH.into_iter().zip(parents) {
            self.chain(parent, Some(side), name, role);
        }
    }

    fn with_smpl_fingers(mut self) -> Self {
        use Finger::*;
        for (side, wrist) in Side::BOTH.into_iter().zip([20, 21]) {
            let fingers = [
                (Index, "index"),
                (Middle, "middle"),
                (Little, "pinky"),
                (Ring, "ring"),
                (Thumb, "thumb"),
            ];
            for (finger, name) in fingers {
                let names = format!("{name}1 {name}2 {name}3");
                self.chain(wrist, Some(side), &names, &finger.roles(Side::Left));
            }
        }
        self
    }
}

const LEG: [Role; 4] = [LeftUpperLeg, LeftLowerLeg, LeftFoot, LeftToes];
const ARM: [Role; 4] = [LeftShoulder, LeftUpperArm, LeftLowerArm, LeftHand];
const SPINE: [Role; 3] = [Spine, Chest, UpperChest];

/// As HumanML3D has it, without the hands.
fn smpl() -> Layout {
    let mut own = Layout::new("SMPL's", Family::Smpl, "pelvis");
    own.pair([0, 0], "hip", &[LeftUpperLeg]);
    own.chain(0, None, "spine1", &[Spine]);
    own.pair([1, 2], "knee", &[LeftLowerLeg]);
    own.chain(3, None, "spine2", &[Chest]);
    own.pair([4, 5], "ankle", &[LeftFoot]);
    own.chain(6, None, "spine3", &[UpperChest]);
    own.pair([7, 8], "foot", &[LeftToes]);
    own.chain(9, None, "neck", &[Neck]);
    own.pair([9, 9], "collar", &[LeftShoulder]);
    own.chain(12, None, "head", &[Head]);
    own.pair([13, 14], "shoulder", &[LeftUpperArm]);
    own.pair([16, 17], "elbow", &[LeftLowerArm]);
    own.pair([18, 19], "wrist", &[LeftHand]);
    own
}

fn smpl_24() -> Layout {
    let mut own = Layout { counts: vec![45], ..smpl() };
    own.pair([20, 21], "hand?", &[]);
    own
}

fn smpl_h() -> Layout {
    Layout { owner: "SMPL-H's", counts: vec![73], ..smpl() }.with_smpl_fingers()
}

fn smpl_x() -> Layout {
    let mut own = Layout { owner: "SMPL-X's", counts: vec![127, 144], ..smpl() };
    own.chain(15, None, "jaw", &[Jaw]);
    own.add("left_eye".into(), 15, Some(LeftEye));
    own.add("right_eye".into(), 15, Some(RightEye));
    own.with_smpl_fingers()
}

fn lafan() -> Layout {
    let mut own = Layout::new("LAFAN1's", Family::Lafan, "Hips");
    own.pair([0, 0], "UpLeg Leg Foot Toe", &LEG);
    let chest = own.chain(0, None, "Spine Spine1 Spine2", &SPINE);
    own.chain(chest, None, "Neck Head", &[Neck, Head]);
    own.pair([chest; 2], "Shoulder Arm ForeArm Hand", &ARM);
    own
}

/// With the right side first, as HumanML3D's code has it.
fn kit() -> Layout {
    let mut own = Layout::new("KIT's", Family::Kit, "root");
    let chest = own.chain(0, None, "lower_back upper_back lower_neck", &SPINE);
    own.chain(chest, None, "upper_neck", &[Head]);
    let limbs =
        [(chest, "shoulder elbow wrist", &ARM[1..]), (0, "hip knee ankle midfoot? foot", &LEG)];
    for (parent, names, roles) in limbs {
        own.chain(parent, Some(Side::Right), names, roles);
        own.chain(parent, Some(Side::Left), names, roles);
    }
    own
}

fn human_36m() -> Layout {
    let mut own = Layout::new("Human3.6M's", Family::Human36m, "hip");
    own.chain(0, Some(Side::Right), "hip knee ankle", &LEG);
    own.chain(0, Some(Side::Left), "hip knee ankle", &LEG);
    let chest = own.chain(0, None, "spine thorax", &SPINE);
    own.chain(chest, None, "nose head_top?", &[Head]);
    own.pair([chest; 2], "shoulder elbow wrist", &ARM[1..]);
    own
}

fn soma(has_fingers: bool) -> Layout {
    let mut own = Layout::new("SOMA's", Family::Soma, "Hips");
    let chest = own.chain(0, None, "Spine1 Spine2 Chest", &SPINE);
    let head = own.chain(chest, None, "Neck1 Neck2? Head", &[Neck, Head]);
    if has_fingers {
        own.chain(head, None, "HeadEnd?", &[]);
    }
    for (name, role) in [("Jaw", Jaw), ("LeftEye", LeftEye), ("RightEye", RightEye)] {
        own.add(name.into(), head, Some(role));
    }
    for side in Side::BOTH.map(Some) {
        let hand = own.chain(chest, side, "Shoulder Arm ForeArm Hand", &ARM);
        let names = ["Thumb", "Index", "Middle", "Ring", "Pinky"].map(|name| format!("Hand{name}"));
        for (finger, name) in Finger::ALL.into_iter().zip(names) {
            let names = match (has_fingers, finger) {
                (true, Finger::Thumb) => format!("{name}1 {name}2 {name}3 {name}End?"),
                (true, _) => format!("{name}1? {name}2 {name}3 {name}4 {name}End?"),
                (false, Finger::Thumb | Finger::Middle) => format!("{name}End?"),
                (false, _) => continue,
            };
            own.chain(hand, side, &names, &finger.roles(Side::Left));
        }
    }
    let names = if has_fingers { "Leg Shin Foot ToeBase ToeEnd?" } else { "Leg Shin Foot ToeBase" };
    own.pair([0, 0], names, &LEG);
    own
}
