// Makes the manual's pictures from the built binary: ./x screenshot [NAME...]
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions } from "../playwright.config.js";
import { BINARY, Reviewer, start, WALK } from "../tests/browser/reviewer.js";

/** @import { Page } from "@playwright/test" */

/**
 * @typedef {object} Studio
 * @property {Page} page
 * @property {string} cwd An empty folder, in which commands run.
 * @property {(...args: string[]) => Promise<Reviewer>} open As `stillpoint open`.
 */

const DANCER = resolve("examples/live-solver/dancer.solver.js");

const SAMPLES = resolve("examples/samples/results.npy");
const PROMPTS = ["a person leans over", "a person walks", "a person kicks"];

/** @param {Page} page */
async function flagIsExplained(page) {
  await page.locator(".explanation .summary").waitFor();
  await page.locator(".finding").first().waitFor();
  await page.locator(".thumbnail img").waitFor();
}

/** @param {Studio} studio */
async function openSkatingWalk({ page, cwd, open }) {
  cpSync(WALK, join(cwd, "walk.bvh"));
  const reviewer = await open("walk.bvh");
  await reviewer.seek(50);
  await page.getByLabel("Plants").check();
  return reviewer;
}

/** @type {Record<string, (studio: Studio) => Promise<void>>} */
const PICTURES = {
  async demo({ page, open }) {
    // With its knee budget off, the demo's kick has a real fault to flag.
    const reviewer = await open("demo", "--set", "correctors.plant.knee_budget=false");
    await reviewer.seek(968);
    await reviewer.press("f");
    await page.getByLabel("Joint").selectOption("rightLowerLeg");
    await page.getByLabel("Trails").check();
    await page.getByLabel("Add a plot").selectOption("joint.speed");
    await reviewer.flag("The leg shakes around here");
    await reviewer.press("+", "+");
    await flagIsExplained(page);
  },

  async "live-solver"({ page, open }) {
    const reviewer = await open(DANCER);
    await reviewer.seek(299);
    await page.getByLabel("Joint").selectOption("head");
    await reviewer.flag("The head snaps");
    await flagIsExplained(page);
  },

  async "solver-audit"({ page, open }) {
    const reviewer = await open(DANCER);
    await reviewer.seek(312);
    await reviewer.tab("Solver");
    await reviewer.button("Audit the stages").click();
    await page.getByRole("region", { name: "The audit" }).scrollIntoViewIfNeeded();
  },

  async "walk-checks"(studio) {
    const reviewer = await openSkatingWalk(studio);
    await reviewer.tab("Checks");
    await reviewer.button("Fix all").waitFor();
  },

  async "walk-flag"(studio) {
    const reviewer = await openSkatingWalk(studio);
    await studio.page.getByLabel("Joint").selectOption("leftFoot");
    await reviewer.flag("The left foot slides");
    await flagIsExplained(studio.page);
  },

  async report({ page, cwd }) {
    cpSync(SAMPLES, join(cwd, "results.npy"));
    spawnSync(BINARY, ["scan", "results.npy", "--clip", "all", "-o", "report.html"], { cwd });
    await page.setViewportSize({ width: 1100, height: 640 });
    await page.goto(pathToFileURL(join(cwd, "report.html")).href);
  },

  async "side-by-side"({ page, cwd, open }) {
    cpSync(SAMPLES, join(cwd, "results.npy"));
    const reviewer = await open("results.npy");
    await reviewer.tab("Takes");
    for (const prompt of PROMPTS) await page.getByLabel(`Compare ${prompt}`).check();
    await reviewer.button("Side by side").click();
    await page.locator(".label.actor").nth(1).waitFor();
    await reviewer.seek(35);
  },
};

/** @param {string} name */
async function shoot(name) {
  const cwd = mkdtempSync(join(tmpdir(), "stillpoint-"));
  const browser = await chromium.launch(launchOptions("WebGL2"));
  /** @type {import("node:child_process").ChildProcess[]} */
  const servers = [];
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    /** @type {Studio["open"]} */
    const open = async (...args) => {
      const { server, address } = await start(BINARY, args, { cwd });
      servers.push(server);
      const reviewer = new Reviewer(page);
      await reviewer.visit(address);
      return reviewer;
    };
    await PICTURES[name]({ page, cwd, open });
    await page.screenshot({ path: `docs/${name}.png` });
  } finally {
    await browser.close();
    for (const server of servers) server.kill();
    rmSync(cwd, { recursive: true });
  }
}

const [all, asked] = [Object.keys(PICTURES), process.argv.slice(2)];
const unknown = asked.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no picture "${unknown}". Choose from ${all.join(", ")}.`);
for (const name of asked.length > 0 ? asked : all) await shoot(name);
