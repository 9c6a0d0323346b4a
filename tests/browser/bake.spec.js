// Baked files, as other people's software sees them.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { validateBytes } from "gltf-validator";
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { loadInThree } from "./in-three.js";
import { cli, corpus, REED, test, WALK } from "./reviewer.js";

const DANCE = () => corpus("bvh/cmu_05_20_dance.bvh");
const CASES = {
  "the demo": () => ["demo"],
  "a BVH on the mannequin": () => [WALK, "--floor", 0.02, "--set", "placement.yaw_deg=40"],
  "a morphing rig with a side file": () => [REED[0]],
  "a dance on a textured character": () => [
    DANCE(),
    "--character",
    corpus("gltf/characters/m2m-female.glb"),
  ],
  "a dance on a character with rigid parts": () => [
    DANCE(),
    "--character",
    corpus("gltf/characters/kaykit-knight.glb"),
  ],
  "a dance on an FBX character": () => [DANCE(), "--character", corpus("fbx/kenney_character.fbx")],
  "a walk on a VRM 0.x": () => [WALK, "--character", corpus("vrm/cool_loops.vrm")],
  "a walk on a VRM 1.0": () => [WALK, "--character", corpus("vrm/debug_robot.vrm")],
  "an FBX with Z up": () => ["crates/formats/tests/inputs/arm.fbx"],
  "a compressed rig": () => ["crates/formats/tests/inputs/reed-meshopt.glb"],
  "a character under matrix nodes": () => [corpus("gltf/khronos/CesiumMan.glb")],
  "a .gltf with an image beside it": () => [corpus("gltf/khronos/Fox-separate/Fox.gltf")],
};

for (const [name, args] of Object.entries(CASES)) {
  test(`${name} bakes to a valid GLB that three.js plays as \`pose\` reports @release`, async () => {
    const output = test.info().outputPath("baked.glb");
    const { frames } = cli("bake", ...args(), "-o", output);
    const bytes = readFileSync(output);
    const { issues } = await validateBytes(new Uint8Array(bytes));
    expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);
    const isIdleData = ({ code, pointer }) =>
      code === "UNUSED_OBJECT" && /^\/(accessors|bufferViews|meshes|skins)\/\d+$/.test(pointer);
    expect(issues.messages.filter(isIdleData)).toEqual([]);

    const { mixer, parser } = await loadInThree(bytes);
    const { roles, character } = cli("inspect", ...args());
    const nodeOf = (joint) =>
      joint.startsWith("node:")
        ? Number(joint.slice(5))
        : parser.json.nodes.findIndex(({ name }) => name === (character?.roles ?? roles)[joint]);
    for (const frame of [0, Math.floor(frames / 2), frames - 1]) {
      const { seconds, solved } = cli("pose", ...args(), "--frame", frame, "--all-joints");
      mixer.setTime(seconds);
      for (const [joint, position] of Object.entries(solved)) {
        const node = await parser.getDependency("node", nodeOf(joint));
        if (parser.json.nodes[nodeOf(joint)].skin !== undefined) continue;
        expect(
          node.getWorldPosition(new Vector3()).distanceTo(new Vector3(...position)),
          joint,
        ).toBeLessThan(0.001);
      }
    }
  });
}

const BVH_CASES = {
  "a character with rounding in its bones": () => [
    WALK,
    "--character",
    corpus("gltf/characters/m2m-female.glb"),
  ],
  "a rig whose bones move": () => [corpus("gltf/characters/RobotExpressive.glb")],
  "a rig whose joints share a name": () => [REED[0]],
  "a BVH with spaces in its names": () => ["tests/cases/biped_names.bvh"],
};

for (const [name, args] of Object.entries(BVH_CASES)) {
  test(`${name} bakes to a BVH that three.js plays as we do @release`, () => {
    const output = test.info().outputPath("baked.bvh");
    const { frames } = cli("bake", ...args(), "-o", output);
    const { skeleton, clip } = new BVHLoader().parse(readFileSync(output, "utf8"));
    const mixer = new AnimationMixer(skeleton.bones[0]);
    Object.assign(mixer.clipAction(clip).setLoop(LoopOnce).play(), { clampWhenFinished: true });
    const { roles, metres_per_unit, floor_m } = cli("inspect", output);
    const { seconds, source } = cli("pose", output, "--frame", frames >> 1, "--all-joints");
    mixer.setTime(seconds);
    for (const [joint, [x, y, z]] of Object.entries(source)) {
      const bone = skeleton.getBoneByName(roles[joint]) ?? skeleton.bones[Number(joint.slice(5))];
      const place = bone.getWorldPosition(new Vector3()).multiplyScalar(metres_per_unit);
      expect(place.distanceTo(new Vector3(x, y + floor_m, z)), joint).toBeLessThan(0.001);
    }
  });
}

test("the page bakes the same bytes as the command line", async ({ reviewer, serve }) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.tab("Solver");
  const output = test.info().outputPath("cli.bvh");
  cli("bake", WALK, "-o", output);
  expect(readFileSync(await reviewer.download("Bake BVH"), "utf8")).toBe(
    readFileSync(output, "utf8"),
  );
  expect(cli("inspect", await reviewer.download("Bake GLB"))).toMatchObject({
    frames: 120,
    has_mesh: true,
  });
});
