// Makes the README's pictures from the built binary: ./x screenshot
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../playwright.config.js";
import { BINARY, Reviewer, start } from "../tests/browser/reviewer.js";

/**
 * @param {string} path
 * @param {string[]} args Of `stillpoint open`.
 * @param {(reviewer: Reviewer, page: import("@playwright/test").Page) => Promise<void>} flag
 */
async function shoot(path, args, flag) {
  const cwd = mkdtempSync(join(tmpdir(), "stillpoint-"));
  const { server, address } = await start(BINARY, args, { cwd });
  const browser = await chromium.launch(launchOptions("WebGL2"));
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const reviewer = new Reviewer(page);
    await reviewer.visit(address);
    await flag(reviewer, page);
    await page.locator(".explanation .summary").waitFor();
    await page.locator(".finding").first().waitFor();
    await page.locator(".thumbnail img").waitFor();
    await page.screenshot({ path });
  } finally {
    await browser.close();
    server.kill();
    rmSync(cwd, { recursive: true });
  }
}

/** With its knee budget off, the demo's kick has a real fault to flag. */
const DEMO = ["demo", "--set", "correctors.plant.knee_budget=false"];

await shoot("docs/demo.png", DEMO, async (reviewer, page) => {
  await reviewer.seek(968);
  await reviewer.press("f");
  await page.getByLabel("Joint").selectOption("rightLowerLeg");
  await page.getByLabel("Trails").check();
  await page.getByLabel("Add a plot").selectOption("joint.speed");
  await reviewer.flag("The leg shakes around here");
  await reviewer.press("+", "+");
});

const DANCER = [resolve("examples/live-solver/dancer.solver.js")];

await shoot("docs/live-solver.png", DANCER, async (reviewer, page) => {
  await reviewer.seek(299);
  await page.getByLabel("Joint").selectOption("head");
  await reviewer.flag("The head snaps");
});
