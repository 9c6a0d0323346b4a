use std::{collections::BTreeMap, fmt::Display, sync::Arc};

use super::{
    document::{Accessor, Document, SparseList},
    draco, follow, problem, uri,
};
use crate::{Problem, SideFiles};

/// An accessor with no buffer view has no bytes to bound its count.
const MOST_IMPLIED_VALUES: usize = 1 << 25;

enum Buffer<'a> {
    Embedded(&'a [u8]),
    Fetched(Arc<[u8]>),
}

/// Reads a document's accessors as plain numbers.
pub(super) struct Accessors<'a> {
    document: &'a Document,
    buffers: Vec<Buffer<'a>>,
    /// The bytes of the views that are compressed with meshopt, by index.
    unpacked_views: BTreeMap<usize, Vec<u8>>,
    /// The numbers of the accessors that are compressed with Draco, by index.
    unpacked: BTreeMap<usize, Vec<f64>>,
}

/// A run of numbers in a buffer view.
struct Run {
    view: usize,
    byte_offset: usize,
    component_type: u32,
    normalized: bool,
    count: usize,
    width: usize,
}

impl Run {
    /// A normalised integer stands for a share of its type's range.
    fn scaled(&self, number: f64) -> f64 {
        let full_scale = match self.component_type {
            5120 => 127.0,
            5121 => 255.0,
            5122 => 32767.0,
            5123 => 65535.0,
            _ => return number,
        };
        if self.normalized { (number / full_scale).max(-1.0) } else { number }
    }
}

impl<'a> Accessors<'a> {
    pub(super) fn load(
        document: &'a Document,
        binary: Option<&'a [u8]>,
        side_files: &mut SideFiles,
    ) -> Result<Self, Problem> {
        // A buffer that only compressed views name is a stand-in, and often has no file.
        let is_read = |index| {
            let mut views = document.buffer_views.iter();
            views.any(|view| {
                view.extensions.meshopt.as_ref().map_or(view.buffer, |packed| packed.buffer)
                    == index
            })
        };
        let buffers =
            document.buffers.iter().enumerate().map(|(index, buffer)| match &buffer.uri {
                Some(uri) if is_read(index) => uri::fetch(uri, side_files)
                    .map(Buffer::Fetched)
                    .map_err(|cause| problem(format!("buffers[{index}]"), cause)),
                _ => Ok(Buffer::Embedded(binary.filter(|_| index == 0).unwrap_or_default())),
            });
        let buffers = buffers.collect::<Result<_, _>>()?;
        let mut accessors =
            Self { document, buffers, unpacked_views: BTreeMap::new(), unpacked: BTreeMap::new() };
        for (index, view) in document.buffer_views.iter().enumerate() {
            let (Some(packed), path) = (&view.extensions.meshopt, format!("bufferViews[{index}]"))
            else {
                continue;
            };
            let bytes = packed
                .unpack(accessors.buffer(packed.buffer, &path)?)
                .map_err(|cause| problem(path, cause))?;
            accessors.unpacked_views.insert(index, bytes);
        }
        accessors.unpacked = draco::unpack(document, &accessors)?;
        Ok(accessors)
    }

    fn buffer(&self, index: usize, used_at: impl Display + Copy) -> Result<&[u8], Problem> {
        Ok(match follow(&self.buffers, "buffers", index, used_at)? {
            Buffer::Embedded(bytes) => bytes,
            Buffer::Fetched(bytes) => bytes,
        })
    }

    pub(super) fn view(
        &self,
        index: usize,
        used_at: impl Display + Copy,
    ) -> Result<&[u8], Problem> {
        if let Some(bytes) = self.unpacked_views.get(&index) {
            return Ok(bytes);
        }
        let view = follow(&self.document.buffer_views, "bufferViews", index, used_at)?;
        let path = format_args!("bufferViews[{index}]");
        let buffer = self.buffer(view.buffer, path)?;
        let end = view.byte_offset.saturating_add(view.byte_length);
        buffer.get(view.byte_offset..end).ok_or_else(|| {
            let (index, length) = (view.buffer, buffer.len());
            problem(
                path,
                format!(
                    "it runs to byte {end}, but buffer {index} has {length}. Was a file cut short?"
                ),
            )
        })
    }

