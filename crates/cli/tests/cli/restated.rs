//! Real takes, written again in ways that change nothing real. They must give the same review, or name a doubt.

use std::fmt::Write;

use fastrand::Rng;
use glam::{DQuat, DVec3, EulerRot};
use serde_json::json;
use stillpoint_motion::{Pose, Role, Transform, math::Turn};
use stillpoint_review::{File, Input, Layer, MemoryHost, Review, Setup, diagnosis::Scan};

use crate::corpus::corpus;

const FPS: f64 = 30.0;
const MOST_FRAMES: usize = 120;

#[derive(Clone)]
struct Joint {
    name: String,
    /// It comes before its children.
    parent: Option<usize>,
    role: Option<Role>,
    rest: Transform,
    keys: Vec<Transform>,
}

/// In metres, with Y up.
#[derive(Clone)]
struct Take {
    joints: Vec<Joint>,
    is_gltf: bool,
}

fn open(name: &str, bytes: &[u8]) -> Review {
    let mut setup = Setup::default().with_take(Input::at(name));
    setup.set("fps", json!(FPS)).unwrap();
    setup.set("character.input", json!("mannequin")).unwrap();
    let host = MemoryHost::from_iter([File::new(name, bytes)]);
    Review::open(&setup, &host).unwrap_or_else(|error| panic!("{error}"))
}

impl Take {
    /// Its first frame is left out, since that may be a T-pose.
    fn read(bytes: &[u8]) -> Self {
        let mut review = open("take.bvh", bytes);
        let (inspected, skeleton) =
            (review.inspect().take, review.player().layers().source.skeleton().clone());
        let in_metres = |own: &Transform| Transform {
            translation: own.translation * inspected.metres_per_unit,
            ..*own
        };
        let mut joints = Vec::from_iter(skeleton.nodes().iter().map(|node| {
            Joint {
                name: node.name.clone().unwrap_or_default(),
                parent: node.parent,
                role: inspected
                    .roles
                    .iter()
                    .find(|(_, own)| Some(*own) == node.name.as_ref())
                    .map(|(role, _)| *role),
                rest: in_metres(&node.rest),
                keys: Vec::new(),
            }
        }));
        while review.player_mut().step() && joints[0].keys.len() < 2 * MOST_FRAMES {
            let locals = review.player().layers().source.locals();
            joints
                .iter_mut()
                .zip(locals)
                .for_each(|(joint, local)| joint.keys.push(in_metres(local)));
        }
        Self { joints, is_gltf: false }
    }

    fn frames(&self) -> usize {
        self.joints[0].keys.len()
    }

    fn part(mut self, first: usize, count: usize) -> Self {
        self.joints.iter_mut().for_each(|joint| joint.keys = joint.keys[first..][..count].to_vec());
        self
    }

    fn change(mut self, change: impl Fn(usize, Option<usize>, &mut Transform)) -> Self {
        for (index, Joint { parent, rest, keys, .. }) in self.joints.iter_mut().enumerate() {
            keys.iter_mut().chain([rest]).for_each(|own| change(index, *parent, own));
        }
        self
    }

    fn with_bone_axes(self, random: &mut Rng) -> Self {
        let mut quarters = || f64::from(random.u8(..4)) * std::f64::consts::FRAC_PI_2;
        let axes = Vec::from_iter(
            self.joints.iter().map(|_| DQuat::about_x(quarters()) * DQuat::about_y(quarters())),
        );
        let turned = self.change(|index, parent, own| {
            let back = parent.map_or(DQuat::IDENTITY, |parent| axes[parent].conjugate());
            (own.translation, own.rotation) =
                (back * own.translation, back * own.rotation * axes[index]);
        });
        Self { is_gltf: true, ..turned }
    }

    fn with_a_frame_in_its_nodes(mut self, frame: usize) -> Self {
        self.joints.iter_mut().for_each(|joint| joint.rest = joint.keys[frame]);
        Self { is_gltf: true, ..self }
    }

    fn with_names(mut self, name: impl Fn(usize, Option<Role>) -> String) -> Self {
        for (index, joint) in
            self.joints.iter_mut().enumerate().filter(|(_, joint)| !joint.name.is_empty())
        {
            joint.name = name(index, joint.role);
        }
        self
    }

    /// One on each bone of the limbs.
    fn with_twist_bones(mut self) -> Self {
        let is_below_a_bone = |role: Role| {
            ["Lower", "Hand", "Foot"].iter().any(|part| role.to_string().contains(part))
        };
        for Joint { parent, rest, .. } in
            self.joints.clone().into_iter().filter(|it| it.role.is_some_and(is_below_a_bone))
        {
            let rest = Transform::from_translation(rest.translation / 2.0);
            let name = format!("{}_twist_01", self.joints[parent.unwrap()].name);
            self.joints.push(Joint {
                name,
                parent,
                role: None,
                rest,
                keys: vec![rest; self.frames()],
            });
        }
        self
    }

    fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        (0..self.joints.len()).filter(move |&own| self.joints[own].parent == Some(index))
    }

    #[allow(clippy::disallowed_methods, reason = "no hash depends on these angles")]
    fn write_joint(&self, index: usize, text: &mut String, rows: &mut [String]) {
        let Joint { name, parent, rest, keys, .. } = &self.joints[index];
        let [x, y, z] = rest.translation.to_array();
        if name.is_empty() {
            return writeln!(text, "End Site\n{{\nOFFSET {x} {y} {z}\n}}").unwrap();
        }
        let kind = if parent.is_some() { "JOINT" } else { "ROOT" };
        let channels = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation";
        writeln!(text, "{kind} {name}\n{{\nOFFSET {x} {y} {z}\n{channels}").unwrap();
        for (row, key) in rows.iter_mut().zip(keys) {
            let turns = <[f64; 3]>::from(key.rotation.to_euler(EulerRot::ZXY)).map(f64::to_degrees);
            key.translation
                .to_array()
                .iter()
                .chain(&turns)
                .for_each(|value| write!(row, "{value:.7} ").unwrap());
        }
        self.children(index).for_each(|child| self.write_joint(child, text, rows));
        text.push_str("}\n");
    }

    fn to_bvh(&self) -> Vec<u8> {
        let (mut text, mut rows) = ("HIERARCHY\n".to_owned(), vec![String::new(); self.frames()]);
        self.write_joint(0, &mut text, &mut rows);
        format!(
            "{text}MOTION\nFrames: {}\nFrame Time: {}\n{}\n",
            rows.len(),
            1.0 / FPS,
            rows.join("\n")
        )
        .into()
    }

    fn to_glb(&self) -> Vec<u8> {
        let (mut data, mut accessors) = (Vec::new(), Vec::new());
        let mut add = |kind: &str, values: Vec<f64>| {
            let mut accessor = json!({ "bufferView": 0, "byteOffset": data.len(), "componentType": 5126, "count": self.frames(), "type": kind });
            if kind == "SCALAR" {
                (accessor["min"], accessor["max"]) = (json!([0]), json!([values.last()]));
            }
            accessors.push(accessor);
            data.extend(values.into_iter().flat_map(|value| (value as f32).to_le_bytes()));
            accessors.len() - 1
        };
        let times = add("SCALAR", (0..self.frames()).map(|frame| frame as f64 / FPS).collect());
        let (mut nodes, mut samplers, mut channels) = (Vec::new(), Vec::new(), Vec::new());
        for (index, Joint { name, rest, keys, .. }) in self.joints.iter().enumerate() {
            let children = Vec::from_iter(self.children(index));
            nodes.push(json!({ "translation": rest.translation, "rotation": rest.rotation, "children": children }));
            if name.is_empty() {
                continue;
            }
            nodes[index]["name"] = json!(name);
            let turns = add("VEC4", keys.iter().flat_map(|key| key.rotation.to_array()).collect());
            let places =
                add("VEC3", keys.iter().flat_map(|key| key.translation.to_array()).collect());
            for (path, output) in [("rotation", turns), ("translation", places)] {
                channels.push(
                    json!({ "sampler": samplers.len(), "target": { "node": index, "path": path } }),
                );
                samplers.push(json!({ "input": times, "output": output }));
            }
        }
        let mut text = json!({
            "asset": { "version": "2.0" }, "nodes": nodes, "accessors": accessors,
            "animations": [{ "samplers": samplers, "channels": channels }],
            "buffers": [{ "byteLength": data.len() }], "bufferViews": [{ "buffer": 0, "byteLength": data.len() }],
        }).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let [version, total, own, binary] =
            [2, 28 + text.len() + data.len(), text.len(), data.len()]
                .map(|size| (size as u32).to_le_bytes());
        [&b"glTF"[..], &version, &total, &own, b"JSON", &text, &binary, b"BIN\0", &data].concat()
    }

    fn review(&self) -> Reviewed {
        let mut review = if self.is_gltf {
            open("take.glb", &self.to_glb())
        } else {
            open("take.bvh", &self.to_bvh())
        };
        let overview = review.overview();
        let names = &overview.inspection.take.node_names;
        let node = |role: Role| {
            names.iter().position(|own| Some(own) == overview.inspection.take.roles.get(&role))
        };
        let roles = Vec::from_iter(
            self.joints.iter().filter_map(|joint| joint.role.filter(|role| role.is_major())),
        );
        let findings = Scan::of(&review, Layer::Source).checks.into_iter();
        let mut reviewed = Reviewed {
            has_doubt: !overview.other_readings.is_empty(),
            severities: findings
                .map(|check| {
                    (
                        check.id.to_string(),
                        check
                            .worst
                            .source
                            .zip(check.limit)
                            .map_or(0.0, |(worst, limit)| worst / limit),
                    )
                })
                .collect(),
            places: Vec::new(),
        };
        for frame in 0..self.frames() as u64 {
            review.player_mut().seek(frame);
            let source: &Pose = &review.player().layers().source;
            reviewed.places.push(
                roles
                    .iter()
                    .map(|&role| node(role).map_or(DVec3::NAN, |node| source.position(node)))
                    .collect(),
            );
        }
        reviewed
    }
}

