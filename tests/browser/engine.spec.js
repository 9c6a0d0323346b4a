// A studio's own solver, recorded by the three.js example.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { cli, inFolder, test, WALK } from "./reviewer.js";

function record() {
  execFileSync(process.execPath, ["examples/three-recorder/app.js", WALK, inFolder()]);
  const [against, ghost, channels] = ["solved.bvh", "ghost.bvh", "channels.jsonl"].map((name) =>
    inFolder(name),
  );
  return {
    against,
    ghost,
    channels,
    options: ["--against", against, "--ghost", ghost, "--channels", channels],
  };
}

test("the example records the take truly, and its fault is traced to its channel", () => {
  const { options } = record();
  const { source, ghost } = cli("pose", WALK, ...options, "--frame", 45);
  for (const [role, place] of Object.entries(source))
    expect(Math.hypot(...place.map((value, axis) => value - ghost[role][axis]))).toBeLessThan(1e-4);

  const flags = inFolder("look.flags.json");
  cli("flag", "add", flags, "--input", WALK, ...options, "--frame", 65, "--note", "the head snaps");
  const [{ origin, summary }] = cli("explain", flags).flags;
  expect(origin).toBe("solver:recorded");
  expect(summary).toMatch(/^head, frame 60, jumps .* `recorded.look.weight` ranges from 0 to/);
  expect(readFileSync("docs/own-solver.md", "utf8")).toContain(summary);
});

test("the page takes recordings by drop and by button, and gives the command's hashes", async ({
  page,
  reviewer,
  serve,
}, info) => {
  const { against, ghost, channels, options } = record();
  await reviewer.visit(await serve(WALK));
  await reviewer.drop("solved.bvh", readFileSync(against, "utf8"), "[data-purpose=against]");
  await reviewer.tab("Solver");
  await reviewer.choose("Correctors off…", ghost);
  await reviewer.drop("channels.jsonl", readFileSync(channels, "utf8"));
  await expect(page.locator(".lane.channel")).toHaveCount(2);
  await reviewer.seek(62);
  expect((await reviewer.state()).hash).toBe(cli("pose", WALK, ...options, "--frame", 62).hash);

  await reviewer.flag("the head snaps");
  await expect(page.locator(".explanation .origin")).toHaveText("solver:recorded");
  await page.screenshot({ path: info.outputPath("recorded.png") });
  const flagsFile = inFolder("flags", "skating-walk.flags.json");
  await expect.poll(() => existsSync(flagsFile)).toBe(true);
  await expect
    .poll(() => cli("explain", flagsFile).flags[0])
    .toMatchObject({ reproduced: true, origin: "solver:recorded" });

  await reviewer.tab("Solver");
  const offset = page.locator("[name='against.offset_s']");
  await offset.fill("-0,5");
  await offset.press("Enter");
  await expect
    .poll(async () => (await reviewer.state()).hash)
    .toBe(cli("pose", WALK, ...options, "--offset", -0.5, "--frame", 62).hash);
  await page.getByRole("button", { name: "Remove solved.bvh" }).click();
  await expect
    .poll(async () => (await reviewer.state()).hash)
    .toBe(cli("pose", WALK, "--frame", 62).hash);
});
