// Runs the commands that the manual and `--help` show, on sample files of the names that they use.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "@playwright/test";
import { BINARY, cli, inFolder, start, WALK } from "../browser/reviewer.js";

const PAGES = [
  "README.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
/** The test run itself does these, here or in install.spec.js. Benchmarks and fuzzing are no tests. */
const ELSEWHERE =
  /^(\.\/x (test|install|package|bench)|cargo install|npm install|tar )|wasm-pack test|cargo fuzz/;

/** Makes the sample files, and returns the id of the flag in `review.flags.json`. */
function makeSamples() {
  for (const name of ["walk.bvh", "takes/walk.bvh", "exports/walk.bvh"])
    cpSync(WALK, inFolder(name));
  cpSync("flags", inFolder("flags"), { recursive: true });
  symlinkSync(resolve("examples"), inFolder("examples"));
  for (const name of ["results.npy", "outputs/results.npy"])
    cpSync("examples/samples/results.npy", inFolder(name));
  const research = {
    "amass.npz": "amass.npz",
    "SMPLH_MALE.npz": "body_model.npz",
  };
  for (const [name, own] of Object.entries(research))
    cpSync(`tests/cases/research/${own}`, inFolder(name));
  cli("morph", "solve", "mannequin", "-o", inFolder("hero.glb"));
  cli("inspect", "demo", "--save-setup", inFolder("hero.setup.json"));
  cli("inspect", inFolder("walk.bvh"), "--save-setup", inFolder("tuned.setup.json"));
  execFileSync("node", ["examples/three-recorder/app.js", WALK, inFolder()]);
  const flag = (file) =>
    cli(
      "flag",
      "add",
      inFolder(file),
      "--input",
      inFolder("walk.bvh"),
      "--frame",
      50,
      "--note",
      "slides",
    );
  flag("flags/walk.flags.json");
  return flag("review.flags.json").id;
}

/** Each command of a page, with the lines that it is shown to print. */
function commandsOf(page) {
  const blocks = readFileSync(page, "utf8")
    .replaceAll(/\\\n/g, "")
    .replaceAll(/^ {3}(?=```|stillpoint |\.\/x |\$ )/gm, "")
    .matchAll(/```(sh|console)\n(.*?)\n```/gs);
  return [...blocks].flatMap(([, kind, text]) =>
    (kind === "sh" ? text.split("\n") : text.split(/^\$ /m).slice(1)).map((entry) => {
      const [line, ...shown] = entry.trim().split("\n");
      return { line: line.replace(/\s+#.*/, ""), shown };
    }),
  );
}

function examplesOf(...words) {
  const help = execFileSync(BINARY, [...words, "--help"], { encoding: "utf8" });
  const listed = help.match(/Commands:\n(.*?)\n\n/s)?.[1].match(/(?<=^ {2})(?!help)\w+/gm);
  const examples = help.match(/(?<=^ {2})stillpoint .*/gm);
  expect(examples, `stillpoint ${words.join(" ")} has examples`).not.toBeNull();
  return [...examples, ...(listed ?? []).flatMap((name) => examplesOf(...words, name))];
}

async function run({ line, shown = [] }, id) {
  const cwd = inFolder();
  const [, program, input] = line.match(/^(stillpoint open|\.\/x start)(.*)/) ?? [];
  if (program) {
    const [path, word] = program === "./x start" ? [resolve("x"), "start"] : [BINARY, "open"];
    const { server, address } = await start(path, input.split(" ").filter(Boolean), { cwd }, word);
    const { ok } = await fetch(address).finally(() => server.kill());
    return expect(ok, line).toBe(true);
  }
  const script = `stillpoint() { "${BINARY}" "$@"; }; ${line.replace(" ID", ` ${id}`)}`;
  // An agent says hello and leaves.
  const params = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "test", version: "1" },
  };
  const hello = [{ id: 1, method: "initialize", params }, { method: "notifications/initialized" }];
  const stdin = hello
    .map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
    .join("");
  const { status, stdout, stderr } = spawnSync("sh", ["-c", script], {
    cwd,
    input: stdin,
    encoding: "utf8",
  });
  expect(/ scan | audit .*solver.js/.test(line) ? [0, 1] : [0], `${line}\n${stderr}`).toContain(
    status,
  );
  for (const part of shown.flatMap((text) => text.split("...")))
    expect(stdout).toContain(part.trim());
}

for (const page of PAGES) {
  const commands = commandsOf(page).filter(({ line }) => !ELSEWHERE.test(line));
  if (commands.length > 0)
    test(`the commands in ${page} work @release`, async () => {
      // It may have everything to build.
      if (commands.some(({ line }) => line.startsWith("./x start"))) test.setTimeout(1_200_000);
      const id = makeSamples();
      for (const command of commands) await run(command, id);
    });
}

test("every command's help has examples, and they work @release", async () => {
  const id = makeSamples();
  for (const line of new Set(examplesOf())) await run({ line }, id);
});

test("every link in the manual leads to a file, and to a heading in it @release", () => {
  const anchor = (heading) =>
    heading
      .replace(/^#+ /, "")
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].flatMap(
      ([link, file, heading]) => {
        const path = file ? join(dirname(page), file) : page;
        const headings = () =>
          readFileSync(path, "utf8")
            .match(/^#+ .*/gm)
            .map(anchor);
        return existsSync(path) && (!heading || headings().includes(heading))
          ? []
          : [`${page}: ${link}`];
      },
    ),
  );
  expect(broken).toEqual([]);
});
