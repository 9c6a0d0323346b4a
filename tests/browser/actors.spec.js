import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { inFolder, REED, test, WALK } from "./reviewer.js";

test("variants stand side by side, and a flag returns to its actor @both", async ({
  reviewer,
  serve,
  page,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(54);
  await reviewer.tab("Setup");
  await reviewer.button("Attach to joint").click();
  await expect(page.getByLabel("Prop 1 joint")).toHaveValue("rightHand");
  await reviewer.button("Add actor").click();
  await reviewer.enter(page.getByLabel("Name of the actor"), "raw");
  await expect(page.locator(".label.solved")).toHaveText("raw");
  await reviewer.tab("Solver");
  await page.getByRole("checkbox", { name: "plant", exact: true }).uncheck();
  await expect(reviewer.button("Undo")).toHaveAttribute("title", /plant/);
  await reviewer.flag("it skates");
  const [flag] = await reviewer.flags();
  expect(flag.actor).toBe("raw");

  await page.locator(".label.actor").getByText("actor").click();
  await expect(page.locator(".label.solved")).toHaveText("actor");
  await expect.poll(async () => (await reviewer.state()).hash).toBe(flag.hash);
  await page.getByRole("button", { name: /Frame 54/ }).click();
  await expect(page.locator(".label.solved")).toHaveText("raw");
  await reviewer.shows(await reviewer.download("Export zip"));

  // Another file replaces the chosen actor's take alone, and each is drawn with its own body.
  await reviewer.choose("Open…", REED);
  await reviewer.tab("Setup");
  await expect(page.locator("sp-actors-panel li")).toHaveText([/skating-walk/, /reed/]);
  await reviewer.press("f");
  const both = await reviewer.picture();
  await reviewer.enter(page.getByLabel("X of the actor"), 1.2);
  await expect.poll(async () => (await reviewer.picture()).data.equals(both.data)).toBe(false);
  await reviewer.button("Remove raw").click();
  await expect(page.locator(".label.solved")).toHaveText("Solved");
});

test("32 actors play, and a 33rd is refused", async ({ reviewer, serve, page }) => {
  const actors = Array.from({ length: 32 }, (_, at) => ({
    placement: { x_m: at % 8, z_m: -2 * (at >> 3) },
  }));
  const file = inFolder("crowd.setup.json");
  writeFileSync(file, JSON.stringify({ inputs: [{ path: REED[0] }], actors }));
  await reviewer.visit(await serve(file));
  await expect(page.locator(".label.actor")).toHaveCount(31);
  await reviewer.seek(40);
  await reviewer.tab("Setup");
  await reviewer.button("Add actor").click();
  await expect(page.getByRole("alert")).toContainText("at most 32 actors");
  await reviewer.shows(file, "--frame", 40);
});
