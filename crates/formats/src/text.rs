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
    let value =
        fast_float2::parse(word).or_else(|_| fast_float2::parse(word.replacen(',', ".", 1)));
    value.ok().filter(is_usable)
}

/// The number at the start of `bytes`, and what follows it.
#[inline]
pub(crate) fn leading_number(bytes: &[u8]) -> Option<(f64, &[u8])> {
    let (value, length) = fast_float2::parse_partial(bytes).ok()?;
    is_usable(&value).then(|| (value, &bytes[length..]))
}

fn is_usable(value: &f64) -> bool {
    value.abs() <= LARGEST_VALUE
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
    fn numbers_round_as_rust_does_and_only_usable_ones_pass() {
        for word in ["-0.000", "17.", ".3", "+1E-3", "-179.999999", "0.1234567890123456789"] {
            let bits = word.parse().ok().map(f64::to_bits);
            assert_eq!(parse_number(word).map(f64::to_bits), bits, "{word}");
            assert_eq!(leading_number(word.as_bytes()).map(|(value, _)| value.to_bits()), bits);
        }
        for word in ["-", ".", "", "nan", "inf", "99999999999999999999999"] {
            assert_eq!(
                (parse_number(word), leading_number(word.as_bytes())),
                (None, None),
                "{word}"
            );
        }
    }

    #[test]
    fn counts_mixed_line_ends_once_each() {
        assert_eq!(numbered_lines("a\r\nb\rc\nd").last(), Some((4, "d")));
    }
}
