#!/bin/sh
# Builds what is packaged: the static site in dist/, and an optimised binary with that site inside.
set -eu

sh scripts/page.sh release
cargo build --release --locked --package stillpoint