struct Reviewed {
    has_doubt: bool,
    /// The worst value of each check, over its limit.
    severities: Vec<(String, f64)>,
    /// Of each joint of the body, on each frame.
    places: Vec<Vec<DVec3>>,
}

impl Reviewed {
    /// Only the floor may differ, by `floor_m`.
    fn misplaced(&self, plain: &[Vec<DVec3>], floor_m: f64) -> Option<String> {
        let mut gaps = self
            .places
            .iter()
            .flatten()
            .zip(plain.iter().flatten())
            .map(|(own, plain)| own - plain);
        gaps.find(|gap| !(gap.with_y(0.0).length() < 1e-3 && gap.y.abs() < floor_m))
            .map(|gap| format!("a joint is off by {gap:.3}"))
    }

    /// A value near its limit may fall on either side of it.
    fn other_finding(&self, plain: &Self) -> Option<String> {
        let mut pairs = self.severities.iter().zip(&plain.severities);
        let other =
            pairs.find(|((_, own), (_, plain))| own.max(*plain) > 1.5 && own.min(*plain) < 1.0);
        other.map(|((check, own), (_, plain))| {
            format!("{check} is at {own:.1} times its limit, and was at {plain:.1}")
        })
    }
}

fn restatements(take: &Take, random: &mut Rng) -> Vec<(&'static str, Take)> {
    let unit_m = *random.choice(&[0.01, 0.001, 0.0254]).unwrap();
    let quarter = std::f64::consts::FRAC_PI_2;
    let up = DQuat::about_x(*random.choice(&[quarter, 2.0 * quarter]).unwrap());
    let turn = |_, parent: Option<usize>, own: &mut Transform| {
        if parent.is_none() {
            (own.translation, own.rotation) = (up * own.translation, up * own.rotation);
        }
    };
    let by_role = |index, role: Option<Role>| {
        role.map_or(format!("extra{index}"), |role| format!("rig:{role}"))
    };
    let take = || take.clone();
    vec![
        ("a frame in its nodes", take().with_a_frame_in_its_nodes(random.usize(..take().frames()))),
        ("other bone axes", take().with_bone_axes(random)),
        ("another unit", take().change(|_, _, own| own.translation /= unit_m)),
        ("another up axis", take().change(turn)),
        ("other names", take().with_names(by_role)),
        ("twist bones", take().with_twist_bones()),
    ]
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs STILLPOINT_CORPUS")]
fn a_take_that_is_written_in_another_way_gives_the_same_review() {
    let seed = std::env::var("STILLPOINT_SEEDS").map_or(1, |seed| seed.parse().unwrap());
    let mut paths = Vec::from_iter(
        corpus().join("takes").read_dir().unwrap().flatten().map(|entry| entry.path()),
    );
    paths.sort();
    let (mut random, mut faults, mut counts) = (Rng::with_seed(seed), Vec::new(), [0; 3]);
    for path in paths {
        let (whole, name) =
            (Take::read(&std::fs::read(&path).unwrap()), path.file_name().unwrap().display());
        let count = whole.frames().min(MOST_FRAMES);
        let take = whole.clone().part(random.usize(..=whole.frames() - count), count);
        let plain = take.review();
        let mut judge = |way: &str, reviewed: &Reviewed, fault: Option<String>| {
            counts[0] += 1;
            counts[1] += usize::from(fault.is_some() && reviewed.has_doubt);
            faults.extend(
                fault
                    .filter(|_| !reviewed.has_doubt)
                    .map(|fault| format!("{name} with {way}: {fault}")),
            );
        };
        for (way, other) in restatements(&take, &mut random) {
            let reviewed = other.review();
            judge(
                way,
                &reviewed,
                reviewed.misplaced(&plain.places, 0.02).or_else(|| reviewed.other_finding(&plain)),
            );
        }

        // The second that it spends lowest, where it sits or lies at all.
        let places = whole.review().places;
        let top_m = |first: usize| {
            places[first..][..30].iter().flatten().map(|place| place.y).fold(0.0, f64::max)
        };
        if let Some(first) = (0..whole.frames().saturating_sub(30))
            .min_by(|&a, &b| top_m(a).total_cmp(&top_m(b)))
            .filter(|&first| top_m(first) < 1.2)
        {
            let reviewed = whole.clone().part(first, 30).review();
            judge("only its lowest second", &reviewed, reviewed.misplaced(&places[first..], 0.04));
            counts[2] += 1;
        }
    }
    assert!(faults.is_empty(), "{}\n{counts:?}", faults.join("\n"));
    // A warning on every file would pass, and help nobody.
    assert!(counts[0] > 190 && counts[1] < counts[0] / 10 && counts[2] > 4, "{counts:?}");
}
