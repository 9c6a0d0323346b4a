#![cfg(target_family = "wasm")]

use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn every_flag_reproduces_in_a_browser() {
    console_log!("{}", stillpoint_replay::replay_all());
}
