// Does one long job on its own instance of the core, so that the page stays live.
import init, { countClips, explainFlag, fixedFlags, isModule, Library, Review } from "#core";
import {
  addLongCapture,
  asBlob,
  bytesOf,
  isLongCapture,
  lastingCopy,
  sha256Of,
} from "./contents.js";
import { messageOf } from "./errors.js";
import { joinRest } from "./rest.js";
import { withRuns } from "./runs.js";
import { inWorkspace } from "./setups.js";

/** @import { Scan } from "#types" */
/** @import { Copy, Job, Surveyed } from "./jobs.js" */

/**
 * Scans clips of a file, each as it would open, and posts the results as they come.
 * @param {Job & {kind: "survey"}} job
 * @param {Library} library
 */
function survey({ surroundings, file, clips, layer }, library) {
  /** @param {number} clip */
  const setupOf = (clip) =>
    inWorkspace(surroundings, library, (own) => own.setupFor({ file, clip }, true)).result;
  const count = Math.max(1, countClips(JSON.stringify({ inputs: [{ path: file.name }] }), library));
  /** @type {Surveyed[]} */
  const rows = [];
  for (const clip of clips ?? Array(count).keys()) {
    try {
      const review = new Review(setupOf(clip), library);
      const { name, duration = 0 } = review.inspect().clips[clip] ?? {};
      /** @type {Scan} */
      const { checks } = JSON.parse(review.scan(layer ?? review.usualLayer));
      review.free();
      const found = checks
        .flatMap(({ findings }) => findings)
        .filter(({ waived }) => !waived)
        .sort((a, b) => b.severity - a.severity);
      const { check: worst, severity = 0 } = found[0] ?? {};
      const isPartial = checks.some(({ id, reason }) => id === "foot-skate" && reason);
      rows.push({ clip, name, duration, findings: found.length, worst, severity, isPartial });
    } catch (error) {
      rows.push({ clip, error: messageOf(error) });
    }
    if (!isModule(file.name)) postMessage({ partial: rows });
  }
  return rows;
}

/**
 * @param {Job} job
 * @param {Library} library
 */
function run(job, library) {
  if (job.kind === "hash") return sha256Of(job.name, job.blob);
  if (job.kind === "copy") return lastingCopy(job.name, job.blob);
  if (job.kind === "survey") return survey(job, library);
  if (job.kind === "receive")
    return inWorkspace(job.surroundings, library, (own) => own.receive(...job.given));
  if (job.kind === "setups")
    return inWorkspace(job.surroundings, library, (own) =>
      job.takes.map((take) => own.setupFor(take, true)),
    ).result;
  if (job.kind === "explain") return JSON.parse(explainFlag(job.flags, job.id, library));
  if (job.kind === "fixedFlags") return fixedFlags(job.flags, job.setup, library);
  const review = new Review(job.setup, library, job.known);
  try {
    if (job.kind === "labels") return review.labels();
    if (job.kind === "bake") return review.bake(job.name, job.options, job.more, library);
    if (job.kind === "audit") return JSON.parse(review.audit());
    if (job.kind === "fix") {
      // A module's search waits for its runs, which tell their own progress.
      const isQuiet = Boolean(review.inspect().module);
      /** @param {number} partial */
      const tell = (partial) => isQuiet || postMessage({ partial });
      return JSON.parse(review.fix(job.layer, job.flag, job.finding, tell));
    }
    return JSON.parse(job.kind === "scan" ? review.scan(job.layer) : review.findings());
  } finally {
    // It may be opened again, with more runs.
    review.free();
  }
}

/** @returns {Promise<any>} */
const nextMessage = () =>
  new Promise((resolve) =>
    addEventListener("message", ({ data }) => resolve(data), { once: true }),
  );

/**
 * @param {Library} library
 * @param {Copy[]} files
 */
async function addAll(library, files) {
  for (const { name, sha256, content } of files) {
    if (isLongCapture(name, content)) await addLongCapture(library, name, asBlob(content), sha256);
    else {
      const bytes = await bytesOf(name, content);
      library.addCopy(name, sha256, bytes);
      // A long job would otherwise hold each file twice.
      /** @type {ArrayBuffer} */ (bytes.buffer).transfer?.(0);
    }
  }
}

nextMessage().then(async ({ module, rest, files, job, allowed }) => {
  try {
    await init({ module_or_path: module });
    await joinRest(rest);
    const library = new Library();
    await addAll(library, files);
    for (const sha256 of allowed) library.allow(sha256);
    /** @param {string[]} jobs */
    const supply = async (jobs) => {
      postMessage({ jobs, held: library.hashes() });
      const answer = await nextMessage();
      await addAll(library, answer.files);
      return answer.runs;
    };
    postMessage({ result: await withRuns(library, () => run(job, library), supply) });
  } catch (error) {
    postMessage({ error: messageOf(error) });
  }
});
