import { expect } from "@playwright/test";
import { cli, test, WALK } from "./reviewer.js";

/** Stops the page's clock: a beat then stays on its first frame until time is moved. */
async function stopTime(page) {
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 10_000);
}

test.beforeEach(async ({ page, reviewer, serve }) => {
  await page.clock.install();
  await reviewer.visit(await serve(WALK));
});

test("Space toggles once on a focused button, and never in a note", async ({ page, reviewer }) => {
  const playing = async () => (await reviewer.state()).playing;
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.keyboard.press("Space");
  expect(await playing()).toBe(false);

  await page.getByLabel("Loop").click();
  await page.keyboard.press("Home");
  await stopTime(page);
  await page.keyboard.down("Space");
  await page.keyboard.down("Space");
  await page.keyboard.up("Space");
  expect(await playing()).toBe(true);
  await expect(page.getByLabel("Loop")).not.toBeChecked();

  await reviewer.flag("g m s f");
  expect(await playing()).toBe(false);
  expect(await reviewer.flags()).toMatchObject([{ note: "g m s f" }]);
});

test("the beat ends within 250 ms, yields to any input, and can be switched off", async ({
  page,
  reviewer,
}) => {
  const frame = async () => (await reviewer.state()).frame;
  await stopTime(page);
  await page.keyboard.press("End");
  expect(await frame()).toBe(119 - 45);
  await page.clock.fastForward(250);
  expect(await frame()).toBe(119);

  await page.keyboard.press("End");
  await page.keyboard.press("Shift");
  expect(await reviewer.state()).toMatchObject({
    frame: 119,
    hash: cli("pose", WALK, "--frame", 119).hash,
  });

  await page.keyboard.press("ArrowLeft");
  expect(await frame()).toBe(118);
  await reviewer.button("More").click();
  await page.getByLabel("and on back steps").check();
  await page.keyboard.press("Shift+ArrowLeft");
  expect(await frame()).toBe(88 - 45);

  await page.getByLabel("Beat on jumps").uncheck();
  await page.keyboard.press("End");
  expect(await frame()).toBe(119);
});

test("a drag pins at once, a click beats, and the replayed span is marked", async ({
  page,
  reviewer,
}) => {
  await stopTime(page);
  const { x, y, width } = await page.getByRole("slider").boundingBox();
  const over = (frame) => [x + (width * frame) / 119, y + 8];
  await page.mouse.move(...over(10));
  await page.mouse.down();
  for (const frame of [100, 70]) {
    await page.mouse.move(...over(frame));
    expect(await reviewer.state()).toMatchObject({
      frame,
      hash: cli("pose", WALK, "--frame", frame).hash,
    });
  }
  await page.mouse.up();
  await expect(page.locator(".replayed")).toHaveAttribute("title", "replayed: frames 64 to 70");

  await page.mouse.click(...over(90));
  await expect.poll(async () => (await reviewer.state()).frame).toBe(45);
  await page.clock.runFor(250);
  await reviewer.lands(90);
});

test("a stalled tab and a wrap to the start both keep playback's bits", async ({
  page,
  reviewer,
}) => {
  await reviewer.seek(116);
  await stopTime(page);
  await page.evaluate(() => stillpoint.play());
  await page.clock.fastForward(60_000);
  await page.evaluate(() => stillpoint.pause());
  expect(await reviewer.state()).toEqual({
    frame: 3,
    hash: cli("pose", WALK, "--frame", 3).hash,
    playing: false,
  });
});
