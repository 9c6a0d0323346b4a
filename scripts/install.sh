#!/bin/sh
# Copies the built binary into the folder given, or else into one of the user's own that is on PATH.
set -eu

is_on_path() { case ":$PATH:" in *":$1:"*) ;; *) false ;; esac }

usual_folder() {
  for folder in "$HOME/.local/bin" "$HOME/bin" "${CARGO_HOME:-$HOME/.cargo}/bin"; do
    if is_on_path "$folder" && { [ -w "$folder" ] || [ ! -e "$folder" ]; }; then
      echo "$folder"
      return
    fi
  done
  echo "$HOME/.local/bin"
}

built="${CARGO_TARGET_DIR:-$PWD/target}/release/stillpoint"
# pixi has moved to the project's root, and a relative folder is meant from where the user stood.
cd "${INIT_CWD:-.}"
folder=${1:-$(usual_folder)}
mkdir -p "$folder"
folder=$(cd "$folder" && pwd)

# Made aside, so that a copy that is running is not written over.
cp "$built" "$folder/.stillpoint.new"
# conda's linker points the binary at the libraries in .pixi/, and it must outlive them.
if [ "$(uname)" = Linux ]; then
  # Removing the path alone would leave its text behind.
  patchelf --set-rpath / "$folder/.stillpoint.new"
  patchelf --remove-rpath "$folder/.stillpoint.new"
fi
mv "$folder/.stillpoint.new" "$folder/stillpoint"

echo "Installed $folder/stillpoint"
is_on_path "$folder" || echo "Add that folder to your PATH: export PATH=\"$folder:\$PATH\""
