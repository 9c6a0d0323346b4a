// Solver modules in a test's own folder, which finds the project's node_modules above it.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { BINARY, inFolder } from "./reviewer.js";

export const DANCER = "dancer.solver.js";

export function copyExample() {
  cpSync("examples/live-solver", inFolder(), {
    recursive: true,
    filter: (path) => !/node_modules|dist/.test(path),
  });
  return inFolder(DANCER);
}

export function edit(name, from, to) {
  const text = readFileSync(inFolder(name), "utf8");
  if (!text.includes(from)) throw new Error(`${name} lacks ${from}`);
  writeFileSync(inFolder(name), text.replace(from, to));
}

/** A module of the example's clip, and then a stage for each of `steps`, which see `bones`, `time` and `dt`. */
export function withStages(steps, { before = "", more = "", duration = 2 } = {}) {
  copyExample();
  const stages = Object.entries(steps).map(
    ([name, code]) => `{ name: "${name}", step(dt) { const { time } = clip.mixer; ${code} } },`,
  );
  const lines = [
    'import * as THREE from "three";',
    'import { makeBody } from "./src/body.js"; import { ClipPlayer } from "./src/clip.js";',
    "export default async function create({ load }) {",
    `const { root, bones } = makeBody(); const clip = new ClipPlayer(root, Object.values(bones)); ${before}`,
    `return { root, duration: ${duration}, ${more} stages: [{ name: "clip", base: true, step: (dt) => clip.update(dt) },`,
    ...stages,
    "] }; }",
  ];
  writeFileSync(inFolder("own.solver.js"), lines.join("\n"));
  return inFolder("own.solver.js");
}

export const run = (...args) =>
  spawnSync(BINARY, args.map(String), { cwd: inFolder(), encoding: "utf8", maxBuffer: 1 << 28 });

export function json(...args) {
  const { stdout, stderr } = run(...args, "--json");
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

export const findings = (...args) =>
  json("scan", ...args).takes[0].checks.flatMap((check) => check.findings);

/** The stages that fail a part of an audit. */
export const failing = (checks) => checks.filter(({ ok }) => !ok).map(({ corrector }) => corrector);
