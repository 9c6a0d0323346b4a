#!/bin/sh
# Runs a command with wasm-bindgen on PATH. It is built once for each version, into the user's cache.
set -eu

# The tool must have exactly the version of the crate.
version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"$/\1/p' Cargo.toml)
folder="${STILLPOINT_CACHE:-$HOME/.cache/stillpoint}/wasm-bindgen-$version"
PATH="$folder/bin:$PATH"
if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
  echo "Building wasm-bindgen $version. This takes a few minutes, once." >&2
  cargo install wasm-bindgen-cli --version "$version" --root "$folder" --force
fi
exec "$@"
