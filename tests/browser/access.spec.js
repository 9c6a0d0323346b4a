import { copyFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { corpus, inFolder, middleOf, test, WALK } from "./reviewer.js";

const TABS = ["Flags", "Checks", "Solver", "Setup", "Takes"];
const CONTROLS = ":is(button, select, label, input[type=text])";
const BARS = ":is(header, nav, sp-view-bar, sp-transport-bar, sp-curve-dock)";

/** Those of the controls that are hidden, cut off or under something else. */
const outOfReach = (controls) =>
  controls.evaluateAll((controls) =>
    controls.flatMap((control) => {
      const { left, right, top, bottom } = control.getBoundingClientRect();
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      const edges = [
        [left + 3, y],
        [right - 3, y],
        [x, top + 3],
        [x, bottom - 3],
      ];
      const isClear = edges.every((at) => control.contains(document.elementFromPoint(...at)));
      return isClear ? [] : [control.ariaLabel ?? control.textContent];
    }),
  );

const barControls = (page, state = "") =>
  page.locator(`${BARS} ${CONTROLS}:not(:disabled, [popover] *)${state}`);

/** By how many pixels the page, or its panels, could be scrolled sideways. */
const sidewaysPx = (page) =>
  page
    .locator("html, .panels")
    .evaluateAll((all) => Math.max(...all.map((it) => it.scrollWidth - it.clientWidth)));

test("axe finds nothing serious in any panel", async ({ page, reviewer, serve }) => {
  const faults = async () => {
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations.filter(
      ({ impact }) => impact === "serious" || impact === "critical",
    );
    return serious.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
    );
  };
  await reviewer.visit(await serve("demo", "--set", "correctors.plant.knee_budget=false"));
  await reviewer.seek(968);
  await reviewer.flag("shakes");
  await page.getByLabel("Add a plot").selectOption("joint.speed");
  await expect(page.locator(".explanation .summary")).toBeVisible();
  for (const tab of TABS) {
    await reviewer.tab(tab);
    await page
      .locator("details")
      .evaluateAll((all) => all.map((each) => Object.assign(each, { open: true })));
    expect.soft(await faults(), tab).toEqual([]);
  }
  await reviewer.press("?");
  await expect(page.locator("#help")).toBeVisible();
  expect(await faults()).toEqual([]);
});

test("a review is done from the keyboard alone", async ({ page, reviewer, serve }) => {
  const tabTo = async (control) => {
    for (
      let presses = 0;
      !(await control.evaluate((it) => it === document.activeElement));
      presses++
    ) {
      expect(presses).toBeLessThan(100);
      await reviewer.press("Tab");
    }
  };
  await reviewer.visit(await serve("demo"));
  page.on("filechooser", (picker) => picker.setFiles(WALK));
  await tabTo(page.getByLabel("Open…"));
  await reviewer.press("Enter");
  await expect(page).toHaveTitle(/^skating-walk/);
  await reviewer.press("Shift+ArrowRight");
  await tabTo(page.getByLabel("Joint"));
  await reviewer.press("ArrowDown");
  await tabTo(reviewer.button("Solver"));
  await reviewer.press("Enter");
  await tabTo(page.getByLabel("plant", { exact: true }));
  await reviewer.press("Enter");
  await reviewer.shows(WALK, "--off", "plant", "--frame", 30);
  await reviewer.flag("by keys");
  await tabTo(reviewer.button("Export JSON"));
  await Promise.all([page.waitForEvent("download"), reviewer.press("Enter")]);
  expect(await reviewer.flags()).toMatchObject([{ frame: 30, joint: "hips", note: "by keys" }]);
});

for (const [width, height] of [
  [1024, 640],
  [3840, 2160],
])
  test(`at ${width}x${height} every control is in reach, and the picture has room`, async ({
    page,
    reviewer,
    serve,
  }, info) => {
    await page.setViewportSize({ width, height });
    await reviewer.visit(await serve("demo"));
    await reviewer.press("i", "Shift+ArrowRight", "o");
    expect(await outOfReach(barControls(page))).toEqual([]);
    for (const tab of TABS) {
      await reviewer.tab(tab);
      expect(await sidewaysPx(page), tab).toBe(0);
    }
    const canvas = await page.locator("canvas").boundingBox();
    expect(Math.min(canvas.width / width, canvas.height / height)).toBeGreaterThan(0.5);
    await page.screenshot({ path: info.outputPath("page.png") });
  });

