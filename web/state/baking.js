// The solved motion as a file, of the take on screen or of several.
import { filesIn } from "../core/setups.js";
import { download } from "../platform/download.js";
import { save } from "./exports.js";

/** @import { BakeOptions, NamedFile } from "#types" */
/** @import { Parts } from "./parts.js" */
/** @import { Queue } from "./queue.js" */

/** @typedef {"take" | "clips" | "approved"} Source The take on screen, its file's clips, or the queue's approved takes. */

/**
 * Opens the export dialog.
 * @param {Parts<"status">} parts
 * @param {Source} source
 */
export const askToBake = ({ status }, source) =>
  status.dispatchEvent(new CustomEvent("bake", { detail: source }));

/** @param {Queue} queue */
export const approvedIn = (queue) => queue.all.filter(({ decision }) => decision === "approved");

/**
 * In a worker, so that it can be cancelled, and so that its memory is given back.
 * @param {Parts<"store" | "status" | "queue">} parts
 * @param {Source} source
 * @param {string} ending A writer's.
 * @param {BakeOptions} options
 */
export async function bake({ store, status, queue }, source, ending, options) {
  const { session, files, surroundings, take } = store;
  if (source === "take" && session.review.firstFrame > 0)
    throw new Error("Frames that continue a checkpoint past the end of the take cannot be baked.");
  const name = `${{ take: "solved", clips: "clips", approved: "approved" }[source]}.${ending}`;
  /** @type {{file: NamedFile, clip: number}[]} */
  const takes =
    source === "approved"
      ? approvedIn(queue).map(({ file, clip }) => ({ file, clip }))
      : session.inspection.clips.map(({ index }) => ({ file: take.file, clip: index }));
  /** @type {[Uint8Array, string, string[]]} */
  const [bytes, report, notes] = await status.busyWith("Baking", async (signal) => {
    const job = /** @type {const} */ ({ kind: "bake", name, options });
    if (source === "take") {
      const own = { setup: session.review.setup(), known: session.labels, more: [] };
      return files.inWorker({ ...job, ...own }, filesIn(session.setup), signal);
    }
    const needs = takes.flatMap(({ file }) => store.filesFor(file));
    const [setup, ...more] = await files.inWorker(
      { kind: "setups", surroundings, takes },
      needs,
      signal,
    );
    return files.inWorker({ ...job, setup, more }, needs, signal);
  });
  if (source === "approved") download(name, bytes);
  else save({ session }, name, bytes);

  /** @type {{frames: number, clips: unknown[], warnings: string[]}} */
  const { frames, clips, warnings } = JSON.parse(report);
  const done = `Baked ${frames} frames${clips.length > 1 ? ` in ${clips.length} clips` : ""}`;
  status.notify({ kind: "info", text: inBrief([done, ...warnings, ...notes]) });
}

const MOST_SENTENCES = 5;

/** @param {string[]} sentences */
function inBrief(sentences) {
  const shown = sentences.slice(0, MOST_SENTENCES);
  if (sentences.length > shown.length) shown.push(`and ${sentences.length - shown.length} more`);
  return shown.map((own) => `${own[0].toUpperCase()}${own.slice(1)}.`).join(" ");
}

/**
 * As CSV, for a script or a spreadsheet.
 * @param {Queue} queue
 */
export function exportApproved(queue) {
  /** @param {string | number | null | undefined} value A text must not run as a formula. */
  const cell = (value) =>
    typeof value === "string"
      ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`
      : (value ?? "");
  const rows = approvedIn(queue).map(({ file, clip, name, duration, findings }) =>
    [file.name, clip, name, duration, findings, file.sha256].map(cell).join(","),
  );
  download("approved.csv", ["file,clip,name,seconds,findings,sha256", ...rows, ""].join("\n"));
}
