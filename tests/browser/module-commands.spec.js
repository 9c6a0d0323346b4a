// Solver modules in Node, through the commands and MCP.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect } from "@playwright/test";
import { connect } from "./agent.js";
import { copyExample, DANCER, edit, failing, findings, json, run, withStages } from "./modules.js";
import { BINARY, inFolder, test } from "./reviewer.js";

const flagTheSnap = () =>
  json(
    "flag",
    "add",
    "d.flags.json",
    "--input",
    DANCER,
    "--frame",
    304,
    "--note",
    "the head snaps",
  );

test("the snap is blamed on the look-at, and a parameter fixes it", () => {
  copyExample();
  flagTheSnap();
  const [answer] = json("explain", "d.flags.json", "--run").flags;
  expect(answer).toMatchObject({ origin: "solver:look", reproduced: true });
  expect(answer.summary).toMatch(/^head.*gone with `look` off.*params\.release_s=/);
  expect(answer.summary).toContain("`phase` goes from `looking` to `releasing` to `idle`");
  expect(readFileSync("docs/walkthrough-solver.md", "utf8")).toContain(answer.summary);

  const gently = ["--set", "params.release_s=0.5"];
  const after = (...args) =>
    json("explain", "d.flags.json", "--run", ...args).flags[0].after.status;
  expect(after(...gently)).toBe("fixed");
  expect(after("--off", "feet")).not.toBe("fixed");
  expect(findings(DANCER, ...gently)).toEqual([]);

  expect(run("fix", DANCER, "-o", "fixed.setup.json").status).toBe(0);
  const { params } = JSON.parse(readFileSync(inFolder("fixed.setup.json"))).actors[0];
  expect(params.release_s).toBeGreaterThan(0.02);
  expect(findings("fixed.setup.json", "--run")).toEqual([]);
});

test("the audit names the stage that drifts, and no sound one", () => {
  copyExample();
  const audit = json("audit", DANCER);
  expect(audit.frozen.map(({ corrector }) => corrector)).toEqual([
    "clip",
    "feet",
    "look",
    "ponytail",
  ]);
  for (const part of [audit.frozen, audit.checkpoints, audit.frame_rate])
    expect(failing(part)).toEqual(["ponytail"]);
  expect(audit.frozen[3].moved_m).toBeGreaterThan(0.01);
  expect(audit).toMatchObject({ passed: false, seeks: { mismatches: 0 } });
  expect(audit.rewind_needed_s).toBeGreaterThan(0.5);
  expect(audit.rewind_needed_s).toBeLessThan(2);
  const manual = readFileSync("docs/walkthrough-solver.md", "utf8");
  for (const line of audit.summary) expect(manual).toContain(line);
});

test("the audit tells NaN, the clock, random numbers and a time of its own apart", () => {
  const module = withStages(
    {
      speed: "bones.Spine.rotation.x += 0.001 * (dt / dt);",
      sound: "bones.Chest.rotation.x += 0.1 * Math.sin(time);",
      wall: "bones.Neck.rotation.z += 0.1 * Math.sin(performance.now() / 500);",
      noise: "bones.LeftHand.rotation.z += 0.01 * Math.random();",
      own: "mine += dt; bones.RightHand.rotation.z += 0.2 * Math.sin(mine);",
    },
    { before: "let mine = 0;" },
  );
  const audit = json("audit", module, "--off", "wall", "--off", "noise");
  expect(audit.frozen.filter(({ nan }) => nan)).toMatchObject([{ corrector: "speed", ok: false }]);
  expect(failing(audit.frozen)).toEqual(["speed"]);
  expect(audit).toMatchObject({ rewind_needed_s: null, rewind_needed_by: "own" });

  const { reads, frozen, seeks, other_seed_gap_m } = json("audit", module, "--off", "speed");
  expect(reads.filter(({ clock }) => clock > 0)).toMatchObject([{ corrector: "wall" }]);
  expect(reads.filter(({ random }) => random > 0)).toMatchObject([{ corrector: "noise" }]);
  expect(failing(frozen)).toEqual(["wall", "noise"]);
  expect([seeks.mismatches, other_seed_gap_m > 0]).toEqual([0, true]);
});

