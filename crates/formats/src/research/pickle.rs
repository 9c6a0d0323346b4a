//! Builds the graph of objects that a pickle describes. Nothing that it names is ever called.
//!
//! The library decodes the opcodes. Its own evaluator copies an object wherever that is referred to,
//! which a small file can make take any amount of memory, so objects are kept here once each, by index.

use std::collections::BTreeMap;

use repugnant_pickle::{ops::PickleOp as Op, parsers::parse_op};

use crate::{Place, Problem};

const MOST_OBJECTS: usize = 1 << 22;

/// An index into [`Pickle::objects`].
pub(super) type Id = usize;

pub(super) enum Object<'a> {
    Nothing,
    Number(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    /// A list, a tuple or a set.
    Sequence(Vec<Id>),
    /// Keys and values by turns.
    Dict(Vec<Id>),
    /// A module, and a class or function of it.
    Name(&'a str, &'a str),
    Call(Call<'a>),
    /// The key of something that is kept outside the pickle.
    Stored(Id),
}

/// What Python would call, and what it would then give to the result.
pub(super) struct Call<'a> {
    pub(super) of: Id,
    pub(super) arguments: Id,
    pub(super) state: Option<Id>,
    pub(super) items: Vec<Id>,
    /// joblib writes an array's numbers between the opcodes.
    pub(super) inline: &'a [u8],
}

#[derive(Default)]
pub(super) struct Pickle<'a> {
    pub(super) objects: Vec<Object<'a>>,
    stack: Vec<Id>,
    /// How high the stack was at each mark.
    marks: Vec<usize>,
    memo: BTreeMap<u32, Id>,
}

/// The opcode at the start of `rest`, which moves past it.
pub(super) fn next_op<'a>(rest: &mut &'a [u8]) -> Option<Op<'a>> {
    let op;
    (*rest, op) = parse_op::<()>(rest).ok()?;
    Some(op)
}

impl<'a> Pickle<'a> {
    /// Reads the pickle at `*start` in `bytes`, and moves that past it. Also gives its outermost object.
    pub(super) fn read(bytes: &'a [u8], start: &mut usize) -> Result<(Self, Id), Problem> {
        let (mut pickle, mut rest) = (Self::default(), &bytes[*start..]);
        loop {
            let place = Place::Byte(bytes.len() - rest.len());
            if pickle.objects.len() + pickle.stack.len() + pickle.marks.len() > MOST_OBJECTS {
                let cause = format!("the pickle has over {MOST_OBJECTS} objects, which is the limit");
                return Err(Problem::at(place, cause));
            }
            let done = match next_op(&mut rest) {
                Some(Op::STOP) if pickle.stack.len() == 1 => {
                    *start = bytes.len() - rest.len();
                    let outermost = pickle.stack[0];
                    return Ok((pickle, outermost));
                }
                Some(op) => pickle.apply(op, &mut rest),
                None => None,
            };
            let cause = "the pickle cannot be read from here. Was the file cut short or damaged?";
            done.ok_or_else(|| Problem::at(place, cause))?;
        }
    }

    fn marked(&mut self) -> Option<Vec<Id>> {
        let mark = self.marks.pop()?;
        self.last(self.stack.len().checked_sub(mark)?)
    }

    fn last(&mut self, count: usize) -> Option<Vec<Id>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn add_to_top(&mut self, added: Vec<Id>) -> Option<()> {
        match &mut self.objects[*self.stack.last()?] {
            Object::Sequence(items) | Object::Dict(items) | Object::Call(Call { items, .. }) => {
                items.extend(added);
                Some(())
            }
            _ => None,
        }
    }

    fn remember(&mut self, key: u32) -> Option<()> {
        self.memo.insert(key, *self.stack.last()?);
        Some(())
    }

    fn recall(&mut self, key: u32) -> Option<()> {
        self.stack.push(*self.memo.get(&key)?);
        Some(())
    }

    fn give_state(&mut self, rest: &mut &'a [u8]) -> Option<()> {
        let (state, top) = (self.stack.pop()?, *self.stack.last()?);
        let inline = self.joblib_items(top, state, rest)?;
        let Object::Call(call) = &mut self.objects[top] else { return None };
        (call.state, call.inline) = (Some(state), inline);
        Some(())
    }

