//! The two kinds of zip: NumPy's `.npz`, and what `torch.save` writes.

use std::{
    collections::BTreeMap,
    io::{Cursor, Read},
    rc::Rc,
};

use zip::{ZipArchive, result::ZipResult};

use super::{npy, objects, value::Value};
use crate::{Place, Problem, check_size};

const TORCH_PICKLE: &str = "data.pkl";

/// The name of a zip's first entry, which even a file that was cut short has.
fn first_name(bytes: &[u8]) -> &[u8] {
    let length = bytes.get(26..28).map(|own| usize::from(u16::from_le_bytes([own[0], own[1]])));
    let name = length.and_then(|length| bytes.get(30..30 + length));
    name.filter(|_| bytes.starts_with(b"PK\x03\x04")).unwrap_or_default()
}

pub(super) fn is_torch(bytes: &[u8]) -> bool {
    first_name(bytes).ends_with(TORCH_PICKLE.as_bytes())
}

/// Whether `bytes` are either kind, and no other zip.
#[doc(hidden)]
pub fn is_array_archive(bytes: &[u8]) -> bool {
    let name = first_name(bytes);
    is_torch(bytes) || name.ends_with(b".npy") && !name.starts_with(b"inputs/")
}

fn unpack(bytes: &[u8]) -> ZipResult<Vec<(String, Rc<[u8]>)>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    let (count, mut total) = (zip.len(), 0u64);
    for index in 0..count {
        total = total.saturating_add(zip.by_index_raw(index)?.size());
    }
    check_size(total).map_err(|cause| std::io::Error::other(format!("unpacked, {cause}")))?;
    let entry = |index| {
        let (mut entry, mut bytes) = (zip.by_index(index)?, Vec::new());
        let (name, size) = (entry.name()?.into_owned(), entry.size());
        // Reading past the end is what checks the entry's CRC.
        entry.by_ref().take(size + 1).read_to_end(&mut bytes)?;
        Ok((name, bytes.into()))
    };
    (0..count).map(entry).collect()
}

pub(super) fn read(bytes: &[u8]) -> Result<Value, Problem> {
    let entries = unpack(bytes).map_err(|cause| {
        let cause = format!("the zip cannot be read: {cause}. Was the file cut short or damaged?");
        Problem::at(Place::Byte(bytes.len()), cause)
    })?;
    let within = |name: &str, Problem { place, cause, .. }| {
        Problem::at(Place::Path(format!("{name}{place}")), cause)
    };
    if let Some((name, pickle)) = entries.iter().find(|(name, _)| name.ends_with(TORCH_PICKLE)) {
        let folder = format!("{}data/", &name[..name.len() - TORCH_PICKLE.len()]);
        let storages: BTreeMap<_, _> = entries
            .iter()
            .filter_map(|(name, bytes)| Some((name.strip_prefix(&folder)?.into(), bytes.clone())))
            .collect();
        return objects::read_with_storages(pickle, storages).map_err(|own| within(name, own));
    }
    let field = |(name, bytes): (String, Rc<[u8]>)| {
        let value = match bytes.starts_with(npy::MAGIC) {
            true => npy::read(&bytes).map_err(|own| within(&name, own))?,
            false => Value::Skipped("a file that is no array".into()),
        };
        Ok((name.trim_end_matches(".npy").into(), value))
    };
    entries.into_iter().map(field).collect::<Result<_, _>>().map(Value::Dict)
}
