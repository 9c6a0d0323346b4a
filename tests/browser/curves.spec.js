import { expect } from "@playwright/test";
import { cli, middleOf, REED, test, WALK } from "./reviewer.js";

/** Shows the left knee's rotation, with the key on `frame` selected. */
async function selectKey(reviewer, frame) {
  await reviewer.seek(frame);
  await reviewer.page.getByLabel("Joint", { exact: true }).selectOption("leftLowerLeg");
  await reviewer.press("c");
  await reviewer.button("Next key").click();
}

const hashOf = async (reviewer) => (await reviewer.state()).hash;

test("keys and tangents are dragged, reach the command line, and are undone to the exact bits", async ({
  reviewer,
  serve,
  page,
}) => {
  await reviewer.visit(await serve(WALK));
  await selectKey(reviewer, 40);
  const hashes = [await hashOf(reviewer)];
  await reviewer.drag(await middleOf(page.locator(".handles circle")), [1, -25]);
  await expect.poll(() => hashOf(reviewer)).not.toBe(hashes[0]);
  await expect(page.locator("circle.edited")).toHaveCount(4);
  await expect(page.getByLabel("Time of the key")).toHaveValue(/^1\.333/);

  await reviewer.drag(await middleOf(page.locator(".handles rect.out")), [30, 10]);
  await expect(page.getByLabel("Easing")).toHaveValue("cubic");
  await reviewer.button("Align").click();
  await expect(reviewer.button("Undo")).toHaveAttribute("title", /alignment/);
  await reviewer.button("Aligned").click();
  await page.getByLabel("Easing").selectOption("hold");
  await expect(reviewer.button("Undo")).toHaveAttribute("title", /easing/);

  await reviewer.tab("Setup");
  await reviewer.shows(
    await reviewer.download("Save setup"),
    "--inputs",
    "flags/inputs",
    "--frame",
    40,
  );
  // Aligning the aligned key was no step.
  for (const label of ["easing", "alignment", "tangent", "move of a key"]) {
    await expect(reviewer.button("Undo")).toHaveAttribute("title", new RegExp(label));
    await reviewer.button("Undo").click();
  }
  await expect(reviewer.button("Undo")).toBeDisabled();
  await reviewer.shows(WALK, "--frame", 40);
});

test("a double click inserts a key, Delete removes it, and a corrector's weight is keyed", async ({
  reviewer,
  serve,
  page,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.press("c");
  await page.getByLabel("Curve", { exact: true }).selectOption("plant");
  const [keys, [x, y]] = [
    page.locator(".curve circle"),
    await middleOf(page.locator(".curve circle")),
  ];
  await page.mouse.dblclick(x + 200, y + 5);
  await expect(keys).toHaveCount(2);
  await expect(reviewer.button("Undo")).toBeEnabled();
  await reviewer.enter(page.getByLabel("Value of the key"), 0.25);
  await expect(reviewer.button("Undo")).toHaveAttribute("title", /move/);
  await reviewer.seek(110);
  await reviewer.tab("Solver");
  await expect(page.locator("[corrector=plant] tr", { hasText: "weight" })).toContainText("0.250");

  await page.mouse.click(...(await middleOf(keys.nth(1))));
  await reviewer.press("Delete");
  await expect(keys).toHaveCount(1);
  await reviewer.shows(WALK, "--frame", 110);
});

test("a pose that cannot be evaluated keeps the last picture, says why, and recovers @pixels", async ({
  reviewer,
  serve,
  page,
}) => {
  await reviewer.visit(await serve(WALK));
  await selectKey(reviewer, 0);
  await page.getByLabel("Curve", { exact: true }).selectOption("scale");
  await reviewer.seek(30);
  await reviewer.button("Next key").click();
  const good = await reviewer.picture();
  await reviewer.enter(page.getByLabel("Value of the key"), "1e300");
  await expect(page.getByRole("alert")).toContainText("frame 30: the pose cannot be evaluated");
  await reviewer.seek(90);
  expect((await reviewer.picture()).data.equals(good.data)).toBe(true);

  await reviewer.button("Revert").click();
  await expect(page.getByRole("alert")).toBeHidden();
  await reviewer.shows(WALK, "--frame", 90);
  expect((await reviewer.picture()).data.equals(good.data)).toBe(false);
});

test("a change of character that fails leaves the old one playing", async ({
  reviewer,
  serve,
  page,
}) => {
  await reviewer.visit(await serve("demo"));
  await reviewer.press("Space");
  await reviewer.choose("Character…", REED);
  await expect(page.getByRole("alert")).toContainText("cannot retarget");
  const { frame, playing } = await reviewer.state();
  expect(playing).toBe(true);
  await expect.poll(async () => (await reviewer.state()).frame).not.toBe(frame);
  await reviewer.press("Space");
  const paused = await reviewer.state();
  expect(cli("pose", "demo", "--frame", paused.frame).hash).toBe(paused.hash);
});