test("from 820 to 1280 px every control is in reach, however much is open", async ({
  page,
  reviewer,
  serve,
}) => {
  const take = inFolder("hero_locomotion_all_clips_retargeted_for_review_final_v012_take07.glb");
  copyFileSync(corpus("gltf/characters/RobotExpressive.glb"), take);
  await reviewer.visit(await serve(take, "--character", corpus("bodies/m2m-male.glb")));
  const fits = async () => {
    for (let width = 820; width <= 1280; width += 20) {
      await page.setViewportSize({ width, height: 640 });
      expect(await outOfReach(barControls(page)), `at ${width} px`).toEqual([]);
      expect(await sidewaysPx(page), `at ${width} px`).toBe(0);
    }
  };
  await expect(page.getByLabel("Clip", { exact: true })).toBeVisible();
  await fits();

  await reviewer.tab("Setup");
  await reviewer.button("Add actor").click();
  await expect(page.getByLabel("Actor", { exact: true })).toBeVisible();
  await reviewer.press("i", "Shift+ArrowRight", "o");
  await page.getByLabel("Joint", { exact: true }).selectOption("leftLowerLeg");
  await reviewer.button("Curves").click();
  await page.getByRole("button", { name: "Next key" }).click();
  await expect(reviewer.button("Delete key")).toBeVisible();
  await expect(reviewer.button("Range")).toBeVisible();
  await fits();
});

for (const [width, height] of [
  [390, 844],
  [844, 390],
])
  test.describe(`on a phone of ${width}x${height}`, () => {
    test.use({ viewport: { width, height }, hasTouch: true, isMobile: true });

    test("a finger plays, scrubs, flags and reaches each tab", async ({
      page,
      reviewer,
      serve,
    }) => {
      await reviewer.visit(await serve("demo"));
      const shown = barControls(page, ":visible");
      expect(await outOfReach(shown)).toEqual([]);
      const heights = await shown.evaluateAll((all) => all.map((it) => it.offsetHeight));
      expect(Math.min(...heights)).toBeGreaterThanOrEqual(40);
      const canvas = await page.locator("canvas").boundingBox();
      expect((canvas.width * canvas.height) / (width * height)).toBeGreaterThan(0.3);

      await reviewer.button("Play").tap();
      await expect.poll(async () => (await reviewer.state()).frame).toBeGreaterThan(0);
      await reviewer.button("Pause").tap();

      const ruler = page.getByRole("slider", { name: "Frame" });
      const [x, y] = await middleOf(ruler);
      const session = await page.context().newCDPSession(page);
      const touch = (type, ...touchPoints) =>
        session.send("Input.dispatchTouchEvent", { type, touchPoints });
      await touch("touchStart", { x: x - 90, y });
      for (const short of [60, 30, 0]) await touch("touchMove", { x: x - short, y });
      // A finger that lifts while it moves starts a fling, and the next tap would only stop that.
      await page.waitForTimeout(200);
      await touch("touchEnd");
      const last = Number(await ruler.getAttribute("aria-valuemax"));
      await expect.poll(async () => (await reviewer.state()).frame / last).toBeCloseTo(0.5, 1);

      await reviewer.button("Flag").tap();
      await expect(page.getByLabel("Note")).toBeInViewport({ ratio: 0.9 });
      await page.keyboard.type("by thumb");
      await reviewer.press("Enter");
      expect(await reviewer.flags()).toMatchObject([{ note: "by thumb" }]);

      for (const name of [...TABS, "Tree"]) {
        const tab = page.getByRole("navigation").getByRole("button", { name });
        await tab.tap();
        await expect(tab).toHaveAttribute("aria-current", "true");
        expect(await sidewaysPx(page), name).toBe(0);
      }
    });
  });
