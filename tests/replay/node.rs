#[cfg(not(target_family = "wasm"))]
use std::println as console_log;

#[cfg(target_family = "wasm")]
use wasm_bindgen_test::console_log;
use wasm_bindgen_test::wasm_bindgen_test;

/// Runs natively too, which is what ties the two builds to the same hashes.
#[wasm_bindgen_test(unsupported = test)]
fn every_flag_reproduces() {
    console_log!("{}", stillpoint_replay::replay_all());
}
