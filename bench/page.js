// The page, in Chromium.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { launchOptions } from "../playwright.config.js";
import { asStaticSite, PAGE, Reviewer } from "../tests/browser/reviewer.js";
import { duration, longTake, megabytes, percentile, stated, timed, within } from "./measure.js";

/** @param {(page: import("@playwright/test").Page) => unknown} [prepare] */
async function visit(prepare) {
  const browser = await chromium.launch(launchOptions("WebGL2"));
  const context = await browser.newContext({ viewport: { width: 1024, height: 640 } });
  const [address, page] = [await asStaticSite(context), await context.newPage()];
  await prepare?.(page);
  await new Reviewer(page).visit(address);
  return { browser, page };
}

/** The core's second part is held back, which shows that the first frame comes without it. */
export async function* download() {
  const asked = new Set();
  const { browser } = await visit((page) => {
    page.on("request", (request) => asked.add(request.url().split("/").at(-1) || "index.html"));
    return page.route("**/rest-*.wasm", () => {});
  });
  await browser.close();
  /** @param {string[]} names */
  const sizeOf = (names) =>
    names.reduce((sum, name) => sum + gzipSync(readFileSync(join(PAGE, name))).length, 0);
  const rest = readdirSync(PAGE).filter((name) => name.startsWith("rest-"));
  const first = sizeOf([...asked].filter((name) => !rest.includes(name)));
  yield within("Download before the demo's first frame, gzipped", first, 2e6, megabytes);
  yield stated("After it, for the checks, readers and writers", megabytes(sizeOf(rest)));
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
    await page.evaluate(() => stillpoint.scan().then(() => {}));
    /** @param {() => unknown} isThere */
    const until = (isThere) => page.waitForFunction(isThere, null, { timeout: 0 });
    const source = await timed(async () => {
      await page.getByLabel("Open…").setInputFiles(path);
      await until(() => document.querySelector("sp-early-source dialog[open]"));
    });
    const solved = source + (await timed(() => until(() => document.title.startsWith("hour"))));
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
      `That hour in the page, as a BVH of ${megabytes(bytes.length)}: the source's first picture`,
      source,
      3000,
    );
    yield stated("The same: the first solved frame", duration(solved));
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
