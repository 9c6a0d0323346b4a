// What a reviewer changes and takes away, with no JSON in sight.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { ALL_FORMATS, BufferSource, Input } from "mediabunny";
import { difference } from "./pixels.js";
import { asStaticSite, cli, middleOf, Reviewer, test, WALK } from "./reviewer.js";

const INPUTS = ["--inputs", "flags/inputs"];

test("a setting solves again at the same frame, is undone and redone, saved and loaded", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(50);
  const shows = (...options) => reviewer.shows(WALK, "--frame", 50, ...options);
  await reviewer.tab("Solver");
  await page.getByText("Settings of plant").click();
  const weight = page.locator('[name="correctors.plant.weight"]');
  await reviewer.enter(weight, "1.0");
  await reviewer.enter(weight, "heavy");
  await expect(page.getByRole("alert")).toContainText("weight");
  await expect(reviewer.button("Undo")).toBeDisabled();

  const half = ["--set", "correctors.plant.weight=0.5"];
  await reviewer.enter(weight, 0.5);
  await shows(...half);
  await page.getByLabel("root", { exact: true }).uncheck();
  await shows(...half, "--off", "root");
  await reviewer.press("Control+z", "Control+z");
  await shows();
  await expect(weight).toHaveValue("1");
  await reviewer.button("Redo").click();
  await shows(...half);

  await reviewer.tab("Setup");
  const saved = await reviewer.download("Save setup");
  await reviewer.button("Undo").click();
  await shows();
  await reviewer.choose("Load setup…", saved);
  await shows(...half);
});

test("a prop is added, dragged, typed in and removed", async ({ page, reviewer, serve }) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(50);
  await reviewer.press("1");
  await reviewer.tab("Setup");
  await reviewer.button("Add pole").click();
  const [handle, x] = [page.locator("circle.whole"), page.getByLabel("Prop 1 from X")];
  const [before, was] = [await middleOf(handle), await x.inputValue()];
  await reviewer.drag(before, [-30, 0]);
  await expect(x).not.toHaveValue(was);
  expect((await middleOf(handle))[0]).toBeCloseTo(before[0] - 30, 0);

  await reviewer.enter(page.getByLabel("Prop 1 radius"), 0.05);
  await expect(page.getByLabel("Prop 1 radius")).toHaveValue("0.05");
  const saved = await reviewer.download("Save setup");
  expect(cli("inspect", saved, ...INPUTS).props).toMatchObject([{ radius_m: 0.05 }]);
  await reviewer.shows(saved, ...INPUTS, "--frame", 50);
  await reviewer.button("Remove Prop 1").click();
  await expect(handle).toHaveCount(0);
  await reviewer.press("Control+z");
  await expect(handle).toHaveCount(1);
});

test("a contact is dragged by its end, and freed from the keyboard", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  const [start, end] = cli("inspect", WALK).contacts.leftFoot[1];
  const bar = page.locator("[data-joint=leftFoot] .contact").nth(1);
  await bar.scrollIntoViewIfNeeded();
  const { x, y, width } = await bar.boundingBox();
  await reviewer.drag([x + width - 2, y + 4], [(-4 * width) / (end - start), 0]);
  await expect(bar).toHaveAttribute("title", new RegExp(`frame ${start} to ${end - 4}\\.`));

  await reviewer.seek(start);
  await reviewer.press("i", "ArrowRight", "o");
  await reviewer.tab("Setup");
  await reviewer.button("Free leftFoot").press("Enter");
  await expect(bar).toHaveAttribute("title", new RegExp(`frame ${start + 2} to`));
  await reviewer.shows(await reviewer.download("Save setup"), ...INPUTS, "--frame", start + 1);
  await reviewer.press("Control+z", "Control+z");
  await reviewer.shows(WALK, "--frame", start + 1);
});

