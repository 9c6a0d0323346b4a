import { copyFileSync, mkdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { test } from "./agent.js";
import { patch } from "./pixels.js";
import { cli, inFolder, WALK } from "./reviewer.js";

test("an agent works through the shaking knee with every tool, in few words", async ({ agent }) => {
  const { tools } = await agent.client.listTools();
  expect(
    tools
      .map(({ name }) => name)
      .sort()
      .join(" "),
  ).toBe(
    "bake capture compare explain fix list_flags reply resolve save_setup scan telemetry try_settings",
  );
  expect(await agent.json("list_flags")).toEqual({ flags: [] });
  mkdirSync(inFolder("flags"));
  copyFileSync("flags/shaking-knee.flags.json", inFolder("flags", "knee.flags.json"));
  const [{ id, note }] = (await agent.json("list_flags")).flags;
  expect(note).toBe("The leg shakes around here");

  const explanation = await agent.text("explain", { id });
  expect(JSON.parse(explanation).flags[0]).toMatchObject({
    origin: "solver:plant",
    reproduced: true,
  });
  expect(explanation.length).toBeLessThan(2000);

  const rows = await agent.text("telemetry", {
    id,
    channels: ["plant.leftFoot.knee_turn"],
    frames: "950..960",
  });
  const turns = rows
    .split("\n")
    .slice(1)
    .map((row) => Number(row.split(",")[1]));
  expect([turns.length, Math.min(...turns) < -12, Math.max(...turns) > 12]).toEqual([
    11,
    true,
    true,
  ]);

  expect((await agent.json("scan", { id })).findings[0]).toContain("solver:plant");
  expect(await agent.json("scan", { input: WALK })).toMatchObject({
    layer: "source",
    passed: false,
  });

  const [image] = (await agent.call("capture", { id, camera: "feet" })).content;
  expect(patch(PNG.sync.read(Buffer.from(image.data, "base64")), "cream").count).toBeGreaterThan(
    5000,
  );
  const close = { id, joint: "rightLowerLeg", ghost_at: "over", layer: "solved", yaw: -90 };
  expect((await agent.call("capture", close)).content[0].data).not.toBe(image.data);

  expect((await agent.json("try_settings", { id }))["correctors.plant.knee_budget"]).toBe(false);
  const tried = await agent.json("try_settings", {
    id,
    set: { "correctors.plant.knee_budget": true },
  });
  expect([tried.flags[0].after.split(":")[0], tried.new_findings]).toEqual(["fixed", []]);
  const lenient = await agent.json("try_settings", { id, set: { "checks.jitter.limit": 99 } });
  expect(lenient.flags[0].after).toMatch(/^remaining/);
  expect(lenient.warnings[0]).toContain("`jitter` is judged by the limit");
  const waived = await agent.json("scan", {
    input: WALK,
    set: { "checks.waivers": [{ check: "foot-skate" }] },
  });
  expect(waived).toMatchObject({
    passed: true,
    finding_count: 0,
    waived_count: expect.any(Number),
  });

  const resolved = await agent.json("resolve", { id, text: "Switch the knee budget on." });
  expect(resolved.warnings[0]).toContain("still there, under the flag's own settings");
  expect(cli("flag", "list", inFolder("flags", "knee.flags.json")).flags[0]).toMatchObject({
    status: "resolved",
    replies: [{ author: "agent", text: "Switch the knee budget on." }],
  });

  await expect(agent.text("explain", { flag: id })).rejects.toThrow("no argument `flag`");
  await expect(agent.text("explain", { id: "nope" })).rejects.toThrow("no flag `nope`");
  await expect(
    agent.text("try_settings", { id, set: { "correctors.plant.wieght": 1 } }),
  ).rejects.toThrow("Did you mean `weight`");
});

test("an agent goes from a flag to a saved, verified and baked fix", async ({ agent }) => {
  mkdirSync(inFolder("flags"));
  copyFileSync("flags/shaking-knee.flags.json", inFolder("flags", "knee.flags.json"));
  const [{ id }] = (await agent.json("list_flags")).flags;
  const input = "fixed.setup.json";
  expect(await agent.json("fix", { id, output: input })).toMatchObject({ passed: true });
  expect((await agent.json("compare", { id, input })).fixed[0]).toContain(`flag ${id}: jitter`);
  await agent.json("save_setup", { input, off: ["hand"], output: "mine.setup.json" });
  const baked = await agent.json("bake", { input: "mine.setup.json", output: "fixed.bvh" });
  expect(Number(cli("inspect", inFolder("fixed.bvh")).frames)).toBe(baked.frames);

  for (const frame of [1, 2])
    cli(
      "flag",
      "add",
      inFolder("flags", "more.flags.json"),
      "--input",
      "demo",
      "--frame",
      frame,
      "--note",
      `At ${frame}`,
    );
  const first = await agent.json("list_flags", { limit: 2 });
  expect([first.flags.length, first.total, first.next_offset]).toEqual([2, 3, 2]);
  const rest = await agent.json("list_flags", { offset: first.next_offset });
  expect([rest.flags.map(({ note }) => note), rest.next_offset]).toEqual([["At 2"], undefined]);

  await expect(agent.text("save_setup", { input, output: input })).rejects.toThrow("an input");
  const asked = { output: "cycle.fbx", frames: "10..90", loop: true, root_motion: "extract" };
  const cycle = await agent.json("bake", { input: "mine.setup.json", ...asked });
  expect(cycle).toMatchObject({ root_bone: "root", clips: [{ loop: { turn_deg: 0 } }] });
  expect(cycle.clips[0].last_frame).toBeLessThanOrEqual(90);
  await expect(agent.text("bake", { input: "fixed.bvh", output: "fixed.bvh" })).rejects.toThrow(
    "an input",
  );
  await expect(agent.text("fix", { id, output: "flags/knee.flags.json" })).rejects.toThrow(
    "an input",
  );
});
