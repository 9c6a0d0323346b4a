//! What to tell someone whose file holds no layout that is known.

use super::{archive, array::count_of, npy, value::Value};

/// The Python that reads a file of these `bytes`.
fn loader(bytes: &[u8], file: &Value) -> &'static str {
    match file {
        Value::Array(_) if bytes.starts_with(npy::MAGIC) => "np.load(FILE)",
        _ if bytes.starts_with(npy::MAGIC) => "np.load(FILE, allow_pickle=True).tolist()",
        _ if archive::is_torch(bytes) => "torch.load(FILE, map_location=\"cpu\")",
        _ if archive::is_array_archive(bytes) => "np.load(FILE, allow_pickle=True)",
        _ => "joblib.load(FILE)",
    }
}

/// The way to the largest array in `value`, as Python has it, and that array's shape. One of points comes first.
fn largest(value: &Value) -> Option<(String, Vec<usize>)> {
    if let Value::Array(array) = value {
        return Some((String::new(), array.shape().into()));
    }
    let of_child = |(key, child): (String, &Value)| {
        let (path, shape) = largest(child)?;
        let key =
            if key.parse::<u32>().is_ok() { key } else { serde_json::Value::from(key).to_string() };
        Some((format!("[{key}]{path}"), shape))
    };
    let rank = |(_, shape): &(String, Vec<usize>)| {
        (shape.len() > 2 && shape.contains(&3), count_of(shape))
    };
    value.children().into_iter().filter_map(of_child).max_by_key(rank)
}

/// What `x`, of this `shape`, may be, and the Python that then converts it. The whole file is `d`.
fn conversion(shape: &[usize], has_trans: bool) -> (&'static str, String) {
    let points = |to_joints: &str| {
        (
            "joint positions, and ORDER lists the indices of SMPL's 22 joints among them",
            format!("np.save(\"take.npy\", x{to_joints}[:, ORDER])"),
        )
    };
    let parameters = |poses: &str| {
        let trans = if has_trans { ", trans=d[\"trans\"]" } else { "" };
        format!("np.savez(\"take.npz\", poses={poses}{trans})")
    };
    match shape {
        [_, 66 | 72 | 156 | 165] => ("SMPL's turns as axes and angles", parameters("x")),
        [_, 22 | 24 | 52 | 55, 4] | [_, 88 | 96 | 208 | 220] => (
            "SMPL's turns as quaternions with W last",
            parameters(
                "scipy.spatial.transform.Rotation.from_quat(x.reshape(-1, 4)).as_rotvec().reshape(len(x), -1)",
            ),
        ),
        [_, 22 | 24 | 52 | 55, 6] | [_, 132 | 144 | 312 | 330] => (
            "SMPL's turns as the first two rows of their matrices",
            format!(
                "r = x.reshape(len(x), -1, 2, 3); {}",
                parameters("np.concatenate([r, np.cross(r[:, :, :1], r[:, :, 1:])], 2)")
            ),
        ),
        [_, _, 3] => points(""),
        [_, _, _, 3] => points("[0]"),
        [_, 3, _] => points(".transpose(2, 0, 1)"),
        [_, _, 3, _] => points("[0].transpose(2, 0, 1)"),
        _ => (
            "the positions of SMPL's 22 joints from column START on",
            "np.save(\"take.npy\", x.reshape(len(x), -1)[:, START : START + 66])".into(),
        ),
    }
}

/// Why `file` cannot be read, with a line of Python that converts it.
pub(super) fn message(bytes: &[u8], file: &Value) -> String {
    let known = "positions of 17, 21, 22, 24, 30, 52, 55 or 77 joints that make a body, 263 or 251 features, or SMPL's `poses` and `trans`";
    let Some((path, shape)) = largest(file) else {
        return format!(
            "it holds {}, and no array of numbers. Stillpoint reads {known}",
            Some(file.contents()).filter(|own| !own.is_empty()).unwrap_or("nothing".into())
        );
    };
    let (guess, code) = conversion(&shape, file.get("trans").is_some());
    format!(
        "it holds {}, which is no motion that Stillpoint knows: {known}. If the array of {shape:?} has {guess}, then with its path as FILE, run: \
         d = {}; x = np.asarray(d{path}); {code}",
        file.contents(),
        loader(bytes, file),
    )
}