test("flags have ranges, pictures, authors, replies and a filter, and each edit is undone", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.enter(page.getByLabel("Your name"), "lead");
  await reviewer.seek(20);
  await reviewer.press("i", "Shift+ArrowRight", "o", "Shift+M");
  await reviewer.enter(page.getByLabel("Note"), "drifts");
  await expect(page.locator(".thumbnail img")).toHaveAttribute("src", /^data:image/);
  await reviewer.enter(page.getByLabel("Reply"), "on it");
  await reviewer.button("Resolve").click();
  await reviewer.tab("Checks");
  await page.getByRole("button", { name: "Flag this foot-skate finding" }).first().click();
  const [finding] = cli("scan", WALK).takes[0].checks[0].findings;
  const made = [
    {
      frame: 20,
      end: 50,
      author: "lead",
      status: "resolved",
      replies: [{ author: "lead", text: "on it" }],
    },
    { frame: finding.start, end: finding.end, joint: finding.joint },
  ];
  await expect.poll(() => reviewer.flags()).toMatchObject(made);

  await reviewer.tab("Flags");
  const notes = page.locator("sp-flags-panel .note");
  await page.getByLabel("Status").selectOption("Open");
  await expect(notes).toHaveText([/^foot-skate/]);
  await page.getByLabel("Status").selectOption("All");
  await page.getByLabel("Filter flags").fill("on it");
  await expect(notes).toContainText(["drifts"]);
  await page.getByLabel("Filter flags").fill("drif");
  await expect(notes).toHaveText(["drifts"]);

  await reviewer.press("Escape", "Control+z", "Control+z", "Control+z");
  await expect.poll(() => reviewer.flags()).toMatchObject([{ status: "open", replies: [] }]);
  await reviewer.press("Control+z");
  await expect.poll(() => reviewer.flags()).toEqual([]);
  await reviewer.press(...Array(4).fill("Control+Shift+Z"));
  await expect.poll(() => reviewer.flags()).toMatchObject(made);
});

test("a link brings someone else to the same file, setup, frame and camera @pixels", async ({
  browser,
  context,
  page,
  reviewer,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await reviewer.visit(await asStaticSite(context));
  await reviewer.tab("Takes");
  await reviewer.enter(page.getByLabel("Address of a take"), "takes/skating-walk.bvh");
  await expect(page).toHaveTitle(/^skating-walk/);
  await reviewer.tab("Solver");
  await page.getByLabel("root", { exact: true }).uncheck();
  await reviewer.shows(WALK, "--off", "root", "--frame", 0);
  await reviewer.seek(70);
  await reviewer.press("Alt+ArrowLeft", "]");
  await reviewer.button("Copy link").click();
  await expect(page.getByText("The link is copied.")).toBeVisible();

  const elsewhere = await browser.newContext();
  await asStaticSite(elsewhere);
  const other = new Reviewer(await elsewhere.newPage());
  await other.visit(await page.evaluate(() => navigator.clipboard.readText()));
  await other.shows(WALK, "--off", "root", "--frame", 70);
  expect(difference(await reviewer.picture(), await other.picture())).toBeLessThan(0.0005);
  await elsewhere.close();
});

test("a range is exported as a video with a picture for each frame @both", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(40);
  await reviewer.press("i", ...Array(5).fill("ArrowRight"), "o");
  await reviewer.button("More").click();
  const bytes = readFileSync(await reviewer.download("Export the range as video"));
  const track = await new Input({
    source: new BufferSource(bytes),
    formats: ALL_FORMATS,
  }).getPrimaryVideoTrack();
  expect((await track.computePacketStats()).packetCount).toBe(6);
  await reviewer.shows(WALK, "--frame", 45);

  const lightPixels = () =>
    page.evaluate(
      async (bytes) => {
        const video = Object.assign(document.createElement("video"), {
          src: URL.createObjectURL(new Blob([new Uint8Array(bytes)])),
          currentTime: 0.1,
        });
        await new Promise((resolve) => video.addEventListener("seeked", resolve));
        const pen = new OffscreenCanvas(1280, 640).getContext("2d");
        pen.drawImage(video, 0, 0);
        return pen
          .getImageData(0, 0, 1280, 640)
          .data.filter((value, at) => at % 4 === 0 && value > 150).length;
      },
      [...bytes],
    );
  // `seeked` may come before the decoder has a picture.
  await expect.poll(lightPixels).toBeGreaterThan(5000);
  expect(await lightPixels()).toBeLessThan(200_000);
});

test("an edit keeps playing, and a visit to an older flag does not cost it", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(60);
  await reviewer.flag("before");
  await reviewer.tab("Setup");
  await reviewer.press("Space");
  await reviewer.enter(page.getByLabel("Rate"), 120);
  await expect(page.getByRole("slider")).not.toHaveAttribute("aria-valuemax", "119");
  await expect.poll(() => reviewer.state()).toMatchObject({ playing: true });
  const marker = page.getByRole("button", { name: /Flag on frame 60/ });
  await expect(marker).toHaveAttribute("style", /left: 50\./);

  await marker.click();
  await reviewer.shows(WALK, "--frame", 60);
  await reviewer.button("Back to mine").click();
  await reviewer.shows(WALK, "--fps", 120, "--frame", 240);
});
