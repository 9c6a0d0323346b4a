import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { test as base, expect } from "@playwright/test";
import { PNG } from "pngjs";

export const BINARY =
  process.env.STILLPOINT_BINARY ??
  resolve(process.env.CARGO_TARGET_DIR ?? "target", "release/stillpoint");

/** The folder of the page under test. */
export const PAGE = resolve(process.env.STILLPOINT_PAGE ?? "dist");

export const WALK = resolve("flags/inputs/skating-walk.bvh");
export const REED = ["reed.gltf", "reed.bin"].map((name) => resolve("flags/inputs", name));

export function corpus(path) {
  base.skip(!process.env.STILLPOINT_CORPUS, "needs STILLPOINT_CORPUS");
  return join(process.env.STILLPOINT_CORPUS, path);
}

/** A path in the folder that this test's servers run in. */
export function inFolder(...path) {
  mkdirSync(base.info().outputDir, { recursive: true });
  return base.info().outputPath(...path);
}

/** What the command line prints with `--json`. */
export function cli(...args) {
  const { status, stdout, stderr } = spawnSync(BINARY, [...args.map(String), "--json"], {
    maxBuffer: 1 << 28,
  });
  // A scan that finds something exits with 1, and so does a fix that leaves something.
  if (status !== 0 && !(status === 1 && ["scan", "fix"].includes(args[0])))
    throw new Error(`exit ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Starts a server, and waits for its address. */
export async function start(program, args, options, command = "open") {
  const port = args.includes("--port") ? [] : ["--port", "0"];
  const server = spawn(program, [command, ...args, ...port, "--no-browser"], options);
  const said = text(server.stderr);
  await once(server.stdout, "readable");
  const line = server.stdout.read();
  if (!line) throw new Error(`It did not start: ${await said}`);
  return { server, address: String(line).trim() };
}

/** The built page as any web host would serve it, with the example inputs in `takes/`. */
export async function asStaticSite(context) {
  await context.route("http://localhost/**", (route) => {
    const name = new URL(route.request().url()).pathname.slice(1) || "index.html";
    const path = name.startsWith("takes/")
      ? resolve("flags/inputs", name.slice(6))
      : join(PAGE, name);
    return route.fulfill(existsSync(path) ? { path } : { status: 404 });
  });
  return "http://localhost/";
}

export async function middleOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

const looksAtPixels = () => base.info().tags.some((tag) => ["@pixels", "@both"].includes(tag));

/** Runs in the page. Drawing in software is most of a test's time, and all else goes on as usual. */
function skipDrawing() {
  const gl = WebGL2RenderingContext.prototype;
  for (const name of Object.getOwnPropertyNames(gl))
    if (/^(draw(Arrays|Elements)|clear(Buffer|$)|blitFramebuffer)/.test(name)) gl[name] = () => {};
}

/** Uses a page as a person or a script would. */
export class Reviewer {
  constructor(page) {
    this.page = page;
  }

  async visit(url) {
    await (url ? this.page.goto(url) : this.page.reload());
    await this.page.evaluate(() => stillpoint.ready);
  }

  state() {
    return this.page.evaluate(() => ({
      frame: stillpoint.frame,
      hash: stillpoint.hash,
      playing: stillpoint.playing,
    }));
  }

  async flags() {
    return (await this.page.evaluate(() => stillpoint.flags())).flags;
  }

  seek(frame) {
    return this.page.evaluate((frame) => stillpoint.seek(frame), frame);
  }

  /** Waits out a beat, which ends on its target. */
  async lands(frame) {
    await expect(this.page.getByRole("slider")).toHaveAttribute("aria-valuenow", String(frame));
    await expect.poll(async () => (await this.state()).frame).toBe(frame);
  }

  /** Waits until the frame on screen is the one that the command gives for these arguments. */
  async shows(...args) {
    const { frame, hash } = cli("pose", ...args);
    await expect.poll(() => this.state()).toMatchObject({ frame, hash });
  }

  tab(name) {
    return this.page.getByRole("navigation").getByRole("button", { name }).click();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async enter(field, text) {
    await field.fill(String(text));
    await field.press("Enter");
  }

  async drag([x, y], [byX, byY]) {
    await this.page.mouse.move(x, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + byX, y + byY, { steps: 3 });
    await this.page.mouse.up();
  }

  /** As from a file manager, which alone can give a page a folder. */
  async dropFolder(folder) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 300, y: 200, data });
  }

  async choose(button, files) {
    await this.page.getByLabel(button).setInputFiles(files);
    await expect(this.page.getByText(/^Opening/)).toBeHidden();
  }

  async drop(name, text, target = "body") {
    await this.page.evaluate(
      ([name, text, target]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], name));
        document
          .querySelector(target)
          .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      },
      [name, text, target],
    );
    await expect(this.page.getByText(/^Opening/)).toBeHidden();
  }

  async flag(note) {
    await this.page.keyboard.press("m");
    await this.page.keyboard.type(note);
    await this.page.keyboard.press("Enter");
  }

  async download(button) {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.page.getByRole("button", { name: button }).click(),
    ]);
    const path = base.info().outputPath(download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /** The canvas alone, without the labels and controls over it. */
  async picture() {
    expect(looksAtPixels(), "a test that looks at the picture is tagged @pixels").toBe(true);
    const style = "sp-stage > :not(canvas) { visibility: hidden }";
    return PNG.sync.read(
      await this.page.screenshot({ style, clip: await this.page.locator("canvas").boundingBox() }),
    );
  }
}

export const test = base.extend({
  context: async ({ context }, use) => {
    if (!looksAtPixels()) await context.addInitScript(skipDrawing);
    await use(context);
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  serve: async ({}, use) => {
    const servers = [];
    const serve = async (...args) => {
      const { server, address } = await start(BINARY, args, { cwd: inFolder() });
      servers.push(server);
      return address;
    };
    await use(Object.assign(serve, { servers }));
    for (const server of servers) server.kill();
  },

  // It names `serve` so that it ends first, while the server still answers the page.
  reviewer: async ({ page, serve: _ }, use) => {
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    await use(Object.assign(new Reviewer(page), { problems }));
    expect(problems).toEqual([]);
  },
});
