#!/bin/sh
# with-crate.sh CRATE VERSION COMMAND...: runs a command with a crate's tool on PATH.
# The tool is built once for each version, into the user's cache, with any INSTALL_OPTIONS for Cargo.
set -eu

crate=$1 version=$2
shift 2
tool=${crate%-cli}
folder="${STILLPOINT_CACHE:-$HOME/.cache/stillpoint}/$tool-$version"
PATH="$folder/bin:$PATH"
if ! "$tool" --version 2>/dev/null | grep -q "^$tool $version"; then
  echo "Building $tool $version. This is done once." >&2
  cargo install "$crate" --version "$version" --root "$folder" --force ${INSTALL_OPTIONS:-}
fi
unset INSTALL_OPTIONS
exec "$@"
