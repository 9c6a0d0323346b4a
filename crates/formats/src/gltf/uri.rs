use std::sync::Arc;

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use percent_encoding::percent_decode_str;

use crate::SideFiles;

/// The bytes of a data URI or of a side file.
pub(crate) fn fetch(uri: &str, side_files: &mut SideFiles) -> Result<Arc<[u8]>, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = data.split_once(";base64,").ok_or("its data URI is not base64")?;
        let decoded = STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
        return decoded
            .map(Arc::from)
            .map_err(|error| format!("its base64 data is broken: {error}"));
    }
    let path = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    // A file from someone else must not pull the reviewer's other files into an export.
    if path.starts_with('/') || path.contains(':') || path.split('/').any(|part| part == "..") {
        return Err(format!("`{path}` is outside the file's own folder, so it is not read"));
    }
    side_files(path.trim_start_matches("./"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asked_for(uri: &str) -> Result<Arc<[u8]>, String> {
        fetch(uri, &mut |path| Ok(path.as_bytes().into()))
    }

    #[test]
    fn decodes_paths_and_data() {
        assert_eq!(&*asked_for("./skin%20maps/a.png").unwrap(), b"skin maps/a.png");
        assert_eq!(&*asked_for("data:application/octet-stream;base64,AQI=").unwrap(), [1, 2]);
    }

    #[test]
    fn stays_inside_the_folder() {
        for uri in ["../a.bin", "a/%2e%2e/../b.bin", "/a.bin", "C:\\a.bin", "file:a.bin"] {
            assert!(asked_for(uri).unwrap_err().contains("outside"), "{uri}");
        }
    }
}
