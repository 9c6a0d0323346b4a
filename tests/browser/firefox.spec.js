// Puppeteer drives the stock Firefox. Playwright needs a build of its own, or one newer than ESR.
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import puppeteer from "puppeteer-core";
import { copyExample } from "./modules.js";
import { patch } from "./pixels.js";
import { test as base, cli, Reviewer, WALK } from "./reviewer.js";

const test = base.extend({
  // It names `serve` so that it ends first, while the server still answers the page.
  firefox: async ({ serve: _, viewport }, use) => {
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath: process.env.STILLPOINT_FIREFOX,
      defaultViewport: viewport,
    });
    const page = await browser.newPage();
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    await use({ page, reviewer: new Reviewer(page) });
    await browser.close();
    expect(problems).toEqual([]);
  },
});

test("Firefox solves, scans and flags a take @firefox", async ({ firefox, serve }) => {
  const { page, reviewer } = firefox;
  const panelText = () => page.$eval("sp-flags-panel", (panel) => panel.textContent);
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(60);
  await reviewer.shows(WALK, "--frame", 60);

  const { findings } = await page.evaluate(() => stillpoint.scan("ghost"));
  expect(findings).not.toEqual([]);
  expect(findings).toEqual(cli("scan", WALK, "--layer", "ghost").findings);

  await reviewer.flag("seen in Firefox");
  await expect.poll(panelText).toMatch(/seen in Firefox.*Saved to/s);
  await reviewer.visit();
  expect(await reviewer.flags()).toMatchObject([{ frame: 60, note: "seen in Firefox" }]);
  await expect.poll(panelText).toContain("seen in Firefox");
});

test("Firefox runs a solver module to Node's hashes @firefox", async ({ firefox, serve }) => {
  const [{ reviewer }, module] = [firefox, copyExample()];
  await reviewer.visit(await serve(module));
  for (const frame of [480, 200]) {
    await reviewer.seek(frame);
    await reviewer.shows(module, "--frame", frame);
  }
});

test("Firefox draws the three layers @firefox", async ({ firefox, serve }) => {
  const { page, reviewer } = firefox;
  const canDraw = await page.evaluate(() =>
    Boolean(document.createElement("canvas").getContext("webgl2")),
  );
  test.skip(!canDraw, "Firefox has no WebGL2 on this machine");
  await reviewer.visit(await serve("demo"));
  await page.addStyleTag({ content: "sp-stage > :not(canvas) { visibility: hidden }" });
  const canvas = await page.$("canvas");
  const picture = async () => PNG.sync.read(Buffer.from(await canvas.screenshot()));
  for (const colour of ["orange", "cream", "blue"])
    await expect
      .poll(async () => patch(await picture(), colour).count, colour)
      .toBeGreaterThan(100);
});