test("the audit blames no stage for a faulty one that it rests on, or for a timer", () => {
  const before = `let sensed; const sway = new THREE.Bone(); root.add(sway);
    setInterval(() => { bones.Ponytail_End.position.x = Math.sin(performance.now() / 500) / 10; }, 16);`;
  const module = withStages(
    {
      aim: "if (time > 0) sensed.x = 1;",
      wall: "sway.rotation.set(0, 0, Math.sin(performance.now() / 1000));",
      lean: "sway.rotateX(0.1);",
      sense: "sensed = {};",
    },
    { before, duration: 1 },
  );
  const { frozen, checkpoints, frame_rate } = json("audit", module);
  for (const part of [frozen, checkpoints]) expect(failing(part)).toEqual(["wall", "(timers)"]);
  expect(failing(frame_rate)).toEqual([]);
  expect(frozen.every(({ tested }) => tested)).toBe(true);
});

test("a pass that only works out a value is named, and not the one that applies it", () => {
  const steps = {
    smooth: "weight += ((time > 0.5 ? 0.8 : 0) - weight) * 0.05;",
    apply: "bones.Neck.rotateY(weight);",
  };
  const audit = json("audit", withStages(steps, { before: "let weight = 0;", duration: 1 }));
  for (const part of [audit.frozen, audit.checkpoints, audit.frame_rate])
    expect(failing(part)).toEqual(["smooth"]);
});

test("a hidden skeleton is passed over, and likely slips are warned of", () => {
  json("bake", "mannequin", "-o", "hero.glb");
  writeFileSync(
    inFolder("two.solver.js"),
    `import * as THREE from "three";
    import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
    import imported from "./hero.glb?url";
    export const params = { hides: true };
    export default async function create({ params }) {
      const urls = [imported, new URL("hero.glb", import.meta.url).href];
      const [source, target] = await Promise.all(urls.map(async (url) => (await new GLTFLoader().loadAsync(url)).scene));
      const ball = Object.assign(new THREE.Mesh(), { name: "ball" });
      Object.assign(source.translateX(-2), { visible: !params.hides });
      const stages = [{ name: "roll", base: true, step: (dt) => ball.translateX(dt) }];
      return { root: new THREE.Scene().add(source, target, ball), character: "hero.glb", duration: 0.1, stages, channel: {} };
    }`,
  );
  expect(json("pose", "two.solver.js", "--frame", 1).solved.hips[0]).toBeCloseTo(0, 1);
  const said = (...args) => run("pose", "two.solver.js", "--frame", 1, ...args).stderr;
  expect(said()).toMatch(/Did you mean `channels`.*\n.*the mesh `ball` moves by itself/);
  expect(said("--set", "params.hides=false")).toContain("two skeletons");
});

test("a stage that draws random numbers changes no other's", () => {
  const module = withStages({
    make: "new THREE.Object3D();",
    jolt: "root.position.x = Math.random();",
  });
  const solved = (...args) => json("pose", module, "--frame", 9, ...args).solved;
  expect(solved("--off", "make")).toEqual(solved());
});

test("two runs that disagree are told", () => {
  const chance = "bones.Head.rotation.y += crypto.getRandomValues(new Uint8Array(1))[0] / 1e4;";
  const { seeks, summary } = json("audit", withStages({ chance }, { duration: 0.5 }));
  expect(seeks.mismatches).toBeGreaterThan(0);
  expect(summary.join()).toContain("Two runs disagree");
});

