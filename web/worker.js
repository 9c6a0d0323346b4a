// Does one long job on its own instance of the core, so that the page stays live.
import init, { countClips, explainFlag, Library, Review, withFiles } from "#core";
import {
  addLongCapture,
  asBlob,
  bytesOf,
  isLongCapture,
  lastingCopy,
  sha256Of,
} from "./contents.js";
import { messageOf } from "./errors.js";
import { bareName, takeOf, usualLayer, withClip, withNextTake } from "./takes.js";

/** @import { Job } from "./jobs.js" */
/** @import { Scan, Surveyed } from "./types.js" */

/**
 * Scans each clip of a file, and posts the results as they come.
 * @param {Job & {kind: "survey"}} job
 * @param {Library} library
 */
function survey({ from, name, isOpen, layer }, library) {
  const setup = isOpen ? from.asked : withNextTake(from, name, library);
  // A body with no motion is no take.
  if (takeOf(JSON.parse(setup)).name !== bareName(name)) return [];
  /** @type {Surveyed[]} */
  const rows = [];
  for (let clip = 0, count = countClips(setup, library); clip < count; clip++) {
    try {
      const review = new Review(withClip(setup, clip), library);
      const inspection = review.inspect();
      /** @type {Scan} */
      const { checks } = JSON.parse(review.scan(layer ?? usualLayer(inspection)));
      review.free();
      const found = checks
        .flatMap(({ findings }) => findings)
        .sort((a, b) => b.severity - a.severity);
      const { name, duration } = inspection.clips[clip];
      rows.push({
        clip,
        name,
        duration,
        findings: found.length,
        worst: found[0]?.check,
        severity: found[0]?.severity ?? 0,
      });
    } catch (error) {
      rows.push({ clip, error: messageOf(error) });
    }
    postMessage({ partial: rows });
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
  if (job.kind === "sort") return withFiles(job.setup, job.names, job.isHumanoid, library);
  if (job.kind === "explain") return JSON.parse(explainFlag(job.flags, job.id, library));
  const review = new Review(job.setup, library, job.known);
  if (job.kind === "labels") return review.labels();
  return JSON.parse(job.kind === "scan" ? review.scan(job.layer) : review.findings());
}

addEventListener("message", async ({ data: { module, files, job } }) => {
  try {
    await init({ module_or_path: module });
    const library = new Library();
    for (const { name, sha256, content } of files) {
      if (isLongCapture(name, content))
        await addLongCapture(library, name, asBlob(content), sha256);
      else {
        const bytes = await bytesOf(name, content);
        library.addCopy(name, sha256, bytes);
        // A long job would otherwise hold each file twice.
        /** @type {ArrayBuffer} */ (bytes.buffer).transfer?.(0);
      }
    }
    postMessage({ result: await run(job, library) });
  } catch (error) {
    postMessage({ error: messageOf(error) });
  }
});
