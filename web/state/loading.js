// Opens a review without holding up the page for long.
import { countFrames, isModule, Review } from "../core/index.js";
import { bareName, filesIn } from "../core/setups.js";

/** @import { NamedFile } from "#types" */
/** @import { Files } from "../platform/files.js" */
/** @import { Status } from "./status.js" */

/** Below these, a worker would take longer to start than the work takes. */
export const LARGE_BYTES = 8 << 20;
const LONG_FRAMES = 5000;
/** A worker must read a long capture again, and this much of it takes as long as labelling a frame. */
const BYTES_PER_FRAME = 500;

/**
 * A large file is tried, a long take's contacts are labelled, and a solver module is run, in a worker.
 * @param {string} asked A setup.
 * @param {NamedFile[]} needs Side files and the like, which it may not name.
 * @param {Files} files
 * @param {string | undefined} known The labels of the review before, which may still hold.
 * @param {Pick<Status, "busyWith">} status
 */
export async function loadReview(asked, needs, files, known, status) {
  const [{ library }, inputs] = [files, filesIn(JSON.parse(asked))];
  await files.recall([...needs, ...inputs]);
  const names =
    JSON.parse(asked).inputs?.map((/** @type {{path: string}} */ { path }) => path) ?? [];
  const module = names.find(isModule);
  if (module) {
    files.modules.checkAreAllowed(inputs.filter(({ name }) => isModule(name)));
    return status.busyWith(`Running ${bareName(module)}`, (signal, progress) =>
      files.withRuns(() => new Review(asked, library, known), signal, progress),
    );
  }
  const isLarge = inputs.some(({ sha256 }) => library.size(sha256) > LARGE_BYTES);
  const captureBytes = inputs.reduce((sum, { sha256 }) => sum + files.captureSize(sha256), 0);
  if (!isLarge && countFrames(asked, library) < LONG_FRAMES + captureBytes / BYTES_PER_FRAME)
    return new Review(asked, library, known);
  // A setup that was just made names no side files yet.
  const labels = await status.busyWith("Finding contacts", (signal) =>
    files.inWorker({ kind: "labels", setup: asked, known }, files.inMemory, signal),
  );
  return new Review(asked, library, labels);
}