test("frame 0 gives base stages no time, and the ghost runs only those", () => {
  const more = "channels: () => ({ time: clip.mixer.time, given, late: clip.mixer.time > 0.02 }),";
  const module = withStages(
    { lift: "given = dt; root.position.y = 0.5;" },
    { before: "let given;", more },
  );
  const rows = run(
    "telemetry",
    module,
    "--frames",
    "0..2",
    "--fps",
    50,
    "--channel",
    "time,given,late",
  );
  expect(rows.stdout.trim().split("\n")).toEqual([
    "frame,seconds,time,given,late",
    "0,0.0,0.0,0.02,0.0",
    "1,0.02,0.02,0.02,0.0",
    "2,0.04,0.04,0.02,1.0",
  ]);
  const { solved, ghost } = json("pose", module, "--frame", 30);
  expect(solved.head[1] - ghost.head[1]).toBeCloseTo(0.5, 9);
  expect(json("pose", module, "--frame", 30, "--off", "lift").solved).toEqual(ghost);
});

test("hair and morphs are checked for pops and shakes", () => {
  const before = `const face = new THREE.Mesh(); face.name = "Face"; bones.Head.add(face);
    face.morphTargetInfluences = [0, 0]; face.morphTargetDictionary = { smile: 0, jaw: 1 }; let flip = 1;`;
  const module = withStages(
    {
      face: "face.morphTargetInfluences[1] = time > 1 ? 1 : 0; face.morphTargetInfluences[0] = time / 2;",
      hair: "flip = -flip; if (time > 0.3 && time < 0.8) bones.Ponytail.rotation.x += 0.05 * flip;",
    },
    { before },
  );
  const blamed = findings(module).filter(({ origin }) => origin.startsWith("solver:"));
  expect(
    blamed.map(({ check, origin, summary }) => [check, origin, summary.split(",")[0]]),
  ).toEqual([
    ["pop", "solver:face", "morph jaw of Face"],
    ["jitter", "solver:hair", "Ponytail"],
  ]);
  json("flag", "add", "f.flags.json", "--input", module, "--frame", 61, "--note", "the jaw snaps");
  expect(json("explain", "f.flags.json", "--run", "--off", "face").flags[0].after.status).toBe(
    "fixed",
  );
});

test("a bake plays as the module does", () => {
  copyExample();
  json("bake", DANCER, "-o", "dance.glb");
  const [own, baked] = [
    json("pose", DANCER, "--frame", 200),
    json("pose", "dance.glb", "--frame", 200),
  ];
  for (const [joint, place] of Object.entries(own.solved))
    for (const axis of [0, 1, 2]) expect(baked.source[joint][axis]).toBeCloseTo(place[axis], 4);
});

test("an exception names the stage, the frame and the line, and the frames before it stay", () => {
  const module = withStages({ sound: "", reach: "if (time > 0.99) bones.Tail.rotation.x = 1;" });
  const early = run("pose", module, "--frame", 59, "--json");
  expect(JSON.parse(early.stdout).frame).toBe(59);
  const [scan, audit] = [run("scan", module), run("audit", module)];
  for (const { stdout, stderr } of [early, scan, audit])
    expect(stdout + stderr).toContain(
      "stage `reach` threw on frame 60, at own.solver.js:7: TypeError",
    );
  expect([scan.status, audit.status]).toEqual([2, 2]);
  expect(run("pose", module, "--frame", 60).status).toBe(2);
});

test("so it is where the module ends its own thread", () => {
  const { stderr } = run(
    "pose",
    withStages({ quit: "if (time > 0.49) process.exit();" }),
    "--frame",
    29,
  );
  expect(stderr).toMatch(/stage `quit`.*frame 30.*ends on frame 29/);
});

test("the server lets the page run no module that was not asked for, and read no file outside its project", async ({
  serve,
}) => {
  const module = withStages({});
  json("flag", "add", "n.flags.json", "--input", module, "--frame", 1, "--note", "kept");
  const [kept] = readdirSync(inFolder("inputs"), { recursive: true }).filter((name) =>
    name.endsWith(".js"),
  );
  json("inspect", DANCER, "--save-setup", "w.setup.json");
  const url = new URL(await serve("w.setup.json"));
  const ask = (route, options) =>
    fetch(new URL(`review/${url.searchParams.get("token")}/${route}`, url), options);
  const state = async () => (await ask("state.json")).json();
  expect(await state()).toMatchObject({ allowed: [], launch: { unasked: [DANCER] } });
  await ask("permit", { method: "POST" });
  expect((await state()).allowed).toHaveLength(1);
  const load = async (body) => (await ask("loads", { method: "POST", body })).ok;
  expect(await load("package.json")).toBe(true);
  for (const path of ["../../../README.md", resolve("README.md")])
    expect(await load(path)).toBe(false);

  edit("w.setup.json", DANCER, `inputs/${kept}`);
  await expect.poll(state).toMatchObject({ allowed: [], launch: { unasked: ["own.solver.js"] } });
});

