import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { expect } from "@playwright/test";
import { difference } from "./pixels.js";
import { asStaticSite, cli, REED, Reviewer, test, WALK } from "./reviewer.js";

test("a flag restores its own setup, frame, camera and joint @pixels", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve("demo"));
  await reviewer.drop("skating-walk.bvh", readFileSync(WALK, "utf8"));
  await reviewer.seek(50);
  await page.locator("canvas").click();
  const first = await reviewer.picture();
  await reviewer.flag("before");

  await reviewer.tab("Solver");
  await page.getByText("Settings of plant").click();
  await page.locator('[name="correctors.plant.weight"]').fill("0.5");
  await page.keyboard.press("Enter");
  const changed = cli("pose", WALK, "--set", "correctors.plant.weight=0.5", "--frame", 50).hash;
  await expect.poll(async () => (await reviewer.state()).hash).toBe(changed);
  await page.keyboard.press("f");
  await reviewer.seek(90);
  await reviewer.flag("after");

  await page.getByRole("button", { name: /Flag on frame 50/ }).click();
  await reviewer.lands(50);
  const flags = await reviewer.flags();
  expect((await reviewer.state()).hash).toBe(flags[0].hash);
  expect(difference(first, await reviewer.picture())).toBeLessThan(0.0005);
  await expect(page.locator(".label.selected")).toHaveText(flags[0].joint);

  const exported = await reviewer.download("Export JSON");
  for (const { id, hash } of flags)
    expect(cli("pose", exported, "--flag", id, "--inputs", dirname(WALK)).hash).toBe(hash);
});

for (const where of ["a file", "the browser"])
  test(`flags kept in ${where} are edited, deleted and restored, across reloads and tabs`, async ({
    context,
    page,
    reviewer,
    serve,
  }) => {
    const url = await (where === "a file" ? serve(WALK) : asStaticSite(context));
    const notes = async (of) => (await of.flags()).map(({ note }) => note);
    const other = new Reviewer(await context.newPage());
    await other.visit(url);
    await reviewer.visit(url);
    await reviewer.flag("one");
    await page.getByRole("button", { name: "Edit" }).click();
    await page.getByLabel("Note").fill("<b>one</b>");
    await page.keyboard.press("Enter");
    await expect(page.locator(".note")).toHaveText("<b>one</b>");
    await other.flag("two");
    await expect.poll(() => notes(reviewer)).toEqual(["<b>one</b>", "two"]);

    await page.getByRole("button", { name: "Delete" }).last().click();
    await expect.poll(() => notes(other)).toEqual(["<b>one</b>"]);
    await page.getByRole("button", { name: "Undo" }).click();
    await expect.poll(() => notes(other)).toEqual(["<b>one</b>", "two"]);
    await reviewer.visit();
    expect(await notes(reviewer)).toEqual(["<b>one</b>", "two"]);
  });

test("a zip carries its inputs to someone who has none", async ({ page, reviewer, serve }) => {
  await reviewer.visit(await serve(REED[0]));
  await reviewer.seek(45);
  await reviewer.flag("kinks");
  const [{ hash }] = await reviewer.flags();
  const [json, zip] = [
    await reviewer.download("Export JSON"),
    await reviewer.download("Export zip"),
  ];
  expect(cli("pose", zip).hash).toBe(hash);

  // Another port is another origin, with storage of its own.
  await reviewer.visit(await serve("demo"));
  await reviewer.choose("Import…", json);
  await expect(page.getByRole("alert")).toContainText("reed.gltf is missing");
  await reviewer.choose("Import…", zip);
  await reviewer.lands(45);
  expect((await reviewer.state()).hash).toBe(hash);
});

test("`open` on a flags file lands on the flag, and serves only with its token", async ({
  request,
  reviewer,
  serve,
}) => {
  const flag = cli("flag", "list", "flags/examples.flags.json").flags[3];
  const url = await serve(resolve("flags/examples.flags.json"), "--flag", flag.id);
  await reviewer.visit(url);
  expect(await reviewer.state()).toMatchObject({ frame: flag.frame, hash: flag.hash });
  expect((await request.get(new URL("/review/wrong/state.json", url).href)).status()).toBe(404);
});

test("a bad file is explained, and the review is kept", async ({ page, reviewer, serve }) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(33);
  const before = await reviewer.state();
  for (const [name, text, message] of [
    ["cut.bvh", readFileSync(WALK, "utf8").slice(0, 900), "Was it cut short?"],
    ["reed.gltf", readFileSync(REED[0], "utf8"), "reed.gltf: buffers[0]: reed.bin is missing"],
    [
      "new.flags.json",
      '{"format": "stillpoint.flags", "version": 9}',
      "stillpoint.flags version 9",
    ],
    ["notes.txt", "hello", "notes.txt: byte 0"],
  ]) {
    await reviewer.drop(name, text);
    await expect(page.getByRole("alert")).toContainText(message);
    expect(await reviewer.state()).toEqual(before);
  }
});
