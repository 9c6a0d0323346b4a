//! The opcodes of pickle's protocols 2 to 5 that Python writes, as its `pickletools` lists them.

pub(super) enum Op<'a> {
    /// A protocol's number or a frame's length, which say nothing of the data.
    Header,
    Stop,
    Mark,
    Pop(Count),
    /// Keeps the top object under a key, or with none under the next one.
    Remember(Option<u32>),
    Recall(u32),
    Nothing,
    Number(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    /// A list, a tuple or a set of the top objects.
    Sequence(Count),
    Dict,
    /// Adds the top objects to the one below them.
    Add(Count),
    /// A module and a name in it. With none, they are the top two objects.
    Name(Option<(&'a str, &'a str)>),
    /// Of what is callable, its arguments, and perhaps its keywords.
    Call(Count),
    /// Gives the top object to the one below it as its state.
    Build,
    Stored,
}

/// How many objects to take from the stack.
#[derive(Clone, Copy)]
pub(super) enum Count {
    Last(usize),
    SinceMark,
}

fn take<'a>(rest: &mut &'a [u8], count: usize) -> Option<&'a [u8]> {
    rest.split_off(..count)
}

fn unsigned(rest: &mut &[u8], size: usize) -> Option<u64> {
    Some(take(rest, size)?.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte)))
}

/// Bytes that come after their count, which takes `size` bytes.
fn counted<'a>(rest: &mut &'a [u8], size: usize) -> Option<&'a [u8]> {
    let count = unsigned(rest, size)?.try_into().ok()?;
    take(rest, count)
}

fn line<'a>(rest: &mut &'a [u8]) -> Option<&'a str> {
    let length = rest.iter().position(|&byte| byte == b'\n')?;
    str::from_utf8(&take(rest, length + 1)?[..length]).ok()
}

fn signed(bytes: &[u8]) -> f64 {
    let sign = if bytes.last().is_some_and(|&top| top > 127) { -1.0 } else { 0.0 };
    bytes.iter().rfold(sign, |sum, &byte| sum * 256.0 + f64::from(byte))
}

/// The opcode at the start of `rest`, which moves past it.
pub(super) fn next_op<'a>(rest: &mut &'a [u8]) -> Option<Op<'a>> {
    use Count::{Last, SinceMark};
    let text = |bytes| str::from_utf8(bytes).ok().map(Op::Text);
    Some(match *rest.split_off_first()? {
        0x80 => take(rest, 1).map(|_| Op::Header)?,
        0x95 => take(rest, 8).map(|_| Op::Header)?,
        b'.' => Op::Stop,
        b'(' => Op::Mark,
        b'0' => Op::Pop(Last(1)),
        b'1' => Op::Pop(SinceMark),
        b'q' => Op::Remember(Some(unsigned(rest, 1)? as u32)),
        b'r' => Op::Remember(Some(unsigned(rest, 4)? as u32)),
        0x94 => Op::Remember(None),
        b'h' => Op::Recall(unsigned(rest, 1)? as u32),
        b'j' => Op::Recall(unsigned(rest, 4)? as u32),
        b'N' => Op::Nothing,
        0x88 => Op::Number(1.0),
        0x89 => Op::Number(0.0),
        b'K' => Op::Number(unsigned(rest, 1)? as f64),
        b'M' => Op::Number(unsigned(rest, 2)? as f64),
        b'J' => Op::Number(signed(take(rest, 4)?)),
        0x8a => Op::Number(signed(counted(rest, 1)?)),
        0x8b => Op::Number(signed(counted(rest, 4)?)),
        b'I' => Op::Number(line(rest)?.parse().ok()?),
        b'G' => Op::Number(f64::from_be_bytes(take(rest, 8)?.try_into().ok()?)),
        0x8c => text(counted(rest, 1)?)?,
        b'X' => text(counted(rest, 4)?)?,
        0x8d => text(counted(rest, 8)?)?,
        b'C' | b'U' => Op::Bytes(counted(rest, 1)?),
        b'B' | b'T' => Op::Bytes(counted(rest, 4)?),
        0x8e | 0x96 => Op::Bytes(counted(rest, 8)?),
        b']' | b')' | 0x8f => Op::Sequence(Last(0)),
        tuple @ 0x85..=0x87 => Op::Sequence(Last(usize::from(tuple - 0x84))),
        b't' | 0x91 => Op::Sequence(SinceMark),
        b'}' => Op::Dict,
        b'a' => Op::Add(Last(1)),
        b's' => Op::Add(Last(2)),
        b'e' | b'u' | 0x90 => Op::Add(SinceMark),
        b'c' => Op::Name(Some((line(rest)?, line(rest)?))),
        0x93 => Op::Name(None),
        b'R' | 0x81 => Op::Call(Last(2)),
        0x92 => Op::Call(Last(3)),
        b'b' => Op::Build,
        b'Q' => Op::Stored,
        _ => return None,
    })
}
