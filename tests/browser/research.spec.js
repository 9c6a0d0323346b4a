import { resolve } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./reviewer.js";

const research = (name) => resolve("tests/cases/research", name);

test("research files show the command's frames, and samples play side by side under their prompts", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(research("normalised/sample.npy")));
  await reviewer.seek(20);
  await reviewer.shows(research("normalised/sample.npy"), "--frame", 20);
  for (const name of ["gvhmr.pt", "amass.npz", "joblib.pkl", "samples.npy"]) {
    await reviewer.choose("Open…", research(name));
    await reviewer.seek(3);
    await reviewer.shows(research(name), "--frame", 3);
  }
  await reviewer.tab("Takes");
  for (const prompt of ["a walk", "a <b>stroll</b>"])
    await page.getByLabel(`Compare ${prompt}`).check();
  await reviewer.button("Side by side").click();
  await expect(page.locator(".label.solved")).toHaveText("a walk");
  await expect(page.locator(".label.actor")).toHaveText("a <b>stroll</b>");
});
