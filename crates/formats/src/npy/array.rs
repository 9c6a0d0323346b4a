//! NumPy's `.npy` container: a header that is a Python dictionary, and then the numbers.

use half::f16;

use crate::{Place, Problem};

pub(super) struct Array {
    pub(super) shape: Vec<usize>,
    /// With the last axis changing fastest.
    pub(super) numbers: Vec<f64>,
}

pub(super) fn problem(cause: impl ToString) -> Problem {
    Problem::at(Place::Path("header".into()), cause)
}

/// The text after `'key':`.
fn field<'a>(header: &'a str, key: &str) -> Result<&'a str, Problem> {
    let value = header.split_once(key).and_then(|(_, rest)| rest.split_once(':'));
    value.map(|(_, value)| value.trim_start()).ok_or_else(|| problem(format!("it has no `{key}`")))
}

/// `check` may refuse the shape before any number is read.
pub(super) fn read(
    bytes: &[u8],
    check: impl Fn(&[usize]) -> Result<(), String>,
) -> Result<Array, Problem> {
    let cut =
        || Problem::at(Place::Byte(bytes.len()), "it ends in its header. Was the file cut short?");
    let (length, rest) = bytes
        .get(8..)
        .and_then(|rest| rest.split_at_checked(if bytes[6] == 1 { 2 } else { 4 }))
        .ok_or_else(cut)?;
    let length = length.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    let (header, data) = rest.split_at_checked(length).ok_or_else(cut)?;
    let header = String::from_utf8_lossy(header);

    let kind = field(&header, "descr")?.split(['\'', '"']).nth(1).unwrap_or_default();
    let (size, decode): (usize, fn(&[u8]) -> f64) = match kind {
        "<f2" => (2, |b| f16::from_le_bytes([b[0], b[1]]).into()),
        "<f4" => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        ">f4" => (4, |b| f32::from_be_bytes([b[0], b[1], b[2], b[3]]).into()),
        "<f8" => (8, |b| f64::from_le_bytes(std::array::from_fn(|at| b[at]))),
        ">f8" => (8, |b| f64::from_be_bytes(std::array::from_fn(|at| b[at]))),
        "|O" => {
            return Err(problem(
                "it holds pickled Python objects, which are not read, since they can run code. Save the positions \
                 alone, as in: np.save(\"take.npy\", np.load(\"results.npy\", allow_pickle=True).item()[\"motion\"][0].transpose(2, 0, 1))",
            ));
        }
        _ => {
            return Err(problem(format!(
                "its numbers are `{kind}`. Save them with .astype(np.float32)"
            )));
        }
    };
    let sizes =
        field(&header, "shape")?.trim_start_matches('(').split(')').next().unwrap_or_default();
    let sizes = sizes
        .split(',')
        .map(|size| size.trim().trim_end_matches('L'))
        .filter(|size| !size.is_empty());
    let shape: Vec<usize> = sizes
        .map(str::parse)
        .collect::<Result<_, _>>()
        .map_err(|_| problem("its shape cannot be read"))?;
    check(&shape).map_err(problem)?;
    let count = shape.iter().fold(1, |count: usize, &size| count.saturating_mul(size));
    if count > data.len() / size {
        let cause = format!(
            "its shape {shape:?} needs {count} numbers, but it has {}. Was the file cut short?",
            data.len() / size
        );
        return Err(Problem::at(Place::Byte(bytes.len()), cause));
    }

    let is_reversed = field(&header, "fortran_order")?.starts_with("True");
    // Fortran's order has the first axis changing fastest.
    let stored_at = |index: usize| match is_reversed {
        true => {
            shape
                .iter()
                .rev()
                .fold((index, 0), |(rest, at), size| (rest / size, at * size + rest % size))
                .1
        }
        false => index,
    };
    let numbers = (0..count).map(|index| decode(&data[stored_at(index) * size..])).collect();
    Ok(Array { shape, numbers })
}
