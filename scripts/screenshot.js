// Makes the README's picture from the built binary: ./x screenshot
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../playwright.config.js";
import { BINARY, Reviewer, start } from "../tests/browser/reviewer.js";

/** With its knee budget off, the demo's kick has a real fault to flag. */
const DEMO = ["demo", "--set", "correctors.plant.knee_budget=false"];

const cwd = mkdtempSync(join(tmpdir(), "stillpoint-"));
const { server, address } = await start(BINARY, DEMO, { cwd });
const browser = await chromium.launch(launchOptions("WebGL2"));
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const reviewer = new Reviewer(page);
  await reviewer.visit(address);
  await reviewer.seek(968);
  await reviewer.press("f");
  await page.getByLabel("Joint").selectOption("rightLowerLeg");
  await page.getByLabel("Trails").check();
  await page.getByLabel("Add a plot").selectOption("joint.speed");
  await reviewer.flag("The leg shakes around here");
  await reviewer.press("+", "+");
  await page.locator(".explanation .summary").waitFor();
  await page.locator(".finding").first().waitFor();
  await page.locator(".thumbnail img").waitFor();
  await page.screenshot({ path: "docs/demo.png" });
} finally {
  await browser.close();
  server.kill();
  rmSync(cwd, { recursive: true });
}
