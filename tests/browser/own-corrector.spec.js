// A team's own `stillpoint`, from examples/own-corrector, with its faulty corrector `lift`.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect } from "@playwright/test";
import { connect } from "./agent.js";
import { BINARY, inFolder, test, WALK } from "./reviewer.js";

async function findsAndMendsItsFault(binary) {
  const env = { ...process.env, STILLPOINT_PAGE: "" };
  const run = (program, ...args) =>
    spawnSync(program, args, { cwd: inFolder(), env, encoding: "utf8", timeout: 60_000 });
  const own = (...args) => JSON.parse(run(binary, ...args, "--json").stdout);
  const take = [WALK, "--character", "mannequin"];
  const blamed = (...args) =>
    own("scan", ...take, ...args)
      .takes[0].checks.flatMap(({ findings }) => findings)
      .filter(({ origin }) => origin === "solver:lift");

  const pops = blamed("-o", "lift.flags.json").map(({ check, start, end }) => [check, start, end]);
  expect(pops).toEqual([["pop", 30, 90]]);
  const answer = own("explain", "lift.flags.json").flags.find(({ frame }) => frame === 30);
  expect(answer).toMatchObject({ origin: "solver:lift", reproduced: true });
  expect(answer.summary).toContain("gone with `lift` off");
  expect(answer.correctors.map(({ corrector }) => corrector)).toContain("lift");

  expect(blamed("--off", "lift")).toEqual([]);
  const gently = ["--set", "correctors.lift.lag_s=0.3"];
  expect(blamed(...gently)).toEqual([]);
  const [tried] = own("explain", "lift.flags.json", "--flag", answer.id, ...gently).flags;
  expect(tried.after.status).toBe("fixed");
  const hash = (...args) => own("pose", ...args, "--frame", "60").hash;
  expect(hash(...take, ...gently)).not.toBe(hash(...take));
  expect(hash(...take, "--off", "lift")).toBe(
    JSON.parse(run(BINARY, "pose", ...take, "--frame", "60", "--json").stdout).hash,
  );

  own("checkpoint", "save", ...take, "--frame", "40", "-o", "lift.checkpoint.json");
  expect(hash("lift.checkpoint.json")).toBe(hash(...take));
  expect(own("audit", ...take).frozen.at(-1)).toMatchObject({ corrector: "lift", ok: true });
  expect(run(binary, "schema", "setup").stdout).toContain("How long the hand takes");
  expect(run(binary, "open", ...take, "--port", "0", "--no-browser").stderr).toContain(
    "lacks `lift`",
  );
  expect(run(BINARY, "explain", "lift.flags.json").stderr).toContain("no corrector `lift`");

  const agent = await connect(binary, "lift.flags.json");
  try {
    expect(JSON.stringify(await agent.client.listTools())).toContain(
      "hand, lift, repair, a solver",
    );
    const { flags } = await agent.json("try_settings", { id: answer.id, off: ["lift"] });
    expect(flags).toMatchObject([
      { origin: "solver:lift", after: expect.stringMatching(/^fixed/) },
    ]);
  } finally {
    await agent.client.close();
  }
}

test("a team's own binary blames, tunes and replays its own corrector", () =>
  findsAndMendsItsFault(join(dirname(BINARY), "examples/own-stillpoint")));

test("so it does when it is built outside the checkout @release", async () => {
  test.setTimeout(1_800_000);
  const [cwd, target] = [
    mkdtempSync(join(tmpdir(), "stillpoint-")),
    resolve("target/own-corrector"),
  ];
  try {
    cpSync("examples/own-corrector/src", join(cwd, "src"), { recursive: true });
    cpSync("Cargo.lock", join(cwd, "Cargo.lock"));
    const manifest = readFileSync("examples/own-corrector/Cargo.toml", "utf8");
    expect(manifest.match(/^stillpoint/gm)).toHaveLength(1);
    writeFileSync(join(cwd, "Cargo.toml"), manifest.replace("../..", resolve(".")));
    const quickly = ["--config", "profile.dev.debug=false", "--target-dir", target];
    execFileSync("cargo", ["build", ...quickly], { cwd, stdio: "pipe" });
    await findsAndMendsItsFault(join(target, "debug/own-stillpoint"));
  } finally {
    rmSync(cwd, { recursive: true });
  }
});
