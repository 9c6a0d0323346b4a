// Opens a review without holding up the page for long.
import { countFrames, Review } from "#core";
import { inWorker } from "./jobs.js";

/** @import { Files } from "./files.js" */
/** @import { Setup } from "./types.js" */

/** Below these, a worker would take longer to start than the work takes. */
export const LARGE_BYTES = 8 << 20;
const LONG_FRAMES = 5000;
/** A worker must read a long capture again, and this much of it takes as long as labelling a frame. */
const BYTES_PER_FRAME = 500;

/**
 * A large file is tried, and a long take's contacts are labelled, in a worker.
 * @param {string} asked A setup.
 * @param {Files} files
 * @param {string | undefined} known The labels of the review before, which may still hold.
 * @param {(doing: string) => AbortSignal} begin Called if it will take a while.
 */
export async function loadReview(asked, files, known, begin) {
  const { library } = files;
  /** @type {Setup} */
  const setup = JSON.parse(asked);
  const isLarge = setup.inputs?.some(({ sha256 = "" }) => library.size(sha256) > LARGE_BYTES);
  const captureBytes = (setup.inputs ?? []).reduce(
    (sum, { sha256 = "" }) => sum + files.captureSize(sha256),
    0,
  );
  if (!isLarge && countFrames(asked, library) < LONG_FRAMES + captureBytes / BYTES_PER_FRAME)
    return new Review(asked, library, known);
  // A setup that was just made names no side files yet.
  const inputs = library
    .hashes()
    .flatMap((sha256) => library.paths(sha256).map((path) => ({ path, sha256 })));
  const signal = begin("Finding contacts");
  const labels = await inWorker(
    { kind: "labels", setup: asked, known },
    files,
    [{ inputs }],
    signal,
  );
  return new Review(asked, library, labels);
}
