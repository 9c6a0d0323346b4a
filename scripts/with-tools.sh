#!/bin/sh
# Runs a command with wasm-bindgen on PATH. The tool must have exactly the version of the crate.
set -eu

version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' Cargo.toml)
# Most of the tool is an HTTP client and a test server. Only what rewrites a module is worth optimising.
export INSTALL_OPTIONS="--debug --config profile.dev.debug=false --config profile.dev.debug-assertions=false"
for package in walrus wasmparser wasm-encoder; do
  INSTALL_OPTIONS="$INSTALL_OPTIONS --config profile.dev.package.$package.opt-level=1"
done
exec sh scripts/with-crate.sh wasm-bindgen-cli "$version" "$@"
