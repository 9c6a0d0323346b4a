#!/bin/sh
# Formatting, lints and types. `tsc` reads the bindings in target/site/ and asks the binary for the
# types of the core, so both must be built first.
set -eux

cargo fmt --all --check
cargo clippy --workspace --all-targets --locked -- -D warnings
# The command line and the other crates' tests are native only.
cargo clippy --package stillpoint-wasm --package stillpoint-decoder --package stillpoint-replay --all-targets --locked --target wasm32-unknown-unknown -- -D warnings
npx biome ci --error-on-warnings
node scripts/types.js "${CARGO_TARGET_DIR:-target}/debug/stillpoint"
npx tsc
npx tsc --project npm
npx tsc --project host/node
