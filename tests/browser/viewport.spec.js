import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { statueOf } from "./in-three.js";
import { difference, patch } from "./pixels.js";
import { installProbes } from "./probes.js";
import { cli, inFolder, middleOf, REED, test, WALK } from "./reviewer.js";

const STATUES = [
  { name: "a skinned body", input: "demo", frame: 955, colour: "cream" },
  { name: "a morphed and skinned rig", input: REED[0], frame: 60, colour: "green" },
];

for (const { name, input, frame, colour } of STATUES)
  test(`${name} looks like the static mesh that three.js makes of its pose @both @release`, async ({
    reviewer,
    serve,
  }) => {
    cli("bake", input, "-o", inFolder("baked.glb"));
    const { seconds, solved } = cli("pose", input, "--frame", frame, "--all-joints");
    writeFileSync(
      inFolder("statue.gltf"),
      await statueOf(readFileSync(inFolder("baked.glb")), seconds),
    );
    const [x, , z] = solved.hips ?? solved["node:0"];
    // From under the floor, whose shading follows the skeleton that a statue lacks.
    const look = async (frame, ...args) => {
      await reviewer.visit(`${await serve(...args)}#frame=${frame}&camera=${x},1,${z},30,-25,4,0`);
      await reviewer.press("g", "s");
      return reviewer.picture();
    };
    const asItIs = [
      "--floor",
      "0",
      "--set",
      "take.space.metres_per_unit=1",
      "--set",
      "take.space.up=y",
    ];
    const statue = await look(0, inFolder("statue.gltf"), ...asItIs);
    const live = await look(frame, inFolder("baked.glb"), "--off", "all", ...asItIs);
    expect(patch(live, colour).count).toBeGreaterThan(1500);
    expect(difference(live, statue)).toBeLessThan(0.002);
    await reviewer.seek(frame - 15);
    expect(difference(await reviewer.picture(), statue)).toBeGreaterThan(0.004);
  });

test("each overlay and each pass changes the picture, and no hash @both", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(62);
  await reviewer.press("3");
  const plain = await reviewer.picture();
  const changes = async (what) =>
    expect(difference(plain, await reviewer.picture()), what).toBeGreaterThan(0.0003);
  for (const overlay of ["Trails", "Onion", "Plants", "Capsules", "Axes", "Heat"]) {
    await page.getByLabel(overlay).check();
    await changes(overlay);
    if (overlay === "Plants")
      await expect(page.locator(".label[class*=slide]").first()).toHaveText(/\d mm/);
    await page.getByLabel(overlay).uncheck();
  }
  await page.getByLabel("Ghost", { exact: true }).selectOption("Ghost over");
  await changes("the ghost laid over");
  await reviewer.press("Shift+G");
  await page.getByLabel("Pass").selectOption("After root");
  await expect(page.locator(".label.solved")).toHaveText("After root");
  await changes("a pass");
  await page.getByLabel("Pass").selectOption("After swivel");
  expect(difference(plain, await reviewer.picture())).toBe(0);
  await reviewer.shows(WALK, "--frame", 62);
});

test("the keys give seven cameras, the feet's follows, and a click selects a limb @pixels", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(30);
  const views = [];
  for (const key of "1234567") {
    await reviewer.press(key);
    const view = await reviewer.picture();
    for (const other of views) expect(difference(view, other), key).toBeGreaterThan(0.01);
    views.push(view);
  }
  await page.getByLabel("Camera").selectOption("feet");
  await reviewer.press("g", "s");
  await reviewer.seek(110);
  expect(patch(await reviewer.picture(), "cream").x).toBeCloseTo(0.5, 0.7);

  await reviewer.press("1");
  const places = [];
  for (const joint of ["leftLowerLeg", "leftFoot"]) {
    await page.getByLabel("Joint").selectOption(joint);
    places.push(await middleOf(page.locator(".label.selected")));
  }
  await page.mouse.click(...places[0].map((knee, axis) => (knee + places[1][axis]) / 2));
  await expect(page.getByLabel("Joint")).toHaveValue("leftLowerLeg");
  await reviewer.press("Escape");
  await expect(page.locator(".label.selected")).toHaveCount(0);
});

test("a drawing is saved with its flag, comes back with it, and is in the report @pixels", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.seek(40);
  const [middle, strokes] = [
    await middleOf(page.locator("canvas")),
    page.locator("sp-sketch polyline"),
  ];
  await reviewer.press("Shift+G", "d");
  await reviewer.drag(middle, [80, 40]);
  await reviewer.drag(middle, [-80, 40]);
  await reviewer.flag("the knee");
  const [flag, ...others] = await reviewer.flags();
  expect([flag.note, flag.drawing.length, others]).toEqual(["the knee", 2, []]);
  const box = await strokes.first().boundingBox();
  expect(
    Math.hypot(box.x + box.width / 2 - middle[0] - 40, box.y + box.height / 2 - middle[1] - 20),
  ).toBeLessThan(2);

  await reviewer.press("ArrowRight", "3", "g");
  await expect(strokes).toHaveCount(0);
  await page.getByRole("button", { name: /^Frame 40/ }).click();
  await expect(strokes).toHaveCount(2);
  await expect(page.getByLabel("Ghost", { exact: true })).toHaveValue("over");
  await page.setContent(readFileSync(await reviewer.download("HTML"), "utf8"));
  await expect(page.locator("polyline")).toHaveCount(2);
  await expect(page.locator("polyline").first()).toBeVisible();
});

test("nothing is drawn while nothing changes @both", async ({ page, reviewer, serve }) => {
  await page.addInitScript(installProbes);
  await page.clock.install();
  await reviewer.visit(await serve(WALK));
  const draws = () => page.evaluate(() => probes.draws);
  await reviewer.picture();
  const before = await draws();
  await page.evaluate(() => stillpoint.scan());
  await page.locator("canvas").hover();
  await reviewer.tab("Solver");
  await page.clock.runFor(5000);
  expect(await draws()).toBe(before);
  await reviewer.press("ArrowRight");
  expect(await draws()).toBeGreaterThan(before);
});

test.describe("on a high-DPI screen", () => {
  test.use({ deviceScaleFactor: 2 });
  test("the canvas has a pixel for each of the screen's", async ({ page, reviewer, serve }) => {
    await reviewer.visit(await serve(WALK));
    expect(
      await page.locator("canvas").evaluate((canvas) => canvas.width / canvas.clientWidth),
    ).toBe(2);
  });
});
