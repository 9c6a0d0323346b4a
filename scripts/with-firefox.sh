#!/bin/sh
# Runs a command with STILLPOINT_FIREFOX set, installing Firefox if need be.
set -eu

cache="${STILLPOINT_CACHE:-$HOME/.cache/stillpoint}/browsers"

find_firefox() {
  firefox=${STILLPOINT_FIREFOX:-$(command -v firefox-esr || command -v firefox || find "$cache" -type f -name firefox 2>/dev/null | head -n 1)}
  [ -n "$firefox" ]
}

if ! find_firefox; then
  if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update --quiet >&2
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet firefox-esr libegl1 libgl1-mesa-dri xauth xvfb >&2
  else
    npx browsers install firefox@stable --path "$cache" >&2 || true
  fi
  if ! find_firefox; then
    echo "Firefox could not be installed. Put it on PATH, or set STILLPOINT_FIREFOX." >&2
    exit 2
  fi
fi
export STILLPOINT_FIREFOX="$firefox"
# Even headless, Firefox on Linux has WebGL only where there is a display.
if [ -z "${DISPLAY:-}" ] && command -v xvfb-run >/dev/null; then
  exec xvfb-run --auto-servernum "$@"
fi
exec "$@"
