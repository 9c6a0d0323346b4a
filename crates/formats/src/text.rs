use std::borrow::Cow;

/// Far past any real coordinate, and small enough that products of them stay finite.
const LARGEST_VALUE: f64 = 1e15;

/// Reads text as editors save it: UTF-8 or UTF-16 by its byte-order mark, else UTF-8, else Latin-1.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units).into()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        },
    }
}

/// The first words of a file that may not be text at all.
pub(crate) fn opening(bytes: &[u8]) -> String {
    decode_text(&bytes[..bytes.len().min(256)]).trim_start().into()
}

/// Each line with its number from 1, whichever of LF, CRLF and CR end them.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines)
}

/// Takes a decimal comma too, as tools write under some locales.
pub(crate) fn parse_number(word: &str) -> Option<f64> {
    let value = word.parse().or_else(|_| word.replacen(',', ".", 1).parse()).ok();
    value.filter(|value: &f64| value.abs() <= LARGEST_VALUE)
}

/// A plain decimal of up to 15 digits at the start of `bytes`, and what follows it.
///
/// Nearly all of a capture is such numbers. Both parts of the division are exact, so it rounds as
/// [`parse_number`] does. A general parser is too slow here: see docs/performance.md.
#[inline]
pub(crate) fn plain_decimal(bytes: &[u8]) -> Option<(f64, &[u8])> {
    const TENS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let (sign, mut rest) = bytes.strip_prefix(b"-").map_or((1.0, bytes), |rest| (-1.0, rest));
    let mut whole = 0_i64;
    let mut take_digits = |rest: &mut &[u8]| {
        let before = rest.len();
        while let [digit @ b'0'..=b'9', later @ ..] = *rest {
            (whole, *rest) = (whole.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')), later);
        }
        before - rest.len()
    };
    let (digits, mut decimals) = (take_digits(&mut rest), 0);
    if let [b'.', later @ ..] = rest {
        rest = later;
        decimals = take_digits(&mut rest);
    }
    (1..TENS.len())
        .contains(&(digits + decimals))
        .then(|| (sign * whole as f64 / TENS[decimals], rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_each_encoding() {
        for bytes in [
            &b"\xc3\xa9"[..],
            b"\xef\xbb\xbf\xc3\xa9",
            b"\xe9",
            b"\xff\xfe\xe9\0",
            b"\xfe\xff\0\xe9",
        ] {
            assert_eq!(decode_text(bytes), "é");
        }
    }

    #[test]
    fn the_quick_way_to_read_a_number_gives_the_same_bits_or_none() {
        for word in
            ["0", "-0.000", "17.", ".3", "-179.999999", "0.12345678901234", "999999999999999"]
        {
            let quick = plain_decimal(word.as_bytes()).map(|(value, _)| value.to_bits());
            assert_eq!(quick, parse_number(word).map(f64::to_bits), "{word}");
        }
        for word in ["-", ".", "", "nan", "0.1234567890123456", "99999999999999999999999"] {
            assert_eq!(plain_decimal(word.as_bytes()), None, "{word}");
        }
    }

    #[test]
    fn counts_mixed_line_ends_once_each() {
        assert_eq!(numbered_lines("a\r\nb\rc\nd").last(), Some((4, "d")));
    }
}
