import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as core from "#core";
import { bundleOf, withRuns } from "./modules.js";

core.initSync({ module: readFileSync(new URL("core_bg.wasm", import.meta.url)) });

/**
 * @typedef {{
 *   id: string, frame: number | string, end?: number | string | null, joint?: string | null,
 *   note: string, status: "open" | "resolved", hash?: string | null, [field: string]: unknown,
 * }} Flag As the flags file has it. A frame above 2^53 - 1 is a decimal string.
 * @typedef {{id: string, hash: string, reproduced: boolean}} Replay
 * @typedef {{
 *   id: string, reproduced: boolean, pose_gap_m: number | null, origin: string, summary: string,
 *   [evidence: string]: unknown,
 * }} Explanation As `stillpoint explain --json` gives it.
 */

/**
 * @typedef {object} Flags
 * @property {Flag[]} flags
 * @property {(id: string) => Replay} replay Plays up to a flag's frame, and gives the hash there.
 * @property {(id: string) => Explanation} explain Says what is wrong at a flag, and where it comes from.
 * @property {() => void} close Frees the inputs.
 */

/** @param {string} path */
const isFile = (path) => statSync(path, { throwIfNoEntry: false })?.isFile();

/**
 * Opens a flags file with the inputs that it names, or a zip of both.
 * @param {string} path
 * @param {{inputs?: string, run?: boolean}} [options] `inputs` is a folder in or below which to find moved
 *   inputs, by name. `run` lets the solver modules that the flags name be run. They are code, and can do all that you can.
 * @returns {Flags}
 */
export function openFlags(path, { inputs, run = false } = {}) {
  const [bytes, library] = [readFileSync(path), new core.Library()];
  const text = core.readFlags(path, bytes, library);
  const named = core.pathsInFlags(path, bytes).map((input) => resolve(dirname(path), input));
  const names = new Set(named.map((input) => basename(input)));
  // A module's bundle is kept beside its flags.
  const kept = join(dirname(path), "inputs");
  const folders = [
    ...(named.some(core.isModule) && existsSync(kept) ? [kept] : []),
    ...(inputs ? [inputs] : []),
  ];
  const moved = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  for (const input of [...moved.filter((input) => names.has(basename(input))), ...named])
    if (isFile(input)) library.add(basename(input), readFileSync(input));

  /** @type {{flags: Flag[], setups: Record<string, {inputs?: {path: string, sha256?: string}[]}>}} */
  const { flags, setups } = JSON.parse(text);
  const modules = Object.values(setups)
    .flatMap((setup) => setup.inputs ?? [])
    .filter(({ path }) => run && core.isModule(path));
  for (const { path: name, sha256 = "" } of modules) {
    library.allow(sha256);
    const source = named.find((input) => basename(input) === name && isFile(input));
    if (source && library.paths(sha256).length === 0)
      library.allow(library.add(name, bundleOf(source)));
  }
  return {
    flags,
    replay(id) {
      const review = withRuns(
        library,
        run,
        () => new core.Review(core.setupOfFlag(text, id), library),
      );
      try {
        const flag = /** @type {Flag} */ (flags.find((flag) => flag.id === id));
        review.seek(BigInt(flag.frame));
        const hash = review.hash();
        return { id, hash, reproduced: hash === flag.hash };
      } finally {
        review.free();
      }
    },
    explain: (id) =>
      JSON.parse(withRuns(library, run, () => core.explainFlag(text, id, library))).flags[0],
    close: () => library.free(),
  };
}
