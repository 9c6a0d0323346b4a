//! A binary FBX 7.4 of a skeleton and its clips, in centimetres with Y up.

mod objects;
mod records;
mod skeleton;
mod stack;

use glam::{DVec3, Vec3};
use stillpoint_motion::{Pose, Rate};

use self::{
    objects::{Objects, SCENE},
    records::{Records, Value::*},
    skeleton::Model,
    stack::Stack,
};
use super::{Baking, Written, names::renaming};
use crate::{Problem, Writer};

pub(crate) const FBX: Writer = Writer {
    ending: "fbx",
    holds: "The skeleton and its motion, for Unity, Unreal and Maya",
    has_mesh: false,
    has_many_clips: true,
    is_of_roles: false,
    bytes_a_key: 150,
    write,
};

/// The rates that the format has a number for.
#[rustfmt::skip]
const TIME_MODES: [(&str, i32); 14] = [
    ("120", 1), ("100", 2), ("60", 3), ("50", 4), ("48", 5), ("30", 6), ("30000/1001", 9), ("25", 10),
    ("24", 11), ("1000", 12), ("24000/1001", 13), ("96", 15), ("72", 16), ("60000/1001", 17),
];
const CUSTOM_TIME_MODE: i32 = 14;

fn write(baking: &Baking) -> Result<Written, Problem> {
    let (rest, models, mut stacks) = (baking.header.rest, Model::all_of(baking), Vec::new());
    (baking.clips)(&mut |name, rate, play| stacks.push(Stack::of(name, rate, play, &models, rest)));

    let mut file = Records::new();
    write_settings(&mut file, &stacks);
    write_definitions(&mut file, models.len(), &stacks);
    let mut objects = Objects::new(file);
    let ids = skeleton::write(&mut objects, &models, &unjoined(rest, &models, &stacks));
    stacks.iter().for_each(|stack| stack.write(&mut objects, &ids));
    let mut file = objects.finish();
    write_takes(&mut file, &stacks);

    let names = models.iter().map(|model| (model.node, model.name.as_str()));
    let renamed = renaming(rest.skeleton(), names, "each name in an FBX to be like no other");
    Ok(Written { bytes: file.finish(), warnings: Vec::from_iter(renamed), saving: None })
}

/// Blender joins a bone that rests right on its parent's Y axis to that parent, and then ignores its
/// translation. So such a bone, if it moves, rests a ten-thousandth of its length to the side.
fn unjoined(rest: &Pose, models: &[Model], stacks: &[Stack]) -> Pose {
    let mut unjoined = rest.clone();
    unjoined.edit_locals(|locals| {
        for stack in stacks {
            for (model, _, keys) in stack.tracks.iter().filter(|track| track.1 == 0) {
                let (model, own) =
                    (&models[*model], rest.locals()[models[*model].node].translation);
                let at_rest = model.values(rest, DVec3::ZERO)[0].as_vec3();
                let has_moved =
                    |at| Vec3::from_slice(keys.at(at)).distance(at_rest) > 1e-3 * at_rest.y;
                let is_on_axis = own.x.abs() + own.z.abs() < 1e-5 * own.y;
                let Some(parent) = model.parent.filter(|_| model.is_bone && is_on_axis) else {
                    continue;
                };
                // Under a scaled bone, its place in the bind pose is not its translation.
                if models[parent].bone_scale != 1.0 || (0..stack.frames).any(has_moved) {
                    locals[model.node].translation.x = 1e-4 * own.y;
                }
            }
        }
    });
    unjoined
}

fn write_settings(file: &mut Records, stacks: &[Stack]) {
    let Some(first) = stacks.first() else { return };
    // The scene has one rate, and the fastest shows every key.
    let faster = |best: Rate, own: &Stack| {
        if own.rate.fps() > best.fps() { own.rate } else { best }
    };
    let rate = stacks.iter().fold(first.rate, faster);
    let mode = TIME_MODES.iter().find(|(own, _)| *own == rate.to_string());
    let int = |name| [name, "int", "Integer", ""];
    let double = |name| [name, "double", "Number", ""];
    file.open("GlobalSettings", &[]);
    file.ints(&[("Version", 1000)]);
    file.properties(&[
        (int("UpAxis"), &[Int(1)]),
        (int("UpAxisSign"), &[Int(1)]),
        (int("FrontAxis"), &[Int(2)]),
        (int("FrontAxisSign"), &[Int(1)]),
        (int("CoordAxis"), &[Int(0)]),
        (int("CoordAxisSign"), &[Int(1)]),
        (int("OriginalUpAxis"), &[Int(1)]),
        (int("OriginalUpAxisSign"), &[Int(1)]),
        (double("UnitScaleFactor"), &[Double(1.0)]),
        (double("OriginalUnitScaleFactor"), &[Double(1.0)]),
        (["TimeMode", "enum", "", ""], &[Int(mode.map_or(CUSTOM_TIME_MODE, |mode| mode.1))]),
        (["TimeSpanStart", "KTime", "Time", ""], &[Long(0)]),
        (["TimeSpanStop", "KTime", "Time", ""], &[Long(first.end())]),
        (double("CustomFrameRate"), &[Double(rate.fps())]),
    ]);
    file.close();

    file.open("Documents", &[]);
    file.ints(&[("Count", 1)]);
    file.open("Document", &[Long(1), Text("Scene"), Text("Scene")]);
    file.properties(&[
        (["SourceObject", "object", "", ""], &[]),
        (["ActiveAnimStackName", "KString", "", ""], &[Text(&first.name)]),
    ]);
    file.leaf("RootNode", &[Long(SCENE)]);
    file.close();
    file.close();
    file.open("References", &[]);
    file.close();
}

/// How many objects there are of each type.
fn write_definitions(file: &mut Records, models: usize, stacks: &[Stack]) {
    let tracks: usize = stacks.iter().map(|stack| stack.tracks.len()).sum();
    let counts = [
        ("GlobalSettings", 1),
        ("Model", models),
        ("NodeAttribute", models),
        ("Pose", 1),
        ("AnimationStack", stacks.len()),
        ("AnimationLayer", stacks.len()),
        ("AnimationCurveNode", tracks),
        ("AnimationCurve", 3 * tracks),
    ];
    file.open("Definitions", &[]);
    file.ints(&[("Version", 100), ("Count", counts.iter().map(|own| own.1 as i32).sum())]);
    for (kind, count) in counts {
        file.open("ObjectType", &[Text(kind)]);
        file.ints(&[("Count", count as i32)]);
        file.close();
    }
    file.close();
}

/// The list that importers show before they read any curve.
fn write_takes(file: &mut Records, stacks: &[Stack]) {
    file.open("Takes", &[]);
    file.leaf("Current", &[Text(stacks.first().map_or("", |first| &first.name))]);
    for stack in stacks {
        file.open("Take", &[Text(&stack.name)]);
        file.leaf("FileName", &[Text(&format!("{}.tak", stack.name))]);
        file.leaf("LocalTime", &[Long(0), Long(stack.end())]);
        file.leaf("ReferenceTime", &[Long(0), Long(stack.end())]);
        file.close();
    }
    file.close();
}
