// Each artefact is installed outside the checkout, and does the main job from there.
import { execFileSync, spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { cli, test as reviewing, start, WALK } from "../browser/reviewer.js";

const TARGET = resolve(process.env.CARGO_TARGET_DIR ?? "target");
/** As a user has it: with nothing of pixi's, and none of the project's settings. */
const PLAIN = Object.fromEntries(
  Object.entries(process.env).flatMap(([name, value]) => {
    const parts = value.split(":").filter((part) => !part.includes(".pixi"));
    const isOurs =
      /^(FORCE_COLOR|PIXI|CONDA|INIT_CWD|CARGO_TARGET|(CMAKE|DEBUG)_|(C|CPP|CXX|LD)FLAGS)/.test(
        name,
      );
    const isTool = /conda-(linux|darwin)|^(llvm-|clang)/.test(value);
    return isOurs || isTool || parts.length === 0 ? [] : [[name, parts.join(":")]];
  }),
);

const test = reviewing.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  away: async ({}, use) => {
    const cwd = mkdtempSync(join(tmpdir(), "stillpoint-"));
    copyFileSync(WALK, join(cwd, "walk.bvh"));
    const run = (program, ...args) =>
      execFileSync(program, args, { cwd, env: PLAIN, encoding: "utf8", stdio: "pipe" });
    await use({ cwd, run, path: (...names) => join(cwd, ...names) });
    rmSync(cwd, { recursive: true });
  },
});

function artefact(pattern) {
  const folder = join(TARGET, "package");
  return join(
    folder,
    readdirSync(folder).find((name) => pattern.test(name)),
  );
}

const hashAt = (frame) => cli("pose", WALK, "--frame", frame).hash;

async function reviewAndExplain(binary, { cwd, run }, reviewer) {
  const { server, address } = await start(binary, ["walk.bvh"], { cwd, env: PLAIN });
  try {
    await reviewer.visit(address);
    await reviewer.seek(50);
    await reviewer.flag("the foot slides");
    await expect.poll(() => existsSync(join(cwd, "flags/walk.flags.json"))).toBe(true);
    expect((await reviewer.state()).hash).toBe(hashAt(50));
    const { flags } = JSON.parse(run(binary, "explain", "flags/walk.flags.json", "--json"));
    expect(flags).toMatchObject([{ reproduced: true, origin: "source" }]);
    await reviewer.page.close();
  } finally {
    server.kill();
  }
}

