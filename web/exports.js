// What a reviewer takes away.
import {
  flagsAsCsv,
  flagsAsHtml,
  flagsAsMarkdown,
  Library,
  Review,
  setupOfFlag,
  zipFlags,
} from "#core";
import { bytesOf } from "./contents.js";

/** @import { App } from "./app.js" */

/** @param {App} app */
export function exportJson(app) {
  download(app, app.flags.text, "flags.json");
}

/** @param {App} app */
export function exportSetup(app) {
  download(app, app.session.review.setup(), "setup.json");
}

/** @param {App} app */
export function exportCheckpoint(app) {
  app.transport.pause();
  download(app, app.session.review.checkpoint(), `${app.transport.clockFrame}.checkpoint.json`);
}

/** @param {App} app */
export async function exportZip(app) {
  // The page's own library lacks the bytes of a long capture.
  const [{ text, file }, library] = [app.flags, new Library()];
  let zip;
  try {
    for (const { name, content } of await app.files.copies(Object.values(file.setups)))
      library.add(name, await bytesOf(name, content));
    zip = zipFlags(text, library);
  } finally {
    library.free();
  }
  download(app, zip.bytes, "flags.zip");
  if (zip.missing.length > 0) {
    app.notify({
      kind: "error",
      text: `The zip holds every flag, but lacks ${zip.missing.join(", ")}, which this browser does not have.`,
    });
  }
  zip.free();
}

/**
 * Flags for people who have no Stillpoint.
 * @param {App} app
 * @param {"md" | "csv" | "html"} format
 */
export async function exportNotes(app, format) {
  const { text } = app.flags;
  if (format !== "html")
    return download(
      app,
      format === "md" ? flagsAsMarkdown(text) : flagsAsCsv(text),
      `notes.${format}`,
    );
  const pictures = await picturesOfFlags(app);
  download(app, flagsAsHtml(text, pictures), "notes.html");
  const lacking = app.flags.file.flags.length - pictures.size;
  if (lacking > 0)
    app.notify({
      kind: "error",
      text: `The page holds every flag, but ${lacking} of them could not be drawn.`,
    });
}

/**
 * A PNG of each flag whose files are here, by its id.
 * @param {App} app
 */
async function picturesOfFlags(app) {
  const { text, file } = app.flags;
  await app.files.recall(Object.values(file.setups));
  /** @type {Map<string, Uint8Array>} */
  const pictures = new Map();
  for (const flags of Map.groupBy(file.flags, ({ setup }) => setup).values()) {
    let review;
    try {
      review = new Review(setupOfFlag(text, flags[0].id), app.files.library);
    } catch {
      continue;
    }
    const urls = app.view.photograph(flags, { size: [960, 600], type: "image/png", review });
    for (const [index, url] of urls.entries())
      pictures.set(
        flags[index].id,
        Uint8Array.from(atob(url.split(",")[1]), (letter) => letter.charCodeAt(0)),
      );
    review.free();
  }
  app.changed();
  return pictures;
}

/** @param {App} app */
export function exportVideo(app) {
  return app.busyWith("Making the video", async (signal, progress) => {
    const { film } = await import("./video.js");
    const { bytes, ending } = await film(app, signal, progress);
    download(app, bytes, ending);
  });
}

/**
 * The solved motion, a key a frame.
 * @param {App} app
 * @param {string} format A writer's ending.
 */
export function exportSolved(app, format) {
  download(app, app.session.review.bake(`solved.${format}`), `solved.${format}`);
}

/**
 * @param {App} app
 * @param {string | Uint8Array} content
 * @param {string} ending Put after the take's name.
 */
function download(app, content, ending) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)]));
  const stem = app.session.inspection.name.replace(/\.[^.]*$/, "");
  Object.assign(document.createElement("a"), { href, download: `${stem}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
