// Solver modules over other people's libraries, against those libraries run by themselves.
import { copyFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { failing, json, withStages } from "./modules.js";
import { corpus, inFolder, test } from "./reviewer.js";

const AVATAR = `
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

export default async function create({ load }) {
  const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
  const { vrm } = (await loader.parseAsync(await load("godette.vrm"), "")).userData;
  const [hips, head] = ["hips", "head"].map((name) => vrm.humanoid.getNormalizedBoneNode(name));
  let time = 0;
  const sway = (dt) => {
    time += dt;
    hips.rotation.set(0, 0.6 * Math.sin(3 * time), 0.2 * Math.sin(5 * time));
    head.rotation.x = 0.3 * Math.sin(4 * time);
    vrm.humanoid.update();
    vrm.scene.updateMatrixWorld();
  };
  const stages = [
    { name: "sway", base: true, step: sway },
    { name: "springs", step: (dt) => vrm.springBoneManager.update(dt) },
  ];
  return { root: vrm.scene, character: "godette.vrm", duration: 15, stages };
}`;

function avatar() {
  copyFileSync(corpus("vrm/godette.vrm"), inFolder("godette.vrm"));
  writeFileSync(inFolder("avatar.solver.js"), AVATAR);
  return inFolder("avatar.solver.js");
}

test("VRM springs hold in a pause, repeat their bits, and differ by millimetres at half the rate", () => {
  const audit = json("audit", avatar(), "--set", "take.duration_s=5");
  expect(failing([...audit.frozen, ...audit.checkpoints])).toEqual([]);
  expect(audit).toMatchObject({
    passed: true,
    seeks: { mismatches: 0 },
    rewind_needed_by: "springs",
  });
  expect(failing(audit.frame_rate)).toEqual(["springs"]);
  expect(audit.frame_rate[1].moved_m).toBeGreaterThan(0.001);
  expect(audit.frame_rate[1].moved_m).toBeLessThan(0.03);
});

test("a VRM's hair swings, with the same hash in the page and in Node @pixels", async ({
  page,
  reviewer,
  serve,
}, info) => {
  const module = avatar();
  await reviewer.visit(await serve(module));
  for (const frame of [900, 1, 450]) {
    await reviewer.seek(frame);
    await reviewer.shows(module, "--frame", frame);
  }
  await page.screenshot({ path: info.outputPath("avatar.png") });
  const { hash } = await reviewer.state();
  expect(json("pose", module, "--frame", 450, "--off", "springs").hash).not.toBe(hash);
  expect(JSON.stringify(json("inspect", module).warnings)).not.toContain("spring");
});

test("wiggle moves while paused, and so do three's CCD solver and a turn that adds up", () => {
  const before = `const { WiggleBone } = await import("wiggle");
    const { CCDIKSolver } = await import("three/addons/animation/CCDIKSolver.js");
    const wiggles = [bones.LeftForeArm, bones.LeftHand].map((bone) => new WiggleBone(bone));
    const chain = () => [[0.3, 1, 0.3], [0, 0, 0], [0, 0.2, 0], [0, 0.2, 0]].map((at) => new THREE.Bone().translateOnAxis(new THREE.Vector3(...at), 1));
    const [goal, top, middle, tip] = chain(); const wheel = new THREE.Bone();
    root.add(goal, wheel); bones.Chest.add(top.add(middle.add(tip))); root.updateMatrixWorld();
    const ik = new CCDIKSolver({ skeleton: { bones: [goal, top, middle, tip] } }, [{ target: 0, effector: 3, links: [{ index: 2 }, { index: 1 }] }]);`;
  const steps = {
    wiggle: "for (const wiggle of wiggles) wiggle.update(dt);",
    ik: "ik.update();",
    turn: "wheel.rotateY(0.1);",
  };
  const { frozen } = json("audit", withStages(steps, { before }));
  expect(failing(frozen)).toEqual(["wiggle", "ik", "turn"]);
  expect(frozen[1].moved_m).toBeGreaterThan(0.03);
  expect(frozen[2].moved_m).toBeGreaterThan(0.001);
  expect(frozen[3].turned_deg).toBeCloseTo(172, 0);
});
