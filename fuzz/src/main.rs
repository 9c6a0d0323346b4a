//! `READER` names the one to fuzz: `model`, `body_model`, `statistics`, `channels`, `setup`, `flags` or `checkpoint`.
#![no_main]

use std::sync::LazyLock;

static READER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("READER").as_deref() {
    Ok("body_model") => stillpoint_fuzz::body_model,
    Ok("statistics") => stillpoint_fuzz::statistics,
    Ok("channels") => stillpoint_fuzz::channels,
    Ok("setup") => stillpoint_fuzz::setup,
    Ok("flags") => stillpoint_fuzz::flags,
    Ok("checkpoint") => stillpoint_fuzz::checkpoint,
    _ => stillpoint_fuzz::model,
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| READER(bytes));
