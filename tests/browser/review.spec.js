// The main job, from end to end.
import { expect } from "@playwright/test";
import { PNG } from "pngjs";
import { difference, patch } from "./pixels.js";
import { cli, corpus, test, WALK } from "./reviewer.js";

/** Jumps, and copies the canvas each time that the page shows a frame. */
async function recordJump(page, target) {
  const shown = await page.evaluate(async (target) => {
    const canvas = document.querySelector("canvas");
    const shown = [];
    const copy = () => shown.push({ frame: stillpoint.frame, image: canvas.toDataURL() });
    const observer = new MutationObserver(copy);
    observer.observe(document.querySelector(".playhead"), { attributes: true });
    const jump = stillpoint.seek(target);
    for (let frame = 0; frame < 4; frame++) {
      await Promise.resolve();
      await window.advanceTime(40);
    }
    await window.advanceTime(90);
    await jump;
    observer.disconnect();
    return shown;
  }, target);
  return shown.map(({ frame, image }) => ({
    frame,
    picture: PNG.sync.read(Buffer.from(image.split(",")[1], "base64")),
  }));
}

const CASES = [
  {
    name: "a dance on another character",
    files: () => [corpus("bvh/cmu_05_20_dance.bvh"), corpus("gltf/characters/m2m-female.glb")],
    colour: "magenta",
    fps: 120,
    tags: "@both @release",
  },
  { name: "a walk on the mannequin", files: () => [WALK], colour: "cream", fps: 30, tags: "@both" },
];

for (const { name, files, colour, fps, tags } of CASES) {
  test(`${name} is reviewed, flagged, exported and found again ${tags}`, async ({
    page,
    reviewer,
    serve,
  }, info) => {
    const [take, character] = files();
    const hashAt = (frame) =>
      cli("pose", take, ...(character ? ["--character", character] : []), "--frame", frame).hash;
    // The test moves the page's clock, so that a slow machine sees the same beat as a fast one.
    await page.clock.install();
    await page.exposeFunction("advanceTime", (ms) => page.clock.runFor(ms));
    await reviewer.visit(await serve("demo"));
    await expect(page.locator(".backend")).toHaveText(info.project.metadata.backend);
    await reviewer.choose("Open…", files());

    const start = await reviewer.picture();
    const [source, solved, ghost] = ["orange", colour, "blue"].map((colour) =>
      patch(start, colour),
    );
    expect(Math.min(source.count, solved.count, ghost.count)).toBeGreaterThan(400);
    expect([source.x < 0.35, Math.abs(solved.x - 0.5) < 0.05, ghost.x > 0.65]).toEqual([
      true,
      true,
      true,
    ]);

    await page.keyboard.press("Space");
    await expect.poll(async () => (await reviewer.state()).frame).toBeGreaterThan(fps / 3);
    await page.keyboard.press("Space");
    const paused = await reviewer.state();
    const still = await reviewer.picture();
    expect(paused).toEqual({ frame: paused.frame, hash: hashAt(paused.frame), playing: false });
    expect(difference(start, still)).toBeGreaterThan(0.005);
    await page.clock.runFor(2000);
    expect(await reviewer.state()).toEqual(paused);
    expect(difference(still, await reviewer.picture(), { limit: 0 })).toBe(0);

    await reviewer.seek(3.5 * fps);
    await page.keyboard.press("ArrowRight");
    expect(await reviewer.state()).toMatchObject({
      frame: 3.5 * fps + 1,
      hash: hashAt(3.5 * fps + 1),
    });

    const target = 3 * fps;
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 10_000);
    const beat = await recordJump(page, target);
    await page.clock.resume();
    const frames = beat.map(({ frame }) => frame);
    expect([frames[0], frames.at(-1)]).toEqual([1.5 * fps, target]);
    expect(frames).toEqual([...new Set(frames)].sort((a, b) => a - b));
    expect(frames.length).toBeGreaterThan(4);
    await expect(page.locator(".replayed")).toHaveAttribute("title", new RegExp(`to ${target}$`));
    // Each picture of the beat, ghost and all, is the one that pinning its frame gives.
    for (const { frame, picture } of [beat[0], beat.find(({ frame }) => frame >= 2.3 * fps)]) {
      expect(difference(picture, beat.at(-1).picture, { from: 0.65 })).toBeGreaterThan(0.005);
      await reviewer.seek(frame);
      expect(difference(picture, await reviewer.picture())).toBeLessThan(0.0005);
    }

    await reviewer.seek(target);
    const flagged = await reviewer.picture();
    await reviewer.flag("the foot slides");
    await page.screenshot({ path: info.outputPath("flagged.png") });
    const exported = await reviewer.download("Export JSON");
    await reviewer.visit();
    expect(await reviewer.flags()).toMatchObject([
      { frame: target, note: "the foot slides", hash: hashAt(target) },
    ]);

    await page.getByRole("button", { name: "Delete" }).click();
    await page.getByRole("button", { name: "Demo" }).click();
    await expect(page).toHaveTitle(/^demo/);
    await reviewer.choose("Import…", exported);
    await reviewer.lands(target);
    expect((await reviewer.state()).hash).toBe(hashAt(target));
    expect(difference(flagged, await reviewer.picture())).toBeLessThan(0.0005);
  });
}
