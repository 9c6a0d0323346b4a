//! Buffer views that are compressed with meshoptimizer.

mod attributes;

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec3;
use meshopt_rs::{
    index::{buffer::decode_index_buffer, sequence::decode_index_sequence},
    vertex::filter,
};
use serde::Deserialize;

/// The format cannot pack more than this many bytes into one.
const BEST_RATIO: usize = 1024;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Packed {
    pub(crate) buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl Packed {
    /// The view's bytes, from those of its buffer.
    pub(crate) fn unpack(&self, buffer: &[u8]) -> Result<Vec<u8>, String> {
        let (count, stride) = (self.count, self.byte_stride);
        let packed = buffer.get(self.byte_offset..).and_then(|rest| rest.get(..self.byte_length));
        let packed =
            packed.ok_or("its compressed data runs past its buffer. Was a file cut short?")?;
        if count.saturating_mul(stride.max(4))
            > packed.len().saturating_mul(BEST_RATIO).min(crate::limits::MOST_BYTES)
        {
            return Err(format!("{} compressed bytes cannot hold {count} elements", packed.len()));
        }
        let broken =
            |error: &dyn std::fmt::Debug| format!("its meshopt data cannot be decoded ({error:?})");
        let mut indices = vec![0u32; if self.mode == "ATTRIBUTES" { 0 } else { count }];
        match (self.mode.as_str(), stride) {
            ("ATTRIBUTES", _) => {
                let bytes = attributes::decode(packed, count, stride)
                    .map_err(|cause| format!("its meshopt data cannot be decoded: {cause}"))?;
                return self.filtered(bytes);
            }
            ("TRIANGLES", 2 | 4) if count % 3 == 0 => decode_index_buffer(&mut indices, packed),
            ("INDICES", 2 | 4) => decode_index_sequence(&mut indices, packed),
            (mode, _) => return Err(format!("{count} elements of {stride} bytes are no {mode}")),
        }
        .map_err(|error| broken(&error))?;
        Ok(indices
            .into_iter()
            .flat_map(|index| index.to_le_bytes().into_iter().take(stride))
            .collect())
    }

    fn filtered(&self, mut bytes: Vec<u8>) -> Result<Vec<u8>, String> {
        let as_shorts = |bytes: &[u8], decode: fn(&mut [[u16; 4]])| {
            let mut shorts: Vec<u16> =
                bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
            decode(shorts.as_chunks_mut().0);
            shorts.into_iter().flat_map(u16::to_le_bytes).collect()
        };
        Ok(match (self.filter.as_deref().unwrap_or("NONE"), self.byte_stride) {
            ("NONE", _) => bytes,
            ("OCTAHEDRAL", 4) => {
                filter::decode_filter_oct_8(bytes.as_chunks_mut().0);
                bytes
            }
            ("OCTAHEDRAL", 8) => as_shorts(&bytes, filter::decode_filter_oct_16),
            ("QUATERNION", 8) => {
                as_shorts(&bytes, |keys| keys.iter_mut().for_each(unfold_rotation))
            }
            ("COLOR", 4) => {
                for color in bytes.as_chunks_mut::<4>().0 {
                    *color = unfold_color(color.map(u16::from), 8).map(|lane| lane as u8);
                }
                bytes
            }
            ("COLOR", 8) => as_shorts(&bytes, |colors| {
                colors.iter_mut().for_each(|color| *color = unfold_color(*color, 16))
            }),
            ("EXPONENTIAL", _) => {
                let mut words: Vec<u32> =
                    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
                filter::decode_filter_exp(&mut words);
                words.into_iter().flat_map(u32::to_le_bytes).collect()
            }
            (name, stride) => {
                return Err(format!(
                    "the filter {name} cannot be used on elements of {stride} bytes"
                ));
            }
        })
    }
}

/// Three small components, then their scale with the place of the largest in its lowest two bits.
///
/// The library's own filter takes them for unsigned.
fn unfold_rotation(packed: &mut [u16; 4]) {
    let [a, b, c, tail] = packed.map(|lane| lane as i16);
    let small = DVec3::new(a.into(), b.into(), c.into()) * FRAC_1_SQRT_2 / f64::from(tail | 3);
    let mut lanes = [(1.0 - small.length_squared()).max(0.0).sqrt(), small.x, small.y, small.z];
    lanes.rotate_right((tail & 3) as usize);
    *packed = lanes.map(|lane| (lane * 32767.0).round() as i16 as u16);
}

/// RGBA from luma, two signed chromas, and an alpha whose highest set bit gives the scale of all four.
fn unfold_color([luma, orange, green, alpha]: [u16; 4], bits: u32) -> [u16; 4] {
    let signed = |lane: u16| i32::from(lane) << (32 - bits) >> (32 - bits);
    let (luma, orange, green) = (i32::from(luma), signed(orange), signed(green));
    let full = (2 << alpha.max(1).ilog2()) - 1;
    let alpha = i32::from(alpha) & full >> 1;
    let scale = ((1 << bits) - 1) as f32 / full as f32;
    [luma + orange - green, luma + green, luma - orange - green, alpha << 1 | alpha & 1]
        .map(|lane| (lane.clamp(0, full) as f32 * scale).round() as u16)
}

#[test]
fn a_rotation_keeps_its_negative_components() {
    // An X of -0.6 and a W of 0.8, at a scale of 2047.
    let mut packed = [-1737i16 as u16, 0, 0, 2047];
    unfold_rotation(&mut packed);
    assert_eq!(
        packed.map(|lane| (f64::from(lane as i16) / 327.67).round()),
        [-60.0, 0.0, 0.0, 80.0]
    );
}

#[test]
fn a_colour_is_what_the_reference_decoder_gives() {
    assert_eq!(unfold_color([26, 231, 250, 51], 8), [28, 81, 231, 158]);
    assert_eq!(unfold_color([1639, 63898, 65127, 3276], 16), [6562, 19685, 58990, 39305]);
}
