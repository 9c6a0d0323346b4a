import { chromium, expect } from "@playwright/test";
import { launchOptions } from "../../playwright.config.js";
import { difference, patch } from "./pixels.js";
import { cli, corpus, REED, Reviewer, test, WALK } from "./reviewer.js";

test("hiding the ghost or the source changes the picture and no hash @pixels", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await page.keyboard.press("g");
  await page.keyboard.press("s");
  await reviewer.seek(80);
  const hidden = await reviewer.picture();
  expect([patch(hidden, "blue").count, patch(hidden, "orange").count]).toEqual([0, 0]);
  const { hash } = cli("pose", WALK, "--frame", 80);
  expect((await reviewer.state()).hash).toBe(hash);

  await page.keyboard.press("g");
  expect(patch(await reviewer.picture(), "blue").count).toBeGreaterThan(400);
  expect((await reviewer.state()).hash).toBe(hash);
});

test("a take 100 km from the origin draws as it does on the origin @both @release", async ({
  reviewer,
  serve,
}) => {
  const film = async (...options) => {
    await reviewer.visit(await serve(WALK, ...options));
    const pictures = [];
    for (const frame of [40, 41, 42]) {
      await reviewer.seek(frame);
      pictures.push(await reviewer.picture());
    }
    return pictures;
  };
  const near = await film();
  const far = await film("--set", "placement.x_m=100000", "--set", "placement.z_m=-100000");
  // In f32, positions there are 8 mm apart, which is more than a pixel.
  for (const [index, picture] of far.entries())
    expect(difference(picture, near[index])).toBeLessThan(0.0001);
  expect(difference(far[0], far[1])).toBeGreaterThan(0.005);
});

test("WebGPU and WebGL2 give the same picture @pixels @release", async ({
  page,
  reviewer,
  serve,
}) => {
  const url = await serve("demo");
  const browser = await chromium.launch(launchOptions("WebGPU"));
  const other = new Reviewer(await browser.newPage({ viewport: page.viewportSize() }));
  for (const each of [reviewer, other]) {
    await each.visit(url);
    await each.seek(300);
  }
  await expect(other.page.locator(".backend")).toHaveText("WebGPU");
  expect(difference(await reviewer.picture(), await other.picture())).toBeLessThan(0.005);
  await browser.close();
});

test("a rig that is no humanoid plays, morphs and takes flags @both @smoke", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve("demo"));
  await reviewer.choose("Open…", REED);
  await expect(page.getByText("these correctors do not run")).toBeVisible();
  const straight = patch(await reviewer.picture(), "green");
  await reviewer.seek(60);
  const bent = patch(await reviewer.picture(), "green");
  // Bending alone would shrink it; the morph flares its top.
  expect(bent.count).toBeGreaterThan(1.2 * straight.count);
  expect(bent.x).toBeLessThan(straight.x - 0.02);

  await page.getByLabel("Clip").selectOption("1");
  await reviewer.lands(0);
  await reviewer.seek(70);
  await reviewer.flag("hops");
  expect((await reviewer.flags())[0].hash).toBe(
    cli("pose", REED[0], "--clip", 1, "--frame", 70).hash,
  );
});

test("base-colour textures are drawn @both", async ({ page, reviewer, serve }) => {
  await reviewer.visit(await serve(corpus("gltf/khronos/Fox-separate/Fox.gltf")));
  await page.keyboard.press("s");
  expect(patch(await reviewer.picture(), "orange").count).toBeGreaterThan(400);
});

test("the camera orbits, pans, zooms and follows @pixels", async ({ page, reviewer, serve }) => {
  await reviewer.visit(await serve(WALK));
  const figure = async () => patch(await reviewer.picture(), "cream");
  const drag = async (x, button) => {
    await page.mouse.move(300, 250);
    await page.mouse.down({ button });
    await page.mouse.move(300 + x, 250);
    await page.mouse.up({ button });
  };
  await drag(200, "left");
  await reviewer.seek(30);
  const followed = await figure();
  expect(followed.x).toBeCloseTo(0.5, 1);

  await page.getByLabel("Follow").uncheck();
  await reviewer.seek(60);
  expect((await figure()).x).toBeGreaterThan(0.6);
  await page.keyboard.press("f");
  await drag(-100, "right");
  expect((await figure()).x).toBeLessThan(0.4);
  await page.mouse.wheel(0, 600);
  await expect.poll(async () => (await figure()).count).toBeLessThan(0.5 * followed.count);
});
