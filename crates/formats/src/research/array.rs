//! A view of numbers in a file's bytes. They are decoded only when they are asked for.

use std::rc::Rc;

use glam::DVec3;
use half::{bf16, f16};

/// How one item is stored, as a NumPy dtype such as `<f4` says it.
#[derive(Clone, Copy)]
pub(super) struct Dtype {
    pub(super) letter: char,
    pub(super) size: usize,
    pub(super) is_big_endian: bool,
}

impl Dtype {
    /// NumPy has no letter for PyTorch's `bfloat16`.
    pub(super) const BRAIN_FLOAT: char = 'E';

    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut rest = text.trim_start_matches(['<', '>', '|', '=']).chars();
        let letter = rest.next()?;
        let count: usize = if letter == 'O' { 0 } else { rest.as_str().parse().ok()? };
        let size = count.checked_mul(if letter == 'U' { 4 } else { 1 })?;
        Some(Self { letter, size, is_big_endian: text.starts_with('>') })
    }

    pub(super) fn is_number(self) -> bool {
        matches!(
            (self.letter, self.size),
            ('f', 2 | 4 | 8) | ('i' | 'u', 1 | 2 | 4 | 8) | ('b', 1) | (Self::BRAIN_FLOAT, 2)
        )
    }

    pub(super) fn bits(self, item: &[u8]) -> u64 {
        let add = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.is_big_endian { item.iter().fold(0, add) } else { item.iter().rfold(0, add) }
    }

    fn decode(self, item: &[u8]) -> f64 {
        let (bits, unused) = (self.bits(item), 64 - 8 * self.size);
        match (self.letter, self.size) {
            ('f', 2) => f16::from_bits(bits as u16).into(),
            ('f', 4) => f32::from_bits(bits as u32).into(),
            ('f', _) => f64::from_bits(bits),
            (Self::BRAIN_FLOAT, _) => bf16::from_bits(bits as u16).into(),
            ('i', _) => ((bits << unused) as i64 >> unused) as f64,
            _ => bits as f64,
        }
    }
}

/// How many items `shape` holds, or the largest number where that is more.
pub(super) fn count_of(shape: &[usize]) -> usize {
    shape.iter().fold(1, |count, &size| count.saturating_mul(size))
}

#[derive(Clone)]
pub(super) struct Array {
    bytes: Rc<[u8]>,
    dtype: Dtype,
    /// This and the strides count items.
    start: usize,
    shape: Vec<usize>,
    strides: Vec<usize>,
}

impl Array {
    /// With no gaps. In Fortran's order the first axis changes fastest, and otherwise the last.
    pub(super) fn packed(
        bytes: Rc<[u8]>,
        dtype: Dtype,
        shape: Vec<usize>,
        is_fortran: bool,
    ) -> Result<Self, String> {
        let stride = |axis: usize| match is_fortran {
            true => count_of(&shape[..axis]),
            false => count_of(&shape[axis + 1..]),
        };
        let strides = (0..shape.len().min(MOST_AXES)).map(stride).collect();
        Self::strided(bytes, dtype, 0, shape, strides)
    }

    /// `dtype` must be of numbers.
    pub(super) fn strided(
        bytes: Rc<[u8]>,
        dtype: Dtype,
        start: usize,
        shape: Vec<usize>,
        strides: Vec<usize>,
    ) -> Result<Self, String> {
        if shape.len() > MOST_AXES || shape.len() != strides.len() {
            return Err(format!("it has {} axes", shape.len()));
        }
        let steps = shape.iter().zip(&strides);
        let last = steps.fold(start, |at, (size, stride)| {
            at.saturating_add(size.saturating_sub(1).saturating_mul(*stride))
        });
        let held = bytes.len() / dtype.size;
        match last < held || shape.contains(&0) {
            true => Ok(Self { bytes, dtype, start, shape, strides }),
            false => Err(format!(
                "its shape {shape:?} needs {} numbers, but it has {held}. Was the file cut short?",
                last.saturating_add(1)
            )),
        }
    }

    pub(super) fn of(numbers: &[f64], shape: Vec<usize>) -> Option<Self> {
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        Self::packed(bytes, Dtype::parse("<f8")?, shape, false).ok()
    }

    pub(super) fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub(super) fn count(&self) -> usize {
        count_of(&self.shape)
    }

    /// The length of its first axis.
    pub(super) fn rows(&self) -> usize {
        self.shape.first().copied().unwrap_or(1)
    }

    /// With these of its axes, in this order. Each None is a new one of length 1.
    pub(super) fn arranged(&self, axes: &[Option<usize>]) -> Self {
        let pick = |of: &[usize]| axes.iter().map(|axis| axis.map_or(1, |at| of[at])).collect();
        Self { shape: pick(&self.shape), strides: pick(&self.strides), ..self.clone() }
    }

    /// Without its axes of length 1.
    pub(super) fn squeezed(&self) -> Self {
        let long = (0..self.shape.len()).filter(|&axis| self.shape[axis] != 1);
        self.arranged(&Vec::from_iter(long.map(Some)))
    }

    /// With `axis` cut into runs of `width`, which become a new axis after it.
    pub(super) fn split(&self, axis: usize, width: usize) -> Self {
        let mut split = self.clone();
        split.shape.splice(axis..=axis, [self.shape[axis] / width, width]);
        let stride = self.strides[axis];
        split.strides.splice(axis..=axis, [stride.saturating_mul(width), stride]);
        split
    }

    /// With no more than `length` along `axis`.
    pub(super) fn cut(&self, axis: usize, length: usize) -> Self {
        let mut cut = self.clone();
        cut.shape[axis] = self.shape[axis].min(length);
        cut
    }

    /// With no more than `most` along `axis`, evenly spread.
    pub(super) fn thinned(&self, axis: usize, most: usize) -> Self {
        let (mut thinned, step) = (self.clone(), self.shape[axis].div_ceil(most).max(1));
        thinned.shape[axis] = self.shape[axis].div_ceil(step);
        thinned.strides[axis] = self.strides[axis].saturating_mul(step);
        thinned
    }

    pub(super) fn row(&self, index: usize) -> Self {
        Self {
            start: self.start + index * self.strides[0],
            shape: self.shape[1..].into(),
            strides: self.strides[1..].into(),
            ..self.clone()
        }
    }

    /// With the last axis changing fastest. A view may repeat its numbers, so the caller bounds their count.
    pub(super) fn numbers(&self) -> Vec<f64> {
        let mut numbers = Vec::with_capacity(self.count());
        if self.count() > 0 {
            self.gather(0, self.start, &mut numbers);
        }
        numbers
    }

    fn gather(&self, axis: usize, start: usize, numbers: &mut Vec<f64>) {
        let size = self.dtype.size;
        match self.shape.get(axis) {
            Some(&length) => (0..length)
                .for_each(|at| self.gather(axis + 1, start + at * self.strides[axis], numbers)),
            None => numbers.push(self.dtype.decode(&self.bytes[start * size..][..size])),
        }
    }

    /// Its numbers in threes.
    pub(super) fn points(&self) -> Vec<DVec3> {
        self.numbers().as_chunks().0.iter().map(|&point| point.into()).collect()
    }
}

/// As in NumPy.
const MOST_AXES: usize = 64;
