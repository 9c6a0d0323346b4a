// A review outlives whatever fails under it.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "@playwright/test";
import { difference, patch } from "./pixels.js";
import { installProbes } from "./probes.js";
import { asStaticSite, cli, inFolder, Reviewer, test, WALK } from "./reviewer.js";

const notesIn = (path) => JSON.parse(readFileSync(path, "utf8")).flags.map(({ note }) => note);

test.beforeEach(({ page }) => page.addInitScript(installProbes));

test("a lost device is rebuilt at the same frame and camera, twice over @both @release", async ({
  page,
  reviewer,
  serve,
}, info) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(70);
  await reviewer.press("Alt+ArrowLeft", "]");
  const before = await reviewer.picture();
  for (const _ of [1, 2]) {
    const old = await page.locator("canvas").elementHandle();
    await page.evaluate(() => probes.loseDevice());
    await old.waitForElementState("hidden");
    await expect.poll(async () => difference(before, await reviewer.picture())).toBe(0);
  }
  await expect(page.locator(".backend")).toHaveText(info.project.metadata.backend);
  await reviewer.drag([300, 250], [80, 0]);
  expect(difference(before, await reviewer.picture())).toBeGreaterThan(0.01);
  await reviewer.shows(WALK, "--frame", 70);
});

test("50 files in turn leave no more memory or GPU resources than the first few @both @release", async ({
  page,
  reviewer,
  serve,
}) => {
  test.setTimeout(400_000);
  cli("bake", WALK, "-o", inFolder("body.glb"));
  const [glb, bvh] = [inFolder("body.glb"), WALK].map((path) => readFileSync(path));
  await reviewer.visit(await serve(WALK));
  const session = await page.context().newCDPSession(page);
  const open = async (from, to) => {
    for (let file = from; file < to; file++) {
      // Each differs in content, or it would be known by its hash.
      const [name, buffer] =
        file % 2
          ? [
              `${file}.glb`,
              Buffer.from(
                glb.toString("latin1").replace("Stillpoint", String(1e9 + file)),
                "latin1",
              ),
            ]
          : [`${file}.bvh`, Buffer.concat([bvh, Buffer.alloc(file, "\n")])];
      await reviewer.choose("Open…", { name, buffer, mimeType: "" });
      await expect(page).toHaveTitle(`${name} - Stillpoint`);
    }
    await page.evaluate(() => stillpoint.scan());
    await reviewer.seek(1);
    expect(patch(await reviewer.picture(), "cream").count).toBeGreaterThan(400);
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
    const held = await page.evaluate(() => ({
      gpu: probes.live.size,
      wasm: probes.memory.buffer.byteLength,
    }));
    return { ...held, script: usedSize + backingStorageSize, workers: page.workers().length };
  };
  const [early, late] = [await open(0, 10), await open(10, 60)];
  expect(early.gpu).toBeGreaterThan(5);
  expect(late.gpu).toBeLessThanOrEqual(early.gpu);
  // Keeping each file would cost 25 times this.
  expect(late.wasm - early.wasm).toBeLessThan(2 * glb.length);
  expect(late.script - early.script).toBeLessThan(2 * glb.length);
  expect(late.workers).toBeLessThanOrEqual(1);
});

test("after a crash, the dropped file, the setup, the flags and a half-typed note are back", async ({
  context,
  page,
  reviewer,
}) => {
  const url = await asStaticSite(context);
  await reviewer.visit(url);
  await reviewer.choose("Open…", WALK);
  await reviewer.seek(44);
  await reviewer.tab("Solver");
  await page.getByLabel("root", { exact: true }).uncheck();
  await reviewer.shows(WALK, "--off", "root", "--frame", 44);
  await reviewer.press("m");
  await page.keyboard.type("half a thou");
  const other = new Reviewer(await context.newPage());
  await other.visit(url);
  await expect.poll(() => other.flags()).toMatchObject([{ note: "half a thou" }]);
  await other.page.close();

  (await context.newCDPSession(page)).send("Page.crash").catch(() => {});
  await page.waitForEvent("crash");
  const after = new Reviewer(await context.newPage());
  await after.visit(url);
  await after.shows(WALK, "--off", "root", "--frame", 44);
  expect(await after.flags()).toMatchObject([{ note: "half a thou" }]);
});

test("full storage is announced, and the flags can still be exported", async ({
  context,
  page,
  reviewer,
}) => {
  const session = await context.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", {
    origin: "http://localhost",
    quotaSize: 20_000,
  });
  await reviewer.visit(await asStaticSite(context));
  await reviewer.choose("Open…", WALK);
  await reviewer.flag("kept");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  expect(notesIn(await reviewer.download("Export flags"))).toEqual(["kept"]);
});

test("a panic is announced, and the flags are exported without the core", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.flag("before the end");
  await expect(page.locator(".explanation .summary")).toBeVisible();
  await page.evaluate(() => probes.breakCore());
  await reviewer.press("ArrowRight");
  await expect(page.getByRole("alertdialog")).toContainText("Stillpoint has stopped");
  const rescued = await reviewer.download("Export flags");
  expect(cli("explain", rescued, "--inputs", dirname(WALK)).flags).toMatchObject([
    { note: "before the end", reproduced: true },
  ]);
  await reviewer.visit();
  expect(await reviewer.flags()).toHaveLength(1);
  expect(reviewer.problems.splice(0).filter((problem) => !problem.includes("unreachable"))).toEqual(
    [],
  );
});

test("with no GPU the page says so, and still seeks and flags", async ({
  page,
  reviewer,
  serve,
}) => {
  await page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await reviewer.visit(await serve(WALK));
  await expect(page.getByText("neither WebGPU nor WebGL2")).toBeVisible();
  await reviewer.seek(30);
  await reviewer.flag("unseen");
  expect(await reviewer.flags()).toMatchObject([{ hash: cli("pose", WALK, "--frame", 30).hash }]);
});

test("a long load and a long solve show progress, take input, and can be cancelled", async ({
  page,
  reviewer,
  serve,
}) => {
  const [head, rows] = readFileSync(WALK, "utf8").split(/Frames: \d+\s+Frame Time: \S+\s+/);
  const long = {
    name: "long.bvh",
    mimeType: "",
    buffer: Buffer.from(`${head}Frames: 12000\nFrame Time: 0.033333\n${rows.repeat(100)}`),
  };
  await reviewer.visit(await serve(WALK));
  await page.evaluate(() => stillpoint.scan());
  // A worker that is slow to start stands for work of any length.
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route("**/worker.js", (route) =>
    released.then(() => route.continue()).catch(() => {}),
  );
  await page.getByLabel("Open…").setInputFiles(long);
  await expect(page.getByRole("progressbar", { name: "Finding contacts" })).toBeVisible();
  await reviewer.press("ArrowRight");
  await reviewer.button("Cancel").click();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await reviewer.shows(WALK, "--frame", 1);

  release();
  // Timers that never fire stand for a solver that has not got there yet.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await page.getByLabel("Open…").setInputFiles(long);
  await expect(page).toHaveTitle(/^long/, { timeout: 60_000 });
  await reviewer.press("End");
  await expect(page.getByRole("progressbar", { name: "Solving up to frame 11999" })).toBeVisible();
  await reviewer.press("Escape");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await page.clock.resume();
  await reviewer.press("End");
  await reviewer.lands(11999);
});
