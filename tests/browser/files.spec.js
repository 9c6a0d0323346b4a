// What reviewers really have, opened in the page.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect } from "@playwright/test";
import { cli, corpus, inFolder, REED, test, WALK } from "./reviewer.js";

test("every file of the corpus opens, with the command's hash @release", async ({
  page,
  reviewer,
  serve,
}) => {
  test.setTimeout(900_000);
  const models = readdirSync(corpus("expected"), { recursive: true }).filter((path) =>
    path.endsWith(".json"),
  );
  expect(models.length).toBeGreaterThan(60);
  await reviewer.visit(await serve(REED[0]));
  for (const path of models.map((path) => corpus(path.replace(/\.json$/, "")))) {
    const { buffers = [], images = [] } = path.endsWith(".gltf")
      ? JSON.parse(readFileSync(path, "utf8"))
      : {};
    const sideFiles = [...buffers, ...images].flatMap(({ uri }) =>
      uri && !uri.startsWith("data:") ? [join(dirname(path), uri)] : [],
    );
    // A humanoid on screen would lend the next file its body or its take.
    await reviewer.choose("Open…", REED);
    await reviewer.choose("Open…", [path, ...sideFiles]);
    await expect(page).toHaveTitle(`${basename(path)} - Stillpoint`);
    await reviewer.seek(9);
    const { frame, hash } = await reviewer.state();
    expect(hash, path).toBe(cli("pose", path, "--frame", frame).hash);
    await expect(page.getByText(/texture/), path).toHaveCount(0);
  }
});

test("a folder of takes plays on the character in it, one take at a time", async ({
  page,
  reviewer,
  serve,
}) => {
  mkdirSync(inFolder("pack", "takes"), { recursive: true });
  cli("bake", "demo", "--fps", 1, "-o", inFolder("pack", "hero.glb"));
  for (const name of ["a.bvh", "b.bvh"]) cpSync(WALK, inFolder("pack", "takes", name));
  writeFileSync(inFolder("pack", "LICENCE.txt"), "Not a take.");
  await reviewer.visit(await serve(REED[0]));
  await reviewer.dropFolder(inFolder("pack"));
  await expect(page.locator(".title")).toContainText("a.bvh on hero.glb");
  await page.getByRole("button", { name: "pack/takes/b.bvh" }).click();
  await expect(page.locator(".title")).toContainText("b.bvh on hero.glb");
  await reviewer.flag("from a folder");
  const saved = inFolder("flags", "reed.flags.json");
  // A poll gives up when its function throws, as `cli` does until the file is there.
  await expect.poll(() => existsSync(saved)).toBe(true);
  await expect.poll(() => cli("explain", saved).flags[0]?.reproduced).toBe(true);
});

test("an animation-only FBX plays on the FBX character that it is dropped on", async ({
  page,
  reviewer,
  serve,
}) => {
  const [character, take] = [corpus("fbx/kenney_character.fbx"), corpus("fbx/pab_run.fbx")];
  await reviewer.visit(await serve(character));
  await reviewer.choose("Open…", take);
  await expect(page.locator(".title")).toContainText("pab_run.fbx on kenney_character.fbx");
  await reviewer.seek(9);
  expect((await reviewer.state()).hash).toBe(
    cli("pose", take, "--character", character, "--frame", 9).hash,
  );
});

test("roles that are edited in the page are saved in the setup", async ({
  page,
  reviewer,
  serve,
}, info) => {
  await reviewer.visit(await serve(WALK));
  await reviewer.tab("Setup");
  await page.getByText("Humanoid: 21 roles").click();
  const field = (role) => page.locator(`[name='roles.${role}']`);
  const give = async (role, node) => {
    await field(role).fill(node);
    // News from the background must not wipe what is being typed.
    await page.evaluate(() => stillpoint.scan("ghost"));
    await field(role).press("Enter");
  };
  await give("leftToes", "");
  await expect(page.getByText("Humanoid: 20 roles")).toBeVisible();
  await give("neck", "Head");
  await expect(field("head")).toHaveValue("Neck");
  await give("jaw", "Chin");
  await expect(page.getByText(/there is no node "Chin"/)).toBeVisible();
  await page.screenshot({ path: info.outputPath("roles.png") });

  const { roles } = cli("inspect", WALK, "--setup", await reviewer.download("Save setup"));
  expect([roles.leftToes, roles.neck, roles.head]).toEqual([undefined, "Head", "Neck"]);
  await page.getByRole("button", { name: "Guess the take's roles again" }).click();
  await expect(field("head")).toHaveValue("Head");
});

test("a texture that cannot be decoded costs only the texture", async ({
  page,
  reviewer,
  serve,
}) => {
  await reviewer.visit(await serve("demo"));
  await reviewer.choose("Open…", "crates/formats/tests/inputs/arm.fbx");
  await expect(page).toHaveTitle(/^arm.fbx/);
  await expect(page.locator(".warning").filter({ hasText: "texture" })).toHaveCount(1);
});

test("the other reading of a guess, and the other way to retarget, are each one click", async ({
  page,
  reviewer,
  serve,
}) => {
  const inCases = (name) => `${process.cwd()}/tests/cases/${name}`;
  await reviewer.visit(await serve(inCases("y_down.bvh")));
  await page.getByRole("button", { name: "Use Y up" }).click();
  await expect(page.locator(".warning", { hasText: "Y up" })).toHaveCount(0);
  await reviewer.tab("Setup");
  await expect(page.getByLabel("Up axis")).toHaveValue("y");

  await reviewer.choose("Open…", inCases("posed_nodes.gltf"));
  await reviewer.choose("Character…", inCases("character.gltf"));
  await expect(page.getByLabel("Retarget by")).toHaveValue("names");
  await page.getByLabel("Retarget by").selectOption("roles");
  await expect(page.getByText("as the take's joint in its role does")).toBeVisible();
});
