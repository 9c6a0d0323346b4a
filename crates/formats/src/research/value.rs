//! What a NumPy file, a pickle or a PyTorch file holds, as plain data.

use std::rc::Rc;

use super::array::{Array, Dtype, count_of};

/// A list is stacked into an array only up to this many numbers.
const MOST_STACKED: usize = 1 << 24;
const MOST_LISTED: usize = 24;

#[derive(Clone)]
pub(super) enum Value {
    Nothing,
    Number(f64),
    Text(String),
    Array(Array),
    List(Vec<Value>),
    Dict(Vec<(String, Value)>),
    /// Neither an array nor a plain value. The text says what it is.
    Skipped(String),
}

impl Value {
    /// An array of numbers or of texts, whose items lie in `bytes` with no gaps.
    pub(super) fn of_items(
        bytes: &[u8],
        dtype: Dtype,
        shape: Vec<usize>,
        is_fortran: bool,
    ) -> Result<Self, String> {
        if dtype.is_number() {
            return Array::packed(Rc::from(bytes), dtype, shape, is_fortran).map(Self::Array);
        }
        let text = |item: &[u8]| {
            let letters = item.chunks(4).filter_map(|own| char::from_u32(dtype.bits(own) as u32));
            let text: String = match dtype.letter {
                'U' => letters.collect(),
                _ => String::from_utf8_lossy(item).into(),
            };
            Self::Text(text.trim_end_matches('\0').into())
        };
        let items = bytes.chunks_exact(dtype.size.max(1)).take(count_of(&shape).min(MOST_STACKED));
        Ok(match dtype.letter {
            'U' | 'S' => Self::of_objects(items.map(text).collect(), &shape),
            'O' => Self::Skipped("an array of objects".into()),
            letter => Self::Skipped(format!("an array of `{letter}{}`", dtype.size)),
        })
    }

    /// An array of objects. `np.save` wraps any lone object in one that has no axes.
    pub(super) fn of_objects(mut items: Vec<Self>, shape: &[usize]) -> Self {
        if shape.is_empty() { items.pop().unwrap_or(Self::Nothing) } else { Self::List(items) }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Dict(fields) = self else { return None };
        fields.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// The first of `keys` that holds an array, with that key.
    pub(super) fn array_under<'k>(&self, keys: &[&'k str]) -> Option<(&'k str, Array)> {
        keys.iter().find_map(|&key| Some((key, self.get(key)?.to_array()?)))
    }

    /// Of an array, a number, or a list of those that all have one shape.
    fn shape(&self) -> Option<Vec<usize>> {
        match self {
            Self::Number(_) => Some(Vec::new()),
            Self::Array(array) => Some(array.shape().into()),
            Self::List(items) => {
                let inner = items.first()?.shape()?;
                let is_even = items[1..].iter().all(|item| item.shape().as_ref() == Some(&inner));
                is_even.then(|| [&[items.len()], &inner[..]].concat())
            }
            _ => None,
        }
    }

    fn gather(&self, numbers: &mut Vec<f64>) {
        match self {
            Self::Number(number) => numbers.push(*number),
            Self::Array(array) => numbers.extend(array.numbers()),
            Self::List(items) => items.iter().for_each(|item| item.gather(numbers)),
            _ => {}
        }
    }

    /// As `np.asarray` gives it. None where that would hold no number.
    pub(super) fn to_array(&self) -> Option<Array> {
        if let Self::Array(array) = self {
            return (array.count() > 0).then(|| array.clone());
        }
        let shape = self.shape().filter(|shape| (1..=MOST_STACKED).contains(&count_of(shape)))?;
        let mut numbers = Vec::new();
        self.gather(&mut numbers);
        Array::of(&numbers, shape)
    }

    /// Its only number.
    pub(super) fn to_number(&self) -> Option<f64> {
        self.shape()
            .filter(|shape| count_of(shape) == 1)
            .and_then(|_| self.to_array())?
            .numbers()
            .pop()
    }

    /// The text for the sample at `index`. A lone one is for them all.
    pub(super) fn text_at(&self, index: usize) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
            // A prompt that changes during a sample is a list itself.
            Self::List(items) => {
                match items.get(index).or(items.first().filter(|_| items.len() == 1))? {
                    Self::List(parts) => {
                        let mut parts =
                            Vec::from_iter(parts.iter().filter_map(|own| own.text_at(0)));
                        parts.dedup();
                        Some(parts.join(" ")).filter(|text| !text.is_empty())
                    }
                    own => own.text_at(0),
                }
            }
            _ => None,
        }
    }

    /// What lies directly within it, each with its key or its index.
    pub(super) fn children(&self) -> Vec<(String, &Self)> {
        match self {
            Self::Dict(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
            Self::List(items) if self.shape().is_none() => {
                items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Visits all that holds nothing further, with its path of keys.
    fn visit(&self, path: &str, visit: &mut dyn FnMut(&str, &Self)) {
        let children = self.children();
        if children.is_empty() {
            visit(path, self);
        }
        children.iter().for_each(|(key, value)| value.visit(&joined(path, key), visit));
    }

    /// The first few of what `describe` has words for, such as "`poses` [60, 72], and 3 more".
    fn listed(&self, describe: fn(&Self) -> Option<String>) -> String {
        let (mut named, mut more) = (Vec::new(), 0);
        self.visit("", &mut |path, value| match describe(value) {
            Some(_) if named.len() == MOST_LISTED => more += 1,
            Some(words) if path.is_empty() => named.push(words),
            Some(words) => named.push(format!("`{path}` {words}")),
            None => {}
        });
        named.extend((more > 0).then(|| format!("and {more} more")));
        named.join(", ")
    }

    /// Its keys and shapes.
    pub(super) fn contents(&self) -> String {
        self.listed(|value| match value {
            Self::Text(_) => Some("(text)".into()),
            Self::Skipped(what) => Some(format!("({what})")),
            _ => value.shape().map(|shape| format!("{shape:?}")),
        })
    }

    /// Empty where nothing was skipped.
    pub(super) fn skipped(&self) -> String {
        self.listed(|value| match value {
            Self::Skipped(what) => Some(format!("({what})")),
            _ => None,
        })
    }
}

/// The path of `key` within what is at `path`. One that is long is cut, so that deep keys cost no more than others.
pub(super) fn joined(path: &str, key: &str) -> String {
    let key = &key[..key.floor_char_boundary(200)];
    if path.is_empty() { key.into() } else { format!("{path}.{key}") }
}
