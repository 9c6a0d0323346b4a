// Does one long job on its own instance of the core, so that the page stays live.
import init, { explainFlag, Library, Review } from "#core";
import { messageOf } from "./errors.js";

/** @import { Job } from "./jobs.js" */

/**
 * @param {Job} job
 * @param {Library} library
 */
function run(job, library) {
  if (job.kind === "explain") return explainFlag(job.flags, job.id, library);
  const review = new Review(job.setup, library);
  return job.kind === "scan" ? review.scan(job.layer) : review.findings();
}

addEventListener("message", async ({ data: { module, files, job } }) => {
  try {
    await init({ module_or_path: module });
    const library = new Library();
    for (const { name, bytes } of files) library.add(name, bytes);
    postMessage({ json: run(job, library) });
  } catch (error) {
    postMessage({ error: messageOf(error) });
  }
});
