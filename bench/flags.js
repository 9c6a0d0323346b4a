// One edit to a large flags file, in the page of `stillpoint open`.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../playwright.config.js";
import { BINARY, Reviewer, start } from "../tests/browser/reviewer.js";
import { flagAll, noisyTake } from "./growth.js";
import { megabytes, percentile, within } from "./measure.js";

const COUNT = 5000;

/** Resolves a flag, and gives the milliseconds until its card says so. It runs in the page. */
async function resolveOne() {
  const buttons = (/** @type {string} */ text) =>
    [...document.querySelectorAll("button")].filter((own) => own.textContent === text);
  const [resolved, began] = [buttons("Reopen").length, performance.now()];
  buttons("Resolve")[0].click();
  while (buttons("Reopen").length === resolved) await new Promise((go) => setTimeout(go));
  return performance.now() - began;
}

/** @param {string} folder */
export async function* edit(folder) {
  const take = join(folder, "flagged.bvh");
  writeFileSync(take, noisyTake(24));
  const path = flagAll(take);
  const file = JSON.parse(readFileSync(path, "utf8"));
  const copy = (/** @type {unknown} */ _, /** @type {number} */ index) => ({
    ...file.flags[index % file.flags.length],
    id: index.toString(16).padStart(8, "0"),
  });
  writeFileSync(path, JSON.stringify({ ...file, flags: Array.from({ length: COUNT }, copy) }));

  const { server, address } = await start(BINARY, [path], { cwd: folder });
  const browser = await chromium.launch(launchOptions("WebGL2"));
  try {
    const page = await browser.newPage({ viewport: { width: 1024, height: 640 } });
    page.setDefaultTimeout(120_000);
    const reviewer = new Reviewer(page);
    await reviewer.visit(address);
    await reviewer.tab("Flags");
    const [times, sizes] = [[], []];
    for (let round = 0; round < 7; round++) {
      const saved = page.waitForResponse((own) => own.request().method() !== "GET");
      times.push(await page.evaluate(resolveOne));
      sizes.push((await (await saved).body()).length);
    }
    const work = `One edit to ${COUNT} flags, a file of ${megabytes(statSync(path).size)}`;
    yield within(`${work}: until the page shows it`, percentile(times, 0.5), 200);
    yield within(
      "The same: what the server sends back",
      percentile(sizes, 0.5),
      10_000,
      (bytes) => `${bytes} bytes`,
    );
  } finally {
    await browser.close();
    server.kill();
  }
}
