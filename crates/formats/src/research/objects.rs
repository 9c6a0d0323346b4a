//! Turns a pickle's objects into plain data, by knowing how NumPy and joblib describe their arrays.

use std::borrow::Cow;

use super::{
    array::{Dtype, count_of},
    opcodes::{Op, next_op},
    pickle::{Call, Id, Object, Pickle},
    tensors::{self, Storages},
    value::Value,
};
use crate::{Place, Problem, limits::MOST_BYTES};

const MOST_DEPTH: usize = 32;
/// About what one value takes in memory.
const VALUE_BYTES: usize = 96;
const JOBLIB_ARRAY: (&str, &str) = ("joblib", "NumpyArrayWrapper");

/// The pickle that begins at `start` in `bytes`.
pub(super) fn read_pickle(bytes: &[u8], mut start: usize) -> Result<Value, Problem> {
    let (pickle, outermost, storages) = match tensors::is_stream(&bytes[start..]) {
        true => tensors::read_stream(bytes, start)?,
        false => Pickle::read(bytes, &mut start).map(|(own, id)| (own, id, Storages::new()))?,
    };
    plain(&pickle, outermost, storages, bytes.len())
}

/// The pickle of a PyTorch zip, whose tensors are views of `storages`.
pub(super) fn read_with_storages(bytes: &[u8], storages: Storages) -> Result<Value, Problem> {
    let (pickle, outermost) = Pickle::read(bytes, &mut 0)?;
    plain(&pickle, outermost, storages, bytes.len())
}

fn plain(pickle: &Pickle, id: Id, storages: Storages, length: usize) -> Result<Value, Problem> {
    let stored: usize = storages.values().map(|own| own.len()).sum();
    let room = length.saturating_mul(VALUE_BYTES).saturating_add(stored.saturating_mul(8));
    let room = room.saturating_add(1 << 24).min(MOST_BYTES);
    let cause = "the pickle repeats its objects so often that they would not fit in memory";
    let mut unpickler = Unpickler { pickle, storages, within: Vec::new(), room };
    unpickler
        .value(id)
        .filter(|_| unpickler.room > 0)
        .ok_or_else(|| Problem::at(Place::Byte(length), cause))
}

impl<'a> Pickle<'a> {
    /// Protocol 2 writes bytes as a call that encodes a text in Latin-1.
    pub(super) fn bytes(&self, id: Id) -> Option<Cow<'a, [u8]>> {
        if let Object::Bytes(bytes) = self.objects[id] {
            return Some(bytes.into());
        }
        let (name, call) = self.call(id)?;
        match (name, self.sequence(call.arguments)?) {
            (("_codecs", "encode"), &[text, _]) => {
                Some(self.text(text)?.chars().map(|letter| letter as u8).collect())
            }
            ((_, "bytes"), []) => Some(Cow::default()),
            _ => None,
        }
    }

    fn dtype(&self, id: Id) -> Option<Dtype> {
        let (("numpy", "dtype"), call) = self.call(id)? else { return None };
        let order = self.text(*self.sequence(call.state?)?.get(1)?)?;
        let dtype = Dtype::parse(self.text(*self.sequence(call.arguments)?.first()?)?)?;
        Some(Dtype { is_big_endian: order == ">", ..dtype })
    }

    fn joblib_header(&self, state: Id) -> Option<(Dtype, Vec<usize>)> {
        Some((self.dtype(self.field(state, "dtype")?)?, self.sizes(self.field(state, "shape")?)?))
    }

    /// Takes the items of a joblib array from `rest`. Any other object has none.
    pub(super) fn joblib_items(&self, id: Id, state: Id, rest: &mut &'a [u8]) -> Option<&'a [u8]> {
        if self.call(id).is_none_or(|(name, _)| name != JOBLIB_ARRAY) {
            return Some(&[]);
        }
        let (dtype, shape) = self.joblib_header(state)?;
        if dtype.letter == 'O' {
            while !matches!(next_op(rest)?, Op::Stop) {}
            return Some(&[]);
        }
        if self.field(state, "numpy_array_alignment_bytes").and_then(|id| self.size(id)).is_some() {
            let padding = *rest.split_off_first()?;
            rest.split_off(..usize::from(padding))?;
        }
        rest.split_off(..count_of(&shape).saturating_mul(dtype.size))
    }
}

struct Unpickler<'p, 'a> {
    pickle: &'p Pickle<'a>,
    storages: Storages,
    /// The objects that hold the present one.
    within: Vec<Id>,
    /// In bytes. An object is copied wherever it is referred to.
    room: usize,
}

impl Unpickler<'_, '_> {
    fn spend(&mut self, bytes: usize) -> Option<()> {
        let room = self.room.checked_sub(bytes);
        self.room = room.unwrap_or(0);
        room.map(drop)
    }

