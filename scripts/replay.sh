#!/bin/sh
# Replays flags in Node and in headless Chrome: those in flags/, or those that STILLPOINT_FLAGS names.
# With `corpus`, it replays flags that the packaged binary makes on real files.
set -eu

target="${CARGO_TARGET_DIR:-$PWD/target}"
export WASM_BINDGEN_TEST_WEBDRIVER_JSON="$target/webdriver.json" WASM_BINDGEN_TEST_TIMEOUT=300
cat >"$WASM_BINDGEN_TEST_WEBDRIVER_JSON" <<JSON
{ "goog:chromeOptions": { "binary": "$STILLPOINT_CHROMIUM", "args": ["disable-background-networking", "disable-component-update"] } }
JSON

# With the page's profile and features, the crates that were built for it are used again.
as_the_page="--profile preview --package stillpoint-wasm --package stillpoint-replay"
replay() {
  wasm-pack test --mode no-install --node tests $as_the_page --test node
  wasm-pack test --mode no-install --headless --chrome --chromedriver "$STILLPOINT_CHROMEDRIVER" tests $as_the_page --test browser
}

if [ "${1:-}" != corpus ]; then
  replay
  exit
fi
if [ -z "${STILLPOINT_CORPUS:-}" ]; then
  echo "skipped: the replay of corpus takes needs STILLPOINT_CORPUS"
  exit 0
fi

# Real files, flagged by the native build in a folder of their own.
export STILLPOINT_FLAGS="$target/corpus-flags/corpus.flags.json"
rm -f "$STILLPOINT_FLAGS"
flag() { "$target/release/stillpoint" flag add "$STILLPOINT_FLAGS" --note "from the corpus" "$@"; }
characters="$STILLPOINT_CORPUS/gltf/characters"
for take in "$STILLPOINT_CORPUS"/bvh/*.bvh; do
  flag --input "$take" --frame 23
done
flag --input "$STILLPOINT_CORPUS/bvh/cmu_05_20_dance.bvh" --character "$characters/m2m-female.glb" --frame 900
flag --input "$STILLPOINT_CORPUS/bvh/rokoko_dance.bvh" --character "$characters/kaykit-knight.glb" --fps 30000/1001 --frame 250
flag --input "$characters/quaternius-ual/AnimationLibrary_Godot_Standard.gltf" --clip Walk_Loop --frame 50
for take in "$STILLPOINT_CORPUS"/fbx/*.fbx "$STILLPOINT_CORPUS"/vrm/*.vrma; do
  flag --input "$take" --fps 50 --frame 17
done
for character in fbx/kenney_character.fbx vrm/godette.vrm gltf/characters/valid-avatar.glb gltf/khronos/CesiumMan-Draco/CesiumMan.gltf; do
  flag --input "$STILLPOINT_CORPUS/fbx/pab_run.fbx" --character "$STILLPOINT_CORPUS/$character" --frame 12
done
flag --input "$STILLPOINT_CORPUS/bvh/neural_walk_raw.bvh" --against "$STILLPOINT_CORPUS/bvh/neural_walk_fixed.bvh" --offset 0.01 --frame 40
flag --input "$STILLPOINT_CORPUS/gltf/khronos/InterpolationTest.glb" --clip 4 --frame 37
replay
