#!/bin/sh
# Runs a command with wasm-bindgen on PATH. The tool must have exactly the version of the crate.
set -eu

version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' Cargo.toml)
exec sh scripts/with-crate.sh wasm-bindgen-cli "$version" "$@"
