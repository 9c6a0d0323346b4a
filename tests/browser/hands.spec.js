// Hand shapes on real and generated bodies, and the skin in the page.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { validateBytes } from "gltf-validator";
import { Vector3 } from "three";
import { loadInThree, posedVertices } from "./in-three.js";
import { difference } from "./pixels.js";
import { cli, corpus, inFolder, test, WALK } from "./reviewer.js";
import { scannedCopyOf } from "./scanned.js";

/** In metres on a body of 1.8 m, for every fingertip, and when relaxed the thumb aside. */
const TRAVEL = { flat: [0, 1], relaxed: [0.01, 0.05], fist: [0.08, 1], grip: [0.05, 1] };
const LEFT_FIST = [
  "--set",
  "correctors.hand.left.pose=fist",
  "--set",
  "correctors.hand.left.blend=1",
];

async function scanned() {
  cli("bake", "mannequin", "-o", inFolder("mannequin.glb"));
  writeFileSync(
    inFolder("scanned.gltf"),
    await scannedCopyOf(readFileSync(inFolder("mannequin.glb"))),
  );
  return inFolder("scanned.gltf");
}

const character = (path) => () => corpus(`gltf/characters/${path}`);
const BODIES = {
  "the mannequin": () => "mannequin",
  "m2m-female": character("m2m-female.glb"),
  "valid-avatar": character("valid-avatar.glb"),
  "the Quaternius character": character("quaternius-ual/AnimationLibrary_Godot_Standard.gltf"),
  "an unwelded, webbed scan with no finger weights": scanned,
};

for (const [name, body] of Object.entries(BODIES)) {
  test(`eight shapes on ${name} pass their gates, in a valid file that three.js shapes alike @release`, async () => {
    const output = inFolder("shaped.glb");
    const { shapes } = cli("morph", "solve", await body(), "-o", output);
    expect(shapes).toHaveLength(8);
    expect(shapes).toMatchObject(cli("morph", "verify", output).shapes);
    const bytes = readFileSync(output);
    const { issues } = await validateBytes(new Uint8Array(bytes));
    expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([]);

    const { scene } = await loadInThree(bytes);
    scene.updateMatrixWorld(true);
    const meshes = scene.getObjectsByProperty("isMesh", true);
    const inThree = (shape) =>
      meshes.flatMap((mesh) => {
        for (const [own, slot] of Object.entries(mesh.morphTargetDictionary ?? {}))
          if (own.startsWith("hand_")) mesh.morphTargetInfluences[slot] = Number(own === shape);
        return posedVertices(mesh).map(({ position }) => position);
      });
    const rest = inThree();
    for (const { name, after, fingertips, other_hand_m, travel_m } of shapes) {
      expect(after.p999, name).toBeLessThanOrEqual(1.6);
      expect(after.max, name).toBeLessThanOrEqual(5);
      expect(after.gap_m, name).toBeLessThanOrEqual(1e-5);
      expect(other_hand_m, name).toBe(0);
      const [, pose, side] = name.split("_");
      expect(fingertips).toHaveLength(5);
      for (const tip of fingertips.slice(pose === "relaxed" ? 1 : 0)) {
        expect(tip.travel_m, `${name} ${tip.finger}`).toBeGreaterThanOrEqual(TRAVEL[pose][0]);
        expect(tip.travel_m, `${name} ${tip.finger}`).toBeLessThanOrEqual(TRAVEL[pose][1]);
      }
      const posed = inThree(name);
      const moved = posed.filter((point, at) => !point.equals(rest[at]));
      expect(new Set(moved.map(({ x }) => (x > 0 ? "l" : "r"))), name).toEqual(new Set(side));
      expect(
        posed.reduce((most, point, at) => Math.max(most, point.distanceTo(rest[at])), 0),
      ).toBeCloseTo(travel_m, 5);
      for (const end of after.worst_edge.ends.map((end) => new Vector3(...end)))
        expect(
          posed.some((point) => point.distanceTo(end) < 1e-5),
          name,
        ).toBe(true);
    }
  });
}

test("the scan tears without welding, and the check sees it", async () => {
  const [body, whole, torn] = [await scanned(), inFolder("whole.glb"), inFolder("torn.glb")];
  const { shapes } = cli("morph", "solve", body, "-o", whole);
  expect(shapes[2]).toMatchObject({ name: "hand_fist_l", after: { over_2x: 0 } });
  expect(shapes[2].region_vertices).toBeGreaterThan(5500);
  expect(shapes[2].before.slivers.over_5x).toBeGreaterThan(0);
  cli("morph", "solve", body, "-o", inFolder("bump.glb"), "--selftest-bump");
  expect(statSync(whole).size - statSync(inFolder("bump.glb")).size).toBeLessThan(1.9e6);

  expect(() => cli("morph", "solve", body, "-o", torn, "--no-weld")).toThrow("exit 1");
  expect(() => cli("morph", "verify", torn)).toThrow("exit 1");
  const scan = (file) =>
    cli("scan", file, "--mesh-stretch", "--layer", "solved", ...LEFT_FIST).takes[0];
  const status = ({ checks }) => checks.find(({ id }) => id === "mesh-stretch").status;
  expect([status(scan(whole)), status(scan(torn))]).toEqual(["pass", "fail"]);
  expect(scan(torn).mesh_stretch.gap_m).toBeGreaterThan(0.005);
});

test("H cycles the hands' poses under the hand camera, and each hand blends @both", async ({
  page,
  reviewer,
  serve,
}) => {
  const args = [WALK, "--character", inFolder("shaped.glb")];
  cli("morph", "solve", "mannequin", "-o", args[2]);
  await reviewer.visit(await serve(...args));
  await reviewer.press("h");
  await expect(page.getByLabel("Camera")).toHaveValue("hands");
  await expect(reviewer.button("Left: flat")).toBeVisible();
  const flat = await reviewer.picture();
  await reviewer.press("h");
  await reviewer.button("Left: relaxed").click();
  await expect(reviewer.button("Left: fist")).toBeVisible();
  expect(difference(flat, await reviewer.picture())).toBeGreaterThan(0.0005);
  await page.getByLabel("Blend of the right hand").fill("0");
  await reviewer.seek(50);
  await reviewer.shows(...args, ...LEFT_FIST, "--frame", 50);
});

test("the page measures the skin on request, and goes to its worst edge under a heat map @pixels", async ({
  page,
  reviewer,
  serve,
}) => {
  const args = [WALK, "--character", "mannequin"];
  const { worst_edge, max } = cli("scan", ...args, "--mesh-stretch").takes[0].mesh_stretch;
  await reviewer.visit(await serve(...args));
  await reviewer.tab("Checks");
  await page.getByLabel("Measure how far the skin stretches").check();
  await expect(page.getByRole("table", { name: "Stretch of the skin" })).toContainText(
    `${max.toFixed(1)}×`,
    { timeout: 90_000 },
  );
  await reviewer.button("Go to the worst edge").click();
  await reviewer.lands(worst_edge.frame);
  const overlay = page.getByLabel("Stretch", { exact: true });
  await expect(overlay).toBeChecked();
  const heated = await reviewer.picture();
  await overlay.uncheck();
  expect(difference(heated, await reviewer.picture())).toBeGreaterThan(0.01);
});
