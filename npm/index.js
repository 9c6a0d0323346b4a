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
 * @typedef {object} BakeOptions As those of `stillpoint bake`.
 * @property {"glb" | "fbx" | "bvh" | "vrma" | "npy"} [format] By default, "glb".
 * @property {number | string} [clip] An index from 0, a name, or "all".
 * @property {[number, number]} [frames] The first and the last.
 * @property {boolean} [loop]
 * @property {"keep" | "extract" | "in-place"} [rootMotion]
 * @property {boolean} [noMesh]
 * @property {number} [reduceMm]
 */

/**
 * @typedef {{
 *   bytes: Uint8Array, frames: number, warnings: string[], [field: string]: unknown,
 * }} Baked The file, and what `stillpoint bake --json` says of it.
 */

/**
 * @typedef {object} Flags
 * @property {Flag[]} flags
 * @property {(id: string) => Replay} replay Plays up to a flag's frame, and gives the hash there.
 * @property {(id: string) => Explanation} explain Says what is wrong at a flag, and where it comes from.
 * @property {(id: string, options?: BakeOptions) => Baked} bake The solved motion of the take and settings that a flag was made on.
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
    bake: (id, options) =>
      withRuns(library, run, () => bakeSetup(core.setupOfFlag(text, id), library, options)),
    close: () => library.free(),
  };
}

/**
 * Bakes the solved motion of a motion file, or of a *.setup.json that names its inputs.
 * @param {string} path
 * @param {BakeOptions & {character?: string}} [options] `character` is a file to retarget a motion file onto.
 * @returns {Baked}
 */
export function bake(path, { character, ...options } = {}) {
  const isSetup = /\.json$/i.test(path);
  if (isSetup && character) throw new Error(`${path}: a setup names its own character.`);
  const text = isSetup
    ? readFileSync(path, "utf8")
    : JSON.stringify({
        inputs: [path, character ?? []].flat().map((path) => ({ path })),
        actors: [character ? { character: { input: 1 } } : {}],
      });
  const library = new core.Library();
  try {
    for (const { path: name } of JSON.parse(text).inputs ?? []) {
      if (core.isModule(name))
        throw new Error(`${name}: a solver module is baked from a flag, with \`openFlags\`.`);
      const input = isSetup ? resolve(dirname(path), name) : name;
      const bytes = readFileSync(input);
      library.add(name, bytes);
      for (const side of /\.gltf$/i.test(name) ? sideFilesOf(bytes) : besideArrays(name))
        if (isFile(join(dirname(input), side)))
          library.add(
            name.replace(/[^/]*$/, () => side),
            readFileSync(join(dirname(input), side)),
          );
    }
    return bakeSetup(text, library, options);
  } finally {
    library.free();
  }
}

/**
 * What a motion model may have left beside its output: the statistics of its features, and its prompt.
 * @param {string} name
 */
const besideArrays = (name) =>
  /\.(np[yz]|pkl|pt)$/i.test(name)
    ? ["Mean.npy", "Std.npy", "mean.npy", "std.npy", "meta.json"]
    : [];

/**
 * The paths of a glTF's buffers and images. Of a damaged one, the core says what is wrong.
 * @param {Buffer} gltf
 * @returns {string[]}
 */
function sideFilesOf(gltf) {
  try {
    const { buffers = [], images = [] } = JSON.parse(new TextDecoder().decode(gltf));
    const uris = [...buffers, ...images].flatMap(({ uri }) => uri ?? []);
    return uris.filter((uri) => !uri.includes(":")).map(decodeURIComponent);
  } catch {
    return [];
  }
}

/**
 * @param {string} text Of a setup.
 * @param {core.Library} library
 * @param {BakeOptions} [options]
 * @returns {Baked}
 */
function bakeSetup(text, library, options = {}) {
  const { format = "glb", clip, frames, loop, rootMotion, noMesh, reduceMm, ...others } = options;
  for (const name of Object.keys(others)) throw new Error(`There is no option \`${name}\`.`);
  const [first, ...more] =
    clip === "all"
      ? core.eachClip(text, library)
      : [clip === undefined ? text : core.withClip(text, clip)];
  const review = new core.Review(first, library);
  try {
    const asked = { frames, loop, root_motion: rootMotion, no_mesh: noMesh, reduce_mm: reduceMm };
    // That leaves out what is undefined.
    const [bytes, json] = review.bake(
      `baked.${format}`,
      JSON.parse(JSON.stringify(asked)),
      more,
      library,
    );
    const report = JSON.parse(json);
    return { ...report, bytes, warnings: [...review.inspect().warnings, ...report.warnings] };
  } finally {
    review.free();
  }
}
