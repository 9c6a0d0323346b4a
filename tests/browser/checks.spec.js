import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { difference, patch } from "./pixels.js";
import { cli, corpus, inFolder, test, WALK } from "./reviewer.js";

/** The page's scan, and the command's of the same arguments. */
async function scans(page, args) {
  const { input: _, ...printed } = cli("scan", ...args).takes[0];
  return [await page.evaluate(() => stillpoint.scan()), printed];
}

test("the page finds what the command finds, and shows it on the timeline", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  const [found, printed] = await scans(page, [WALK]);
  expect(found).toEqual(printed);
  const peaks = printed.checks
    .flatMap(({ findings }) => findings.map(({ peak }) => peak))
    .sort((a, b) => a - b);
  await expect(page.locator("sp-timeline .finding")).toHaveCount(peaks.length);
  await page.keyboard.press("ArrowDown");
  await reviewer.lands(peaks[0]);

  await reviewer.tab("Checks");
  await page.getByRole("button", { name: "Judge solved" }).click();
  await expect(page.getByText("No check is over its limit.")).toBeVisible();
  await expect(page.locator("sp-timeline .finding")).toHaveCount(0);
  const [solved, printedSolved] = await scans(page, [WALK, "--layer", "solved"]);
  expect(solved).toEqual(printedSolved);
});

test("one click waives a finding, with a note, and it can be taken back", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  const findings = async () =>
    (await page.evaluate(() => stillpoint.scan())).checks.flatMap((check) => check.findings);
  const notes = async () => (await findings()).filter((it) => it.waived).map((it) => it.note);
  const count = (await findings()).length;
  const bars = page.locator("sp-timeline .finding");
  const note = page.getByRole("textbox", { name: /is intended/ });
  await reviewer.tab("Checks");
  await page
    .getByRole("button", { name: /^Waive this/ })
    .first()
    .click();
  await expect(note).toBeFocused();
  await page.keyboard.type("<b>a glide");
  await page.keyboard.press("Enter");
  await expect.poll(notes).toEqual(["<b>a glide"]);
  await expect(bars).toHaveCount(count - 1);

  await page.getByRole("button", { name: /^Take back this/ }).click();
  await expect(bars).toHaveCount(count);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(note).toHaveValue("<b>a glide");
  await expect(bars).toHaveCount(count - 1);

  await page
    .getByRole("button", { name: /^Flag this/ })
    .first()
    .click();
  await reviewer.tab("Flags");
  await page.getByRole("button", { name: "Resolve", exact: true }).click();
  await expect(page.getByText("Resolved, but its fault is still there").first()).toBeVisible();
});

test("the page finds what the command finds on a real take too, with origins found by experiment", async ({
  page,
  reviewer,
  serve,
}) => {
  const args = [
    corpus("bvh/cmu_05_20_dance.bvh"),
    "--character",
    corpus("gltf/characters/m2m-female.glb"),
    "--set",
    "correctors.plant.knee_budget=false",
  ];
  await reviewer.visit(await serve(...args));
  const [found, printed] = await scans(page, args);
  expect(JSON.stringify(printed)).toContain("solver:plant");
  expect(found).toEqual(printed);
});

test("`capture` and both exports draw what the reviewer saw @both", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(50);
  await page.locator("canvas").hover();
  await page.mouse.wheel(0, -200);
  await reviewer.flag("<b>slides</b>");
  const seen = await reviewer.picture();
  const flags = await reviewer.download("Export JSON");
  const inputs = ["--inputs", "flags/inputs"];
  cli(
    "capture",
    flags,
    ...inputs,
    "--size",
    `${seen.width}x${seen.height}`,
    "-o",
    inFolder("flag.png"),
  );
  expect(
    difference(seen, PNG.sync.read(readFileSync(inFolder("flag.png"))), { limit: 24 }),
  ).toBeLessThan(0.01);

  const fromPage = await reviewer.download("HTML");
  expect(difference(seen, await reviewer.picture())).toBeLessThan(0.0005);
  cli("flag", "export", flags, ...inputs, "-o", inFolder("notes.html"));
  const [ours, theirs] = [fromPage, inFolder("notes.html")].map((path) => {
    const text = readFileSync(path, "utf8");
    expect(text).toContain("&lt;b&gt;slides&lt;/b&gt;");
    return PNG.sync.read(Buffer.from(text.match(/base64,([^"]+)/)[1], "base64"));
  });
  expect(patch(ours, "cream").count).toBeGreaterThan(3000);
  expect(difference(ours, theirs, { limit: 24 })).toBeLessThan(0.01);
  expect(readFileSync(await reviewer.download("CSV"), "utf8")).toContain(
    "skating-walk.bvh,,50,00:00:01:20",
  );
});

test("the seven cameras differ, and a filmstrip has a picture in each cell", () => {
  const capture = (...args) => {
    cli("capture", "demo", "--size", "200x160", "-o", inFolder("shot.png"), ...args);
    return PNG.sync.read(readFileSync(inFolder("shot.png")));
  };
  const views = ["front", "back", "left", "right", "top", "feet", "hands"].map((camera) =>
    capture("--frame", 955, "--figures", "solved", "--camera", camera),
  );
  for (const [index, view] of views.entries()) {
    expect(patch(view, "cream").count).toBeGreaterThan(150);
    for (const other of views.slice(index + 1))
      expect(difference(view, other)).toBeGreaterThan(0.02);
  }
  const strip = capture("--frames", "0..1800", "--count", 3);
  expect([strip.width, strip.height]).toEqual([600, 160]);
  expect(patch(strip, "cream").x).toBeCloseTo(0.5, 1);
});
