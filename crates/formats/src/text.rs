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
    fn counts_mixed_line_ends_once_each() {
        assert_eq!(numbered_lines("a\r\nb\rc\nd").last(), Some((4, "d")));
    }
}
