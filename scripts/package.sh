#!/bin/sh
# Makes the three release archives in target/package/, from a finished build.
set -eu

target="${CARGO_TARGET_DIR:-$PWD/target}"
version=$("$target/release/stillpoint" --version | cut -d ' ' -f 2)
out="$target/package"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf "$out"
mkdir -p "$out"

# Makes a folder that holds the licences, and leaves its path in $folder.
begin() {
  folder="$stage/$1"
  mkdir "$folder"
  cp LICENSE-APACHE LICENSE-MIT "$folder"
}
archive() { tar --owner=0 --group=0 -czf "$out/${folder##*/}.tar.gz" -C "$stage" "${folder##*/}"; }

begin "stillpoint-$version-$(rustc --print host-tuple)"
sh scripts/install.sh "$folder" >/dev/null
mkdir "$folder/completions"
for shell in bash zsh fish; do
  "$folder/stillpoint" completions "$shell" >"$folder/completions/stillpoint.$shell"
done
# The manual, with the inputs of its walk-throughs.
tar --exclude=node_modules -cf - README.md docs examples/live-solver examples/samples flags/inputs | tar -xf - -C "$folder"
archive

begin "stillpoint-$version-site"
cp dist/* "$folder"
rm "$folder"/*.d.ts
archive

begin npm
cargo build --locked --profile page --package stillpoint-wasm --no-default-features --target wasm32-unknown-unknown --target-dir "$target/headless"
wasm-bindgen --target web --no-typescript --remove-name-section --out-name core --out-dir "$folder" "$target/headless/wasm32-unknown-unknown/page/stillpoint_wasm.wasm"
cp -R npm/index.js npm/modules.js npm/package.json npm/README.md host "$folder"
rm "$folder/host/messages.ts"
npx tsc --project npm --noEmit false --declaration --emitDeclarationOnly --rootDir npm --outDir "$folder"
(cd "$folder" && npm pkg set "version=$version" && npm pack --silent --pack-destination "$out" >/dev/null)

ls -d "$out"/*
