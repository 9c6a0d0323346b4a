//! Versions 0 and 1 of the attribute stream, as Appendix A of `KHR_meshopt_compression` gives them.
//!
//! The library knows only version 0, and needs a copy of its decoder for each size of element.

const GROUP: usize = 16;
const MOST_IN_BLOCK: usize = 256;
const CUT_SHORT: &str = "it ends too early";

/// The bytes of `count` elements of `stride` bytes, or what is wrong with `packed`.
pub(super) fn decode(packed: &[u8], count: usize, stride: usize) -> Result<Vec<u8>, &'static str> {
    if !(4..=256).contains(&stride) || !stride.is_multiple_of(4) {
        return Err("its stride is no multiple of 4 up to 256");
    }
    // A channel is four bytes of an element. Only version 1 says how each is coded.
    let (body, coded_channels, least_tail) = match packed {
        [0xa0, body @ ..] => (body, 0, 32),
        [0xa1, body @ ..] => (body, stride / 4, 24),
        _ => return Err("it is of neither version 0 nor version 1"),
    };
    let tail = stride + coded_channels;
    let mut rest = &body[..body.len().checked_sub(tail.max(least_tail)).ok_or(CUT_SHORT)?];
    let (baseline, modes) = body[body.len() - tail..].split_at(stride);
    let mut previous: Vec<[u8; 4]> = baseline.as_chunks().0.to_vec();

    let mut bytes = vec![0; count * stride];
    let in_block = (8192 / stride / GROUP * GROUP).min(MOST_IN_BLOCK);
    for block in bytes.chunks_mut(in_block * stride) {
        let controls = take(&mut rest, coded_channels)?;
        for (channel, value) in previous.iter_mut().enumerate() {
            let mut deltas = [[0; MOST_IN_BLOCK]; 4];
            for (byte, deltas) in deltas.iter_mut().enumerate() {
                let control = controls.get(channel).map(|packed| packed >> (2 * byte) & 3);
                read_deltas(&mut rest, control, &mut deltas[..block.len() / stride])?;
            }
            let mode = modes.get(channel).copied().unwrap_or(0);
            for (index, element) in block.chunks_exact_mut(stride).enumerate() {
                *value = next(*value, deltas.each_ref().map(|deltas| deltas[index]), mode)?;
                element[4 * channel..][..4].copy_from_slice(value);
            }
        }
    }
    if rest.is_empty() { Ok(bytes) } else { Err("it holds more than its count of elements") }
}

fn take<'a>(rest: &mut &'a [u8], count: usize) -> Result<&'a [u8], &'static str> {
    rest.split_off(..count).ok_or(CUT_SHORT)
}

/// Of one byte of each element of a block. Version 0 has no `control`.
fn read_deltas(
    rest: &mut &[u8],
    control: Option<u8>,
    deltas: &mut [u8],
) -> Result<(), &'static str> {
    let widths = match control {
        None => [0, 2, 4, 8],
        Some(0) => [0, 1, 2, 4],
        Some(1) => [1, 2, 4, 8],
        Some(2) => return Ok(()),
        Some(_) => return take(rest, deltas.len()).map(|plain| deltas.copy_from_slice(plain)),
    };
    let header = take(rest, deltas.len().div_ceil(4 * GROUP))?;
    for (index, group) in deltas.chunks_mut(GROUP).enumerate() {
        let bits = widths[usize::from(header[index / 4] >> (2 * (index % 4)) & 3)];
        if bits > 0 {
            group.copy_from_slice(&read_group(rest, bits)?[..group.len()]);
        }
    }
    Ok(())
}

/// A delta that does not fit in `bits` has them all set, and follows the group as a whole byte.
fn read_group(rest: &mut &[u8], bits: usize) -> Result<[u8; GROUP], &'static str> {
    let (packed, all_set) = (take(rest, GROUP * bits / 8)?, u8::MAX >> (8 - bits));
    let mut group = [0; GROUP];
    for (index, delta) in group.iter_mut().enumerate() {
        let (byte, bit) = (index * bits / 8, index * bits % 8);
        *delta = packed[byte] >> (if bits == 1 { bit } else { 8 - bits - bit }) & all_set;
        if bits < 8 && *delta == all_set {
            *delta = take(rest, 1)?[0];
        }
    }
    Ok(group)
}

/// A channel's value in the element after `previous`.
fn next(previous: [u8; 4], delta: [u8; 4], mode: u8) -> Result<[u8; 4], &'static str> {
    let add_zigzag = |to: u16, delta: u16| to.wrapping_add(delta >> 1 ^ (delta & 1).wrapping_neg());
    match (mode & 15, mode >> 4) {
        (0, 0) => {
            Ok([0, 1, 2, 3].map(|at| add_zigzag(previous[at].into(), delta[at].into()) as u8))
        }
        (1, 0) => {
            let short = |bytes: [u8; 4], at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
            let [[a, b], [c, d]] =
                [0, 2].map(|at| add_zigzag(short(previous, at), short(delta, at)).to_le_bytes());
            Ok([a, b, c, d])
        }
        (2, turn) => {
            let changed = u32::from_le_bytes(delta).rotate_right(turn.into());
            Ok((u32::from_le_bytes(previous) ^ changed).to_le_bytes())
        }
        _ => Err("a channel has an unknown mode"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STREAMS: [&[u8]; 2] = [
        include_bytes!("../../../tests/inputs/meshopt-v0.bin"),
        include_bytes!("../../../tests/inputs/meshopt-v1.bin"),
    ];

    /// Made so that the reference encoder uses every channel mode and every control mode.
    fn element(index: u32) -> [u32; 4] {
        let noise = (index * index).wrapping_mul(2_654_435_761);
        [
            (index >> 3) | ((index % 7) << 8) | (noise >> 24 << 16),
            (index * 200 + (noise >> 27)) | ((60_000 - 3 * index) << 16),
            noise >> 24 << 13,
            if index < 150 { index * index } else { noise >> 29 },
        ]
    }

    #[test]
    fn gives_back_what_the_reference_encoder_was_given() {
        let plain = Vec::from_iter((0..300).flat_map(element).flat_map(u32::to_le_bytes));
        for stream in STREAMS {
            assert_eq!(decode(stream, 300, 16).unwrap(), plain);
        }
    }

    #[test]
    fn refuses_a_stream_that_is_cut_anywhere() {
        for stream in STREAMS {
            assert!((0..stream.len()).all(|length| decode(&stream[..length], 300, 16).is_err()));
        }
    }
}
