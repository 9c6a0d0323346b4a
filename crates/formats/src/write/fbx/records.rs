//! The container of a binary FBX 7.4: nested records, each with a name and a list of values.

const VERSION: u32 = 7400;
/// Autodesk's reader checks a file's id and the start of its footer against its creation time. These three agree.
const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
const FILE_ID: u128 = 0x28b32aeb_b624ccc2_bfc8b02a_a92bfcf1;
const FOOTER_ID: u128 = 0xfabcab09_d0c8d466_b176fb83_1cf7267e;
const LAST_BYTES: u128 = 0xf85a8c6a_def5d97e_ece90ce3_758f290b;
/// A record with nothing in it, which ends a list of them.
const END: [u8; 13] = [0; 13];

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Flag(bool),
    Int(i32),
    Long(i64),
    Double(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    /// The letter of its elements' type, and their bytes.
    Array(u8, &'a [u8]),
}
use Value::*;

/// A row of a table of properties: its name, type, label and flags, and its values.
pub(super) type Property<'a> = ([&'a str; 4], &'a [Value<'a>]);

pub(super) struct Records {
    bytes: Vec<u8>,
    /// Where each record starts that is not yet closed.
    open: Vec<usize>,
}

impl Records {
    /// With all that comes before the scene's settings.
    pub(super) fn new() -> Self {
        let bytes = [&b"Kaydara FBX Binary  \0\x1a\0"[..], &VERSION.to_le_bytes()].concat();
        let mut file = Self { bytes, open: Vec::new() };
        file.open("FBXHeaderExtension", &[]);
        file.ints(&[
            ("FBXHeaderVersion", 1003),
            ("FBXVersion", VERSION as i32),
            ("EncryptionType", 0),
        ]);
        file.open("CreationTimeStamp", &[]);
        file.ints(&[("Version", 1000), ("Year", 1970), ("Month", 1), ("Day", 1), ("Hour", 10)]);
        file.ints(&[("Minute", 0), ("Second", 0), ("Millisecond", 0)]);
        file.close();
        file.leaf("Creator", &[Text("Stillpoint")]);
        file.close();
        file.leaf("FileId", &[Bytes(&FILE_ID.to_be_bytes())]);
        file.leaf("CreationTime", &[Text(CREATION_TIME)]);
        file.leaf("Creator", &[Text("Stillpoint")]);
        file
    }

    /// What is written until [`Self::close`] lies inside it.
    pub(super) fn open(&mut self, name: &str, values: &[Value]) {
        let start = self.bytes.len();
        self.open.push(start);
        self.bytes.extend([0; 12]);
        self.bytes.push(name.len() as u8);
        self.bytes.extend(name.as_bytes());
        let first = self.bytes.len();
        values.iter().for_each(|&value| self.value(value));
        self.set(start + 4, values.len());
        self.set(start + 8, self.bytes.len() - first);
    }

    pub(super) fn close(&mut self) {
        self.bytes.extend(END);
        self.end_record();
    }

    pub(super) fn leaf(&mut self, name: &str, values: &[Value]) {
        self.open(name, values);
        self.end_record();
    }

    /// A record for each.
    pub(super) fn ints(&mut self, named: &[(&str, i32)]) {
        named.iter().for_each(|&(name, value)| self.leaf(name, &[Int(value)]));
    }

    pub(super) fn properties(&mut self, rows: &[Property]) {
        self.open("Properties70", &[]);
        for (heading, values) in rows {
            self.leaf("P", &[&heading.map(Text)[..], values].concat());
        }
        self.close();
    }

    fn end_record(&mut self) {
        self.open.pop().into_iter().for_each(|start| self.set(start, self.bytes.len()));
    }

    fn set(&mut self, at: usize, number: usize) {
        self.bytes[at..at + 4].copy_from_slice(&(number as u32).to_le_bytes());
    }

    fn value(&mut self, value: Value) {
        let mut put = |kind: u8, lengths: &[usize], bytes: &[u8]| {
            self.bytes.push(kind);
            lengths.iter().for_each(|&length| self.bytes.extend((length as u32).to_le_bytes()));
            self.bytes.extend_from_slice(bytes);
        };
        match value {
            Flag(flag) => put(b'C', &[], &[flag.into()]),
            Int(number) => put(b'I', &[], &number.to_le_bytes()),
            Long(number) => put(b'L', &[], &number.to_le_bytes()),
            Double(number) => put(b'D', &[], &number.to_le_bytes()),
            Text(text) => put(b'S', &[text.len()], text.as_bytes()),
            Bytes(bytes) => put(b'R', &[bytes.len()], bytes),
            Array(kind, bytes) => {
                let width = if matches!(kind, b'l' | b'd') { 8 } else { 4 };
                // The 0 says that it is not compressed.
                put(kind, &[bytes.len() / width, 0, bytes.len()], bytes);
            }
        }
    }

    pub(super) fn finish(self) -> Vec<u8> {
        let mut bytes = self.bytes;
        bytes.extend(END);
        bytes.extend(FOOTER_ID.to_be_bytes());
        bytes.resize((bytes.len() + 4 + 1).next_multiple_of(16), 0);
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend([0; 120]);
        bytes.extend(LAST_BYTES.to_be_bytes());
        bytes
    }
}
