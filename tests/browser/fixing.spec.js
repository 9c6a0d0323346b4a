import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { cli, inFolder, middleOf, test, WALK } from "./reviewer.js";

/** The skating walk, in which one joint of a limb jumps on frame 40. */
function poppingWalk() {
  const lines = readFileSync(WALK, "utf8").trimEnd().split("\n");
  const at = lines.findIndex((line) => line.startsWith("Frame Time")) + 41;
  const values = lines[at].trim().split(/\s+/).map(Number);
  values[values.length - 8] += 60;
  writeFileSync(inFolder("pop.bvh"), lines.with(at, values.join(" ")).join("\n"));
  return inFolder("pop.bvh");
}

const hash = (page) => page.evaluate(() => stillpoint.hash);

test("Fix all does what the command does, shows before and after, and is one undo", async ({
  page,
  reviewer,
  serve,
}) => {
  const take = poppingWalk();
  const { fixed, remaining } = cli("fix", take, "-o", inFolder("fixed.setup.json"));
  await reviewer.visit(await serve(take));
  await reviewer.tab("Checks");
  await reviewer.button("Fix all").click();
  const report = page.getByRole("region", { name: "The last fix" });
  await expect(report).toContainText(`${fixed.length} fixed, ${remaining.length} remaining, 0 new`);
  await expect(page.locator("sp-timeline .repair")).toHaveCount(1);
  await reviewer.lands(fixed[0].peak);
  await reviewer.seek(40);
  expect(await hash(page)).toBe(cli("pose", inFolder("fixed.setup.json"), "--frame", "40").hash);

  await report.getByRole("button", { name: "Before" }).click();
  await expect(page.locator("sp-timeline .repair")).toHaveCount(0);
  await expect.poll(() => hash(page)).toBe(cli("pose", take, "--frame", "40").hash);
  await report.getByRole("button", { name: "After" }).click();
  await expect(page.locator("sp-timeline .repair")).toHaveCount(1);
});

test("a finding and a flag each have their own Fix", async ({ page, reviewer, serve }) => {
  await reviewer.visit(await serve(poppingWalk()));
  const report = page.getByRole("region", { name: "The last fix" });
  await reviewer.tab("Checks");
  await page.getByRole("button", { name: "Fix this pop finding" }).click();
  await expect(report).toContainText("1 fixed, 0 remaining");
  await reviewer.press("Control+z");
  await expect(page.locator("sp-timeline .repair")).toHaveCount(0);

  await reviewer.seek(40);
  await reviewer.flag("it pops");
  await page.locator("sp-flags-panel").getByRole("button", { name: "Fix", exact: true }).click();
  await expect(page.locator("sp-timeline .repair")).toHaveCount(1);
  await expect(report.locator("li.fixed")).toContainText("pop");
});

test("a repair is added, dragged, switched off and removed", async ({ page, reviewer, serve }) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(30);
  const [plain, bar] = [await hash(page), page.locator("sp-timeline .repair")];
  await page.getByRole("button", { name: "Add a repair" }).click();
  const first = page.getByLabel("First frame of the smooth");
  const start = Number(await first.inputValue());
  await reviewer.drag(await middleOf(bar), [60, 0]);
  await expect.poll(async () => Number(await first.inputValue())).toBeGreaterThan(start);
  expect(await hash(page)).not.toBe(plain);
  await bar.hover();
  await bar.getByRole("checkbox").click();
  await expect.poll(() => hash(page)).toBe(plain);
  await page.getByRole("button", { name: "Remove the smooth" }).click();
  await expect(bar).toHaveCount(0);
});
