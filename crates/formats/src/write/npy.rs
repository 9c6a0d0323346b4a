//! Joint positions as motion models read them: `[frames, 22, 3]`, in metres with Y up.

use stillpoint_motion::Role::{self, *};

use super::{Baking, Written, stand_ins};
use crate::{Problem, Writer};

pub(crate) const NPY: Writer = Writer {
    ending: "npy",
    holds: "The positions of SMPL's 22 joints",
    has_mesh: false,
    has_many_clips: false,
    is_of_roles: true,
    bytes_a_key: 12,
    write,
};

/// In the order of SMPL and HumanML3D.
#[rustfmt::skip]
const JOINTS: [Role; 22] = [
    Hips, LeftUpperLeg, RightUpperLeg, Spine, LeftLowerLeg, RightLowerLeg, Chest, LeftFoot,
    RightFoot, UpperChest, LeftToes, RightToes, Neck, LeftShoulder, RightShoulder, Head,
    LeftUpperArm, RightUpperArm, LeftLowerArm, RightLowerArm, LeftHand, RightHand,
];
/// HumanML3D's.
const ASSUMED_FPS: f64 = 20.0;
/// NumPy starts its numbers at a multiple of 64.
const HEADER_BYTES: usize = 128;
/// With the version, and the length of the rest of the header.
const MAGIC: &[u8] = b"\x93NUMPY\x01\0\x76\0";

fn write(baking: &Baking) -> Result<Written, Problem> {
    let (body, _) = baking.humanoid()?;
    let (mut bytes, mut frames) = (vec![b' '; HEADER_BYTES], 0);
    baking.play(&mut |pose| {
        frames += 1;
        for role in JOINTS {
            let position = stand_ins::position(body, role, pose).as_vec3();
            bytes.extend(position.to_array().map(f32::to_le_bytes).as_flattened());
        }
    });
    let shape = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({frames}, 22, 3), }}");
    let header = [MAGIC, shape.as_bytes()].concat();
    bytes[..header.len()].copy_from_slice(&header);
    bytes[HEADER_BYTES - 1] = b'\n';

    let rate = baking.header.rate;
    let other_rate = (rate.fps() != ASSUMED_FPS).then(|| format!(
        "it has {rate} frames a second, but cannot say so, and readers assume {ASSUMED_FPS}. Open it with --fps {rate}, or bake it with --set take.fps={rate} --fps {ASSUMED_FPS}"
    ));
    let warnings = other_rate.into_iter().chain(stand_ins::warning(body, &JOINTS)).collect();
    Ok(Written { bytes, warnings, saving: None })
}
