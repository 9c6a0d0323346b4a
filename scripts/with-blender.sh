#!/bin/sh
# Runs a command with STILLPOINT_BLENDER set, installing Blender if need be.
set -eu

find_blender() {
  blender=${STILLPOINT_BLENDER:-$(command -v blender || true)}
  [ -n "$blender" ]
}

if ! find_blender && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  apt-get update --quiet >&2
  # Its glTF importer needs NumPy, which the package only suggests.
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends blender python3-numpy >&2
fi
if ! find_blender; then
  echo "Blender could not be installed. Put it on PATH, or set STILLPOINT_BLENDER." >&2
  exit 2
fi
export STILLPOINT_BLENDER="$blender"
exec "$@"
