import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { test, WALK } from "./reviewer.js";

const TABS = ["Flags", "Checks", "Solver", "Setup", "Takes"];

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
    const covered = await page
      .locator(
        ":is(header, nav, sp-view-bar, sp-transport-bar) :is(button, select, label):visible:not(:disabled)",
      )
      .evaluateAll((controls) =>
        controls.flatMap((control) => {
          const { left, right, top, bottom } = control.getBoundingClientRect();
          const isClear = [left + 3, right - 3].every((x) =>
            control.contains(document.elementFromPoint(x, (top + bottom) / 2)),
          );
          return isClear ? [] : [control.outerHTML];
        }),
      );
    expect(covered).toEqual([]);
    for (const tab of TABS) {
      await reviewer.tab(tab);
      expect(
        await page.locator(".panels").evaluate((it) => it.scrollWidth - it.clientWidth),
        tab,
      ).toBe(0);
    }
    const canvas = await page.locator("canvas").boundingBox();
    expect(Math.min(canvas.width / width, canvas.height / height)).toBeGreaterThan(0.5);
    await page.screenshot({ path: info.outputPath("page.png") });
  });
