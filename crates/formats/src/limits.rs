//! The most that a file may hold. They lie well above real use, and are checked before the memory is asked for.

/// A browser gives WebAssembly 4 GiB in all.
pub(crate) const MOST_BYTES: usize = if cfg!(target_family = "wasm") { 1 << 29 } else { 1 << 31 };
/// Frames times joints, over all the samples in a file of arrays.
pub(crate) const MOST_JOINT_FRAMES: usize = MOST_BYTES / 64;
pub(crate) const MOST_NODES: usize = 16_384;

/// Says why a file of `bytes` is too large, if it is.
pub fn check_size(bytes: u64) -> Result<(), String> {
    match bytes > MOST_BYTES as u64 {
        true => Err(format!(
            "it has {} MiB, and the limit here is {} MiB",
            bytes.div_ceil(1 << 20),
            MOST_BYTES >> 20
        )),
        false => Ok(()),
    }
}

pub(crate) fn check_nodes(count: usize) -> Result<(), String> {
    match count {
        0 => Err("there are no nodes, so there is nothing to show".into()),
        1..=MOST_NODES => Ok(()),
        _ => Err(format!("there are {count} nodes, and the limit is {MOST_NODES}")),
    }
}
