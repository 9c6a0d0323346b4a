#!/bin/sh
# page.sh preview|release: builds the page into target/site/, or the packaged one into dist/.
# The WebAssembly and the JavaScript are each built only if what they are made from has changed.
set -eu

if [ "$1" = release ]; then folder=dist options=--release; else folder=target/site options=; fi
stamp="target/stamps/$1"
mkdir -p target/stamps

# is_stale PART FIND-ARGUMENTS...: whether a file has changed since that part's last good build began.
is_stale() {
  part=$1
  shift
  [ ! -f "$stamp.$part" ] || [ -n "$(find "$@" -newer "$stamp.$part" -print -quit)" ]
}

# `trunk serve` writes to dist/ too.
was_replaced() { [ ! -f "$folder/index.html" ] || is_stale done "$folder" -type f; }

node scripts/install-packages.js
touch "$stamp.begun"
if was_replaced || is_stale wasm Cargo.lock Cargo.toml Trunk.toml .cargo index.html pixi.toml scripts/split-core.js web/icon.svg crates \
  \( -path crates/cli -o -name tests -o -name benches -o -name examples \) -prune -o; then
  rm -f "$stamp.done"
  # Trunk's hook bundles the JavaScript.
  sh scripts/with-tools.sh trunk build --locked --dist "$folder" $options
  touch -r "$stamp.begun" "$stamp.wasm"
elif is_stale js package-lock.json scripts/bundle.js web host; then
  # What a failed bundle has written is no reason to build the WebAssembly again.
  trap 'touch "$stamp.done"' EXIT
  TRUNK_STAGING_DIR="$folder" TRUNK_PROFILE="$1" node scripts/bundle.js
fi
touch -r "$stamp.begun" "$stamp.js"
touch "$stamp.done"
