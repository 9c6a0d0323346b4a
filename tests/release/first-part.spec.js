// The packaged core comes in two parts, and the demo needs only the first.
import { expect } from "@playwright/test";
import { asStaticSite, test, WALK } from "../browser/reviewer.js";

test("the demo is reviewed without the core's second part, which a file then fetches @release", async ({
  context,
  page,
  reviewer,
}) => {
  const withoutRest = () => page.route("**/rest-*.wasm", (route) => route.fulfill({ status: 404 }));
  const otherProblems = () => reviewer.problems.splice(0).filter((words) => !words.includes("404"));
  await withoutRest();
  await reviewer.visit(await asStaticSite(context));
  await reviewer.seek(700);
  await reviewer.shows("demo", "--frame", 700);
  await reviewer.flag("before the rest");
  await reviewer.tab("Flags");
  for (const button of ["Export zip", "Export JSON"]) await reviewer.download(button);
  for (const tab of await page.getByRole("navigation").getByRole("button").all()) await tab.click();
  await reviewer.choose("Open…", WALK);
  await expect(page.getByRole("alert")).toContainText("A part of Stillpoint could not be fetched");
  expect(otherProblems()).toEqual([]);

  await page.unrouteAll();
  await reviewer.choose("Open…", WALK);
  await reviewer.shows(WALK, "--frame", 0);

  // A reload that cannot fetch it keeps the reviewer's place for the next.
  await reviewer.seek(40);
  await withoutRest();
  await page.reload();
  await expect(page.getByText("Stillpoint could not start: A part of Stillpoint")).toBeVisible();
  expect(otherProblems()).toEqual([]);
  await page.unrouteAll();
  await reviewer.visit();
  await reviewer.shows(WALK, "--frame", 40);
});
