#!/bin/sh
# Runs the benchmarks of speed, of quality, or with neither word both.
set -eu

kind=${1:-both}
[ $# = 0 ] || shift
case "$kind" in
  both | speed | quality) ;;
  *)
    echo "usage: ./x bench [speed [PART...] | quality]" >&2
    exit 2
    ;;
esac

if [ "$kind" != quality ]; then
  sh scripts/with-crate.sh animsmith 0.14.0 sh scripts/with-browser.sh node bench/main.js "$@"
fi
if [ "$kind" != speed ]; then
  cargo bench --locked --no-fail-fast --package stillpoint-review --bench quality --bench faults --bench fixing --bench reading -- "$@"
fi