    /// None once there is no room.
    fn value(&mut self, id: Id) -> Option<Value> {
        self.spend(VALUE_BYTES)?;
        if self.within.contains(&id) || self.within.len() == MOST_DEPTH {
            return Some(Value::Skipped("something nested without end".into()));
        }
        self.within.push(id);
        let pickle = self.pickle;
        let value = match &pickle.objects[id] {
            Object::Nothing => Value::Nothing,
            Object::Number(number) => Value::Number(*number),
            Object::Text(text) => self.text(text.as_bytes())?,
            Object::Bytes(bytes) => self.text(bytes)?,
            Object::Sequence(items) => Value::List(self.values(items)?),
            Object::Dict(items) => self.dict(items)?,
            Object::Name(module, name) => Value::Skipped(format!("{module:.60}.{name:.60}")),
            Object::Call(Call { of, .. }) => match self.known(id) {
                Some(value) => value,
                None => match self.value(*of)? {
                    named @ Value::Skipped(_) => named,
                    _ => Value::Skipped("an object".into()),
                },
            },
            Object::Stored(_) => Value::Skipped("a storage".into()),
        };
        self.within.pop();
        Some(value)
    }

    fn text(&mut self, bytes: &[u8]) -> Option<Value> {
        self.spend(bytes.len())?;
        Some(Value::Text(String::from_utf8_lossy(bytes).into()))
    }

    fn values(&mut self, ids: &[Id]) -> Option<Vec<Value>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    fn dict(&mut self, items: &[Id]) -> Option<Value> {
        let field = |&[key, value]: &[Id; 2]| {
            let key = match self.value(key)? {
                Value::Text(text) => text,
                other => other.to_number().map_or("?".into(), |number| number.to_string()),
            };
            Some((key, self.value(value)?))
        };
        items.as_chunks().0.iter().map(field).collect::<Option<_>>().map(Value::Dict)
    }

    fn items(
        &mut self,
        bytes: &[u8],
        dtype: Dtype,
        shape: Vec<usize>,
        is_fortran: bool,
    ) -> Option<Value> {
        let texts = if dtype.is_number() { 0 } else { bytes.len() / dtype.size.max(1) };
        self.spend(texts.saturating_mul(VALUE_BYTES).saturating_add(bytes.len()))?;
        Value::of_items(bytes, dtype, shape, is_fortran).ok()
    }

    /// What the call at `id` would give, where that is known without making it.
    fn known(&mut self, id: Id) -> Option<Value> {
        let pickle = self.pickle;
        let (name, call) = pickle.call(id)?;
        let is_fortran = |order| pickle.text(order) == Some("F");
        match (name, pickle.sequence(call.arguments)?) {
            (("collections", "OrderedDict" | "defaultdict"), _) => self.dict(&call.items),
            (("numpy", "_reconstruct"), _) => {
                let &[_, shape, dtype, is_fortran, items] = pickle.sequence(call.state?)? else {
                    return None;
                };
                let (dtype, shape) = (pickle.dtype(dtype)?, pickle.sizes(shape)?);
                match pickle.sequence(items) {
                    Some(objects) => Some(Value::of_objects(self.values(objects)?, &shape)),
                    None => self.items(
                        &pickle.bytes(items)?,
                        dtype,
                        shape,
                        pickle.size(is_fortran)? > 0,
                    ),
                }
            }
            (("numpy", "_frombuffer"), &[items, dtype, shape, order]) => {
                let (dtype, shape) = (pickle.dtype(dtype)?, pickle.sizes(shape)?);
                self.items(&pickle.bytes(items)?, dtype, shape, is_fortran(order))
            }
            (("numpy", "scalar"), &[dtype, item]) => {
                self.items(&pickle.bytes(item)?, pickle.dtype(dtype)?, Vec::new(), false)
            }
            (JOBLIB_ARRAY, _) => {
                let (dtype, shape) = pickle.joblib_header(call.state?)?;
                self.items(
                    call.inline,
                    dtype,
                    shape,
                    is_fortran(pickle.field(call.state?, "order")?),
                )
            }
            (("torch", "_rebuild_parameter"), &[tensor, ..]) => self.value(tensor),
            (("torch", "_rebuild_tensor_v2"), arguments) => {
                let (tensor, copied) = tensors::tensor(pickle, arguments, &self.storages)?;
                // A view can have far more numbers than its storage.
                self.spend(tensor.count().saturating_add(copied)).map(|()| Value::Array(tensor))
            }
            // SMPL's own model files hold their arrays in these two.
            (("chumpy", "Ch"), _) => self.value(pickle.field(call.state?, "x")?),
            (("scipy", "csc_matrix"), _) => self.value(call.state?),
            (("copy_reg", "_reconstructor"), &[class, ..]) => match pickle.objects[class] {
                Object::Name(_, "Ch") => self.value(pickle.field(call.state?, "x")?),
                Object::Name(_, "csc_matrix") => self.value(call.state?),
                _ => None,
            },
            _ => self.text(&pickle.bytes(id)?),
        }
    }
}
