import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { cli, corpus, inFolder, REED, test, WALK } from "./reviewer.js";

test("`open FOLDER` ranks its takes, keeps verdicts, and resumes where it was left", async ({
  page,
  reviewer,
  serve,
}) => {
  mkdirSync(inFolder("shoot", "day2"), { recursive: true });
  cli("bake", WALK, "-o", inFolder("shoot", "a-clean.bvh"));
  cli("bake", WALK, "--set", "correctors.plant.weight=0.15", "-o", inFolder("shoot", "b-half.bvh"));
  cpSync(WALK, inFolder("shoot", "day2", "c-skates.bvh"));
  writeFileSync(inFolder("shoot", "d-broken.bvh"), "HIERARCHY");
  const url = await serve("shoot");
  await reviewer.visit(url);
  const [rows, title] = [page.locator("sp-queue-panel li"), page.locator(".title")];
  await expect(rows).toHaveText([
    /d-broken.bvh:1/,
    /c-skates.*foot-skate/s,
    /b-half/,
    /a-clean.*clean/s,
  ]);

  await reviewer.press("n");
  await expect(title).toContainText("c-skates");
  await reviewer.shows(WALK, "--frame", 0);
  await reviewer.press("r");
  await expect(title).toContainText("b-half");
  await page.getByRole("button", { name: /^Approve/ }).click();
  await expect(title).toContainText("a-clean");
  await reviewer.press("p");
  await expect(title).toContainText("b-half");
  await page.getByLabel("Search takes").fill("retake");
  await expect(rows).toHaveText([/c-skates.*retake/s]);
  await reviewer.tab("Flags");
  await expect(page.getByText("Saved to")).toBeVisible();

  await page.goto("about:blank");
  serve.servers[0].kill();
  await once(serve.servers[0], "exit");
  await reviewer.visit(await serve("shoot", "--port", new URL(url).port));
  await expect(title).toContainText("b-half");
  await expect(page.getByText("2 of 4 decided")).toBeVisible();
  expect(await page.evaluate(() => stillpoint.flags().verdicts)).toMatchObject([
    { take: "c-skates.bvh", decision: "retake" },
    { take: "b-half.bvh", decision: "approved" },
  ]);
});

test("a drop of 200 takes can be searched at once, and survives a reload @release", async ({
  page,
  reviewer,
  serve,
}) => {
  mkdirSync(inFolder("many"));
  for (let take = 100; take < 300; take++) cpSync(WALK, inFolder("many", `take-${take}.bvh`));
  await reviewer.visit(await serve("demo"));
  await reviewer.dropFolder(inFolder("many"));
  await expect(page.locator("sp-queue-panel li")).toHaveCount(200, { timeout: 60_000 });
  await page.getByLabel("Search takes").fill("287");
  await page.locator("sp-queue-panel li").click();
  await expect(page).toHaveTitle(/^take-287/);
  await reviewer.visit();
  await reviewer.press("n");
  await expect(page).toHaveTitle(/^take-288/);
});

test("the clips of one file are ranked as `scan` ranks them", async ({ page, reviewer, serve }) => {
  const file = corpus("gltf/characters/kaykit-knight.glb");
  const { takes } = cli("scan", file, "--clip", "all");
  const severity = ({ checks }) =>
    Math.max(0, ...checks.flatMap(({ findings }) => findings.map((found) => found.severity)));
  const { clip } = takes.toSorted((a, b) => severity(b) - severity(a))[0];
  await reviewer.visit(await serve(file));
  await reviewer.tab("Takes");
  await expect(reviewer.button("Check again")).toBeVisible({ timeout: 120_000 });
  await expect(page.locator("sp-queue-panel li")).toHaveCount(takes.length);
  await page.locator("sp-queue-panel li").first().click();
  await reviewer.shows(file, "--clip", clip, "--frame", 0);
});

/** Two takes of one name, in a folder each. */
function twoDays() {
  const paths = ["day1", "day2"].map((day) => {
    mkdirSync(inFolder("shoot", day), { recursive: true });
    return inFolder("shoot", day, "take.bvh");
  });
  cpSync(WALK, paths[0]);
  cli("bake", WALK, "-o", paths[1]);
  return paths;
}

test("takes of one name keep their flags apart, and undo goes back to its take", async ({
  page,
  reviewer,
  serve,
}) => {
  twoDays();
  await reviewer.visit(await serve("shoot"));
  const title = page.locator(".title");
  await reviewer.flag("on day 1");
  await page.evaluate(() => {
    for (const key of "rr")
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  });
  await expect(title).toHaveText("day2/take.bvh");
  await expect(page.locator(".marker")).toHaveCount(0);
  await reviewer.press("p");
  await expect(title).toHaveText(/day1\/take.bvh\s+↺ retake/);
  await reviewer.press("n");
  await expect(title).toHaveText("day2/take.bvh");
  await reviewer.press("Control+z");
  await expect(title).toHaveText("day1/take.bvh");
  await expect(page.locator(".marker")).toHaveCount(1);
});

test("a take's edits outlive a new export of it, and follow a change of character", async ({
  page,
  reviewer,
  serve,
}) => {
  const [first, second] = twoDays();
  cli("bake", "demo", "-o", inFolder("hero.glb"));
  await reviewer.visit(await serve("shoot"));
  await reviewer.tab("Solver");
  await page.getByLabel("root", { exact: true }).uncheck();
  await reviewer.shows(first, "--off", "root", "--frame", 0);
  await reviewer.press("n");
  await reviewer.shows(second, "--frame", 0);

  await reviewer.tab("Takes");
  const row = page.locator("sp-queue-panel li", { hasText: "day1" });
  await expect(row).toContainText("foot-skate");
  cli("bake", WALK, "--set", "correctors.plant.weight=0.9", "-o", first);
  await expect(row).toContainText("clean");
  await reviewer.choose("Character…", inFolder("hero.glb"));
  await row.click();
  await reviewer.shows(first, "--character", inFolder("hero.glb"), "--off", "root", "--frame", 0);
});

for (const [what, input] of [
  ["a file of clips resumes", REED[0]],
  ["one take offers its edits", WALK],
])
  test(`when it is opened again, ${what}`, async ({ page, reviewer, serve }) => {
    const url = await serve(input);
    await reviewer.visit(url);
    await reviewer.press("n");
    if (input !== WALK) await expect(page.getByLabel("Clip")).toHaveValue("1");
    await reviewer.tab("Setup");
    await reviewer.button("Add pole").click();
    await expect(page.getByLabel("Prop 1 radius")).toBeVisible();

    await page.goto("about:blank");
    serve.servers[0].kill();
    await once(serve.servers[0], "exit");
    await reviewer.visit(await serve(input, "--port", new URL(url).port));
    if (input === WALK) await reviewer.button("Restore my edits").click();
    else await expect(page.getByLabel("Clip")).toHaveValue("1");
    await reviewer.tab("Setup");
    await expect(page.getByLabel("Prop 1 radius")).toBeVisible();
  });
