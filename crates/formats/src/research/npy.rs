//! NumPy's `.npy` container: a header that is a Python dictionary, and then the items.

use super::{array::Dtype, objects, value::Value};
use crate::{Place, Problem};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

fn problem(cause: impl ToString) -> Problem {
    Problem::at(Place::Path("header".into()), cause)
}

/// The text after `'key':`.
fn field<'a>(header: &'a str, key: &str) -> Result<&'a str, Problem> {
    let value = header.split_once(key).and_then(|(_, rest)| rest.split_once(':'));
    value.map(|(_, value)| value.trim_start()).ok_or_else(|| problem(format!("it has no `{key}`")))
}

pub(super) fn read(bytes: &[u8]) -> Result<Value, Problem> {
    let at_end = |cause: &str| Problem::at(Place::Byte(bytes.len()), cause);
    let cut = || at_end("it ends in its header. Was the file cut short?");
    let (length, rest) = bytes
        .get(8..)
        .and_then(|rest| rest.split_at_checked(if bytes[6] == 1 { 2 } else { 4 }))
        .ok_or_else(cut)?;
    let length = length.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
    let (header, data) = rest.split_at_checked(length).ok_or_else(cut)?;
    let header = String::from_utf8_lossy(header);

    let kind = field(&header, "descr")?.strip_prefix(['\'', '"']);
    let Some(dtype) = kind.and_then(|kind| Dtype::parse(kind.split(['\'', '"']).next()?)) else {
        return Ok(Value::Skipped("an array of records or dates".into()));
    };
    if dtype.letter == 'O' {
        return objects::read_pickle(bytes, bytes.len() - data.len());
    }
    let sizes =
        field(&header, "shape")?.trim_start_matches('(').split(')').next().unwrap_or_default();
    let shape = sizes
        .split(',')
        .map(|size| size.trim().trim_end_matches('L'))
        .filter(|size| !size.is_empty())
        .map(str::parse)
        .collect::<Result<_, _>>()
        .map_err(|_| problem("its shape cannot be read"))?;
    let is_fortran = field(&header, "fortran_order")?.starts_with("True");
    Value::of_items(data, dtype, shape, is_fortran).map_err(|cause| at_end(&cause))
}
