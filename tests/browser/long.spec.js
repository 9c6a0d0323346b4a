// A capture that is too long to hold as text, which the page reads piece by piece.
import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { asStaticSite, cli, inFolder, test, WALK } from "./reviewer.js";

/** Padded to 34 MB, so that it counts as long and is still quick to solve. */
function longCapture(name, lastRow = "") {
  const [head, rows] = readFileSync(WALK, "utf8").split(/Frames: \d+\s+Frame Time: \S+\s+/);
  const padded = rows.replaceAll("\n", `${" ".repeat(28_000)}\n`).repeat(10);
  writeFileSync(inFolder(name), `${head}Frames: 1200\nFrame Time: 0.033333\n${padded}${lastRow}`);
  return inFolder(name);
}

/** Runs in the page, which copies a dropped file to its storage in the background. */
async function hasStoredFile() {
  const resultOf = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const database = await resultOf(indexedDB.open("stillpoint"));
  const keys = await resultOf(database.transaction("review").objectStore("review").getAllKeys());
  database.close();
  return keys.some((key) => key.startsWith("file:"));
}

test("a long capture plays, is checked, kept and exported like any other file", async ({
  context,
  page,
  reviewer,
}) => {
  const [dropped, twin] = ["long.bvh", "twin.bvh"].map((name) => longCapture(name));
  await reviewer.visit(await asStaticSite(context));
  await reviewer.choose("Open…", dropped);
  await expect(page).toHaveTitle(/^long.bvh/);
  await reviewer.seek(1100);
  await reviewer.shows(twin, "--frame", 1100);
  const scan = await page.evaluate(() => stillpoint.scan("source"));
  expect(scan.checks).toEqual(cli("scan", twin, "--layer", "source").takes[0].checks);

  // The next export from the animator's tool takes its place on disk.
  await reviewer.flag("far in");
  await expect.poll(() => page.evaluate(hasStoredFile), { timeout: 60_000 }).toBe(true);
  writeFileSync(dropped, "");
  const zip = await reviewer.download("Export zip");
  expect(cli("explain", zip).flags).toMatchObject([{ reproduced: true }]);
  await reviewer.visit();
  await reviewer.shows(twin, "--frame", 1100);

  await reviewer.choose("Open…", longCapture("faulty.bvh", "1 x\n1\n"));
  await expect(page.getByRole("alert")).toContainText(
    /faulty.bvh:\d+: value 2 of frame 1200 is `x`/,
  );
});

test("a long capture shows its source until it can be solved, and can be given up @pixels", async ({
  context,
  page,
  reviewer,
}) => {
  await reviewer.visit(await asStaticSite(context));
  await page.evaluate(() => stillpoint.scan());
  const demo = await page.evaluate(() => stillpoint.hash);
  // The first worker hashes the file. A later one that is slow to start stands for the work of an hour.
  const { promise: released, resolve: release } = Promise.withResolvers();
  let workers = 0;
  await page.route("**/worker.js", async (route) => {
    if (workers++ > 0) await released;
    await route.fallback().catch(() => {});
  });
  const long = longCapture("long.bvh");
  await page.getByLabel("Open…").setInputFiles(long);
  const early = page.getByRole("dialog", { name: "long.bvh" });
  await expect(early.getByRole("progressbar", { name: "Finding contacts" })).toBeVisible();
  const orange = () =>
    early.getByRole("img").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return [...data.keys()].filter((at) => at % 4 === 0 && data[at] > data[at + 2] + 80);
    });
  const first = await orange();
  expect(first.length).toBeGreaterThan(500);
  await early.getByRole("slider").fill("1110");
  await expect(early).toContainText("1110 / 1199");
  expect(await orange()).not.toEqual(first);

  await page.keyboard.press("Escape");
  await expect(early).toHaveCount(0);
  expect(await page.evaluate(() => stillpoint.hash)).toBe(demo);
  workers = 0;
  await page.getByLabel("Open…").setInputFiles(long);
  await early.getByRole("slider").fill("600");
  release();
  await expect(page).toHaveTitle(/^long.bvh/);
  await expect(early).toHaveCount(0);
  await reviewer.shows(long, "--frame", 600);
});
