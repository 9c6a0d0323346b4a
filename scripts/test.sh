#!/bin/sh
# Runs the everyday tests, or with `release` the slow proofs about what is packaged.
set -eu

target="${CARGO_TARGET_DIR:-$PWD/target}"
# The native tests that play every take on every body.
whole_corpus=corpus::every_

# Runs one part, and says how long it took.
part() {
  began=$(date +%s)
  "$@"
  echo "Passed in $(($(date +%s) - began)) s: $*"
}

case "${1:-}" in
  "")
    export STILLPOINT_PAGE="$PWD/target/site" STILLPOINT_BINARY="$target/debug/stillpoint"
    part sh scripts/page.sh preview
    # This also builds the binary that the later parts run.
    part cargo test --workspace --locked -- --skip "$whole_corpus"
    part sh scripts/lint.sh
    part sh scripts/replay.sh
    part node --test --test-force-exit --test-concurrency=2 'tests/state/*.test.js' 'tests/host/*.test.js'
    part npx playwright test --project everyday --project everyday-WebGPU
    ;;
  release)
    unset STILLPOINT_PAGE STILLPOINT_BINARY
    part node scripts/rust-api/check.js
    part cargo test --workspace --locked --tests "$whole_corpus"
    part sh scripts/build.sh
    part sh scripts/package.sh
    part sh scripts/replay.sh corpus
    part sh scripts/with-blender.sh npx playwright test --project release --project release-WebGPU
    part sh scripts/with-firefox.sh npx playwright test --project Firefox
    ;;
  *)
    echo "usage: ./x test [release]" >&2
    exit 2
    ;;
esac