    /// None for an opcode that cannot come here, or that Python has not written since protocol 1.
    fn apply(&mut self, op: Op<'a>, rest: &mut &'a [u8]) -> Option<()> {
        let object = match op {
            Op::PROTO(_) | Op::FRAME(_) => return Some(()),
            Op::MARK => {
                self.marks.push(self.stack.len());
                return Some(());
            }
            Op::POP => return self.stack.pop().map(drop),
            Op::POP_MARK => return self.marked().map(drop),
            Op::BINPUT(key) => return self.remember(key.into()),
            Op::LONG_BINPUT(key) => return self.remember(key),
            Op::MEMOIZE => return self.remember(self.memo.len() as u32),
            Op::BINGET(key) => return self.recall(key.into()),
            Op::LONG_BINGET(key) => return self.recall(key),
            Op::APPEND => return self.last(1).and_then(|added| self.add_to_top(added)),
            Op::SETITEM => return self.last(2).and_then(|added| self.add_to_top(added)),
            Op::APPENDS | Op::SETITEMS | Op::ADDITEMS => {
                return self.marked().and_then(|added| self.add_to_top(added));
            }
            Op::BUILD => return self.give_state(rest),
            Op::NONE => Object::Nothing,
            Op::NEWFALSE => Object::Number(0.0),
            Op::NEWTRUE => Object::Number(1.0),
            Op::BININT(number) => Object::Number(number.into()),
            Op::BININT1(number) => Object::Number(number.into()),
            Op::BININT2(number) => Object::Number(number.into()),
            Op::INT(text) => Object::Number(text.parse().ok()?),
            Op::LONG1(bytes) | Op::LONG4(bytes) => {
                let sign = if bytes.last().is_some_and(|&top| top > 127) { -1.0 } else { 0.0 };
                Object::Number(bytes.iter().rfold(sign, |sum, &byte| sum * 256.0 + f64::from(byte)))
            }
            // The library takes it for little-endian.
            Op::BINFLOAT(number) => Object::Number(f64::from_bits(number.to_bits().swap_bytes())),
            Op::BINUNICODE(text) | Op::SHORT_BINUNICODE(text) | Op::BINUNICODE8(text) => {
                Object::Text(text)
            }
            Op::BINSTRING(bytes)
            | Op::SHORT_BINSTRING(bytes)
            | Op::BINBYTES(bytes)
            | Op::SHORT_BINBYTES(bytes)
            | Op::BINBYTES8(bytes)
            | Op::BYTEARRAY8(bytes) => Object::Bytes(bytes),
            Op::EMPTY_LIST | Op::EMPTY_TUPLE | Op::EMPTY_SET => Object::Sequence(Vec::new()),
            Op::TUPLE | Op::FROZENSET => Object::Sequence(self.marked()?),
            Op::TUPLE1 => Object::Sequence(self.last(1)?),
            Op::TUPLE2 => Object::Sequence(self.last(2)?),
            Op::TUPLE3 => Object::Sequence(self.last(3)?),
            Op::EMPTY_DICT => Object::Dict(Vec::new()),
            Op::GLOBAL(module, name) => Object::Name(module, name),
            Op::STACK_GLOBAL => {
                let parts = self.last(2)?;
                Object::Name(self.text(parts[0])?, self.text(parts[1])?)
            }
            Op::REDUCE | Op::NEWOBJ | Op::NEWOBJ_EX => {
                let parts = self.last(if op == Op::NEWOBJ_EX { 3 } else { 2 })?;
                let (of, arguments) = (parts[0], parts[1]);
                Object::Call(Call { of, arguments, state: None, items: Vec::new(), inline: &[] })
            }
            Op::BINPERSID => Object::Stored(self.stack.pop()?),
            _ => return None,
        };
        self.stack.push(self.objects.len());
        self.objects.push(object);
        Some(())
    }

    /// Python 2 wrote its texts as bytes.
    pub(super) fn text(&self, id: Id) -> Option<&'a str> {
        match self.objects[id] {
            Object::Text(text) => Some(text),
            Object::Bytes(bytes) => str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    pub(super) fn size(&self, id: Id) -> Option<usize> {
        let Object::Number(number @ 0.0..) = self.objects[id] else { return None };
        Some(number as usize)
    }

    pub(super) fn sizes(&self, id: Id) -> Option<Vec<usize>> {
        self.sequence(id)?.iter().map(|&size| self.size(size)).collect()
    }

    pub(super) fn sequence(&self, id: Id) -> Option<&[Id]> {
        let Object::Sequence(items) = &self.objects[id] else { return None };
        Some(items)
    }

    /// What the dict at `id` has under `key`.
    pub(super) fn field(&self, id: Id, key: &str) -> Option<Id> {
        let Object::Dict(items) = &self.objects[id] else { return None };
        items.as_chunks().0.iter().find(|[own, _]| self.text(*own) == Some(key)).map(|[_, id]| *id)
    }

    /// With the package and the name of what is called, such as `numpy` and `dtype`.
    pub(super) fn call(&self, id: Id) -> Option<((&'a str, &'a str), &Call<'a>)> {
        let Object::Call(call) = &self.objects[id] else { return None };
        let Object::Name(module, name) = self.objects[call.of] else { return None };
        Some(((module.split('.').next()?, name), call))
    }
}
