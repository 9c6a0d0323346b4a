#!/bin/sh
# Builds the page into dist/, unless nothing that it is made from has changed.
# Trunk itself always writes anew, and the binary that embeds the page is then linked again.
set -eu

stamp="${CARGO_TARGET_DIR:-$PWD/target}/page.stamp"
sources="Cargo.lock Cargo.toml Trunk.toml .cargo crates index.html package-lock.json pixi.toml scripts web"
# dist/ is newer than its stamp where `trunk serve` has written it since.
if [ -f "$stamp" ] && [ -f dist/index.html ] && [ -d node_modules ]; then
  [ -n "$(find $sources -newer "$stamp.begun" -print -quit; find dist -newer "$stamp" -print -quit)" ] || exit 0
fi

mkdir -p "${stamp%/*}"
rm -f "$stamp"
touch "$stamp.begun"
sh scripts/with-tools.sh trunk build --release --locked
touch "$stamp"