test("the archive's binary needs nothing of the build @release", async ({ away, reviewer }) => {
  away.run("tar", "-xzf", artefact(/\d-(?!site).*\.tar\.gz$/), "--strip-components=1");
  expect(readFileSync(away.path("stillpoint")).includes(process.cwd())).toBe(false);
  expect(away.run("./stillpoint", "--version")).toMatch(/^stillpoint \d+\.\d+\.\d+\n$/);
  for (const reader of ["capture", "research", "solver"]) {
    const text = readFileSync(away.path(`docs/walkthrough-${reader}.md`), "utf8");
    for (const [, path] of text.matchAll(/\]\(\.\.\/([^)#]+)/g))
      expect(existsSync(away.path(path)), path).toBe(true);
  }
  const complete =
    "source completions/stillpoint.bash; COMP_WORDS=(stillpoint exp); COMP_CWORD=1; _stillpoint stillpoint exp; echo $COMPREPLY";
  expect(away.run("bash", "-c", complete)).toBe("explain\n");
  await reviewAndExplain(away.path("stillpoint"), away, reviewer);
});

test("`./x install` puts a binary with its page where it is told @release", async ({
  away,
  reviewer,
}) => {
  expect(away.run(resolve("x"), "install", "bin")).toContain("Add that folder to your PATH");
  await reviewAndExplain(away.path("bin/stillpoint"), away, reviewer);
});

test("the site works from a sub-path of a server that sets no header but the type @release", async ({
  away,
  page,
  reviewer,
}) => {
  away.run("tar", "-xzf", artefact(/site/), "--strip-components=1");
  const types = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".html": "text/html",
    ".wasm": "application/wasm",
  };
  const server = createServer(({ url }, response) => {
    const [, name] = url.match(/^\/tools\/review\/([\w.-]*)$/) ?? [];
    const path = away.path(name || "index.html");
    if (name === undefined || !existsSync(path)) return response.writeHead(404).end();
    response
      .setHeader("content-type", types[extname(path)] ?? "image/svg+xml")
      .end(readFileSync(path));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  try {
    await reviewer.visit(`http://127.0.0.1:${server.address().port}/tools/review/`);
    await reviewer.choose("Open…", WALK);
    await reviewer.seek(50);
    await reviewer.flag("the foot slides");
    await expect(page.locator(".explanation .summary")).toContainText("slides");
    expect(await reviewer.flags()).toMatchObject([{ hash: hashAt(50) }]);
  } finally {
    server.close();
  }
});

test("the npm package's example replays and explains a flag, and passes its types @release", ({
  away,
}) => {
  const flags = away.path("review.flags.json");
  cli("flag", "add", flags, "--input", away.path("walk.bvh"), "--frame", 50, "--note", "slides");
  writeFileSync(away.path("package.json"), '{ "type": "module" }');
  const npm = (...args) => execFileSync("npm", args, { cwd: away.cwd });
  npm("install", "--offline", "--no-audit", artefact(/\.tgz$/));
  const [, example] = readFileSync(away.path("node_modules/stillpoint/README.md"), "utf8").match(
    /```js\n([^`]*)```/,
  );
  writeFileSync(away.path("example.js"), example);
  const [{ origin, summary }] = cli("explain", flags).flags;
  expect(away.run(process.execPath, "example.js")).toBe(`slides true ${origin} ${summary}\n`);

  const typeErrors = (source) => {
    writeFileSync(away.path("typed.ts"), source);
    return String(
      spawnSync(
        resolve("node_modules/.bin/tsc"),
        ["--noEmit", "--strict", "--module", "nodenext", "typed.ts"],
        { cwd: away.cwd },
      ).stdout,
    );
  };
  expect(typeErrors(example)).toBe("");
  expect(typeErrors(example.replace(".reproduced", ".repeated"))).toContain("repeated");

  rmSync(away.path("walk.bvh"));
  expect(() => away.run(process.execPath, "example.js")).toThrow(/walk.bvh is missing/);
  copyFileSync(WALK, away.path("node_modules/walk.bvh"));
  writeFileSync(away.path("example.js"), example.replace('.json"', '.json", { inputs: "." }'));
  expect(away.run(process.execPath, "example.js")).toContain("slides true");
});

test("the npm package bakes what the command does @release", ({ away }) => {
  writeFileSync(away.path("package.json"), '{ "type": "module" }');
  execFileSync("npm", ["install", "--offline", "--no-audit", artefact(/\.tgz$/)], {
    cwd: away.cwd,
  });
  writeFileSync(
    away.path("bake.js"),
    `import { writeFileSync } from "node:fs";
    import { bake } from "stillpoint";
    writeFileSync("node.fbx", bake(process.argv[2], JSON.parse(process.argv[3])).bytes);`,
  );
  const [hero, reed] = ["tests/cases/root_motion_character.gltf", "flags/inputs/reed.gltf"].map(
    (path) => resolve(path),
  );
  for (const [input, options, words] of [
    [
      WALK,
      { character: hero, frames: [5, 99], loop: true, rootMotion: "extract" },
      ["--character", hero, ..."--frames 5..99 --loop --root-motion extract".split(" ")],
    ],
    [reed, { clip: "all" }, ["--clip", "all"]],
  ]) {
    away.run(process.execPath, "bake.js", input, JSON.stringify({ ...options, format: "fbx" }));
    cli("bake", input, ...words, "-o", away.path("cli.fbx"));
    expect(readFileSync(away.path("node.fbx")).equals(readFileSync(away.path("cli.fbx")))).toBe(
      true,
    );
  }
});

test("the npm package runs a solver module only when it is told to @release", ({ away }) => {
  const [flags, zip] = [away.path("d.flags.json"), away.path("d.zip")];
  const module = "examples/live-solver/dancer.solver.js";
  cli("flag", "add", flags, "--input", module, "--frame", 301, "--note", "the head snaps");
  cli("flag", "export", flags, "-o", zip);
  writeFileSync(away.path("package.json"), '{ "type": "module" }');
  execFileSync("npm", ["install", "--offline", "--no-audit", artefact(/\.tgz$/)], {
    cwd: away.cwd,
  });
  writeFileSync(
    away.path("own.js"),
    `import { openFlags } from "stillpoint";
    const review = openFlags(process.argv[2], { run: process.argv[3] === "run" });
    const { origin, reproduced } = review.explain(review.flags[0].id);
    console.log(origin, reproduced);`,
  );
  expect(away.run(process.execPath, "own.js", zip)).toBe("solver:look false\n");
  for (const file of [zip, flags])
    expect(away.run(process.execPath, "own.js", file, "run")).toBe("solver:look true\n");
});

test("`cargo install --git` serves the page and gives the same hashes, with or without it @release", async ({
  away,
  reviewer,
}) => {
  test.setTimeout(1_800_000);
  const hasOwnCargo = spawnSync("cargo", ["--version"], { env: PLAIN }).status === 0;
  // Only the C code is optimised, since it alone is built differently here, and the rest would take ten minutes.
  const quickly = [
    "--debug",
    "--config",
    "profile.dev.opt-level=0",
    "--config",
    "profile.dev.package.ufbx.opt-level=3",
    // As in an optimised build, the page then goes into the binary.
    "--config",
    "profile.dev.debug-assertions=false",
  ];
  const install = [
    "install",
    "--locked",
    "--git",
    pathToFileURL(".").href,
    "stillpoint",
    "--root",
    ".",
  ];
  // Cargo would take what it has built from an earlier commit for this one's.
  const built = join(TARGET, "installed/debug/.fingerprint");
  for (const name of existsSync(built) ? readdirSync(built) : [])
    if (name.startsWith("stillpoint")) rmSync(join(built, name), { recursive: true });
  const installWith = (...options) =>
    execFileSync(
      "cargo",
      [...install, ...quickly, ...options, "--target-dir", join(TARGET, "installed")],
      { cwd: away.cwd, env: hasOwnCargo ? PLAIN : process.env, stdio: "pipe" },
    );
  installWith();
  await reviewAndExplain(away.path("bin/stillpoint"), away, reviewer);

  installWith("--no-default-features", "--force");
  const corpus = process.env.STILLPOINT_CORPUS;
  const real = corpus
    ? ["fbx/pab_run.fbx", "fbx/kenney_character.fbx"].map((name) => join(corpus, name))
    : [];
  for (const take of [WALK, resolve("crates/formats/tests/inputs/arm.fbx"), ...real]) {
    const last = String(Math.min(9, cli("inspect", take).frames - 1));
    const { hash } = JSON.parse(
      away.run("bin/stillpoint", "pose", take, "--frame", last, "--json"),
    );
    expect(hash, take).toBe(cli("pose", take, "--frame", last).hash);
  }
  expect(() =>
    away.run("bin/stillpoint", "open", "walk.bvh", "--no-browser", "--port", "0"),
  ).toThrow(/To get the page, run `.\/x install`/);
});
