// Solver modules in the page.
import { existsSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { buildSync } from "esbuild";
import { copyExample, DANCER, edit, json, withStages } from "./modules.js";
import { asStaticSite, inFolder, test } from "./reviewer.js";

test("the example is flagged, blamed, tuned and audited, with Node's hashes @pixels", async ({
  page,
  reviewer,
  serve,
}, info) => {
  const module = copyExample();
  await reviewer.visit(await serve(DANCER));
  for (const frame of [480, 0, 301]) {
    await reviewer.seek(frame);
    await reviewer.shows(module, "--frame", frame);
  }
  await reviewer.flag("the head snaps");
  await expect(page.locator(".explanation .origin")).toHaveText("solver:look", { timeout: 30_000 });
  await page.screenshot({ path: info.outputPath("blamed.png") });

  await reviewer.tab("Solver");
  await page.getByRole("checkbox", { name: "look" }).uncheck();
  await reviewer.shows(module, "--frame", 301, "--off", "look");
  await page.getByRole("checkbox", { name: "look" }).check();
  await reviewer.enter(page.locator("[name='params.release_s']"), 0.5);
  await reviewer.shows(module, "--frame", 301, "--set", "params.release_s=0.5");
  await reviewer.button("Audit the stages").click();
  const audit = page.getByRole("region", { name: "The audit" });
  await expect(audit).toContainText("ponytail moves while paused", { timeout: 60_000 });
  await expect(audit).not.toContainText(/(clip|feet|look) (moves|resumes|depends)/);
  await page.screenshot({ path: info.outputPath("audited.png") });

  const flags = "flags/dancer.flags.json";
  await expect.poll(() => existsSync(inFolder(flags))).toBe(true);
  expect(json("explain", flags, "--run").flags).toMatchObject([
    { reproduced: true, origin: "solver:look" },
  ]);
});

test("a saved file reloads at the same frame, and a broken one leaves the last good version", async ({
  page,
  reviewer,
  serve,
}, info) => {
  const module = copyExample();
  await reviewer.visit(await serve(DANCER));
  await reviewer.seek(301);
  await reviewer.flag("the head snaps");
  await expect(page.locator(".explanation .origin")).toHaveText("solver:look", { timeout: 30_000 });
  const said = (text) => expect(page.getByText(text)).toBeVisible({ timeout: 30_000 });

  edit("src/look-at.js", "Math.max(releaseSeconds, 0.001)", "0.6");
  await said(/Now fixed: “the head snaps”.*No new finding/);
  await reviewer.shows(module, "--frame", 301);
  await page.screenshot({ path: info.outputPath("fixed.png") });

  const good = await reviewer.state();
  edit(
    "src/look-at.js",
    "const animated",
    "if (this.weight > 0.5) this.neck.rotateX(1); const animated",
  );
  await said(/stage.*look.*frame 14\d.*src\/look-at\.js:\d+/);
  await page.screenshot({ path: info.outputPath("broken.png") });
  edit("src/look-at.js", "this.neck.rotateX(1);", "this.neck.rotateX(1;");
  await said(/src\/look-at\.js:\d+: Expected/);
  expect(await reviewer.state()).toEqual(good);

  edit("src/look-at.js", "this.neck.rotateX(1;", "this.head.parent.rotateX(0.6);");
  await said(/New: .*\(solver:look\)/);
  await reviewer.shows(module, "--frame", 301);
});

test("an endless loop is stopped, and the frames before it can be reviewed", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve(withStages({ spin: "while (time > 0.49);" })));
  await expect(page.getByText(/stage.*spin.*frame 30/).first()).toBeVisible();
  await reviewer.press("End");
  await reviewer.lands(29);
});

test("the static site runs a dropped bundle with its files, and asks before it runs one in a zip", async ({
  context,
  page,
  reviewer,
}) => {
  const before = 'const lean = Number(new TextDecoder().decode(await load("lean.txt")));';
  const module = withStages({ lean: "bones.Spine.rotation.x += lean;" }, { before });
  writeFileSync(inFolder("lean.txt"), "0.4");
  const bundle = inFolder("made", "own.solver.js");
  buildSync({ entryPoints: [module], bundle: true, format: "esm", outfile: bundle });
  await reviewer.visit(await asStaticSite(context));
  await reviewer.choose("Open…", [bundle, inFolder("lean.txt")]);
  await expect(page).toHaveTitle(/^own/);
  await reviewer.seek(50);
  await reviewer.shows(module, "--frame", 50);

  writeFileSync(inFolder("lean.txt"), "0.2");
  json("flag", "add", "l.flags.json", "--input", module, "--frame", 20, "--note", "it leans");
  json("flag", "export", "l.flags.json", "-o", "l.zip");
  const shown = await reviewer.state();
  await reviewer.choose("Open…", inFolder("l.zip"));
  await expect(reviewer.button("Run it")).toBeVisible();
  expect(await reviewer.state()).toEqual(shown);
  await reviewer.button("Run it").click();
  await reviewer.shows("--frame", 20, module);
});

test("the example runs by itself @pixels", async ({ context, page, reviewer: _ }, info) => {
  copyExample();
  buildSync({
    entryPoints: [inFolder("src/main.js")],
    bundle: true,
    format: "esm",
    outdir: inFolder("dist"),
  });
  await context.route("http://localhost/**", (route) =>
    route.fulfill({ path: inFolder(new URL(route.request().url()).pathname.slice(1)) }),
  );
  await page.goto("http://localhost/index.html");
  const first = await page.screenshot({ path: info.outputPath("app.png") });
  await expect.poll(async () => (await page.screenshot()).equals(first)).toBe(false);
});