test("an endless loop is stopped", () => {
  const { stdout, stderr } = run(
    "pose",
    withStages({ spin: "while (time > 0.49);" }),
    "--frame",
    29,
  );
  expect(stderr).toMatch(/stage `spin`.*frame 30/);
  expect(stdout).toContain("frame 29");
});

test("what a module prints stays out of JSON and MCP", async () => {
  const module = withStages(
    { talk: 'console.log("step", dt); process.stdout.write("raw\\n");' },
    { duration: 0.05 },
  );
  const { stdout, stderr } = run("pose", module, "--frame", 1, "--json");
  expect(JSON.parse(stdout).frame).toBe(1);
  expect(stderr).toContain("own.solver.js: step 0.0166");
  const agent = await connect(BINARY, "--run");
  try {
    expect(await agent.json("scan", { input: module })).toMatchObject({ layer: "solved" });
  } finally {
    await agent.client.close();
  }
});

test("code runs only when it is asked for", async () => {
  const mark = inFolder("ran");
  const before = `(await import("node:fs")).writeFileSync(${JSON.stringify(mark)}, "");`;
  const module = withStages({ nod: "if (time > 1) bones.Head.rotation.x += 1;" }, { before });
  json("flag", "add", "n.flags.json", "--input", module, "--frame", 61, "--note", "the head pops");
  json("flag", "export", "n.flags.json", "-o", "n.zip");
  json("fix", module, "-o", "n.setup.json");
  rmSync(mark);

  for (const file of ["n.flags.json", "n.zip"]) {
    const { stdout, stderr } = run("explain", file, "--json");
    expect(JSON.parse(stdout).flags).toMatchObject([{ origin: "solver:nod", reproduced: false }]);
    expect(stdout + stderr).toContain("--run");
  }
  expect(run("scan", "n.setup.json").status).toBe(2);
  const tries = async (...args) => {
    const agent = await connect(BINARY, "n.flags.json", ...args);
    const answers = [await agent.call("explain"), await agent.call("scan", { input: module })];
    await agent.client.close();
    return answers.map(({ content }) => content[0].text);
  };
  for (const answer of await tries()) expect(answer).toContain("--run");
  expect(existsSync(mark)).toBe(false);

  for (const answer of await tries(module)) expect(answer).not.toContain("--run");
  expect(existsSync(mark)).toBe(true);
});

test("a flag and its zip replay after the code has changed, and compare judges the new code", () => {
  copyExample();
  flagTheSnap();
  json("flag", "export", "d.flags.json", "-o", "d.zip");
  edit(DANCER, "value: 0.02", "value: 0.6");
  for (const file of ["d.flags.json", "d.zip"])
    expect(json("explain", file, "--run").flags).toMatchObject([
      { origin: "solver:look", reproduced: true },
    ]);
  const { fixed, regression } = json("compare", "d.flags.json", DANCER, "--run");
  expect(fixed.map(({ before }) => before.origin)).toEqual(["solver:look", "solver:ponytail"]);
  expect(regression).toBe(false);
});

test("it says what to install", () => {
  const folder = mkdtempSync(join(tmpdir(), "stillpoint-"));
  try {
    const module = join(folder, "bare.solver.js");
    writeFileSync(module, "export default () => ({});");
    const said = (env) => spawnSync(BINARY, ["inspect", module], { env, encoding: "utf8" }).stderr;
    expect(said({ PATH: folder })).toContain("Install Node.js");
    expect(said({ PATH: process.env.PATH })).toContain("npm install --save-dev esbuild");
  } finally {
    rmSync(folder, { recursive: true });
  }
});
