// The page, in Chromium.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { launchOptions } from "../playwright.config.js";
import { asStaticSite, PAGE, Reviewer } from "../tests/browser/reviewer.js";
import { longTake, megabytes, percentile, timed, within } from "./measure.js";

/** Visits the static site, and lists what it asks for until its first frame. */
async function visit() {
  const browser = await chromium.launch(launchOptions("WebGL2"));
  const context = await browser.newContext({ viewport: { width: 1024, height: 640 } });
  const [address, asked] = [await asStaticSite(context), new Set()];
  context.on("request", (request) =>
    asked.add(request.url().slice(address.length) || "index.html"),
  );
  const page = await context.newPage();
  await new Reviewer(page).visit(address);
  return { browser, page, asked: [...asked] };
}

export async function* download() {
  const { browser, asked } = await visit();
  await browser.close();
  const sizes = asked.map((name) => gzipSync(readFileSync(join(PAGE, name))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  yield within("Download before the demo's first frame, gzipped", total, 2e6, megabytes);
}

/**
 * The most that any process of a tab has held, its workers included. Linux only.
 * @param {import("@playwright/test").Browser} browser
 */
async function peakBytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const peak = ({ id }) =>
    Number(readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1]);
  return 1024 * Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak));
}

/** @param {string} folder */
export async function* hour(folder) {
  const [path, bytes] = [join(folder, "hour.bvh"), longTake(3600)];
  writeFileSync(path, bytes);
  const { browser, page } = await visit();
  try {
    const opening = await timed(async () => {
      await page.getByLabel("Open…").setInputFiles(path);
      await page.waitForFunction(() => document.title.startsWith("hour"), null, { timeout: 0 });
    });
    const waits = await page.evaluate(async () => {
      const waits = [];
      let isThere = false;
      stillpoint.seek(432_000).then(() => {
        isThere = true;
      });
      while (!isThere) {
        const start = performance.now();
        await new Promise((resolve) => setTimeout(resolve));
        waits.push(performance.now() - start);
      }
      return waits;
    });
    yield within(
      `That hour in the page, as a BVH of ${megabytes(bytes.length)}: first frame`,
      opening,
      3000,
    );
    yield within(
      "The same: input's wait while checkpoints build, p99",
      percentile(waits, 0.99),
      100,
    );
    await page.evaluate(() => stillpoint.scan().then(() => {}));
    yield within(
      "The same: the tab's peak memory, until its checks have run",
      await peakBytes(browser),
      1e9,
      megabytes,
    );
  } finally {
    await browser.close();
  }
}
