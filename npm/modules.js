// Runs solver modules for the core, each in a Node process of its own.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @import { Library } from "#core" */
/** @typedef {{path: string, sha256: string}} Input */

/**
 * @param {string} script
 * @param {string} argument
 */
const node = (script, argument) =>
  execFileSync(
    process.execPath,
    [fileURLToPath(new URL(`host/node/${script}`, import.meta.url)), argument],
    {
      stdio: ["ignore", "pipe", "inherit"],
      maxBuffer: 1 << 30,
    },
  );

/** @param {string} path Of a module's source. */
export function bundleOf(path) {
  const { bundle, error } = JSON.parse(String(node("bundle.js", path)));
  if (error) throw new Error(`${path}: ${error}`);
  return new TextEncoder().encode(bundle);
}

/**
 * @param {Library} library
 * @param {string} job As the core lists it.
 */
function addRun(library, job) {
  /** @type {{module: Input, pinned: Record<string, Input>, request: string}} */
  const { module, pinned, request } = JSON.parse(job);
  const folder = mkdtempSync(join(tmpdir(), "stillpoint-"));
  /** @type {(name: string, input: Input) => void} */
  const write = (name, { path, sha256 }) => {
    const bytes = library.bytes(sha256);
    if (!bytes)
      throw new Error(`${basename(path)} is missing, or has changed since it was flagged`);
    writeFileSync(join(folder, name), bytes);
  };
  try {
    const loaded = Object.entries(pinned);
    write("module.mjs", module);
    for (const [index, [, input]] of loaded.entries()) write(`input-${index}`, input);
    const files = Object.fromEntries(loaded.map(([path], index) => [path, `input-${index}`]));
    writeFileSync(
      join(folder, "job.json"),
      JSON.stringify({ name: basename(module.path), request, files }),
    );
    node("run.js", folder);
    library.addRun(job, readFileSync(join(folder, "tape")), loaded);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * The core lists the runs that `work` lacks, which is then done again with them.
 * @template T
 * @param {Library} library
 * @param {boolean} mayRun
 * @param {() => T} work
 * @returns {T}
 */
export function withRuns(library, mayRun, work) {
  for (;;) {
    let [result, failure] = /** @type {any[]} */ ([]);
    try {
      result = work();
    } catch (error) {
      failure = error;
    }
    const jobs = library.takeWantedRuns();
    if (jobs.length === 0 && failure) throw failure;
    if (jobs.length === 0) return result;
    if (!mayRun) throw new Error("A solver module is run only with the option `run: true`.");
    for (const job of jobs) addRun(library, job);
  }
}
