// Makes the manual's pictures from the built binary: ./x screenshot [NAME...]
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

/** Stretches of our own takes that stand in for a model's samples, as frames at 20 fps. */
const SAMPLES = {
  "a person leans over": ["demo", "215..275"],
  "a person walks": [WALK, "0..60"],
  "a person kicks": ["demo", "290..350"],
};

/**
 * Opcodes of pickle's protocol 2 for a number, a string or nested lists of them.
 * @param {unknown} value
 * @returns {Buffer}
 */
function pickled(value) {
  if (Array.isArray(value))
    return Buffer.concat([Buffer.from("]("), ...value.map(pickled), Buffer.from("e")]);
  if (typeof value === "number") {
    const float = Buffer.alloc(9, "G");
    float.writeDoubleBE(value, 1);
    return float;
  }
  const [head, text] = [Buffer.alloc(5, "X"), Buffer.from(String(value))];
  head.writeUInt32LE(text.length, 1);
  return Buffer.concat([head, text]);
}

/**
 * Writes `results.pkl`, a dict of `motion` and `text`.
 * @param {string} cwd
 */
function writeSamples(cwd) {
  const motion = Object.values(SAMPLES).map(([take, frames]) => {
    const args = ["bake", take, "--fps", "20", "--frames", frames, "-o", "sample.npy"];
    // The walk is to keep its sliding feet.
    execFileSync(BINARY, take === WALK ? [...args, "--off", "all"] : args, { cwd });
    const file = readFileSync(join(cwd, "sample.npy"));
    const data = file.subarray(10 + file.readUInt16LE(8));
    return Array.from({ length: data.length / (22 * 12) }, (_, frame) =>
      Array.from({ length: 22 }, (_, joint) =>
        [0, 4, 8].map((axis) => data.readFloatLE((frame * 22 + joint) * 12 + axis)),
      ),
    );
  });
  const items = ["motion", motion, "text", Object.keys(SAMPLES)].map(pickled);
  const dict = [Buffer.from("\x80\x02}(", "latin1"), ...items, Buffer.from("u.")];
  writeFileSync(join(cwd, "results.pkl"), Buffer.concat(dict));
}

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
    await reviewer.flag("The left foot slides");
    await flagIsExplained(studio.page);
  },

  async report({ page, cwd }) {
    writeSamples(cwd);
    spawnSync(BINARY, ["scan", "results.pkl", "--clip", "all", "-o", "report.html"], { cwd });
    await page.setViewportSize({ width: 1100, height: 640 });
    await page.goto(pathToFileURL(join(cwd, "report.html")).href);
  },

  async "side-by-side"({ page, cwd, open }) {
    writeSamples(cwd);
    const reviewer = await open("results.pkl");
    await reviewer.tab("Takes");
    for (const prompt of Object.keys(SAMPLES)) await page.getByLabel(`Compare ${prompt}`).check();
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
