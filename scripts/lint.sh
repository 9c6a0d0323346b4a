#!/bin/sh
# Formatting, lints and types. `tsc` reads the bindings in target/site/, so the page must be built first.
set -eux

cargo fmt --all --check
cargo clippy --workspace --all-targets --locked -- -D warnings
# The command line and the other crates' tests are native only.
cargo clippy --package stillpoint-wasm --package stillpoint-decoder --package stillpoint-replay --all-targets --locked --target wasm32-unknown-unknown -- -D warnings
npx biome ci --error-on-warnings
npx tsc
npx tsc --project npm
