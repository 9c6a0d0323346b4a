import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { cli, corpus, inFolder, middleOf, test, WALK } from "./reviewer.js";

const QUATERNIUS = "gltf/characters/quaternius-ual/AnimationLibrary_Godot_Standard.gltf";

/** Does an edit, and waits until it has been solved. */
async function edit(reviewer, work) {
  const undo = reviewer.button("Undo");
  const setup = () => reviewer.page.evaluate(() => stillpoint.checkpoint().signature);
  const before = await setup();
  await work();
  await expect.poll(setup).not.toBe(before);
  await expect(undo).toBeEnabled();
}

test("an idle, walk and jog tree is built in the page, flagged in mid-crossfade, and replayed by wasm-pack", async ({
  reviewer,
  serve,
  page,
}) => {
  // The replay is compiled here, unless an earlier step has done that.
  test.setTimeout(20 * 60_000);
  await reviewer.visit(await serve(corpus(QUATERNIUS)));
  const field = (label) => page.getByLabel(label, { exact: true });
  const click = (name) => edit(reviewer, () => reviewer.button(name).click());
  const type = (label, text) => edit(reviewer, () => reviewer.enter(field(label), text));
  const pick = (label, option) =>
    edit(reviewer, () => field(label).selectOption({ label: option }));

  await reviewer.tab("Tree");
  await click("Add Idle_Loop as a state");
  await click("Add Walk_Loop as a state");
  await type("State 2 name", "move");
  await click("Blend another clip into move");
  await pick("State 2 blend 2 clip", "Jog_Fwd_Loop");
  await click("Add transition");
  await type("Transition 1 condition 1 value", 0.1);
  await type("Transition 1 crossfade", 0.5);
  await click("Add transition");
  await type("Transition 2 condition 1 value", 0.1);
  await type("Length", 6);
  await reviewer.seek(60);
  await edit(reviewer, () => field("speed").fill("0.4"));

  await reviewer.seek(75);
  await expect(page.locator("[data-state='move']")).toContainText("50%");
  await expect(field("Clips that are playing").locator("tr")).toHaveText([
    /Idle_Loop.*50%/,
    /Walk_Loop.*30%/,
    /Jog_Fwd_Loop.*20%/,
  ]);
  await expect(page.locator(".lane.states .track > *")).toHaveText(["Idle_Loop", "move"]);
  await reviewer.flag("in mid-crossfade");
  await expect(page.locator(".explanation .summary")).toContainText(
    "crossfade from Idle_Loop to move",
  );
  const { hash } = await reviewer.state();
  const zip = await reviewer.download("Export zip");

  const replay = spawnSync(
    "sh",
    "scripts/with-tools.sh wasm-pack test --mode no-install --node tests --profile preview --package stillpoint-wasm --package stillpoint-replay --test node -- --nocapture".split(
      " ",
    ),
    { env: { ...process.env, STILLPOINT_FLAGS: zip }, encoding: "utf8" },
  );
  expect(replay.stdout, replay.stderr).toContain(`on frame 75: reproduced ${hash}`);
  expect(replay.status).toBe(0);
  const audit = cli("audit", zip);
  expect(audit.frozen.map(({ corrector }) => corrector)).toContain("tree");
  expect(audit.seeks.mismatches).toBe(0);
});

function treeSetup() {
  const when = (op) => [{ parameter: "pace", op, value: 0.5 }];
  const tree = {
    parameters: [{ name: "pace" }],
    states: [
      { name: "slow", clip: "clip:0" },
      { name: "fast", clip: "clip:0", speed: 2 },
    ],
    transitions: [
      { from: "slow", to: "fast", conditions: when("gt") },
      { from: "fast", to: "slow", conditions: when("lt") },
    ],
  };
  const setup = { inputs: [{ path: WALK }], actors: [{ take: { tree, duration_s: 120 } }] };
  writeFileSync(inFolder("tree.setup.json"), JSON.stringify(setup));
  return inFolder("tree.setup.json");
}

