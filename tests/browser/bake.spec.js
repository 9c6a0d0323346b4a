// Baked files, as other people's software sees them.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { validateBytes } from "gltf-validator";
import { Vector3 } from "three";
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

test("the page bakes the same bytes as the command line", async ({ reviewer, serve }) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.tab("Solver");
  const output = test.info().outputPath("cli.bvh");
  cli("bake", WALK, "-o", output);
  expect(readFileSync(await reviewer.download("Bake BVH"), "utf8")).toBe(
    readFileSync(output, "utf8"),
  );
  expect(cli("inspect", await reviewer.download("Bake GLB"), "--fps", 30)).toMatchObject({
    frames: 120,
    has_mesh: true,
  });
});
