//! A zip of a flags file and its inputs, so that whoever receives it can replay it.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{Cursor, Read, Write},
};

use ::zip::{ZipArchive, ZipWriter, result::ZipResult, write::SimpleFileOptions};

use super::FlagsFile;
use crate::document::{Error, Failure, File, Host, Input, MemoryHost, file_name, json};

const FLAGS_ENTRY: &str = "review.flags.json";
const MOST_UNPACKED_BYTES: u64 = 1 << 30;

impl FlagsFile {
    /// Unpacked, the zip is a folder in which the flags file finds its inputs.
    ///
    /// An input that `host` lacks is left out, and its name returned.
    pub fn to_zip(&self, host: &dyn Host) -> Result<(Vec<u8>, BTreeSet<String>), Error> {
        let (mut packed, mut entries) = (self.clone(), BTreeMap::new());
        let mut missing = BTreeSet::new();
        for (id, setup) in &mut packed.setups {
            let inputs: Vec<Input> =
                json::typed(&self.file, &format!("setups.{id}.inputs"), &setup["inputs"])?;
            for (input, path) in inputs.iter().zip(json::input_paths(setup)) {
                *path = entry_name(input, &inputs);
                match host.read(input) {
                    Ok(file) => _ = entries.insert(path.clone(), file.bytes),
                    Err(_) => _ = missing.insert(file_name(&input.path).to_owned()),
                }
            }
        }
        entries.insert(FLAGS_ENTRY.into(), packed.to_json().into_bytes().into());
        entries.insert(super::schema_name(), Self::schema_with(&self.registry).into_bytes().into());
        let write = || -> ZipResult<_> {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            for (name, bytes) in &entries {
                zip.start_file(name, SimpleFileOptions::default())?;
                zip.write_all(bytes)?;
            }
            Ok(zip.finish()?.into_inner())
        };
        write()
            .map(|zip| (zip, missing))
            .map_err(|cause| Failure::Zip { what: "written", cause }.into())
    }

    /// Whether `bytes` start like a zip, and not like one of arrays.
    pub fn is_zip(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04") && !stillpoint_formats::is_array_archive(bytes)
    }

    /// A flags file, and the inputs that came with it if it is in a zip.
    pub fn read_json_or_zip(file: &str, bytes: &[u8]) -> Result<(Self, MemoryHost), Error> {
        if !Self::is_zip(bytes) {
            return Ok((Self::read(file, bytes)?, MemoryHost::default()));
        }
        let files = unpack(bytes).map_err(|cause| Failure::Zip { what: "read", cause }.of(file))?;
        let is_flags =
            |entry: &&File| entry.path.ends_with(".flags.json") && !entry.name().starts_with("._");
        let flags = files.iter().find(is_flags).ok_or_else(|| Failure::ZipWithoutFlags.of(file))?;
        let flags = Self::read(&format!("{file}/{}", flags.path), &flags.bytes)?;
        // A module may load JSON of its own.
        let inputs = flags.inputs();
        let is_input = |entry: &File| {
            !entry.path.ends_with(".json")
                || inputs.iter().any(|own| own.sha256.is_some() && entry.satisfies(own))
        };
        Ok((flags, files.into_iter().filter(is_input).collect()))
    }
}

/// Each model gets a folder of its own, with its side files where it looks for them.
fn entry_name(input: &Input, inputs: &[Input]) -> String {
    let side =
        input.side_file.as_ref().and_then(|side| Some((inputs.get(side.of)?, side.uri.as_str())));
    let (model, name) = side.unwrap_or((input, file_name(&input.path)));
    let folder: String = model
        .sha256
        .iter()
        .flat_map(|hash| hash.chars())
        .filter(char::is_ascii_hexdigit)
        .take(12)
        .collect();
    let parts: Vec<&str> =
        name.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part)).collect();
    format!("inputs/{folder}/{}", parts.join("/"))
}

fn unpack(bytes: &[u8]) -> ZipResult<Vec<File>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    let (mut files, mut room) = (Vec::new(), MOST_UNPACKED_BYTES);
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index)?;
        let (name, mut bytes) = (entry.name()?.into_owned(), Vec::new());
        room -= entry.by_ref().take(room).read_to_end(&mut bytes)? as u64;
        if room == 0 {
            return Err(std::io::Error::other("it unpacks to more than 1 GiB").into());
        }
        files.extend((!entry.is_dir()).then(|| File::new(name, bytes)));
    }
    Ok(files)
}
