//! Joint positions as motion-generation models write them: `[frames, 22, 3]`, in HumanML3D's order.

mod array;
mod fit;

use std::sync::Arc;

use glam::DVec3;
use stillpoint_motion::{
    Clip, Curve, Declared, Interpolation, KeyGrid, Model, Node, Property, Rate, Roles, Skeleton,
    Track, Transform,
};

use self::fit::{JOINTS, Joints};
use crate::{Format, Place, Problem, format::Reader};

pub(crate) const FORMAT: Format = Format {
    names: &["NumPy"],
    take_endings: &["npy"],
    character_endings: &[],
    side_endings: &[],
    mesh_endings: &[],
    reader: Reader::Bytes {
        is_in: |bytes| bytes.starts_with(b"\x93NUMPY"),
        read: |bytes, _, warnings| read(bytes, warnings),
    },
    writer: Some(crate::write::NPY),
};

/// HumanML3D's. The file itself has no rate.
const FRAME_TIME_S: f64 = 0.05;

fn check_shape(shape: &[usize]) -> Result<(), String> {
    let hint = match shape {
        [(1..), 22, 3] | [1, (1..), 22, 3] => return Ok(()),
        [.., 263] => {
            " These look like HumanML3D's features: recover the positions from them first."
        }
        [.., 22, 3, _] => " Move the frames to the front, as in x[0].transpose(2, 0, 1).",
        [(2..), _, 22, 3] => " Save each sample to a file of its own.",
        _ => "",
    };
    Err(format!("its shape is {shape:?}, and joint positions are [frames, 22, 3].{hint}"))
}

fn read(bytes: &[u8], warnings: &mut Vec<Problem>) -> Result<Model, Problem> {
    let array = array::read(bytes, check_shape)?;
    if let Some(at) = array.numbers.iter().position(|number| number.is_nan() || number.abs() > 1e12)
    {
        let place = format!("frame {}, {}", at / 66, JOINTS[at % 66 / 3].name);
        return Err(Problem::at(
            Place::Path(place),
            format!("{} is no position", array.numbers[at]),
        ));
    }
    let points: Vec<DVec3> =
        array.numbers.as_chunks().0.iter().map(|&point| point.into()).collect();
    let frames: &[Joints<DVec3>] = points.as_chunks().0;
    if fit::is_mirrored(frames) {
        let cause =
            "its knees and toes point backward, as in a mirror image. Negate one horizontal axis";
        warnings.push(Problem::at(Place::Path("positions".into()), cause));
    }

    let rate = Rate::from_frame_time(FRAME_TIME_S).unwrap_or(Rate::DEFAULT);
    let grid = KeyGrid {
        rate,
        start_s: 0.0,
        step_s: FRAME_TIME_S,
        keys: array.shape[array.shape.len() - 3],
    };
    let (times, offsets) = (grid.times_s(), fit::offsets(frames));
    let locals: Vec<_> = frames.iter().map(|frame| fit::locals(frame, &offsets)).collect();
    let (mut nodes, mut tracks, mut roles) = (Vec::new(), Vec::new(), Roles::default());
    for (node, joint) in JOINTS.iter().enumerate() {
        nodes.push(Node::new(
            Some(joint.name.into()),
            joint.parent,
            Transform::from_translation(offsets[node]),
        ));
        roles.set(joint.role, Some(node));
        // Generated bones change their length, so each joint is given its place as well as its turn.
        let places = locals.iter().flat_map(|frame| frame[node].translation.to_array()).collect();
        let turns = locals.iter().flat_map(|frame| frame[node].rotation.to_array()).collect();
        for (property, values, width) in
            [(Property::Translation, places, 3), (Property::Rotation, turns, 4)]
        {
            let curve = Curve::new(times.clone(), values, width, Interpolation::Linear)
                .map_err(array::problem)?;
            tracks.push(Track { node, property, curve });
        }
    }
    Ok(Model {
        skeleton: Arc::new(Skeleton::new(nodes).map_err(array::problem)?),
        clips: vec![Arc::new(Clip { name: None, tracks, grid: Some(grid) })],
        parts: Vec::new(),
        declared: Some(Declared {
            roles: Some(roles),
            is_bare_positions: true,
            ..Declared::METRES
        }),
    })
}
