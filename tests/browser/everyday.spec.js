// The ordinary actions beside the main jobs, where they need a real page. tests/state has the rest.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { asStaticSite, cli, inFolder, Reviewer, test, WALK } from "./reviewer.js";

test("a chosen folder is queued, a double click does one thing, and a damaged take gets its own verdict", async ({
  page,
  reviewer,
  serve,
}) => {
  mkdirSync(inFolder("shoot"));
  for (const name of ["a", "b", "c"]) cpSync(WALK, inFolder("shoot", `${name}.bvh`));
  writeFileSync(inFolder("shoot", "cut.bvh"), "HIERARCHY");
  writeFileSync(inFolder("shoot", "notes.txt"), "Not a take.");
  await reviewer.visit(await serve("demo"));
  await reviewer.choose("Folder…", inFolder("shoot"));
  await expect(page.getByText("Not used: notes.txt.")).toBeVisible();
  const verdicts = () => page.evaluate(() => stillpoint.flags().verdicts.map(({ take }) => take));
  /** With the pause that lets the first click take effect. */
  const clickTwice = (button) => button.dblclick({ delay: 250 });

  await clickTwice(page.getByRole("button", { name: /^Approve/ }));
  await expect(page.locator(".title")).toHaveText("shoot/b.bvh");
  await page.locator("sp-queue-panel li", { hasText: "cut.bvh" }).click();
  await expect(page.locator(".unopened")).toContainText("cut.bvh:1");
  await reviewer.press("r");
  await expect(page.locator(".unopened")).toHaveCount(0);
  expect(await verdicts()).toEqual(["a.bvh", "cut.bvh"]);

  await reviewer.tab("Checks");
  await clickTwice(page.getByRole("button", { name: "Flag this foot-skate finding" }).first());
  await reviewer.flag("one");
  await reviewer.flag("two");
  await expect.poll(() => reviewer.flags()).toHaveLength(3);
  await clickTwice(reviewer.button("Delete").first());
  expect(await reviewer.flags()).toHaveLength(2);
});

test("a flag and a link keep the pass, the overlays and a following camera, and a link asks for its files", async ({
  browser,
  context,
  page,
  reviewer,
}) => {
  const expectLook = async (page) => {
    await expect(page.getByLabel("Pass")).toHaveValue("root");
    await expect(page.getByLabel("Camera")).toHaveValue("feet");
    await expect(page.getByLabel("Trails")).toBeChecked();
    await expect(page.getByLabel("Source", { exact: true })).not.toBeChecked();
  };
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await reviewer.visit(await asStaticSite(context));
  await reviewer.choose("Open…", WALK);
  await reviewer.seek(70);
  await page.getByLabel("Pass").selectOption("root");
  await page.getByLabel("Trails").check();
  await reviewer.press("6", "s");
  await reviewer.flag("seen so");
  await expect(page.getByText("These flags are only in this browser")).toBeVisible();
  await reviewer.button("Copy link").click();
  await expect(page.getByText("The link is copied.")).toBeVisible();
  await page.getByLabel("Pass").selectOption("");
  await page.getByLabel("Trails").uncheck();
  await reviewer.press("1", "s", "Home");
  await page.getByRole("button", { name: /Frame 70/ }).click();
  await expectLook(page);

  const elsewhere = await browser.newContext();
  await asStaticSite(elsewhere);
  const other = new Reviewer(await elsewhere.newPage());
  await other.visit(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(other.page.getByRole("alert")).toContainText("skating-walk.bvh is missing");
  await other.choose("Choose files…", WALK);
  await other.shows(WALK, "--frame", 70);
  await expectLook(other.page);
  await elsewhere.close();
});

test("typing is safe from Escape, from a click elsewhere, and from the Enter of Japanese input", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  // A Russian keyboard's M.
  await page.locator("body").dispatchEvent("keydown", { key: "ь", code: "KeyM" });
  const note = page.getByLabel("Note");
  await note.fill("滑る");
  await note.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await note.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await expect(note).toBeFocused();
  await reviewer.press("Escape");
  await expect(page.locator(".note")).toHaveText("滑る");

  await page.getByLabel("Reply").fill("half a");
  await reviewer.tab("Checks");
  await reviewer.visit();
  await reviewer.tab("Flags");
  expect((await reviewer.flags())[0].replies).toEqual([]);
  await expect(page.getByLabel("Reply")).toHaveValue("half a");
  await reviewer.enter(page.getByLabel("Reply"), "whole");
  await page.getByRole("button", { name: /Frame 0/ }).click();
  await reviewer.button("Change this answer").click();
  await reviewer.enter(page.getByLabel("Text of the answer"), "mended");
  await expect(page.locator(".reply")).toHaveText("mended");
  await reviewer.button("Remove this answer").click();
  await expect(page.locator(".reply")).toHaveCount(0);
});

