// Baked files, as other people's software sees them.
import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { validateBytes } from "gltf-validator";
import { Vector3 } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { loadInThree, playOnce } from "./in-three.js";
import { cli, corpus, inFolder, REED, test, WALK } from "./reviewer.js";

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
    const mixer = playOnce(skeleton.bones[0], clip);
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

async function openDialog(reviewer) {
  await reviewer.button("More").click();
  await reviewer.button("Export the solved motion…").click();
}

const choose = (page, label, value) =>
  page.getByRole("dialog").getByLabel(label, { exact: true }).selectOption(value);

function expectSameBake(path, ...args) {
  const own = inFolder(`cli.${path.split(".").at(-1)}`);
  cli("bake", ...args, "-o", own);
  expect(readFileSync(path).equals(readFileSync(own)), path).toBe(true);
}

test("the dialog starts from the range, and bakes the same bytes as the command line", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await openDialog(reviewer);
  await choose(page, "Format", "bvh");
  expectSameBake(await reviewer.download("Export BVH"), WALK);

  for (const [frame, mark] of [
    [10, "In"],
    [90, "Out"],
  ]) {
    await reviewer.seek(frame);
    await reviewer.button(mark).click();
  }
  await openDialog(reviewer);
  await choose(page, "Format", "glb");
  await choose(page, "Root motion", "extract");
  // The page's shortcuts would take this key.
  await page.getByLabel("Loop the best cycle").press("Space");
  await page.getByLabel("With the mesh").uncheck();
  await page.getByLabel("Fewer keys").fill("0.5");
  const options = "--frames 10..90 --loop --root-motion extract --no-mesh --reduce 0.5".split(" ");
  const { clips } = cli("bake", WALK, ...options, "-o", inFolder("own.glb"));
  const baked = await reviewer.download("Export GLB");
  expect(cli("pose", baked, "--frame", 9).hash).toBe(
    cli("pose", inFolder("own.glb"), "--frame", 9).hash,
  );
  await expect(
    page.getByText(`loops frames ${clips[0].first_frame}..${clips[0].last_frame}`),
  ).toBeVisible();
  expect(cli("inspect", baked).has_mesh).toBe(false);
});

test("the dialog leaves out a leading T-pose", async ({ page, reviewer, serve }) => {
  const posed = readFileSync(WALK, "utf8").replace(/(?<=Frame Time.*\n).*/, (row) =>
    row.replace(/\S+/g, "0"),
  );
  writeFileSync(inFolder("posed.bvh"), posed);
  await reviewer.visit(await serve(inFolder("posed.bvh")));
  await reviewer.tab("Solver");
  await reviewer.button("Export…").click();
  await choose(page, "Format", "npy");
  expectSameBake(
    await reviewer.download("Export NPY"),
    inFolder("posed.bvh"),
    "--frames",
    "1..119",
  );
});

test("the dialog bakes every clip, and says why a format cannot hold a rig", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(REED[0]));
  await openDialog(reviewer);
  await choose(page, "Format", "vrma");
  await reviewer.button("Export VRMA").click();
  await expect(page.getByRole("alert")).toContainText("no humanoid");
  await openDialog(reviewer);
  await choose(page, "Takes", "clips");
  await choose(page, "Format", "fbx");
  expectSameBake(await reviewer.download("Export FBX"), REED[0], "--clip", "all");
});

test("the approved takes are listed, and baked together with their own corrections", async ({
  page,
  reviewer,
  serve,
}) => {
  const paths = ["a", "b", "c"].map((name) => inFolder("shoot", `${name}.bvh`));
  for (const [at, path] of paths.entries())
    cli("bake", WALK, "--off", "all", "--frames", `${at}..60`, "-o", path);
  await reviewer.visit(await serve(inFolder("shoot")));
  await reviewer.tab("Solver");
  await page.getByRole("checkbox", { name: "plant", exact: true }).uncheck();
  await reviewer.shows(paths[0], "--off", "plant", "--frame", 0);
  await reviewer.tab("Takes");
  await page.getByLabel("Worst first").uncheck();
  for (const [at, verdict] of ["Approve", "Retake", "Approve"].entries()) {
    await expect(page.locator("li [aria-current=true]")).toContainText(`${"abc"[at]}.bvh`);
    await page.getByRole("button", { name: new RegExp(`^${verdict}`) }).click();
  }
  await expect(page.getByText("2 approved.")).toBeVisible();
  const list = readFileSync(await reviewer.download("Save the list"), "utf8");
  expect(list.match(/^[^,]+,[^,]+/gm)).toEqual(["file,clip", '"a.bvh",0', '"c.bvh",0']);

  await reviewer.button("Bake together…").click();
  const baked = await reviewer.download("Export GLB");
  expect(cli("inspect", baked).clips.map(({ name }) => name)).toEqual(["a", "c"]);
  for (const [clip, ...args] of [
    ["a", paths[0], "--off", "plant"],
    ["c", paths[2]],
  ]) {
    const { source } = cli("pose", baked, "--clip", clip, "--frame", 50);
    const { solved } = cli("pose", ...args, "--frame", 50);
    expect(
      new Vector3(...source.leftFoot).distanceTo(new Vector3(...solved.leftFoot)),
    ).toBeLessThan(1e-4);
  }
});
