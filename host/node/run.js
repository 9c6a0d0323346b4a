// node run.js FOLDER: plays FOLDER/module.mjs as FOLDER/job.json asks, and writes FOLDER/tape.
//
// For a file that the job does not list, it prints `{"load": PATH}`, and reads `{"file": NAME}` or `{"error": WORDS}`.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { supervise } from "../supervise.js";

const MOST_HEAP_MB = 2048;
const QUIET_MS = 1500;

/** @param {string} name */
const inFolder = (name) => join(process.argv[2], name);
/** @type {{name: string, request: string, files?: Record<string, string>}} */
const { name, request, files = {} } = JSON.parse(readFileSync(inFolder("job.json"), "utf8"));
const answers = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const showsProgress = process.stderr.isTTY && JSON.parse(request).is_main;

/** @param {string} path */
async function ask(path) {
  process.stdout.write(`\n${JSON.stringify({ load: path })}\n`);
  const { value } = await answers.next();
  const { file, error } = value ? JSON.parse(value) : { file: null, error: `${path} is missing` };
  if (!file) throw new Error(error);
  return file;
}

const bundle = {
  name,
  url: pathToFileURL(inFolder("module.mjs")).href,
  bytes: readFileSync(inFolder("module.mjs")),
};
const tape = await supervise(bundle, request, {
  start(hear, fail) {
    const worker = new Worker(new URL("worker.js", import.meta.url), {
      stdout: true,
      resourceLimits: { maxOldGenerationSizeMb: MOST_HEAP_MB },
    });
    worker.stdout.pipe(process.stderr);
    worker.on("message", hear);
    worker.on("error", (error) => fail(String(error)));
    worker.on("exit", () => fail("it ended its own thread"));
    return { post: (message) => worker.postMessage(message), end: () => worker.terminate() };
  },
  async load(path) {
    const file = Object.hasOwn(files, path) ? files[path] : await ask(path);
    return new Uint8Array(readFileSync(inFolder(file))).buffer;
  },
  log: (line) => console.error(`${name}: ${line.replace(/(?![\n\t])\p{Cc}/gu, " ")}`),
  progress(share) {
    if (!showsProgress || performance.now() < QUIET_MS) return;
    process.stderr.write(
      `\r\x1b[K${share < 1 ? `Running ${name}: ${Math.floor(100 * share)}%` : ""}`,
    );
  },
});
writeFileSync(inFolder("tape"), tape);
process.exit();