test("what the panels say is true: errors, stale figures, limits, the judged layer and the speed", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await page.evaluate(() => stillpoint.scan());
  await reviewer.enter(page.getByLabel("Go to frame"), "soon");
  await expect(page.getByRole("alert")).toContainText('"soon" is no frame');
  await reviewer.enter(page.getByLabel("Go to frame"), 9);
  await expect(page.getByRole("alert")).toHaveCount(0);

  await page.getByLabel("Speed").selectOption("0.1");
  await reviewer.press("Space", "l");
  await expect(page.getByLabel("Speed")).toHaveValue("0.25");
  await reviewer.press("k");

  await reviewer.tab("Solver");
  await expect(page.getByText("The checks are judging the source layer")).toBeVisible();
  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route("**/worker.js", (route) =>
    released.then(() => route.continue()).catch(() => {}),
  );
  await page.getByLabel("root", { exact: true }).uncheck();
  await reviewer.tab("Checks");
  await expect(page.locator("sp-checks-panel table.stale")).toBeVisible();
  release();
  await expect(page.locator(".stale")).toHaveCount(0);

  // On a character of half the size, the source is over a limit of its own.
  writeFileSync(
    inFolder("small.setup.json"),
    JSON.stringify({
      inputs: [{ path: WALK }],
      actors: [{ character: { input: "mannequin", space: { metres_per_unit: 0.5 } } }],
    }),
  );
  await reviewer.visit(await serve(inFolder("small.setup.json")));
  await reviewer.tab("Checks");
  const { limit } = cli("scan", WALK).takes[0].checks.find(({ id }) => id === "foot-skate");
  await expect(
    page.locator("tr", { hasText: "foot-skate" }).locator(".over").first(),
  ).toContainText(`> ${(100 * limit).toFixed(1)}`);
});

test("Delete and Undo leave a flag on its own copy of a take", async ({
  page,
  reviewer,
  serve,
}) => {
  const [saved, names] = [inFolder("review.flags.json"), ["a.bvh", "b.bvh"]];
  for (const name of names) {
    cpSync(WALK, inFolder(name));
    cli("flag", "add", saved, "--input", inFolder(name), "--frame", 3, "--note", name);
  }
  const paths = () => {
    const { flags, setups } = JSON.parse(readFileSync(saved, "utf8"));
    return flags.map(({ setup }) => setups[setup].inputs[0].path);
  };
  await reviewer.visit(await serve(saved));
  await reviewer.button("Delete").last().click();
  await expect.poll(paths).toEqual(["a.bvh"]);
  await reviewer.button("Undo").click();
  await expect.poll(paths).toEqual(names);
  await expect(page.getByText("other setup")).toHaveCount(0);
});

test("a video has the drawing and the legend, and its camera holds still @pixels", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(40);
  await page.getByLabel("Heat").check();
  await reviewer.press("i", "ArrowRight", "ArrowRight", "o", "d");
  await reviewer.drag([200, 150], [200, 0]);
  await reviewer.press("d");
  await page.evaluate(() => {
    const { fillText, stroke } = CanvasRenderingContext2D.prototype;
    window.painted = [];
    Object.assign(CanvasRenderingContext2D.prototype, {
      fillText(text, ...at) {
        painted.push(text);
        // The reviewer tries to turn the camera in the middle of the export.
        document.body.dispatchEvent(
          new KeyboardEvent("keydown", { key: "3", code: "Digit3", bubbles: true }),
        );
        document.querySelector("sp-stage").dispatchEvent(new WheelEvent("wheel", { deltaY: 300 }));
        fillText.call(this, text, ...at);
      },
      stroke() {
        painted.push("a stroke");
        stroke.call(this);
      },
    });
  });
  await reviewer.button("More").click();
  await reviewer.download("Export the range as video");
  const words = ["Source", "Solved", "Ghost", "0", expect.stringMatching(/cm from the ghost/)];
  const painted = await page.evaluate(() => window.painted);
  expect(painted).toEqual(expect.arrayContaining(words));
  // It is drawn only on its own frame, the last, and only if the camera is still its own.
  expect(painted.slice(painted.indexOf("a stroke") - 1)).toEqual([
    "skating-walk.bvh, frame 42",
    "a stroke",
  ]);
});
