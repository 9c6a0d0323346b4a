import { expect } from "@playwright/test";
import { cli, middleOf, test, WALK } from "./reviewer.js";

test("it zooms to single frames, and counts in frames, seconds and the source's frames", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK, "--fps", 60));
  const [ruler, ticks] = [page.getByRole("slider"), page.locator(".ruler span")];
  await reviewer.press("t");
  await page.keyboard.type("100\n");
  await reviewer.lands(100);
  await reviewer.press(..."+++++++");
  await expect(ticks).toContainText(["99", "100", "101"]);
  await page.getByLabel("Ruler").selectOption("Source frames");
  await expect(ticks).toContainText(["49", "50", "51"]);
  await page.getByLabel("Ruler").selectOption("Seconds");
  await reviewer.press("0");
  await expect(ticks).toContainText(["0 s", "1 s", "3 s"]);

  await ruler.hover();
  await page.mouse.wheel(0, -1500);
  await expect(ticks.first()).toHaveText(/^1\.[89]/);
  await reviewer.drag(await middleOf(page.locator(".overview")), [300, 0]);
  await expect(ticks.first()).toHaveText(/^3\./);
  await reviewer.enter(page.getByLabel("Go to frame"), "0,5 s");
  await reviewer.lands(30);
  await expect(page.locator(".playhead")).toBeInViewport();
  await reviewer.enter(page.getByLabel("Go to frame"), "soon");
  await expect(page.getByRole("alert")).toContainText('"soon" is no frame');
});

test("shuttling, slow motion and a looping range all keep playback's bits", async ({
  page,
  reviewer,
  serve,
}) => {
  await page.clock.install();
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(100);
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 10_000);
  /** Each jump of the clock is one animation frame. This one is a little over 6 frames of the take. */
  const after = async (keys, frame) => {
    await reviewer.press(...keys);
    await page.clock.fastForward(202);
    await reviewer.press("k");
    await reviewer.shows(WALK, "--frame", frame);
  };
  await after("j", 94);
  await after("jjjjj", 46);
  await after("ll", 58);
  await page.getByLabel("Speed").selectOption("-0.5");
  await after(["Space"], 55);

  await reviewer.press("i", "ArrowRight", "ArrowRight", "ArrowRight", "o", "ArrowLeft");
  await expect(page.locator(".over .range")).toHaveAttribute("title", /55 to 58/);
  await after("l", 55);
  await after("j", 56);
  await page.getByLabel("Loop", { exact: true }).uncheck();
  await after("l", 58);
  await reviewer.button("55–58 ×").click();
  await after("l", 64);
});

test("lanes and plots show what the command reports", async ({ page, reviewer, serve }) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(50);
  const { contacts } = cli("inspect", WALK);
  await expect(page.locator("[data-joint=leftFoot] .contact")).toHaveCount(
    contacts.leftFoot.length,
  );
  await expect(page.locator("[data-corrector=plant] .name")).toHaveText(/plant \d+ mm/);
  await expect(page.locator("[data-corrector=grip] .saturated")).toHaveAttribute("d", "");

  await page.getByLabel("Joint").selectOption("leftFoot");
  await page.getByLabel("Add a plot").selectOption("joint.height");
  await page.getByLabel("Add a plot").selectOption("plant.leftFoot.correction");
  const [height, correction] = [page.locator(".plot").first(), page.locator(".plot").last()];
  await expect(height.locator("polyline")).toHaveCount(3);
  const pose = cli("pose", WALK, "--frame", 50);
  for (const layer of ["source", "ghost", "solved"])
    expect(Number(await height.locator(`.values .${layer}`).textContent())).toBeCloseTo(
      100 * pose[layer].leftFoot[1],
      0.9,
    );
  const printed = cli("telemetry", WALK, "--frames", "50..50")["plant.leftFoot.correction"];
  expect(Number.parseFloat(await correction.locator(".values").textContent())).toBeCloseTo(
    printed,
    0,
  );
  await page.getByRole("button", { name: "Remove the plot of leftFoot height" }).click();
  await expect(page.locator(".plot")).toHaveCount(1);
});

test("a corrector's lane marks where it is at a limit", async ({ page, reviewer, serve }) => {
  await reviewer.visit(await serve("demo"));
  await expect(page.locator("[data-corrector=plant] .saturated")).toHaveAttribute("d", /^M/);
});
