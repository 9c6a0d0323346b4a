#!/bin/sh
# Writes the flags files in flags/ anew. Run it when SOLVER_VERSION rises.
set -eu

cargo build --quiet --workspace
file=flags/examples.flags.json
rm -f "$file"
flag() { target/debug/stillpoint flag add "$file" "$@"; }

walk=flags/inputs/skating-walk.bvh
flag --input demo --frame 400 --end 430 --joint leftFoot --note "The demo, with default settings"
flag --input demo --frame 400 --set correctors.plant.weight=0.5 --off root --note "The same frame after a change of settings"
flag --input "$walk" --frame 90 --joint rightFoot --note "A BVH whose feet skate"
flag --input "$walk" --frame 150 --fps 60000/1001 --set character.input=mannequin --set placement.x_m=100000 \
  --note "Retargeted, at an NTSC rate, 100 km from the origin"
flag --input flags/inputs/reed.gltf --frame 45 --joint node:1 --note "No humanoid: a cubic curve, a morph and a side file"

file=flags/shaking-knee.flags.json
rm -f "$file"
flag --input demo --frame 968 --set correctors.plant.knee_budget=false --note "The leg shakes around here"
