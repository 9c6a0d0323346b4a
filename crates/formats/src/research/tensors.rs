//! PyTorch's tensors. Each is a view of a storage, which lies outside the pickle.

use std::{collections::BTreeMap, rc::Rc};

use super::{
    array::{Array, Dtype},
    pickle::{Id, Object, Pickle},
};
use crate::{Place, Problem};

/// By their keys.
pub(super) type Storages = BTreeMap<String, Rc<[u8]>>;

/// The number that begins a stream: the format before the zip, which a tensor in a plain pickle still has.
const STREAM_MAGIC: &[u8] = b"\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

pub(super) fn is_stream(bytes: &[u8]) -> bool {
    bytes.get(2..).is_some_and(|rest| rest.starts_with(STREAM_MAGIC))
}

/// The key and the type of the storage that `id` stands for.
fn storage<'a>(pickle: &Pickle<'a>, id: Id) -> Option<(&'a str, Dtype)> {
    let Object::Stored(about) = pickle.objects[id] else { return None };
    let &[_, class, key, ..] = pickle.sequence(about)? else { return None };
    let Object::Name(_, class) = pickle.objects[class] else { return None };
    let (letter, size) = match class.strip_suffix("Storage")? {
        "Double" => ('f', 8),
        "Float" => ('f', 4),
        "Half" => ('f', 2),
        "BFloat16" => (Dtype::BRAIN_FLOAT, 2),
        "Long" => ('i', 8),
        "Int" => ('i', 4),
        "Short" => ('i', 2),
        "Char" => ('i', 1),
        "Byte" | "Bool" => ('u', 1),
        _ => return None,
    };
    Some((pickle.text(key)?, Dtype { letter, size, is_big_endian: false }))
}

/// Three pickles of header, the object, the keys of its storages, and then those.
pub(super) fn read_stream(
    bytes: &[u8],
    mut at: usize,
) -> Result<(Pickle<'_>, Id, Storages), Problem> {
    (0..3).try_for_each(|_| Pickle::read(bytes, &mut at).map(drop))?;
    let (pickle, outermost) = Pickle::read(bytes, &mut at)?;
    let (keys, list) = Pickle::read(bytes, &mut at)?;
    let dtypes =
        BTreeMap::from_iter((0..pickle.objects.len()).filter_map(|id| storage(&pickle, id)));
    let mut rest = &bytes[at..];
    let next = |&key: &Id| {
        let (key, count) = keys.text(key).zip(rest.split_off(..8))?;
        let count = usize::try_from(u64::from_le_bytes(count.try_into().ok()?)).ok()?;
        Some((key.into(), rest.split_off(..count.checked_mul(dtypes.get(key)?.size)?)?.into()))
    };
    let storages = keys.sequence(list).and_then(|list| list.iter().map(next).collect());
    let cause = "its tensors cannot be read. Was the file cut short?";
    let storages = storages.ok_or_else(|| Problem::at(Place::Byte(bytes.len()), cause))?;
    Ok((pickle, outermost, storages))
}

/// From the arguments that would rebuild it. Also gives how many bytes were copied for it.
pub(super) fn tensor(
    pickle: &Pickle,
    arguments: &[Id],
    storages: &Storages,
) -> Option<(Array, usize)> {
    let &[stored, start, shape, strides, ..] = arguments else { return None };
    let of = |pickle: &Pickle, id, storages: &Storages| {
        let (key, dtype) = storage(pickle, id)?;
        Some((storages.get(key)?.clone(), dtype))
    };
    let ((bytes, dtype), copied) = match pickle.call(stored) {
        Some((("torch", "_load_from_bytes"), call)) => {
            let stream = pickle.bytes(*pickle.sequence(call.arguments)?.first()?)?;
            let (inner, id, storages) = read_stream(&stream, 0).ok()?;
            (of(&inner, id, &storages)?, stream.len())
        }
        _ => (of(pickle, stored, storages)?, 0),
    };
    let (shape, strides) = (pickle.sizes(shape)?, pickle.sizes(strides)?);
    Some((Array::strided(bytes, dtype, pickle.size(start)?, shape, strides).ok()?, copied))
}
