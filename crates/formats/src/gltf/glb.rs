use crate::{Place, Problem};

const HEADER_BYTES: usize = 12;

/// The JSON chunk of a GLB, and its binary chunk if it has one.
pub(crate) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), Problem> {
    let version = number_at(bytes, 4)?;
    if version != 2 {
        return Err(Problem::at(
            Place::Byte(4),
            format!("only GLB version 2 is supported, not {version}"),
        ));
    }
    let bytes = slice(bytes, 0, number_at(bytes, 8)?)?;
    let (mut json, mut binary, mut offset) = (None, None, HEADER_BYTES);
    // Some writers leave padding after the last chunk.
    while offset + 8 <= bytes.len() {
        let chunk = slice(bytes, offset + 8, number_at(bytes, offset)?)?;
        match &bytes[offset + 4..offset + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        offset += 8 + chunk.len();
    }
    Ok((
        json.ok_or_else(|| Problem::at(Place::Byte(HEADER_BYTES), "there is no JSON chunk"))?,
        binary,
    ))
}

fn number_at(bytes: &[u8], offset: usize) -> Result<usize, Problem> {
    let little_end_first = slice(bytes, offset, 4)?;
    Ok(little_end_first.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

fn slice(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8], Problem> {
    let end = offset.saturating_add(length);
    bytes.get(offset..end).ok_or_else(|| {
        let cause =
            format!("the file ends here, but its data runs to byte {end}. Was it cut short?");
        Problem::at(Place::Byte(bytes.len()), cause)
    })
}
