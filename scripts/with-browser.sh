#!/bin/sh
# Runs a command with STILLPOINT_CHROMIUM and STILLPOINT_CHROMEDRIVER set, installing them if need be.
set -eu

cache="${STILLPOINT_CACHE:-$HOME/.cache/stillpoint}/browsers"

# The first of the programs named that is on PATH or was downloaded.
locate() {
  for name; do command -v "$name" && return; done
  for name; do find "$cache" -type f -name "$name" 2>/dev/null | head -n 1 | grep . && return; done
  return 0
}

find_both() {
  chromium=${STILLPOINT_CHROMIUM:-$(locate chromium chromium-browser google-chrome chrome "Google Chrome for Testing")}
  driver=${STILLPOINT_CHROMEDRIVER:-$(locate chromedriver)}
  [ -n "$chromium" ] && [ -n "$driver" ]
}

if ! find_both; then
  if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update --quiet >&2
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet chromium chromium-driver >&2
  else
    # A driver fits only its own version of the browser.
    version=stable
    if [ -n "$chromium" ]; then
      version=$("$chromium" --version | grep -Eo '[0-9]+' | head -n 1)
    else
      npx browsers install chrome@stable --path "$cache" >&2 || true
    fi
    npx browsers install "chromedriver@$version" --path "$cache" >&2 || true
  fi
  if ! find_both; then
    echo "Chromium and its driver could not be installed. Put them on PATH, or set STILLPOINT_CHROMIUM and STILLPOINT_CHROMEDRIVER." >&2
    exit 2
  fi
fi
export STILLPOINT_CHROMIUM="$chromium" STILLPOINT_CHROMEDRIVER="$driver"
exec "$@"
