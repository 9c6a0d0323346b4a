#!/bin/sh
# Runs a task from pixi.toml, after getting pixi itself where it is missing.
set -eu

case "${1:-}" in
  start | page | site | test | build | bench | package | install | screenshot) ;;
  *)
    echo "usage: ./x start [INPUT] [options] | page | site | test [release] | build | bench [speed | quality] | package | install [FOLDER] | screenshot" >&2
    exit 2
    ;;
esac

root=$(cd "$(dirname "$0")" && pwd)
export STILLPOINT_CACHE="${STILLPOINT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/stillpoint}"
has() { command -v "$1" >/dev/null 2>&1; }

PATH="$PATH:$STILLPOINT_CACHE/pixi/bin"
if ! has pixi; then
  echo "Installing pixi into $STILLPOINT_CACHE/pixi" >&2
  mkdir -p "$STILLPOINT_CACHE"
  if has micromamba; then conda=micromamba; elif has conda; then conda=conda; else conda=; fi
  if [ -n "$conda" ]; then
    "$conda" create --yes --quiet --prefix "$STILLPOINT_CACHE/pixi" --override-channels --channel conda-forge pixi >&2
  else
    curl -fsSL https://pixi.sh/install.sh | PIXI_HOME="$STILLPOINT_CACHE/pixi" PIXI_NO_PATH_UPDATE=1 sh >&2
  fi
fi

# pixi solves for every platform that is listed, so each machine lists only its own.
platform=$(pixi info --json | sed -n 's/^  "platform": "\(.*\)",$/\1/p')
manifest="$root/pixi.toml"
if [ "$platform" != linux-64 ]; then
  manifest="$root/.pixi/$platform/pixi.toml"
  mkdir -p "$(dirname "$manifest")"
  sed "s/linux-64/$platform/; s|cwd = \"\.\"|cwd = \"../..\"|" "$root/pixi.toml" >"$manifest"
fi

if [ "$1" = start ]; then
  shift
  # The build talks on stderr, so that the first line on stdout is the address.
  pixi run --manifest-path "$manifest" preview >&2
  export STILLPOINT_PAGE="$root/target/site"
  exec "${CARGO_TARGET_DIR:-$root/target}/debug/stillpoint" open "$@"
fi
exec pixi run --manifest-path "$manifest" "$@"
