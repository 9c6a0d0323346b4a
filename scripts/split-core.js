// Splits the packaged core in two, so that the first frame waits only for the code that it needs.
// web/core/rest.js joins them again.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, rmSync, writeFileSync } from "node:fs";

/**
 * Functions that run only in a worker's job, or on a file's bytes. They go in the second part, with all that only they call.
 * One that is missing here only makes the first part larger. One that the page calls by itself would trap, in the packaged build alone.
 */
const DOORS = [
  /^(review_(scan|findings|audit|fix|bake)|explainFlag|fixedFlags) /,
  /^ufbxi?_/,
  /^stillpoint_formats::(channels|fbx|gltf|research)::(read\w*|contents)$/,
  /^stillpoint_formats::write::\w+::write\b/,
  /^stillpoint_review::checks::(kinds::.*::gauge|gauge::of_passages)(::\{\{closure\}\})?$/,
  /^stillpoint_review::diagnose::(fix::(params::)?fix|origin::.*::measured_under)\b/,
  /^stillpoint_review::export::bake::(character::write|Bake::on_body_of)\b/,
];

const FEATURES = [
  "simd",
  "bulk-memory",
  "nontrapping-float-to-int",
  "reference-types",
  "multivalue",
].map((name) => `--enable-${name}`);

/** @param {string} name As Binaryen escapes it, and with Rust's hash. */
const plain = (name) =>
  name
    .replace(/\\(\w\w)/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/::h\w{16}$/, "");

/** @param {Map<string, string[]>} calls */
function doorsIn(calls) {
  // Functions that are alike are merged under one name, so a trivial closure may serve the page too.
  const isOwn = (/** @type {string} */ name) =>
    !name.includes("closure") || calls.get(name)?.some((called) => called.includes("stillpoint_"));
  const doors = DOORS.flatMap((door) => {
    const named = [...calls.keys()].filter((name) => door.test(plain(name)));
    if (named.length === 0) console.warn(`split-core.js: no function is named as ${door}`);
    return named.filter(isOwn);
  });
  return new Set(doors);
}

/**
 * Each function of the module with those that it calls, and the ones that are exported or called by pointer.
 * @param {string} path
 */
function callGraph(path) {
  const dot = execFileSync("wasm-opt", [path, "--print-call-graph", "--quiet", ...FEATURES], {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  /** @param {RegExp} line */
  const all = (line) => [...dot.matchAll(line)].map((match) => match.slice(1));
  const defined = all(/^ {2}"(.*)" \[style="filled", fillcolor="white"\]/gm);
  /** @type {Map<string, string[]>} */
  const calls = new Map(defined.map(([name]) => [name, []]));
  for (const [caller, called] of all(/^ {2}"(.*)" -> "(.*)";/gm)) calls.get(caller)?.push(called);
  const entries = all(/^ {2}"(.*)" \[style="filled(?:", fillcolor="gray|, rounded)"\]/gm).flat();
  return { calls, entries };
}

/**
 * Rewrites the module, which must still have its names, and puts the rest of it beside it.
 * @param {string} folder
 */
export function splitCore(folder) {
  const [path, list] = [`${folder}/stillpoint-wasm_bg.wasm`, `${folder}/rest.txt`];
  const { calls, entries } = callGraph(path);
  const doors = doorsIn(calls);
  const first = new Set(entries.filter((name) => !doors.has(name)));
  for (const name of first)
    for (const called of calls.get(name) ?? []) if (!doors.has(called)) first.add(called);
  writeFileSync(list, [...calls.keys()].filter((name) => !first.has(name)).join("\n"));
  // The first part's exports name the second, so no cache can pair it with that of another build.
  const hash = createHash("sha256").update(readFileSync(path)).update(readFileSync(list));
  const rest = `rest-${hash.digest("hex").slice(0, 8)}`;
  execFileSync("wasm-split", [
    path,
    ...["--split-funcs", `@${list}`, "--no-placeholders", "--export-prefix", `${rest}:`],
    ...["-o1", path, "-o2", `${folder}/${rest}.wasm`, ...FEATURES],
  ]);
  rmSync(list);
}