test("a slider that is moved during playback records keys, as one step of the history", async ({
  reviewer,
  serve,
  page,
}) => {
  await reviewer.visit(await serve(treeSetup()));
  await reviewer.tab("Tree");
  await reviewer.press("Space");
  await page.mouse.move(...(await middleOf(page.getByLabel("pace", { exact: true }))));
  await page.mouse.down();
  await page.mouse.move(1020, 100, { steps: 4 });
  await expect(page.locator("[data-state='fast']")).toContainText("100%");
  await reviewer.press("Space");
  const live = await reviewer.state();
  await page.mouse.up();
  await expect(page.getByLabel("Parameter 1 keys")).toHaveValue(/: 1$/);

  await reviewer.tab("Setup");
  const saved = await reviewer.download("Save setup");
  expect(cli("pose", saved, "--inputs", "flags/inputs", "--frame", live.frame).hash).toBe(
    live.hash,
  );
  await reviewer.button("Undo").click();
  await reviewer.shows(treeSetup(), "--frame", live.frame);
  await expect(reviewer.button("Undo")).toBeDisabled();
});

test("a tree that cannot be is refused, and the one before plays on", async ({
  reviewer,
  serve,
  page,
}) => {
  await reviewer.visit(await serve(treeSetup()));
  await reviewer.tab("Tree");
  await reviewer.enter(page.getByLabel("State 2 name"), "slow");
  await expect(page.getByRole("alert")).toContainText("an earlier state is `slow` too");
  await expect(page.getByLabel("State 2 name")).toHaveValue("fast");
  await reviewer.shows(treeSetup(), "--frame", 0);
});

test("a clip that does not loop tells of each forward crossing of its end", async ({
  reviewer,
  serve,
  page,
}) => {
  await reviewer.visit(
    await serve(WALK, "--set", "playback.speed=8", "--set", "take.duration_s=2"),
  );
  const heard = await page.evaluate(async () => {
    const frames = [];
    addEventListener("stillpoint:ended", ({ detail }) => frames.push(detail.frame));
    await stillpoint.step(30);
    await stillpoint.step(20);
    await stillpoint.seek(2);
    await stillpoint.step(30);
    return frames;
  });
  const { frames } = cli("inspect", WALK);
  expect(heard).toEqual(Array(2).fill(Math.ceil((frames - 1) / 8)));
});

test("a checkpoint above 2^53 keeps its frame through JSON and JavaScript, and continues identically", async ({
  reviewer,
  serve,
  page,
}) => {
  const [far, file] = [2n ** 53n + 1n, inFolder("far.checkpoint.json")];
  cli("checkpoint", "save", treeSetup(), "--frame", 100, "--renumber", far, "-o", file);
  await reviewer.visit(await serve(treeSetup()));
  await page.evaluate((saved) => stillpoint.restore(saved), JSON.parse(readFileSync(file, "utf8")));
  expect((await reviewer.state()).frame).toBe("9007199254740993");
  await expect(page.getByLabel("Go to frame")).toHaveValue("9007199254740993");

  const passed = inFolder("passed.checkpoint.json");
  writeFileSync(passed, JSON.stringify(await page.evaluate(() => stillpoint.checkpoint())));
  const seen = await page.evaluate(async () => {
    const frames = [];
    for (let step = 0; step < 90; step++) {
      await stillpoint.step();
      frames.push([stillpoint.frame, stillpoint.hash]);
    }
    return frames;
  });
  for (const [step, [frame, hash]] of seen.entries()) {
    expect(frame).toBe(String(far + BigInt(step + 1)));
    const from = step % 2 ? [file] : [passed, "--inputs", "flags/inputs"];
    expect(cli("pose", ...from, "--frame", frame)).toMatchObject({ frame, hash });
  }
  await reviewer.seek(String(far + 7n));
  expect((await reviewer.state()).hash).toBe(seen[6][1]);
});

test("a saved checkpoint is restored by dropping it, and a bad or foreign one changes nothing", async ({
  reviewer,
  serve,
  page,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(54);
  await reviewer.button("More").click();
  const text = readFileSync(await reviewer.download("Save checkpoint"), "utf8");
  await reviewer.seek(3);
  await reviewer.drop("a.checkpoint.json", text.replace('"clip:0"', '"clip:5"'));
  await expect(page.getByRole("alert")).toContainText("there is no clip:5");
  await reviewer.shows(WALK, "--frame", 3);
  await reviewer.drop("a.checkpoint.json", text);
  await reviewer.shows(WALK, "--frame", 54);

  await reviewer.button("Demo").click();
  await reviewer.shows("demo", "--frame", 0);
  await reviewer.drop("a.checkpoint.json", text);
  await expect(page.getByRole("alert")).toContainText("it is of other inputs");
  await reviewer.shows("demo", "--frame", 0);
  await reviewer.button("Open its setup").click();
  await reviewer.shows(WALK, "--frame", 54);
});
