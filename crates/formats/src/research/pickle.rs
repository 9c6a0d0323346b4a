//! Builds the graph of objects that a pickle describes. Nothing that it names is ever called.
//!
//! Each object is kept once, by index, however often it is referred to. docs/research.md says why no library does this.

use std::collections::BTreeMap;

use super::opcodes::{Count, Op, next_op};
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

impl<'a> Pickle<'a> {
    /// Reads the pickle at `*start` in `bytes`, and moves that past it. Also gives its outermost object.
    pub(super) fn read(bytes: &'a [u8], start: &mut usize) -> Result<(Self, Id), Problem> {
        let (mut pickle, mut rest) = (Self::default(), &bytes[*start..]);
        loop {
            let place = Place::Byte(bytes.len() - rest.len());
            if [pickle.objects.len(), pickle.stack.len(), pickle.marks.len(), pickle.memo.len()]
                .into_iter()
                .any(|held| held > MOST_OBJECTS)
            {
                let cause =
                    format!("the pickle has over {MOST_OBJECTS} objects, which is the limit");
                return Err(Problem::at(place, cause));
            }
            let done = match next_op(&mut rest) {
                Some(Op::Stop) if pickle.stack.len() == 1 => {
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

    fn take(&mut self, count: Count) -> Option<Vec<Id>> {
        let start = match count {
            Count::Last(count) => self.stack.len().checked_sub(count)?,
            Count::SinceMark => self.marks.pop().filter(|&mark| mark <= self.stack.len())?,
        };
        Some(self.stack.split_off(start))
    }

    fn add_to_top(&mut self, count: Count) -> Option<()> {
        let added = self.take(count)?;
        match &mut self.objects[*self.stack.last()?] {
            Object::Sequence(items) | Object::Dict(items) | Object::Call(Call { items, .. }) => {
                items.extend(added);
                Some(())
            }
            _ => None,
        }
    }

    fn give_state(&mut self, rest: &mut &'a [u8]) -> Option<()> {
        let (state, top) = (self.stack.pop()?, *self.stack.last()?);
        let inline = self.joblib_items(top, state, rest)?;
        let Object::Call(call) = &mut self.objects[top] else { return None };
        (call.state, call.inline) = (Some(state), inline);
        Some(())
    }

    fn push(&mut self, object: Object<'a>) {
        self.stack.push(self.objects.len());
        self.objects.push(object);
    }

    /// None for an opcode that cannot come here.
    fn apply(&mut self, op: Op<'a>, rest: &mut &'a [u8]) -> Option<()> {
        match op {
            Op::Header => {}
            Op::Stop => return None,
            Op::Mark => self.marks.push(self.stack.len()),
            Op::Pop(count) => _ = self.take(count)?,
            Op::Remember(key) => {
                self.memo.insert(key.unwrap_or(self.memo.len() as u32), *self.stack.last()?);
            }
            Op::Recall(key) => self.stack.push(*self.memo.get(&key)?),
            Op::Add(count) => self.add_to_top(count)?,
            Op::Build => self.give_state(rest)?,
            Op::Nothing => self.push(Object::Nothing),
            Op::Number(number) => self.push(Object::Number(number)),
            Op::Text(text) => self.push(Object::Text(text)),
            Op::Bytes(bytes) => self.push(Object::Bytes(bytes)),
            Op::Dict => self.push(Object::Dict(Vec::new())),
            Op::Name(Some((module, name))) => self.push(Object::Name(module, name)),
            Op::Name(None) => {
                let parts = self.take(Count::Last(2))?;
                self.push(Object::Name(self.text(parts[0])?, self.text(parts[1])?));
            }
            Op::Sequence(count) => {
                let items = self.take(count)?;
                self.push(Object::Sequence(items));
            }
            Op::Call(count) => {
                let &[of, arguments, ..] = &self.take(count)?[..] else { return None };
                self.push(Object::Call(Call {
                    of,
                    arguments,
                    state: None,
                    items: Vec::new(),
                    inline: &[],
                }));
            }
            Op::Stored => {
                let key = self.stack.pop()?;
                self.push(Object::Stored(key));
            }
        }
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