    /// The numbers of an accessor that `used_at` needs to be `WIDTH` wide.
    pub(super) fn rows<const WIDTH: usize>(
        &self,
        index: usize,
        used_at: impl Display + Copy,
    ) -> Result<Vec<[f64; WIDTH]>, Problem> {
        match self.numbers(index, used_at)? {
            (numbers, width) if width == WIDTH => Ok(numbers.as_chunks().0.to_vec()),
            (_, width) => Err(problem(
                used_at,
                format!("it needs {WIDTH} numbers an element, but accessors[{index}] has {width}"),
            )),
        }
    }

    /// An accessor's numbers, and how many make one element.
    pub(super) fn numbers(
        &self,
        index: usize,
        used_at: impl Display + Copy,
    ) -> Result<(Vec<f64>, usize), Problem> {
        let accessor = follow(&self.document.accessors, "accessors", index, used_at)?;
        let &Accessor { byte_offset, component_type, normalized, count, .. } = accessor;
        let path = format_args!("accessors[{index}]");
        let width = match accessor.shape.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => return Err(problem(path, format!("its type `{other}` cannot be used here"))),
        };
        let run = |view| Run { view, byte_offset, component_type, normalized, count, width };
        let mut numbers = match accessor.buffer_view.0 {
            _ if self.unpacked.contains_key(&index) => {
                let numbers = self.unpacked[&index].iter();
                numbers.map(|&number| run(0).scaled(number)).collect()
            }
            Some(view) => self.read(run(view), path)?,
            None if count <= MOST_IMPLIED_VALUES / width => vec![0.0; count * width],
            None => return Err(problem(path, format!("its count of {count} is too large"))),
        };
        if let Some(sparse) = &accessor.sparse {
            let list = |list: &SparseList| Run {
                byte_offset: list.byte_offset,
                count: sparse.count,
                ..run(list.buffer_view)
            };
            let component_type = sparse.indices.component_type;
            let places = self.read(
                Run { component_type, normalized: false, width: 1, ..list(&sparse.indices) },
                path,
            )?;
            for (&place, element) in
                places.iter().zip(self.read(list(&sparse.values), path)?.chunks(width))
            {
                let slot = numbers.chunks_exact_mut(width).nth(place as usize);
                slot.ok_or_else(|| {
                    problem(path, format!("sparse index {place} is past its count of {count}"))
                })?
                .copy_from_slice(element);
            }
        }
        match numbers.iter().position(|number| !number.is_finite()) {
            Some(at) => {
                Err(problem(path, format!("element {} is not a finite number", at / width)))
            }
            None => Ok((numbers, width)),
        }
    }

    fn read(&self, run: Run, path: impl Display + Copy) -> Result<Vec<f64>, Problem> {
        type Decode = fn(&[u8]) -> f64;
        let (size, decode): (usize, Decode) = match run.component_type {
            5120 => (1, |b| (b[0] as i8).into()),
            5121 => (1, |b| b[0].into()),
            5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            other => return Err(problem(path, format!("{other} is no component type"))),
        };
        let bytes = self.view(run.view, path)?.get(run.byte_offset..).unwrap_or_default();
        let element_size = size * run.width;
        let stride =
            self.document.buffer_views[run.view].byte_stride.unwrap_or(0).max(element_size);
        let room = bytes.len().checked_sub(element_size).map_or(0, |rest| rest / stride + 1);
        if run.count > room {
            let cause = format!(
                "it counts {} elements, but bufferViews[{}] has room for {room}",
                run.count, run.view
            );
            return Err(problem(path, cause));
        }
        if run.component_type == 5126 && stride == element_size {
            let floats = bytes[..run.count * stride].as_chunks().0.iter();
            return Ok(floats.map(|&float| f32::from_le_bytes(float).into()).collect());
        }
        let elements = bytes.chunks(stride).take(run.count);
        let numbers = elements.flat_map(|element| element[..element_size].chunks(size).map(decode));
        Ok(numbers.map(|number| run.scaled(number)).collect())
    }
}
