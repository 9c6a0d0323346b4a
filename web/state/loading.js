// Opens a review without holding up the page for long.
import { countFrames, EarlySource, isModule, Review } from "../core/index.js";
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
 * Meanwhile, a long capture that is new on screen shows its source.
 * @param {string} asked A setup.
 * @param {NamedFile[]} needs Side files and the like, which it may not name.
 * @param {Files} files
 * @param {{known?: string, isNewTake: boolean}} before `known` is the labels of the review before, which may still hold.
 * @param {Pick<Status, "busyWith">} status
 * @returns {Promise<{review: Review, frame?: number}>} With the frame that its source was left on.
 */
export async function loadReview(asked, needs, files, { known, isNewTake }, status) {
  const [{ library }, inputs] = [files, filesIn(JSON.parse(asked))];
  await files.recall([...needs, ...inputs]);
  const names =
    JSON.parse(asked).inputs?.map((/** @type {{path: string}} */ { path }) => path) ?? [];
  const module = names.find(isModule);
  if (module) {
    files.modules.checkAreAllowed(inputs.filter(({ name }) => isModule(name)));
    const review = await status.busyWith(`Running ${bareName(module)}`, (signal, progress) =>
      files.withRuns(() => new Review(asked, library, known), signal, progress),
    );
    return { review };
  }
  const isLarge = inputs.some(({ sha256 }) => library.size(sha256) > LARGE_BYTES);
  const captureBytes = inputs.reduce((sum, { sha256 }) => sum + files.captureSize(sha256), 0);
  const source = isNewTake && captureBytes > 0 && !isLarge && EarlySource.open(asked, library);
  const isQuick = () => countFrames(asked, library) < LONG_FRAMES + captureBytes / BYTES_PER_FRAME;
  if (!source && !isLarge && isQuick()) return { review: new Review(asked, library, known) };
  const early = source ? { name: bareName(names[0]), source, frame: 0 } : undefined;
  // A setup that was just made names no side files yet. But the last take's capture need not be read again.
  const given = files.inMemory.filter(
    ({ sha256 }) => !files.captureSize(sha256) || inputs.some((own) => own.sha256 === sha256),
  );
  try {
    const labels = await status.busyWith(
      "Finding contacts",
      (signal) => files.inWorker({ kind: "labels", setup: asked, known }, given, signal),
      early,
    );
    return { review: new Review(asked, library, labels), frame: early?.frame };
  } finally {
    early?.source.free();
  }
}
